//! All the options of a run, as clap reads them.
//!
//! The impls are written by hand because `--tags` may be repeated, and because only a part of the
//! process's command line is for clap.

use std::env;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, CommandFactory, Error, FromArgMatches};
use gherkin::tagexpr::TagOperation;
use gherkin_trials::unstable::{engine_help, tag_operation};
use regex::Regex;

use super::Empty;
use super::split::CommandLine;

const NAME: &str = "cucumber-name";
const TAGS: &str = "cucumber-tags";
const TAGS_VARIABLE: &str = "CUCUMBER_FILTER_TAGS";

/// The options of a run. [`with_cli`](crate::Builder::with_cli) takes them.
#[derive(Clone, Debug, Default)]
pub struct Opts<Parser: Args, Runner: Args, Writer: Args, Custom: Args = Empty> {
    /// From `--name`: the titles of the scenarios to run.
    pub re_filter: Option<Regex>,
    /// From `--tags`, or else from `CUCUMBER_FILTER_TAGS`.
    pub tags_filter: Option<TagOperation>,
    /// Which files to read: a [`parser::basic::Cli`](crate::parser::basic::Cli).
    pub parser: Parser,
    /// How to run them: a [`runner::basic::Cli`](crate::runner::basic::Cli).
    pub runner: Runner,
    /// The options of the writer.
    pub writer: Writer,
    /// Your own.
    pub custom: Custom,
}

impl<P: Args, R: Args, W: Args, C: Args> Opts<P, R, W, C> {
    /// Reads the command line, and passes over what is meant for libtest or the engine.
    ///
    /// After a mistake or `--help`, it prints the reason or the help and ends the process.
    #[must_use]
    pub fn parsed() -> Self {
        clap::Parser::parse()
    }
}

impl<P: Args, R: Args, W: Args, C: Args> clap::Parser for Opts<P, R, W, C> {
    fn parse() -> Self {
        Self::try_parse().unwrap_or_else(|error| error.exit())
    }

    fn try_parse() -> Result<Self, Error> {
        let line = CommandLine::split(Self::command(), env::args_os().skip(1));
        let mut command = Self::command().after_help(engine_help());
        let arguments = env::args_os().take(1).chain(line.for_suite);
        let matches = command.try_get_matches_from_mut(arguments)?;
        Self::from_arg_matches(&matches).map_err(|error| error.format(&mut command))
    }
}

impl<P: Args, R: Args, W: Args, C: Args> CommandFactory for Opts<P, R, W, C> {
    fn command() -> Command {
        // The doc comment of the last part would otherwise describe the whole command.
        let command = Self::augment_args(Command::new("cucumber")).args_override_self(true);
        command.about("Runs the scenarios of this suite").long_about(None)
    }

    fn command_for_update() -> Command {
        Self::augment_args_for_update(Command::new("cucumber"))
    }
}

impl<P: Args, R: Args, W: Args, C: Args> Args for Opts<P, R, W, C> {
    fn augment_args(command: Command) -> Command {
        let parts = [P::augment_args, R::augment_args, W::augment_args, C::augment_args];
        parts.iter().fold(with_filters(command), |command, add| add(command))
    }

    fn augment_args_for_update(command: Command) -> Command {
        let command = R::augment_args_for_update(P::augment_args_for_update(with_filters(command)));
        C::augment_args_for_update(W::augment_args_for_update(command))
    }
}

impl<P: Args, R: Args, W: Args, C: Args> FromArgMatches for Opts<P, R, W, C> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        Ok(Self {
            re_filter: matches.get_one(NAME).cloned(),
            tags_filter: tags_filter(matches)?,
            parser: P::from_arg_matches(matches)?,
            runner: R::from_arg_matches(matches)?,
            writer: W::from_arg_matches(matches)?,
            custom: C::from_arg_matches(matches)?,
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        self.re_filter = matches.get_one(NAME).cloned().or(self.re_filter.take());
        self.tags_filter = tags_filter(matches)?.or(self.tags_filter.take());
        self.parser.update_from_arg_matches(matches)?;
        self.runner.update_from_arg_matches(matches)?;
        self.writer.update_from_arg_matches(matches)?;
        self.custom.update_from_arg_matches(matches)
    }
}

fn with_filters(command: Command) -> Command {
    let name = Arg::new(NAME)
        .short('n')
        .long("name")
        .visible_alias("scenario-name")
        .value_name("REGEX")
        .value_parser(Regex::new)
        .help("Run the titles that match");
    let tags = Arg::new(TAGS)
        .short('t')
        .long("tags")
        .value_name("EXPR")
        .action(ArgAction::Append)
        .value_parser(tag_operation)
        .help(format!("Run the tags that match [{TAGS_VARIABLE}]"));
    command.args([name.global(true), tags.global(true)])
}

/// Several expressions must all hold. An empty one holds for every scenario.
fn tags_filter(matches: &ArgMatches) -> Result<Option<TagOperation>, Error> {
    let Some(typed) = matches.get_many::<Option<TagOperation>>(TAGS) else {
        let refusal = |cause| format!("cannot use `{TAGS_VARIABLE}`: {cause}");
        return tag_operation(&env::var(TAGS_VARIABLE).unwrap_or_default())
            .map_err(|cause| Error::raw(ErrorKind::ValueValidation, refusal(cause)));
    };
    Ok(typed.flatten().cloned().reduce(|all, next| TagOperation::And(all.into(), next.into())))
}
