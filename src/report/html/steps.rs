//! Lists of steps: as a feature file has them, and as they ran.

use std::ops::Range;

use super::attachments::Attachments;
use super::entry::Look;
use super::markup::{Markup, block, figure, html, table, time};
use crate::feature::Step;
use crate::result::{PickleStep, Status, StepInfo, TestStep, TestStepResult};

/// A background's or an outline's steps, with the placeholders of `columns` marked.
pub(super) fn as_written(steps: &[Step], columns: &[&str]) -> Markup {
    let item = |step: &Step| {
        let placeholders = columns.iter().map(|column| format!("<{column}>"));
        let spans = |it: String| -> Vec<_> {
            step.text.match_indices(&it).map(|(start, _)| start..start + it.len()).collect()
        };
        let spans = placeholders.flat_map(spans).collect();
        item(None, &StepInfo::of(step), spans, None, Markup::default())
    };
    list(steps.iter().map(item).collect())
}

/// The steps of a trial that ran none. In a failure, those without one definition are its cause.
pub(super) fn unrun(steps: &[PickleStep], status: Status) -> Markup {
    let item = |planned: &PickleStep| {
        let is_cause = status.is_failure() && (planned.is_undefined() || planned.is_ambiguous());
        let look = if is_cause { Look::Failed } else { Look::Skipped };
        item(Some(look), &planned.step, Vec::new(), None, Markup::default())
    };
    list(steps.iter().map(item).collect())
}

/// Hooks are shown only if they have something to show.
pub(super) fn as_run<'a>(
    results: impl Iterator<Item = &'a TestStepResult>,
    planned: &[PickleStep],
    attachments: &mut Attachments,
) -> Markup {
    let (mut items, mut planned) = (Markup::default(), planned.iter());
    for result in results {
        let (look, evidence) = (Look::of(result.status), evidence(result, attachments));
        let time = result.timing.map(|timing| time(timing.duration));
        items.push(match &result.subject {
            TestStep::Step(step) => {
                let planned = planned.find(|planned| planned.step.line == step.line);
                let matches = planned.filter(|it| it.step.text == step.text).map(|it| &it.matches);
                let arguments = matches.into_iter().flatten().flat_map(|it| &it.arguments);
                let spans = arguments.filter_map(|argument| argument.span.clone()).collect();
                item(Some(look), step, spans, time, evidence)
            }
            TestStep::Hook(_) if evidence.is_empty() => continue,
            TestStep::Hook(hook) => {
                html! { li.{look.class()} { small { @hook.to_string() } i { @time } @evidence } }
            }
        });
    }
    list(items)
}

/// The steps as lines of text, which take a third of the room and of a browser's time.
pub(super) fn as_text<'a>(steps: impl Iterator<Item = (&'a StepInfo, Option<String>)>) -> Markup {
    let mut lines = Vec::new();
    for (step, remark) in steps {
        let remark = remark.map(|remark| format!("  ({remark})")).unwrap_or_default();
        lines.push(format!("{}{}{remark}", step.keyword, step.text));
        lines.extend(step.argument_lines().iter().map(|line| format!("  {line}")));
    }
    block(None, &lines.join("\n"))
}

fn list(items: Markup) -> Markup {
    html! { @if !items.is_empty() { ol { @items } } }
}

fn item(
    look: Option<Look>,
    step: &StepInfo,
    marked: Vec<Range<usize>>,
    time: Option<String>,
    evidence: Markup,
) -> Markup {
    let text = with_marks(&step.text, marked);
    html! {
        li[class = look.map(Look::class)] {
            @if let Some(time) = &time { i { @time } }
            @if let Some(thread) = step.thread { small { "thread " @thread " " } }
            b { @step.keyword } @text
            @if !step.table.is_empty() { @table(&[], &step.table) }
            @if let Some(doc) = &step.doc_string {
                @if let Some(media_type) = &doc.media_type { p.label { @media_type } }
                @block(None, &doc.content)
            }
            @evidence
        }
    }
}

/// A span inside an earlier one is passed over.
fn with_marks(text: &str, mut spans: Vec<Range<usize>>) -> Markup {
    spans.sort_by_key(|span| span.start);
    let (mut marked, mut done) = (Markup::default(), 0);
    for span in spans {
        if let (Some(before), Some(value)) = (text.get(done..span.start), text.get(span.clone())) {
            marked.push(html! { @before var { @value } });
            done = span.end;
        }
    }
    marked.push(html! { @text[done..] });
    marked
}

fn evidence(result: &TestStepResult, attachments: &mut Attachments) -> Markup {
    let mut all = Markup::default();
    if let Some(failure) = &result.failure {
        all.push(block(result.status.is_failure().then_some("error"), &failure.description()));
    }
    let texts = [
        ("Notes", &result.notes),
        ("Saw", &result.observations),
        ("Log", &result.logs),
        ("Printed", &result.output),
    ];
    for (caption, lines) in texts.into_iter().filter(|(_, lines)| !lines.is_empty()) {
        all.push(log(caption, lines));
    }
    result.attachments.iter().for_each(|attachment| all.push(attachments.show(attachment)));
    all
}

pub(super) fn log(caption: &str, lines: &[String]) -> Markup {
    figure(None, caption, block(Some("log"), &lines.join("\n")))
}
