//! The messages that say what a trial is to run: its `pickle` and its `testCase`.

use std::ops::Range;

use serde::Serialize;
use serde_json::{Value, json};

use super::suite::{IndexedFeature, hook_id};
use super::{RUN_ID, set_some};
use crate::feature::Tag;
use crate::report::test_case::{TestCase, TestStepSlot};
use crate::result::{ArgumentInfo, MatchInfo, Pickle, PicklePosition, PickleStep};
use crate::result::{StepInfo, StepKind};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PickleMessage<'a> {
    id: String,
    uri: &'a str,
    location: PickleLocation,
    name: &'a str,
    language: &'a str,
    ast_node_ids: Vec<&'a str>,
    tags: Vec<PickleTag<'a>>,
    steps: Vec<PickleStepMessage<'a>>,
}

#[derive(Serialize)]
struct PickleLocation {
    line: usize,
    column: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PickleTag<'a> {
    name: &'a str,
    ast_node_id: &'a str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PickleStepMessage<'a> {
    id: String,
    text: &'a str,
    r#type: StepKind,
    ast_node_ids: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    argument: Option<Value>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TestCaseMessage<'a> {
    id: String,
    pickle_id: String,
    test_run_started_id: &'static str,
    test_steps: Vec<TestStepMessage<'a>>,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum TestStepMessage<'a> {
    Hook {
        id: String,
        hook_id: String,
    },
    Step {
        id: String,
        pickle_step_id: String,
        step_definition_ids: Vec<&'a str>,
        step_match_arguments_lists: Vec<MatchArguments<'a>>,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct MatchArguments<'a> {
    step_match_arguments: Vec<MatchArgument<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct MatchArgument<'a> {
    group: MatchGroup<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parameter_type_name: Option<&'a str>,
}

/// A capture group. One that took no part in the match has no start and no value.
#[derive(Default, Serialize)]
struct MatchGroup<'a> {
    /// Cucumber's readers count in UTF-16 units.
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<Self>,
}

pub(super) fn pickle_step_id(trial: usize, step: usize) -> String {
    format!("p{trial}-{step}")
}

pub(super) fn test_case_id(trial: usize) -> String {
    format!("c{trial}")
}

pub(super) fn test_step_id(trial: usize, slot: usize) -> String {
    format!("c{trial}-{slot}")
}

fn pickle_id(trial: usize) -> String {
    format!("p{trial}")
}

impl<'a> PickleMessage<'a> {
    pub fn of(trial: usize, pickle: &'a Pickle, feature: &'a IndexedFeature) -> Self {
        let PicklePosition { scenario, row, .. } = pickle.position;
        let nodes = |line: usize| {
            // A background stands above the scenario, and takes nothing from a row.
            let lines = [Some(line), row.filter(|_| line >= scenario)];
            lines.into_iter().filter_map(|line| feature.ids.at_line(line?)).collect()
        };
        let step = |(index, planned): (usize, &'a PickleStep)| PickleStepMessage {
            id: pickle_step_id(trial, index),
            text: &planned.step.text,
            r#type: planned.kind,
            ast_node_ids: nodes(planned.step.line),
            argument: step_argument(&planned.step),
        };
        let tag = |((line, column), name): &'a ((usize, usize), String)| {
            let tag = Tag { text: name.clone(), line: *line, column: *column };
            PickleTag { name, ast_node_id: feature.ids.of_tag(&tag).unwrap_or_default() }
        };
        let line = row.unwrap_or(scenario);
        Self {
            id: pickle_id(trial),
            uri: &feature.uri,
            location: PickleLocation { line, column: *feature.columns.get(line).unwrap_or(&1) },
            name: &pickle.title,
            language: &feature.language,
            ast_node_ids: nodes(scenario),
            tags: pickle.tags.iter().map(tag).collect(),
            steps: pickle.steps.iter().enumerate().map(step).collect(),
        }
    }
}

fn step_argument(step: &StepInfo) -> Option<Value> {
    let cell = |value: &String| json!({ "value": value });
    let row = |cells: &Vec<String>| json!({ "cells": cells.iter().map(cell).collect::<Value>() });
    let mut argument = Value::Null;
    if !step.table.is_empty() {
        argument["dataTable"]["rows"] = step.table.iter().map(row).collect();
    }
    if let Some(doc) = &step.doc_string {
        argument["docString"]["content"] = doc.content.as_str().into();
        set_some(&mut argument["docString"], "mediaType", doc.media_type.as_deref());
    }
    Some(argument).filter(|argument| !argument.is_null())
}

impl<'a> TestCaseMessage<'a> {
    pub fn of(case: &'a TestCase) -> Self {
        let trial = case.trial.info.number;
        let test_step = |(index, slot): (usize, &TestStepSlot)| {
            let id = test_step_id(trial, index);
            match *slot {
                TestStepSlot::Hook(ref hook) => {
                    TestStepMessage::Hook { id, hook_id: hook_id(hook) }
                }
                TestStepSlot::Step(index) => {
                    let PickleStep { step, matches, .. } = &case.pickle.steps[index];
                    let arguments = |found| MatchArguments::of(found, &step.text);
                    TestStepMessage::Step {
                        id,
                        pickle_step_id: pickle_step_id(trial, index),
                        step_definition_ids: matches.iter().map(|it| &*it.definition).collect(),
                        step_match_arguments_lists: matches.iter().map(arguments).collect(),
                    }
                }
            }
        };
        Self {
            id: test_case_id(trial),
            pickle_id: pickle_id(trial),
            test_run_started_id: RUN_ID,
            test_steps: case.slots.iter().enumerate().map(test_step).collect(),
        }
    }
}

impl<'a> MatchArguments<'a> {
    fn of(found: &'a MatchInfo, text: &'a str) -> Self {
        let argument = |argument: &'a ArgumentInfo| MatchArgument {
            group: MatchGroup::of(argument.span.clone(), text, inner_groups(argument, text)),
            parameter_type_name: argument.parameter_type.as_deref(),
        };
        Self { step_match_arguments: found.arguments.iter().map(argument).collect() }
    }
}

impl<'a> MatchGroup<'a> {
    fn of(span: Option<Range<usize>>, text: &'a str, children: Vec<Self>) -> Self {
        let before = span.as_ref().and_then(|span| text.get(..span.start));
        let start = before.map(|before| before.encode_utf16().count());
        Self { start, value: span.and_then(|span| text.get(span)), children }
    }
}

fn inner_groups<'a>(argument: &ArgumentInfo, text: &'a str) -> Vec<MatchGroup<'a>> {
    let Some(span) = &argument.span else { return Vec::new() };
    if argument.parameter_type.as_deref() != Some("string") {
        let group = |span: &Option<_>| MatchGroup::of(span.clone(), text, Vec::new());
        return argument.groups.iter().map(group).collect();
    }
    // Cucumber's `{string}` has a group for each kind of quote, with one for escapes inside it.
    let used = text.get(span.clone()).and_then(|quoted| quoted.chars().next());
    let of_quote = |quote| {
        let inside = (used == Some(quote)).then(|| span.start + 1..span.end.saturating_sub(1));
        MatchGroup::of(inside, text, vec![MatchGroup::default()])
    };
    ['"', '\''].map(of_quote).into()
}
