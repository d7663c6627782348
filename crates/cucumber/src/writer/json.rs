//! Cucumber JSON.

use std::io::Write;

use gherkin_trials::unstable::WriterFormat;

use super::report::Report;
use super::{Needs, NonTransforming, Normalize, Told, Writer, discard};
use crate::cli;

/// Writes the report of `--cucumber-json` when the run has ended.
#[derive(Clone, Debug)]
pub struct Json<Out: Write>(Report<Out>);

impl<Out: Write> Json<Out> {
    /// Writes to `output`.
    pub fn new<W>(output: Out) -> Normalize<W, Self> {
        Normalize::new(Self::raw(output))
    }

    /// Writes to `output`, with the no-op traits that one side of a [`Tee`](super::Tee) needs.
    pub fn for_tee(output: Out) -> discard::Arbitrary<discard::Stats<Self>> {
        discard::Arbitrary::wrap(discard::Stats::wrap(Self::raw(output)))
    }

    /// Writes to `output`, without any wrapper.
    pub const fn raw(output: Out) -> Self {
        Self(Report::new(WriterFormat::CucumberJson, output))
    }
}

impl<W, Out: Write> Writer<W> for Json<Out> {
    type Cli = cli::Empty;

    async fn handle_event(&mut self, event: Told<W>, _: &Self::Cli) {
        self.0.take(&event);
    }

    fn add_needs(&self, _: &Self::Cli, needs: &mut Needs) {
        self.0.add_needs(needs);
    }
}

impl<Out: Write> NonTransforming for Json<Out> {}
