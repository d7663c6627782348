//! Hands a run to the engine, and its results to the writer.

use std::any::type_name;
use std::collections::HashSet;
use std::env;
use std::fmt::Debug;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use clap::error::ErrorKind;
use clap::{Args, Command, CommandFactory, Parser};
use gherkin::{Feature, Rule, Scenario};
use gherkin_trials::unstable::{self, FrontEnd, StartedRun};
use tokio::runtime::Handle;

use crate::builder::{OptsOf, Parts, Question};
use crate::cli::Empty;
use crate::cli::split::CommandLine;
use crate::narrator::Narrator;
use crate::policy::Policy;
use crate::stage::Shared;
use crate::tree::Features;
use crate::writer::summarize::warn_of_unread_failure;
use crate::writer::{Basic, Needs, Repeat, Stats, Told, repeat};
use crate::{Builder, World, Writer};

/// # Running
///
/// `input` is a feature file or a folder of them. In a `main`, each scenario is a test of its own.
/// Inside a `#[test]`, all run as that one test, and the command line is not read.
impl<W: World + Debug, I: AsRef<Path>, Wr: Writer<W>, Cli: Args> Builder<W, I, Wr, Cli> {
    /// Runs the scenarios and returns the writer. Under `cargo test`, it is the caller's task to
    /// act on a failure.
    pub async fn run(self, input: I) -> Wr {
        self.perform(input, None, true).await.writer
    }

    /// As [`run`](Self::run), with the scenarios that `filter` refuses listed as ignored.
    ///
    /// `--name` and `--tags` take the place of the filter.
    pub async fn filter_run<F>(self, input: I, filter: F) -> Wr
    where
        F: Fn(&Feature, Option<&Rule>, &Scenario) -> bool + 'static,
    {
        self.perform(input, Some(Box::new(filter)), true).await.writer
    }

    /// Runs the scenarios, and returns if the writer has counted no failure.
    ///
    /// # Panics
    ///
    /// If it has, or if the run could not start.
    pub async fn run_and_exit(self, input: I)
    where
        Wr: Stats<W>,
    {
        self.perform(input, None, false).await.panic_if_failed();
    }

    /// As [`filter_run`](Self::filter_run), and panics as [`run_and_exit`](Self::run_and_exit).
    pub async fn filter_run_and_exit<F>(self, input: I, filter: F)
    where
        Wr: Stats<W>,
        F: Fn(&Feature, Option<&Rule>, &Scenario) -> bool + 'static,
    {
        self.perform(input, Some(Box::new(filter)), false).await.panic_if_failed();
    }

    async fn perform(
        self,
        input: I,
        filter: Option<Question<bool>>,
        returns_writer: bool,
    ) -> Ended<Wr> {
        let Self { parts, writer, options, .. } = self;
        let Parts { mut suite, shared, before, after, settings } = parts;
        let runtime = Handle::try_current().ok();
        let features = Features::default();
        let shared = shared.get_or_init(|| Arc::new(Shared { runtime, before, after, features }));

        let host_test = unstable::host_test();
        let arguments = env::args_os().skip(1).filter(|_| host_test.is_none());
        let line = CommandLine::split(command::<OptsOf<W, Wr, Cli>>(), arguments);
        let are_options_given = options.is_some();
        let (options, mistake) = options.map_or_else(|| read(&line), |given| (Some(given), None));

        let mut needs = Needs::default();
        options.iter().for_each(|options| writer.add_needs(&options.writer, &mut needs));
        if needs.shows_world {
            suite = suite.show_world();
        }
        let policy = Policy::new(&settings, options.as_ref(), filter, &needs, &shared.features);
        let has_other_writer = needs.has_own_text || needs.has_report;
        let front_end = FrontEnd {
            world_type: type_name::<W>(),
            features: locate(input.as_ref()),
            language: settings.language.as_deref(),
            host_test,
            arguments: policy.arguments_for_engine(),
            own_flags: line.flags_beyond(&OptsOf::<W, Basic, Empty>::command()),
            command_line: line.for_engine,
            forgives_command_line: are_options_given,
            leaves_command_line: settings.has_default_options && !line.own.is_empty(),
            mistake,
            help: &help::<OptsOf<W, Wr, Cli>>,
            most_at_once: policy.most_at_once(),
            fails_fast: policy.fails_fast(),
            wants_passes: returns_writer || has_other_writer || needs.repeats_any_event,
            has_other_writer,
            format_of_stdout: needs.format_of_stdout,
            terms: &|scenario| policy.terms(scenario),
        };
        let mut run = unstable::start(suite, front_end);
        let may_hide_failure = returns_writer && !needs.has_summary;
        drop(policy);
        drop(needs);

        let is_repeated = |told: &Told<W>| settings.repeats_failures && repeat::is_failure(told);
        let mut repeat = Repeat::new(writer, is_repeated);
        match options {
            Some(options) => narrate(&mut run, shared, &mut repeat, &options.writer).await,
            None => while run.next().await.is_some() {},
        }
        if may_hide_failure && (run.has_failed_trial || run.has_failed_otherwise) {
            warn_of_unread_failure();
        }
        Ended { writer: repeat.writer, has_failed_otherwise: run.has_failed_otherwise }
    }
}

/// Parses the suite's options, and returns any error too. After an error it returns the defaults,
/// so that the writer can still report the failure, or `None` if some flag is required.
fn read<Opts: Parser>(line: &CommandLine) -> (Option<Opts>, Option<String>) {
    let parse = |arguments: &[_]| Opts::try_parse_from([&["cucumber".into()], arguments].concat());
    let error = match parse(&line.for_suite) {
        Ok(options) => return (Some(options), None),
        Err(error) => error,
    };
    // The engine gets these arguments too, and reports them itself.
    let is_for_engine = matches!(error.kind(), ErrorKind::UnknownArgument | ErrorKind::DisplayHelp);
    let text = error.to_string();
    let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    (parse(&[]).ok(), (!is_for_engine).then(|| cause.to_owned()))
}

/// Returns the suite's flags, each once.
///
/// Two writers of one kind declare the same flags, which clap refuses. Such a suite cannot parse
/// its options, but it can make them itself, and the command line must then still be divided.
fn command<Opts: CommandFactory>() -> Command {
    let declared = Opts::command();
    let mut ids = HashSet::new();
    let distinct: Vec<_> = declared.get_arguments().filter(|it| ids.insert(it.get_id())).collect();
    if distinct.len() == declared.get_arguments().count() {
        return declared;
    }
    Command::new("cucumber").args(distinct).subcommands(declared.get_subcommands())
}

fn help<Opts: CommandFactory>() -> String {
    let template =
        "Options of cucumber-rs and of this suite:\n{options}\n{positionals}\n{subcommands}";
    command::<Opts>().disable_help_flag(true).help_template(template).render_help().to_string()
}

/// Resolves `input` from the working folder if it exists there, as cucumber-rs does. Otherwise the
/// engine resolves it from the package.
fn locate(input: &Path) -> PathBuf {
    path::absolute(input).ok().filter(|path| path.exists()).unwrap_or_else(|| input.to_owned())
}

/// Waits for the run to end, and meanwhile gives the writer its events.
async fn narrate<W, Wr: Writer<W>>(
    run: &mut StartedRun,
    shared: &Shared<W>,
    writer: &mut Wr,
    cli: &Wr::Cli,
) {
    let Some(census) = run.census else {
        while run.next().await.is_some() {}
        return;
    };
    let mut narrator = Narrator::new(shared);
    let mut tell = async |events: Vec<Told<W>>| {
        for event in events {
            writer.handle_event(event, cli).await;
        }
    };
    tell(narrator.start(census)).await;
    while let Some(trial) = run.next().await {
        tell(narrator.trial(trial)).await;
    }
    tell(narrator.finish()).await;
}

struct Ended<Wr> {
    writer: Wr,
    /// The run failed, though no trial did. A writer that drops its counts must not hide that.
    has_failed_otherwise: bool,
}

impl<Wr> Ended<Wr> {
    /// Panics if the run failed. The message must not change, since suites match on it.
    fn panic_if_failed<W>(self)
    where
        Wr: Stats<W>,
    {
        let counts = [
            (self.writer.failed_steps(), "step", " failed"),
            (self.writer.parsing_errors(), "parsing error", ""),
            (self.writer.hook_errors(), "hook error", ""),
        ];
        let parts =
            counts.into_iter().filter(|(count, ..)| *count > 0).map(|(count, noun, verb)| {
                format!("{count} {noun}{}{verb}", if count == 1 { "" } else { "s" })
            });
        let message = parts.collect::<Vec<_>>().join(", ");
        assert!(!self.has_failed_otherwise, "the run failed; see above");
        assert!(!self.writer.execution_has_failed(), "{message}");
    }
}
