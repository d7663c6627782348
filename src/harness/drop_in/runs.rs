//! Numbers the runs of a `main` that runs several cucumber-rs suites.
//!
//! nextest merges trials with equal names, so those of each run after the first end in ` [run 2]`
//! and so on. A filter with a trial's full name thus selects one run, and the others do nothing.

use std::sync::Mutex;

use super::combined;
use crate::cli::{Host, Mode, Options};
use crate::diagnostic::Problem;
use crate::harness::invocation::Invocation;
use crate::harness::process;
use crate::report::{Terminal, text};
use crate::result::strictly;
use crate::sync::lock;

static RUNS: Mutex<Runs> = Mutex::new(Runs { started: 0, awaited: 0, misses: None });

/// Holds the state for the checks that can be made only when `main` has ended.
struct Runs {
    started: usize,
    /// The number of the last run that a filter names.
    awaited: usize,
    /// The warnings about parts of the selection that no run so far has matched.
    misses: Option<Misses>,
}

struct Misses {
    warnings: Vec<Problem>,
    is_strict: bool,
}

/// The number of a run among those of its `main`. The first is 1.
#[derive(Clone, Copy)]
pub(super) struct RunNumber(usize);

impl RunNumber {
    /// Registers a run. A run inside a `#[test]` cannot clash with another's names, so it gets 1.
    pub fn enter(invocation: &Invocation) -> Self {
        let options = &invocation.options;
        if options.host.test_function().is_some() {
            return Self(1);
        }
        let mut runs = lock(&RUNS);
        runs.started = invocation.suite_number;
        let named_runs = options.filters.iter().filter_map(|filter| split(filter).1);
        runs.awaited = named_runs.max().filter(|_| options.mode != Mode::Help).unwrap_or(0);
        process::check_at_exit(|| combined::finish() & last_check());
        Self(invocation.suite_number)
    }

    pub fn is_first(self) -> bool {
        self.0 == 1
    }

    pub fn has_work(self, options: &Options) -> bool {
        if matches!(options.mode, Mode::Help | Mode::Merge(_)) {
            return self.is_first();
        }
        options.filters.is_empty() || !self.own(&options.filters, options.exact).is_empty()
    }

    /// Returns the filters that are meant for this run, without their suffixes.
    pub fn own(self, filters: &[String], is_exact: bool) -> Vec<String> {
        let own = |filter: &String| match split(filter) {
            (name, Some(number)) => (number == self.0).then(|| name.to_owned()),
            (name, None) => (self.is_first() || !is_exact).then(|| name.to_owned()),
        };
        filters.iter().filter_map(own).collect()
    }

    pub fn name_of(self, trial: &str) -> String {
        if self.is_first() { trial.to_owned() } else { format!("{trial} [run {}]", self.0) }
    }
}

/// Splits a filter into a name and the number in its suffix.
fn split(filter: &str) -> (&str, Option<usize>) {
    let parts = filter.strip_suffix(']').and_then(|rest| rest.rsplit_once("[run "));
    let parts = parts.and_then(|(name, number)| Some((name.trim_end(), number.parse().ok()?)));
    parts.filter(|(_, run)| *run > 1).map_or((filter, None), |(name, run)| (name, Some(run)))
}

/// Defers the warnings about unmatched filters to the end, since a later run may still match them.
pub(super) fn put_off(misses: &mut Vec<Problem>, options: &Options) {
    // nextest would hide what is said at the end of a listing.
    if !matches!(options.host, Host::Cargo) || options.mode == Mode::List {
        return;
    }
    let warnings = std::mem::take(misses);
    match &mut lock(&RUNS).misses {
        Some(known) => known.warnings.retain(|warning| warnings.contains(warning)),
        none => *none = Some(Misses { warnings, is_strict: options.is_strict }),
    }
}

/// Says whether the process may pass.
fn last_check() -> bool {
    let terminal = Terminal::default();
    let Runs { started, awaited, misses } = &mut *lock(&RUNS);
    if started < awaited {
        let message =
            format!("the trial is of run {awaited}, but `main` ended after {started} run(s)");
        let help =
            "let `main` go on after a run in which nothing ran, or give each run a test target";
        terminal.err(&text::errors(&[Problem::new(message).help(help)]));
        return false;
    }
    let Some(Misses { warnings, is_strict }) = misses.take() else { return true };
    if is_strict && !warnings.is_empty() {
        terminal.err(&text::errors(&warnings.into_iter().map(strictly).collect::<Vec<_>>()));
        return false;
    }
    warnings.iter().for_each(|warning| terminal.err(&text::warning(warning)));
    true
}
