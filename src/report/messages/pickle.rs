//! A trial's pickle, and how its steps match their definitions.

use std::ops::Range;

use serde_json::{Value, json};

use super::set_some;
use super::suite::IndexedFeature;
use crate::result::{ArgumentInfo, MatchInfo, Pickle, PicklePosition, PickleStep, StepInfo};

pub(super) fn pickle_id(trial: usize) -> String {
    format!("p{trial}")
}

pub(super) fn step_id(trial: usize, step: usize) -> String {
    format!("p{trial}-{step}")
}

pub(super) fn pickle(trial: usize, pickle: &Pickle, feature: &IndexedFeature) -> Value {
    let PicklePosition { scenario, row, .. } = pickle.position;
    let nodes = |line: usize| -> Value {
        // A background stands above the scenario, and takes nothing from a row.
        let lines = [Some(line), row.filter(|_| line >= scenario)];
        lines.into_iter().filter_map(|line| feature.ast.id_at(line?)).collect()
    };
    let step = |(index, PickleStep { step, kind, .. }): (usize, &PickleStep)| {
        let mut message = json!({ "id": step_id(trial, index), "text": step.text, "type": kind });
        message["astNodeIds"] = nodes(step.line);
        set_some(&mut message, "argument", step_argument(step));
        message
    };
    let tag = |((line, column), text): &((usize, usize), String)| {
        let tag = crate::feature::Tag { text: text.clone(), line: *line, column: *column };
        json!({ "name": text, "astNodeId": feature.ast.id_of_tag(&tag).unwrap_or_default() })
    };
    let line = row.unwrap_or(scenario);
    let mut message = json!({
        "id": pickle_id(trial),
        "uri": feature.uri,
        "location": { "line": line, "column": feature.columns.get(line).unwrap_or(&1) },
        "name": pickle.title,
        "language": feature.language,
    });
    message["astNodeIds"] = nodes(scenario);
    message["tags"] = pickle.tags.iter().map(tag).collect();
    message["steps"] = pickle.steps.iter().enumerate().map(step).collect();
    message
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

pub(super) fn match_arguments(found: &MatchInfo, text: &str) -> Value {
    let argument = |argument: &ArgumentInfo| {
        let mut message = Value::Null;
        message["group"] = group(&argument.span, text);
        set_some(&mut message["group"], "children", children(argument, text));
        set_some(&mut message, "parameterTypeName", argument.parameter_type.as_deref());
        message
    };
    Value::from_iter([(
        "stepMatchArguments",
        Value::from_iter(found.arguments.iter().map(argument)),
    )])
}

fn children(argument: &ArgumentInfo, text: &str) -> Option<Value> {
    let span = argument.span.as_ref()?;
    if argument.parameter_type.as_deref() != Some("string") {
        let groups = argument.groups.iter().map(|span| group(span, text));
        return (!argument.groups.is_empty()).then(|| groups.collect());
    }
    // Cucumber's `{string}` has a group for each kind of quote, with one for escapes inside it.
    let inside = Some(span.start + 1..span.end.saturating_sub(1));
    let quote = text.get(span.clone())?.chars().next();
    let of_quote = |kind| {
        let mut group = group(if quote == Some(kind) { &inside } else { &None }, text);
        group["children"] = json!([{}]);
        group
    };
    Some(['"', '\''].into_iter().map(of_quote).collect())
}

/// Cucumber's readers count in UTF-16 units.
fn group(span: &Option<Range<usize>>, text: &str) -> Value {
    let parts = span.clone().and_then(|span| text.get(..span.start).zip(text.get(span)));
    match parts {
        Some((before, value)) => json!({ "start": before.encode_utf16().count(), "value": value }),
        None => json!({}),
    }
}
