//! Decides whether one process is a retry of another, from what each recorded about itself.

use std::collections::HashMap;

use super::folder::{Folder, Shard};
use crate::report::messages::StoredResult;
use crate::result::{CiAttempt, Origin};

/// Whether `later` names the run of `earlier` as one that it tries again. nextest's next attempt
/// does so, and so does `--last-failed`.
pub(super) fn is_named_retry(later: &Origin, earlier: &Origin) -> bool {
    let is_next_attempt = later.run == earlier.run
        && later.iteration == earlier.iteration
        && later.attempt > earlier.attempt;
    is_next_attempt || later.retried_runs.contains(&earlier.run)
}

/// Whether `later` is of a later attempt at the CI job of `earlier`.
///
/// The jobs of a matrix may look alike. A retry of one of them says nothing about the others, so
/// callers let it replace one failure only.
pub(super) fn is_ci_retry(later: &Origin, earlier: &Origin) -> bool {
    let (Some(later_job), Some(earlier_job)) = (&later.ci, &earlier.ci) else { return false };
    let is_later = match (&later_job.attempt, &earlier_job.attempt) {
        (Some(CiAttempt::Number(own)), Some(CiAttempt::Number(other))) => own > other,
        // The attempts at one job never overlap.
        (Some(CiAttempt::Id(own)), Some(CiAttempt::Id(other))) => {
            own != other && later.start > earlier.start
        }
        _ => false,
    };
    is_later
        && later.build.is_some()
        && later.build == earlier.build
        && later_job.name == earlier_job.name
        && later.system == earlier.system
        && later.meta == earlier.meta
}

/// Returns the CI attempt's number, or 0 if the CI system does not count.
pub(super) fn ci_attempt_number(origin: &Origin) -> u32 {
    match origin.ci.as_ref().and_then(|job| job.attempt.as_ref()) {
        Some(CiAttempt::Number(number)) => *number,
        _ => 0,
    }
}

/// Drops the errors that belong to no scenario, if the CI job that had them was run again.
///
/// Such an error is a suite that could not start, or a file that was cut off. No later result has
/// its name, so nothing else could replace it. If the retry has it too, the retry's own counts.
pub(super) fn drop_retried_errors(folder: &mut Folder) {
    let mut unused = HashMap::<String, Vec<&Shard>>::new();
    for shard in folder.shards.iter().filter(|it| it.origin.ci.is_some() && !it.is_listing()) {
        unused.entry(shard.origin.owner()).or_default().push(shard);
    }
    // The earliest retry is taken first, so that a later one is left for that retry's own errors.
    for retries in unused.values_mut() {
        retries.sort_by_key(|shard| (ci_attempt_number(&shard.origin), shard.origin.start));
    }
    let mut retry_of_process = HashMap::new();
    let mut retried = Vec::new();
    for (index, shard) in folder.shards.iter().enumerate() {
        if shard.fault.is_none() && !shard.results.iter().any(is_error_of_the_run) {
            continue;
        }
        let origin = &shard.origin;
        // nextest's attempts at a trial, and copies of a file, need one retry between them.
        let process = (&origin.run, origin.owner(), &origin.selection);
        let retry = retry_of_process.entry(process).or_insert_with(|| {
            let retries = unused.get_mut(&origin.owner())?;
            let found = retries.iter().position(|retry| repeats(&retry.origin, origin))?;
            Some(&retries.remove(found).name)
        });
        retried.extend(retry.map(|retry| (index, retry.clone())));
    }
    for (index, retry) in retried {
        let shard = &mut folder.shards[index];
        shard.fault = None;
        shard.results.retain(|result| !is_error_of_the_run(result));
        folder.notes.push(format!("{retry} is a retry of {}, and replaces its error", shard.name));
    }
}

fn is_error_of_the_run(result: &StoredResult) -> bool {
    !result.is_scenario && result.severity.is_failure()
}

/// A process that could not read its options knows no selection, so any retry of its job will do.
fn repeats(later: &Origin, earlier: &Origin) -> bool {
    is_ci_retry(later, earlier)
        && (earlier.selection.is_empty() || later.selection == earlier.selection)
}
