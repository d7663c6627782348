//! The wrappers with which cucumber-rs puts events in order. Here events are always in order, so
//! they change nothing.

use std::marker::PhantomData;

use super::{Arbitrary, NonTransforming, Stats, Writer};
use super::{deref_to_writer, events_to_writer, stats_of, values_to_writer};

/// A writer that needs nothing to put its events in order.
pub trait Normalized {}

/// Makes a writer [`Normalized`].
#[derive(Debug)]
pub struct Normalize<W, Wr> {
    writer: Wr,
    world: PhantomData<fn() -> W>,
}

impl<W, Wr> Normalize<W, Wr> {
    /// Wraps `writer`.
    pub const fn new(writer: Wr) -> Self {
        Self { writer, world: PhantomData }
    }
}

deref_to_writer!(Normalize<W, Wr>);

impl<W, Wr: Clone> Clone for Normalize<W, Wr> {
    fn clone(&self) -> Self {
        Self::new(self.writer.clone())
    }
}

impl<W, Wr: Writer<W>> Writer<W> for Normalize<W, Wr> {
    events_to_writer!();
}

impl<W, V, Wr: Arbitrary<W, V>> Arbitrary<W, V> for Normalize<W, Wr> {
    values_to_writer!();
}

impl<W, Wr: Stats<W>> Stats<W> for Normalize<W, Wr> {
    stats_of!(writer);
}

impl<W, Wr> Normalized for Normalize<W, Wr> {}

impl<W, Wr: NonTransforming> NonTransforming for Normalize<W, Wr> {}

/// Declares a writer to be [`Normalized`].
#[derive(Clone, Copy, Debug)]
pub struct AssertNormalized<Wr> {
    writer: Wr,
}

impl<Wr> AssertNormalized<Wr> {
    /// Wraps `writer`.
    pub const fn new(writer: Wr) -> Self {
        Self { writer }
    }
}

deref_to_writer!(AssertNormalized<Wr>);

impl<W, Wr: Writer<W>> Writer<W> for AssertNormalized<Wr> {
    events_to_writer!();
}

impl<W, V, Wr: Arbitrary<W, V>> Arbitrary<W, V> for AssertNormalized<Wr> {
    values_to_writer!();
}

impl<W, Wr: Stats<W>> Stats<W> for AssertNormalized<Wr> {
    stats_of!(writer);
}

impl<Wr> Normalized for AssertNormalized<Wr> {}

impl<Wr: NonTransforming> NonTransforming for AssertNormalized<Wr> {}
