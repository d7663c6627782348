//! Counts the samples that did not fail, and says whether they prove enough.

use super::columns::column_problem;
use super::distribution::{Distribution, Shortfall};
use super::prepared::PreparedProperty;
use super::run_sample::SampleRunner;
use crate::diagnostic::Problem;
use crate::plan::PropertySettings;
use crate::result::{AttemptResult, CommandCount};
use crate::run::{Run, Stage};

/// Stands for a sample that passed or was discarded. It is `None` for a pass with nothing to
/// report.
pub(crate) struct Survivor(Option<Box<Details>>);

struct Details {
    run: Run,
    /// Each command of its sequences, and whether it ran.
    commands: Vec<(usize, bool)>,
    has_concurrent_observations: bool,
    redraws: (u32, usize),
    attempts: Vec<AttemptResult>,
}

impl Survivor {
    /// `run` is the last run of `runner`, and `redraws` are those that the sampler needed for it.
    pub fn of(runner: &SampleRunner, mut run: Run, redraws: (u32, usize)) -> Self {
        let SampleRunner { property, script, .. } = runner;
        let is_shown = runner.runner.is_detailed();
        let trace = &mut run.trace;
        let is_plain = run.attempts == 1 && redraws.0 == 0 && script.groups.len() == 1;
        let has_labels = !(trace.labels.is_empty() && trace.coverage.is_empty());
        if is_plain && !is_shown && !has_labels && trace.failure.is_none() {
            return Self(None);
        }
        (trace.attachments, trace.logs) = Default::default();
        let groups = script.groups.iter().enumerate();
        let commands = groups
            .filter_map(|(index, it)| Some((it.command?, !trace.skipped_groups.contains(&index))));
        let commands = commands.collect();
        let race_start = script.race.as_ref().map_or(usize::MAX, |race| race.groups().start);
        let is_raced = |stage: &Stage| stage.position().is_some_and(|at| at.group >= race_start);
        let has_concurrent_observations =
            trace.observations.iter().any(|(stage, _)| is_raced(stage));
        let attempts = is_shown.then(|| run.results(&property.bound, &script.as_run(&run.trace)));
        let attempts = attempts.unwrap_or_default();
        Self(Some(Box::new(Details {
            run,
            commands,
            has_concurrent_observations,
            redraws,
            attempts,
        })))
    }
}

#[derive(Default)]
pub(crate) struct Tally {
    pub passed: u64,
    pub discarded: u64,
    /// Under `--keep-going`, the samples that failed.
    pub failed: u64,
    pub retried: u64,
    pub distribution: Distribution,
    pub commands: Vec<CommandCount>,
    /// The steps of the passing sample that reports show.
    pub attempts: Vec<AttemptResult>,
    has_concurrent_observations: bool,
    /// How many draws met an empty range, and in which column last.
    redraws: (u64, usize),
}

impl Tally {
    pub fn new(property: &PreparedProperty) -> Self {
        let commands = property.machine.iter().flat_map(|machine| &machine.commands);
        let commands = commands.map(|command| {
            let step = &property.bound.steps[command.steps[0]].planned.step;
            CommandCount { text: format!("{}{}", step.spelling, step.text), ran: 0, skipped: 0 }
        });
        Self { commands: commands.collect(), ..Self::default() }
    }

    pub fn count(&mut self, Survivor(details): Survivor) {
        let Some(mut details) = details else {
            self.passed += 1;
            return;
        };
        if let (redraws @ 1.., column) = details.redraws {
            self.redraws = (self.redraws.0 + u64::from(redraws), column);
        }
        if details.run.trace.is_discarded() {
            self.discarded += 1;
            return;
        }
        self.passed += 1;
        self.retried += u64::from(!details.run.retried.is_empty());
        self.distribution.add(&mut details.run.trace);
        self.has_concurrent_observations |= details.has_concurrent_observations;
        if !details.attempts.is_empty() {
            self.attempts = details.attempts;
        }
        for (command, has_run) in details.commands {
            self.commands[command].ran += u64::from(has_run);
            self.commands[command].skipped += u64::from(!has_run);
        }
    }

    pub fn has_given_up(&self, settings: &PropertySettings) -> bool {
        let allowed = || settings.max_discarded.unwrap_or(settings.samples.saturating_mul(5));
        self.discarded > 0 && self.discarded > allowed()
    }

    /// Returns a warning if at least a third of the draws met an empty range.
    pub fn empty_ranges(&self, property: &PreparedProperty) -> Option<Problem> {
        let (redraws, column) = self.redraws;
        let samples = self.passed + self.discarded;
        if redraws < samples.max(30) / 2 {
            return None;
        }
        let cause = format!("had an empty range in {redraws} of {} draws", redraws + samples);
        let help = "such a sample is drawn again; change the columns that it depends on";
        Some(column_problem(&property.case, column, &cause).help(help))
    }

    /// Returns the reasons why a batch proves too little, although no sample failed.
    pub fn gaps(&self, property: &PreparedProperty, settings: &PropertySettings) -> Vec<Problem> {
        let Self { passed, discarded, .. } = self;
        if self.has_given_up(settings) {
            let message = format!(
                "gave up after {discarded} discarded samples, with {passed} of {} passed",
                settings.samples
            );
            let help =
                "narrow the generators so that `assume` holds more often, or raise `maxDiscarded`";
            return vec![property.problem(message).help(help)];
        }
        let uncovered = |Shortfall { label, count, percent }| {
            let message = format!(
                "`{label}` must cover {percent}% of the samples, but {count} of {passed} reached it"
            );
            property.problem(message).help("change the generators so that they reach this case")
        };
        let mut gaps: Vec<_> = self.distribution.shortfalls(*passed).map(uncovered).collect();
        let Some(machine) = &property.machine else { return gaps };
        let commands = machine.commands.iter().zip(&self.commands);
        for (command, _) in commands.filter(|(_, count)| count.ran == 0) {
            let line = property.bound.steps[command.steps[0]].planned.step.line;
            let message = format!("this command never ran in {passed} samples");
            let mut problem = property.case.document.source.problem(line, message);
            for pool in command.fields.iter().flat_map(|field| field.domain.pools()) {
                let help = format!("if no step calls `produce({pool:?}, ...)`, have one do so");
                problem = problem.help(help);
            }
            gaps.push(problem.help("loosen its precondition, or raise `max` or `samples`"));
        }
        let has_checks = !machine.invariants.is_empty()
            || machine.commands.iter().any(|command| command.steps.len() > 1);
        if machine.threads() > 1 && !self.has_concurrent_observations && !has_checks {
            let message = "no concurrent step observed anything, so no race could show";
            let help = "call `observe(value)` in the steps with what the system answered";
            gaps.push(property.problem(message.into()).help(help));
        }
        gaps
    }
}
