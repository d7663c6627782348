//! What a run that is interrupted leaves, and what its rerun line repeats.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use super::package;
use crate::business_data::generated;
use crate::support::{Package, Ran};

/// Sends `signal` to a run once it has printed `text`.
fn signalled(package: &Package, arguments: &[&str], text: &str, signal: &str) -> Ran {
    let mut command = package.command(arguments);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut reader = BufReader::new(child.stderr.take().unwrap());
    let mut stderr = String::new();
    while !stderr.contains(text) {
        assert_ne!(reader.read_line(&mut stderr).unwrap(), 0, "no `{text}` in:\n{stderr}");
    }
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    reader.read_to_string(&mut stderr).unwrap();
    Ran { stderr, ..child.wait_with_output().unwrap().into() }
}

/// Returns the words that the rerun line passes to the tests.
fn rerun_arguments(ran: &Ran) -> Vec<String> {
    let all = ran.all();
    let line = all.lines().find(|line| line.contains("cargo test ")).expect(&all);
    shell_words::split(line.split_once(" -- ").unwrap().1).unwrap()
}

#[test]
fn the_rerun_line_repeats_a_sample_that_hung_until_sigterm() {
    let package = generated("@property", "* <n> hangs", "n: 0..=1000000").unseeded();
    let first = signalled(&package, &[], "hanging on", "TERM");
    let arguments = rerun_arguments(&first);
    assert!(arguments.contains(&"--seed".into()));
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let second = signalled(&package, &arguments, "hanging on", "TERM");
    assert_eq!(first.said(), second.said());
    let value = first.said()[0].replace("hanging on ", "was running, with n=");
    first.shows(&value);
}

#[test]
fn shrinking_that_ctrl_c_ends_is_not_blessed_and_goes_on_in_the_next_run() {
    let steps = "* <all> sums to under 5000, slowly";
    let package = package("@property", steps, "all: list(0..=1000, len=0..=40)").env("WAIT", "500");
    let before = package.read("features/x.feature");
    signalled(&package, &["--bless"], "; shrinking", "INT").shows("received SIGINT");
    assert_eq!(package.read("features/x.feature"), before);
    let ran = package.env("WAIT", "0").run(&["--bless"]).fails().shows("[replayed from");
    ran.shows("kept as a regression").shows("| [1000,1000,1000,1000,1000] |");
}

#[test]
fn a_rerun_line_names_what_it_cannot_repeat() {
    let package = package("@property", "* <n> is refused from 500 on", "n: 0..=1000");
    let plain = rerun_arguments(&package.run(&[]).fails().lacks("# needs"));
    package.write("Cargo.toml", "[features]\nfast = []\n");
    let ran = package.env("RUSTFLAGS", "--cfg fast").run(&[]).fails();
    assert_eq!(rerun_arguments(&ran), plain);
    ran.shows("  # needs the same RUSTFLAGS and the same cargo features\n");
}
