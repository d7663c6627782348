//! Cucumber Messages, the stream of JSON lines that Cucumber's tools read.
//!
//! A trial's messages reach the file as it ends, so a process that dies leaves what it did. When
//! the run ends they are put in Cucumber's order, which does not depend on threads or shards.

mod attachment;
mod execution;
mod lines;
mod pickle;
mod read;
mod record;
mod spool;
mod stored;
mod suite;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::time::SystemTime;

use serde::Serialize;
use serde_json::{Value, json};

use self::lines::{MessageLines, MessageTime};
use self::pickle::{PickleMessage, TestCaseMessage};
pub(crate) use self::read::Stream;
use self::record::MergeRecord;
use self::spool::Spool;
pub(super) use self::stored::{HookPrint, ResultLoader, ResultPlace, Severity, StoredResult};
use self::suite::IndexedFeature;
use super::test_case::{TestCase, TestStepOutcome, TestStepSlot};
use super::{Reporter, text};
use crate::diagnostic::Problem;
use crate::result::{HookInfo, HookKind, RunInfo, RunResult, SuiteInfo};
use crate::result::{TestStepResult, TrialInfo, TrialResult, Unstarted};

/// A stream has one test run, and this is its id.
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
    Trial(usize),
    AfterAll,
    End,
}

pub(crate) struct Messages {
    spool: Spool<StreamPart>,
    /// The keys are the paths of the files.
    features: HashMap<String, IndexedFeature>,
    /// The ids of the hooks, and of the runs of global hooks, that have been written.
    written: HashSet<String>,
    /// Why trials failed that have no test case to say so.
    other_failures: Vec<String>,
}

impl Messages {
    pub fn new(path: PathBuf) -> Self {
        Self {
            spool: Spool::new(path),
            features: HashMap::new(),
            written: HashSet::new(),
            other_failures: Vec::new(),
        }
    }

    fn add(&mut self, part: StreamPart, kind: &str, message: &impl Serialize) {
        self.spool.add(part, &MessageLines::of(kind, message).0);
    }

    fn declare(&mut self, hook: &HookInfo, tags: Option<&str>) {
        if self.written.insert(suite::hook_id(hook)) {
            self.add(StreamPart::Code, "hook", &suite::hook(hook, tags));
        }
    }

    /// Adds the parameter types, hooks and step definitions in the order that Cucumber has them.
    fn code(&mut self, suite: &SuiteInfo) {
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
    }

    /// In a merged run each process ran the global hooks. Runs that went alike are written once.
    fn global_hook(&mut self, result: &TestStepResult, now: SystemTime) {
        let Some(hook) = result.hook() else { return };
        let part = match hook.kind {
            HookKind::BeforeAll => StreamPart::BeforeAll,
            HookKind::AfterAll => StreamPart::AfterAll,
            _ => return,
        };
        let id = format!("r{:016x}", result.fingerprint());
        if self.written.insert(id.clone()) {
            let outcome = TestStepOutcome::of(result, now);
            self.spool.add(part, &execution::global_hook(&id, &suite::hook_id(hook), &outcome).0);
        }
    }

    /// Adds the trial's test case. Returns false if it has none, as when its file does not parse.
    fn test_case(&mut self, trial: &TrialResult) -> bool {
        let TrialInfo { number, file, pickle, .. } = &trial.info;
        let feature = file.as_ref().and_then(|file| self.features.get(file));
        let (Some(feature), Some(pickle)) = (feature, pickle) else { return false };
        let part = StreamPart::File { file: feature.number, pickle: Some(*number) };
        let line = MessageLines::of("pickle", &PickleMessage::of(*number, pickle, feature));
        self.spool.add(part, &line.0);
        let case = TestCase::of(trial, pickle);
        for slot in &case.slots {
            if let TestStepSlot::Hook(hook) = slot {
                self.declare(hook, None);
            }
        }
        self.add(StreamPart::TestCase(*number), "testCase", &TestCaseMessage::of(&case));
        self.spool.add(StreamPart::Trial(*number), &execution::attempts(&case).0);
        true
    }

    fn record(&mut self, part: StreamPart, record: &MergeRecord) {
        self.spool.add(part, &record.line().0);
        self.spool.flush();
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
        let suite = &run.suite;
        self.spool.create()?;
        self.add(StreamPart::Meta, "meta", &suite::meta(&suite.origin));
        for (number, source) in suite.sources.iter().enumerate() {
            let mut lines = MessageLines::default();
            let feature = IndexedFeature::read(number, source, &mut lines);
            self.features.extend(feature.map(|feature| (source.file.clone(), feature)));
            self.spool.add(StreamPart::File { file: number, pickle: None }, &lines.0);
            self.spool.flush();
        }
        self.code(suite);
        let started = json!({ "id": RUN_ID, "timestamp": MessageTime::from(suite.origin.start) });
        self.add(StreamPart::Start, "testRunStarted", &started);
        let record = MergeRecord::Run { suite: Box::new(Cow::Borrowed(suite)), trials: run.trials };
        self.record(StreamPart::Start, &record);
        self.spool.check()
    }

    fn trial_started(&mut self, trial: &TrialInfo) {
        let info = Box::new(Cow::Borrowed(trial));
        let record = MergeRecord::Began { info, start: SystemTime::now() };
        self.record(StreamPart::Trial(trial.number), &record);
    }

    fn trial_ended(&mut self, trial: &TrialResult) {
        for hook in trial.set_up.iter().chain(&trial.teardown) {
            self.global_hook(hook, trial.timing.start);
        }
        let earlier_attempts = trial.attempts.iter().rev().skip(1);
        for hook in earlier_attempts.flat_map(|attempt| &attempt.steps) {
            self.global_hook(hook, trial.timing.start);
        }
        if !self.test_case(trial) && trial.status.is_failure() {
            self.other_failures.push(text::cause(trial));
        }
        self.record(StreamPart::Trial(trial.info.number), &MergeRecord::ended(trial));
    }

    fn trials_never_started(&mut self, unstarted: &Unstarted) {
        for (summary, _) in unstarted.summaries().filter(|(it, _)| it.status.is_failure()) {
            self.other_failures.push(format!("{}: {}", summary.info.name, unstarted.message));
        }
        self.record(StreamPart::End, &MergeRecord::Unstarted(Cow::Borrowed(unstarted)));
    }

    fn run_ended(&mut self, RunResult { totals, timing, .. }: &RunResult) -> Result<(), Problem> {
        let mut finished = json!({
            "testRunStartedId": RUN_ID,
            "success": totals.failed == 0,
            "timestamp": MessageTime::from(timing.end()),
        });
        if !self.other_failures.is_empty() {
            self.other_failures.sort();
            finished["message"] = self.other_failures.join("\n").into();
        }
        self.add(StreamPart::End, "testRunFinished", &finished);
        self.spool.finish()
    }
}

/// Sets a field that the schema lets a message lack, but not hold `null` in.
fn set_some(message: &mut Value, field: &str, value: Option<impl Into<Value>>) {
    if let Some(value) = value {
        message[field] = value.into();
    }
}
