//! `produce`, `pick`, `take` and references such as `<door#2>`.

use serde_json::Value;

use crate::business_data::generated;
use crate::support::Package;

const TAGS: &str = "@property(seed=1) @commands";

#[test]
fn a_command_gets_what_was_produced_and_not_yet_taken() {
    let steps = "When I open a door\nWhen I use <a>\nWhen I close <b>\nWhen I use all of <c>";
    let header = "a: pick(door) | b: take(door) | c: list(pick(door), len=0..=3)";
    let ran =
        generated(TAGS, steps, header).run(&[]).passes().shows(" 0 skipped  When I open a door");
    assert!(["door0", "door1", "door2"].iter().all(|id| ran.said().contains(id)));
    let counts = ran.stdout.lines().find(|line| line.ends_with("When I use <a>")).unwrap();
    let counts: Vec<usize> = counts.split_whitespace().filter_map(|it| it.parse().ok()).collect();
    assert!(counts[0] == ran.said().len() && counts[1] > 0, "{counts:?}");
}

#[test]
fn a_choice_of_pools_runs_while_one_has_a_value() {
    let steps = "Given I open a door\nWhen I open a gate\nWhen I use <a>";
    let ran = generated(TAGS, steps, "a: either(pick(gate), pick(door))").run(&[]).passes();
    let ran = ran.shows(" 0 skipped  When I use <a>");
    assert!(ran.said().contains(&"door0") && ran.said().contains(&"gate1"));
}

#[test]
fn a_skipped_command_gives_back_what_it_took() {
    let steps = "Given I open a door\nWhen I never close <a>\nWhen I use <b>";
    let ran = generated(TAGS, steps, "a: take(door) | b: pick(door)").run(&[]).fails();
    ran.shows("this command never ran").shows(" 0 skipped  When I use <b>");
}

#[test]
fn a_pool_that_nothing_fills_is_named() {
    let package = generated(TAGS, "When I open a door\nWhen I use <a>", "a: pick(dor)");
    package.run(&[]).fails().shows("this command never ran").shows(r#"`produce("dor", ...)`"#);
}

#[test]
fn a_set_up_column_keeps_its_value_in_a_command_and_bounds_the_commands_own() {
    let steps = "Given I get <top>\nWhen <n> is below <top>\nAnd I get <top>";
    let package =
        generated("@property(samples=1, seed=1) @commands", steps, "n: 0..<top> | top: 1..=9999");
    let ran = package.run(&[]).passes();
    assert!(ran.said().len() > 2 && ran.said().iter().all(|top| *top == ran.said()[0]));
}

#[test]
fn a_sample_with_pools_is_stored_in_format_2_and_replays() {
    let package = generated(TAGS, "When I open a door\nWhen <a> is not door1", "a: pick(door)");
    let found = package.run(&[]).fails().lacks("cannot spell");
    let record: Value = package.read(&package.records()[0]).parse().unwrap();
    assert_eq!(record["formatVersion"], 2);
    assert_eq!(package.run(&[]).fails().shows("[replayed from").pasted(), found.pasted());
}

#[test]
fn threads_draw_on_pools_without_a_false_race() {
    let steps = "Given I open a door\nAnd I open a door\nWhen I close <a>\nWhen I restock";
    generated("@property(samples=40) @commands(threads=2)", steps, "a: take(door)")
        .run(&[])
        .passes();
}

fn scenario(steps: &str) -> Package {
    Package::with(&format!("Scenario: S\n{steps}")).env("SPECIMEN", "generated")
}

#[test]
fn a_reference_fills_any_parameter_a_table_and_a_doc_string_unchanged() {
    let package = scenario(
        "* I produce '7' as n\n* I produce 'say \"hi\"' as text\n* I produce '8' as n\n\
         * <n#1> is below <n#2>\n* I repeat \"<text#1>!\"\n\
         * I repeat all of this:\n| <n#2> |\n* I repeat this text:\n```\n<n#1>, <n#1>\n```",
    );
    let ran = package.run(&["--strict"]).passes();
    assert_eq!(ran.said(), ["say \"hi\"!", "8", "7, 7"]);
}

#[test]
fn a_reference_works_in_a_background_a_row_and_a_property() {
    let package = Package::with(
        "Background:\n* I open a door\n* I use <door#1>\n\
         Scenario Outline: Row\n* I open a gate\n* I use <which>\nExamples:\n| which |\n| <gate#1> |\n\
         @property(samples=5)\nScenario Outline: P\n* I produce '10' as n\n* <a> is below <n#1>\n\
         Examples:\n| a: 0..=9 |",
    );
    let package = package.env("SPECIMEN", "generated");
    assert_eq!(package.run(&["--strict", "Row"]).passes().said(), ["door0", "gate1"]);
    package.run(&["--strict"]).passes();
    package.edit("features/x.feature", "0..=9", "10..=99");
    let found = package.run(&[]).fails().shows("✗ * 10 is below 10").lacks("cannot spell");
    assert_eq!(found.minimal(), ["10"]);
}

#[test]
fn a_step_with_a_reference_is_defined_or_not_before_anything_runs() {
    let package = scenario("* I produce '7' as n\n* <n#1> is below 9");
    package.run(&["--dry-run", "--strict"]).passes();
    package.run(&["--step-map", "map.json"]).passes();
    package.run(&["--messages", "m.ndjson"]).passes();
    assert!(!package.read("map.json").contains("undefined"));
    assert!(!package.read("m.ndjson").contains("UNDEFINED"));
    let ran = scenario("* I ship the order <order#1>").run(&["--dry-run"]).fails();
    ran.shows("undefined step `I ship the order <order#1>`").shows("I ship the order {word}");
}

#[test]
fn a_reference_to_nothing_stays_as_typed_and_one_past_the_end_is_an_error() {
    let package = scenario("* I repeat 'see <issue#12>'");
    let ran = package.run(&[]).passes().shows("`<issue#12>` stays as it is typed");
    assert_eq!(ran.shows("x.feature:3").said(), ["see <issue#12>"]);
    package.run(&["--strict"]).fails();
    scenario("* <n#1> is below 9").run(&[]).fails().shows("no n was produced");
    let ran = scenario("* I open a door\n* I use <door#2>").run(&[]).fails();
    ran.shows("`<door#2>` has no value, since the last door so far is `<door#1>`");
}

#[test]
fn a_pasted_sequence_refers_to_what_was_taken_and_to_what_stands_inside_json() {
    let steps = "Given I produce 'door1' as spare\nAnd I open a door\nAnd I open a door\n\
                 When I close <a>\nWhen I use all of <b>";
    let header = "a: take(spare) | b: list(pick(door), len=1..=1)";
    let package = generated(TAGS, steps, header);
    let found = package.run(&[]).fails().lacks("cannot spell");
    assert!(found.pasted().ends_with("I close <spare#1>\n    When I use all of [\"<door#2>\"]"));
    package.write("features/x.feature", format!("Feature: X\n{}", found.pasted()));
    package.run(&["--strict"]).fails().shows("✗ When I use all of [\"door1\"]");
}

#[test]
fn a_column_that_is_built_on_a_taken_value_has_that_value_and_takes_no_other() {
    let steps = "When I open a door\nWhen I close <id>\nAnd I repeat '<id> <path> <body>'";
    let header = "body: object(at: <path>, all: <all>) | path: concat(\"/doors/\", <id>) | \
                  id: take(door) | all: list(<id>, len=2..=2)";
    let ran = generated(TAGS, steps, header).run(&["--strict"]).passes();
    assert!(ran.said().iter().any(|said| said.starts_with("door2 ")));
    for said in ran.said() {
        let id = said.split(' ').next().unwrap();
        assert_eq!(
            said,
            format!(r#"{id} /doors/{id} {{"at":"/doors/{id}","all":["{id}","{id}"]}}"#)
        );
    }
}

#[test]
fn a_column_that_is_built_on_a_pooled_one_is_pasted_and_stored_in_format_3() {
    let steps = "When I open a door\nWhen <path> is not /door1";
    let package = generated(TAGS, steps, "id: pick(door) | path: concat(\"/\", <id>)");
    let found = package.run(&[]).fails().lacks("cannot spell");
    assert!(found.pasted().ends_with("When /<door#2> is not /door1"), "{}", found.stdout);
    let record: Value = package.read(&package.records()[0]).parse().unwrap();
    assert_eq!(record["formatVersion"], 3);
}

#[test]
fn what_would_need_a_pooled_value_while_drawing_is_refused() {
    for generator in ["0..=<id>", "element_of(<id>)", "<id.total>", "except(0..=9, <id>)"] {
        let header = format!("id: pick(door) | a: {generator}");
        let ran = generated(TAGS, "When I open a door\nWhen I use <a>", &header).run(&[]).fails();
        ran.shows("the column `a` has a generator that cannot be used").shows(" a pool");
    }
}
