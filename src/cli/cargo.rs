//! The options with which cargo built this binary, which a command to run it again must repeat.

use std::fs;

const SWITCHES: [&str; 4] = ["--release", "-r", "--all-features", "--no-default-features"];
const WITH_A_VALUE: [&str; 4] = ["--features", "-F", "--profile", "--target"];

/// Only Linux shows a process its parent's command line. Elsewhere this returns nothing.
pub(super) fn build_options() -> Vec<String> {
    #[cfg(unix)]
    let parent = std::os::unix::process::parent_id();
    #[cfg(not(unix))]
    let parent = 0;
    let is_under_cargo = std::env::var_os("CARGO").is_some();
    let line =
        fs::read_to_string(format!("/proc/{parent}/cmdline")).ok().filter(|_| is_under_cargo);
    of_command_line(line.unwrap_or_default().split('\0'))
}

fn of_command_line<'a>(words: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut words = words.take_while(|word| *word != "--").peekable();
    // To nextest, `--profile` is one of its own, and cargo's has another name.
    let is_nextest = words.next().is_some() && words.next_if_eq(&"nextest").is_some();
    let mut options = Vec::new();
    while let Some(word) = words.next() {
        let (name, value) =
            word.split_once('=').map_or((word, None), |(name, it)| (name, Some(it)));
        let name = match name {
            "--profile" if is_nextest => continue,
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
    options
}

#[test]
fn only_what_changes_the_build_is_repeated() {
    let options = |line: &str| of_command_line(line.split(' ')).join(" ");
    let typed = "cargo test -r -p a --features=x,y --test bdd -j 2 -- --features f";
    assert_eq!(options(typed), "-r --features x,y");
    let typed = "cargo-nextest nextest run --profile ci --cargo-profile fast --all-features";
    assert_eq!(options(typed), "--profile fast --all-features");
}
