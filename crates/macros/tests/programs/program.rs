//! A suite with steps from another crate, from a module and from the builder.

use library as _;

mod inner {
    #[gherkin_trials::then("it comes to {amount}")]
    fn comes_to(sum: &u32, expected: u32) {
        assert_eq!(*sum, expected);
    }
}

#[gherkin_trials::given("a text of {int}")]
fn a_text(text: &mut String, length: usize) {
    *text = "x".repeat(length);
}

fn main() -> std::process::ExitCode {
    gherkin_trials::Suite::<u32>::new("sums.feature")
        .parameter_type("amount", "[0-9]+")
        .when("I multiply by {int}", |sum: &mut u32, factor: u32| *sum *= factor)
        .run()
}
