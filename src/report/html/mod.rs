//! The page: one HTML file that opens offline and reads without scripts.
//!
//! A trial becomes markup as it ends, so its result and its large attachments are not kept.

mod attachments;
mod entry;
mod examples;
mod feature;
mod markup;
mod page;
mod panel;
mod property;
mod steps;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use self::attachments::Attachments;
use self::entry::{Entry, is_quiet};
use self::feature::Feature;
use self::markup::Markup;
use self::page::Page;
use super::{Destination, Reporter};
use crate::diagnostic::Problem;
use crate::result::{RunInfo, RunResult, SourceInfo, TrialResult};

/// With more trials than this, features and passes start folded.
const MOST_UNFOLDED: usize = 200;
/// With more than this, the steps of a pass without evidence are plain text.
const MOST_DETAILED: usize = 2_000;
/// In such a run, the failures after this many give only their steps and their cause.
const MOST_DETAILED_FAILURES: usize = 500;

pub(crate) struct Html {
    path: PathBuf,
    attachments: Attachments,
    sources: Vec<SourceInfo>,
    warnings: Vec<Problem>,
    trials: usize,
    failures: usize,
    /// By the numbers of their trials.
    entries: BTreeMap<usize, Entry>,
}

impl Html {
    pub fn new(path: PathBuf) -> Self {
        let (attachments, entries) = (Attachments::beside(&path), BTreeMap::new());
        Self {
            path,
            attachments,
            sources: Vec::new(),
            warnings: Vec::new(),
            trials: 0,
            failures: 0,
            entries,
        }
    }

    /// Removes the files that the page at `path` has beside it.
    pub fn remove_attachments(path: &Path) {
        Attachments::beside(path).clear();
    }

    fn panel(&mut self, trial: &TrialResult) -> Markup {
        self.failures += usize::from(trial.status.is_failure());
        let is_row = trial.info.pickle.as_ref().is_some_and(|it| it.position.row.is_some());
        let is_one_of_many = trial.status.is_failure() && self.failures > MOST_DETAILED_FAILURES;
        match self.trials > MOST_DETAILED {
            // Its outline's steps and its own values say it all.
            true if is_quiet(trial) && is_row => Markup::default(),
            true if is_quiet(trial) || is_one_of_many => panel::brief(trial),
            _ => panel::full(trial, &mut self.attachments),
        }
    }

    fn features<'a>(&'a self, entries: &'a [Entry]) -> Vec<Feature<'a>> {
        let mut of_file: HashMap<_, Vec<_>> = HashMap::new();
        for entry in entries.iter().filter(|entry| entry.position.is_some()) {
            of_file.entry(entry.file.as_deref()).or_default().push(entry);
        }
        let feature = |source: &'a SourceInfo| {
            let mut entries = of_file.remove(&Some(source.file.as_str()))?;
            entries.sort_by_key(|entry| entry.position);
            let (document, is_unfolded) = (source.document().ok()?, self.trials <= MOST_UNFOLDED);
            Some(Feature { file: &source.file, document, entries, is_unfolded })
        };
        self.sources.iter().filter_map(feature).collect()
    }
}

impl Reporter for Html {
    fn wants_details(&self) -> bool {
        true
    }

    fn documents_the_suite(&self) -> bool {
        true
    }

    fn run_started(&mut self, run: &RunInfo) -> Result<(), Problem> {
        self.sources = run.suite.iter().flat_map(|suite| &suite.sources).cloned().collect();
        self.trials = run.trials;
        self.warnings.clone_from(&run.warnings);
        Ok(())
    }

    fn trial_ended(&mut self, trial: &TrialResult) {
        let panel = self.panel(trial);
        self.entries.insert(trial.info.number, Entry::of(trial, panel));
    }

    fn run_ended(&mut self, run: &RunResult) -> Result<(), Problem> {
        let entries: Vec<_> = std::mem::take(&mut self.entries).into_values().collect();
        let (features, is_large) = (&self.features(&entries), self.trials > MOST_UNFOLDED);
        let page = Page {
            entries: &entries,
            features,
            warnings: &self.warnings,
            timing: run.timing,
            is_large,
        }
        .show();
        Destination::File(self.path.clone()).write(page.as_bytes())?;
        self.attachments.problem.take().map_or(Ok(()), Err)
    }
}
