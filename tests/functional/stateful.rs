//! `@commands`.

use crate::business_data::generated;
use crate::support::Package;

const FEATURE: &str = "fixtures/stateful/structures.feature";

/// Runs the variant of an example that has the fault, or the sound one, on seeds from 0.
fn on_seeds(package: &Package, title: &str, has_bug: bool, seeds: u32) -> Vec<crate::support::Ran> {
    let variant = if has_bug { "--ignored" } else { "--skip=bug" };
    (0..seeds).map(|seed| package.run(&[title, variant, &format!("--seed={seed}")])).collect()
}

#[test]
fn faults_shrink_to_their_shortest_sequence() {
    let package = Package::of_example("stateful");
    for title in ["The queue", "The cache"] {
        let runs = on_seeds(&package, title, true, 100);
        let is_shortest = |ran: &&crate::support::Ran| {
            ran.code == Some(101) && ran.pasted().matches("When ").count() == 5
        };
        let shortest = runs.iter().filter(is_shortest).count();
        assert!(shortest >= 95, "{title}: {shortest} of 100");
    }
}

#[test]
fn sound_structures_are_never_accused() {
    for ran in on_seeds(&Package::of_example("stateful"), "The ", false, 10) {
        ran.passes().shows("3 passed");
    }
}

#[test]
fn a_pasted_sequence_fails_the_same_way() {
    let package = Package::of_example("stateful");
    let found = package.run(&["The cache", "--ignored", "--seed=1"]).fails();
    insta::assert_snapshot!(found.report());
    package.write(FEATURE, format!("{}\n{}", package.read(FEATURE), found.pasted()));
    package
        .run(&["(regression)"])
        .fails()
        .shows("✗ Then the cache hits as the model does")
        .lacks("(skipped)");
}

#[test]
fn a_lost_update_shows_each_threads_commands() {
    for ran in on_seeds(&Package::of_example("stateful"), "The counter", true, 3) {
        ran.fails().shows("thread 1:").shows("thread 2:").shows("saw: ").shows("No serial order");
    }
}

#[test]
fn set_up_columns_are_drawn_once_and_invariants_follow_every_command() {
    let steps = "Given I say \"start <a>\"\nThen I say \"check <a>\"\n\
        When I say \"do <b>\"\nAnd I say \"done <b>\"";
    let package = Package::with_property(
        "@property(samples=1, seed=1) @commands(max=8)",
        steps,
        "a: u64 | b: u64",
    );
    let ran = package.run(&[]).passes();
    let said: Vec<_> = ran.said().into_iter().map(|said| said.split_once(' ').unwrap()).collect();
    let (check, commands) = (("check", said[0].1), said[2..].chunks(3));
    assert_eq!(said[1], check);
    assert!(
        commands.clone().all(|it| it == [("do", it[0].1), ("done", it[0].1), check]),
        "{said:?}"
    );
    assert!((2..=8).contains(&commands.len()) && commands.clone().any(|it| it[0] != said[2]));
}

#[test]
fn a_pasted_sequence_keeps_the_meaning_of_and() {
    let package = Package::with(
        "Background:\nThen a step passes\n@property(replay=false) @commands\n\
         Scenario: S\nAnd a step passes\nWhen I take at most 1 step",
    );
    assert!(package.run(&[]).fails().pasted().contains("1 step\n    Then a step passes"));
}

#[test]
fn a_sequence_that_could_prove_nothing_fails() {
    for (tag, steps, message) in [
        (
            "@commands",
            "When the byte <a>\nWhen I assume 1 is a multiple of 2",
            "this command never ran",
        ),
        ("@commands", "Given the byte <a>", "finds no command"),
        ("@commands(threads=2)", "When the byte <a>", "takes `&World`"),
    ] {
        Package::with_property(&format!("@property {tag}"), steps, "a")
            .run(&[])
            .fails()
            .shows(message);
    }
}

fn on_threads(threads: usize, samples: usize, steps: &str) -> crate::support::Ran {
    let tags = format!("@property(samples={samples}, seed=1) @commands(threads={threads}, max=2)");
    generated(&tags, &format!("Given I get <a>\n{steps}"), "a: 0").run(&[])
}

#[test]
fn three_and_four_threads_clear_a_sound_counter_and_catch_a_lost_update() {
    for threads in [3, 4] {
        on_threads(threads, 10, "When I restock").passes();
        let ran = on_threads(threads, 100, "When I restock slowly").fails();
        ran.shows("No serial order").shows("(sequence)  2 commands");
    }
    on_threads(5, 1, "When I restock").fails().shows("from 1 to 4");
}

#[test]
fn a_precondition_that_another_thread_spoils_is_no_race() {
    on_threads(2, 200, "When I restock\nWhen I sell one").passes();
}

#[test]
fn threads_that_observe_nothing_or_the_clock_prove_nothing() {
    on_threads(2, 5, "When I restock in silence")
        .fails()
        .shows("no concurrent step observed anything");
    on_threads(2, 5, "When I look at the clock")
        .fails()
        .shows("`observe` only what the commands decide");
}
