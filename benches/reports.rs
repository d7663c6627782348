//! What each report costs, and that the cost is linear in the suite.

#[path = "peers/measure.rs"]
mod measure;

use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

use gherkin_trials::Suite;

use self::measure::{confirmed, medians};

const FOLDER: &str = "BENCH_FEATURES";
const ROUNDS: usize = 3;
const SCENARIOS_IN_A_FILE: usize = 10;
const SIZES: [usize; 2] = [2_000, 20_000];

fn main() -> ExitCode {
    if let Some(features) = env::var_os(FOLDER) {
        let step = |total: &mut u64, cents: u64| *total += cents;
        return Suite::<u64>::new(features).step("the till takes {int} cents", step).run();
    }
    let folders = SIZES.map(suite);
    println!("| option | time / no report's | time, 20,000 / 2,000 | memory, 20,000 / 2,000 |");
    println!("|---|---|---|---|");
    for arguments in [["--junit", "j"], ["--html", "h"], ["--messages", "m"], ["--merge", "m"]] {
        let [small, large] = folders.each_ref().map(|folder| folder.path());
        let commands = [run(small, &[]), run(small, &arguments), run(large, &arguments)];
        let [none, small, large] = medians(ROUNDS, commands);
        let (cost, time) = (small.cpu / none.cpu, large.cpu / small.cpu);
        let memory = large.mebibytes / small.mebibytes;
        println!("| `{}` | {cost:.1} | {time:.1} | {memory:.1} |", arguments[0]);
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
    confirmed(command, "000 passed; 0 failed")
}
