//! Whole reports, as snapshots.

use insta::assert_snapshot;

use crate::support::Package;

#[test]
fn a_failed_scenario() {
    let package = Package::with(
        r#"
  Background:
    Given the table:
      | name | 都市 |
      | Zoë \| Ann | 東京都 |
  Rule: Amounts
    @flags(fast) @retry(2)
    Scenario Outline: Compare <a>
      When I note "about to compare"
      Then <a> is less than 3
      And the text:
        """json
        { "a": <a> }
        """
      Examples:
        | a |
        | 7 |
"#,
    );
    assert_snapshot!(package.run(&[]).fails().report());
}

#[test]
fn a_falsified_property() {
    let steps = "Given I note \"<name>\"\nThen <a> is less than <b>";
    let package =
        Package::with_property("@property(seed=42)", steps, "a: 10..=999 | b: 500..=999 | name");
    assert_snapshot!(package.run(&[]).fails().report());
}

#[test]
fn undefined_steps() {
    let package = Package::with("Scenario: S\n  Given 3 is lesser than 4\n  Then only a given");
    assert_snapshot!(package.run(&[]).fails().report());
}

#[test]
fn a_parse_error() {
    let package = Package::with("Scenario: S\n  Given a step passes\n  Wehn a step passes");
    assert_snapshot!(package.run(&[]).fails().report());
}

#[test]
fn passes_show_their_tree_and_times_on_request_and_never_interleave() {
    let package = Package::with(&"Scenario: S\n* I meet 2 trials\n* a step passes\n".repeat(2));
    let ran = package.run(&["--verbose", "--test-threads=2"]).passes();
    let (_, trees) = ran.stdout.split_once("----").unwrap();
    assert_snapshot!(regex::Regex::new(r"\d+\.\d{3}s").unwrap().replace_all(trees.trim(), "TIME"));
}

#[test]
fn paths_start_where_the_command_was_typed() {
    let package = Package::with("Scenario: S\n* a step panics").env("CARGO_PKG_NAME", "member");
    let folder = package.path("");
    let (workspace, name) = (folder.parent().unwrap(), folder.file_name().unwrap().display());
    let ran = package.env("PWD", workspace.to_str().unwrap()).run(&[]).fails();
    ran.shows(&format!("  {name}/features/x.feature:3"))
        .shows("cargo test -p member --test specimen");
}

#[test]
fn a_terminal_escape_in_a_message_is_shown_as_text_and_a_colour_is_kept() {
    let package = Package::with(
        r#"Scenario: S
* a step panics with "a \u001b]0;b \u001b[2J \u001b[32mc\u001b[0m \u0007 \u001b[""#,
    );
    let shown = r"a \u{1b}]0;b \u{1b}[2J c \u{7} \u{1b}[";
    package.run(&["--junit=r.xml"]).fails().shows(&format!("{shown}\n"));
    assert!(package.read("r.xml").contains(&format!("message=\"{shown}\"")));
    package.run(&["--color=always"]).shows("\x1b[32mc");
}
