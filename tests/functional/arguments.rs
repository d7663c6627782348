//! What step functions are given.

use crate::support::{Package, Ran};

fn run(steps: &str) -> Ran {
    Package::with(&format!("Scenario: S\n{steps}")).run(&[])
}

#[test]
fn parameters_arrive_as_their_rust_types() {
    let ran = run(r#"* Ann eats 3
* Bob drinks -2
* I say "a \"quoted\" word"
* the values true 67e55044-10b1-426f-9247-bb680e5fe0c8 [1, 2]
* I pay 125c for 4
* the word größe
* the word 中 and 7"#);
    let expected = [
        "Ann eats 3",
        "Bob drinks -2",
        r#"a "quoted" word"#,
        "true 67e55044-10b1-426f-9247-bb680e5fe0c8 [1,2]",
        "125 4",
        "größe None",
        "中 Some(7)",
    ];
    assert_eq!(ran.passes().said(), expected);
}

#[test]
fn a_value_of_the_wrong_type_names_parameter_text_type_and_place() {
    let ran = run("* the byte 300").fails().shows("x.feature:3").shows("arguments.rs:");
    ran.shows("parameter 1 `{int}` is `300`, which is not a valid `u8`");
}

#[test]
fn tables_come_raw_by_header_transposed_and_typed() {
    let (table, sideways) =
        ("| name | age |\n| A\\|n | 7 |\n| Bo | |", "| name | Cy |\n| age | 9 |");
    let ran = run(&format!(
        "* the table:\n{table}\n* the table by header:\n{table}\n* the guests:\n{table}\n\
         * the guests by column:\n{sideways}\n* a step passes\n{table}"
    ));
    let expected = [
        r#"[["name", "age"], ["A|n", "7"], ["Bo", ""]]"#,
        r#"[{"age": "7", "name": "A|n"}, {"age": "", "name": "Bo"}]"#,
        "A|n Some(7)",
        "Bo None",
        "Cy Some(9)",
    ];
    assert_eq!(ran.passes().said(), expected);
}

#[test]
fn a_bad_cell_is_named_by_row_and_column() {
    run("* the guests:\n| name | age |\n| A | 1 |\n| B | old |")
        .fails()
        .shows("x.feature:6: row 2, column `age`");
    run("* the guests:\n| age |\n| 1 |").fails().shows("the table has no column `name`");
    run("* the guests:\n| name | aeg |\n| A | 1 |").fails().shows("did you mean `age`?");
    run("* the guests:\n| name | remark |\n| A | not a field |").passes();
    run("* the guests:").fails().shows("takes a table, but the step has none");
}

#[test]
fn placeholders_fill_tables_and_doc_strings() {
    let ran = run("* the table:\n| <a> |\n* the text:\n\"\"\"<b>\n <a>!\n\"\"\"\nExamples:\n\
         | a | b |\n| 1 | json |");
    assert_eq!(ran.passes().said(), [r#"[["1"]]"#, r#"Some("json") " 1!""#]);
}

#[test]
fn a_parameters_first_alternative_wins_in_a_scenario_and_in_a_sample() {
    assert_eq!(run("* I look left hand side").passes().said(), ["left/hand side"]);
    let package =
        Package::with_property("@property(samples=1)", "* I look <a> side", "a: /left hand/");
    assert_eq!(package.run(&[]).passes().said(), ["left/hand side"]);
}
