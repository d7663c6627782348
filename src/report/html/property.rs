//! What a property found.

use super::markup::{Markup, block, figure, html, number, table, to_copy};
use crate::report::text;
use crate::result::{CommandCount, Conclusion, OtherFailure, PropertyResult, Regression};
use crate::result::{SampleInfo, shown_value as shown};

const MAX_BARS: usize = 30;

/// What stands above the steps of the sample that is shown, if one is.
pub(super) fn findings(result: &PropertyResult, has_sample: bool) -> Markup {
    let (class, line, samples, sample) = match &result.conclusion {
        Conclusion::Falsified(found) => {
            let samples = match found.shrinking {
                shrinking if !shrinking.has_original() => vec![("Value", &found.minimal)],
                _ => vec![("Minimal", &found.minimal), ("Original", &found.original)],
            };
            (Some("falsified"), text::falsified(result, found), samples, "The minimal sample")
        }
        Conclusion::Broken { sample, .. } => {
            let line = format!("Stopped at sample {} (seed={})", result.passed + 1, result.seed);
            (Some("falsified"), line, vec![("Value", sample)], "That sample")
        }
        _ => (None, text::passed(result), Vec::new(), "One of the samples"),
    };
    let others = [(result.discarded, "discarded"), (result.retried, "needed a retry")];
    let others = others.into_iter().filter(|(count, _)| *count > 0);
    let others: String = others.map(|(count, what)| format!(", {count} {what}")).collect();
    let mut all = html! { p[class = class] { @line @others } };
    let caption = match &result.conclusion {
        Conclusion::Falsified(found) => text::shrinking(found.shrinking),
        _ => "Generators".into(),
    };
    all.push(figure(None, caption.trim_end_matches(':'), values(result, &samples)));
    all.push(figure(None, "Samples that were drawn", block(None, &result.previews.join("\n"))));
    for record in &result.dropped_records {
        all.push(figure(None, "A stored failure that now passes", block(None, &record.values)));
    }
    all.push(commands(&result.commands));
    all.push(bars("Distribution", &result.distribution, result.passed));
    all.push(html! { @if has_sample { p.label { @sample } } });
    all
}

/// What stands below those steps.
pub(super) fn conclusion(result: &PropertyResult) -> Markup {
    let error = |text: Option<&str>| block(Some("error"), text.unwrap_or_default());
    match &result.conclusion {
        Conclusion::Falsified(found) => {
            let mut all = error(found.explanation.as_deref());
            found.others.iter().for_each(|other| all.push(other_failure(result, other)));
            all.push(
                found
                    .regression
                    .iter()
                    .map(|it| regression(it, found.blessed.as_deref()))
                    .collect(),
            );
            all
        }
        Conclusion::Broken { explanation, .. } => error(explanation.as_deref()),
        Conclusion::Unsound(problems) => error(Some(&text::errors(problems))),
        Conclusion::Passed => Markup::default(),
    }
}

/// A row for each column, with its value in each of `samples`.
fn values(result: &PropertyResult, samples: &[(&str, &SampleInfo)]) -> Markup {
    let row = |first: &str, cell: &dyn Fn(usize) -> String, last: &str| -> Vec<String> {
        let cells = (0..samples.len()).map(cell);
        [first.to_owned()].into_iter().chain(cells).chain([last.to_owned()]).collect()
    };
    let mut rows = Vec::new();
    for (index, column) in result.columns.iter().enumerate() {
        let value = |sample: usize| {
            let found = samples[sample].1.values.iter().find(|(column, _)| *column == index);
            found.map(|(_, text)| shown(text)).unwrap_or_default()
        };
        rows.push(row(&column.name, &value, &column.generator));
    }
    if samples.iter().any(|(_, sample)| sample.commands.is_some()) {
        let length = |sample: usize| samples[sample].1.commands.unwrap_or(0).to_string();
        rows.push(row("(commands)", &length, ""));
    }
    if rows.is_empty() {
        return Markup::default();
    }
    table(&row("Column", &|sample| samples[sample].0.into(), "Generator"), &rows)
}

fn commands(counts: &[CommandCount]) -> Markup {
    let row = |it: &CommandCount| vec![it.text.clone(), number(it.ran), number(it.skipped)];
    let header = ["Command", "Ran", "Skipped"].map(String::from);
    let rows: Vec<_> = counts.iter().map(row).collect();
    html! { @if !rows.is_empty() { @figure(None, "Commands", table(&header, &rows)) } }
}

fn other_failure(result: &PropertyResult, other: &OtherFailure) -> Markup {
    let caption =
        format!("Shrinking met another failure, with {}", other.sample.line(&result.columns));
    let lines = [&other.commands[..], std::slice::from_ref(&other.summary)].concat();
    figure(None, &caption, block(Some("error"), &lines.join("\n")))
}

fn regression(regression: &Regression, blessed: Option<&str>) -> Markup {
    let place = if regression.is_scenario { "beside" } else { "under" };
    let mut caption = match blessed {
        Some(blessed) => format!("It is kept as a regression at {blessed}"),
        None => format!("To keep it as a regression, paste this {place} the outline"),
    };
    if !regression.is_faithful {
        caption.push_str(" (a value cannot be written exactly, so it may behave differently)");
    }
    to_copy(&caption, &regression.text)
}

fn bars(caption: &str, counts: &[(String, u64)], whole: u64) -> Markup {
    let share = move |count: u64| format!("{:.1}%", 100.0 * count as f64 / whole.max(1) as f64);
    let more = counts.len().saturating_sub(MAX_BARS);
    let table = html! {
        @if !counts.is_empty() {
            table.bars {
                @for (label, count) in counts.iter().take(MAX_BARS) {
                    tr {
                        th { @shown(label) }
                        td { div { span[style = format!("width:{}", share(*count))] {} } }
                        td { @share(*count) }
                        td { i { @number(*count) } }
                    }
                }
            }
            @if more > 0 { small { "and " @more " rarer" } }
        }
    };
    figure(None, caption, table)
}
