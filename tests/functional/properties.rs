//! Sampling, seeds, assumptions and distributions.

use crate::business_data::generated;
use crate::support::{Package, property};

#[test]
fn a_property_runs_its_samples_and_shows_its_seed() {
    let package = Package::with_property("@property", "* the byte <a>", "a");
    assert_eq!(package.run(&[]).passes().shows("100 samples passed, seed=").said().len(), 100);
    let package = Package::with_property("@property(samples=7, seed=-3)", "* the byte <a>", "a");
    assert_eq!(package.run(&[]).passes().shows("7 samples passed, seed=-3").said().len(), 7);
    package
        .run(&["--samples=9", "--seed=18446744073709551615"])
        .shows("9 samples passed, seed=18446744073709551615");
}

#[test]
fn the_seed_shows_when_a_sample_kills_the_process() {
    let package =
        Package::with_property("@property(seed=5)", "* the process dies if <a> is 0", "a");
    assert_eq!(package.run(&[]).shows("(seed=5)").code, Some(9));
    assert_eq!(
        package.run(&["--quiet", "--no-replay"]).shows("(seed=5) was running, with a=0").code,
        Some(9)
    );
}

/// Users write seeds down, so these samples change only with a release.
#[test]
fn one_seed_gives_the_same_samples_in_any_process_and_profile() {
    let header = "a: u16 | b: 0.0..1.0 | c: String | d: /[A-Z]{3}/ | e: list(-9..=9)";
    let package = Package::with_property(
        "@property(samples=4, seed=42, maxSize=6)",
        "* I say \"<a> <b> <c> <d> <e>\"",
        header,
    );
    let ran = package.env("PROPTEST_CASES", "1").env("PROPTEST_RNG_SEED", "7").run(&[]).passes();
    insta::assert_snapshot!(ran.said().join("\n"));
}

#[test]
fn the_number_of_workers_changes_nothing() {
    let run = |workers: usize, limit: u32| {
        let tag = format!("@property(seed=3, samples=1500, workers={workers})");
        // No sample gets past the first step until that many threads run samples.
        let steps =
            format!("* all workers have come here\n* I get <a> <b>\n* <a> is below {limit}");
        generated(&tag, &steps, "a: 0..=999999 | b: list(u8, len=0..=3)")
            .env("WORKERS", &workers.to_string())
            .run(&[])
    };
    let [one, four] = [1, 4].map(|workers| run(workers, 1_000_000).passes());
    let [mut one, mut four] = [one.said(), four.said()];
    one.sort_unstable();
    four.sort_unstable();
    assert_eq!((one.len(), one), (1500, four));
    let [one, four] = [1, 4].map(|workers| run(workers, 990_000).fails().report());
    assert_eq!(one, four);
}

#[test]
fn neither_proptests_variables_nor_fastrands_seed_change_a_sample() {
    let package = || generated("@property(seed=1)", "* I get <a> <b>", r"a: tree | b: /\w+/");
    let mut set = package();
    for name in ["CASES", "RNG_SEED", "MAX_DEFAULT_SIZE_RANGE", "MAX_LOCAL_REJECTS"] {
        set = set.env(&format!("PROPTEST_{name}"), "1");
    }
    let set = set.env("PROPTEST_RNG_ALGORITHM", "cc");
    assert_eq!(set.run(&[]).passes().said(), package().run(&[]).passes().said());
    let twice =
        property("@property(samples=1)", "* fastrand is seeded\n* I get <a>", "a: u64").repeat(3);
    let ran = Package::with(&twice).unseeded().env("SPECIMEN", "generated").run(&[]).passes();
    let seeds = ran.stdout.lines().filter(|line| line.contains("passed, seed="));
    assert_eq!(seeds.collect::<std::collections::HashSet<_>>().len(), 3);
}

#[test]
fn a_generator_that_fails_is_an_error_and_one_registered_twice_stops_the_suite() {
    let package = generated("@property(seed=1, samples=5000)", "* I get <a>", "a: late panic");
    let ran = package.run(&["--junit=r.xml"]).fails().shows("has a generator that failed");
    assert!(!ran.said().is_empty() && package.read("r.xml").contains("<error"));
    let package = Package::with_property("@property", "* the byte <a>", "a: small");
    let ran = package.env("SPECIMEN", "generator twice").run(&[]).fails();
    assert!(ran.shows("the name `small` has two generators, at tests/specimen").said().is_empty());
}

#[test]
fn a_failure_that_does_not_repeat_fails_unshrunk_and_is_stored() {
    let package = Package::with_property("@property", "* the byte <a>\n* run 9 fails", "a");
    let ran = package.run(&[]).fails().shows("Falsified after 9 samples").shows("does not repeat");
    assert_eq!(ran.said()[8..], [ran.minimal()[0]; 2]);
    assert_eq!(package.records().len(), 1);
}

#[test]
fn a_detailed_report_holds_one_passing_sample_and_runs_no_more() {
    let package = Package::with_property("@property(samples=5)", "* the byte <a>", "a");
    let ran = package.run(&["--html=r.html"]).passes();
    assert_eq!(ran.said().len(), 5);
    let page =
        regex::Regex::new("<[^>]*>").unwrap().replace_all(&package.read("r.html"), "").into_owned();
    assert!(page.contains(&format!("the byte {}", ran.said()[4])));
}

#[test]
fn edge_values_and_equal_values_are_found_by_default() {
    for (steps, header) in
        [("* <a> has an absolute value", "a"), ("* <a> differs from <b>", "a | b")]
    {
        let seeded =
            |seed| property(&format!("@property(seed={seed}) @expectedFailure"), steps, header);
        let ran = Package::with(&(0..100).map(seeded).collect::<String>()).run(&[]);
        assert!(ran.stdout.matches("as expected").count() >= 99, "{}", ran.stdout);
    }
}

#[test]
fn a_pasted_counterexample_fails_the_same_way() {
    let package = Package::with_property(
        "@property(replay=false)",
        "* <a> is less than <b>",
        "a: 5..=90 | b: 20..=99",
    );
    let found = package.run(&[]).fails();
    assert_eq!(found.minimal(), ["20", "20"]);
    package.write("features/x.feature", package.read("features/x.feature") + found.pasted());
    package.run(&["a=20"]).fails().shows("20 is not less than 20").shows("x::P [a=20, b=20]");
}

#[test]
fn the_rerun_command_gives_the_same_report() {
    let package = Package::with(
        &property("@property @ignore", "* <a> is less than 1000", "a")
            .replace(": P", ": it's $5; \"so\""),
    );
    let first = package.run(&["--no-replay", "--samples=300", "--ignored"]).fails();
    let command = first.stdout.lines().find_map(|line| line.strip_prefix("rerun: ")).unwrap();
    let words = shell_words::split(command).unwrap();
    assert_eq!(words[..5], ["cargo", "test", "--test", "specimen", "--"]);
    let again = package.run(&words[5..].iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(again.report(), first.report());
}

#[test]
fn an_assumption_discards_samples_and_holds_while_shrinking() {
    let steps = "* I assume <a> is a multiple of 3\n* the byte <a>";
    let ran =
        Package::with_property("@property", steps, "a: u8").run(&[]).passes().shows("discarded");
    assert_eq!(ran.said().iter().filter(|a| a.parse::<u8>().unwrap() % 3 == 0).count(), 100);
    let steps = "* I assume <a> is a multiple of 3\n* <a> is less than 100";
    assert_eq!(Package::with_property("@property(seed=1)", steps, "a").run(&[]).minimal(), ["102"]);
}

#[test]
fn too_many_discards_fail_and_a_literal_row_may_not_discard() {
    let step = "* I assume <a> is a multiple of 10";
    Package::with_property("@property(samples=10)", step, "a: 1..=9")
        .run(&[])
        .fails()
        .shows("gave up after 51");
    Package::with_property("@property(maxDiscarded=3)", step, "a: 1..=9")
        .run(&[])
        .fails()
        .shows("gave up after 4");
    Package::with_property("", step, "a |\n| 3")
        .run(&[])
        .fails()
        .shows("only a `@property` can discard");
}

#[test]
fn labels_give_a_distribution_and_cover_demands_one() {
    let ran = Package::with_property("@property", "* I classify <a>", "a: one_of(2, 4)")
        .run(&[])
        .passes();
    ran.shows("100.0%  natural").shows("100.0%  0");
    Package::with_property("@property(seed=1)", "* 30% of <a> must be 1", "a: 0..=1")
        .run(&[])
        .passes();
    let ran =
        Package::with_property("@property(seed=1)", "* 60% of <a> must be 1", "a: 0..=9").run(&[]);
    ran.fails().shows("`is 1` must cover 60%").shows("seed=1");
}

#[test]
fn shrinking_says_why_it_stopped() {
    let run = |tag| Package::with_property(tag, "* <a> is less than 123456", "a").run(&[]).fails();
    run("@property(seed=1, maxShrinks=3)").shows("stopped at its cap of 3 runs");
    assert_ne!(run("@property(seed=2, shrink=false)").shows("shrinking off").minimal(), ["123456"]);
    run("@property(seed=2, verbose=true)").shows("Shrink path:").shows("a=123456\n");
}

#[test]
fn shrinking_does_not_slip_to_another_step() {
    // This seed's first sample is not 0, so it fails in the second step; 0 would in the first.
    let steps = "* 0 is less than <a>\n* <a> is less than 0";
    let ran = Package::with_property("@property(seed=1)", steps, "a: 0..=1000").run(&[]).fails();
    assert_eq!(ran.shows("✗ * 1 is less than 0").minimal(), ["1"]);
}
