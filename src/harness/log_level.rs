//! Starts to capture logs, at the level that the options, `RUST_LOG` or the suite ask for.

use crate::cli::Options;
use crate::diagnostic::Problem;

#[cfg(feature = "tracing")]
pub(super) fn apply(options: &Options, of_suite: Option<String>) -> Result<(), Problem> {
    use crate::cli::variable;
    use crate::report::{Terminal, text};
    use crate::run::{LogLevel, capture_logs};

    const LEVELS: [&str; 6] = ["off", "error", "warn", "info", "debug", "trace"];
    let problem = |source: &str, cause: String| {
        let help = format!("give one of {}, or a list as in `warn,shop=debug`", LEVELS.join(", "));
        Problem::new(format!("cannot use `{source}`: {cause}")).help(help)
    };
    // `RUST_LOG` syntax reads a lone word as a target, so a mistyped level would hide every log.
    let strictly = |text: &str| {
        let is_level = |part: &str| LEVELS.iter().any(|it| it.eq_ignore_ascii_case(part));
        match text.split(',').map(str::trim).find(|it| !it.contains('=') && !is_level(it)) {
            Some(word) => Err(format!("`{word}` is not a level")),
            None => text.parse::<LogLevel>(),
        }
    };
    let own = |source, text: Option<&str>| {
        text.map(strictly).transpose().map_err(|cause| problem(source, cause))
    };
    let is_switched_off = of_suite.as_deref().is_some_and(|it| it.eq_ignore_ascii_case("off"));
    if is_switched_off && options.log_level.is_none() {
        // The suite may install a subscriber later, which panics if there is one.
        return Ok(());
    }
    let typed = own("--log-level", options.log_level.as_deref())?;
    let of_suite = own(".log_level", of_suite.as_deref())?;
    let warn = |warning: Problem| Terminal(options.color).err(&text::warning(&warning));
    // `RUST_LOG` is meant for other programs too, whose syntax may be wider than ours.
    let of_variable = || {
        let level = variable("RUST_LOG")?.to_string_lossy().parse();
        level.map_err(|cause| warn(problem("RUST_LOG", cause))).ok()
    };
    let is_captured = capture_logs(typed.or_else(of_variable).or(of_suite).unwrap_or_default());
    if !is_captured && options.log_level.is_some() {
        let message = "`--log-level` has no effect, since another subscriber is installed";
        warn(Problem::new(message).help("add `gherkin_trials::tracing_layer()` to it"));
    }
    Ok(())
}

#[cfg(not(feature = "tracing"))]
pub(super) fn apply(options: &Options, _: Option<String>) -> Result<(), Problem> {
    if options.log_level.is_none() {
        return Ok(());
    }
    let problem = Problem::new("cannot use `--log-level`: this build captures no logs");
    Err(problem.help("turn on the cargo feature `tracing` of gherkin-trials"))
}
