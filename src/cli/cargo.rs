//! How cargo built this binary, which a command to run it again must repeat.

use std::{env, fs};

const SWITCHES: [&str; 4] = ["--release", "-r", "--all-features", "--no-default-features"];
const WITH_A_VALUE: [&str; 4] = ["--features", "-F", "--profile", "--target"];
/// These change what the code under test does, and no option of a command repeats them.
const VARIABLES: [&str; 3] = ["RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "RUST_MIN_STACK"];
/// So do the variables that give a profile one of these settings.
const PROFILE_SETTINGS: [&str; 3] = ["_OPT_LEVEL", "_OVERFLOW_CHECKS", "_DEBUG_ASSERTIONS"];

/// Returns the options that cargo was given, or `None` if they cannot be known.
///
/// Only Linux shows a process its parent's command line, and an alias there hides its options.
pub(super) fn build_options() -> Option<Vec<String>> {
    #[cfg(unix)]
    let parent = std::os::unix::process::parent_id();
    #[cfg(not(unix))]
    let parent = 0;
    env::var_os("CARGO")?;
    of_command_line(fs::read_to_string(format!("/proc/{parent}/cmdline")).ok()?.split('\0'))
}

/// Returns the options for the profile, from the name of the folder that cargo put this binary in.
pub(super) fn profile_options() -> Vec<String> {
    let binary = env::current_exe().unwrap_or_default();
    let folder = binary.ancestors().find(|folder| folder.join(".cargo-lock").exists());
    match folder.and_then(|folder| folder.file_name()?.to_str()) {
        None | Some("debug") => Vec::new(),
        Some("release") => vec!["--release".into()],
        Some(name) => vec!["--profile".into(), name.into()],
    }
}

/// Returns the names of the variables that are set, and that a second run needs too.
pub(super) fn variables_that_matter() -> Vec<String> {
    let matters = |name: &String| {
        let is_setting = PROFILE_SETTINGS.iter().any(|setting| name.ends_with(setting));
        VARIABLES.contains(&name.as_str()) || (name.starts_with("CARGO_PROFILE_") && is_setting)
    };
    let set = env::vars_os().filter(|(_, value)| !value.is_empty());
    set.filter_map(|(name, _)| name.into_string().ok()).filter(matters).collect()
}

fn of_command_line<'a>(words: impl Iterator<Item = &'a str>) -> Option<Vec<String>> {
    let mut words = words.take_while(|word| *word != "--").skip(1);
    let subcommand = words.next().filter(|it| ["test", "t", "nextest"].contains(it))?;
    let mut options = Vec::new();
    while let Some(word) = words.next() {
        let (name, value) = match word.strip_prefix("-F").filter(|value| !value.is_empty()) {
            Some(value) => ("-F", Some(value.trim_start_matches('='))),
            None => word.split_once('=').map_or((word, None), |(name, it)| (name, Some(it))),
        };
        let name = match name {
            // To nextest, `--profile` is one of its own, and cargo's has another name.
            "--profile" if subcommand == "nextest" => continue,
            "--cargo-profile" => "--profile",
            name => name,
        };
        if SWITCHES.contains(&name) {
            options.push(name.to_owned());
        } else if WITH_A_VALUE.contains(&name)
            && let Some(value) = value.or_else(|| words.next())
        {
            options.extend([name.to_owned(), value.to_owned()]);
        }
    }
    Some(options)
}

#[test]
fn only_what_changes_the_build_is_repeated() {
    let options = |line: &str| of_command_line(line.split(' ')).map(|options| options.join(" "));
    let typed = "cargo test -r -p a --features=x,y -Fz --test bdd -j 2 -- --features f";
    assert_eq!(options(typed).unwrap(), "-r --features x,y -F z");
    let typed = "cargo-nextest nextest run --profile ci --cargo-profile fast --all-features";
    assert_eq!(options(typed).unwrap(), "--profile fast --all-features");
    assert_eq!(options("cargo nightly-tests --release"), None);
}
