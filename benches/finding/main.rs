//! How many planted bugs are found: by us and by plain proptest; by sampling and by `--fuzz`.
//!
//! `cargo bench --bench finding`, or with `-- planted`, `-- needles` or `-- parser` for one part.

mod bugs;
mod fuzzing;
mod plain;
mod steps;

use std::env;
use std::process::{Command, ExitCode};

const SEEDS: u64 = 20;
const SAMPLES: [u32; 2] = [100, 1_000];

fn main() -> ExitCode {
    if env::args().any(|argument| argument == "--seed") {
        return steps::suite("fixtures/finding").run();
    }
    let parts: [(&str, fn()); 3] =
        [("planted", planted), ("needles", fuzzing::needles), ("parser", fuzzing::parser)];
    let named: Vec<_> = env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, part) in parts {
        if named.is_empty() || named.iter().any(|it| it == name) {
            part();
        }
    }
    ExitCode::SUCCESS
}

fn planted() {
    let reports =
        SAMPLES.map(|samples| (0..SEEDS).map(|seed| ours(samples, seed)).collect::<Vec<_>>());
    let row = |name: &str, cells: [String; 4]| {
        println!("{name:<12}{}", cells.map(|cell| format!("{cell:>16}")).concat());
    };
    println!("seeds of {SEEDS} that find the bug, by the number of samples");
    let heads = |side: &str| SAMPLES.map(|samples| format!("{side}, {samples}"));
    row("", [heads("ours"), heads("proptest")].concat().try_into().unwrap());
    let mut totals = [0; 4];
    for (bug, finds) in plain::all() {
        let [few, many] = finds_of(bug, &reports);
        let [plain_few, plain_many] =
            SAMPLES.map(|samples| (0..SEEDS).filter(|seed| finds(samples, *seed)).count());
        let counts = [few, many, plain_few, plain_many];
        totals = std::array::from_fn(|column| totals[column] + counts[column]);
        row(bug, counts.map(|count| count.to_string()));
    }
    row("in all", totals.map(|count| count.to_string()));

    println!("\nthe bugs in parsers, buffers and arithmetic, which have no plain side");
    let feature = include_str!("../../fixtures/finding/low_level.feature");
    let mut totals = [0; 2];
    for bug in feature.lines().filter_map(|line| line.trim().strip_prefix("Scenario Outline: ")) {
        let counts = finds_of(bug, &reports);
        totals = std::array::from_fn(|column| totals[column] + counts[column]);
        println!("{bug:<24}{:>4}{:>16}", counts[0], counts[1]);
    }
    println!("{:<24}{:>4}{:>16}", "in all", totals[0], totals[1]);
}

/// Counts the reports that falsify the property `bug`, for each number of samples.
fn finds_of(bug: &str, reports: &[Vec<String>; 2]) -> [usize; 2] {
    let heading = format!("::{bug} [property] ----");
    let is_found = |report: &&String| {
        report.split("\n---- ").any(|it| it.contains(&heading) && it.contains("Falsified"))
    };
    reports.each_ref().map(|all| all.iter().filter(is_found).count())
}

/// The report of one run of every property.
fn ours(samples: u32, seed: u64) -> String {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--samples", &samples.to_string(), "--seed", &seed.to_string()]);
    String::from_utf8(command.env("RUST_BACKTRACE", "0").output().unwrap().stdout).unwrap()
}
