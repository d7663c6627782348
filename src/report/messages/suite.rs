//! The messages that describe a suite: its files and its code.

use std::env::consts::{ARCH, OS};

use serde_json::{Value, json};

use super::lines::MessageLines;
use super::set_some;
use crate::feature::{Ast, NodeIds};
use crate::report::file_and_line;
use crate::result::{DefinitionInfo, HookInfo, HookKind, Origin, ParameterTypeInfo, SourceInfo};
use crate::text::StableHash;

const PROTOCOL_VERSION: &str = "33.0.4";

pub(super) fn meta(origin: &Origin) -> Value {
    let mut meta = json!({
        "protocolVersion": PROTOCOL_VERSION,
        "implementation": { "name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION") },
        "runtime": { "name": "rust" },
        "os": { "name": OS },
        "cpu": { "name": ARCH },
    });
    set_some(&mut meta, "ci", ci(origin));
    meta
}

fn ci(origin: &Origin) -> Option<Value> {
    let job = origin.ci.as_ref()?;
    let git = job.commit.as_ref().map(|commit| {
        let remote = job.repository.as_deref().unwrap_or_default();
        let mut git = json!({ "remote": remote, "revision": commit });
        set_some(&mut git, "branch", job.branch.as_deref());
        git
    });
    let mut ci = json!({ "name": job.provider });
    set_some(&mut ci, "url", job.url.as_deref());
    set_some(&mut ci, "buildNumber", origin.build.as_deref());
    set_some(&mut ci, "git", git);
    Some(ci)
}

/// What the pickles of a feature file need to know of it.
pub(super) struct IndexedFeature {
    pub number: usize,
    pub uri: String,
    pub language: String,
    pub ids: NodeIds,
    /// The column at which each line's text starts.
    pub columns: Vec<usize>,
}

impl IndexedFeature {
    /// Adds a file's source to `lines`, and then its syntax tree or why it has none.
    pub fn read(number: usize, source: &SourceInfo, lines: &mut MessageLines) -> Option<Self> {
        let uri = &source.file;
        let media_type = "text/x.cucumber.gherkin+plain";
        lines.push("source", &json!({ "uri": uri, "data": source.text, "mediaType": media_type }));
        let document = match source.document() {
            Ok(document) => document,
            Err(problem) => {
                let place = reference(uri, problem.excerpt.map(|excerpt| excerpt.line));
                lines.push("parseError", &json!({ "source": place, "message": problem.message }));
                return None;
            }
        };
        let ast = Ast::of(&document, uri, &format!("f{number}-"));
        lines.push("gherkinDocument", &ast);
        let columns = (0..=source.text.lines().count()).map(|line| document.source.column(line));
        let language = document.dialect.code.to_string();
        Some(Self { number, uri: uri.clone(), language, ids: ast.ids, columns: columns.collect() })
    }
}

pub(super) fn definition(
    DefinitionInfo { id, pattern, is_regex, place }: &DefinitionInfo,
) -> Value {
    let kind = if *is_regex { "REGULAR_EXPRESSION" } else { "CUCUMBER_EXPRESSION" };
    json!({
        "id": id,
        "pattern": { "source": pattern, "type": kind },
        "sourceReference": source_reference(place),
    })
}

pub(super) fn parameter_type(number: usize, kind: &ParameterTypeInfo) -> Value {
    json!({
        "id": format!("type{number}"),
        "name": kind.name,
        "regularExpressions": [kind.regex],
        "preferForRegularExpressionMatch": false,
        "useForSnippets": true,
        "sourceReference": source_reference(&kind.place),
    })
}

pub(super) fn hook_id(hook: &HookInfo) -> String {
    format!("h{}", StableHash::of([hook.to_string()]).hex())
}

/// If Cucumber has no kind of hook for some code, that code is a scenario's hook with a name.
pub(super) fn hook(hook: &HookInfo, tags: Option<&str>) -> Value {
    let name = || Some(hook.kind.to_string());
    let (kind, name) = match hook.kind {
        HookKind::BeforeAll => ("BEFORE_TEST_RUN", None),
        HookKind::BeforeScenario => ("BEFORE_TEST_CASE", None),
        HookKind::BeforeStep => ("BEFORE_TEST_STEP", None),
        HookKind::AfterStep => ("AFTER_TEST_STEP", None),
        HookKind::AfterScenario => ("AFTER_TEST_CASE", None),
        HookKind::AfterAll => ("AFTER_TEST_RUN", None),
        other if other.is_before() => ("BEFORE_TEST_CASE", name()),
        _ => ("AFTER_TEST_CASE", name()),
    };
    let place = hook.place.as_deref().map_or_else(|| json!({}), source_reference);
    let mut message = json!({ "id": hook_id(hook), "type": kind, "sourceReference": place });
    set_some(&mut message, "name", name);
    set_some(&mut message, "tagExpression", tags);
    message
}

fn source_reference(place: &str) -> Value {
    let (file, line) = file_and_line(place);
    reference(&file, line)
}

fn reference(uri: &str, line: Option<usize>) -> Value {
    let mut reference = json!({ "uri": uri });
    set_some(&mut reference, "location", line.map(|line| json!({ "line": line })));
    reference
}
