//! Tells the shards of the latest run from what an earlier one left.
//!
//! Shards share no id. But they share their build and their feature files, and no trial.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::runs::Run;
use crate::result::{OriginKind, Status, TrialResult};

/// What the runs that are kept so far hold.
#[derive(Default)]
struct Latest<'a> {
    build: Option<&'a str>,
    /// By owner and file.
    sources: HashMap<(&'a str, &'a str), &'a str>,
    /// By owner and name.
    trials: HashSet<(&'a str, &'a str)>,
}

/// Gives the runs to merge, and a note on each of the others.
pub(super) fn leave_out(mut runs: Vec<Run>) -> (Vec<Run>, Vec<String>) {
    runs.retain(|run| run.has_run);
    let is_merged = |run: &Run| run.origin.kind == OriginKind::Merge;
    runs.sort_by_key(|run| (is_merged(run), Reverse(run.origin.start)));
    let (mut latest, mut are_kept, mut notes) = (Latest::default(), Vec::new(), Vec::new());
    for run in &runs {
        let reason = latest.reason_to_leave_out(run);
        are_kept.push(reason.is_none());
        match reason {
            None => latest.add(run),
            Some(reason) => notes.push(note(run, &reason)),
        }
    }
    let kept = runs.into_iter().zip(are_kept).filter(|(_, is_kept)| *is_kept);
    (kept.map(|(run, _)| run).collect(), notes)
}

fn note(run: &Run, reason: &str) -> String {
    let files = if run.files == 1 { "1 file".into() } else { format!("{} files", run.files) };
    let start = humantime::format_rfc3339_seconds(run.origin.start);
    let failed = run.trials().filter(|trial| trial.status.is_failure()).count();
    format!("left out {files} of the earlier run of {start} ({failed} failed), since {reason}")
}

impl<'a> Latest<'a> {
    fn reason_to_leave_out(&self, run: &Run) -> Option<String> {
        if let (Some(latest), Some(own)) = (self.build, &run.origin.build)
            && latest != own
        {
            return Some(format!("it is of the CI build {own}, not {latest}"));
        }
        if let Some((_, name)) = ran(run).find(|trial| self.trials.contains(trial)) {
            return Some(format!("a later one ran `{name}` too"));
        }
        let mut sources = sources(run);
        let changed =
            sources.find(|(key, text)| self.sources.get(key).is_some_and(|it| it != text));
        changed.map(|((_, file), _)| format!("{file} has changed"))
    }

    fn add(&mut self, run: &'a Run) {
        self.build = self.build.or(run.origin.build.as_deref());
        self.sources.extend(sources(run));
        self.trials.extend(ran(run));
    }
}

fn sources(run: &Run) -> impl Iterator<Item = ((&str, &str), &str)> {
    run.targets.iter().flat_map(|(owner, target)| {
        let sources = target.suite.sources.iter();
        sources.map(|source| ((owner.as_str(), source.file.as_str()), source.text.as_str()))
    })
}

/// Shards that are cut by tags each list the others' scenarios as ignored, and report broken files.
fn ran(run: &Run) -> impl Iterator<Item = (&str, &str)> {
    let is_own = |trial: &&TrialResult| {
        let was_ignored = trial.status == Status::Skipped && trial.skip_at_run_time().is_none();
        trial.info.scenario.is_some() && !was_ignored
    };
    run.trials().filter(is_own).map(|trial| (trial.info.owner.as_str(), trial.info.name.as_str()))
}
