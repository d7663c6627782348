//! Converts a finished trial's result into the forms that cucumber-rs's writers need.
//!
//! Those are an outline of its steps, from which events are made, its text for the console, and its
//! entry in a JUnit, Cucumber JSON or libtest report.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use crate::cli::Options;
use crate::diagnostic::Problem;
use crate::plan::{Attempts, Case, UnboundStep, WhenUnbound};
use crate::report::{CucumberJson, Destination, Events, Junit, Reporters, text};
use crate::result::{AttemptResult, FailureKind, HookKind, RunInfo, Status, TestStepResult};
use crate::result::{Origin, OriginKind, SuiteInfo, Timing, TrialInfo, TrialResult};
use crate::run::Scenario;
use crate::step::Place;
use crate::sync::lock;

/// A report that a writer of cucumber-rs writes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub enum WriterFormat {
    Junit,
    CucumberJson,
    Libtest,
}

/// What the trials of one run have in common.
#[derive(Clone)]
pub(super) struct RunFacts {
    pub run: Arc<RunInfo>,
    /// Maps the location of each step definition, as reports print it, to its structured form.
    pub places: Arc<HashMap<String, Place>>,
    is_under_nextest: bool,
}

impl RunFacts {
    pub fn new(options: &Options) -> Self {
        Self {
            run: Arc::new(empty_run()),
            places: Arc::default(),
            is_under_nextest: options.host.is_nextest(),
        }
    }
}

#[doc(hidden)]
pub struct EndedTrial {
    pub(super) result: TrialResult,
    /// This is `None` for a trial that stands for a file, a folder or the whole run.
    pub(super) case: Option<Case>,
    pub(super) facts: RunFacts,
}

#[derive(Default)]
#[doc(hidden)]
pub struct AttemptOutline {
    /// This many attempts could still follow. It is `None` if the scenario is never retried.
    pub retries_left: Option<usize>,
    pub before_failure: Option<String>,
    /// These end with the first step that did not pass.
    pub steps: Vec<StepOutline>,
    pub after_failure: Option<String>,
}

#[doc(hidden)]
pub struct StepOutline {
    pub line: usize,
    pub text: String,
    pub ending: StepEnding,
    pub place: Option<Place>,
    pub start: Option<SystemTime>,
    pub duration: Duration,
    pub logs: Vec<String>,
}

#[doc(hidden)]
pub enum StepEnding {
    Passed,
    Skipped,
    /// It has no definition, and that fails its scenario.
    Undefined,
    Ambiguous(String),
    Failed(String),
}

pub(super) fn no_writers_under_nextest() -> Problem {
    Problem::new("under nextest each scenario is a process, so a writer cannot report the run").help(
        "set `GHERKIN_MESSAGES=DIR/` and then run `--merge DIR` with `--junit` or `--cucumber-json`",
    )
}

impl EndedTrial {
    pub(super) fn of_failed_run(facts: &RunFacts) -> Self {
        let mut result =
            TrialResult::new(TrialInfo { name: "[run]".into(), ..TrialInfo::new(usize::MAX) });
        result.reject([Problem::new("the run failed; its output says why")]);
        Self { result, case: None, facts: facts.clone() }
    }

    pub fn scenario(&self) -> Option<Scenario> {
        self.case.as_ref().map(Scenario::for_listing)
    }

    pub fn has_failed(&self) -> bool {
        self.result.status.is_failure()
    }

    pub fn file(&self) -> PathBuf {
        self.result.info.file.clone().unwrap_or_default().into()
    }

    pub fn cause(&self) -> String {
        text::cause(&self.result)
    }

    pub fn start(&self) -> SystemTime {
        self.result.timing.start
    }

    pub fn end(&self) -> SystemTime {
        self.result.timing.end()
    }

    /// Returns the scenario with its steps, as the console shows it.
    pub fn text(&self, is_coloured: bool) -> String {
        let report = match self.facts.is_under_nextest {
            true => text::warning(&no_writers_under_nextest()),
            false => text::report(&self.result, false),
        };
        if is_coloured { report } else { text::plain(&report) }
    }

    /// Returns the attempts as cucumber-rs would report them. A deselected trial has none.
    pub fn attempts(&self, has_before_hook: bool) -> Vec<AttemptOutline> {
        let outline = |attempt| self.outline(attempt, has_before_hook);
        let mut attempts: Vec<_> = self.result.attempts.iter().map(outline).collect();
        let is_skipped = self.result.status == Status::Skipped;
        if attempts.is_empty() && (!is_skipped || self.has_nothing_to_run()) {
            attempts.push(AttemptOutline::default());
        }
        let Some(last) = attempts.last_mut() else { return attempts };
        // Writers see a verdict only in the events of steps and hooks. If none of those caused it,
        // it is attributed to a step.
        if is_skipped && last.steps.is_empty() {
            last.steps.extend(self.first_step(StepEnding::Skipped));
        } else if self.has_failed() && !last.has_failure() {
            let failed = StepEnding::Failed(self.cause());
            match last.steps.last_mut() {
                Some(step) => step.ending = failed,
                None => last.steps.extend(self.first_step(failed)),
            }
            last.before_failure = last.steps.is_empty().then(|| self.cause());
        }
        // Writers assume that a failure with retries left will be retried, so the last has none
        // left.
        let is_undefined = |step: &StepOutline| matches!(step.ending, StepEnding::Undefined);
        if self.has_failed() && !last.steps.iter().any(is_undefined) {
            last.retries_left = last.retries_left.map(|_| 0);
        }
        attempts
    }

    /// Says whether the trial is selected, but has no steps or is ignored for an undefined step.
    fn has_nothing_to_run(&self) -> bool {
        let is_ignored = |unbound: UnboundStep| unbound.then == WhenUnbound::Ignore;
        let has_nothing =
            |case: &Case| case.unbound_step().is_some_and(is_ignored) || case.steps().is_empty();
        !self.result.info.is_left_out && self.case.as_ref().is_some_and(has_nothing)
    }

    fn outline(&self, attempt: &AttemptResult, has_before_hook: bool) -> AttemptOutline {
        let failure_of = |is_wanted: &dyn Fn(HookKind) -> bool| {
            let mut hooks = attempt.failed_steps();
            let hook = hooks.find(|it| it.hook().is_some_and(|hook| is_wanted(hook.kind)))?;
            Some(hook.failure.as_ref()?.message.clone())
        };
        let allowed = match self.case.as_ref().map(|case| &*case.directives) {
            Some(Ok(directives)) => directives.attempts,
            _ => Attempts::One,
        };
        let has_run =
            |step: &&TestStepResult| step.status != Status::Skipped || step.failure.is_some();
        let mut steps: Vec<_> =
            attempt.steps.iter().filter(has_run).filter_map(|it| self.step(it)).collect();
        let mut before_failure = failure_of(&HookKind::is_before);
        // Without a `before` hook, cucumber-rs makes the world as a part of the first step.
        if !has_before_hook {
            steps.extend(
                before_failure.take().and_then(|it| self.first_step(StepEnding::Failed(it))),
            );
        }
        AttemptOutline {
            retries_left: match allowed {
                Attempts::UntilOnePasses(all) => Some(all.saturating_sub(attempt.number) as usize),
                Attempts::One | Attempts::AllMustPass(_) => None,
            },
            before_failure,
            steps,
            after_failure: failure_of(&|kind| !kind.is_before()),
        }
    }

    fn step(&self, result: &TestStepResult) -> Option<StepOutline> {
        let step = result.step()?;
        let unbound = self.case.as_ref().and_then(Case::unbound_step);
        let verdict =
            unbound.filter(|it| it.line == step.line).map(|UnboundStep { then, .. }| then);
        let ending = match (&result.failure, verdict) {
            (None, _) => StepEnding::Passed,
            (Some(it), Some(WhenUnbound::Fail)) if it.kind == FailureKind::Skipped => {
                StepEnding::Undefined
            }
            (Some(it), _) if it.kind == FailureKind::Skipped => StepEnding::Skipped,
            (Some(it), Some(_)) => StepEnding::Ambiguous(it.message.clone()),
            (Some(it), None) => StepEnding::Failed(it.message.clone()),
        };
        Some(StepOutline {
            line: step.line,
            text: step.text.clone(),
            ending,
            place: self.place_of_step(step.line),
            start: result.timing.map(|timing| timing.start),
            duration: result.timing.map(|timing| timing.duration).unwrap_or_default(),
            logs: result.logs.clone(),
        })
    }

    /// Returns the scenario's first step, which has not run, with `ending`.
    fn first_step(&self, ending: StepEnding) -> Option<StepOutline> {
        let step = self.case.as_ref()?.steps().into_iter().next()?.step;
        Some(StepOutline {
            line: step.line,
            text: step.text,
            ending,
            place: self.place_of_step(step.line),
            start: None,
            duration: Duration::ZERO,
            logs: Vec::new(),
        })
    }

    fn place_of_step(&self, line: usize) -> Option<Place> {
        let steps = &self.result.info.pickle.as_ref()?.steps;
        let [found] = &steps.iter().find(|it| it.step.line == line)?.matches[..] else {
            return None;
        };
        let definitions = &self.facts.run.suite.definitions;
        let definition = definitions.iter().find(|it| it.id == found.definition)?;
        self.facts.places.get(&definition.place).copied()
    }
}

impl AttemptOutline {
    fn has_failure(&self) -> bool {
        let has_failed =
            |it: &StepOutline| !matches!(it.ending, StepEnding::Passed | StepEnding::Skipped);
        let hooks = [&self.before_failure, &self.after_failure];
        hooks.iter().any(|failure| failure.is_some()) || self.steps.iter().any(has_failed)
    }
}

impl WriterFormat {
    /// Returns the report of `trials`, which are all of one run.
    pub fn report(self, trials: &[Arc<EndedTrial>]) -> Vec<u8> {
        let mut run =
            trials.first().map(|it| RunInfo::clone(&it.facts.run)).unwrap_or_else(empty_run);
        let mut results: Vec<_> = trials.iter().map(|trial| trial.result.clone()).collect();
        if trials.iter().any(|trial| trial.facts.is_under_nextest) {
            run = empty_run();
            results = vec![notice_of_nextest()];
        }
        run.trials = results.len();
        let start = results.iter().map(|it| it.timing.start).min().unwrap_or_else(SystemTime::now);
        let end = results.iter().map(|it| it.timing.end()).max().unwrap_or(start);
        let timing = Timing { start, duration: end.duration_since(start).unwrap_or_default() };

        let bytes = Arc::new(Mutex::new(Vec::new()));
        let memory = Destination::Memory(Arc::clone(&bytes));
        let reporters = match self {
            Self::Junit => Reporters::of(Junit::new(memory)),
            Self::CucumberJson => Reporters::of(CucumberJson::new(memory)),
            Self::Libtest => Reporters::of(Events::new(memory, false)),
        };
        // Nothing can fail in writing to memory.
        reporters.replay(&run, results, timing).ok();
        std::mem::take(&mut lock(&bytes))
    }
}

/// Returns the result that replaces the report under nextest.
///
/// Every process of a nextest run writes the same file. This result has a fixed time, so all
/// processes write the same bytes and their order does not matter.
fn notice_of_nextest() -> TrialResult {
    let Problem { message, help, .. } = no_writers_under_nextest();
    let name = format!("[no report: {}]", help.join(" "));
    let mut notice = TrialResult::new(TrialInfo { name, ..TrialInfo::default() });
    notice.timing = Timing { start: SystemTime::UNIX_EPOCH, duration: Duration::ZERO };
    notice.skip(message);
    notice
}

fn empty_run() -> RunInfo {
    let origin =
        Origin { start: SystemTime::UNIX_EPOCH, ..Origin::new(OriginKind::Run, String::new()) };
    RunInfo::new(SuiteInfo::empty(origin), 0)
}
