//! Several runs of a front end in one `main`.
//!
//! The trials of each run after the first end in ` [run 2]` and so on, since nextest merges equal
//! names. So a whole name also tells every other run that it has nothing to do.

use std::io::{self, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use super::discovery::Entry;
use super::exit_guard;
use super::options::{Mode, Options};
use super::warnings::strictly;
use crate::diagnostic::Problem;
use crate::report::text;
use crate::sync::lock;

static STARTED: AtomicUsize = AtomicUsize::new(0);
/// The last run that a filter names.
static AWAITED: AtomicUsize = AtomicUsize::new(0);
/// The warnings of a selection that no run so far has matched.
static MISSES: Mutex<Option<Misses>> = Mutex::new(None);

struct Misses {
    warnings: Vec<Problem>,
    is_strict: bool,
}

/// Numbers the run, and takes the suffixes off its filters. Says whether any is for it.
pub(super) fn enter(options: &mut Options) -> bool {
    let run = STARTED.fetch_add(1, SeqCst) + 1;
    options.later_run = (run > 1).then_some(run);
    if options.mode == Mode::Help {
        return run == 1;
    }
    let awaited = options.filters.iter().filter_map(|filter| split(filter).1).max();
    if let Some(awaited) = awaited.filter(|_| run == 1) {
        AWAITED.store(awaited, SeqCst);
        exit_guard::check_at_exit(last_check);
    }
    let had_filters = !options.filters.is_empty();
    let is_exact = options.exact;
    let own = |filter: &String| match split(filter) {
        (name, Some(number)) => (number == run).then(|| name.to_owned()),
        (name, None) => (run == 1 || !is_exact).then(|| name.to_owned()),
    };
    options.filters = options.filters.iter().filter_map(own).collect();
    options.skips = options.skips.iter().filter_map(own).collect();
    !(had_filters && options.filters.is_empty())
}

pub(super) fn add_suffixes(entries: &mut [Entry], options: &Options) {
    let Some(run) = options.later_run else { return };
    entries.iter_mut().for_each(|entry| entry.name.push_str(&format!(" [run {run}]")));
}

/// Keeps `misses` until the process ends if a later run may still match, or else gives them back.
pub(super) fn put_off(misses: Vec<Problem>, options: &Options) -> Vec<Problem> {
    let is_in_a_main = STARTED.load(SeqCst) > 0 && options.host_test.is_none();
    // nextest would hide what is said at the end of a listing.
    if !is_in_a_main || options.is_nextest || options.mode == Mode::List {
        return misses;
    }
    exit_guard::check_at_exit(last_check);
    match &mut *lock(&MISSES) {
        Some(known) => {
            known.warnings.retain(|it| misses.iter().any(|new| new.message == it.message))
        }
        none => *none = Some(Misses { warnings: misses, is_strict: options.is_strict }),
    }
    Vec::new()
}

fn split(filter: &str) -> (&str, Option<usize>) {
    let parts = filter.strip_suffix(']').and_then(|rest| rest.rsplit_once("[run "));
    let parts = parts.and_then(|(name, number)| Some((name.trim_end(), number.parse().ok()?)));
    parts.filter(|(_, run)| *run > 1).map_or((filter, None), |(name, run)| (name, Some(run)))
}

fn last_check() -> Result<(), String> {
    has_reached_every_run()?;
    let Some(Misses { warnings, is_strict }) = lock(&MISSES).take() else { return Ok(()) };
    if is_strict && !warnings.is_empty() {
        let problems: Vec<_> = warnings.into_iter().map(strictly).collect();
        return Err(text::plain(&text::errors(&problems)));
    }
    for warning in &warnings {
        writeln!(io::stderr(), "{}", text::plain(&text::warning(warning))).ok();
    }
    Ok(())
}

fn has_reached_every_run() -> Result<(), String> {
    let (started, awaited) = (STARTED.load(SeqCst), AWAITED.load(SeqCst));
    if started >= awaited {
        return Ok(());
    }
    Err(format!(
        "error: the trial is of run {awaited}, but `main` ended after {started} run(s)\n  \
         help: let `main` go on after a run in which nothing ran, or give each run a test target"
    ))
}
