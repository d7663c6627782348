//! One of two writers.

use super::{Needs, NonTransforming, Normalized, Stats, Told, Writer, stats_of};
use crate::cli::Compose;

/// Gives each event to one of two writers. Its counts are the sums of theirs.
#[derive(Clone, Copy, Debug)]
pub struct Or<L, R, F> {
    left: L,
    right: R,
    is_for_left: F,
}

impl<L, R, F> Or<L, R, F> {
    /// `is_for_left` is asked with each event and the options of both writers.
    pub const fn new(left: L, right: R, is_for_left: F) -> Self {
        Self { left, right, is_for_left }
    }

    /// Returns the first writer.
    pub const fn left_writer(&self) -> &L {
        &self.left
    }

    /// Returns the second writer.
    pub const fn right_writer(&self) -> &R {
        &self.right
    }
}

impl<W, L: Writer<W>, R: Writer<W>, F> Writer<W> for Or<L, R, F>
where
    F: FnMut(&Told<W>, &Compose<L::Cli, R::Cli>) -> bool,
{
    type Cli = Compose<L::Cli, R::Cli>;

    async fn handle_event(&mut self, event: Told<W>, cli: &Self::Cli) {
        if (self.is_for_left)(&event, cli) {
            self.left.handle_event(event, &cli.left).await;
        } else {
            self.right.handle_event(event, &cli.right).await;
        }
    }

    fn add_needs<'a>(&'a self, cli: &Self::Cli, needs: &mut Needs<'a>) {
        // Either writer may get no event at all, so neither can claim standard output.
        let format_of_stdout = needs.format_of_stdout;
        self.left.add_needs(&cli.left, needs);
        self.right.add_needs(&cli.right, needs);
        needs.format_of_stdout = format_of_stdout;
    }
}

impl<W, L: Stats<W>, R: Stats<W>, F> Stats<W> for Or<L, R, F>
where
    Self: Writer<W>,
{
    stats_of!(left, right => usize::saturating_add);
}

impl<L: Normalized, R: Normalized, F> Normalized for Or<L, R, F> {}

impl<L: NonTransforming, R: NonTransforming, F> NonTransforming for Or<L, R, F> {}
