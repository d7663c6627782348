//! The command that a failure's report gives for running its trial again.

use crate::cli::shell_command;
use crate::harness::invocation::Invocation;
use crate::select::TrialEntry;

/// Returns the command that runs `entry` again as it ran now. A property has a `seed`.
///
/// What the command cannot repeat, it names in a comment at its end.
pub(super) fn command(entry: &TrialEntry, seed: Option<&str>, invocation: &Invocation) -> String {
    let options = &invocation.options;
    if let Some(test) = options.host.test_function() {
        return shell_command(&["cargo", "test", "--", "--exact", test].map(String::from));
    }
    let mut arguments = vec!["--exact".to_owned(), entry.name.clone()];
    let mut add = |flag: &str, value: Option<String>| {
        arguments.extend(value.into_iter().flat_map(|value| [flag.to_owned(), value]));
    };
    for path in &options.feature_files {
        add("--feature-files", Some(path.display().to_string()));
    }
    add("--timeout", options.timeout.map(|it| humantime::format_duration(it).to_string()));
    let mut needs = invocation.project.needs_of_a_command();
    needs.extend(options.flags_of_the_suite.iter().map(|flag| format!("the same {flag}")));
    if let Some(seed) = seed {
        add("--seed", Some(seed.to_owned()));
        add("--samples", options.samples.map(|samples| samples.to_string()));
        // A fuzzer's failure is reproduced only by its record. Without one, the search must run
        // again.
        let directives = entry.case().and_then(|case| (*case.directives).as_ref().ok());
        if options.no_replay || directives.is_some_and(|it| !it.property.replay) {
            add("--fuzz", options.fuzz.map(|it| humantime::format_duration(it).to_string()));
        } else if options.fuzz.is_some() {
            needs.push("its record in .gherkin-trials/failures".into());
        }
    }
    // The command does not repeat `--tags` and its like, and they may be what let the trial run.
    let may_be_ignored = entry.reason_to_ignore.is_some() || options.criteria.is_set();
    let switches = [
        (may_be_ignored, "--include-ignored"),
        (options.no_replay, "--no-replay"),
        (options.keep_going, "--keep-going"),
        (options.dry_run, "--dry-run"),
        (options.is_strict, "--strict"),
        (options.capture == Some(true), "--capture"),
    ];
    arguments.extend(switches.iter().filter(|(is_on, _)| *is_on).map(|(_, it)| it.to_string()));
    let command = invocation.project.command(&arguments);
    if needs.is_empty() { command } else { format!("{command}  # needs {}", needs.join(" and ")) }
}
