//! `Table::compare`, `compare_unordered` and `DocString::compare`.

use crate::support::{Package, Ran};

fn package(step: &str, below: &str) -> Package {
    Package::with(&format!("Scenario: S\n* {step}\n{below}")).env("SPECIMEN", "comparing")
}

fn run(step: &str, below: &str) -> Ran {
    package(step, below).run(&[])
}

fn doc(media_type: &str, content: &str) -> String {
    format!("```{media_type}\n{content}\n```")
}

#[test]
fn only_the_tables_columns_count_and_a_number_may_be_written_in_any_way() {
    let table = "|rate|balance|postcode|\n|0.1|10.5|01234|\n|.10|-0||\n|1e-1|+7||";
    run("the accounts are:", table).passes();
    let tags = |last: &str| {
        format!(
            "|tags|{}",
            format!("\n|[ 3402823669209384634633746074317682114{last}.0 ]|").repeat(3)
        )
    };
    run("the accounts are:", &tags("55")).passes();
    run("the accounts are:", &tags("56")).fails();
    run("the accounts are:", "|postcode|\n|1234|\n||\n||").fails();
}

#[test]
fn the_error_marks_changed_missing_and_extra_rows_in_the_terminal_and_on_the_page() {
    let package = package("the accounts are:", "|name|balance|\n|Ann Lee|12|\n|Dee|3|\n|Bob|0|");
    let lines = [
        "the rows differ from the table: 1 changed (expected → found), 1 missing, 1 extra",
        "          | name    | balance    |",
        "~ changed | Ann Lee | 12 → 10.50 |",
        "- missing | Dee     | 3          |",
        "          | Bob     | 0          |",
        "+ extra   | Cy      | 7.00       |",
    ];
    package.run(&["--html", "page.html"]).fails().shows(&lines.join("\n        "));
    assert!(package.read("page.html").contains(&lines.join("\n")));
}

#[test]
fn order_counts_unless_it_is_left_free_and_repeats_always_count() {
    let table = "|name|\n|Bob|\n|Cy|\n|Ann Lee|";
    run("the accounts are:", table).fails().shows("only the order differs");
    run("the accounts are, in any order:", table).passes();
    run("the accounts are, in any order:", &format!("{table}\n|Cy|")).fails().shows("1 missing");
    run("the accounts are, in any order:", "|name|").fails().shows("3 extra");
}

#[test]
fn blanks_and_misspelt_columns_are_named() {
    let ran = run("the accounts are:", "|name|\n|Ann\u{a0}Lee|\n|Bob|\n|Cy|").fails();
    ran.shows(r#""Ann\u{a0}Lee" → "Ann Lee""#).shows("row 1, column `name`: only blanks differ");
    run("the accounts are:", "|balanse|\n|1|").fails().shows("did you mean `balance`?");
}

#[test]
fn a_long_table_shows_only_the_rows_near_a_difference() {
    let row = |n: u32| format!("\n|{n}|{}|", n * n + u32::from(n == 500));
    let table = format!("|n|square|{}", (1..=1000).map(row).collect::<String>());
    let ran = run("the squares up to 1000 are:", &table).fails();
    ran.shows("… 497 more").shows("250001 → 250000").shows("… 498 more");
}

#[test]
fn a_text_gets_a_diff_of_its_lines() {
    run(r#"the text "a\nb" is:"#, &doc("", "a\nb")).passes();
    let ran = run(r#"the text "a\nx\nc" is:"#, &doc("", "a\nb\nc")).fails();
    ran.shows("          a\n        - b\n        + x\n          c").lacks("blanks");
    let ran = run(r#"the text "a \nb" is:"#, &doc("", "a\nb")).fails();
    ran.shows("only blanks differ").shows(r#"+ "a ""#);
    run(r#"the text "a\n" is:"#, &doc("", "a")).fails().shows("ends with a line end");
}

#[test]
fn json_is_compared_by_value_and_each_differing_path_is_named() {
    let step = r#"the text {"id":1,"items":[{"n":2.50,"a b":"x"}],"more":true} is:"#;
    let same = r#"{ "more": true, "items": [{ "a b": "x", "n": 2.5 }], "id": 1.0 }"#;
    run(step, &doc("application/json", same)).passes();
    run(step, &doc("json", r#"{ "id": "1", "items": [{ "a b": "x ", "n": 2.5 }, 7] }"#))
        .fails()
        .shows("in 4 places")
        .shows(r#"~ $.id: expected "1", found 1"#)
        .shows(r#"~ $.items[0]["a b"]: expected "x ", found "x"; only blanks differ"#)
        .shows("- $.items[1]: missing; expected 7")
        .shows("+ $.more: extra; found true");
    run(r#"the text "<html>" is:"#, &doc("json", "{}")).fails().shows("the text is not JSON");
}
