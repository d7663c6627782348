//! Reading a feature file must cost time in proportion to its lines.
//!
//! `cargo bench --bench parsing`, with `--profile dev` for the dev profile.

#[path = "peers/measure.rs"]
mod measure;

use std::process::{Command, ExitCode};
use std::{env, fs};

fn main() -> ExitCode {
    if env::args().any(|argument| argument == "--list") {
        return gherkin_trials::Suite::<()>::new("").run();
    }
    let folder = tempfile::tempdir().unwrap();
    for (shape, start, repeated) in [
        ("scenarios", "", "Scenario: s#\nGiven a\nWhen b\nThen c\n\n"),
        ("one step's table", "Scenario: s\nGiven a\n", "| # | text |\n"),
        ("one Examples table", "Scenario: s\nGiven <0>\nExamples:\n", "| # | text |\n"),
        ("one description", "Scenario: s\n", "Line # of some prose\n"),
    ] {
        let list = |lines: usize| {
            let parts = (0..lines / repeated.lines().count())
                .map(|n| repeated.replace('#', &n.to_string()));
            let path = folder.path().join(format!("{lines}.feature"));
            fs::write(&path, format!("Feature: f\n{start}{}", parts.collect::<String>())).unwrap();
            let mut command = Command::new(env::current_exe().unwrap());
            command.args(["--list", "--features"]).arg(path);
            measure::confirmed(command, "0::s")
        };
        let [short, long] =
            measure::medians(9, [list(5_000), list(50_000)]).map(|it| it.cpu * 1000.0);
        println!(
            "{shape:<20}50,000 lines / 5,000: {:>5.1}   ({long:.1} / {short:.1} ms)",
            long / short
        );
    }
    ExitCode::SUCCESS
}
