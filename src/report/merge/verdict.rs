//! Picks the result that counts for each trial: the worst of those that no retry replaces.

use std::borrow::Cow;
use std::cmp::Reverse;

use super::folder::Shard;
use super::retries::{ci_attempt_number, is_ci_retry, is_named_retry};
use crate::report::messages::{ResultPlace, Severity, StoredResult};
use crate::result::{Meta, Origin};

/// One result of a trial, with the file that holds it.
#[derive(Clone, Copy)]
pub(super) struct ShardResult<'a> {
    pub shard: &'a Shard,
    pub stored: &'a StoredResult,
}

pub(super) struct Verdict<'a> {
    pub decisive: ShardResult<'a>,
    /// The failures that it is a retry of, the earliest first.
    pub retried: Vec<ShardResult<'a>>,
    /// If it failed, a file in which it passed later without being a retry.
    pub later_pass: Option<&'a Shard>,
}

impl<'a> ShardResult<'a> {
    fn origin(self) -> &'a Origin {
        &self.shard.origin
    }

    /// Returns its `--meta`. An earlier merge keeps the pairs that differ with each trial.
    pub fn meta(self) -> Cow<'a, Meta> {
        let mut meta = Cow::Borrowed(&self.origin().meta);
        if !self.stored.meta.is_empty() {
            meta.to_mut().extend(self.stored.meta.clone());
        }
        meta
    }
}

impl Verdict<'_> {
    pub fn severity(&self) -> Severity {
        match self.decisive.stored.severity {
            Severity::Passed if !self.retried.is_empty() => Severity::Flaky,
            severity => severity,
        }
    }
}

/// Returns one verdict for each trial. A trial is known by its test target, its name, its
/// `--meta` and its feature file.
pub(super) fn of_all(shards: &[Shard]) -> Vec<Verdict<'_>> {
    let mut of_names = Vec::new();
    for shard in shards {
        for stored in &shard.results {
            let result = ShardResult { shard, stored };
            of_names.push(((&stored.name, &stored.owner, result.meta()), result));
        }
    }
    of_names.sort_by(|(a, of_a), (b, of_b)| {
        a.cmp(b).then_with(|| of_a.stored.file.cmp(&of_b.stored.file))
    });
    let mut verdicts = Vec::new();
    for of_name in of_names.chunk_by(|(a, _), (b, _)| a == b) {
        // A process of nextest that could not start knows its trial's name, and not its file.
        let trials = of_name
            .chunk_by(|(_, a), (_, b)| a.stored.file.is_none() || a.stored.file == b.stored.file);
        verdicts.extend(trials.filter_map(|it| of_trial(it.iter().map(|(_, it)| *it).collect())));
    }
    verdicts
}

fn of_trial(mut results: Vec<ShardResult<'_>>) -> Option<Verdict<'_>> {
    // A retry sorts after what it retries, and copies of a file sort side by side.
    results.sort_by_key(|result| {
        let Origin { start, run, iteration, attempt, .. } = result.origin();
        let process = (run, iteration, attempt);
        (ci_attempt_number(result.origin()), start, process, Reverse(result.stored.severity))
    });
    results.dedup_by_key(|result| {
        let Origin { start, run, iteration, attempt, .. } = result.origin();
        (start, run, iteration, attempt)
    });
    let mut standing: Vec<Verdict> = Vec::new();
    for &result in &results {
        let retried = take_retried(&mut standing, result);
        standing.push(Verdict { decisive: result, retried, later_pass: None });
    }
    let mut worst = standing.into_iter().max_by_key(Verdict::severity)?;
    if worst.severity().is_failure() {
        let failed_at = worst.decisive.origin();
        let is_later_pass = |result: &&ShardResult| {
            let origin = result.origin();
            result.stored.severity.has_passed()
                && origin.start > failed_at.start
                && origin.run != failed_at.run
        };
        worst.later_pass = results.iter().rfind(is_later_pass).map(|result| result.shard);
    }
    Some(worst)
}

/// Takes the failures that `retry` replaces out of `standing`. A skip replaces nothing.
fn take_retried<'a>(standing: &mut Vec<Verdict<'a>>, retry: ShardResult) -> Vec<ShardResult<'a>> {
    let severity = retry.stored.severity;
    if severity < Severity::Passed || severity == Severity::NeverStarted {
        return Vec::new();
    }
    let is_replaced = |verdict: &Verdict, is_retry: fn(&Origin, &Origin) -> bool| {
        verdict.severity().is_failure() && is_retry(retry.origin(), verdict.decisive.origin())
    };
    let mut replaced: Vec<_> =
        standing.extract_if(.., |verdict| is_replaced(verdict, is_named_retry)).collect();
    if replaced.is_empty() {
        let one = standing.iter().position(|verdict| is_replaced(verdict, is_ci_retry));
        replaced.extend(one.map(|index| standing.remove(index)));
    }
    let results = replaced.into_iter().flat_map(|it| it.retried.into_iter().chain([it.decisive]));
    // A trial that never started made no attempt, so its retry is not flaky.
    results.filter(|it| !matches!(it.stored.place, ResultPlace::Unstarted { .. })).collect()
}
