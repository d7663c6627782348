//! Turns what the driver found into result data.

use super::prepared::{PreparedProperty, Sample};
use super::regression::regression;
use super::run_sample::{FailingSample, Origin};
pub(super) use crate::result::Shrinking;
use crate::result::{ColumnInfo, Conclusion, Counterexample, SampleInfo, Status, TrialResult};

/// A failure, as far as it has been shrunk.
pub(super) struct Shrunk {
    pub minimal: FailingSample,
    pub original: Sample,
    pub shrinking: Shrinking,
    /// Each sample that shrinking kept, if `verbose` asked for them.
    pub path: Vec<Sample>,
}

impl Shrunk {
    pub fn of(failing: FailingSample, shrinking: Shrinking) -> Self {
        Self { original: failing.sample.clone(), minimal: failing, shrinking, path: Vec::new() }
    }
}

impl PreparedProperty {
    pub(super) fn column_infos(&self) -> Vec<ColumnInfo> {
        let columns = self.columns.iter();
        columns
            .map(|it| ColumnInfo { name: it.name.clone(), generator: it.label.clone() })
            .collect()
    }

    fn sample_info(&self, sample: &Sample) -> SampleInfo {
        let commands = self.has_commands().then(|| sample.sequences.iter().map(Vec::len).sum());
        SampleInfo { values: sample.values.clone(), commands }
    }

    /// Also gives `trial` its status and the sample's steps.
    pub(super) fn broken(&self, failing: &FailingSample, trial: &mut TrialResult) -> Conclusion {
        trial.status = Status::Error;
        trial.attempts = failing.run.results(&self.bound, &failing.script);
        let sample = self.sample_info(&failing.sample);
        Conclusion::Broken { sample, explanation: failing.origin.explanation() }
    }

    /// Also gives `trial` its status and the minimal sample's steps.
    pub(super) fn falsified(
        &self,
        Shrunk { minimal, original, shrinking, path }: &Shrunk,
        record: Option<String>,
        trial: &mut TrialResult,
    ) -> Conclusion {
        let is_of_teardown = matches!(minimal.origin, Origin::Teardown(_));
        trial.status = if is_of_teardown { Status::Error } else { Status::Failed };
        trial.attempts = minimal.run.results(&self.bound, &minimal.script);
        Conclusion::Falsified(Box::new(Counterexample {
            minimal: self.sample_info(&minimal.sample),
            original: self.sample_info(original),
            shrinking: *shrinking,
            path: path.iter().map(|sample| self.sample_info(sample)).collect(),
            explanation: minimal.origin.explanation(),
            regression: regression(self, minimal),
            record,
        }))
    }
}
