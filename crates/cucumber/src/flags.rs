//! Takes cucumber-rs's flags off the command line. The engine reads the others.

use std::env;
use std::ffi::OsString;
use std::fmt::Display;
use std::num::NonZero;

use regex::Regex;

use crate::glob;
use crate::retry::Retries;

pub const HELP: &str = "Options of cucumber-rs:
  -n, --name REGEX           Run the titles that match; --scenario-name means this here
  -t, --tags EXPR            As above [CUCUMBER_FILTER_TAGS]
  -i, --input GLOB           Read these files in place of the suite's
  -c, --concurrency N        Have this many scenarios under way at once
  --ff                       As --fail-fast
  --retry N                  Run a scenario that failed again, up to N times
  --retry-after TIME         Wait before each retry
  --retry-tag-filter EXPR    Retry only what matches
  -v, -vv                    As --verbose; -vv also shows the world of a failure";

#[derive(Default)]
pub struct Flags {
    pub name: Option<Regex>,
    pub has_tags: bool,
    pub concurrency: Option<usize>,
    pub retries: Retries,
    pub verbosity: usize,
    /// For the engine, with those of cucumber-rs that it has under another name.
    pub others: Vec<OsString>,
    /// The whole command line is left to the program.
    pub are_left: bool,
    pub mistake: Option<String>,
}

impl Flags {
    pub fn read(owns_command_line: bool, ignores_flags: bool) -> Self {
        let arguments: Vec<_> = env::args_os().skip(1).filter(|_| owns_command_line).collect();
        let (mut flags, has_any) = Self::parse(arguments);
        if ignores_flags {
            return if has_any { Self { are_left: true, ..Self::default() } } else { flags };
        }
        let tags = env::var_os("CUCUMBER_FILTER_TAGS").filter(|tags| !tags.is_empty());
        if let Some(tags) = tags.filter(|_| !flags.has_tags) {
            flags.has_tags = true;
            flags.others.splice(..0, ["--tags".into(), tags]);
        }
        flags
    }

    /// Also says whether any is a flag of cucumber-rs.
    fn parse(arguments: Vec<OsString>) -> (Self, bool) {
        let (mut flags, mut has_any) = (Self::default(), false);
        let mut arguments = arguments.into_iter();
        while let Some(argument) = arguments.next() {
            let (flag, attached) = split(argument.to_str().unwrap_or_default());
            let value = || {
                let next = || arguments.next().and_then(|next| next.into_string().ok());
                attached.map(String::from).or_else(next).ok_or("it needs a value".to_owned())
            };
            match flags.take(flag, attached, value) {
                Ok(true) => has_any = true,
                Ok(false) => flags.others.push(argument),
                Err(cause) => {
                    flags.mistake.get_or_insert(format!("cannot use `{flag}`: {cause}"));
                    has_any = true;
                }
            }
        }
        (flags, has_any)
    }

    /// Says whether `flag` is one of cucumber-rs's.
    fn take(
        &mut self,
        flag: &str,
        attached: Option<&str>,
        value: impl FnOnce() -> Result<String, String>,
    ) -> Result<bool, String> {
        match flag {
            "-n" | "--name" | "--scenario-name" => {
                self.name = Some(Regex::new(&value()?).map_err(|error| text(&error))?);
            }
            "-t" | "--tags" => {
                self.has_tags = true;
                self.others.extend(["--tags".into(), value()?.into()]);
            }
            "-i" | "--input" => {
                for file in glob::feature_files(&value()?)? {
                    self.others.extend(["--features".into(), file.into()]);
                }
            }
            "-c" | "--concurrency" => {
                self.concurrency = Some(value()?.parse::<NonZero<usize>>().map_err(text)?.get());
            }
            "--ff" => self.others.push("--fail-fast".into()),
            "--retry" => self.retries.count = Some(value()?.parse().map_err(text)?),
            "--retry-after" => {
                self.retries.delay = Some(humantime::parse_duration(&value()?).map_err(text)?);
            }
            "--retry-tag-filter" => {
                self.retries.filter = Some(value()?.trim().parse().map_err(text)?);
            }
            "-v" if attached.unwrap_or_default().bytes().all(|letter| letter == b'v') => {
                self.verbosity += 1 + attached.map_or(0, str::len);
                self.others.push("--verbose".into());
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// `--name=x`, `-nx` and `-n=x` as the flag and its value.
fn split(argument: &str) -> (&str, Option<&str>) {
    let parts = match argument.starts_with("--") {
        true => argument.split_once('='),
        false => argument.split_at_checked(2).filter(|(_, value)| !value.is_empty()),
    };
    match parts {
        Some((flag, value)) if flag.len() == 2 => {
            (flag, Some(value.strip_prefix('=').unwrap_or(value)))
        }
        Some((flag, value)) => (flag, Some(value)),
        None => (argument, None),
    }
}

fn text(cause: impl Display) -> String {
    cause.to_string()
}
