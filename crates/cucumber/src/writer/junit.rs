//! JUnit XML.

use std::io::Write;
use std::marker::PhantomData;

use gherkin_trials::unstable::WriterFormat;

use super::report::Report;
use super::{Needs, NonTransforming, Normalize, Told, Verbosity, Writer, discard};
use crate::cli::Colored;

/// The flags of [`JUnit`].
#[derive(clap::Args, Clone, Copy, Debug, Default)]
#[group(skip)]
pub struct Cli {
    /// With 1, show the world of a failure.
    #[arg(id = "junit-v", long = "junit-v", value_name = "0|1", global = true)]
    pub verbose: Option<u8>,
}

impl Colored for Cli {}

/// Writes the report of `--junit` when the run has ended.
#[derive(Clone, Debug)]
pub struct JUnit<W, Out: Write> {
    report: Report<Out>,
    verbosity: Verbosity,
    world: PhantomData<fn() -> W>,
}

impl<W, Out: Write> JUnit<W, Out> {
    /// Writes to `output`.
    pub fn new(output: Out, verbosity: impl Into<Verbosity>) -> Normalize<W, Self> {
        Normalize::new(Self::raw(output, verbosity))
    }

    /// Writes to `output`, with the no-op traits that one side of a [`Tee`](super::Tee) needs.
    pub fn for_tee(
        output: Out,
        verbosity: impl Into<Verbosity>,
    ) -> discard::Arbitrary<discard::Stats<Self>> {
        discard::Arbitrary::wrap(discard::Stats::wrap(Self::raw(output, verbosity)))
    }

    /// Writes to `output`, without any wrapper.
    pub fn raw(output: Out, verbosity: impl Into<Verbosity>) -> Self {
        let report = Report::new(WriterFormat::Junit, output);
        Self { report, verbosity: verbosity.into(), world: PhantomData }
    }

    /// Takes the verbosity of `cli`, if it has one.
    pub fn apply_cli(&mut self, cli: Cli) {
        self.verbosity = self.verbosity_with(cli);
    }

    fn verbosity_with(&self, cli: Cli) -> Verbosity {
        cli.verbose.map_or(self.verbosity, Verbosity::from)
    }
}

impl<W, Out: Write> Writer<W> for JUnit<W, Out> {
    type Cli = Cli;

    async fn handle_event(&mut self, event: Told<W>, _: &Cli) {
        self.report.take(&event);
    }

    fn add_needs(&self, cli: &Cli, needs: &mut Needs) {
        needs.shows_world |= self.verbosity_with(*cli).shows_world();
        self.report.add_needs(needs);
    }
}

impl<W, Out: Write> NonTransforming for JUnit<W, Out> {}
