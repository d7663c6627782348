//! Tells the shards of the latest run from what an earlier one left.
//!
//! Shards share no id. But they share their build and their feature files, and no trial.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::join::missing;
use super::runs::RunFiles;
use crate::diagnostic::Problem;
use crate::result::{OriginKind, Status, TrialResult};

/// What the runs that are kept so far hold.
#[derive(Default)]
struct Latest<'a> {
    build: Option<&'a str>,
    owners: HashSet<&'a str>,
    /// By owner and file.
    sources: HashMap<(&'a str, &'a str), &'a str>,
    /// By owner and name.
    trials: HashSet<(&'a str, &'a str)>,
}

pub(super) struct Sifted {
    /// The runs to merge.
    pub runs: Vec<RunFiles>,
    /// On each of the others.
    pub notes: Vec<String>,
    pub warnings: Vec<Problem>,
}

pub(super) fn leave_out(runs: Vec<RunFiles>) -> Sifted {
    let (mut runs, listings): (Vec<_>, Vec<_>) = runs.into_iter().partition(|run| run.has_run);
    let is_merged = |run: &RunFiles| run.origin.kind == OriginKind::Merge;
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
    let mut warnings: Vec<_> = runs.iter().filter_map(|run| latest.lost_failures(run)).collect();
    warnings.extend(latest.only_listed(&listings));
    let kept = runs.into_iter().zip(are_kept).filter(|(_, is_kept)| *is_kept);
    Sifted { runs: kept.map(|(run, _)| run).collect(), notes, warnings }
}

fn note(run: &RunFiles, reason: &str) -> String {
    let files = if run.files == 1 { "1 file".into() } else { format!("{} files", run.files) };
    let start = humantime::format_rfc3339_seconds(run.origin.start);
    let failed = run.trials().filter(|trial| trial.status.is_failure()).count();
    format!("left out {files} of the run of {start} ({failed} failed), since {reason}")
}

impl<'a> Latest<'a> {
    fn reason_to_leave_out(&self, run: &RunFiles) -> Option<String> {
        if run.is_dry {
            return Some("it is a dry run".into());
        }
        self.other_code(run).or_else(|| {
            let (_, name) = ran(run).map(key).find(|trial| self.trials.contains(trial))?;
            Some(format!("a later one ran `{name}` too"))
        })
    }

    /// The failures of the same code that no run which is kept has tried again.
    fn lost_failures(&self, run: &RunFiles) -> Option<Problem> {
        let failed = ran(run).filter(|trial| trial.status.is_failure()).map(key);
        let lost: Vec<_> = failed.filter(|trial| !self.trials.contains(trial)).collect();
        let (_, first) = lost.first().filter(|_| self.other_code(run).is_none())?;
        let message = format!(
            "a run that is left out has {} failure(s) that no later one ran again, \
             such as `{first}`",
            lost.len()
        );
        Some(Problem::new(message).help("run those again, or remove the files of that run"))
    }

    /// The test targets that nextest listed, and of which no process came as far as its run.
    fn only_listed(&self, listings: &[RunFiles]) -> Vec<Problem> {
        let mut seen = self.owners.clone();
        let current = listings.iter().filter(|run| self.other_code(run).is_none());
        let targets = current.flat_map(|run| &run.targets);
        let lost = targets.filter(|(owner, target)| target.runnable > 0 && seen.insert(owner));
        lost.map(|(owner, target)| missing(owner, 0, target.runnable)).collect()
    }

    /// What shows that `run` tested other code.
    fn other_code(&self, run: &RunFiles) -> Option<String> {
        if let (Some(latest), Some(own)) = (self.build, &run.origin.build)
            && latest != own
        {
            return Some(format!("it is of the CI build {own}, not {latest}"));
        }
        let mut sources = sources(run);
        let changed =
            sources.find(|(key, text)| self.sources.get(key).is_some_and(|it| it != text));
        changed.map(|((_, file), _)| format!("{file} has changed"))
    }

    fn add(&mut self, run: &'a RunFiles) {
        self.build = self.build.or(run.origin.build.as_deref());
        self.owners.extend(run.targets.keys().map(String::as_str));
        self.sources.extend(sources(run));
        self.trials.extend(ran(run).map(key));
    }
}

fn sources(run: &RunFiles) -> impl Iterator<Item = ((&str, &str), &str)> {
    run.targets.iter().flat_map(|(owner, target)| {
        let sources = target.suite.sources.iter();
        sources.map(|source| ((owner.as_str(), source.file.as_str()), source.text.as_str()))
    })
}

/// Shards that are cut by tags each list the others' scenarios as ignored, and report broken files.
fn ran(run: &RunFiles) -> impl Iterator<Item = &TrialResult> {
    let is_own = |trial: &&TrialResult| {
        let was_ignored = trial.status == Status::Skipped && trial.skip_at_run_time().is_none();
        trial.info.scenario.is_some() && !was_ignored
    };
    run.trials().filter(is_own)
}

fn key(trial: &TrialResult) -> (&str, &str) {
    (&trial.info.owner, &trial.info.name)
}
