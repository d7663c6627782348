//! Cucumber JSON, the older format that Xray and Jenkins's Cucumber plugin read.
//!
//! Each Cucumber writes it a little differently. This is the form of Cucumber for the JVM, which
//! most readers were made for. The format has no attempts, so a trial is its last attempt.

mod step;

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use self::step::JsonStep;
use super::test_case::{TestCase, TestStepOutcome, TestStepSlot};
use super::{Destination, Reporter, file_and_line, printable, text};
use crate::diagnostic::Problem;
use crate::feature::{Document, Heading, Tag};
use crate::result::{Pickle, RunInfo, RunResult, SourceInfo, Status, TrialResult};
use crate::result::{TestStepResult, Unstarted, meta_label};

pub(crate) struct CucumberJson {
    destination: Destination,
    /// The keys are the paths of the files.
    features: HashMap<String, JsonFeature>,
    /// The place of each step definition, by its id.
    definitions: HashMap<String, String>,
    /// The format has no field for facts about the run, so each scenario's output has them.
    facts: String,
}

#[derive(Default)]
struct JsonFeature {
    id: String,
    /// The feature's object, without its `elements`.
    fields: Value,
    /// The descriptions of its scenarios and the headings of its backgrounds, by their lines.
    descriptions: HashMap<usize, String>,
    background: Option<Value>,
    /// The JSON of each trial's elements, by the trial's number.
    elements: BTreeMap<usize, String>,
}

#[derive(Default, Serialize)]
struct JsonScenario<'a> {
    r#type: &'static str,
    id: String,
    keyword: &'a str,
    name: String,
    description: &'a str,
    line: usize,
    start_timestamp: String,
    tags: Vec<Value>,
    before: Vec<JsonStep<'a>>,
    steps: Vec<JsonStep<'a>>,
    after: Vec<JsonStep<'a>>,
}

impl CucumberJson {
    pub fn new(destination: Destination) -> Self {
        let facts = String::new();
        Self { destination, features: HashMap::new(), definitions: HashMap::new(), facts }
    }

    fn scenario(&self, trial: &TrialResult, pickle: &Pickle, feature: &JsonFeature) -> String {
        let case = TestCase::of(trial, pickle);
        let attempts = case.attempts();
        let heading = trial.info.scenario.as_ref().map(|scenario| &scenario.heading);
        let description = feature.descriptions.get(&pickle.position.scenario);
        let mut scenario = JsonScenario {
            r#type: "scenario",
            id: format!("{};{}", feature.id, id_of(&trial.info.name)),
            keyword: heading.map_or("Scenario", |heading| &heading.keyword),
            name: scenario_name(trial, pickle),
            description: description.map_or("", String::as_str),
            line: pickle.position.row.unwrap_or(pickle.position.scenario),
            start_timestamp: start_timestamp(trial),
            tags: pickle.tags.iter().map(|(_, name)| json!({ "name": name })).collect(),
            ..JsonScenario::default()
        };
        // The global hooks are no test steps, but here they have no other place.
        let has_no_slot = |result: &&TestStepResult| {
            let slot = result.hook().cloned().map(TestStepSlot::Hook);
            result.is_notable() && slot.is_some_and(|slot| !case.slots.contains(&slot))
        };
        let global_hooks = trial.set_up.iter().chain(&trial.teardown).filter(has_no_slot);
        let global_hooks: Vec<_> = global_hooks
            .filter_map(|it| Some((it.hook()?, TestStepOutcome::of(it, trial.timing.start))))
            .collect();
        let mut background_steps = Vec::new();
        let mut hooks: Vec<_> = global_hooks.iter().map(|(hook, it)| (*hook, it)).collect();
        let outcomes = attempts.last().into_iter().flat_map(|attempt| &attempt.outcomes);
        for (slot, outcome) in case.slots.iter().zip(outcomes) {
            match slot {
                TestStepSlot::Hook(hook) => hooks.push((hook, outcome)),
                TestStepSlot::Step(index) => {
                    let planned = &pickle.steps[*index];
                    let step = JsonStep::of_step(planned, outcome, &self.definitions);
                    match planned.step.line < pickle.position.scenario {
                        true => background_steps.push(step),
                        false => scenario.steps.push(step),
                    }
                }
            }
        }
        hooks.sort_by_key(|(hook, _)| hook.kind);
        for (hook, outcome) in hooks {
            match hook.kind.is_before() {
                true => scenario.before.push(JsonStep::of_hook(hook, outcome)),
                false => scenario.after.push(JsonStep::of_hook(hook, outcome)),
            }
        }
        let earlier_attempts = text::plain(&text::attempts(&trial.attempts).unwrap_or_default());
        if let Some(first) = scenario.steps.first_mut() {
            let remarks = [self.facts.as_str(), &earlier_attempts];
            first.output.splice(..0, remarks.into_iter().filter(|remark| !remark.is_empty()));
        }
        let scenario = serde_json::to_string(&scenario).unwrap_or_default();
        match feature.background.clone().filter(|_| !background_steps.is_empty()) {
            Some(mut background) => {
                background["steps"] = json!(background_steps);
                format!("{background},{scenario}")
            }
            None => scenario,
        }
    }

    /// Adds a trial that has no steps, such as a file that does not parse, as a feature of its own.
    fn add_stepless(&mut self, trial: &TrialResult) {
        let name = &trial.info.name;
        let result = match trial.status {
            Status::Passed => json!({ "status": "passed" }),
            Status::Skipped => json!({ "status": "skipped" }),
            _ => json!({ "status": "failed", "error_message": text::cause(trial) }),
        };
        let step =
            json!({ "keyword": "* ", "name": name, "line": 1, "match": {}, "result": result });
        let element = json!({
            "type": "scenario", "id": id_of(name), "keyword": "Scenario", "name": name,
            "description": "", "line": 1, "steps": [step],
            "start_timestamp": start_timestamp(trial),
        });
        let uri = trial.info.file.as_ref().unwrap_or(name);
        let feature = self.features.entry(uri.clone()).or_insert_with(|| {
            let heading =
                Heading { keyword: "Feature", title: uri.clone(), line: 1, ..Heading::default() };
            JsonFeature::new(uri, &heading)
        });
        feature.elements.insert(trial.info.number, element.to_string());
    }

    fn write(&self, file: &mut dyn Write) -> io::Result<()> {
        let mut features: Vec<_> =
            self.features.values().filter(|it| !it.elements.is_empty()).collect();
        features.sort_by_key(|feature| feature.elements.keys().next());
        file.write_all(b"[")?;
        for (index, feature) in features.into_iter().enumerate() {
            let fields = feature.fields.to_string();
            let unclosed = fields.strip_suffix('}').unwrap_or_default();
            write!(file, "{}\n{unclosed},\"elements\":[", separator(index))?;
            for (index, element) in feature.elements.values().enumerate() {
                write!(file, "{}\n{element}", separator(index))?;
            }
            file.write_all(b"]}")?;
        }
        file.write_all(b"]\n")
    }
}

impl Reporter for CucumberJson {
    fn wants_details(&self) -> bool {
        true
    }

    fn documents_the_suite(&self) -> bool {
        true
    }

    fn run_started(&mut self, run: &RunInfo) -> Result<(), Problem> {
        let feature = |source: &SourceInfo| {
            Some((source.file.clone(), JsonFeature::of(&source.file, &source.document().ok()?)))
        };
        self.features.extend(run.suite.sources.iter().filter_map(feature));
        for definition in &run.suite.definitions {
            let (file, line) = file_and_line(&definition.place);
            self.definitions.insert(definition.id.clone(), format!("{file}:{}", line.unwrap_or(1)));
        }
        self.facts = text::facts(&run.suite.origin.facts());
        Ok(())
    }

    fn trial_ended(&mut self, trial: &TrialResult) {
        let file = trial.info.file.as_deref().unwrap_or_default();
        let (Some(pickle), Some(feature)) = (&trial.info.pickle, self.features.get(file)) else {
            return self.add_stepless(trial);
        };
        let elements = self.scenario(trial, pickle, feature);
        self.features.entry(file.into()).or_default().elements.insert(trial.info.number, elements);
    }

    fn trials_never_started(&mut self, unstarted: &Unstarted) {
        unstarted.summaries().for_each(|(summary, _)| self.add_stepless(&summary));
    }

    fn run_ended(&mut self, _: &RunResult) -> Result<(), Problem> {
        self.destination.write_with(&|file| self.write(file))
    }
}

impl JsonFeature {
    fn new(uri: &str, heading: &Heading) -> Self {
        let tag = |Tag { text, line, column }: &Tag| json!({ "name": text, "type": "Tag", "location": { "line": line, "column": column } });
        let id = id_of(&heading.title);
        let mut fields = heading_fields(heading);
        fields["uri"] = uri.into();
        fields["id"] = id.as_str().into();
        fields["tags"] = heading.tags.iter().map(tag).collect();
        Self { id, fields, ..Self::default() }
    }

    fn of(uri: &str, document: &Document) -> Self {
        let headings = document.scenarios.iter().map(|scenario| &scenario.heading);
        let descriptions = headings.map(|it| (it.line, it.description.clone())).collect();
        // The format has no rules, and one background for a scenario.
        let of_rules = document.rules.iter().filter_map(|rule| rule.background_heading.as_ref());
        let mut background =
            document.background_heading.iter().chain(of_rules).next().map(heading_fields);
        background.iter_mut().for_each(|it| it["type"] = "background".into());
        Self { descriptions, background, ..Self::new(uri, &document.feature) }
    }
}

fn heading_fields(Heading { keyword, title, description, line, .. }: &Heading) -> Value {
    json!({ "keyword": keyword, "name": title, "description": description, "line": line })
}

/// Variants of one scenario have the same line, so their flags and `--meta` are in their names.
fn scenario_name(trial: &TrialResult, pickle: &Pickle) -> String {
    let mut variant = trial.info.meta.clone();
    variant.extend(pickle.flags.iter().cloned());
    match variant.is_empty() {
        true => pickle.title.clone(),
        false => format!("{} [{}]", pickle.title, meta_label(&variant)),
    }
}

fn start_timestamp(trial: &TrialResult) -> String {
    humantime::format_rfc3339_millis(printable(trial.timing.start)).to_string()
}

/// Cucumber makes an id of a name in this way.
fn id_of(name: &str) -> String {
    name.to_lowercase().replace(' ', "-")
}

fn separator(index: usize) -> &'static str {
    if index == 0 { "" } else { "," }
}
