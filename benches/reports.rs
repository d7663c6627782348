//! What each report costs beside a run without one, and what a large merge needs.

#[path = "peers/measure.rs"]
mod measure;

use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

use gherkin_trials::Suite;

use self::measure::{confirmed, medians, once};

const FOLDER: &str = "BENCH_FEATURES";
const ROUNDS: usize = 5;
const SCENARIOS_IN_A_FILE: usize = 10;
const SMALL: usize = 2_000;
const LARGE: usize = 100_000;

fn main() -> ExitCode {
    if let Some(features) = env::var_os(FOLDER) {
        let step = |total: &mut u64, cents: u64| *total += cents;
        return Suite::<u64>::new(features).step("the till takes {int} cents", step).run();
    }
    let small = suite(SMALL);
    let large = suite(LARGE);
    println!("| option | time / no report's | MiB, {LARGE} scenarios | time, {LARGE} / {SMALL} |");
    println!("|---|---|---|---|");
    // The merge comes last, since it reads what `--messages` wrote.
    for option in ["--junit=j", "--html=h", "--cucumber-json=c", "--messages=m", "--merge=m"] {
        let checked =
            |arguments: &[&str]| confirmed(run(small.path(), arguments), "000 passed; 0 failed");
        let [none, of_small] = medians(ROUNDS, [checked(&[]), checked(&[option])]);
        let of_large = once(&mut run(large.path(), &[option]));
        let (cost, growth) = (of_small.cpu / none.cpu, of_large.cpu / of_small.cpu);
        println!("| `{option}` | {cost:.1} | {:.0} | {growth:.0} |", of_large.mebibytes);
    }
    ExitCode::SUCCESS
}

fn suite(scenarios: usize) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in 0..scenarios / SCENARIOS_IN_A_FILE {
        let steps = format!("Given the till takes {file} cents\n").repeat(5);
        let scenario = |number| format!("Scenario: Sale {number}\n{steps}");
        let body: String = (0..SCENARIOS_IN_A_FILE).map(scenario).collect();
        let path = folder.path().join(format!("{file}.feature"));
        fs::write(path, format!("Feature: Till {file}\n{body}")).unwrap();
    }
    folder
}

fn run(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.current_dir(folder).env(FOLDER, folder).args(arguments);
    command
}
