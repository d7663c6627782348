//! The methods that wrap one writer in another.

use gherkin::{Feature, Rule, Scenario};

use super::{AssertNormalized, FailOnSkipped, Normalize, Repeat, Summarize, Tee, Writer, discard};
use crate::{Event, event, parser};

/// Wraps any writer in another.
pub trait Ext: Sized {
    /// See [`AssertNormalized`].
    fn assert_normalized(self) -> AssertNormalized<Self> {
        AssertNormalized::new(self)
    }

    /// See [`Normalize`].
    fn normalized<W>(self) -> Normalize<W, Self> {
        Normalize::new(self)
    }

    /// See [`Summarize`].
    fn summarized(self) -> Summarize<Self> {
        Summarize::new(self)
    }

    /// See [`FailOnSkipped::new`].
    fn fail_on_skipped(self) -> FailOnSkipped<Self> {
        FailOnSkipped::new(self)
    }

    /// See [`FailOnSkipped::with`].
    fn fail_on_skipped_with<F>(self, fails: F) -> FailOnSkipped<Self, F>
    where
        F: Fn(&Feature, Option<&Rule>, &Scenario) -> bool,
    {
        FailOnSkipped::with(self, fails)
    }

    /// See [`Repeat::skipped`].
    fn repeat_skipped<W>(self) -> Repeat<W, Self> {
        Repeat::skipped(self)
    }

    /// See [`Repeat::failed`].
    fn repeat_failed<W>(self) -> Repeat<W, Self> {
        Repeat::failed(self)
    }

    /// See [`Repeat::new`].
    fn repeat_if<W, F>(self, filter: F) -> Repeat<W, Self, F>
    where
        F: Fn(&parser::Result<Event<event::Cucumber<W>>>) -> bool,
    {
        Repeat::new(self, filter)
    }

    /// See [`Tee`].
    fn tee<W, Wr: Writer<W>>(self, other: Wr) -> Tee<Self, Wr> {
        Tee::new(self, other)
    }

    /// See [`discard::Arbitrary`].
    fn discard_arbitrary_writes(self) -> discard::Arbitrary<Self> {
        discard::Arbitrary::wrap(self)
    }

    /// See [`discard::Stats`].
    fn discard_stats_writes(self) -> discard::Stats<Self> {
        discard::Stats::wrap(self)
    }
}

impl<T> Ext for T {}
