//! Translates the engine's results into cucumber-rs's events.

use std::mem;
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

use gherkin_trials::unstable::{AttemptOutline, Census, EndedTrial, StepEnding, StepOutline};
use regex::{CaptureLocations, Regex};

use crate::event::{self, Event, Hook, HookType, Location, Retries, Scenario, Source, Step};
use crate::event::{StepError, info};
use crate::parser;
use crate::stage::Shared;
use crate::tree::Branch;
use crate::writer::Told;

static NO_CAPTURES: LazyLock<CaptureLocations> =
    LazyLock::new(|| Regex::new("").expect("the pattern is valid").capture_locations());

pub struct Narrator<'a, W> {
    shared: &'a Shared<W>,
    /// The feature and the rule that have started and not finished.
    feature: Option<Source<gherkin::Feature>>,
    rule: Option<Source<gherkin::Rule>>,
    /// The time of the next event.
    clock: SystemTime,
    told: Vec<Told<W>>,
}

impl<'a, W> Narrator<'a, W> {
    pub fn new(shared: &'a Shared<W>) -> Self {
        Self { shared, feature: None, rule: None, clock: SystemTime::now(), told: Vec::new() }
    }

    pub fn start(&mut self, census: Census) -> Vec<Told<W>> {
        let Census { features, rules, scenarios, steps, unreadable: parser_errors } = census;
        self.tell(event::Cucumber::Started);
        self.tell(event::Cucumber::ParsingFinished {
            features,
            rules,
            scenarios,
            steps,
            parser_errors,
        });
        mem::take(&mut self.told)
    }

    pub fn trial(&mut self, trial: EndedTrial) -> Vec<Told<W>> {
        let trial = Arc::new(trial);
        match trial.scenario() {
            Some(scenario) => self.scenario(&scenario, &trial),
            None if trial.has_failed() => self.told.push(Err(parser::Error::of_trial(trial))),
            None => {}
        }
        mem::take(&mut self.told)
    }

    pub fn finish(&mut self) -> Vec<Told<W>> {
        self.leave_feature();
        self.clock = SystemTime::now();
        self.tell(event::Cucumber::Finished);
        mem::take(&mut self.told)
    }

    fn tell(&mut self, value: event::Cucumber<W>) {
        self.told.push(Ok(Event { at: self.clock, value }));
    }

    fn tell_of_feature(&mut self, event: event::Feature<W>) {
        if let Some(feature) = self.feature.clone() {
            self.tell(event::Cucumber::Feature(feature, event));
        }
    }

    fn leave_rule(&mut self) {
        if let Some(rule) = self.rule.take() {
            self.tell_of_feature(event::Feature::Rule(rule, event::Rule::Finished));
        }
    }

    fn leave_feature(&mut self) {
        self.leave_rule();
        self.tell_of_feature(event::Feature::Finished);
    }

    /// Finishes the feature and the rule that `branch` is not in, and starts those that it is in.
    fn enter(&mut self, branch: &Branch, start: SystemTime) {
        let feature = Source::from(Arc::clone(&branch.feature));
        let is_new_feature = self.feature.as_ref() != Some(&feature);
        if is_new_feature {
            self.leave_feature();
        } else if self.rule.as_ref().map(|it| it.position) != branch.rule().map(|it| it.position) {
            self.leave_rule();
        }
        self.clock = start;
        if is_new_feature {
            self.feature = Some(feature);
            self.tell_of_feature(event::Feature::Started);
        }
        if let (None, Some(rule)) = (&self.rule, branch.rule()) {
            let rule = self.rule.insert(Source::new(rule.clone())).clone();
            self.tell_of_feature(event::Feature::Rule(rule, event::Rule::Started));
        }
    }

    fn scenario(&mut self, scenario: &gherkin_trials::Scenario, trial: &Arc<EndedTrial>) {
        let attempts = trial.attempts(self.shared.before.is_some());
        if attempts.is_empty() {
            return;
        }
        let branch = self.shared.features.branch(scenario);
        self.enter(&branch, trial.start());
        let source = Source::with_trial(branch.scenario.clone(), Arc::clone(trial));
        let last = attempts.len() - 1;
        for (current, attempt) in attempts.into_iter().enumerate() {
            let retries = attempt.retries_left.map(|left| Retries { current, left });
            let mut events = Attempt { clock: self.clock, events: Vec::new(), branch: &branch };
            events.tell_all(attempt, self.shared);
            if current == last {
                events.clock = events.clock.max(trial.end());
            }
            events.tell(Scenario::Finished);
            for Event { at, value } in events.events {
                self.clock = at;
                let (rule, event) = (self.rule.clone(), value.with_retries(retries));
                let feature = Arc::clone(&branch.feature);
                self.tell(event::Cucumber::scenario(feature, rule, source.clone(), event));
            }
        }
    }
}

/// Collects the events of one attempt. Its clock never goes back, since writers subtract times.
struct Attempt<'a, W> {
    branch: &'a Branch,
    clock: SystemTime,
    events: Vec<Event<Scenario<W>>>,
}

impl<W> Attempt<'_, W> {
    fn tell(&mut self, value: Scenario<W>) {
        self.events.push(Event { at: self.clock, value });
    }

    fn tell_all(&mut self, attempt: AttemptOutline, shared: &Shared<W>) {
        self.tell(Scenario::Started);
        self.hook(HookType::Before, shared.before.is_some(), attempt.before_failure);
        attempt.steps.into_iter().for_each(|step| self.step(step));
        self.hook(HookType::After, shared.after.is_some(), attempt.after_failure);
    }

    /// Emits a hook's events. Failures of other code, such as a deferred clean-up, count as the
    /// hook's.
    fn hook(&mut self, hook: HookType, is_set: bool, failure: Option<String>) {
        if is_set || failure.is_some() {
            self.tell(Scenario::Hook(hook, Hook::Started));
            let ending = failure.map_or(Hook::Passed, |cause| Hook::Failed(None, info(&cause)));
            self.tell(Scenario::Hook(hook, ending));
        }
    }

    fn step(&mut self, outline: StepOutline) {
        let Some((step, is_of_background)) = self.branch.step_on(outline.line) else { return };
        let step = Source::new(gherkin::Step { value: outline.text, ..step.clone() });
        let event = if is_of_background { Scenario::Background } else { Scenario::Step };
        self.clock = self.clock.max(outline.start.unwrap_or(self.clock));
        self.tell(event(step.clone(), Step::Started));
        outline.logs.into_iter().for_each(|line| self.tell(Scenario::Log(line + "\n")));
        self.clock += outline.duration;
        let place = outline.place.map(Location::of);
        let failed = |error| Step::Failed(None, place, None, error);
        let ending = match outline.ending {
            StepEnding::Passed => Step::Passed(NO_CAPTURES.clone(), place),
            StepEnding::Skipped => Step::Skipped,
            StepEnding::Undefined => failed(StepError::NotFound),
            StepEnding::Ambiguous(definitions) => failed(StepError::AmbiguousMatch(definitions)),
            StepEnding::Failed(message) => failed(StepError::Panic(info(&message))),
        };
        self.tell(event(step, ending));
    }
}
