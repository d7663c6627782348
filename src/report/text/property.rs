//! What a property found: its counterexample, or its samples and their distribution.

use super::page::{BOLD, DIM, Page, RED, counted, paint, visible};
use super::tree::Tree;
use crate::result::{
    CommandCount, DroppedRecord, OtherFailure, SampleInfo, Shrinking, shown_value as shown,
};
use crate::result::{Conclusion, Counterexample, Progress, PropertyResult, Regression};
use crate::text::aligned;

const LABELS_SHOWN: usize = 20;

pub(crate) fn progress(progress: Progress, samples: u64) -> String {
    match progress {
        Progress::Sampling { done } => format!("{done} of {samples} samples"),
        Progress::Shrinking { runs } => format!("shrinking, {}", counted(runs, "run")),
    }
}

/// `500 samples passed, seed=42`.
pub(crate) fn passed(result: &PropertyResult) -> String {
    if !result.previews.is_empty() {
        return format!(
            "{} drawn, seed={}",
            counted(result.previews.len() as u64, "sample"),
            result.seed
        );
    }
    format!("{} passed, seed={}", counted(result.passed, "sample"), result.seed)
}

pub(crate) fn falsified(result: &PropertyResult, counterexample: &Counterexample) -> String {
    let samples = counted(result.passed + 1, "sample");
    let mut text = format!("Falsified after {samples} (seed={})", result.seed);
    if counterexample.shrinking.is_replayed() {
        text.push_str(" [replayed from failure store]");
    }
    text
}

/// `a=1 (i32), b=2 (small)`, and the length of each sequence of commands.
pub(crate) fn labelled_values(result: &PropertyResult, sample: &SampleInfo) -> String {
    let values = sample.values.iter().map(|(column, text)| {
        let column = &result.columns[*column];
        format!("{}={} ({})", column.name, shown(text), column.generator)
    });
    values.chain(sample.length()).collect::<Vec<_>>().join(", ")
}

impl Page {
    pub fn property(&mut self, result: &PropertyResult, tree: &Tree) {
        match &result.conclusion {
            Conclusion::Passed => self.tally(4, result),
            Conclusion::Unsound(problems) => {
                self.tally(4, result);
                self.errors(problems);
            }
            Conclusion::Broken { sample, explanation } => {
                let number = result.passed + 1;
                self.add(4, format!("Stopped at sample {number} (seed={})", result.seed));
                self.add(4, visible(&labelled_values(result, sample)));
                self.failing_sample(tree, explanation.as_deref());
            }
            Conclusion::Falsified(counterexample) => {
                self.gap();
                self.add(4, paint(RED, falsified(result, counterexample)));
                self.values(result, counterexample);
                self.shrink_path(result, &counterexample.path);
                self.failing_sample(tree, counterexample.explanation.as_deref());
                self.gap();
                counterexample.others.iter().for_each(|other| self.other_failure(result, other));
                if let Some(regression) = &counterexample.regression {
                    self.regression(regression, counterexample.blessed.as_deref());
                }
                if let Some(record) = &counterexample.record {
                    self.labelled(0, BOLD, "stored", record);
                }
            }
        }
    }

    /// The samples that passed, and how they were labelled.
    pub fn tally(&mut self, indent: usize, result: &PropertyResult) {
        let mut line = passed(result);
        for (count, what) in [(result.discarded, "discarded"), (result.retried, "needed a retry")] {
            if count > 0 {
                line.push_str(&format!(", {count} {what}"));
            }
        }
        self.add(indent, line);
        for DroppedRecord { file, values } in &result.dropped_records {
            self.add(indent, format!("dropped {file}, which now passes: {}", visible(values)));
        }
        result.previews.iter().for_each(|preview| self.add(indent + 2, visible(preview)));
        let width = |count: fn(&CommandCount) -> u64| {
            result.commands.iter().map(|it| count(it).to_string().len()).max().unwrap_or(0)
        };
        let (of_ran, of_skipped) = (width(|it| it.ran), width(|it| it.skipped));
        for CommandCount { text, ran, skipped } in &result.commands {
            let counts = format!("{ran:of_ran$} ran, {skipped:of_skipped$} skipped");
            self.add(indent + 2, format!("{counts}  {}", visible(text)));
        }
        for (label, count) in result.distribution.iter().take(LABELS_SHOWN) {
            let share = 100.0 * *count as f64 / result.passed as f64;
            self.add(indent + 2, format!("{share:5.1}%  {}", shown(label)));
        }
        if let more @ 1.. = result.distribution.len().saturating_sub(LABELS_SHOWN) {
            self.add(
                indent + 2,
                paint(DIM, format!("and {}", counted(more as u64, "rarer label"))),
            );
        }
    }

    fn values(&mut self, result: &PropertyResult, counterexample: &Counterexample) {
        let Counterexample { minimal, original, shrinking, .. } = counterexample;
        self.add(4, heading(*shrinking));
        let cells = |sample: &SampleInfo| -> Vec<_> {
            let values = sample.values.iter().map(|(_, text)| shown(text));
            values.chain(sample.length()).collect()
        };
        let columns = minimal.values.iter().map(|(column, _)| &result.columns[*column]);
        let columns = columns.map(|column| [column.name.as_str(), &column.generator]);
        let mut rows =
            vec![["column", "minimal", "original", "generator"].map(String::from).to_vec()];
        let values = cells(minimal).into_iter().zip(cells(original));
        for ((minimal, original), [name, label]) in values.zip(columns.chain([["(sequence)", ""]]))
        {
            rows.push(vec![visible(name), minimal, original, visible(label)]);
        }
        if !shrinking.has_original() {
            rows.iter_mut().for_each(|row| drop(row.remove(2)));
            rows[0][1] = "value".into();
        }
        for (index, line) in aligned(&rows, "  ").iter().map(|line| line.trim_end()).enumerate() {
            self.add(6, if index == 0 { paint(DIM, line) } else { line.to_owned() });
        }
    }

    fn shrink_path(&mut self, result: &PropertyResult, path: &[SampleInfo]) {
        if !path.is_empty() {
            self.add(4, "Shrink path:");
        }
        path.iter().for_each(|sample| self.add(6, visible(&sample.line(&result.columns))));
    }

    fn other_failure(&mut self, result: &PropertyResult, other: &OtherFailure) {
        let values = visible(&other.sample.line(&result.columns));
        self.add(4, format!("Shrinking met another failure, with {values}:"));
        other.commands.iter().for_each(|command| self.add(6, visible(command)));
        self.add(6, paint(RED, visible(&other.summary)));
        self.gap();
    }

    fn failing_sample(&mut self, tree: &Tree, explanation: Option<&str>) {
        self.gap();
        tree.write(self);
        if let Some(explanation) = explanation {
            self.gap();
            self.add(4, paint(RED, explanation));
        }
    }

    fn regression(&mut self, regression: &Regression, blessed: Option<&str>) {
        let place = if regression.is_scenario { "beside" } else { "under" };
        match blessed {
            Some(blessed) => self.add(0, format!("It is kept as a regression at {blessed}:")),
            None => {
                self.add(0, format!("To keep it as a regression, paste this {place} the outline:"))
            }
        }
        self.gap();
        self.add(0, &regression.text);
        self.gap();
        if !regression.is_faithful {
            self.add(
                0,
                "Gherkin cannot spell one of these values, or it differs from run to run, so",
            );
            self.add(0, "the pasted text may behave differently. The failure record is exact.");
            self.gap();
        }
    }
}

pub(crate) fn heading(shrinking: Shrinking) -> String {
    match shrinking {
        Shrinking::Finished { runs } => {
            format!("Minimal counterexample, after {}:", counted(runs, "shrink run"))
        }
        Shrinking::Capped { runs } => format!(
            "Shrinking stopped at its cap of {}; raise `maxShrinks` to go further:",
            counted(runs, "run")
        ),
        Shrinking::StoppedByTimeout => "Shrinking stopped, since a sample timed out:".into(),
        Shrinking::CutShort => "Shrinking stopped, since the run was cut short:".into(),
        Shrinking::Off => "Counterexample, with shrinking off:".into(),
        Shrinking::DoesNotRepeat => "The failure does not repeat with the same values, so it \
                                     depends on something else too:"
            .into(),
        Shrinking::Replayed => "Minimal counterexample, as stored:".into(),
        Shrinking::ReplayedUnshrunk => "Counterexample, as stored before it was fully shrunk; \
                                        delete its record to shrink it anew:"
            .into(),
    }
}
