//! Divides one command line between two parsers, the suite's and the engine's.
//!
//! The suite's flags, which are cucumber-rs's and the user's own, are read by clap. libtest's flags
//! and ours are read by the engine. Each reader refuses what it does not know, so each gets only
//! its part. Where both know a flag, the suite keeps the meaning that it had under cucumber-rs.
//! But a flag of libtest goes to both, since a suite declares one only to tolerate test runners.

use std::ffi::OsString;
use std::iter::Peekable;

use clap::{Arg, Command};
use gherkin_trials::unstable::engine_flag;

/// A flag that neither reader knows is in both parts, so that either can refuse it.
#[derive(Debug, Default, PartialEq)]
pub struct CommandLine {
    pub for_suite: Vec<OsString>,
    pub for_engine: Vec<OsString>,
    /// These are the flags and words that are for the suite alone, as they were typed.
    pub own: Vec<String>,
}

impl CommandLine {
    /// `suite` declares the suite's flags, positional arguments and subcommands.
    pub fn split(mut suite: Command, arguments: impl IntoIterator<Item = OsString>) -> Self {
        suite.build();
        let arguments: Vec<_> = arguments.into_iter().collect();
        let names_trials = arguments.iter().any(|argument| argument == "--exact");
        let mut arguments = arguments.into_iter().peekable();
        let mut command = &suite;
        let mut line = Self::default();
        while let Some(argument) = arguments.next() {
            if argument == "--" {
                let words = [argument].into_iter().chain(&mut arguments).collect();
                line.add_words(words, command, names_trials);
            } else if let Some(flag) = Flag::read(&argument.to_string_lossy(), command) {
                line.add_flag(flag, argument, &mut arguments);
            } else if let Some(subcommand) = command.find_subcommand(&argument) {
                command = subcommand;
                line.add(vec![argument], true, false);
            } else {
                line.add_words(vec![argument], command, names_trials);
            }
        }
        line
    }

    /// Names the suite's own flags that `standard` does not have. Their values may be secrets, so
    /// they are left out, and so are bare words.
    pub fn flags_beyond(&self, standard: &Command) -> Vec<String> {
        let name = |argument: &String| match Flag::read(argument, standard) {
            Some(flag) => flag.declared.is_none().then_some(flag.name),
            None => Some("arguments".into()),
        };
        let mut names: Vec<_> = self.own.iter().filter_map(name).collect();
        names.dedup();
        names
    }

    fn add(&mut self, arguments: Vec<OsString>, is_for_suite: bool, is_for_engine: bool) {
        let first = arguments.first().filter(|_| !is_for_engine);
        self.own.extend(first.map(|it| it.to_string_lossy().into_owned()));
        self.for_suite.extend(arguments.iter().filter(|_| is_for_suite).cloned());
        self.for_engine.extend(arguments.into_iter().filter(|_| is_for_engine));
    }

    /// A bare word is a filter, unless the suite takes such words. With `--exact`, which is how
    /// nextest and editors name a trial, it is always a filter.
    fn add_words(&mut self, words: Vec<OsString>, command: &Command, names_trials: bool) {
        let takes_words = command.get_positionals().next().is_some();
        let takes_names = declared(command, "--exact").is_some();
        let is_for_suite = takes_words && (takes_names || !names_trials);
        self.add(words, is_for_suite, names_trials || !takes_words || takes_names);
    }

    fn add_flag(
        &mut self,
        flag: Flag,
        argument: OsString,
        following: &mut Peekable<impl Iterator<Item = OsString>>,
    ) {
        let of_engine = engine_flag(&flag.name);
        let mut arguments = vec![argument];
        let Some(declared) = flag.declared else {
            let wants_value = of_engine.is_some_and(|it| it.takes_a_value) && !flag.has_value;
            arguments.extend(following.next_if(|_| wants_value));
            return self.add(arguments, of_engine.is_none(), true);
        };
        let counts = declared.get_num_args().unwrap_or_default();
        let takes_more = !flag.has_value && !declared.is_require_equals_set();
        while takes_more && arguments.len() <= counts.max_values() {
            let is_needed = arguments.len() <= counts.min_values();
            let is_value =
                |next: &OsString| is_needed || !next.as_encoded_bytes().starts_with(b"-");
            let Some(value) = following.next_if(is_value) else { break };
            arguments.push(value);
        }
        match of_engine.filter(|it| it.is_of_libtest) {
            // cucumber-rs's `--report-time` may have a value, and libtest's has none.
            Some(it) if !it.takes_a_value => {
                self.for_suite.extend(arguments);
                self.for_engine.push(flag.name.into());
            }
            shared => self.add(arguments, true, shared.is_some()),
        }
    }
}

struct Flag<'a> {
    /// The name includes its dashes.
    name: String,
    /// The value is attached, as in `--retry=2` or `-c1`.
    has_value: bool,
    declared: Option<&'a Arg>,
}

impl<'a> Flag<'a> {
    fn read(argument: &str, command: &'a Command) -> Option<Self> {
        let flag =
            |name: String, has_value| Self { declared: declared(command, &name), name, has_value };
        if argument.starts_with("--") {
            let name = argument.split('=').next()?;
            return Some(flag(name.to_owned(), name != argument));
        }
        // In a cluster such as `-vc1`, the letter that takes a value decides where the flag ends.
        let letters = argument.strip_prefix('-')?;
        let cluster = letters.char_indices().map(|(index, letter)| {
            flag(format!("-{letter}"), index + letter.len_utf8() < letters.len())
        });
        let is_switch = |it: &Self| it.declared.is_some_and(|it| !it.get_action().takes_values());
        cluster.reduce(|earlier, next| match is_switch(&earlier) && next.declared.is_some() {
            true if earlier.has_value => next,
            _ => earlier,
        })
    }
}

fn declared<'a>(command: &'a Command, flag: &str) -> Option<&'a Arg> {
    command.get_arguments().find(|argument| {
        let longs =
            argument.get_long().into_iter().chain(argument.get_all_aliases().unwrap_or_default());
        let shorts = argument
            .get_short()
            .into_iter()
            .chain(argument.get_all_short_aliases().unwrap_or_default());
        let mut names = longs.map(|it| format!("--{it}")).chain(shorts.map(|it| format!("-{it}")));
        names.any(|name| name == flag)
    })
}

#[cfg(test)]
mod tests {
    use clap::{ArgAction, arg};

    use super::*;

    fn split(command: &Command, line: &str) -> [String; 2] {
        let line = CommandLine::split(command.clone(), line.split(' ').map(OsString::from));
        [line.for_suite, line.for_engine].map(|part| part.join(" ".as_ref()).into_string().unwrap())
    }

    #[test]
    fn each_flag_goes_with_its_values_to_those_who_know_it() {
        let command = Command::new("suite").args([
            Arg::new("v").short('v').action(ArgAction::Count),
            arg!(-c --concurrency <N>),
            arg!(--seed <N>),
            arg!(--hosts <HOST>).num_args(1..),
            arg!(--threads <N>).alias("test-threads"),
        ]);
        for (line, for_suite, for_engine) in [
            ("-c 1 apple --junit j.xml", "-c 1", "apple --junit j.xml"),
            ("-vvc 1 -c2 -Z unstable-options x", "-vvc 1 -c2", "-Z unstable-options x"),
            ("--seed -5 --samples=3 x", "--seed -5", "--samples=3 x"),
            ("--hosts a b --exact x", "--hosts a b", "--exact x"),
            ("--test-threads 2", "--test-threads 2", "--test-threads 2"),
            ("--tgas x", "--tgas", "--tgas x"),
            ("-v -- -c", "-v", "-- -c"),
        ] {
            assert_eq!(split(&command, line), [for_suite, for_engine], "{line}");
        }
    }

    #[test]
    fn a_word_is_the_suites_unless_it_names_a_trial() {
        let command = Command::new("suite").arg(arg!([FOLDER]));
        assert_eq!(split(&command, "out --strict"), ["out", "--strict"]);
        assert_eq!(split(&command, "--exact x::A"), ["", "--exact x::A"]);
        let tolerant = command.arg(arg!(--exact));
        assert_eq!(split(&tolerant, "--exact x::A"), ["--exact x::A"; 2]);
    }

    #[test]
    fn a_subcommand_has_its_own_flags_and_the_global_ones() {
        let smoke = Command::new("smoke").arg(arg!(--pause <TIME>));
        let command = Command::new("suite").arg(arg!(-c <N>).global(true)).subcommand(smoke);
        assert_eq!(split(&command, "smoke --pause 5s -c 1 x"), ["smoke --pause 5s -c 1", "x"]);
    }
}
