//! gherkin-trials beside cucumber, rstest-bdd, plain proptest and an empty libtest-mimic binary.
//!
//! `cargo bench --bench peers --profile dev [-- PART...]`. The contenders are built in crates of
//! their own under `target/tmp/peers`, in the dev profile unless `release` is among the arguments.

mod contenders;
mod measure;
mod scratch;
mod workload;

use std::thread;

use contenders::{cucumber, drop_in, floor, ours, rstest_bdd};
use measure::{Cost, confirmed, medians, medians_of, once};
use scratch::Crate;

/// A name, whether it is measured when none is given, and what measures it in a profile.
type Part = (&'static str, bool, fn(&str));

const PARTS: [Part; 10] = [
    ("build", true, clean_builds),
    ("rebuild", true, rebuilds),
    ("regex", true, regular_expressions),
    ("wait", true, waiting),
    ("suite", true, large_suite),
    ("printing", true, printing_suite),
    ("nextest", true, under_nextest),
    ("samples", true, properties),
    ("opt-level", false, optimised_dependencies),
    ("rstest-bdd", false, beside_rstest_bdd),
];

fn main() {
    let mut wanted: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let profile = if wanted.iter().any(|it| it == "release") { "release" } else { "dev" };
    wanted.retain(|it| it != profile);
    let names = PARTS.map(|(name, ..)| name);
    assert!(wanted.iter().all(|it| names.contains(&it.as_str())), "the parts are {names:?}");
    for (name, is_usual, measure) in PARTS {
        if wanted.iter().any(|it| it == name) || (wanted.is_empty() && is_usual) {
            println!("\n{name}, {profile} profile");
            measure(profile);
        }
    }
}

fn ratio(what: &str, above: f64, below: f64, unit: &str) {
    let scale = if unit == "ms" { 1000.0 } else { 1.0 };
    println!(
        "  {what:<56}{:>8.2}   ({:.1} / {:.1} {unit})",
        above / below,
        above * scale,
        below * scale
    );
}

fn clean_build(of: &Crate, profile: &str) -> Cost {
    once(&mut of.cargo(&["clean", "--profile", profile]));
    once(&mut of.cargo(&["test", "--no-run", "-j2", "--profile", profile, "--test=minimal"]))
}

/// All at the same time, so that one round is enough: a busy moment hits all alike.
fn clean_builds(profile: &str) {
    let build = |of: Crate| clean_build(&of, profile);
    let [ours, drop_in, theirs] = thread::scope(|scope| {
        let builds = [ours(), drop_in(), cucumber()].map(|of| scope.spawn(|| build(of)));
        builds.map(|build| build.join().unwrap())
    });
    ratio("clean build of a minimal suite: ours / cucumber", ours.cpu, theirs.cpu, "s");
    ratio("  the drop-in / cucumber", drop_in.cpu, theirs.cpu, "s");
}

fn rebuilds(profile: &str) {
    let (both, mut edit) = ([drop_in(), cucumber()], 0);
    let mut round = || {
        edit += 1;
        both.each_ref().map(|of| {
            of.write("tests/regex.rs", &workload::regex_suite(edit));
            once(&mut of.cargo(&["test", "--no-run", "--profile", profile, "--test=regex"]))
        })
    };
    round();
    let [ours, theirs] = medians_of(3, round);
    ratio("after an edit to one of 300 steps: drop-in / cucumber", ours.cpu, theirs.cpu, "s");
}

fn regular_expressions(profile: &str) {
    let both = [drop_in(), cucumber()];
    let [ours, cucumber] = both.each_ref().map(|of| of.build("regex", profile));
    let name = "f15::Case 5 of file 15 works";
    let [whole, listing, one, theirs, their_one] = medians(
        7,
        [
            confirmed(ours(&[]), " 300 passed"),
            confirmed(ours(&["--list"]), "300 tests"),
            confirmed(ours(&["--exact", name]), " 1 passed"),
            confirmed(cucumber(&[]), "300 scenarios (300 passed)"),
            confirmed(cucumber(&["--name", &name[5..]]), "1 scenario (1 passed)"),
        ],
    );
    ratio("300 scenarios over 300 regex steps: cucumber / drop-in", theirs.cpu, whole.cpu, "ms");
    ratio("  one of them", their_one.cpu, one.cpu, "ms");
    ratio("  cucumber's run / the drop-in's --list", theirs.cpu, listing.cpu, "ms");
}

fn waiting(profile: &str) {
    let both = [drop_in(), cucumber()];
    let [ours, cucumber] = both.each_ref().map(|of| of.build("wait", profile));
    let [ours, theirs] =
        medians(7, [confirmed(ours(&[]), " 128 passed"), confirmed(cucumber(&[]), "(128 passed)")]);
    ratio("128 waits of 200 ms, by the clock: cucumber / drop-in", theirs.clock, ours.clock, "ms");
}

const ONE_OF_THE_SUITE: &str = "f100::Case 5 of file 100 works";

fn large_suite(profile: &str) {
    let all = [ours(), drop_in(), cucumber()];
    let [ours, drop_in, cucumber] = all.each_ref().map(|of| of.build("suite", profile));
    let [whole, captured, large, dropped_in, theirs, their_one] = medians(
        5,
        [
            confirmed(ours(&[]), " 2000 passed"),
            confirmed(ours(&["--capture"]), " 2000 passed"),
            confirmed(ours(&["--feature-files", "large"]), " 20000 passed"),
            confirmed(drop_in(&[]), " 2000 passed"),
            confirmed(cucumber(&[]), "2000 scenarios (2000 passed)"),
            confirmed(cucumber(&["--name", &ONE_OF_THE_SUITE[6..]]), "1 scenario (1 passed)"),
        ],
    );
    ratio("2,000 scenarios: cucumber / ours", theirs.cpu, whole.cpu, "ms");
    ratio("  memory", theirs.mebibytes, whole.mebibytes, "MiB");
    ratio("  cucumber / drop-in", theirs.cpu, dropped_in.cpu, "ms");
    ratio("  ours with --capture / without", captured.cpu, whole.cpu, "ms");
    ratio("20,000 scenarios / 2,000", large.cpu, whole.cpu, "ms");
    ratio("  memory", large.mebibytes, whole.mebibytes, "MiB");
    let with_reports = |features| {
        let reports = ["--junit=reports/", "--messages=reports/", "--html=reports/"];
        ours(&[&["--feature-files", features], &reports[..]].concat())
    };
    let [large, whole] = medians(1, ["large", "features"].map(with_reports));
    ratio("  memory, with every report", large.mebibytes, whole.mebibytes, "MiB");
    let [one, of_large] = medians(
        101,
        [
            confirmed(ours(&["--exact", ONE_OF_THE_SUITE]), " 1 passed"),
            confirmed(
                ours(&["--exact", ONE_OF_THE_SUITE, "--feature-files", "large"]),
                " 1 passed",
            ),
        ],
    );
    ratio("one scenario: cucumber / ours", their_one.cpu, one.cpu, "ms");
    ratio("one scenario: of 20,000 / of 2,000", of_large.cpu, one.cpu, "ms");
}

/// The same suite, in which every step prints a line.
fn printing_suite(profile: &str) {
    let of = ours();
    let ours = of.build("printing", profile);
    let runs = [&["--capture"], &["--nocapture"]].map(|it| confirmed(ours(it), " 2000 passed"));
    let [captured, plain] = medians(5, runs);
    ratio("10,000 printed lines: with --capture / without", captured.cpu, plain.cpu, "ms");
}

fn under_nextest(profile: &str) {
    let nextest = |of: Crate| {
        let run = of.cargo(&["nextest", "run", "--cargo-profile", profile, "--test", "suite"]);
        confirmed(run, " 2000 passed")
    };
    let [ours, floor] = medians(3, [ours(), floor()].map(nextest));
    ratio("cargo nextest run: ours / the floor", ours.cpu, floor.cpu, "s");
}

fn properties(profile: &str) {
    let of = ours();
    let (ours, plain) = (of.build("property", profile), of.build("plain", profile));
    let sample = |name: &str, samples: &str| {
        confirmed(ours(&[name, "--samples", samples]), &format!("{samples} samples passed"))
    };
    // Enough for the start of a process not to count, in either profile.
    let count = if profile == "dev" { "50000" } else { "500000" };
    let [sampled, theirs] = medians(9, [sample("light", count), plain(&[count])]);
    let thousands = count.parse::<f64>().unwrap() / 1000.0;
    let [ours_rate, their_rate] = [sampled, theirs].map(|cost| thousands / cost.cpu);
    ratio("samples a second: ours / proptest!", ours_rate, their_rate, "thousand");
    let with_timeout = ours(&["light", "--samples", count, "--timeout", "10s"]);
    let with_timeout = confirmed(with_timeout, "samples passed");
    let [watched, plain] = medians(9, [with_timeout, sample("light", count)]);
    ratio("cheap samples: with --timeout / without", watched.cpu, plain.cpu, "ms");
    let [many, few] = medians(1, ["1000000", "1000"].map(|samples| sample("light", samples)));
    ratio("memory: 1,000,000 samples / 1,000", many.mebibytes, few.mebibytes, "MiB");
    let samples = if profile == "dev" { "200" } else { "5000" };
    let [one, two] = medians(3, ["one worker", "two workers"].map(|it| sample(it, samples)));
    ratio("one worker / two, by the clock", one.clock, two.clock, "ms");
}

/// Shows what `opt-level = 1` for the dependencies costs and gives.
fn optimised_dependencies(profile: &str) {
    let of = ours();
    let profiles = [profile, "optimised"];
    let [plain, optimised] = profiles.map(|profile| clean_build(&of, profile));
    ratio("clean build: with opt-level / without", optimised.cpu, plain.cpu, "s");
    let compare = |what: &str, target: &str, arguments: &[&str], shown: &str| {
        let run = |profile| confirmed(of.build(target, profile)(arguments), shown);
        let [plain, optimised] = medians(9, profiles.map(run));
        ratio(&format!("{what}: without / with"), plain.cpu, optimised.cpu, "ms");
    };
    compare("2,000 scenarios", "suite", &[], " 2000 passed");
    compare("one of them", "suite", &["--exact", ONE_OF_THE_SUITE], " 1 passed");
    compare("50,000 samples", "property", &["light", "--samples", "50000"], "samples passed");
}

fn beside_rstest_bdd(profile: &str) {
    let both = [ours(), rstest_bdd()];
    let [ours, rstest_bdd] = both.each_ref().map(|of| of.build("suite", profile));
    let [whole, one, theirs, their_one] = medians(
        5,
        [
            confirmed(ours(&[]), " 2000 passed"),
            confirmed(ours(&["--exact", ONE_OF_THE_SUITE]), " 1 passed"),
            confirmed(rstest_bdd(&[]), " 2000 passed"),
            confirmed(rstest_bdd(&["case_5_of_file_100_works"]), " 1 passed"),
        ],
    );
    ratio("2,000 scenarios: rstest-bdd / ours", theirs.cpu, whole.cpu, "ms");
    ratio("one scenario: rstest-bdd / ours", their_one.cpu, one.cpu, "ms");
    let [ours, theirs] = both.each_ref().map(|of| {
        of.write("features/f0.feature", &workload::feature(0).replace("bay0", "bay9"));
        once(&mut of.cargo(&["test", "--no-run", "--profile", profile, "--test=suite"]))
    });
    ratio("the build after a feature edit: rstest-bdd / ours", theirs.cpu, ours.cpu, "s");
}
