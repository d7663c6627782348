//! Replays what earlier runs left: failure records, and the samples that ran when one was killed.

use std::time::Duration;

use super::driver::Driver;
use super::examine::{Lead, examine};
use super::finding::{Finding, Findings};
use super::isolate::Isolation;
use super::journal::JournalEntry;
use super::record::{Find, StoredFind, unusable};
use super::trial::PropertyTrial;
use crate::plan::Seed;
use crate::result::DroppedRecord;
use crate::run::Run;

/// A flaky failure must not lose its record to one lucky pass.
const REPLAYS_BEFORE_DROPPING: usize = 10;
/// A run may have been killed by a crash, or because its sample was slow or hung. A sample that has
/// not crashed a worker after this long runs in this process, where the user can watch it.
const MAX_WAIT_FOR_A_CRASH: Duration = Duration::from_secs(5);

/// What came of running a stored sample.
#[derive(PartialEq)]
enum Replayed {
    /// All of its steps ran and passed, each time.
    Passed,
    Failed,
    /// It did not fail, but the run does not show that the bug is fixed. The text says why.
    Inconclusive(&'static str),
}

/// Adds the records that still fail to `findings`, and returns those that really pass.
pub(crate) fn replay<'a>(driver: &'a Driver, findings: &mut Findings) -> Vec<&'a StoredFind> {
    let trial = &driver.trial;
    let mut passed = Vec::new();
    for stored in trial.stored() {
        if findings.are_enough(trial) {
            break;
        }
        let StoredFind { find, file, .. } = stored;
        let values = || trial.property.describe(&find.sample);
        if find.ends_process {
            let news = format!("replaying {}, which ended the process: {}", file.shown, values());
            trial.observer.announce(&news);
        }
        let lead = Lead { find: find.clone(), file: Some(file.clone()), is_replayed: true };
        let replays = if trial.settings.keeps_records { 1 } else { REPLAYS_BEFORE_DROPPING };
        match run_again(driver, lead, replays, findings) {
            Replayed::Passed => passed.push(stored),
            Replayed::Failed => {}
            Replayed::Inconclusive(cause) => {
                trial.warn(unusable(&file.shown, &format!("{cause} {}", values())));
            }
        }
    }
    passed
}

/// Runs the samples that were under way when the last run was killed.
///
/// Each is shown and stored first, since it may hang until this run is killed too.
pub(super) fn retry_killed(driver: &Driver, entry: &JournalEntry, findings: &mut Findings) {
    let trial = &driver.trial;
    let seed = Seed::from(entry.seed);
    for (index, sample) in driver.redraw(entry) {
        if findings.are_enough(trial) || !trial.settings.replay {
            return;
        }
        trial.observer.announce(&format!(
            "the last run ended during sample {} (seed={seed}), so it runs again: {}",
            index + 1,
            trial.property.describe(&sample)
        ));
        let lead = Lead::store(trial, Find::of_crash(sample, seed, index));
        let file = lead.file.clone();
        if run_again(driver, lead, 1, findings) != Replayed::Failed {
            file.map(|file| file.remove());
        }
    }
}

fn run_again(driver: &Driver, mut lead: Lead, replays: usize, findings: &mut Findings) -> Replayed {
    let trial = &driver.trial;
    let Find { seed, index, .. } = lead.find;
    // A sample that has hung has a timeout by now, so only one that may crash needs a process.
    if lead.find.ends_process && lead.find.timeout.is_none() {
        let patience = (!lead.is_replayed).then_some(MAX_WAIT_FOR_A_CRASH);
        if let Some(finding) = Isolation::of_this_binary(trial).examine(lead.clone(), patience) {
            findings.push(finding);
            return Replayed::Failed;
        }
        lead.find.ends_process = false;
    }
    let runner = driver.runner.or_with_timeout(lead.find.timeout);
    let mut replayed = Replayed::Passed;
    for _ in 0..replays {
        let failing = match driver.run_suspect(&lead.find.sample, &runner) {
            Ok(run) => {
                replayed = doubt_about(&run, &lead.find).map_or(replayed, Replayed::Inconclusive);
                continue;
            }
            Err(failing) => *failing,
        };
        // Values that the steps' types no longer take say nothing about the code.
        if failing.is_unfit() {
            return Replayed::Inconclusive("its steps no longer take");
        }
        if findings.is_new(&failing) {
            trial.observer.seed(seed);
            match failing.origin.falsifies() {
                true => examine(driver, failing, lead, findings),
                false => findings.push(Finding::of_broken(&trial.property, seed, index, &failing)),
            }
        }
        return Replayed::Failed;
    }
    replayed
}

/// Returns why a `run` that did not fail does not show that the bug of `find` is fixed.
fn doubt_about(run: &Run, find: &Find) -> Option<&'static str> {
    if run.trace.is_discarded() {
        Some("`assume` now discards")
    } else if !run.retried.is_empty() {
        Some("only a retry passed with")
    } else if find.is_minimal && run.trace.raced.is_empty() && !run.trace.skipped_groups.is_empty()
    {
        // Shrinking would have removed a command that was skipped when the sample failed.
        Some("a command is now skipped in")
    } else {
        None
    }
}

/// Removes the records that have `passed`, once a whole batch has passed too.
pub(super) fn drop_records(trial: &PropertyTrial, passed: &[&StoredFind]) -> Vec<DroppedRecord> {
    if trial.settings.keeps_records {
        return Vec::new();
    }
    let mut dropped = Vec::new();
    for StoredFind { find, file, .. } in passed.iter().filter(|stored| !stored.is_shared) {
        let values = trial.property.describe(&find.sample);
        match file.remove() {
            Ok(()) => dropped.push(DroppedRecord { file: file.shown.clone(), values }),
            Err(warning) => trial.warn(warning),
        }
    }
    dropped
}
