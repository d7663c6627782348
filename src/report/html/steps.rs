//! Lists of steps: as a feature file has them, and as they ran.

use std::ops::Range;

use super::attachments::Attachments;
use super::markup::{Markup, block, figure, fold, html, table, time};
use super::structured::{JsonNode, argument_spans};
use super::trial::Look;
use crate::feature::Step;
use crate::result::{Failure, PickleStep, Status, StepInfo, TestStep, TestStepResult};

/// Shows the steps and hooks of one trial as they ran.
pub(super) struct StepList<'a> {
    /// The steps of the trial's pickle, which know where their arguments are.
    pub planned: &'a [PickleStep],
    /// Whether a property generated the values. Then JSON is shown as a table or a tree.
    pub is_generated: bool,
    pub attachments: &'a mut Attachments,
}

/// One step of a list.
struct StepItem<'a> {
    step: &'a StepInfo,
    look: Option<Look>,
    /// The parts of its text that are arguments or placeholders.
    marked: Vec<Range<usize>>,
    is_generated: bool,
    time: Option<String>,
    evidence: Markup,
}

/// Shows a background's or an outline's steps, with the placeholders of `columns` marked.
pub(super) fn as_written(steps: &[Step], columns: &[&str]) -> Markup {
    let item = |step: &Step| {
        let placeholders = columns.iter().map(|column| format!("<{column}>"));
        let spans = |it: String| -> Vec<_> {
            step.text.match_indices(&it).map(|(start, _)| start..start + it.len()).collect()
        };
        let marked = placeholders.flat_map(spans).collect();
        StepItem { marked, ..StepItem::plain(&StepInfo::of(step)) }.show()
    };
    list(steps.iter().map(item).collect())
}

/// Shows the steps of a trial that ran none. In a failure, those that lack a definition or have
/// several are its cause.
pub(super) fn unrun(steps: &[PickleStep], status: Status) -> Markup {
    let item = |planned: &PickleStep| {
        let is_cause = status.is_failure() && (planned.is_undefined() || planned.is_ambiguous());
        let look = Some(if is_cause { Look::Failed } else { Look::Skipped });
        StepItem { look, ..StepItem::plain(&planned.step) }.show()
    };
    list(steps.iter().map(item).collect())
}

/// Shows the steps as lines of text, which take a third of the room and of a browser's time.
pub(super) fn as_text<'a>(steps: impl Iterator<Item = (&'a StepInfo, Option<String>)>) -> Markup {
    let line = |(step, remark): (&StepInfo, Option<String>)| {
        let arguments = step.argument_lines();
        html! {
            @step.keyword @step.text
            @if let Some(remark) = &remark { i { "  (" @remark ")" } }
            @for line in &arguments { "\n  " @line }
            "\n"
        }
    };
    let lines: Markup = steps.map(line).collect();
    html! { @if !lines.is_empty() { pre { @lines } } }
}

impl StepList<'_> {
    /// A hook is shown only if it has something to show.
    pub fn show<'r>(&mut self, results: impl Iterator<Item = &'r TestStepResult>) -> Markup {
        let mut items = Markup::default();
        let mut planned = self.planned.iter();
        for result in results {
            let look = Look::of(result.status);
            let evidence = self.evidence(result);
            let time = step_time(result);
            items.push(match &result.subject {
                TestStep::Step(step) => {
                    let marked = argument_spans(step, planned.find(|it| it.step.line == step.line));
                    let is_generated = self.is_generated;
                    StepItem { step, look: Some(look), marked, is_generated, time, evidence }.show()
                }
                TestStep::Hook(_) if evidence.is_empty() => continue,
                TestStep::Hook(hook) => html! {
                    li.{look.class()} { i { @time } small.ui { @hook.to_string() } @evidence }
                },
            });
        }
        list(items)
    }

    fn evidence(&mut self, result: &TestStepResult) -> Markup {
        if !result.is_notable() {
            return Markup::default();
        }
        let mut all: Markup = result.failure.iter().map(|it| failure(it, result.status)).collect();
        for (caption, lines) in [
            ("Notes", &result.notes),
            ("Saw", &result.observations),
            ("Log", &result.logs),
            ("Printed", &result.output),
        ] {
            all.push(figure(None, caption, block(Some("log"), &lines.join("\n"))));
        }
        result.attachments.iter().for_each(|it| all.push(self.attachments.show(it)));
        all
    }
}

/// Returns a step's time, unless it is too short to matter to anyone.
pub(super) fn step_time(result: &TestStepResult) -> Option<String> {
    result.timing.map(|timing| timing.duration).filter(|it| it.as_millis() > 0).map(time)
}

fn failure(failure: &Failure, status: Status) -> Markup {
    let backtrace = block(Some("log ui"), failure.backtrace.as_deref().unwrap_or_default());
    html! {
        @block(status.is_failure().then_some("error"), failure.message.trim_end())
        @if let Some(place) = &failure.place { p.place { small { "at " @place } } }
        @fold("Backtrace", backtrace.clone())
    }
}

fn list(items: Markup) -> Markup {
    if items.is_empty() {
        items
    } else {
        html! { ol.steps { @items } }
    }
}

impl<'a> StepItem<'a> {
    fn plain(step: &'a StepInfo) -> Self {
        let evidence = Markup::default();
        Self { step, look: None, marked: Vec::new(), is_generated: false, time: None, evidence }
    }

    fn show(mut self) -> Markup {
        self.marked.sort_by_key(|span| span.start);
        let Self { step, look, marked, is_generated, time, evidence } = &self;
        let structure = |text| if *is_generated { JsonNode::structure_of(text) } else { None };
        let mut text = Markup::default();
        let mut structures = Vec::new();
        let mut done = 0;
        // A span that lies inside an earlier one is passed over.
        for span in marked {
            let parts = step.text.get(done..span.start).zip(step.text.get(span.clone()));
            let Some((before, value)) = parts else { continue };
            let structure = structure(value);
            let label = structure.as_ref().map(JsonNode::label);
            text.push(html! { @before var { @label.as_deref().unwrap_or(value) } });
            structures.extend(structure);
            done = span.end;
        }
        html! {
            li[class = look.map(Look::class)] {
                @if let Some(time) = time { i { @time } }
                @if let Some(thread) = step.thread { small.ui { "thread " @thread " " } }
                b { @step.keyword } @text @step.text[done..]
                @for structure in &structures { div { @structure.show() } }
                @if !step.table.is_empty() { @table(&[], &step.table) }
                @if let Some(doc) = &step.doc_string {
                    @if let Some(media_type) = &doc.media_type { p.label { @media_type } }
                    @if let Some(structure) = structure(&doc.content) {
                        div { @structure.show() }
                    } else {
                        @block(None, &doc.content)
                    }
                }
                @evidence
            }
        }
    }
}
