//! `--merge`: reports the messages files of many processes as one run.
//!
//! A merge must never turn red to green, so it guesses nothing. Every result in the folder counts,
//! and a trial that several processes ran counts once, by its worst result. There are two
//! exceptions, and each rests on what a process recorded about itself. A file is left out if it is
//! of a dry run or of another CI build. A failure is replaced if another result is a retry of it.
//! Whatever else looks odd is a warning that names the files.
//!
//! The files are read twice. The first pass keeps a summary of each result, from which all is
//! decided. The second loads one trial at a time and hands it to the reporters.

mod attempts;
mod doubts;
mod folder;
mod layout;
mod retries;
mod verdict;

use std::collections::BTreeMap;
use std::path::Path;

use self::attempts::TrialLoader;
use self::folder::{Folder, Shard};
use self::layout::Layout;
use self::verdict::Verdict;
use super::messages::{ResultPlace, Severity};
use super::{CiBuild, Reporters, Terminal, text};
use crate::diagnostic::Problem;
use crate::result::{Meta, RunInfo, SuiteInfo, Timing, Totals, TrialInfo, TrialResult};
use crate::result::{Unstarted, UnstartedTrial, WARNINGS_TRIAL, strictly};

/// What `--merge` is asked to do.
pub(crate) struct Merge<'a> {
    /// The folder that holds the messages files, or one such file.
    pub folder: &'a Path,
    /// The merge's own `--meta`, which is added to that of the files.
    pub meta: &'a Meta,
    pub terminal: Terminal,
    pub is_strict: bool,
    pub is_verbose: bool,
    /// Whether failures and totals are printed. They are not when a program reads standard output.
    pub prints_results: bool,
}

impl Merge<'_> {
    /// Reads the files, and gives `reporters` their results as one run.
    pub fn run(&self, mut reporters: Reporters) -> Result<Totals, Vec<Problem>> {
        let build = CiBuild::current();
        let mut folder = Folder::read(self.folder, &build).map_err(one)?;
        retries::drop_retried_errors(&mut folder);
        folder.notes.iter().for_each(|note| self.terminal.err(&format!("note: {note}")));
        folder.check_that_a_run_is_left(self.folder, &build).map_err(one)?;

        let mut verdicts = verdict::of_all(&folder.shards);
        let layout = Layout::sort(&mut verdicts, &folder);
        let mut warnings = doubts::warnings(&folder, &verdicts);
        let mut errors = folder.errors();
        if self.is_strict && !warnings.is_empty() {
            errors.push(error(WARNINGS_TRIAL.into(), warnings.drain(..).map(strictly).collect()));
        }
        let mut origin = folder.merged_origin(build, layout.common_meta.clone());
        origin.meta.extend(self.meta.clone());
        let ends = verdicts.iter().map(|verdict| verdict.decisive.stored.timing.end());
        let duration = ends.max().and_then(|end| end.duration_since(origin.start).ok());
        let timing = Timing { start: origin.start, duration: duration.unwrap_or_default() };
        let suite = SuiteInfo { origin, sources: layout.sources(), ..folder.code.clone() };
        let run =
            RunInfo { trials: verdicts.len() + errors.len(), filtered_out: 0, suite, warnings };

        reporters.start(&run).map_err(one)?;
        self.report_trials(&verdicts, &layout, &mut reporters);
        for (mut error, number) in errors.into_iter().zip(verdicts.len()..) {
            error.info.number = number;
            self.report(&error, None, &mut reporters);
        }
        let totals = reporters.end(timing)?;
        run.warnings.iter().for_each(|warning| self.terminal.err(&text::warning(warning)));
        let count = |severity| verdicts.iter().filter(|it| it.severity() == severity).count();
        self.print(|| {
            text::merged_totals(totals, count(Severity::LeftOut), count(Severity::Flaky))
        });
        Ok(totals)
    }

    fn report_trials(&self, verdicts: &[Verdict], layout: &Layout, reporters: &mut Reporters) {
        let mut loader = TrialLoader::new(verdicts);
        let mut unstarted = BTreeMap::<_, Vec<_>>::new();
        for (number, verdict) in verdicts.iter().enumerate() {
            let decisive = &verdict.decisive;
            if let ResultPlace::Unstarted { message, reason_to_skip } = &decisive.stored.place {
                let mut info = TrialInfo::default();
                layout.label(&mut info, number, decisive);
                let trials = unstarted.entry((&**message, &decisive.stored.owner, info.meta));
                trials.or_default().push(UnstartedTrial {
                    number,
                    name: info.name,
                    name_in_suite: info.name_in_suite,
                    stub: None,
                    file: info.file,
                    reason_to_skip: reason_to_skip.clone(),
                    is_left_out: decisive.stored.severity == Severity::LeftOut,
                });
                continue;
            }
            let mut trial = loader.load(verdict);
            layout.label(&mut trial.info, number, decisive);
            self.report(&trial, Some(decisive.shard), reporters);
        }
        for ((message, owner, meta), trials) in unstarted {
            let batch = Unstarted { message: message.into(), owner: owner.clone(), meta, trials };
            for (summary, _) in batch.summaries().filter(|(it, _)| it.status.is_failure()) {
                self.print(|| text::merged_failure(&summary, None, self.is_verbose));
            }
            reporters.trials_never_started(&batch);
        }
    }

    fn report(&self, trial: &TrialResult, shard: Option<&Shard>, reporters: &mut Reporters) {
        reporters.trial_started(&trial.info);
        reporters.trial_ended(trial);
        if trial.status.is_failure() {
            let source = shard.map(Shard::to_string);
            self.print(|| text::merged_failure(trial, source.as_deref(), self.is_verbose));
        }
    }

    fn print(&self, text: impl FnOnce() -> String) {
        if self.prints_results {
            self.terminal.out(&text());
        }
    }
}

fn one(problem: Problem) -> Vec<Problem> {
    vec![problem]
}

/// Makes a trial that stands for something that is wrong with the merge.
fn error(name: String, problems: Vec<Problem>) -> TrialResult {
    let mut trial = TrialResult::new(TrialInfo { name, ..TrialInfo::default() });
    trial.reject(problems);
    trial
}
