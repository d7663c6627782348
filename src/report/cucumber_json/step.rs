//! A step or a hook in Cucumber JSON, with its result.

use std::collections::HashMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;
use serde_json::{Value, json};

use crate::report::test_case::{CucumberStatus, TestStepOutcome};
use crate::result::{HookInfo, PickleStep};

/// A step or a hook. A hook has no [`JsonStepText`].
#[derive(Serialize)]
pub(super) struct JsonStep<'a> {
    #[serde(flatten)]
    text: Option<JsonStepText<'a>>,
    r#match: JsonMatch<'a>,
    result: JsonResult<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub output: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    embeddings: Vec<Value>,
}

#[derive(Serialize)]
struct JsonStepText<'a> {
    keyword: &'a str,
    name: &'a str,
    line: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rows: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    doc_string: Option<Value>,
}

#[derive(Default, Serialize)]
struct JsonMatch<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    arguments: Vec<JsonArgument<'a>>,
}

#[derive(Serialize)]
struct JsonArgument<'a> {
    val: &'a str,
    /// Java counts in UTF-16 units.
    offset: usize,
}

#[derive(Serialize)]
struct JsonResult<'a> {
    status: &'static str,
    /// In nanoseconds.
    duration: u128,
    #[serde(skip_serializing_if = "Option::is_none")]
    error_message: Option<&'a str>,
}

impl<'a> JsonStep<'a> {
    /// `definitions` has the place of each step definition, by its id.
    pub fn of_step(
        planned: &'a PickleStep,
        outcome: &'a TestStepOutcome,
        definitions: &HashMap<String, String>,
    ) -> Self {
        let text = Some(JsonStepText::of(planned));
        Self { text, r#match: JsonMatch::of(planned, definitions), ..Self::of(outcome) }
    }

    pub fn of_hook(hook: &HookInfo, outcome: &'a TestStepOutcome) -> Self {
        let r#match = JsonMatch { location: Some(hook.to_string()), arguments: Vec::new() };
        Self { r#match, ..Self::of(outcome) }
    }

    fn of(outcome: &'a TestStepOutcome) -> Self {
        let message = outcome.message.as_deref();
        let (status, error_message) = match outcome.status {
            CucumberStatus::Passed => ("passed", None),
            CucumberStatus::Skipped => ("skipped", None),
            CucumberStatus::Pending => ("pending", message),
            CucumberStatus::Undefined => ("undefined", None),
            CucumberStatus::Ambiguous => ("failed", Some("several definitions match this step")),
            CucumberStatus::Failed => ("failed", message.or(Some(""))),
        };
        let embeddings = outcome.attachments.iter().map(|it| {
            let data = BASE64_STANDARD.encode(&it.bytes);
            json!({ "name": it.name, "mime_type": it.media_type, "data": data })
        });
        // Readers take an `error_message` for a failure, so the reason for a skip is output.
        let reason = message.filter(|_| error_message.is_none());
        Self {
            text: None,
            r#match: JsonMatch::default(),
            result: JsonResult {
                status,
                duration: outcome.timing.duration.as_nanos(),
                error_message,
            },
            output: outcome.logs.iter().map(String::as_str).chain(reason).collect(),
            embeddings: embeddings.collect(),
        }
    }
}

impl<'a> JsonStepText<'a> {
    fn of(PickleStep { step, .. }: &'a PickleStep) -> Self {
        let doc_string = step.doc_string.as_ref().map(|doc| {
            let content_type = doc.media_type.as_deref().unwrap_or_default();
            json!({ "line": step.line + 1, "value": doc.content, "content_type": content_type })
        });
        let rows = step.table.iter().map(|cells| json!({ "cells": cells })).collect();
        Self { keyword: &step.keyword, name: &step.text, line: step.line, rows, doc_string }
    }
}

impl<'a> JsonMatch<'a> {
    fn of(planned: &'a PickleStep, definitions: &HashMap<String, String>) -> Self {
        let [found] = &planned.matches[..] else { return Self::default() };
        let text = &planned.step.text;
        let arguments = found.arguments.iter().filter_map(|argument| {
            let span = argument.span.clone()?;
            let offset = text.get(..span.start)?.encode_utf16().count();
            Some(JsonArgument { val: text.get(span)?, offset })
        });
        let location = definitions.get(&found.definition).cloned();
        Self { location, arguments: arguments.collect() }
    }
}
