//! Runs again what earlier runs left: their failure records, and a sample in which one was killed.

use super::driver::Driver;
use super::journal::JournalEntry;
use super::minimise::Shrunk;
use super::record::{Find, StoredFind, unusable};
use super::tally::Tally;
use super::trial::PropertyTrial;
use super::verdict::Verdict;
use crate::plan::Seed;
use crate::result::DroppedRecord;

/// A bug that shows only now and then must not lose its record to one lucky run.
const REPLAYS_BEFORE_DROPPING: usize = 10;

/// Returns the records that pass, or the verdict on the first that does not.
pub(crate) fn replay(driver: &Driver) -> Result<Vec<&StoredFind>, Box<Verdict>> {
    let trial = &driver.trial;
    let replays = if trial.settings.keeps_records { 1 } else { REPLAYS_BEFORE_DROPPING };
    let mut passed = Vec::new();
    for stored in trial.stored() {
        let StoredFind { find, file, .. } = stored;
        let values = || trial.property.describe(&find.sample);
        if find.ends_process {
            let news = format!("replaying {}, which ended the process: {}", file.shown, values());
            trial.observer.announce(&news);
        }
        let runner = driver.runner.or_with_timeout(find.timeout);
        let Some(failing) = (0..replays).find_map(|_| driver.failure_of(&find.sample, &runner))
        else {
            passed.push(stored);
            continue;
        };
        // Values that the steps' types no longer take say nothing about the code.
        if failing.is_unfit() {
            trial.warn(unusable(&file.shown, &format!("its steps no longer take {}", values())));
            continue;
        }
        trial.observer.seed(find.seed);
        let tally = Tally::of(find.index);
        if !failing.origin.falsifies() {
            return Err(Box::new(Verdict::broken(trial, find.seed, tally, &failing)));
        }
        let mut replayed = Shrunk::of(failing, find.as_replayed());
        // A second run shows whether its pools give the same values each time.
        if !replayed.minimal.run.trace.picked.is_empty() {
            replayed.confirm(driver, &runner);
        }
        let record = Some(file.shown.clone());
        return Err(Box::new(Verdict::falsified(trial, find.seed, tally, &replayed, record)));
    }
    Ok(passed)
}

/// Runs the samples that were under way when the last run was killed, and judges one that fails.
///
/// Each is shown and stored first, since it may end this process too.
pub(super) fn retry_killed(driver: &Driver, entry: JournalEntry) -> Option<Verdict> {
    let trial = &driver.trial;
    let seed = Seed::from(entry.seed);
    for (index, sample) in driver.redraw(&entry) {
        trial.observer.announce(&format!(
            "the last run ended during sample {} (seed={seed}), so it runs again: {}",
            index + 1,
            trial.property.describe(&sample)
        ));
        let file = trial.new_record_file()?;
        let find = Find::of_crash(sample, seed, index);
        trial.write_record(Some(&file), &find);
        let failure = driver.failure_of(&find.sample, &driver.runner);
        file.remove().ok();
        if let Some(failing) = failure {
            return Some(driver.conclude(failing, seed, Tally::of(index)));
        }
    }
    None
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
