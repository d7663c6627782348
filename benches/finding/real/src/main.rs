//! Counts the seeds with which each tool finds each bug.
//!
//! `cargo run`, or `cargo run -- ours` for one tool. A further word selects bugs by their names.
//! `cargo run -- show NAME` prints our report of a bug, shrunk and explained.

mod bugs;
mod input;

use std::panic::{self, AssertUnwindSafe};
use std::process::{Command, ExitCode};
use std::sync::LazyLock;
use std::{env, fs};

use gherkin_trials::{DocString, Suite};
use input::{Bug, SAMPLES};

const SEEDS: u64 = 10;
const TOOLS: [&str; 3] = ["ours", "hegel", "proptest"];
const FEATURE: &str = "bug.feature";

static BUGS: LazyLock<Vec<Bug>> = LazyLock::new(bugs::all);

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        // Our side runs as a test binary does, in a process of its own.
        ["--seed", ..] => {
            let check = |_: &mut (), name: String, input: DocString| {
                BUGS.iter().filter(|bug| bug.name == name).for_each(|bug| (bug.check)(&input));
            };
            Suite::<()>::new(FEATURE).then("{word} holds for", check).run()
        }
        ["show", ref names @ ..] => {
            let report = |bug| (1..=SEEDS).find_map(|seed| our_report(bug, seed, true));
            named(names).filter_map(report).for_each(|report| println!("{report}"));
            ExitCode::SUCCESS
        }
        _ => {
            let (tools, names): (Vec<_>, Vec<_>) =
                arguments.iter().partition(|word| TOOLS.contains(word));
            score(if tools.is_empty() { &TOOLS } else { &tools }, &names)
        }
    }
}

fn named(names: &[&str]) -> impl Iterator<Item = &'static Bug> {
    let is_named = |bug: &&Bug| names.is_empty() || names.iter().any(|it| bug.name.contains(it));
    BUGS.iter().filter(is_named)
}

fn score(tools: &[&str], names: &[&str]) -> ExitCode {
    panic::set_hook(Box::new(|_| {}));
    let passes =
        |bug: &&Bug| panic::catch_unwind(AssertUnwindSafe(|| (bug.check)(&bug.example))).is_ok();
    let unproven: Vec<_> = named(names).filter(passes).map(|bug| bug.name).collect();
    if !unproven.is_empty() {
        eprintln!("the examples of these bugs do not fail: {}", unproven.join(", "));
        return ExitCode::FAILURE;
    }
    print_row(&format!("seeds of {SEEDS}"), tools);
    let mut totals = vec![0; tools.len()];
    for bug in named(names) {
        let finds = |tool: &&str| (1..=SEEDS).filter(|seed| finds(tool, bug, *seed)).count();
        let counts: Vec<_> = tools.iter().map(finds).collect();
        totals.iter_mut().zip(&counts).for_each(|(total, count)| *total += count);
        print_row(bug.name, &counts);
    }
    print_row(&format!("of {}", SEEDS as usize * named(names).count()), &totals);
    ExitCode::SUCCESS
}

fn print_row(name: &str, cells: &[impl std::fmt::Display]) {
    println!("{name:<24}{}", cells.iter().map(|cell| format!("{cell:>10}")).collect::<String>());
}

fn finds(tool: &str, bug: &Bug, seed: u64) -> bool {
    match tool {
        "hegel" => (bug.hegel)(seed),
        "proptest" => (bug.proptest)(seed),
        _ => our_report(bug, seed, false).is_some(),
    }
}

/// Returns `None` if no sample fails.
///
/// It runs in an empty folder, so that no literal of this benchmark can give a bug away.
fn our_report(bug: &Bug, seed: u64, shrinks: bool) -> Option<String> {
    let numbered = || bug.columns.iter().enumerate();
    let header: String = numbered().map(|(at, it)| format!(" c{at}: {it} |")).collect();
    let input: Vec<_> = numbered().map(|(at, _)| format!("<c{at}>")).collect();
    let feature = format!(
        "Feature: Real bugs\n@property(samples={SAMPLES}, shrink={shrinks})\n\
         Scenario Outline: It holds\nThen {} holds for\n\"\"\"\n[{}]\n\"\"\"\nExamples:\n|{header}\n",
        bug.name,
        input.join(",")
    );
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(FEATURE), feature).unwrap();
    let mut suite = Command::new(env::current_exe().unwrap());
    suite.args(["--seed", &seed.to_string()]).env("CARGO_MANIFEST_DIR", folder.path());
    let output = suite.current_dir(&folder).env("RUST_BACKTRACE", "0").output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout).into_owned();
    let is_found = report.contains("Falsified after");
    if !is_found && !output.status.success() {
        eprintln!("{report}");
        std::process::exit(1);
    }
    is_found.then_some(report)
}
