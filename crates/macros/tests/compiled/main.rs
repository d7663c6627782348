//! Hands small programs to rustc, and checks its errors or what they do.

mod snippets;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

/// The arguments with which rustc finds both front ends.
static LIBRARIES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["test", "--no-run", "--message-format=json", "--test=compiled"]);
    // Build scripts watch some of what cargo sets for a test, and would run again.
    for (name, _) in env::vars() {
        if name.starts_with("CARGO_PKG") || name.starts_with("CARGO_MANIFEST") {
            cargo.env_remove(name);
        }
    }
    let built = passed(cargo.current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap());
    let mut arguments = Vec::new();
    for message in built.lines().filter_map(|line| line.parse::<Value>().ok()) {
        let Some(file) = message["filenames"][0].as_str() else { continue };
        let name = message["target"]["name"].as_str().unwrap();
        let folder = format!("-Ldependency={}", Path::new(file).parent().unwrap().display());
        arguments.extend((!arguments.contains(&folder)).then_some(folder));
        if ["gherkin_trials", "cucumber", "chrono", "rust_decimal"].contains(&name) {
            arguments.push(format!("--extern={name}={file}"));
        }
    }
    arguments
});

fn passed(output: Output) -> String {
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{text}");
    text
}

fn rustc(folder: &TempDir, name: &str, source: &str, arguments: &[&str]) -> Output {
    let file = format!("{name}.rs");
    fs::write(folder.path().join(&file), source).unwrap();
    let rustc = PathBuf::from(env!("CARGO")).with_file_name("rustc");
    let mut rustc = Command::new(if rustc.exists() { rustc } else { "rustc".into() });
    rustc.current_dir(folder).args([&file, "--edition=2024"]).args(&*LIBRARIES).args(arguments);
    rustc.output().unwrap()
}

/// Each case is a line of code, the text that its error points at, and a part of its message.
fn check_errors(prelude: &str, cases: &[(&str, &str, &str)]) {
    for (code, marked, message) in cases {
        let arguments = ["--crate-type=lib", "--emit=metadata", "--error-format=json"];
        let source = format!("{code}\n{prelude}");
        let output = rustc(&TempDir::new().unwrap(), "case", &source, &arguments);
        let text = String::from_utf8(output.stderr).unwrap();
        let mut messages = text.lines().map(|line| line.parse::<Value>().unwrap());
        let error = messages.find(|it| it["level"] == "error").expect(code);
        let shown = error["rendered"].as_str().unwrap();
        assert!(error["message"].as_str().unwrap().contains(message), "{shown}");
        let mut place = error["spans"].as_array().unwrap().iter();
        let mut place = place.find(|span| span["is_primary"] == true).unwrap();
        while place["file_name"] != "case.rs" {
            place = &place["expansion"]["span"];
        }
        let [start, end] =
            ["byte_start", "byte_end"].map(|it| place[it].as_u64().unwrap() as usize);
        assert_eq!(&source[start..end], *marked, "{shown}");
    }
}

#[test]
fn our_attributes_refuse_mistakes_where_they_are() {
    let cases = [
        (r#"#[given("a (b")] fn f(_: &mut u8) {}"#, r#""a (b""#, "does not have a matching ')'"),
        (r#"#[when(regex = "(a")] fn f(_: &mut u8) {}"#, r#""(a""#, "unclosed group"),
        (r#"#[then("{int}")] fn f(_: &mut u8) {}"#, r#""{int}""#, "has 1 parameter(s), so `f`"),
        (r#"#[step("a")] fn f(_: &mut u8, _: u8) {}"#, r#""a""#, "has 0 parameter(s)"),
        (r#"#[step(regex = "(a)(b)")] fn f(_: &u8, _: u8) {}"#, r#""(a)(b)""#, "2 capture group"),
        (r#"#[step("{}")] fn f(_: &u8, _: Table, _: u8) {}"#, r#""{}""#, "and then at most"),
        (r#"#[step("^(.+)")] fn f(_: &u8, _: u8) {}"#, r#""^(.+)""#, "write `regex = "),
        (r#"#[given(text = "a")] fn f(_: &mut u8) {}"#, "text", "write the pattern as"),
        (r#"#[given("a")] fn f() {}"#, "f", "takes the world first"),
        (r#"#[given("a")] fn f<W>(_: &mut W) {}"#, "W", "cannot be generic"),
        (r#"#[given("a")] struct S;"#, "struct", "belongs on a function"),
        (
            r#"#[given("{}")] fn f(_: &mut u8, _: &str) {}"#,
            r#"#[given("{}")]"#,
            "not a step function",
        ),
    ];
    check_errors("use gherkin_trials::*;", &cases);
}

#[test]
fn cucumbers_attributes_refuse_mistakes_where_they_are() {
    let cases = [
        (r#"#[given(expr = "a {")] fn f(_: &mut W) {}"#, r#""a {""#, "Cucumber Expression"),
        (r#"#[when(regex = "[a")] fn f(_: &mut W) {}"#, r#""[a""#, "unclosed character class"),
        (r#"#[then("{int}")] fn f(_: &mut W, _: u8) {}"#, r#""{int}""#, "a literal gives no"),
        (r#"#[then(expr = "{x}")] fn f(_: &mut W, _: u8) {}"#, "u8", "is no `Parameter`"),
        (r#"#[then(expr = "{}")] fn f(_: &mut W, _: &str) {}"#, "&str", "take a `String`"),
        ("#[derive(Parameter)] struct P;", "P", "add `#[param(regex"),
        (r#"#[derive(Parameter)] #[param(regex = "(")] struct P;"#, r#""(""#, "unclosed group"),
        ("#[derive(World)] #[world(new = f)] struct V;", "new", "the only setting is `init"),
    ];
    check_errors("use cucumber::*; #[derive(Debug, Default, World)] struct W;", &cases);
}

#[test]
fn what_is_left_out_of_cucumber_does_not_compile() {
    for method in ["with_parser", "with_runner"] {
        let code = format!("fn f() {{ W::cucumber::<&str>().{method}(()); }}");
        let prelude = "use cucumber::World; #[derive(Debug, Default, World)] struct W;";
        check_errors(prelude, &[(&code, method, "no method named")]);
    }
}

#[test]
fn an_optimised_suite_takes_the_steps_of_its_world_from_every_crate_and_module() {
    let library = include_str!("../programs/library.rs");
    let program = include_str!("../programs/program.rs");
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("sums.feature"), include_str!("../programs/sums.feature"))
        .unwrap();
    passed(rustc(&folder, "library", library, &["-O", "-Dwarnings", "--crate-type=lib"]));
    let arguments = ["-O", "-Cstrip=debuginfo", "--extern=library=liblibrary.rlib"];
    passed(rustc(&folder, "program", program, &arguments));
    let run = |arguments: &[&str]| {
        let mut program = Command::new(folder.path().join("program"));
        passed(program.args(arguments).current_dir(&folder).env_clear().output().unwrap())
    };
    assert!(run(&[]).contains("1 passed"));
    fs::write(folder.path().join("other.feature"), "Feature: F\nScenario: S\n* a text of 3")
        .unwrap();
    let mut undefined = Command::new(folder.path().join("program"));
    undefined.args(["--features", "other.feature"]).current_dir(&folder).env_clear();
    let report = String::from_utf8(undefined.output().unwrap().stdout).unwrap();
    assert!(report.contains("program.rs:12:1 defines it, but not for the world `u32`"), "{report}");
    let steps = run(&["--steps"]);
    assert!(steps.contains("library.rs:8:1") && steps.contains("program.rs:6:5"), "{steps}");
}
