//! Where a column's values come from.

use std::collections::BTreeSet;

use crate::support::Package;

fn values(steps: &str, header: &str) -> BTreeSet<String> {
    let ran = Package::with_property("@property(seed=1)", steps, header).run(&[]).passes();
    ran.said().into_iter().map(String::from).collect()
}

fn set<const N: usize>(values: [&str; N]) -> BTreeSet<String> {
    values.map(String::from).into()
}

#[test]
fn the_header_beats_the_column_generator_which_beats_the_type() {
    assert_eq!(values("* the byte <seven>", "seven: 1..3"), set(["1", "2"]));
    assert_eq!(values("* the byte <seven>", "seven"), set(["7"]));
    assert_eq!(values("* the byte <a>", "a: small"), set(["0", "1", "2", "3", "4", "5"]));
    assert!(values("* the byte <a>", "a").is_superset(&set(["0", "1", "255"])));
    assert!(
        values("* I pay <a> for 1", "a")
            .iter()
            .all(|said| said.starts_with('1') && said.len() == 5)
    );
}

#[test]
fn placeholders_work_wherever_text_can_stand() {
    assert_eq!(
        values("* I say \"<a> <b>\"", "a: 1..=1 | b: one_of(kg, lb)"),
        set(["1 kg", "1 lb"])
    );
    assert_eq!(values("* the byte 1<a>", "a: 0..=1"), set(["10", "11"]));
    assert!(values("* the digits <a>", "a").contains("65535"));
    assert_eq!(
        values("* the table:\n| <a> |", "a: bool"),
        set([r#"[["false"]]"#, r#"[["true"]]"#])
    );
    assert_eq!(
        values("* the text:\n\"\"\"\n<a>!\n\"\"\"", "a: /x|y/".replace('|', "\\|").as_str()).len(),
        2
    );
    assert!(values("* the values <a> <b> <c>", "a | b | c: list(u8, len=2)").len() > 90);
}

#[test]
fn defaults_are_tame_and_named_generators_are_not() {
    let run = |steps, header| Package::with_property("@property(seed=1)", steps, header).run(&[]);
    run("* <a> is a number\n* \"<b>\" is ASCII", "a | b").passes();
    run("* <a> is a number", "a: any_f64").fails();
    assert_eq!(run("* \"<a>\" is ASCII", "a: unicode").fails().minimal(), ["é"]);
}

#[test]
fn the_size_grows_over_the_run() {
    let ran =
        Package::with_property("@property(samples=5, maxSize=10)", "* the list <a>", "a: sized")
            .run(&[]);
    assert_eq!(ran.passes().said(), ["2", "4", "6", "8", "10"]);
}

#[test]
fn a_set_up_error_comes_before_any_sample() {
    for (steps, header, message) in [
        ("* the address <a>", "a", "`a` is a `Ipv4Addr`, which has no generator"),
        (
            "* the byte <a>\n* <a> has an absolute value",
            "a",
            "is a `u8` on line 5 and a `i32` on line 6",
        ),
        ("* the byte <a>", "a: smal", "did you mean `small`?"),
        ("* the byte <a>", "a | b", "`b` is used by no step"),
        ("* the byte <a>", "a: 0..=300", "not a valid `u8`"),
        ("* the byte <a>", "a: one_of(x)", "does not accept"),
        ("* the byte <a>", "a: 9..1", "is empty"),
        ("* the byte <a>", "a: 0...9", "write `0..=9`"),
        ("* the byte <a>", "a: /x*(1{0,9999}){9999}/", "more than 1000000 characters"),
        ("* the byte <a>", r"a: /^\d{2000000}/", r"`/^\d{2000000}/` can give more"),
        ("* the byte <a>", r"a: /\d(\w/", r"cannot generate from `/\d(\w/`"),
        ("* the list <a>", "a: list(u8, len=1..=9999999)", "hold 1000000 items"),
        ("* the byte <b>", "a", "`<b>` names no column"),
        ("* the table:\n| <a> |", "a", "no Rust type"),
    ] {
        let package =
            Package::with_property("@property", &format!("* I say \"ran\"\n{steps}"), header);
        assert!(package.run(&[]).fails().shows(message).shows("help: ").said().is_empty());
    }
}
