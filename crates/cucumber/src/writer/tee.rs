//! Sends the events of a run to two writers.

use super::{Arbitrary, Needs, NonTransforming, Normalized, Stats, Told, Writer, stats_of};
use crate::cli::Compose;

/// Gives every event to both writers. Each of its counts is the greater of theirs.
#[derive(Clone, Copy, Debug)]
pub struct Tee<L, R> {
    left: L,
    right: R,
}

impl<L, R> Tee<L, R> {
    /// Joins two writers.
    pub const fn new(left: L, right: R) -> Self {
        Self { left, right }
    }
}

impl<W, L: Writer<W>, R: Writer<W>> Writer<W> for Tee<L, R> {
    type Cli = Compose<L::Cli, R::Cli>;

    async fn handle_event(&mut self, event: Told<W>, cli: &Self::Cli) {
        self.left.handle_event(event.clone(), &cli.left).await;
        self.right.handle_event(event, &cli.right).await;
    }

    fn add_needs<'a>(&'a self, cli: &Self::Cli, needs: &mut Needs<'a>) {
        self.left.add_needs(&cli.left, needs);
        self.right.add_needs(&cli.right, needs);
    }
}

impl<W, V: Clone, L: Arbitrary<W, V>, R: Arbitrary<W, V>> Arbitrary<W, V> for Tee<L, R> {
    async fn write(&mut self, value: V) {
        self.left.write(value.clone()).await;
        self.right.write(value).await;
    }
}

impl<W, L: Stats<W>, R: Stats<W>> Stats<W> for Tee<L, R> {
    stats_of!(left, right => usize::max);
}

impl<L: Normalized, R: Normalized> Normalized for Tee<L, R> {}

impl<L: NonTransforming, R: NonTransforming> NonTransforming for Tee<L, R> {}
