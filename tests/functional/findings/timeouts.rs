//! Samples under a timeout, which share one watched thread.

use std::collections::BTreeSet;

use super::package;

#[test]
fn a_wave_of_samples_runs_on_one_thread() {
    let package = package("@property @timeout(60s)", "* I name the thread of <n>", "n: u32");
    let ran = package.run(&[]).passes();
    assert_eq!((ran.said().len(), BTreeSet::from_iter(ran.said()).len()), (100, 1));
}

#[test]
fn a_timeout_changes_neither_the_samples_nor_the_first_failure() {
    let package =
        package("@property(shrink=false)", "* I see <n>\n* <n> meets three bugs", "n: u16");
    let plain = package.run(&["--no-replay", "--samples=3000"]).fails();
    let watched = package.run(&["--no-replay", "--samples=3000", "--timeout=60s"]).fails();
    assert_eq!((plain.said(), plain.minimal()), (watched.said(), watched.minimal()));
}

#[test]
fn a_sample_that_hung_is_retried_and_the_rest_of_its_wave_still_runs() {
    for workers in [1, 3] {
        let tags = format!("@property(workers={workers}) @timeout(2s) @retry(2)");
        let ran = package(&tags, "* I see <n>\n* the 40th call hangs", "n: u32").run(&[]).passes();
        assert_eq!(ran.shows("100 samples passed").shows("1 needed a retry").said().len(), 101);
    }
}
