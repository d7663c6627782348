//! Several runs of a front end in one `main`.
//!
//! The trials of each run after the first end in ` [run 2]` and so on, since nextest merges equal
//! names. So a whole name also tells every other run that it has nothing to do.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use super::discovery::Entry;
use super::exit_guard;
use super::options::{Mode, Options};

static STARTED: AtomicUsize = AtomicUsize::new(0);
/// The last run that a filter names.
static AWAITED: AtomicUsize = AtomicUsize::new(0);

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
        exit_guard::check_at_exit(has_reached_every_run);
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

fn split(filter: &str) -> (&str, Option<usize>) {
    let parts = filter.strip_suffix(']').and_then(|rest| rest.rsplit_once("[run "));
    let parts = parts.and_then(|(name, number)| Some((name.trim_end(), number.parse().ok()?)));
    parts.filter(|(_, run)| *run > 1).map_or((filter, None), |(name, run)| (name, Some(run)))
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
