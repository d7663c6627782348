//! Cucumber Messages, the stream of JSON lines that Cucumber's tools read.
//!
//! A trial's messages reach the file as it ends, so a process that dies leaves what it did. When
//! the run ends they are put in Cucumber's order, which does not depend on threads or shards.

mod attachment;
mod pickle;
mod read;
mod record;
mod spool;
mod suite;
mod test_case;
mod time;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::time::SystemTime;

use serde_json::{Value, json};

pub(crate) use self::read::Stream;
use self::record::MergeRecord;
use self::spool::Spool;
use self::suite::IndexedFeature;
use self::test_case::TestCase;
use self::time::timestamp;
use super::{Reporter, text};
use crate::diagnostic::Problem;
use crate::result::{HookInfo, HookKind, RunInfo, RunResult};
use crate::result::{TestStepResult, TrialInfo, TrialResult};

/// A stream has one test run.
const RUN_ID: &str = "run";

/// The parts of a stream, in their final order. The numbers are those of files and trials.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum StreamPart {
    Meta,
    File { file: usize, pickle: Option<usize> },
    Code,
    Start,
    BeforeAll,
    TestCase(usize),
    Attempts(usize),
    Unended(usize),
    AfterAll,
    End,
}

pub(crate) struct Messages {
    spool: Spool<StreamPart>,
    features: HashMap<String, IndexedFeature>,
    /// The ids of the hooks and the runs of global hooks that have been written.
    written: HashSet<String>,
    /// Why trials failed that have no test case to say so.
    other_failures: Vec<String>,
}

impl Messages {
    pub fn new(path: PathBuf) -> Self {
        let (features, written, other_failures) = Default::default();
        Self { spool: Spool::new(path), features, written, other_failures }
    }

    fn add(&mut self, section: StreamPart, kind: &str, message: &Value) {
        // Quicker than its `Display` in the dev profile.
        let message = serde_json::to_string(message).unwrap_or_default();
        self.spool.add(section, &format!("{{\"{kind}\":{message}}}"));
    }

    fn declare(&mut self, hook: &HookInfo, tags: Option<&str>) {
        if self.written.insert(suite::hook_id(hook)) {
            self.add(StreamPart::Code, "hook", &suite::hook(hook, tags));
        }
    }

    /// A global hook ran in each process of a merged run, and is told once for each way it went.
    fn global_hook(&mut self, result: &TestStepResult, otherwise: SystemTime) {
        let Some(hook) = result.hook() else { return };
        let section = match hook.kind {
            HookKind::BeforeAll => StreamPart::BeforeAll,
            HookKind::AfterAll => StreamPart::AfterAll,
            _ => return,
        };
        let hook_id = suite::hook_id(hook);
        let id = format!("r{:016x}", result.fingerprint());
        if !self.written.insert(id.clone()) {
            return;
        }
        let (start, end) = time::span(result, otherwise);
        let started = json!({
            "id": id, "hookId": hook_id, "testRunStartedId": RUN_ID, "timestamp": timestamp(start),
        });
        self.add(section, "testRunHookStarted", &started);
        let owner = json!({ "testRunHookStartedId": id, "timestamp": timestamp(end) });
        for message in attachment::of_step(result, &owner) {
            self.add(section, "attachment", &message);
        }
        let mut finished = owner;
        finished["result"] = test_case::step_result(result);
        self.add(section, "testRunHookFinished", &finished);
    }

    /// Says whether the trial has one.
    fn test_case(&mut self, trial: &TrialResult) -> bool {
        let TrialInfo { number, file, pickle, .. } = &trial.info;
        let feature = file.as_ref().and_then(|file| self.features.get(file));
        let (Some(feature), Some(pickle)) = (feature, pickle) else { return false };
        let section = StreamPart::File { file: feature.number, pickle: Some(*number) };
        let message = pickle::pickle(*number, pickle, feature);
        self.add(section, "pickle", &message);
        let case = TestCase::of(trial, pickle);
        case.hooks().for_each(|hook| self.declare(hook, None));
        self.add(StreamPart::TestCase(*number), "testCase", &case.message());
        case.attempts(&mut |kind, message| self.add(StreamPart::Attempts(*number), kind, &message));
        true
    }
}

impl Reporter for Messages {
    fn wants_details(&self) -> bool {
        true
    }

    fn documents_the_suite(&self) -> bool {
        true
    }

    fn run_started(&mut self, run: &RunInfo) -> Result<(), Problem> {
        let Some(suite) = &run.suite else { return Ok(()) };
        self.spool.create()?;
        self.add(StreamPart::Meta, "meta", &suite::meta());
        for (number, source) in suite.sources.iter().enumerate() {
            let section = StreamPart::File { file: number, pickle: None };
            let feature = IndexedFeature::read(number, source, &mut |kind, message| {
                self.add(section, kind, &message);
            });
            self.features.extend(feature.map(|feature| (source.file.clone(), feature)));
        }
        for (number, kind) in suite.parameter_types.iter().enumerate() {
            self.add(StreamPart::Code, "parameterType", &suite::parameter_type(number, kind));
        }
        let mut hooks: Vec<_> = suite.hooks.iter().collect();
        hooks.sort_by_key(|declared| declared.hook.kind);
        let (before, after) = hooks.split_at(hooks.partition_point(|it| it.hook.kind.is_before()));
        before.iter().for_each(|it| self.declare(&it.hook, it.tags.as_deref()));
        for definition in &suite.definitions {
            self.add(StreamPart::Code, "stepDefinition", &suite::definition(definition));
        }
        after.iter().for_each(|it| self.declare(&it.hook, it.tags.as_deref()));
        let started = json!({ "id": RUN_ID, "timestamp": timestamp(suite.origin.start) });
        self.add(StreamPart::Start, "testRunStarted", &started);
        let record = MergeRecord::Run { suite: Box::new(suite.clone()), trials: run.trials };
        self.add(StreamPart::Start, "attachment", &record.message());
        self.spool.flush();
        self.spool.check()
    }

    fn trial_started(&mut self, trial: &TrialInfo) {
        let record = MergeRecord::Began { info: Box::new(trial.clone()), start: SystemTime::now() };
        self.add(StreamPart::Unended(trial.number), "attachment", &record.message());
        self.spool.flush();
    }

    fn trial_ended(&mut self, trial: &TrialResult) {
        let (number, start) = (trial.info.number, trial.timing.start);
        trial.steps().for_each(|step| self.global_hook(step, start));
        if !self.test_case(trial) && trial.status.is_failure() {
            self.other_failures.push(text::cause(trial));
        }
        self.add(StreamPart::Attempts(number), "attachment", &MergeRecord::ended(trial).message());
        self.spool.withdraw(&StreamPart::Unended(number));
        self.spool.flush();
    }

    fn run_ended(&mut self, RunResult { totals, timing, .. }: &RunResult) -> Result<(), Problem> {
        let mut finished = json!({
            "testRunStartedId": RUN_ID,
            "success": totals.failed == 0,
            "timestamp": timestamp(timing.start + timing.duration),
        });
        if !self.other_failures.is_empty() {
            self.other_failures.sort();
            finished["message"] = self.other_failures.join("\n").into();
        }
        self.add(StreamPart::End, "testRunFinished", &finished);
        self.spool.finish()
    }
}

/// Takes a message with the name of its envelope's field.
type Emit<'a> = &'a mut dyn FnMut(&str, Value);

/// Sets a field that the schema lets a message lack, but not hold `null` in.
fn set_some(message: &mut Value, field: &str, value: Option<impl Into<Value>>) {
    if let Some(value) = value {
        message[field] = value.into();
    }
}
