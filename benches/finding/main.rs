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
        let [few, many] =
            reports.each_ref().map(|all| all.iter().filter(|it| is_found(bug, it)).count());
        let [plain_few, plain_many] =
            SAMPLES.map(|samples| (0..SEEDS).filter(|seed| finds(samples, *seed)).count());
        let counts = [few, many, plain_few, plain_many];
        totals = std::array::from_fn(|column| totals[column] + counts[column]);
        row(bug, counts.map(|count| count.to_string()));
    }
    row("in all", totals.map(|count| count.to_string()));
}

fn is_found(bug: &str, report: &str) -> bool {
    let mut failures = report.split("---- bugs::").skip(1);
    failures.any(|it| it.starts_with(&format!("{bug} [property]")) && it.contains("Falsified"))
}

/// The report of one run of every property.
fn ours(samples: u32, seed: u64) -> String {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--samples", &samples.to_string(), "--seed", &seed.to_string()]);
    String::from_utf8(command.env("RUST_BACKTRACE", "0").output().unwrap().stdout).unwrap()
}
