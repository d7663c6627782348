//! The page: one HTML file that opens offline and reads without scripts.
//!
//! It starts with the verdict and a digest of the failures. Then comes each feature as it is
//! written, with the result of each trial in its place. A trial becomes markup as it ends, so its
//! result and its large attachments are not kept.

mod attachments;
mod digest;
mod examples;
mod feature;
mod header;
mod headline;
mod markdown;
mod markup;
mod page;
mod panel;
mod property;
mod scale;
mod steps;
mod structured;
mod trial;

use std::collections::HashMap;
use std::path::PathBuf;

use self::attachments::Attachments;
use self::feature::{FeatureSection, ShownFeature};
use self::header::PageHeader;
use self::markup::Markup;
use self::page::HtmlPage;
use self::scale::Scale;
use self::trial::{ShownTrial, is_quiet};
use super::{Destination, Reporter};
use crate::diagnostic::Problem;
use crate::result::{Origin, OriginKind, RunInfo, RunResult, SourceInfo, TrialResult, Unstarted};

pub(crate) struct Html {
    path: PathBuf,
    attachments: Attachments,
    origin: Origin,
    sources: Vec<SourceInfo>,
    warnings: Vec<Problem>,
    scale: Scale,
    trials: Vec<ShownTrial>,
}

impl Html {
    pub fn new(path: PathBuf) -> Self {
        Self {
            attachments: Attachments::beside(&path),
            path,
            origin: Origin::new(OriginKind::Run, String::new()),
            sources: Vec::new(),
            warnings: Vec::new(),
            scale: Scale::Small,
            trials: Vec::new(),
        }
    }

    fn shown(&mut self, trial: &TrialResult) -> ShownTrial {
        let mut full = || panel::full(trial, &mut self.attachments);
        let position = trial.info.pickle.as_ref().map(|pickle| pickle.position);
        match (self.scale, position) {
            (Scale::Small | Scale::Medium, _) | (_, None) => ShownTrial::of(trial, full()),
            // The outline's steps and the row's values say all that there is to say.
            (Scale::Large, Some(position)) if position.row.is_some() && is_quiet(trial) => {
                ShownTrial::of(trial, Markup::default())
            }
            (Scale::Large, Some(_)) => {
                let full_panel = (!is_quiet(trial)).then(full);
                ShownTrial { full_panel, ..ShownTrial::of(trial, panel::brief(trial)) }
            }
        }
    }

    /// Parses one file at a time, so that the documents of a large suite are never all in memory.
    fn sections(&mut self) -> Vec<FeatureSection> {
        let mut of_file: HashMap<_, Vec<_>> = HashMap::new();
        for trial in self.trials.iter().filter(|trial| trial.position.is_some()) {
            of_file.entry(trial.file.as_deref()).or_default().push(trial);
        }
        let mut sections = Vec::new();
        for source in &self.sources {
            let Some(mut trials) = of_file.remove(&Some(source.file.as_str())) else { continue };
            trials.sort_by_key(|trial| trial.position);
            match source.document() {
                Ok(document) => {
                    let file = &source.file;
                    sections
                        .push(ShownFeature { file, document, trials, scale: self.scale }.show());
                }
                Err(problem) => self.warnings.push(problem),
            }
        }
        sections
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
        self.origin.clone_from(&run.suite.origin);
        self.sources.clone_from(&run.suite.sources);
        self.scale = Scale::of(run.trials);
        self.warnings.clone_from(&run.warnings);
        Ok(())
    }

    fn trial_ended(&mut self, trial: &TrialResult) {
        let shown = self.shown(trial);
        self.trials.push(shown);
    }

    fn trials_never_started(&mut self, unstarted: &Unstarted) {
        for (summary, count) in unstarted.summaries() {
            let shown = self.shown(&summary);
            self.trials.push(ShownTrial { count: count as u64, ..shown });
        }
    }

    fn run_ended(&mut self, run: &RunResult) -> Result<(), Problem> {
        self.trials.sort_unstable_by_key(|trial| trial.number);
        if self.scale == Scale::Large {
            self.warnings.extend(scale::fit(&mut self.trials));
        }
        let sections = self.sections();
        let header = PageHeader {
            trials: &self.trials,
            origin: &self.origin,
            warnings: &self.warnings,
            timing: run.timing,
        };
        let page = HtmlPage { header, sections, scale: self.scale };
        Destination::File(self.path.clone()).write(page.show().as_bytes())?;
        self.attachments.files.check()
    }
}
