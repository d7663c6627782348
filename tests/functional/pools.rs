//! `produce`, `pick` and `take`.

use serde_json::Value;

use crate::business_data::generated;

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
