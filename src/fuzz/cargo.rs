//! Reads the cargo command that started this process from `/proc`, so that it can be run again.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::parent_id;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs, io};

/// Cargo's own options that may stand before its subcommand, and that take a value.
const OPTIONS_WITH_A_VALUE: [&str; 4] = ["--config", "--color", "-Z", "-C"];
/// An alias may expand to another alias. Cargo has already rejected any cycle.
const MAX_ALIASES: usize = 16;
/// Nix installs a script as `cargo`, and the real program under this name.
const WRAPPED_BY_NIX: &str = ".cargo-wrapped";

pub(super) struct Cargo {
    program: PathBuf,
    folder: PathBuf,
    arguments: Vec<OsString>,
    environment: Vec<(OsString, OsString)>,
}

impl Cargo {
    /// Returns `None` unless the parent of this process is cargo.
    pub fn of_this_run() -> Option<Self> {
        let process = PathBuf::from(format!("/proc/{}", parent_id()));
        let program = fs::read_link(process.join("exe")).ok()?;
        // `CARGO` holds cargo's path, but a cargo of another name passes on what it was given.
        let told = env::var_os("CARGO").and_then(|path| fs::canonicalize(path).ok())?;
        if program != told && !program.ends_with(WRAPPED_BY_NIX) {
            return None;
        }
        let words = fs::read(process.join("cmdline")).ok()?;
        let variables = fs::read(process.join("environ")).ok()?;
        let owned = |bytes: &[u8]| OsStr::from_bytes(bytes).to_owned();
        let variable = |entry: &[u8]| {
            let equals = entry.iter().position(|byte| *byte == b'=')?;
            Some((owned(&entry[..equals]), owned(&entry[equals + 1..])))
        };
        Some(Self {
            program,
            folder: fs::read_link(process.join("cwd")).ok()?,
            arguments: terminated(&words).skip(1).map(owned).collect(),
            environment: terminated(&variables).filter_map(variable).collect(),
        })
    }

    /// Returns a command for `program`, in the folder and with the variables that cargo had.
    pub fn command(&self, program: &OsStr) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).env_clear().envs(self.environment.iter().cloned());
        command.stdin(Stdio::null()).stderr(Stdio::inherit());
        command
    }

    /// Returns cargo's command without the arguments for the tests, so that options can be added.
    pub fn again(&self) -> io::Result<Command> {
        let mut arguments = self.arguments.clone();
        if subcommand(&arguments).is_some_and(|at| arguments[at] != "test") {
            arguments = expanded(arguments, &self.aliases()?);
        }
        let mut command = self.command(self.program.as_os_str());
        command.args(for_building(arguments));
        Ok(command)
    }

    /// Asks cargo, since aliases come from any number of files and variables.
    fn aliases(&self) -> io::Result<HashMap<String, String>> {
        let mut command = self.command(self.program.as_os_str());
        let listing = succeed(command.args(["--list", "--color=never"]))?;
        let alias = |line: &str| {
            let (name, meaning) = line.split_once(" alias: ")?;
            Some((name.trim().to_owned(), meaning.to_owned()))
        };
        Ok(String::from_utf8_lossy(&listing).lines().filter_map(alias).collect())
    }
}

fn terminated(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.strip_suffix(&[0]).unwrap_or(bytes).split(|byte| *byte == 0)
}

/// Returns the index of the subcommand among cargo's `arguments`.
fn subcommand(arguments: &[OsString]) -> Option<usize> {
    (0..arguments.len()).find(|&at| {
        let is_a_value = at > 0 && OPTIONS_WITH_A_VALUE.iter().any(|it| arguments[at - 1] == *it);
        !is_a_value && !arguments[at].as_bytes().starts_with(b"-")
    })
}

/// Expands aliases, since one may contain the `--` that precedes the tests' options.
fn expanded(mut arguments: Vec<OsString>, aliases: &HashMap<String, String>) -> Vec<OsString> {
    for _ in 0..MAX_ALIASES {
        let Some(at) = subcommand(&arguments) else { break };
        let Some(meaning) = aliases.get(&*arguments[at].to_string_lossy()) else { break };
        arguments.splice(at..=at, meaning.split_whitespace().map(OsString::from));
    }
    arguments
}

/// Leaves out the arguments for the tests, and the format of messages, which the build sets itself.
fn for_building(arguments: Vec<OsString>) -> Vec<OsString> {
    let mut arguments = arguments.into_iter().take_while(|argument| argument != "--");
    let mut kept = Vec::new();
    while let Some(argument) = arguments.next() {
        if argument == "--message-format" {
            arguments.next();
        } else if !argument.as_bytes().starts_with(b"--message-format=") {
            kept.push(argument);
        }
    }
    kept
}

/// Runs `command`, and returns its standard output.
pub(super) fn succeed(command: &mut Command) -> io::Result<Vec<u8>> {
    let program = command.get_program().display().to_string();
    let output =
        command.output().map_err(|error| io::Error::other(format!("{program}: {error}")))?;
    if !output.status.success() {
        return Err(io::Error::other(format!("{program} failed, for the reason above")));
    }
    Ok(output.stdout)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<OsString> {
        line.split(' ').map(OsString::from).collect()
    }

    #[test]
    fn the_build_keeps_features_profile_and_folder_and_drops_the_rest() {
        let typed = "test -r --target-dir a -F x --message-format=short --config k=v -- --fuzz 1s";
        assert_eq!(for_building(words(typed)), words("test -r --target-dir a -F x --config k=v"));
    }

    #[test]
    fn an_alias_of_an_alias_is_expanded_before_the_tests_arguments_are_dropped() {
        let aliases = [("night", "t -F x -- --fuzz 1h"), ("t", "test"), ("always", "never")];
        let aliases = aliases.map(|(name, meaning)| (name.to_owned(), meaning.to_owned())).into();
        let arguments = expanded(words("--color always night parser"), &aliases);
        assert_eq!(for_building(arguments), words("--color always test -F x"));
    }
}
