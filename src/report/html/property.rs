//! What a property found.

use super::markup::{Markup, block, counted, figure, fold, html, number, table, to_copy};
use super::structured::JsonNode;
use crate::report::text;
use crate::result::{CommandCount, Conclusion, Counterexample, OtherFailure, PropertyResult};
use crate::result::{Regression, SampleInfo, shown_value};

const MAX_BARS: usize = 30;

/// `steps` are those of the sample that the trial shows. They lead if that sample failed.
pub(super) fn findings(result: &PropertyResult, steps: Markup) -> Markup {
    let parts = match &result.conclusion {
        Conclusion::Falsified(found) => {
            let others = found.others.iter().map(|other| other_failure(result, other));
            let explanation = error(found.explanation.as_deref());
            let how = fold("How it was found", how_it_was_found(result, found));
            let sentence = found.what_matters.iter().map(|it| html! { p.matters { @it.sentence } });
            vec![steps, explanation, sentence.collect(), others.collect(), how]
        }
        Conclusion::Broken { sample, explanation } => {
            let line = format!("Stopped at sample {} (seed={})", result.passed + 1, result.seed);
            let how = html! { p.ui { @line } @values(result, &[("Value", sample)], &[]) };
            vec![steps, error(explanation.as_deref()), fold("How it was found", how)]
        }
        Conclusion::Unsound(problems) => {
            vec![error(Some(&text::errors(problems))), tally(result), generators(result, steps)]
        }
        Conclusion::Passed => vec![tally(result), generators(result, steps)],
    };
    parts.into_iter().collect()
}

/// Shows the Gherkin to paste, if the property was falsified.
pub(super) fn regressions(result: &PropertyResult) -> Markup {
    let Conclusion::Falsified(found) = &result.conclusion else { return Markup::default() };
    let of_others = found.others.iter().map(|other| (&other.regression, &other.blessed));
    let all = [(&found.regression, &found.blessed)].into_iter().chain(of_others);
    all.filter_map(|(it, blessed)| Some(regression(it.as_ref()?, blessed.as_deref()))).collect()
}

fn error(text: Option<&str>) -> Markup {
    block(Some("error"), text.unwrap_or_default())
}

fn how_it_was_found(result: &PropertyResult, found: &Counterexample) -> Markup {
    let samples = match found.shrinking.has_original() {
        true => vec![("Minimal", &found.minimal), ("Original", &found.original)],
        false => vec![("Value", &found.minimal)],
    };
    let caption = text::shrinking(found.shrinking);
    let fails_for = found.what_matters.as_ref().map_or(&[][..], |it| &it.cells);
    let name_of = |column: usize| result.columns.get(column).map(|column| &column.name);
    let original_sequence = html! {
        @if !found.original_commands.is_empty() {
            ol.sequence { @for command in &found.original_commands { li { @command } } }
        }
    };
    html! {
        p.ui { @text::falsified(result, found) @set_aside(result) }
        @figure(None, caption.trim_end_matches(':'), values(result, &samples, fails_for))
        @for (column, text) in &found.bytes_as_text {
            p { span.ui { "As text, " } @name_of(*column) " is " code { @format!("{text:?}") } }
        }
        @if let Some(what_matters) = &found.what_matters { p.ui { small { @what_matters.basis } } }
        @figure(None, "The original sequence, before it was shrunk", original_sequence.clone())
        @statistics(result)
    }
}

/// Shows how many samples passed, and what they were like.
fn tally(result: &PropertyResult) -> Markup {
    html! {
        @if result.previews.is_empty() {
            p.ui {
                @counted(result.passed, "sample") " passed" @set_aside(result)
                @if let Some(cases) = result.all_cases { ", covering " @covered(cases) }
            }
        }
        @figure(None, "Samples that were drawn", block(None, &result.previews.join("\n")))
        @statistics(result)
    }
}

fn covered(cases: u64) -> String {
    if cases == 1 { "its only case".into() } else { format!("all {} cases", number(cases)) }
}

fn set_aside(result: &PropertyResult) -> String {
    let counts = [(result.discarded, "discarded"), (result.retried, "needed a retry")];
    let counts = counts.into_iter().filter(|(count, _)| *count > 0);
    counts.map(|(count, what)| format!(", {} {what}", number(count))).collect()
}

fn statistics(result: &PropertyResult) -> Markup {
    html! {
        @for record in &result.dropped_records {
            @figure(None, "A stored failure that now passes", block(None, &record.values))
        }
        @commands(&result.commands)
        @distribution(&result.distribution, result.passed)
    }
}

fn generators(result: &PropertyResult, steps: Markup) -> Markup {
    let content = html! {
        p.ui { "seed=" @result.seed }
        @values(result, &[], &[])
        @figure(None, "One of the samples", steps.clone())
    };
    fold("Seed, generators and a sample", content)
}

/// Shows a row for each column, with its value in each of `samples`. `fails_for` is empty, or says
/// for each value of the first sample which others fail too.
///
/// A column that commands draw has a new value in each command, and so none in the sample. Such
/// columns are listed apart, with their generators alone.
fn values(
    result: &PropertyResult,
    samples: &[(&str, &SampleInfo)],
    fails_for: &[String],
) -> Markup {
    let value_in = |sample: &SampleInfo, index: usize| {
        let (_, text) = sample.values.iter().find(|(column, _)| *column == index)?;
        let structure = JsonNode::structure_of(text).map(|node| node.show());
        Some(structure.unwrap_or_else(|| html! { @shown_value(text) }))
    };
    let mut cells = fails_for.iter();
    let mut rows = Markup::default();
    let mut without_values = Vec::new();
    for (index, column) in result.columns.iter().enumerate() {
        let values = samples.iter().map(|(_, sample)| value_in(sample, index));
        match values.collect::<Option<Vec<_>>>().filter(|values| !values.is_empty()) {
            Some(mut values) => {
                if !fails_for.is_empty() {
                    let cell = cells.next();
                    values.insert(1, html! { @cell });
                }
                values.push(html! { @column.generator });
                rows.push(html! { tr { td { @column.name } @for it in &values { td { @it } } } });
            }
            None => without_values.push(vec![column.name.clone(), column.generator.clone()]),
        }
    }
    let lengths = samples.iter().filter_map(|(name, it)| Some(format!("{name}: {}", it.length()?)));
    let lengths = lengths.collect::<Vec<_>>().join(". ");
    let mut names: Vec<_> = samples.iter().map(|(name, _)| *name).collect();
    if !fails_for.is_empty() {
        names.insert(1, "Fails for");
    }
    let first = if samples.is_empty() { "Column" } else { "Drawn for each command" };
    html! {
        @if !lengths.is_empty() { p.ui { @lengths "." } }
        @if !rows.is_empty() {
            div.scroll { table {
                tr.ui { th "Column" @for name in &names { th { @name } } th "Generator" }
                @rows
            } }
        }
        @if !without_values.is_empty() {
            @table(&[first.into(), "Generator".into()], &without_values)
        }
    }
}

fn commands(counts: &[CommandCount]) -> Markup {
    let row = |it: &CommandCount| vec![it.text.clone(), number(it.ran), number(it.skipped)];
    let header = ["Command", "Ran", "Skipped"].map(String::from);
    let rows: Vec<_> = counts.iter().map(row).collect();
    html! { @if !rows.is_empty() { @figure(None, "Commands", table(&header, &rows)) } }
}

fn other_failure(result: &PropertyResult, other: &OtherFailure) -> Markup {
    let lines = [&other.commands[..], std::slice::from_ref(&other.summary)].concat();
    let content =
        html! { p { @other.sample.line(&result.columns) } @error(Some(&lines.join("\n"))) };
    match other.shrinking {
        None => fold("Shrinking met another failure", content),
        Some(shrinking) if shrinking.is_minimal() => figure(None, "Another failure", content),
        Some(_) => figure(None, "Another failure, not fully shrunk", content),
    }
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

fn distribution(counts: &[(String, u64)], whole: u64) -> Markup {
    let share = move |count: u64| format!("{:.1}%", 100.0 * count as f64 / whole.max(1) as f64);
    let more = counts.len().saturating_sub(MAX_BARS);
    let bars = html! {
        @if !counts.is_empty() {
            table.bars {
                @for (label, count) in counts.iter().take(MAX_BARS) {
                    tr {
                        th { @shown_value(label) }
                        td { div { span[style = format!("width:{}", share(*count))] {} } }
                        td.ui { @share(*count) }
                        td { i { @number(*count) } }
                    }
                }
            }
            @if more > 0 { small.ui { "and " @more " rarer" } }
        }
    };
    figure(None, "Distribution", bars)
}
