//! Hands a run to the engine, with what cucumber-rs's settings, flags and tags ask for.

use std::cell::LazyCell;
use std::fmt::Debug;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use gherkin::{Feature, Rule, Scenario};
use gherkin_trials::unstable::{self, FrontEnd, Tally, Terms};
use tokio::runtime::Handle;

use crate::builder::{Question, Settings, Undefined};
use crate::flags::{self, Flags};
use crate::stage::{Shared, Stage};
use crate::tree::Features;
use crate::writer::Summary;
use crate::{Cucumber, ScenarioType, World};

/// # Running
///
/// `input` is a feature file or a folder of them. In a `main`, each scenario is a test of its own.
/// Inside a `#[test]`, all run as that one test, and the command line is not read.
impl<W: World + Debug, I: AsRef<Path>> Cucumber<W, I> {
    /// Runs the scenarios. Under `cargo test`, it is the caller's task to act on a failure.
    pub async fn run(self, input: I) -> Summary<W> {
        Summary::new(self.start(input, None, true).await)
    }

    /// As [`run`](Self::run), with the scenarios that `filter` refuses listed as ignored.
    ///
    /// `--name` and `--tags` take the place of the filter.
    pub async fn filter_run<F>(self, input: I, filter: F) -> Summary<W>
    where
        F: Fn(&Feature, Option<&Rule>, &Scenario) -> bool + 'static,
    {
        Summary::new(self.start(input, Some(Box::new(filter)), true).await)
    }

    /// Runs the scenarios, and returns if none failed.
    ///
    /// # Panics
    ///
    /// If one did, or if the run could not start.
    pub async fn run_and_exit(self, input: I) {
        panic_if_failed(&self.start(input, None, false).await);
    }

    /// As [`filter_run`](Self::filter_run), and panics as [`run_and_exit`](Self::run_and_exit).
    pub async fn filter_run_and_exit<F>(self, input: I, filter: F)
    where
        F: Fn(&Feature, Option<&Rule>, &Scenario) -> bool + 'static,
    {
        panic_if_failed(&self.start(input, Some(Box::new(filter)), false).await);
    }

    async fn start(self, input: I, filter: Option<Question<bool>>, counts_steps: bool) -> Tally {
        let Self { mut suite, shared, before, after, mut settings, .. } = self;
        let (runtime, features) = (Handle::try_current().ok(), Features::default());
        let shared = shared.get_or_init(|| Arc::new(Shared { runtime, before, after, features }));
        let host_test = unstable::host_test();
        let flags = Flags::read(host_test.is_none(), settings.ignores_flags);
        if flags.verbosity > 1 {
            suite = suite.after_scenario(Stage::show_if_failed);
        }
        settings.retries = flags.retries.clone().or(settings.retries);
        let filter = filter.filter(|_| flags.name.is_none() && !flags.has_tags);
        let policy =
            Policy { settings: &settings, flags: &flags, filter, features: &shared.features };
        let front_end = FrontEnd {
            world_type: std::any::type_name::<W>(),
            features: locate(input.as_ref()),
            language: settings.language.as_deref(),
            host_test,
            arguments: flags.others.clone(),
            forgives_arguments: settings.ignores_flags,
            leaves_arguments: flags.are_left,
            mistake: flags.mistake.clone(),
            help: flags::HELP,
            most_at_once: flags.concurrency.or(settings.most_at_once),
            fails_fast: settings.fails_fast,
            counts_steps,
            terms: &|scenario| policy.terms(scenario),
        };
        unstable::run(suite, front_end).await
    }
}

/// cucumber-rs starts at the working folder, and the engine at the package.
fn locate(input: &Path) -> PathBuf {
    path::absolute(input).ok().filter(|path| path.exists()).unwrap_or_else(|| input.to_owned())
}

/// Suites catch this panic, or expect it, by its message.
fn panic_if_failed(tally: &Tally) {
    let counts = [
        (tally.steps.failed, "step", " failed"),
        (tally.unreadable, "parsing error", ""),
        (tally.failed_hooks, "hook error", ""),
    ];
    let parts = counts.into_iter().filter(|(count, ..)| *count > 0).map(|(count, noun, verb)| {
        format!("{count} {noun}{}{verb}", if count == 1 { "" } else { "s" })
    });
    let message = parts.collect::<Vec<_>>().join(", ");
    let message = if message.is_empty() { "the run failed; see above" } else { &message };
    assert!(!tally.has_failed, "{message}");
}

struct Policy<'a> {
    settings: &'a Settings,
    flags: &'a Flags,
    filter: Option<Question<bool>>,
    features: &'a Features,
}

impl Policy<'_> {
    fn terms(&self, scenario: &gherkin_trials::Scenario) -> Result<Terms, String> {
        let (branch, tags) = (LazyCell::new(|| self.features.branch(scenario)), scenario.tags());
        let left_out_by = match (&self.flags.name, &self.filter) {
            (Some(name), _) if !name.is_match(scenario.name()) => Some(unstable::BY_NAME),
            (_, Some(filter)) if !branch.ask(filter) => Some("the suite's filter"),
            _ => None,
        };
        let allows_undefined = match &self.settings.undefined {
            Undefined::Ignored => true,
            Undefined::FailsUnlessAllowed => tags.contains(&"@allow.skipped"),
            Undefined::FailsIf(fails) => !branch.ask(fails),
        };
        let is_serial = match &self.settings.which_scenario {
            Some(which) => branch.ask(which) == ScenarioType::Serial,
            None => tags.contains(&"@serial"),
        };
        let retries = self.settings.retries.of(&tags)?;
        Ok(Terms { left_out_by, allows_undefined, is_serial, retries })
    }
}
