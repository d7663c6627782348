//! The counts of a run.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Arbitrary, Needs, NonTransforming, Normalized, Told, Writer};
use super::{deref_to_writer, values_to_writer};
use crate::event::{self, Hook, OfScenario, Scenario, Step, StepError};

/// How many scenarios, or steps, ended in each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Those that passed.
    pub passed: usize,
    /// Those that were undefined, or called `skip`.
    pub skipped: usize,
    /// Those that failed in the last attempt.
    pub failed: usize,
    /// Those that failed in an earlier attempt.
    pub retried: usize,
}

impl Stats {
    /// All but the retries.
    pub const fn total(&self) -> usize {
        self.passed + self.skipped + self.failed
    }

    fn line(&self, noun: &str) -> String {
        let Self { passed, skipped, failed, retried } = self;
        format!("{noun}: {passed} passed; {failed} failed; {skipped} skipped; {retried} retried")
    }
}

/// A writer whose events are the ones that a summary should count.
pub trait Summarizable {}

impl<Wr: NonTransforming> Summarizable for Wr {}

/// Counts the events that it passes on, and ends the writer's text with the counts.
#[derive(Clone, Debug)]
pub struct Summarize<Wr> {
    writer: Wr,
    tally: Tally,
    unread: UnreadFailure,
}

impl<Wr> Summarize<Wr> {
    /// Wraps `writer`.
    pub fn new(writer: Wr) -> Self {
        Self { writer, tally: Tally::default(), unread: UnreadFailure::default() }
    }

    /// The counts of scenarios. A property is one.
    pub fn scenarios_stats(&self) -> &Stats {
        &self.read().scenarios
    }

    /// The counts of steps.
    pub fn steps_stats(&self) -> &Stats {
        &self.read().steps
    }

    fn read(&self) -> &Tally {
        self.unread.0.store(false, Relaxed);
        &self.tally
    }
}

deref_to_writer!(Summarize<Wr>);

impl<Wr> From<Wr> for Summarize<Wr> {
    fn from(writer: Wr) -> Self {
        Self::new(writer)
    }
}

impl<W, Wr: Arbitrary<W, String>> Writer<W> for Summarize<Wr> {
    type Cli = Wr::Cli;

    async fn handle_event(&mut self, event: Told<W>, cli: &Self::Cli) {
        let was_finished = self.tally.is_finished;
        self.tally.count(&event);
        self.writer.handle_event(event, cli).await;
        if was_finished || !self.tally.is_finished {
            return;
        }
        self.unread.0.store(self.tally.has_failed(), Relaxed);
        let mut needs = Needs::default();
        self.writer.add_needs(cli, &mut needs);
        // The engine prints its own total on the console, so only other outputs get this summary.
        if needs.has_own_text {
            self.writer.write(self.tally.summary()).await;
        }
    }

    fn add_needs<'a>(&'a self, cli: &Self::Cli, needs: &mut Needs<'a>) {
        needs.has_summary = true;
        self.writer.add_needs(cli, needs);
    }
}

impl<W, V, Wr: Arbitrary<W, V>> Arbitrary<W, V> for Summarize<Wr>
where
    Self: Writer<W>,
{
    values_to_writer!();
}

/// Writes the methods of [`Stats`](super::Stats) that read the [`Tally`] which `$tally` returns.
macro_rules! stats_of_tally {
    ($tally:ident) => {
        fn passed_steps(&self) -> usize {
            self.$tally().steps.passed
        }

        fn skipped_steps(&self) -> usize {
            self.$tally().steps.skipped
        }

        fn failed_steps(&self) -> usize {
            self.$tally().steps.failed
        }

        fn retried_steps(&self) -> usize {
            self.$tally().steps.retried
        }

        fn parsing_errors(&self) -> usize {
            self.$tally().unreadable
        }

        fn hook_errors(&self) -> usize {
            self.$tally().failed_hooks
        }
    };
}

pub(super) use stats_of_tally;

impl<W, Wr> super::Stats<W> for Summarize<Wr>
where
    Self: Writer<W>,
{
    stats_of_tally!(read);
}

impl<Wr: Normalized> Normalized for Summarize<Wr> {}

impl<Wr: NonTransforming> NonTransforming for Summarize<Wr> {}

#[derive(Clone, Debug, Default)]
pub(super) struct Tally {
    scenarios: Stats,
    pub steps: Stats,
    pub failed_hooks: usize,
    pub unreadable: usize,
    /// How the attempt under way has gone so far.
    attempt: Verdict,
    /// The run has finished, so any further event is a repeat.
    is_finished: bool,
}

/// Of two verdicts in one attempt, the later variant wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    #[default]
    Passed,
    Skipped,
    Retried,
    Failed,
}

impl Tally {
    pub fn count<W>(&mut self, told: &Told<W>) {
        match told.as_deref() {
            _ if self.is_finished => {}
            Err(_) => self.unreadable += 1,
            Ok(event::Cucumber::Finished) => self.is_finished = true,
            Ok(event) => event.of_scenario().into_iter().for_each(|it| self.count_of_scenario(it)),
        }
    }

    fn count_of_scenario<W>(&mut self, OfScenario { event, retries, .. }: OfScenario<W>) {
        let is_retried = retries.is_some_and(|retries| retries.left > 0);
        let failure = if is_retried { Verdict::Retried } else { Verdict::Failed };
        let verdict = match event {
            Scenario::Hook(_, Hook::Failed(..)) => {
                self.failed_hooks += 1;
                failure
            }
            Scenario::Background(_, step) | Scenario::Step(_, step) => {
                let verdict = match step {
                    Step::Started => return,
                    Step::Passed(..) => Verdict::Passed,
                    Step::Skipped => Verdict::Skipped,
                    Step::Failed(.., StepError::NotFound) => Verdict::Failed,
                    Step::Failed(..) => failure,
                };
                verdict.add_to(&mut self.steps);
                verdict
            }
            Scenario::Finished => {
                let verdict = std::mem::take(&mut self.attempt);
                // A scenario counts as retried once, however often it is.
                if verdict != Verdict::Retried || retries.is_some_and(|it| it.current == 0) {
                    verdict.add_to(&mut self.scenarios);
                }
                return;
            }
            _ => return,
        };
        self.attempt = self.attempt.max(verdict);
    }

    fn has_failed(&self) -> bool {
        self.steps.failed + self.failed_hooks + self.unreadable > 0
    }

    fn summary(&self) -> String {
        let errors =
            format!("errors: {} in hooks; {} in files", self.failed_hooks, self.unreadable);
        [self.scenarios.line("scenarios"), self.steps.line("steps"), errors].join("\n")
    }
}

impl Verdict {
    fn add_to(self, stats: &mut Stats) {
        match self {
            Self::Passed => stats.passed += 1,
            Self::Skipped => stats.skipped += 1,
            Self::Retried => stats.retried += 1,
            Self::Failed => stats.failed += 1,
        }
    }
}

pub(crate) fn warn_of_unread_failure() {
    eprintln!(
        "warning: the run failed, but nothing read its result, so `cargo test` may pass\n  \
         help: call `run_and_exit` in place of `run`, on a writer that is `summarized`"
    );
}

/// Warns when dropped if the run failed and nothing read the counts. This is a separate type, since
/// a `Drop` on the writer would keep its output borrowed for longer than under cucumber-rs.
#[derive(Debug, Default)]
struct UnreadFailure(AtomicBool);

impl Clone for UnreadFailure {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Drop for UnreadFailure {
    fn drop(&mut self) {
        if *self.0.get_mut() {
            warn_of_unread_failure();
        }
    }
}
