//! Types that generate themselves, and headers that state structures and grammars.

use crate::business_data::generated;
use crate::support::{Package, Ran};

/// With the steps of `specimen/derived.rs`.
fn derived(steps: &str, header: &str) -> Package {
    Package::with_property("@property(seed=1, samples=300)", steps, header)
        .env("SPECIMEN", "derived")
}

#[track_caller]
fn assert_says_each(ran: &Ran, pieces: &[&str]) {
    for piece in pieces {
        assert!(ran.said().iter().any(|said| said.contains(piece)), "no sample has `{piece}`");
    }
}

#[test]
fn a_type_gives_every_form_of_its_values() {
    let forms: [(&str, &[&str]); 6] = [
        ("* the order <a>", &["Id(65535)", "lines: []", "S-3", "{false, true}", "(-128, ", "None"]),
        ("* the shape <a>", &["NoShape", "Circle(255)", "Box(0, 0)", "Label { text: 'a' }"]),
        ("* the tree <a>", &["Leaf(0)", "Branch([])", "Branch([Branch([Branch(["]),
        ("* the receipt <a>", &["-02-29, ", "+14:00", "total: 0.00", "till: 255.255.255.255"]),
        ("* two holders <a>", &["[true, false", "[(), ()"]),
        ("* the lines:\n| <a> |", &["[]", "Sku(\"S-1\"), qty: 1 }", "qty: 255"]),
    ];
    for (steps, pieces) in forms {
        assert_says_each(&derived(steps, "a").run(&[]).passes(), pieces);
    }
}

#[test]
fn a_dry_run_prints_a_header_that_draws_the_same_samples() {
    for steps in ["* the order <a>", "* the shape <a>", "* the tree <a>", "* the lines:\n| <a> |"] {
        let package = derived(steps, "a");
        let ran = package.run(&["--dry-run"]).passes();
        let header = ran.stdout.lines().find(|line| line.trim().starts_with("| a: "));
        let header = header.expect(&ran.stdout).trim().trim_matches('|');
        let [stated, bare] = [derived(steps, header), package].map(|it| it.run(&[]).passes());
        assert_eq!(stated.said(), bare.said(), "{header}");
    }
    derived("* the shape <a>", "a").run(&["--dry-run"]).shows(
        "| a: json(either(\"no-shape\", object(circle: u8), object(box: tuple(u8, u8)), \
         object(label: object(text: text(len=1))))) |",
    );
}

#[test]
fn a_type_that_cannot_be_learned_is_a_set_up_error_with_its_path() {
    for (step, cause) in [
        ("untagged", "`Untagged`, at `Holder<Untagged>.items[]`, does not tell what it reads"),
        ("adjacent", "`Adjacent`, at `Holder<Adjacent>.items[]`, does not tell what its variants"),
        ("tagged", "`Tagged`, at `Holder<Tagged>.items[]`, does not tell what it reads"),
        ("flat", "`Flat`, at `Holder<Flat>.items[]`, has a `#[serde(flatten)]` field"),
        ("validated", "`Email`, at `Holder<Option<Email>>.items[]`, validates what it reads"),
        ("endless", "has no value that comes to an end"),
    ] {
        let ran = derived(&format!("* {step} <a>"), "a").run(&[]).fails();
        assert!(ran.shows("x.feature:6").shows(cause).shows(".generator(").said().is_empty());
    }
}

#[test]
fn a_recursive_value_shrinks_to_one_of_its_parts_and_is_stored_and_pasted() {
    let package = derived("* <a> is less than 3 deep", "a");
    let ran = package.run(&[]).fails();
    assert_eq!(ran.minimal(), [r#"{"Branch":[{"Branch":[{"Branch":[]}]}]}"#]);
    package.run(&[]).fails().shows("[replayed from failure store]");
    let feature = package.read("features/x.feature") + ran.pasted();
    package.write("features/x.feature", feature);
    package.run(&["--skip=[property]"]).fails().shows("it is too deep");
}

#[test]
fn a_placeholder_that_breaks_a_json_doc_string_is_told_its_mend() {
    let send = |name| format!("* I send:\n\"\"\"json\n{{\"age\": <a>, \"name\": {name}}}\n\"\"\"");
    let ran = derived(&send("\"<name>\""), "a: u8 | name: text").run(&[]).fails();
    ran.shows("400 Bad Request").shows("the value of `<name>`").shows("`name: json(...)`");
    derived(&send("<name>"), "a: u8 | name: json(text)").run(&[]).passes();
    derived(&send("<name> oops"), "a: u8 | name: json(text)").run(&[]).fails().lacks("json(...)");
}

#[test]
fn a_step_can_name_a_field_of_an_object() {
    let header =
        "lines: rows(sku: /[A-C]/, n: 0..=9, len=1..=5, unique=sku) | line: element_of(<lines>)";
    let ran = generated("@property(seed=1)", "* I get <line.sku>\n* <line.n> is below 7", header);
    let ran = ran.run(&[]).fails();
    assert_eq!(ran.minimal()[..2], [r#"[{"sku":"A","n":7}]"#, r#"{"sku":"A","n":7}"#]);
}

#[test]
fn weights_hold_for_most_samples() {
    let package = generated("@property(seed=1, samples=600)", "* I get <a>", "a: either(19: 0, 1)");
    let ones = package.run(&[]).passes().said().iter().filter(|said| **said == "\"1\"").count();
    assert!((30..150).contains(&ones), "{ones}");
}

#[test]
fn a_header_that_cannot_be_met_is_refused() {
    for (header, cause) in [
        (r#"a: concat("(", a, ")")"#, "can never end"),
        ("a: tuple(b) | b: list(a, len=1..=2)", "can never end"),
        ("a: list(bool, unique=true, len=3)", "needs 3 different values, and there are only 2"),
        ("a: list(either(1, 1), unique=true, len=2)", "as many different items as it needs"),
        ("a: except(1..=2, 1, 2)", "leaves out every value"),
        ("a: except(/[ab]/, /[a-z]/)", "`except` left out each"),
        ("a: either(0: 1, 2)", "the weight `0`"),
        ("a: <b.c> | b: object(d: u8)", "its object has `d`"),
        ("a: join(\",\", u8)", "is not a list"),
        ("a: 09:00..=17:00", "write `time(09:00..=17:00)`"),
    ] {
        let ran = generated("@property", "* I get <a>", header).run(&[]).fails();
        assert!(ran.shows("x.feature:6").shows(cause).said().is_empty(), "{header}");
    }
}

#[test]
fn an_open_length_is_mostly_short_and_sometimes_thousands() {
    let lengths = |header| -> Vec<_> {
        let ran = generated("@property(seed=1, samples=300)", "* I get <a>", header).run(&[]);
        let commas = |said: &&str| said.matches(',').count();
        ran.passes().said().iter().map(commas).collect()
    };
    for header in ["a: bytes", "a: list(bool, len=1..)"] {
        let lengths = lengths(header);
        assert!(lengths.iter().filter(|length| **length <= 100).count() > 240, "{header}");
        assert!(lengths.iter().any(|length| *length > 4_000), "{header}");
    }
    assert!(lengths("a: list(u8)").iter().all(|length| *length < 100));
}
