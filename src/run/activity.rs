//! What a running trial is doing, for those who ask from outside it: the panic hook, and whoever
//! cuts the run short.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::{fs, thread};

use super::attempt_state::AttemptState;
use super::results::hooks;
use super::trace::Stage;
use super::watchdog::clean_up_elsewhere;
use crate::diagnostic::Problem;
use crate::result::{HookInfo, HookKind, TestStepResult};
use crate::sync::lock;

/// Attempts that have ended are forgotten this many at a time.
const FORGOTTEN_AT_ONCE: usize = 32;
/// A thread that panics for every sample must not fill the memory.
const MAX_STRAY_PANICS: usize = 5;

static RUNNING: Mutex<Vec<Arc<Activity>>> = Mutex::new(Vec::new());

thread_local! {
    static CURRENT: RefCell<Option<Arc<Activity>>> = const { RefCell::new(None) };
}

#[derive(Default)]
pub(crate) struct Activity {
    pub trial: String,
    thread: Option<String>,
    attempts: Mutex<Vec<Weak<AttemptState>>>,
    /// The hook of the feature or the process that is running.
    outer_hook: Mutex<Option<Stage>>,
    stray_panics: Mutex<Vec<Problem>>,
    has_abandoned_step: AtomicBool,
    is_stuck: AtomicBool,
    witness: OnceLock<Weak<dyn SampleWitness>>,
    /// Dropped when the trial has ended, and every step that it abandoned.
    held: Mutex<Vec<Box<dyn Send>>>,
}

/// Knows which sample a property is running. Another thread asks it, so it never waits for long.
pub(crate) trait SampleWitness: Send + Sync {
    /// `is_crash` says that the process is ending by its own doing, so the sample is to blame.
    fn sample_under_way(&self, is_crash: bool) -> SampleUnderWay;
}

/// What a property was doing when its run was cut short.
pub(crate) struct SampleUnderWay {
    /// With this seed, a rerun draws the same samples.
    #[expect(dead_code)]
    pub seed: String,
    /// These name the sample's values, and its record if it was stored.
    pub lines: Vec<String>,
}

/// The piece of users' code that a trial is in.
pub(crate) enum Running {
    Step { line: usize },
    Hook(HookInfo),
}

impl Activity {
    /// For a trial that will run on this thread.
    pub fn new(trial: &str) -> Arc<Self> {
        let thread = thread::current().name().map(String::from);
        Arc::new(Self { trial: trial.to_owned(), thread, ..Self::default() })
    }

    /// Runs the trial, which must not panic.
    pub fn enter<T>(self: &Arc<Self>, trial: impl FnOnce() -> T) -> T {
        lock(&RUNNING).push(Arc::clone(self));
        CURRENT.set(Some(Arc::clone(self)));
        let output = trial();
        CURRENT.set(None);
        lock(&RUNNING).retain(|other| !Arc::ptr_eq(other, self));
        output
    }

    /// The trial that this thread runs itself.
    pub(super) fn current() -> Option<Arc<Self>> {
        CURRENT.with_borrow(Clone::clone)
    }

    /// The trial that runs or started this thread; where that cannot be told, all that run.
    pub fn suspects() -> Vec<Arc<Self>> {
        // On Linux a thread without a name of its own has that of the one that started it.
        let name = fs::read_to_string("/proc/thread-self/comm").unwrap_or_default();
        let running = lock(&RUNNING).clone();
        match running.iter().find(|it| it.thread.as_deref() == Some(name.trim_end())) {
            Some(only) => vec![Arc::clone(only)],
            None => running,
        }
    }

    pub fn hold(&self, guard: impl Send + 'static) {
        lock(&self.held).push(Box::new(guard));
    }

    pub(super) fn add_attempt(&self, attempt: &Arc<AttemptState>) {
        let mut attempts = lock(&self.attempts);
        if attempts.len() == attempts.capacity() {
            attempts.retain(|attempt| attempt.strong_count() > 0);
            attempts.reserve(FORGOTTEN_AT_ONCE);
        }
        attempts.push(Arc::downgrade(attempt));
    }

    fn attempts(&self) -> Vec<Arc<AttemptState>> {
        let mut attempts: Vec<_> = lock(&self.attempts).iter().filter_map(Weak::upgrade).collect();
        attempts.retain(|attempt| !attempt.lock().is_abandoned);
        attempts
    }

    pub(super) fn set_outer_hook(&self, stage: Option<Stage>) {
        *lock(&self.outer_hook) = stage;
    }

    pub fn running(&self) -> Option<Running> {
        let of_attempt = || self.attempts().first().and_then(|attempt| attempt.lock().latest);
        let outer_hook = lock(&self.outer_hook).map(|stage| (stage, 0));
        let (stage, line) = outer_hook.or_else(of_attempt)?;
        Some(stage.hook().map_or(Running::Step { line }, Running::Hook))
    }

    pub fn is_tearing_down(&self) -> bool {
        matches!(self.running(), Some(Running::Hook(hook)) if hook.kind >= HookKind::AfterStep)
    }

    /// Gives up on the attempts that still run, and runs what they deferred.
    pub fn abandon(&self) -> Vec<TestStepResult> {
        let tidy = |attempt: &Arc<AttemptState>| hooks(&clean_up_elsewhere(attempt));
        self.attempts().iter().flat_map(tidy).collect()
    }

    pub(super) fn note_abandoned_step(&self) {
        self.has_abandoned_step.store(true, Ordering::SeqCst);
    }

    pub fn has_abandoned_step(&self) -> bool {
        self.has_abandoned_step.load(Ordering::SeqCst)
    }

    /// One of its threads is ending the process, so waiting for it is of no use.
    pub fn mark_as_stuck(&self) {
        self.is_stuck.store(true, Ordering::SeqCst);
    }

    pub fn is_stuck(&self) -> bool {
        self.is_stuck.load(Ordering::SeqCst)
    }

    pub(super) fn set_witness(&self, witness: Weak<dyn SampleWitness>) {
        self.witness.get_or_init(|| witness);
    }

    /// Returns `None` unless the trial is running a property. Ask once, since it stores a crash.
    pub fn sample_under_way(&self, is_crash: bool) -> Option<SampleUnderWay> {
        Some(self.witness.get()?.upgrade()?.sample_under_way(is_crash))
    }

    pub(super) fn add_stray_panic(&self, warning: Problem) {
        let mut warnings = lock(&self.stray_panics);
        if warnings.len() < MAX_STRAY_PANICS && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    /// The panics of threads that the trial's code started.
    pub fn take_stray_panics(&self) -> Vec<Problem> {
        std::mem::take(&mut lock(&self.stray_panics))
    }
}

/// The attempts of every trial that is running.
#[cfg(feature = "tracing")]
pub(super) fn running_attempts() -> Vec<Arc<AttemptState>> {
    let running = lock(&RUNNING).clone();
    running.iter().flat_map(|activity| activity.attempts()).collect()
}
