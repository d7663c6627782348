//! A sample that ends the process.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use crate::business_data::generated;
use crate::support::Package;

/// The value in the package's one record, which must be one that goes wrong.
fn stored(package: &Package) -> String {
    let [record] = package.records().try_into().unwrap();
    let record: Value = package.read(record).parse().unwrap();
    let value = record["shrunkValues"]["n"].as_str().unwrap();
    assert!(value.parse::<u32>().unwrap() > 700);
    format!("n={value}")
}

#[cfg(unix)]
#[test]
fn a_sample_that_aborts_is_shown_stored_and_shrunk() {
    for (step, workers) in [("overflows the stack", 1), ("aborts", 1), ("aborts", 3)] {
        let tag = format!("@property(workers={workers})");
        let package = generated(&tag, &format!("* <n> {step}"), "n: 0..=1000");
        let ran = package.run(&["--junit=r.xml"]);
        let values = stored(&package);
        assert_eq!(ran.shows(&values).code, None);
        assert!(package.read("r.xml").contains(&values));
        // On a slow machine the ending process has too little time, and leaves the rest to this run.
        let ran = package.run(&[]).fails().shows("which ended the process: n=").shows("SIGABRT");
        assert_eq!(ran.minimal(), ["701"]);
        let package = package.env("MENDED", "1");
        package.run(&[]).passes().shows("which now passes: n=701").lacks("last run");
    }
}

#[test]
fn a_sample_in_which_the_process_is_killed_is_shown_and_stored_by_the_next_run() {
    let package = generated("@property", "* <n> hangs", "n: 0..=1000");
    let run_until_it_hangs = |seed| {
        let mut command = package.command(&["--seed", seed]);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = Vec::new();
        for line in BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap) {
            if line.contains("hanging on") {
                child.kill().unwrap();
            }
            lines.push(line);
        }
        child.wait().unwrap();
        lines.join("\n")
    };
    let first = run_until_it_hangs("1");
    assert!(package.records().is_empty());
    let second = run_until_it_hangs("2");
    let value = first.rsplit(' ').next().unwrap();
    assert_eq!(stored(&package), format!("n={value}"));
    assert!(second.ends_with(&format!(": n={value}\nsaid: hanging on {value}")), "{second}");
}
