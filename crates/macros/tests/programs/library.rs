//! Steps in a crate of their own, in every form.

use gherkin_trials::{Table, given, step, then, when};

type Grid = Table;

#[given("I add {int}")]
#[when("I add {int}")]
#[step(regex = r"plus (\d+)")]
fn add(sum: &mut u32, number: u32) {
    *sum += number;
}

#[given("I multiply by {int}")]
#[when(regex = r"I multiply by (\d+)")]
fn of_another_world(_: &mut String, _: u32) {}

#[when(expr = "I take {int}")]
fn take(sum: &mut u32, number: u32) -> Result<(), &'static str> {
    sum.checked_sub(number).map(|rest| *sum = rest).ok_or("too much")
}

#[when("I add these rows, {int} times:")]
async fn add_rows(sum: &mut u32, times: u32, grid: Grid) {
    *sum += times * grid.rows().len() as u32;
}

#[when(regex = r"^it is (doubled|tripled)$")]
fn multiply(sum: &mut u32, how: String) {
    *sum *= if how == "doubled" { 2 } else { 3 };
}

#[then(regex = r#"^it reads "(.*)"$"#)]
fn reads(sum: &u32, text: String) {
    assert_eq!(sum.to_string(), text);
}

#[then("it is even: {bool}")]
fn is_even(sum: &u32, is_even: bool) {
    assert_eq!(sum % 2 == 0, is_even);
}
