//! `@serial` and `@exclusive` between processes.
//!
//! Each test holds one process inside its step, and then sees the system list the other as waiting
//! for a lock. So none can pass merely because the two happened not to overlap.

#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use crate::process::faults;
use crate::support::{Package, Ran};

fn pair(holder_tags: &str, other_tags: &str) -> String {
    format!(
        "{holder_tags}\nScenario: Holder\n* I say holding\n* I wait for the file go\n\
         {other_tags}\nScenario: Other\n* I say entered"
    )
}

fn spawn(mut command: Command, trial: &str) -> Child {
    command.args(["--exact", trial]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// `/proc/locks` marks a process that waits for a lock with an arrow.
fn is_waiting(child: &Child) -> bool {
    let is_waiter = |line: &str| {
        let words: Vec<_> = line.split_whitespace().collect();
        words.contains(&"->") && words.contains(&&*child.id().to_string())
    };
    fs::read_to_string("/proc/locks").unwrap().lines().any(is_waiter)
}

/// Says whether `other` had to wait for `holder`, which goes on once the file `go` is there.
fn excludes(holder: Command, other: Command, go: &Path) -> bool {
    let mut holder = spawn(holder, "x::Holder");
    let mut said = BufReader::new(holder.stderr.take().unwrap()).lines();
    assert!(said.any(|line| line.unwrap().contains("said: holding")));
    let mut other = spawn(other, "x::Other");
    let has_waited = loop {
        if is_waiting(&other) {
            break true;
        }
        if other.try_wait().unwrap().is_some() {
            break false;
        }
        thread::sleep(Duration::from_millis(2));
    };
    fs::write(go, "").unwrap();
    Ran::from(holder.wait_with_output().unwrap()).passes();
    Ran::from(other.wait_with_output().unwrap()).passes().shows("said: entered");
    has_waited
}

fn excludes_in(package: &Package) -> bool {
    excludes(package.command(&[]), package.command(&[]), &package.path("go"))
}

#[test]
fn a_serial_trial_waits_for_those_of_its_group_and_for_no_others() {
    for (holder, other, waits) in [
        ("@serial(db)", "@serial(db)", true),
        ("@serial", "@serial(db)", true),
        ("@serial(db)", "@serial", true),
        ("@serial(db)", "@serial(disk)", false),
        ("@serial", "", false),
    ] {
        assert_eq!(excludes_in(&faults(&pair(holder, other))), waits, "{holder} and {other}");
    }
}

#[test]
fn under_nextest_an_exclusive_trial_runs_beside_no_other_process() {
    for (holder, other, waits) in
        [("@exclusive", "", true), ("", "@exclusive", true), ("", "", false)]
    {
        let package = faults(&pair(holder, other)).env("NEXTEST", "1");
        assert_eq!(excludes_in(&package), waits, "{holder} and {other}");
    }
}

#[test]
fn a_group_holds_between_binaries_in_any_folders_of_one_workspace() {
    let feature = format!("Feature: X\n{}", pair("@serial(db)", "@serial(db)"));
    let workspace = Package::empty().file("Cargo.toml", "[workspace]");
    let original = workspace.command(&[]).get_program().to_owned();
    let [holder, other] = ["a", "b"].map(|member| {
        workspace.write(format!("{member}/features/x.feature"), &feature);
        // Another process writes the copy, so that no thread here has it open to write.
        let binary = workspace.path(member).join("specimen");
        assert!(Command::new("cp").arg(&original).arg(&binary).status().unwrap().success());
        let mut command = Command::new(binary);
        command.env_clear().current_dir(workspace.path("")).env("SPECIMEN", "faults");
        command.env("TMPDIR", workspace.path("")).env("CARGO_MANIFEST_DIR", workspace.path(member));
        command
    });
    assert!(excludes(holder, other, &workspace.path("go")));
}
