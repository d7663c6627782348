//! Reads the command line and the variables into [`Options`].

use std::collections::BTreeMap;
use std::ffi::OsString;

use lexopt::{Arg, Parser};

use super::Host;
use super::options::{Format, Ignored, Mode, Options};
use super::table::{Declaration, FORMER_FLAGS, OPTIONS};
use super::values::{Given, text, variable};
use crate::diagnostic::{Problem, nearest};

impl Options {
    /// Returns the options and the first mistake in them.
    ///
    /// Reading goes on after a mistake, because the old reports must be removed even then.
    pub fn read(
        arguments: impl IntoIterator<Item = OsString>,
        host: Host,
    ) -> (Self, Option<Problem>) {
        let CommandLine { filters, mut flags, mut mistakes } = CommandLine::split(arguments);
        let mut options = Self { host, filters, ..Self::default() };
        for (index, declaration) in OPTIONS.iter().enumerate() {
            let Some(given) = flags.remove(&index).or_else(|| from_variable(declaration)) else {
                continue;
            };
            if let Err(cause) = (declaration.apply)(&mut options, &given) {
                let problem = Problem::new(format!("cannot use `{}`: {cause}", given.name));
                let Declaration { usage, meaning, .. } = declaration;
                mistakes.push(problem.help(format!("`{usage}`: {meaning}")));
            }
        }
        mistakes.extend(options.check_fuzz().err());
        (options.narrowed_for_worker(), mistakes.into_iter().next())
    }

    /// A worker has its parent's command line, but runs one trial and leaves the reports to it.
    fn narrowed_for_worker(self) -> Self {
        let Some(assignment) = self.host.assignment() else { return self };
        Self {
            filters: vec![assignment.trial.clone()],
            exact: true,
            skips: Vec::new(),
            ignored: Ignored::Include,
            reports: BTreeMap::new(),
            format: Format::Terse,
            last_failed: false,
            live: false,
            capture: Some(false),
            ..self
        }
    }

    fn check_fuzz(&self) -> Result<(), Problem> {
        if self.fuzz.is_none() || self.mode == Mode::Help {
            return Ok(());
        }
        if self.host.is_one_of_many_processes() {
            return Err(Problem::new("`--fuzz` cannot run under nextest")
                .help("use `cargo test`, whose one process builds once and shares the time"));
        }
        if self.mode != Mode::Run || self.dry_run {
            let message = "`--fuzz` would search nothing, since another option runs nothing";
            return Err(Problem::new(message).help("leave out one of them"));
        }
        Ok(())
    }
}

/// Says whether `flag` takes a value and whether libtest has it too, if it is one of our flags.
#[cfg(feature = "__drop-in")]
pub(crate) fn describe_flag(flag: &str) -> Option<(bool, bool)> {
    let declaration = OPTIONS.iter().find(|option| option.flags().any(|known| known == flag))?;
    Some((declaration.takes_a_value(), declaration.section == super::table::Section::Libtest))
}

fn from_variable(declaration: &Declaration) -> Option<Given> {
    let given = |name: &&str| Some(Given { name: name.to_string(), values: vec![variable(name)?] });
    declaration.variables.iter().find_map(given)
}

/// The arguments, sorted into filters and flags. No value has been read yet.
#[derive(Default)]
struct CommandLine {
    filters: Vec<String>,
    /// The key is the option's index in the table.
    flags: BTreeMap<usize, Given>,
    mistakes: Vec<Problem>,
}

impl CommandLine {
    fn split(arguments: impl IntoIterator<Item = OsString>) -> Self {
        let mut parser = Parser::from_args(arguments);
        let mut line = Self::default();
        while let Some(argument) = parser.next().transpose() {
            let taken = match argument {
                Ok(Arg::Short(letter)) => line.add_flag(format!("-{letter}"), &mut parser),
                Ok(Arg::Long(name)) => line.add_flag(format!("--{name}"), &mut parser),
                Ok(Arg::Value(filter)) => text(&filter).map(|it| line.filters.push(it.to_owned())),
                Err(error) => Err(error.to_string()),
            };
            if let Err(message) = taken {
                line.mistakes.push(Problem::new(message).help("`--help` lists the options"));
            }
        }
        line
    }

    fn add_flag(&mut self, flag: String, parser: &mut Parser) -> Result<(), String> {
        let refusal = |cause: &str| format!("cannot use `{flag}`: {cause}");
        let renamed = FORMER_FLAGS.iter().find(|(former, _)| *former == flag);
        let name = renamed.map_or(flag.as_str(), |(_, name)| name);
        let index = OPTIONS.iter().position(|option| option.flags().any(|known| known == name));
        let index = index.ok_or_else(|| refusal(&no_such_option(&flag)))?;
        let value = if OPTIONS[index].takes_a_value() {
            parser.value().map_err(|_| refusal("it needs a value"))?
        } else {
            "1".into()
        };
        let given = self.flags.entry(index).or_insert(Given { name: flag, values: Vec::new() });
        given.values.push(value);
        Ok(())
    }
}

fn no_such_option(flag: &str) -> String {
    match nearest(flag, OPTIONS.iter().flat_map(Declaration::flags)) {
        Some(known) => format!("there is no such option; did you mean `{known}`?"),
        None => "there is no such option".into(),
    }
}
