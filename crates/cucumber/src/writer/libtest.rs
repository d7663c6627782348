//! libtest's JSON events, which editors read.

use std::io::{self, Stdout, Write};
use std::marker::PhantomData;

use gherkin_trials::unstable::WriterFormat;

use super::out::write_or_panic;
use super::report::Report;
use super::summarize::{Tally, stats_of_tally};
use super::{Arbitrary, Basic, Needs, NonTransforming, Normalize, Stats, Summarize, Summary};
use super::{Told, Writer};
use crate::cli::{Colored, Compose};

/// The flags of libtest that cucumber-rs shows to a suite. The engine acts on them in any case.
#[derive(clap::Args, Clone, Debug, Default)]
#[group(skip)]
pub struct Cli {
    /// With json, print libtest's events.
    // The whole path hides the `Option` from clap, so that nextest's `terse` can be `None`.
    #[arg(long, value_name = "FORMAT", default_value = "pretty", hide = true)]
    #[arg(value_parser = |name: &str| Ok::<_, String>((name == "json").then_some(Format::Json)))]
    pub format: std::option::Option<Format>,
    /// Show the steps of passes too.
    #[arg(long, hide = true)]
    pub show_output: bool,
    /// Show the time of each trial.
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "plain")]
    #[arg(hide = true)]
    pub report_time: Option<ReportTime>,
    /// Accepted, and needed for nothing.
    #[arg(short = 'Z', hide = true)]
    pub nightly: Option<String>,
}

impl Colored for Cli {}

/// The value of `--format`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One event on each line.
    Json,
}

/// The value of `--report-time`.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportTime {
    /// Times are shown.
    Plain,
    /// The same here.
    Colored,
}

/// What [`Libtest::or`] returns.
pub type Or<W, Wr> = super::Or<
    Wr,
    Normalize<W, Libtest<W>>,
    fn(&Told<W>, &Compose<<Wr as Writer<W>>::Cli, Cli>) -> bool,
>;

/// What [`Libtest::or_basic`] returns.
pub type OrBasic<W> = Or<W, Summary<W>>;

/// Writes the events of `--format json`, in which each scenario is a test.
#[derive(Clone, Debug)]
pub struct Libtest<W, Out: Write = Stdout> {
    report: Report<Out>,
    tally: Tally,
    world: PhantomData<fn() -> W>,
}

impl<W> Libtest<W> {
    /// Writes to standard output.
    pub fn stdout() -> Normalize<W, Self> {
        Self::new(io::stdout())
    }

    /// Writes to standard output under `--format json`, and otherwise leaves the run to `writer`.
    pub fn or<Wr: Writer<W>>(writer: Wr) -> Or<W, Wr> {
        super::Or::new(writer, Self::stdout(), |_, cli| cli.right.format.is_none())
    }

    /// As [`or`](Self::or), with the default writer.
    pub fn or_basic() -> OrBasic<W> {
        Self::or(Summarize::new(Basic::stdout()))
    }
}

impl<W, Out: Write> Libtest<W, Out> {
    /// Writes to `output`.
    pub fn new(output: Out) -> Normalize<W, Self> {
        Normalize::new(Self::raw(output))
    }

    /// Writes to `output`, without any wrapper.
    pub fn raw(output: Out) -> Self {
        let report = Report::new(WriterFormat::Libtest, output);
        Self { report, tally: Tally::default(), world: PhantomData }
    }

    fn tally(&self) -> &Tally {
        &self.tally
    }
}

impl<W, Out: Write> Writer<W> for Libtest<W, Out> {
    type Cli = Cli;

    async fn handle_event(&mut self, event: Told<W>, _: &Cli) {
        self.tally.count(&event);
        self.report.take(&event);
    }

    fn add_needs(&self, _: &Cli, needs: &mut Needs) {
        self.report.add_needs(needs);
    }
}

impl<W, V: AsRef<str>, Out: Write> Arbitrary<W, V> for Libtest<W, Out> {
    async fn write(&mut self, text: V) {
        write_or_panic(&mut self.report.output, format!("{}\n", text.as_ref()).as_bytes());
    }
}

impl<W, Out: Write> Stats<W> for Libtest<W, Out> {
    stats_of_tally!(tally);
}

impl<W, Out: Write> NonTransforming for Libtest<W, Out> {}
