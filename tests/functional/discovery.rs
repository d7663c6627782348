//! Which trials feature files become, and what they are called.

use crate::support::Package;

const ONE: &str = "Feature: F\nScenario: S\nGiven a step passes\n";

#[test]
fn every_scenario_row_variant_and_property_is_one_trial() {
    let package = Package::with(
        "
Scenario: Plain
  Given a step passes
Scenario: Plain
  Given a step passes
Rule: A rule
  @flags(z=1, a) @flags(z=2) @flags(a=true,z=1)
  Scenario Outline: Eat <n>
    Given the byte <n>
    Examples:
      | n |
      | 1 |
    @property(samples = 5, seed = 1)
    Examples:
      | n |
    @property
    Examples:
      | n |
      | 2 |
",
    );
    let names = [
        "x::Plain",
        "x::Plain (2)",
        "x::A rule::Eat 1 [n=1] [a=true, z=1]",
        "x::A rule::Eat 1 [n=1] [z=2]",
        "x::A rule::Eat <n> [property] [a=true, z=1]",
        "x::A rule::Eat <n> [property] [z=2]",
        "x::A rule::Eat 2 [n=2] [a=true, z=1]",
        "x::A rule::Eat 2 [n=2] [z=2]",
    ];
    assert_eq!(package.list(&[]), names);
    assert_eq!(package.run(&[]).passes().shows("8 passed").said().len(), 2 + 2 * 5 + 2);
    for name in names {
        package.run(&["--exact", name]).passes().shows("1 passed");
    }
}

#[test]
fn files_are_sorted_and_named_by_their_path_under_each_folder() {
    let package = Package::empty().env("SPECIMEN", "two folders");
    for file in ["features/b", "features/a/c", "features/-d", "more/b"] {
        package.write(format!("{file}.feature"), ONE);
    }
    package.write("features/notes.txt", "not Gherkin");
    let names = ["%2Dd::S", "a::c::S", "b::S", "b::S (2)"];
    assert_eq!(package.list(&[]), names);
    for name in names {
        package.run(&["--exact", name]).passes().shows("1 passed");
    }
}

#[test]
fn a_file_without_a_name_is_passed_over_with_a_warning() {
    let package = Package::empty();
    package.write("features/a.feature", ONE);
    package.write("features/.feature", ONE);
    package.run(&[]).passes().shows("1 passed").shows(".feature is passed over");
    package.run(&["--strict"]).fails().shows("put a name before `.feature`");
}

#[test]
fn long_and_odd_titles_give_usable_names() {
    let (title, cell) = ("t".repeat(70_000), "c".repeat(100));
    let package = Package::with(&format!(
        "Scenario: {title}\n* a step passes\nScenario: a\u{1b}b\n* a step passes\n\
         Scenario: Rows\n* a step passes\nExamples:\n|v|\n|{cell}1|\n|{cell}2|\n|x\\ny|"
    ));
    let names = package.list(&[]);
    assert!(names.iter().all(|name| name.len() < 600 && !name.contains(char::is_control)));
    assert!(!names.iter().any(|name| name.ends_with("(2)")), "{names:?}");
    package.run(&[]).passes().shows("5 passed");
}

#[test]
fn the_world_factory_is_told_the_scenario() {
    let package = Package::with(
        "@a @flags(k=v) @flags(k=w)\nScenario: S <n>\n* I say the metadata\n@b\nExamples:\n\
         |n|\n|7|",
    );
    let ran = package.run(&["k=v"]).passes();
    assert_eq!(ran.said(), [r#"S 7 "x.feature":8 ["@a", "@flags(k=v)", "@b"] {"k": "v"}"#]);
}

#[test]
fn what_is_empty_is_ignored_and_never_dropped() {
    let package =
        Package::with("Scenario: Bare\nScenario Outline: O\n* the byte <n>\nExamples:\n|n|");
    assert_eq!(package.list(&["--ignored"]), ["x::Bare", "x::O [no rows]"]);
    package.run(&[]).passes().shows("ignored (this scenario has no steps)").shows("2 ignored");
    package.run(&["--ignored"]).fails().shows("add rows, or tag it `@property`");
}

#[test]
fn a_broken_file_is_one_failing_trial_and_the_others_run() {
    let package =
        Package::with("Scenaro: Lost\n  Given a step passes").file("features/y.feature", ONE);
    assert_eq!(package.list(&[]), ["x::[cannot be read]", "y::S"]);
    package
        .run(&[])
        .fails()
        .shows("features/x.feature:2")
        .shows("did you mean `Scenario:`?")
        .shows("1 passed; 1 failed");
    package.run(&["Lost"]).fails();
    package.run(&["--ignored"]).fails();
    assert!(package.list(&["--ignored"]).is_empty());
    package.run(&["--exact", "x::Lost"]).fails();
    package.run(&["--exact", "y::S"]).passes();
}

#[test]
fn a_doubtful_line_is_a_warning_but_not_while_listing() {
    let package = Package::with("Given a shop\nThen a sale\n\nScenario: S\nGiven a step passes");
    package.run(&[]).passes().shows("warning: this line is read as description");
    package.run(&["--list"]).passes().lacks("warning");
}

#[test]
fn a_likely_slip_that_would_stay_green_gets_one_warning() {
    let say = "Scenario Outline: S\n* I say \"<nmae>\"";
    for (body, warning) in [
        (format!("@proprety\n{say}\nExamples:\n|a: u8|"), "did you mean `@property`?"),
        ("@timout(1s)\nRule: R\nScenario: A\nScenario: B".into(), "did you mean `@timeout`?"),
        ("@expected_failure\nScenario: S".into(), "did you mean `@expectedFailure`?"),
        ("@smoke, @slow\nScenario: S".into(), "part of the tag `@smoke,`"),
        (format!("{say}\nExamples:\n|name|\n|a|\n|b|"), "did you mean `<name>`?"),
        (format!("{say}\nExamples:\n|nmae|nmae|\n|a|b|"), "in the header twice"),
        (say.into(), "add an Examples block"),
        ("Given a step panics".into(), "this feature has no scenario"),
        ("@ignore\nScenario: S\ngiven a shop.\nWhen it opens.".into(), "did you mean `Given`?"),
    ] {
        let ran = Package::with(&body).file("features/y.feature", ONE).run(&[]).passes();
        assert_eq!(ran.shows(warning).stderr.matches("warning: ").count(), 1, "{body}");
    }
    let sound = "@command @flaky(2) @jira(A-1)\nScenario: S\n* I say \"<b>bold</b>\"";
    Package::with(sound).run(&[]).passes().lacks("warning");
}

#[test]
fn an_outline_without_examples_is_doubted_under_any_of_its_spellings() {
    for (language, feature, heading, warnings) in [
        ("en", "Feature", "Scenario Template", 1),
        ("en", "Feature", "Example", 0),
        ("fr", "Fonctionnalité", "Plan du scénario", 1),
        ("fr", "Fonctionnalité", "Scénario", 0),
    ] {
        let text = format!("# language: {language}\n{feature}: X\n{heading}: S\n* I say \"<a>\"");
        let ran = Package::empty().file("features/x.feature", text).run(&[]).passes();
        assert_eq!(ran.stderr.matches("add an Examples block").count(), warnings, "{heading}");
    }
}

#[test]
fn a_file_that_is_not_utf8_says_so() {
    let package = Package::empty().file("features/x.feature", b"Feature: F\nScenario: caf\xe9\n");
    package.run(&[]).fails().shows("the file is not UTF-8").shows("x.feature:2");
}

#[test]
fn another_language_runs_and_gets_its_own_keywords_back() {
    let text = "# language: fr\nFonctionnalité: F\n@property\nPlan du scénario: P\n\
                Soit <a> is less than 5\nExemples:\n|a|";
    let ran = Package::empty().file("features/x.feature", text).run(&[]).fails().shows("✗ Soit 5");
    assert!(ran.pasted().contains("Exemples:"));
}

#[test]
fn finding_nothing_is_a_failure() {
    Package::empty().run(&[]).fails().shows("cannot read features");
    Package::empty()
        .file("features/a.txt", "")
        .run(&["any"])
        .fails()
        .shows("holds no .feature file");
    Package::with("").run(&[]).fails().shows("no feature file holds a scenario");
}

#[test]
#[cfg(unix)]
fn a_symlink_loop_is_an_error() {
    let package = Package::empty().file("features/x.feature", ONE);
    std::os::unix::fs::symlink(package.path("features"), package.path("features/again")).unwrap();
    package.run(&[]).fails().shows("symlink loop").shows("1 passed; 1 failed");
}

#[test]
fn input_past_a_limit_is_refused() {
    let flags: String = (0..400).map(|flag| format!("@flags(a={flag}) ")).collect();
    let rows = format!("{flags}\nScenario: S\n* a step passes\nExamples:\n{}", "|n|\n".repeat(400));
    Package::with(&rows).run(&[]).fails().shows("more than 100000 trials");
    Package::with(&"#".repeat(17 << 20)).run(&[]).fails().shows("limit of 16 MiB");
    Package::with(&format!("Scenario: S\n{}", "* a\n".repeat(2001)))
        .run(&[])
        .fails()
        .shows("at most 2000 steps");
    Package::empty().run(&["--tags", &"(".repeat(50_000)]).fails().shows("limit of 32 levels");
}

#[test]
fn generators_without_the_property_tag_fail() {
    let package = Package::with_property("", "* the byte <n>", "n: 0..=9");
    package.run(&[]).fails().shows("x.feature:5").shows("add `@property`");
    Package::with_property("", "* the byte <n>", "n | Note: none").run(&[]).passes();
}

#[test]
fn placeholders_that_would_fill_the_memory_are_refused() {
    let outline = |uses, rows| {
        let rows = format!("| {} |\n", "x".repeat(200_000)).repeat(rows);
        let step = "<a>".repeat(uses);
        Package::with(&format!("Scenario: S\n* {step}\nExamples:\n| a |\n{rows}")).run(&[])
    };
    outline(20_000, 1).fails().shows("x.feature:6").shows("past the limit of 16 MiB");
    outline(80, 20).fails().shows("x.feature:22").shows("past the limit of 256 MiB");
}

#[test]
fn a_misspelt_placeholder_is_found_among_a_thousand_columns() {
    let each = |write: fn(usize) -> String| (0..1000).map(write).collect::<String>();
    let steps = each(|n| format!("* I say \"<column{n}>\"\n")).replace("<column999", "<colunm999");
    let (header, row) = (each(|n| format!("column{n}|")), each(|n| format!("{n}|")));
    let ran = Package::with(&format!("Scenario: S\n{steps}Examples:\n|{header}\n|{row}")).run(&[]);
    assert_eq!(ran.passes().shows("did you mean `<column999>`?").said()[998], "998");
}

#[test]
#[cfg(unix)]
fn a_dangling_symlink_fails_only_if_it_is_a_feature_file() {
    let package = Package::numbered(1);
    std::os::unix::fs::symlink("gone", package.path("features/latest.log")).unwrap();
    package.run(&[]).passes();
    std::os::unix::fs::symlink("gone", package.path("features/y.feature")).unwrap();
    package.run(&[]).fails().shows("y.feature").shows("the link leads nowhere");
}

#[test]
fn the_old_signs_of_tag_expressions_are_refused_with_the_mend() {
    let package = Package::numbered(1);
    package.run(&["--tags", "~@old"]).fails().shows("`not @old`");
    package.run(&["--tags", "@a,@b"]).fails().shows("`@a or @b`");
}
