//! What the writers of whole reports share: they collect results, and the engine writes them.

use std::fmt::{self, Debug};
use std::io::Write;
use std::sync::Arc;

use gherkin_trials::unstable::{EndedTrial, WriterFormat};

use super::needs::is_stdout;
use super::out::write_or_panic;
use super::{Needs, Told};
use crate::event::{self, Scenario};

#[derive(Clone)]
pub(super) struct Report<Out> {
    format: WriterFormat,
    pub output: Out,
    /// This is `None` once the report is written.
    trials: Option<Vec<Arc<EndedTrial>>>,
}

impl<Out: Write> Report<Out> {
    pub const fn new(format: WriterFormat, output: Out) -> Self {
        Self { format, output, trials: Some(Vec::new()) }
    }

    pub fn add_needs(&self, needs: &mut Needs) {
        if is_stdout::<Out>() {
            // Only the engine can keep its console and the steps' prints out of the report.
            needs.format_of_stdout = Some(self.format);
        }
        // The engine prints libtest's events in every process, so nextest loses none of them.
        needs.has_report |= !is_stdout::<Out>() || self.format != WriterFormat::Libtest;
    }

    pub fn take<W>(&mut self, told: &Told<W>) {
        let Some(trials) = &mut self.trials else { return };
        // Each attempt of a scenario carries the same result.
        let is_new = |new: &&Arc<_>| trials.last().is_none_or(|last| !Arc::ptr_eq(last, new));
        trials.extend(ended_trial(told).filter(is_new).cloned());
        if !matches!(told.as_deref(), Ok(event::Cucumber::Finished)) {
            return;
        }
        if !(is_stdout::<Out>() && gherkin_trials::unstable::is_stdout_for_programs()) {
            write_or_panic(&mut self.output, &self.format.report(trials));
        }
        self.trials = None;
    }
}

/// Returns the result of the scenario whose attempt the event ends, or of the unreadable file.
pub(super) fn ended_trial<W>(told: &Told<W>) -> Option<&Arc<EndedTrial>> {
    match told {
        Ok(event) => {
            let end = event.of_scenario().filter(|it| matches!(it.event, Scenario::Finished))?;
            end.scenario.trial.as_ref()
        }
        Err(error) => error.trial(),
    }
}

impl<Out> Debug for Report<Out> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Report").field("format", &self.format).finish_non_exhaustive()
    }
}
