//! What a property found: its counterexample, or its samples and their distribution.

use super::page::{BOLD, DIM, Page, RED, counted, paint, visible};
use super::tree::Tree;
use crate::feature::escape_cell;
use crate::result::{
    CommandCount, DroppedRecord, OtherFailure, SampleInfo, Shrinking, shown_in_a_cell,
    shown_value as shown,
};
use crate::result::{Conclusion, Counterexample, Progress, PropertyResult, Regression};
use crate::text::{aligned, shorten};

const MAX_TEXT_LENGTH: usize = 200;
const MAX_LABELS: usize = 20;

pub(crate) fn progress(progress: Progress, samples: u64) -> String {
    match progress {
        Progress::Sampling { done } => format!("{done} of {samples} samples"),
        Progress::Shrinking { runs } => format!("shrinking, {}", counted(runs, "run")),
    }
}

/// Returns a line such as `500 samples passed, seed=42`.
pub(crate) fn passed(result: &PropertyResult) -> String {
    if !result.previews.is_empty() {
        return format!(
            "{} drawn, seed={}",
            counted(result.previews.len() as u64, "sample"),
            result.seed
        );
    }
    let passed = format!("{} passed, seed={}", counted(result.passed, "sample"), result.seed);
    match result.all_cases {
        Some(1) => format!("{passed}, covering its only case"),
        Some(cases) => format!("{passed}, covering all {cases} cases"),
        None => passed,
    }
}

pub(crate) fn falsified(result: &PropertyResult, counterexample: &Counterexample) -> String {
    let samples = counted(result.passed + 1, "sample");
    let mut text = format!("Falsified after {samples} (seed={})", result.seed);
    if counterexample.shrinking.is_replayed() || counterexample.is_resumed {
        text.push_str(" [replayed from failure store]");
    }
    text
}

/// Returns a line such as `a=1 (i32), b=2 (small)`, with the number of commands if there are any.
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
                if let Some(what_matters) = &counterexample.what_matters {
                    self.add(4, paint(BOLD, visible(&what_matters.sentence)));
                    self.gap();
                }
                self.add(4, paint(RED, falsified(result, counterexample)));
                self.values(result, counterexample);
                self.shrink_path(result, &counterexample.path);
                self.failing_sample(tree, counterexample.explanation.as_deref());
                self.gap();
                let (kept, met): (Vec<_>, Vec<_>) =
                    counterexample.others.iter().partition(|other| other.shrinking.is_some());
                met.iter().for_each(|other| self.other_failure(result, other));
                if let Some(regression) = &counterexample.regression {
                    self.regression(regression, counterexample.blessed.as_deref());
                }
                if let Some(record) = &counterexample.record {
                    self.labelled(0, BOLD, "stored", record);
                }
                kept.iter().for_each(|other| self.other_failure(result, other));
            }
        }
    }

    /// Tells of the samples that passed, and how they were labelled.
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
        for column in result.columns.iter().filter(|column| !column.derived.is_empty()) {
            let cells: Vec<_> = column.derived.iter().map(|cell| escape_cell(cell).0).collect();
            self.add(indent, visible(&format!("{} gives this generator:", column.generator)));
            self.add(indent + 2, visible(&format!("| {} |", cells.join(" | "))));
        }
        let width = |count: fn(&CommandCount) -> u64| {
            result.commands.iter().map(|it| count(it).to_string().len()).max().unwrap_or(0)
        };
        let of_ran = width(|it| it.ran);
        let of_skipped = width(|it| it.skipped);
        for CommandCount { text, ran, skipped } in &result.commands {
            let counts = format!("{ran:of_ran$} ran, {skipped:of_skipped$} skipped");
            self.add(indent + 2, format!("{counts}  {}", visible(text)));
        }
        for (label, count) in result.distribution.iter().take(MAX_LABELS) {
            let share = 100.0 * *count as f64 / result.passed as f64;
            self.add(indent + 2, format!("{share:5.1}%  {}", shown(label)));
        }
        if let more @ 1.. = result.distribution.len().saturating_sub(MAX_LABELS) {
            self.add(
                indent + 2,
                paint(DIM, format!("and {}", counted(more as u64, "rarer label"))),
            );
        }
    }

    fn values(&mut self, result: &PropertyResult, counterexample: &Counterexample) {
        let Counterexample { minimal, original, shrinking, what_matters, .. } = counterexample;
        self.add(4, heading(*shrinking));
        let columns = || minimal.values.iter().map(|(column, _)| &result.columns[*column]);
        let sequence = minimal.commands.map(|_| "(sequence)".to_owned());
        let names = columns().map(|column| visible(&column.name)).chain(sequence).collect();
        let values = |sample: &SampleInfo| -> Vec<_> {
            let values = sample.values.iter().map(|(_, text)| shown_in_a_cell(text));
            values.chain(sample.length()).collect()
        };
        let mut table = vec![("column", names)];
        table.push((if shrinking.has_original() { "minimal" } else { "value" }, values(minimal)));
        if let Some(what_matters) = what_matters {
            table.push(("fails for", what_matters.cells.iter().map(|it| visible(it)).collect()));
        }
        if shrinking.has_original() {
            table.push(("original", values(original)));
        }
        table.push(("generator", columns().map(|column| visible(&column.generator)).collect()));
        let mut rows = vec![table.iter().map(|(head, _)| head.to_string()).collect::<Vec<_>>()];
        for row in 0..table[0].1.len() {
            let cells = table.iter().map(|(_, cells)| cells.get(row).cloned().unwrap_or_default());
            rows.push(cells.collect());
        }
        for (index, line) in aligned(&rows, "  ").iter().map(|line| line.trim_end()).enumerate() {
            self.add(6, if index == 0 { paint(DIM, line) } else { line.to_owned() });
        }
        for (column, text) in &counterexample.bytes_as_text {
            let name = visible(&result.columns[*column].name);
            self.add(4, format!("As text, {name} is {:?}", shorten(text, MAX_TEXT_LENGTH)));
        }
        if let Some(what_matters) = what_matters {
            self.add(4, paint(DIM, &what_matters.basis));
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
        let heading = match other.shrinking {
            None => "Shrinking met another failure",
            Some(shrinking) if shrinking.is_minimal() => "Another failure",
            Some(_) => "Another failure, not fully shrunk",
        };
        self.gap();
        self.add(4, format!("{heading}, with {values}:"));
        other.commands.iter().for_each(|command| self.add(6, visible(command)));
        self.add(6, paint(RED, visible(&other.summary)));
        self.gap();
        if let Some(regression) = &other.regression {
            self.regression(regression, other.blessed.as_deref());
        }
        if let Some(record) = &other.record {
            self.labelled(0, BOLD, "stored", record);
        }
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
            self.add(0, "Gherkin cannot spell one of these values, so the pasted text may behave");
            self.add(0, "differently. The failure record is exact.");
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
        Shrinking::OutOfTime { runs } => format!(
            "Shrinking ran out of time after {}; raise `maxShrinkTime` to go further:",
            counted(runs, "run")
        ),
        Shrinking::StoppedByTimeout => "Shrinking stopped, since a sample timed out:".into(),
        Shrinking::CutShort => "Shrinking stopped, since the run was cut short:".into(),
        Shrinking::Off => "Counterexample, with shrinking off:".into(),
        Shrinking::DoesNotRepeat => "The failure does not repeat with the same values, so it \
                                     depends on something else too:"
            .into(),
        Shrinking::Replayed => "Minimal counterexample, as stored:".into(),
        Shrinking::ReplayedUnshrunk => {
            "Counterexample, as stored before it was fully shrunk:".into()
        }
    }
}
