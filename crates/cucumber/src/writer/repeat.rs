//! Shows some events again when the run has ended.

use super::{Arbitrary, Needs, Normalized, Stats, Summarizable, Told, Writer};
use super::{deref_to_writer, stats_of, values_to_writer};
use crate::{Event, event, parser};

/// A function that chooses the events to repeat.
pub type FilterEvent<W> = fn(&parser::Result<Event<event::Cucumber<W>>>) -> bool;

/// Gives a writer some of its events again, after [`Finished`](event::Cucumber::Finished).
#[derive(Clone, Debug)]
pub struct Repeat<W, Wr, F = FilterEvent<W>> {
    pub(crate) writer: Wr,
    filter: F,
    kept: Vec<Told<W>>,
}

impl<W, Wr, F> Repeat<W, Wr, F> {
    /// Repeats the events that `filter` chooses.
    pub const fn new(writer: Wr, filter: F) -> Self {
        Self { writer, filter, kept: Vec::new() }
    }
}

impl<W, Wr> Repeat<W, Wr> {
    /// Repeats the steps that were skipped.
    pub fn skipped(writer: Wr) -> Self {
        Self::new(writer, |told| {
            told.as_ref().is_ok_and(|it| it.of_scenario().is_some_and(|it| it.event.is_skip()))
        })
    }

    /// Repeats the steps and hooks that failed, and the files that could not be read.
    pub fn failed(writer: Wr) -> Self {
        Self::new(writer, is_failure)
    }
}

pub(crate) fn is_failure<W>(told: &Told<W>) -> bool {
    told.as_ref().map_or(true, |it| it.of_scenario().is_some_and(|it| it.event.is_failure()))
}

deref_to_writer!(Repeat<W, Wr, F>);

impl<W, Wr: Writer<W>, F: Fn(&Told<W>) -> bool> Writer<W> for Repeat<W, Wr, F> {
    type Cli = Wr::Cli;

    async fn handle_event(&mut self, event: Told<W>, cli: &Self::Cli) {
        if (self.filter)(&event) {
            self.kept.push(event.clone());
        }
        let is_the_end = matches!(event.as_deref(), Ok(event::Cucumber::Finished));
        self.writer.handle_event(event, cli).await;
        if is_the_end {
            for event in std::mem::take(&mut self.kept) {
                self.writer.handle_event(event, cli).await;
            }
        }
    }

    fn add_needs<'a>(&'a self, cli: &Self::Cli, needs: &mut Needs<'a>) {
        needs.repeats_any_event = true;
        self.writer.add_needs(cli, needs);
    }
}

impl<W, V, Wr: Arbitrary<W, V>, F: Fn(&Told<W>) -> bool> Arbitrary<W, V> for Repeat<W, Wr, F> {
    values_to_writer!();
}

impl<W, Wr: Stats<W>, F: Fn(&Told<W>) -> bool> Stats<W> for Repeat<W, Wr, F> {
    stats_of!(writer);
}

impl<W, Wr: Normalized, F> Normalized for Repeat<W, Wr, F> {}

impl<W, Wr, F> Summarizable for Repeat<W, Wr, F> {}
