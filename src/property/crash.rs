//! A sample that ended its process or never returned. It is shrunk in worker processes, and stored
//! and reported without being run in this one.

use std::ops::ControlFlow;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use super::record::Find;
use super::regression::regression;
use super::tally::Tally;
use super::trial::PropertyTrial;
use super::verdict::Verdict;
use super::worker::{Ending, Launcher, WorkerExit};
use crate::interrupt;
use crate::result::{Conclusion, Counterexample, Regression, Shrinking, Status};
use crate::run::Trace;
use crate::sample::{Sample, StoredRow, shrink};

/// Each candidate costs a process, with its fixtures.
const MAX_SHRINK_TIME: Duration = Duration::from_secs(20);

pub(crate) struct Crash {
    sample: Sample,
    /// How many samples ran before it.
    index: u64,
    ending: Ending,
}

impl Crash {
    /// Returns `None` if a worker's journal holds what is no sample of the property.
    pub fn new(
        trial: &PropertyTrial,
        sample: &StoredRow,
        index: u64,
        ending: Ending,
    ) -> Option<Self> {
        Some(Self { sample: trial.property.exact_codec().decode(sample)?, index, ending })
    }

    pub fn verdict(self, trial: &PropertyTrial, launcher: &Launcher) -> Verdict {
        let property = &trial.property;
        let known = trial.stored().iter().find(|stored| stored.find.sample == self.sample);
        let (minimal, shrinking) = match (known, &self.ending) {
            (Some(stored), _) => (self.sample.clone(), stored.find.as_replayed()),
            (None, Ending::Hung(_)) => (self.sample.clone(), Shrinking::StoppedByTimeout),
            (None, Ending::Died { status, .. }) => self.minimise(*status, trial, launcher),
        };
        let mut find = Find::of_crash(minimal, trial.seed, self.index);
        find.is_minimal = matches!(shrinking, Shrinking::Finished { .. });
        let (what_happened, regression, problems) = match self.ending {
            Ending::Died { status, output, problems } => {
                let text = format!("the process ended ({status})\n{output}");
                (text.trim_end().to_owned(), row_of(&find.sample, trial), problems)
            }
            Ending::Hung(time) => {
                find.timeout = Some(time);
                let text = format!("the steps hung for {time:?}; `@timeout` sets another limit");
                (text, None, Vec::new())
            }
        };
        let record = match known {
            Some(stored) => Some(stored.file.shown.clone()),
            None => trial.write_record(trial.new_record_file().as_ref(), &find),
        };
        let conclusion = Conclusion::Falsified(Box::new(Counterexample {
            minimal: property.sample_info(&find.sample),
            original: property.sample_info(&self.sample),
            shrinking,
            path: Vec::new(),
            explanation: Some(format!("With {}\n{what_happened}", property.describe(&find.sample))),
            regression,
            record,
            blessed: None,
            original_commands: Vec::new(),
            bytes_as_text: Vec::new(),
            what_matters: None,
            is_resumed: false,
            others: Vec::new(),
        }));
        let tally = Tally::of(self.index);
        Verdict { problems, ..Verdict::new(trial, trial.seed, tally, Status::Failed, conclusion) }
    }

    /// Looks for a smaller sample that ends a process with the same `status`.
    fn minimise(
        &self,
        status: ExitStatus,
        trial: &PropertyTrial,
        launcher: &Launcher,
    ) -> (Sample, Shrinking) {
        let ends_alike = |sample: &Sample| {
            matches!(
                launcher.run_alone(trial.property.exact_codec().encode(sample)),
                Some(WorkerExit::Stopped { ending: Ending::Died { status: other, .. }, .. })
                    if other == status
            )
        };
        let mut minimal = self.sample.clone();
        if !trial.settings.shrink {
            return (minimal, Shrinking::Off);
        }
        if !ends_alike(&minimal) {
            return (minimal, Shrinking::DoesNotRepeat);
        }
        let started = Instant::now();
        let mut runs = 0;
        let mut fails = |candidate: &Sample, is_kept: bool| {
            if interrupt::is_requested() {
                return ControlFlow::Break(Shrinking::CutShort);
            }
            if started.elapsed() > MAX_SHRINK_TIME {
                return ControlFlow::Break(Shrinking::Capped { runs });
            }
            runs += 1;
            let repeats = ends_alike(candidate);
            if repeats && is_kept {
                minimal = candidate.clone();
            }
            ControlFlow::Continue(repeats)
        };
        let space = &trial.property.space;
        let shrinking = shrink(space, self.sample.clone(), trial.settings.max_shrinks, &mut fails);
        (minimal, shrinking)
    }
}

/// Returns `None` for commands, since only a run tells which are skipped and what their pools give.
fn row_of(sample: &Sample, trial: &PropertyTrial) -> Option<Regression> {
    let property = &trial.property;
    let mut script = property.machine.is_none().then(|| property.blank_script())?;
    property.load(sample, &mut script);
    regression(property, &script, &Trace::default(), trial.registry())
}
