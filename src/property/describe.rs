//! Describes a property and its samples in the plain data that reports show.

use super::prepared::PreparedProperty;
use super::tally::Tally;
use crate::plan::Seed;
use crate::result::{
    ColumnInfo, Conclusion, Counterexample, PropertyResult, SampleInfo, Shrinking,
};
use crate::run::Script;
use crate::sample::{Domain, Field, Sample, Value};
use crate::text::{one_line, shorten};

const MAX_COMMAND_LENGTH: usize = 200;

impl PreparedProperty {
    pub(super) fn result(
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
            all_cases: None,
            conclusion,
        }
    }

    fn column_infos(&self) -> Vec<ColumnInfo> {
        let columns = self.columns.iter();
        columns
            .map(|it| ColumnInfo {
                name: it.field.name.clone(),
                generator: it.label.clone(),
                derived: Vec::new(),
            })
            .collect()
    }

    pub(super) fn sample_info(&self, sample: &Sample) -> SampleInfo {
        let fields = self.outer_fields();
        let values = sample.values();
        let lengths = values[fields.len()..].iter().map(|sequence| sequence.children().len());
        let texts =
            fields.iter().zip(values).map(|(field, it)| (field.slot, field.domain.text(it)));
        let mut values: Vec<_> = texts.collect();
        values.sort_unstable();
        SampleInfo { values, commands: self.machine.is_some().then(|| lengths.sum()) }
    }

    /// Returns the first step of each command of `script` that is not among the `skipped` groups.
    pub(super) fn command_lines(&self, script: &Script, skipped: &[usize]) -> Vec<String> {
        let groups = script.groups.iter().enumerate();
        let commands =
            groups.filter(|(index, it)| it.command.is_some() && !skipped.contains(index));
        let lines = commands.map(|(_, group)| {
            let step = self.bound.steps[group.steps[0]].filled(&self.bound.columns, &group.values);
            format!("{}{}", step.spelling, one_line(&shorten(&step.text, MAX_COMMAND_LENGTH)))
        });
        lines.collect()
    }

    /// Returns the counterexample with all that can be told without a run.
    pub(super) fn counterexample(
        &self,
        minimal: &Sample,
        original: &Sample,
        shrinking: Shrinking,
    ) -> Counterexample {
        let as_text = |(field, value): (&Field, &Value)| {
            let is_bytes = matches!(&field.domain, Domain::List(lists) if lists.is_bytes());
            let json = is_bytes.then(|| field.domain.text(value))?;
            let text = String::from_utf8(serde_json::from_str(&json).ok()?).ok()?;
            text.contains(|c: char| !c.is_control()).then_some((field.slot, text))
        };
        Counterexample {
            minimal: self.sample_info(minimal),
            original: self.sample_info(original),
            shrinking,
            path: Vec::new(),
            explanation: None,
            regression: None,
            record: None,
            blessed: None,
            others: Vec::new(),
            original_commands: self.planned_commands(original),
            bytes_as_text: self
                .outer_fields()
                .iter()
                .zip(minimal.values())
                .filter_map(as_text)
                .collect(),
            what_matters: None,
            is_resumed: false,
        }
    }

    /// Returns a sample that has not run, on one line.
    pub(super) fn describe(&self, sample: &Sample) -> String {
        let values = self.sample_info(sample).line(&self.column_infos());
        match &self.planned_commands(sample)[..] {
            [] => values,
            commands => format!("{values}: {}", commands.join("; ")),
        }
    }

    /// Returns the commands of a sample that has not run. What a pool will give is `<pool>`.
    fn planned_commands(&self, sample: &Sample) -> Vec<String> {
        let mut script = self.blank_script();
        self.load(sample, &mut script);
        for group in &mut script.groups {
            for (column, pick) in group.picks.iter().rev() {
                let text = &mut group.values[*column];
                if let Some(first) = pick.from.first().filter(|_| text.is_char_boundary(pick.at)) {
                    text.insert_str(pick.at, &format!("<{}>", first.name()));
                }
            }
        }
        self.command_lines(&script, &[])
    }
}
