//! Turns what the driver found into result data.

use super::minimise::Shrunk;
use super::prepared::PreparedProperty;
use super::regression::regression;
use super::run_sample::{FailingSample, FailureOrigin};
use super::tally::Tally;
use crate::plan::Seed;
use crate::result::{ColumnInfo, Conclusion, Counterexample, OtherFailure, PropertyResult};
use crate::result::{SampleInfo, Status, TrialResult};
use crate::run::Script;
use crate::sample::domain::Sample;
use crate::step::Registry;
use crate::text::{one_line, shorten};

const LONGEST_COMMAND: usize = 200;

impl PreparedProperty {
    pub(crate) fn result(
        &self,
        seed: Seed,
        tally: Tally,
        conclusion: Conclusion,
    ) -> PropertyResult {
        PropertyResult {
            seed: seed.to_string(),
            columns: self.column_infos(),
            passed: tally.passed,
            discarded: tally.discarded,
            retried: tally.retried,
            distribution: tally.distribution.commonest_first(),
            commands: tally.commands,
            previews: Vec::new(),
            dropped_records: Vec::new(),
            conclusion,
        }
    }

    fn column_infos(&self) -> Vec<ColumnInfo> {
        let columns = self.columns.iter();
        columns
            .map(|it| ColumnInfo { name: it.field.name.clone(), generator: it.label.clone() })
            .collect()
    }

    pub(crate) fn sample_info(&self, sample: &Sample) -> SampleInfo {
        let (fields, values) = (self.outer_fields(), sample.values());
        let lengths = values[fields.len()..].iter().map(|sequence| sequence.children().len());
        let texts =
            fields.iter().zip(values).map(|(field, it)| (field.slot, field.domain.text(it)));
        let mut values: Vec<_> = texts.collect();
        values.sort_unstable();
        SampleInfo { values, commands: self.machine.is_some().then(|| lengths.sum()) }
    }

    /// The first step of each command of `script` that is not among the `skipped` groups.
    fn command_lines(&self, script: &Script, skipped: &[usize]) -> Vec<String> {
        let groups = script.groups.iter().enumerate();
        let commands =
            groups.filter(|(index, it)| it.command.is_some() && !skipped.contains(index));
        let lines = commands.map(|(_, group)| {
            let step = self.bound.steps[group.steps[0]].filled(&self.bound.columns, &group.values);
            format!("{}{}", step.spelling, one_line(&shorten(&step.text, LONGEST_COMMAND)))
        });
        lines.collect()
    }

    /// A sample that has not run, on one line. What a pool will give is shown as `<pool>`.
    pub(crate) fn describe(&self, sample: &Sample) -> String {
        let values = self.sample_info(sample).line(&self.column_infos());
        let mut script = self.blank_script();
        self.load(sample, &mut script);
        for group in &mut script.groups {
            for (column, pick) in group.picks.iter().rev() {
                let (text, pools) = (&mut group.values[*column], pick.from.first());
                if let Some(first) = pools.filter(|_| text.is_char_boundary(pick.at)) {
                    text.insert_str(pick.at, &format!("<{}>", first.pool));
                }
            }
        }
        match &self.command_lines(&script, &[])[..] {
            [] => values,
            commands => format!("{values}: {}", commands.join("; ")),
        }
    }

    /// Also gives `trial` its status and the sample's steps.
    pub(crate) fn broken(&self, failing: &FailingSample, trial: &mut TrialResult) -> Conclusion {
        trial.status = Status::Error;
        trial.attempts = failing.run.results(&self.bound, &failing.script);
        let sample = self.sample_info(&failing.sample);
        Conclusion::Broken { sample, explanation: failing.origin.explanation() }
    }

    /// Also gives `trial` its status and the minimal sample's steps.
    pub(super) fn falsified(
        &self,
        shrunk: &Shrunk,
        record: Option<String>,
        registry: &Registry,
        trial: &mut TrialResult,
    ) -> Conclusion {
        let Shrunk { minimal, original, shrinking, path, others, .. } = shrunk;
        let is_of_teardown = matches!(minimal.origin, FailureOrigin::Teardown(_));
        trial.status = if is_of_teardown { Status::Error } else { Status::Failed };
        trial.attempts = minimal.run.results(&self.bound, &minimal.script);
        let mut regression = regression(self, minimal, registry);
        regression.iter_mut().for_each(|it| it.is_faithful &= !shrunk.has_varying_picks);
        Conclusion::Falsified(Box::new(Counterexample {
            minimal: self.sample_info(&minimal.sample),
            original: self.sample_info(original),
            shrinking: *shrinking,
            path: path.iter().map(|sample| self.sample_info(sample)).collect(),
            explanation: minimal.origin.explanation(),
            regression,
            record,
            blessed: None,
            others: others.iter().map(|other| self.other_failure(other)).collect(),
        }))
    }

    fn other_failure(
        &self,
        FailingSample { sample, script, run, origin }: &FailingSample,
    ) -> OtherFailure {
        let first = run.trace.failures().next().map(|(_, failure)| failure.summary());
        OtherFailure {
            sample: self.sample_info(sample),
            summary: origin.explanation().or(first).unwrap_or_default(),
            commands: self.command_lines(script, &run.trace.skipped_groups),
        }
    }
}
