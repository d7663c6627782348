//! Writes human-readable text.

use std::io::{self, Stdout, Write};
use std::ops::{Deref, DerefMut};
use std::str::FromStr;

use gherkin_trials::unstable::is_stdout_for_programs;

use super::needs::is_stdout;
use super::out::write_or_panic;
use super::report::ended_trial;
use super::{Arbitrary, Needs, NonTransforming, Normalize, Told, Verbosity, Writer};
use crate::cli::Colored;
use crate::event::{self, Source, Step};

/// The flags of [`Basic`].
#[derive(clap::Args, Clone, Copy, Debug, Default)]
#[group(skip)]
pub struct Cli {
    /// Show the steps of passes too; -vv also shows the world of a failure.
    #[arg(short, action = clap::ArgAction::Count, global = true)]
    pub verbose: u8,
    /// When text has colours: auto, always or never.
    #[arg(long, value_name = "WHEN", default_value = "auto", global = true, hide = true)]
    pub color: Coloring,
}

impl Colored for Cli {
    fn coloring(&self) -> Coloring {
        self.color
    }
}

/// When text has colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Coloring {
    /// If it goes to standard output, and that is a terminal.
    #[default]
    Auto,
    /// Always.
    Always,
    /// Never.
    Never,
}

impl FromStr for Coloring {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.to_ascii_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "always" => Ok(Self::Always),
            "never" => Ok(Self::Never),
            _ => Err("give auto, always or never"),
        }
    }
}

/// Shows a run to people.
///
/// On standard output it stands for the engine's own console, and sets its colours and verbosity.
/// To any other output it writes each scenario with its steps, as `--verbose` shows them.
#[derive(Clone, Debug)]
pub struct Basic<Out: Write = Stdout> {
    output: Out,
    coloring: Coloring,
    verbosity: Verbosity,
    /// The scenario that was written last. Its text has all its attempts.
    latest: Option<Source<gherkin::Scenario>>,
    /// The run has finished, so any further event is a repeat.
    is_finished: bool,
}

impl Basic {
    /// Writes to standard output.
    pub fn stdout<W>() -> Normalize<W, Self> {
        Self::new(io::stdout(), Coloring::Auto, Verbosity::Default)
    }
}

impl<Out: Write> Basic<Out> {
    /// Writes to `output`.
    pub fn new<W>(
        output: Out,
        coloring: Coloring,
        verbosity: impl Into<Verbosity>,
    ) -> Normalize<W, Self> {
        Normalize::new(Self::raw(output, coloring, verbosity))
    }

    /// Does what [`new`](Self::new) does, without the [`Normalize`] wrapper.
    pub fn raw(output: Out, coloring: Coloring, verbosity: impl Into<Verbosity>) -> Self {
        Self { output, coloring, verbosity: verbosity.into(), latest: None, is_finished: false }
    }

    /// Takes the choices that `cli` makes.
    pub fn apply_cli(&mut self, cli: Cli) {
        (self.coloring, self.verbosity) = self.choices_with(cli);
    }

    fn choices_with(&self, cli: Cli) -> (Coloring, Verbosity) {
        let coloring = if cli.color == Coloring::Auto { self.coloring } else { cli.color };
        (coloring, cli.verbose.checked_sub(1).map_or(self.verbosity, Verbosity::from))
    }

    /// Standard output is left alone once a program is reading a report from it.
    fn print(&mut self, text: &str) {
        if !(is_stdout::<Out>() && is_stdout_for_programs()) {
            write_or_panic(&mut self.output, format!("{text}\n").as_bytes());
        }
    }

    fn print_trial<W>(&mut self, told: &Told<W>) {
        let Some(trial) = ended_trial(told) else { return };
        let scenario = told.as_ref().ok().and_then(|it| Some(it.of_scenario()?.scenario.clone()));
        if scenario.is_none() || scenario != self.latest {
            self.latest = scenario;
            self.print(&(trial.text(self.coloring == Coloring::Always) + "\n"));
        }
    }

    /// Returns the line for a step that is shown again. The console repeats failures by itself.
    fn repeated<W>(told: &Told<W>) -> Option<String> {
        let of_scenario = told.as_ref().ok()?.of_scenario()?;
        let (step, event) = of_scenario.event.of_step()?;
        let verdict = match event {
            Step::Passed(..) => "passed",
            Step::Skipped => "skipped",
            Step::Failed(..) if !is_stdout::<Out>() => "failed",
            Step::Failed(..) | Step::Started => return None,
        };
        let file = of_scenario.scenario.trial.as_ref()?.file();
        let place = format!("{}:{}", file.display(), step.position.line);
        Some(format!("{verdict}: {place}: {}{}", step.keyword, step.value))
    }
}

impl<W, Out: Write> Writer<W> for Basic<Out> {
    type Cli = Cli;

    async fn handle_event(&mut self, event: Told<W>, cli: &Cli) {
        self.apply_cli(*cli);
        if self.is_finished {
            Self::repeated(&event).inspect(|line| self.print(line));
        } else if !is_stdout::<Out>() {
            self.print_trial(&event);
        }
        self.is_finished |= matches!(event.as_deref(), Ok(event::Cucumber::Finished));
    }

    fn add_needs(&self, cli: &Cli, needs: &mut Needs) {
        let (coloring, verbosity) = self.choices_with(*cli);
        needs.shows_world |= verbosity.shows_world();
        needs.shows_passes |= cli.verbose > 0;
        if is_stdout::<Out>() {
            needs.coloring = coloring;
        } else {
            needs.has_own_text = true;
        }
    }
}

impl<W, V: AsRef<str>, Out: Write> Arbitrary<W, V> for Basic<Out> {
    async fn write(&mut self, text: V) {
        self.print(text.as_ref());
    }
}

impl<Out: Write> NonTransforming for Basic<Out> {}

impl<Out: Write> Deref for Basic<Out> {
    type Target = Out;

    fn deref(&self) -> &Out {
        &self.output
    }
}

impl<Out: Write> DerefMut for Basic<Out> {
    fn deref_mut(&mut self) -> &mut Out {
        &mut self.output
    }
}
