//! A sample that ended the process of a search, or never came back: shrunk, stored and reported
//! without being run in this one.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crate::interrupt;
use crate::plan::{PropertySettings, Seed};
use crate::property::prepared::PreparedProperty;
use crate::property::record::{Find, Records};
use crate::property::regression::regression;
use crate::property::run_sample::{FailingSample, FailureOrigin};
use crate::property::tally::Tally;
use crate::result::{Conclusion, Counterexample, Regression, Shrinking, Status, TrialResult};
use crate::run::Run;
use crate::sample::domain::Sample;
use crate::sample::shrink::shrink;
use crate::step::Registry;

/// Each candidate costs a process, with its fixtures.
const FOR_SHRINKING: Duration = Duration::from_secs(20);

pub(crate) struct Crash<'a> {
    pub sample: Sample,
    /// The runs before it.
    pub index: u64,
    /// What became of the process.
    pub explanation: String,
    /// Set for a hang: how long it was waited for.
    pub timeout: Option<Duration>,
    /// Runs a sample in a process of its own, and says whether that ends in the same way.
    pub repeats: &'a mut dyn FnMut(&Sample) -> bool,
}

impl Crash<'_> {
    pub fn report(
        mut self,
        property: &PreparedProperty,
        settings: &PropertySettings,
        records: Option<&Records>,
        registry: &Registry,
        trial: &mut TrialResult,
    ) {
        let seed = settings.seed.unwrap_or_else(Seed::random);
        let mut stored = records.iter().flat_map(|records| &records.stored);
        let known = stored.find(|stored| stored.find.sample == self.sample);
        let (minimal, shrinking) = match known {
            Some(stored) => (self.sample.clone(), stored.find.as_replayed()),
            None => self.minimise(property, settings),
        };
        let Self { index, timeout, explanation, .. } = self;
        let is_minimal = matches!(shrinking, Shrinking::Finished { .. });
        let find = Find { sample: minimal, seed, index, ends_process: true, is_minimal, timeout };
        let record = known.map(|stored| stored.shown.clone()).or_else(|| {
            let record_file = &records?.record_file;
            let written = record_file.write(&find, property).map_err(|it| trial.warnings.push(it));
            written.ok().map(|()| record_file.shown.clone())
        });
        let counterexample = Counterexample {
            minimal: property.sample_info(&find.sample),
            original: property.sample_info(&self.sample),
            shrinking,
            path: Vec::new(),
            explanation: Some(format!("With {}\n{explanation}", property.describe(&find.sample))),
            regression: timeout
                .is_none()
                .then(|| row_of(&find.sample, property, registry))
                .flatten(),
            record,
            blessed: None,
            others: Vec::new(),
        };
        let conclusion = Conclusion::Falsified(Box::new(counterexample));
        trial.status = Status::Failed;
        trial.property = Some(property.result(seed, Tally::of(index), conclusion));
    }

    fn minimise(
        &mut self,
        property: &PreparedProperty,
        settings: &PropertySettings,
    ) -> (Sample, Shrinking) {
        let (mut minimal, started, mut runs) = (self.sample.clone(), Instant::now(), 0);
        let shrinking = if self.timeout.is_some() {
            Shrinking::StoppedByTimeout
        } else if !settings.shrink {
            Shrinking::Off
        } else if !(self.repeats)(&minimal) {
            Shrinking::DoesNotRepeat
        } else {
            let mut fails = |candidate: &Sample, is_kept: bool| {
                if interrupt::cause().is_some() {
                    return ControlFlow::Break(Shrinking::CutShort);
                }
                if started.elapsed() > FOR_SHRINKING {
                    return ControlFlow::Break(Shrinking::Capped { runs });
                }
                runs += 1;
                let repeats = (self.repeats)(candidate);
                if repeats && is_kept {
                    minimal = candidate.clone();
                }
                ControlFlow::Continue(repeats)
            };
            shrink(&property.space, self.sample.clone(), settings.max_shrinks, &mut fails)
        };
        (minimal, shrinking)
    }
}

/// `None` for commands, since only a run tells which are skipped and what their pools give.
fn row_of(sample: &Sample, property: &PreparedProperty, registry: &Registry) -> Option<Regression> {
    let mut script = property.machine.is_none().then(|| property.blank_script())?;
    property.load(sample, &mut script);
    let run = Run { trace: Default::default(), attempts: 0, retried: Vec::new() };
    regression(
        property,
        &FailingSample { sample: sample.clone(), script, run, origin: FailureOrigin::SetUp },
        registry,
    )
}
