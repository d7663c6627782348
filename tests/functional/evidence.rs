//! Cucumber Messages, Cucumber JSON, the HTML page, merging, the step map and logs.

mod cucumber_json;
mod every_report;
mod html;
mod kit;
#[cfg(feature = "tracing")]
mod logs;
mod merge;
mod merge_counts;
mod messages;
mod step_map;

use serde_json::Value;

use crate::support::{Package, property};

fn with_evidence(body: &str) -> Package {
    Package::with(body).env("SPECIMEN", "evidence").env("GHERKIN_NO_REPLAY", "1")
}

/// Two files, with a trial of every kind and status.
fn mixed() -> Package {
    let first = "Background:\n* a step passes\n\
        Scenario: Good\n* I attach \"reply\" as text/plain\n\"\"\"\nhello\n\"\"\"\n\
        @screenshot\nScenario: Bad\n* a step panics\n* a step passes\n\
        @ignore\nScenario: Later\n* a step panics\n\
        Scenario: Skips\n* I skip\n\
        Scenario: Unknown\n* nobody wrote this\n\
        @flags(a=2) @flags(a=1)\nScenario Outline: Row <n>\n* <n> is less than 2\n\
        Examples:\n| n |\n| 2 |\n| 1 |\n";
    let second = property("@property(seed=1)", "* <a> is less than 5", "a: 0..=99")
        + &property("@property(seed=1)", "* I classify <a>", "a: 0..=99");
    with_evidence(first).file("features/more/y.feature", format!("Feature: Y\n{second}"))
}

struct Stream(Vec<Value>);

impl Stream {
    fn parse(text: &str) -> Self {
        Self(text.lines().map(|line| line.parse().unwrap()).collect())
    }

    fn of_run(package: &Package, arguments: &[&str]) -> Self {
        package.run(&[&["--messages", "m.ndjson"], arguments].concat());
        Self::parse(&package.read("m.ndjson"))
    }

    /// Without the records that `--merge` reads.
    fn standard(mut self) -> Self {
        self.0.retain(|envelope| envelope["attachment"].get("testRunStartedId").is_none());
        self
    }

    fn all(&self, kind: &str) -> Vec<&Value> {
        self.0.iter().filter_map(|envelope| envelope.get(kind)).collect()
    }

    /// The text at `pointer` in each message of a kind that has it.
    fn texts(&self, kind: &str, pointer: &str) -> Vec<&str> {
        self.all(kind).iter().filter_map(|message| message.pointer(pointer)?.as_str()).collect()
    }

    fn statuses(&self) -> Vec<&str> {
        self.texts("testStepFinished", "/testStepResult/status")
    }

    /// Without `fields`, and with ids numbered as they first appear, so that links still count.
    fn comparable(self, fields: &[&str]) -> Vec<Value> {
        let (mut envelopes, mut ids) = (self.standard().0, Vec::new());
        envelopes.iter_mut().for_each(|envelope| normalise(envelope, false, fields, &mut ids));
        envelopes
    }
}

fn normalise(value: &mut Value, is_id: bool, fields: &[&str], ids: &mut Vec<String>) {
    match value {
        Value::Object(object) => {
            object.retain(|name, _| !fields.contains(&name.as_str()));
            object.sort_keys();
            for (name, value) in object {
                let is_id = name == "id" || name.ends_with("Id") || name.ends_with("Ids");
                normalise(value, is_id, fields, ids);
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|it| normalise(it, is_id, fields, ids)),
        Value::String(id) if is_id => {
            let known = ids.iter().position(|known| known == id);
            ids.extend(known.is_none().then(|| id.clone()));
            *value = known.unwrap_or(ids.len() - 1).into();
        }
        _ => {}
    }
}
