//! Hands a session's jobs to libtest-mimic as trials, and watches over the run from outside.
//!
//! No trial runs on the calling thread. It stays free to cut the run short, and whatever it has
//! entered, such as `#[tokio::main]`, cannot make one mode of running differ from another.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anstream::ColorChoice;
use libtest_mimic::{Arguments, ColorSetting, FormatSetting, Trial};

use super::FAILURE;
use super::cut_short::cut_short;
use super::exit_guard::{self, UnfinishedRun};
use super::options::{Format, Options};
use super::session::Session;
use super::signals::Signals;
use super::workers::{Workers, spawn};
use crate::diagnostic::Problem;
use crate::interrupt;
use crate::result::Totals;
use crate::run::{catch_runner, install_panic_hook};

/// No trial has a control character in its name.
const FILTERED_OUT: &str = "\0";
const NOWHERE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };
const POLL: Duration = Duration::from_millis(25);
/// `timeout` and its kin signal both the process and its group, which is one request.
const BETWEEN_SIGNALS: Duration = Duration::from_millis(100);
/// libtest-mimic's threads. A verdict is printed late only behind this many slower trials.
const MOST_PRINTERS: usize = 16;

/// Does not return if the run is cut short.
pub(super) fn launch(session: Session) -> Result<Totals, Vec<Problem>> {
    let (run, signals) = (UnfinishedRun::begin(), Signals::listen());
    install_panic_hook(exit_guard::before_the_end);
    let (session, (alive, ended)) = (Arc::new(session), mpsc::channel::<()>());
    let theirs = Arc::clone(&session);
    let runner = spawn(move || {
        catch_runner(|| run_trials(&theirs));
        drop(alive);
    });
    let runner = runner.map_err(|error| {
        vec![Problem::new(format!("cannot start a thread for the trials: {error}"))]
    })?;
    let mut has_ended = false;
    while !has_ended && interrupt::cause().is_none() {
        has_ended = ended.recv_timeout(POLL) != Err(RecvTimeoutError::Timeout);
        if let Some((name, _)) = signals.received() {
            interrupt::request(format!("the process received {name}"));
        } else if exit_guard::has_aborted() {
            interrupt::request("the process was aborted, by `abort` or a stack overflow".into());
        }
    }
    let Some(cause) = interrupt::cause() else {
        runner.join().ok();
        return session.end();
    };
    let status = signals.received().map_or(FAILURE, |(_, status)| status);
    thread::sleep(BETWEEN_SIGNALS);
    signals.let_the_next_end_the_process();
    cut_short(&session, cause);
    run.end_process(status)
}

fn run_trials(session: &Arc<Session>) {
    let workers = Workers::new(session);
    let trials = session.jobs.iter().enumerate().map(|(index, job)| {
        let (session, workers) = (Arc::clone(session), Arc::clone(&workers));
        Trial::ignorable_test(job.entry.name.clone(), move || {
            let verdict = match session.threads {
                1 => session.trial(index),
                _ => workers.verdict(index),
            };
            // From here on, whoever cuts the run short does the printing.
            while interrupt::cause().is_some() {
                thread::park();
            }
            verdict
        })
    });
    // libtest-mimic takes one filter, so ours are applied already; these only make up its count.
    let stand_ins = (0..session.filtered_out).map(|_| Trial::test(FILTERED_OUT, || Ok(())));
    let arguments = arguments(&session.executor.options, session.threads);
    // The session keeps its own totals, which hold when a run is cut short too.
    let _ = libtest_mimic::run(&arguments, trials.chain(stand_ins).collect());
    workers.join();
}

fn arguments(options: &Options, threads: usize) -> Arguments {
    Arguments {
        test_threads: Some(threads.min(MOST_PRINTERS)),
        skip: vec![FILTERED_OUT.into()],
        exact: true,
        format: (options.format != Format::Pretty).then_some(FormatSetting::Terse),
        logfile: matches!(options.format, Format::Json | Format::Junit).then(|| NOWHERE.into()),
        color: Some(match options.color {
            ColorChoice::Auto => ColorSetting::Auto,
            ColorChoice::Never => ColorSetting::Never,
            ColorChoice::Always | ColorChoice::AlwaysAnsi => ColorSetting::Always,
        }),
        ..Arguments::default()
    }
}
