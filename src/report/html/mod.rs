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
mod scale;
mod steps;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use self::attachments::Attachments;
use self::entry::{ShownTrial, is_quiet};
use self::feature::ShownFeature;
use self::markup::Markup;
use self::page::HtmlPage;
use self::scale::Scale;
use super::{Destination, Reporter};
use crate::diagnostic::Problem;
use crate::result::{RunInfo, RunResult, SourceInfo, TrialResult};

pub(crate) struct Html {
    path: PathBuf,
    attachments: Attachments,
    sources: Vec<SourceInfo>,
    warnings: Vec<Problem>,
    scale: Scale,
    /// By the numbers of their trials.
    entries: BTreeMap<usize, ShownTrial>,
}

impl Html {
    pub fn new(path: PathBuf) -> Self {
        let (attachments, scale) = (Attachments::beside(&path), Scale::Small);
        let (sources, warnings, entries) = Default::default();
        Self { path, attachments, sources, warnings, scale, entries }
    }

    /// Removes the files that the page at `path` has beside it.
    pub fn remove_attachments(path: &Path) {
        Attachments::beside(path).clear();
    }

    fn entry(&mut self, trial: &TrialResult) -> ShownTrial {
        let mut full = || panel::full(trial, &mut self.attachments);
        let is_row = trial.info.pickle.as_ref().is_some_and(|it| it.position.row.is_some());
        match self.scale {
            Scale::Small | Scale::Medium => ShownTrial::of(trial, full()),
            // Its outline's steps and its own values say it all.
            Scale::Large if is_quiet(trial) && is_row => ShownTrial::of(trial, Markup::default()),
            Scale::Large => {
                let full_panel = (!is_quiet(trial)).then(full);
                ShownTrial { full_panel, ..ShownTrial::of(trial, panel::brief(trial)) }
            }
        }
    }

    fn features<'a>(&'a self, entries: &'a [ShownTrial]) -> Vec<ShownFeature<'a>> {
        let mut of_file: HashMap<_, Vec<_>> = HashMap::new();
        for entry in entries.iter().filter(|entry| entry.position.is_some()) {
            of_file.entry(entry.file.as_deref()).or_default().push(entry);
        }
        let feature = |source: &'a SourceInfo| {
            let mut entries = of_file.remove(&Some(source.file.as_str()))?;
            entries.sort_by_key(|entry| entry.position);
            let document = source.document().ok()?;
            Some(ShownFeature { file: &source.file, document, entries, scale: self.scale })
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
        self.scale = Scale::of(run.trials);
        self.warnings.clone_from(&run.warnings);
        Ok(())
    }

    fn trial_ended(&mut self, trial: &TrialResult) {
        let entry = self.entry(trial);
        self.entries.insert(trial.info.number, entry);
    }

    fn run_ended(&mut self, run: &RunResult) -> Result<(), Problem> {
        let mut entries: Vec<_> = std::mem::take(&mut self.entries).into_values().collect();
        if self.scale == Scale::Large {
            self.warnings.extend(scale::fit(&mut entries));
        }
        let (features, warnings) = (&self.features(&entries), &self.warnings);
        let (timing, scale) = (run.timing, self.scale);
        let page = HtmlPage { entries: &entries, features, warnings, timing, scale };
        Destination::File(self.path.clone()).write(page.show().as_bytes())?;
        self.attachments.problem.take().map_or(Ok(()), Err)
    }
}
