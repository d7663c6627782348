//! The free functions that work only inside a scenario, such as `assume` and `defer`.

use std::fmt::{Debug, Display};
use std::panic::Location;

use super::attempt_state::{AttemptRecord, Scope};
use super::hook::Cleanup;
use super::panic::leave;
use super::this_thread;
use super::trace::Stage;
use crate::result::{Failure, FailureKind};

/// Lets the public `function` edit the record of the attempt that calls it.
#[track_caller]
fn record(function: &str, edit: impl FnOnce(&mut AttemptRecord, Stage)) {
    match this_thread::call() {
        Some((attempt, stage)) if attempt.scope == Scope::Scenario => {
            edit(&mut attempt.lock(), stage);
        }
        _ => panic!(
            "`{function}` works only on a scenario's own thread: in a step, a scenario or step \
             hook, or the world factory"
        ),
    }
}

/// Discards the current sample of a property unless `condition` holds.
///
/// The step ends here and another sample is drawn. A property that discards more than
/// `maxDiscarded` samples gives up and fails, so prefer a narrower generator where there is one.
///
/// In the first step of a `@commands` command it is the precondition: only that command is
/// skipped. In a plain scenario or a literal row a false assumption is an error.
///
/// # Panics
///
/// If it is called from a thread that the step spawned, or outside a scenario.
#[track_caller]
pub fn assume(condition: bool) {
    let mut is_ignored = false;
    record("assume", |state, _| is_ignored = state.ignores_assumptions);
    if !condition && !is_ignored {
        leave(Failure::new(FailureKind::Discarded, "`assume` was false"));
    }
}

/// Counts the current sample under `label` if `condition` holds.
///
/// The property prints what share of its samples had each label.
///
/// # Panics
///
/// As [`assume`].
#[track_caller]
pub fn classify(condition: bool, label: impl Display) {
    let label = condition.then(|| label.to_string());
    record("classify", |state, _| state.trace.labels.extend(label));
}

/// Counts the current sample under the text of `value`, as [`classify`] does.
///
/// # Panics
///
/// As [`assume`].
#[track_caller]
pub fn collect(value: impl Display) {
    let label = value.to_string();
    record("collect", |state, _| state.trace.labels.push(label));
}

/// As [`classify`], and fails the property if clearly fewer than `percent` of its samples count.
///
/// "Clearly" means that none did, or so few that chance explains it about once in a thousand runs.
///
/// # Panics
///
/// If `percent` is not from 0 to 100, and as [`assume`].
#[track_caller]
pub fn cover(percent: impl Into<f64>, condition: bool, label: impl Display) {
    let percent = percent.into();
    let label = label.to_string();
    assert!(
        (0.0..=100.0).contains(&percent),
        "`cover` takes a percentage from 0 to 100, not {percent}"
    );
    record("cover", |state, _| {
        state.trace.labels.extend(condition.then(|| label.clone()));
        state.trace.coverage.push((label, percent));
    });
}

/// Records what the current step saw, for `@commands(threads=2)`.
///
/// The property fails if no serial order of the same steps observes the same values.
///
/// # Panics
///
/// As [`assume`].
#[track_caller]
pub fn observe(value: impl Debug) {
    let seen = format!("{value:?}");
    record("observe", |state, stage| state.trace.observations.push((stage, seen)));
}

/// Puts `value` in a pool, so that later steps can use an id that the system under test made up.
///
/// In any scenario, `<account#2>` in a step, a table or a doc string is the second value that was
/// produced as `account`. In a `@commands` property, a column `pick(account)` is one of the pool's
/// values, and `take(account)` also removes it.
///
/// ```
/// # use gherkin_trials::{Steps, produce};
/// Steps::<Vec<u64>>::new().when("I open an account", |balances: &mut Vec<u64>| {
///     produce("account", balances.len());
///     balances.push(0);
/// });
/// ```
///
/// # Panics
///
/// As [`assume`].
#[track_caller]
pub fn produce(pool: &str, value: impl Display) {
    let value = value.to_string();
    record("produce", |state, _| state.trace.pools.add(pool, value));
}

/// Runs `cleanup` when the scenario ends, however it ends. The last one deferred runs first.
///
/// It is a closure without arguments, sync or async. It must be `Send` so that it can still run
/// when a step hangs past its timeout.
///
/// ```
/// # use gherkin_trials::{Steps, defer};
/// Steps::<()>::new().given("a folder {string}", |_: &mut (), path: std::path::PathBuf| {
///     std::fs::create_dir(&path)?;
///     defer(move || std::fs::remove_dir_all(path));
///     std::io::Result::Ok(())
/// });
/// ```
///
/// # Panics
///
/// As [`assume`]. A fixture is outside any scenario: give it a
/// [`teardown`](crate::Suite::teardown).
#[track_caller]
pub fn defer<M>(cleanup: impl Cleanup<M>) {
    let place = Location::caller();
    record("defer", |state, _| state.deferred.push((place, Box::new(|| cleanup.call()))));
}
