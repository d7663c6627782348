//! Pastes a run's snippets into its suite, which must then compile and have every step defined.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::{passed, rustc};

/// Builds and runs `program` with `snippets` in place of its `SNIPPETS`, and returns its output.
fn run(folder: &TempDir, program: &str, snippets: &str) -> String {
    passed(rustc(folder, "suite", &program.replace("SNIPPETS", snippets), &["-Dwarnings"]));
    let mut suite = Command::new(folder.path().join("suite"));
    let output = suite.arg("--strict").current_dir(folder).env_clear().output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

/// Returns the snippets, having checked that they define all the steps.
fn pasted(program: &str, dependencies: &str) -> String {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("x.feature"), include_str!("../programs/undefined.feature"))
        .unwrap();
    fs::write(folder.path().join("Cargo.toml"), format!("[dev-dependencies]\n{dependencies}"))
        .unwrap();
    let before = run(&folder, program, "");
    assert_eq!(before.matches("Paste these snippets").count(), 1, "{before}");
    let (_, block) = before.split_once("Paste these snippets").unwrap();
    let start = block.find('\n').unwrap();
    let end = block.rfind("\n}").unwrap();
    let snippets = &block[start..end + block[end + 1..].find('\n').unwrap() + 1];

    let after = run(&folder, program, snippets);
    assert!(after.contains("pending: not yet written") && !after.contains("error:"), "{after}");
    snippets.to_owned()
}

#[test]
fn snippets_for_the_builder_compile_together() {
    let program = r#"fn main() -> std::process::ExitCode {
        gherkin_trials::Suite::<Vec<u8>>::new("x.feature").given("x", |_: &mut Vec<u8>| {})
        SNIPPETS
        .run()
    }"#;
    let snippets = pasted(program, "chrono = '0.4'\nrust_decimal = '1'");
    for wanted in [
        r#".given("an account {string} opened on {word} at {word}", |_world: &mut Vec<u8>, "#,
        "_text: String, _date: chrono::NaiveDate, _value: String|",
        "_who: String, _net_amount: rust_decimal::Decimal, _type: String, ",
        "_due_date: chrono::NaiveDate, _is_open: bool, _world_2: String|",
        "_nights: i64, _arrival: chrono::NaiveDate, _price: rust_decimal::Decimal, _rate: f64|",
        "_doc: gherkin_trials::DocString",
        r#".step("I pay {bigdecimal} "#,
        r#".when("I push {int} and {int}""#,
    ] {
        assert_eq!(snippets.matches(wanted).count(), 1, "no `{wanted}` in {snippets}");
    }
    assert!(!snippets.contains("front door"), "{snippets}");
}

#[test]
fn snippets_with_attributes_compile_together() {
    let program = r#"SNIPPETS
        fn main() -> std::process::ExitCode { gherkin_trials::Suite::<u8>::new("x.feature").run() }"#;
    let snippets = pasted(program, "");
    assert!(snippets.contains("#[gherkin_trials::when(\"I push {int}\")]"), "{snippets}");
    assert!(snippets.contains("_arrival: String, _price: f64"), "{snippets}");
}

#[test]
fn snippets_for_a_cucumber_rs_suite_compile_together() {
    let program = r#"#[derive(Debug, Default, cucumber::World)] struct Bank;
        SNIPPETS
        fn main() {
            let run = <Bank as cucumber::World>::cucumber().run("x.feature");
            cucumber::codegen::wait(std::pin::pin!(run)).ok();
        }"#;
    let snippets = pasted(program, "");
    assert!(snippets.contains("#[cucumber::then(expr = \"the text is:\")]"), "{snippets}");
    assert!(
        snippets.contains("(_world: &mut Bank, _step: &cucumber::gherkin::Step)"),
        "{snippets}"
    );
}
