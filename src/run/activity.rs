//! What a running trial is doing, for those who ask from outside it: the panic hook, the log
//! layer, and the dispatcher when it cuts the run short.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::{Duration, Instant};

use super::attempt_state::AttemptState;
use super::panic::SeenPanics;
use super::results::hooks;
use super::stray::Strays;
use super::this_thread::{self, Permit};
use super::thread_facts::{TrialTag, with_tag};
use super::watchdog::clean_up_elsewhere;
use crate::diagnostic::Problem;
use crate::result::{HookInfo, PropertyResult, TestStepResult};
use crate::sync::lock;

/// A property makes an attempt for each sample, so those that have ended are removed in batches.
const ATTEMPTS_REMOVED_AT_ONCE: usize = 32;

/// The trials that are running, in every run of the process.
static RUNNING: Mutex<Vec<Arc<Activity>>> = Mutex::new(Vec::new());

#[derive(Default)]
pub(crate) struct Activity {
    pub trial: String,
    pub tag: TrialTag,
    pub(super) panics: SeenPanics,
    pub(super) strays: Strays,
    warnings: Mutex<Vec<Problem>>,
    attempts: Mutex<Vec<Weak<AttemptState>>>,
    /// The time of its first attempt or hook. Before that it may have waited for its turn.
    started: OnceLock<Instant>,
    /// The line of the step that started last, or 0. It can be read without a lock.
    latest_step_line: AtomicUsize,
    has_abandoned_step: AtomicBool,
    is_ending_the_process: AtomicBool,
    is_flushing: AtomicBool,
    witness: OnceLock<Weak<dyn SampleWitness>>,
    /// These are dropped once the trial has ended, and also every step that it abandoned.
    held: Mutex<Vec<Box<dyn Send>>>,
}

/// Knows which sample a property is running. Another thread asks it, so it never waits for long.
pub(crate) trait SampleWitness: Send + Sync {
    /// `is_crash` says that the process is ending by its own doing, so the sample is to blame.
    fn sample_under_way(self: Arc<Self>, is_crash: bool) -> SampleUnderWay;
}

/// What a property was doing when its run was cut short.
pub(crate) struct SampleUnderWay {
    /// With this seed, a rerun draws the same samples.
    pub seed: String,
    /// These name the sample's values, and its record if it was stored.
    pub lines: Vec<String>,
    /// This is set if the sample crashed the process, and has not been shrunk yet.
    pub shrink: Option<ShrinkCrash>,
}

/// Shrinks a sample in further processes for at most this long, and returns what came of it.
pub(crate) type ShrinkCrash = Box<dyn FnOnce(Duration) -> Option<PropertyResult>>;

/// The piece of the user's code that a trial is in.
pub(crate) enum Running {
    Step { line: usize },
    Hook(HookInfo),
}

impl Activity {
    pub fn new(trial: &str) -> Arc<Self> {
        Arc::new(Self { trial: trial.to_owned(), tag: TrialTag::next(), ..Self::default() })
    }

    /// Runs the trial on this thread. It must not unwind.
    pub fn enter<T>(
        self: &Arc<Self>,
        permit: Option<Arc<dyn Permit>>,
        trial: impl FnOnce() -> T,
    ) -> T {
        lock(&RUNNING).push(Arc::clone(self));
        let output = with_tag(Some(self.tag), || this_thread::with_trial(self, permit, trial));
        lock(&RUNNING).retain(|other| !Arc::ptr_eq(other, self));
        output
    }

    /// Returns the running trial that started this thread, if that can be known.
    pub fn of_this_thread() -> Option<Arc<Self>> {
        let tag = TrialTag::of_this_thread()?;
        lock(&RUNNING).iter().find(|activity| activity.tag == tag).cloned()
    }

    /// Returns the running trial, if there is exactly one.
    pub fn only_running() -> Option<Arc<Self>> {
        let [only] = &lock(&RUNNING)[..] else { return None };
        Some(Arc::clone(only))
    }

    pub fn hold(&self, guard: impl Send + 'static) {
        lock(&self.held).push(Box::new(guard));
    }

    pub(super) fn add_attempt(&self, attempt: &Arc<AttemptState>) {
        self.started.get_or_init(Instant::now);
        let mut attempts = lock(&self.attempts);
        if attempts.len() == attempts.capacity() {
            attempts.retain(|attempt| attempt.strong_count() > 0);
            attempts.reserve(ATTEMPTS_REMOVED_AT_ONCE);
        }
        attempts.push(Arc::downgrade(attempt));
    }

    /// Returns the attempts that are under way. A property with several workers has several.
    pub(super) fn attempts(&self) -> Vec<Arc<AttemptState>> {
        let mut attempts: Vec<_> = lock(&self.attempts).iter().filter_map(Weak::upgrade).collect();
        attempts.retain(|attempt| !attempt.lock().is_abandoned);
        attempts
    }

    pub fn running(&self) -> Option<Running> {
        let (stage, line) = self.attempts().first()?.lock().latest?;
        Some(stage.hook().map_or(Running::Step { line }, Running::Hook))
    }

    pub fn time_running(&self) -> Duration {
        self.started.get().map_or(Duration::ZERO, Instant::elapsed)
    }

    /// Returns the captured lines of the attempts that are under way.
    pub fn output_so_far(&self) -> Vec<String> {
        #[cfg(unix)]
        super::output::catch_up();
        let mut lines = Vec::new();
        for attempt in self.attempts() {
            let Some(output) = attempt.lock().trace.output.clone() else { continue };
            lines.extend(output.of_stages.iter().flat_map(|(_, lines)| lines.shown()));
            lines.extend(output.outside.shown().iter().map(|line| format!("(meanwhile) {line}")));
        }
        lines
    }

    pub(super) fn set_latest_step_line(&self, line: usize) {
        self.latest_step_line.store(line, Ordering::Relaxed);
    }

    pub fn latest_step_line(&self) -> Option<usize> {
        Some(self.latest_step_line.load(Ordering::Relaxed)).filter(|line| *line > 0)
    }

    pub fn is_tearing_down(&self) -> bool {
        let latest = self.attempts().first().and_then(|attempt| attempt.lock().latest);
        latest.is_some_and(|(stage, _)| stage.is_teardown())
    }

    /// Gives up on the attempts that still run, and runs the clean-ups that they deferred.
    pub fn abandon(&self) -> Vec<TestStepResult> {
        let clean_up = |attempt: &Arc<AttemptState>| hooks(&clean_up_elsewhere(attempt));
        self.attempts().iter().flat_map(clean_up).collect()
    }

    pub(super) fn note_abandoned_step(&self) {
        self.has_abandoned_step.store(true, Ordering::SeqCst);
    }

    pub fn has_abandoned_step(&self) -> bool {
        self.has_abandoned_step.load(Ordering::SeqCst)
    }

    /// Notes that one of its threads is in `exit` or `abort`, so that nobody waits for the trial.
    pub fn mark_as_ending_the_process(&self) {
        self.is_ending_the_process.store(true, Ordering::SeqCst);
    }

    pub fn is_ending_the_process(&self) -> bool {
        self.is_ending_the_process.load(Ordering::SeqCst)
    }

    /// Sends on a line that `print!` has left unfinished. The stream's lock has no time limit, so
    /// the dispatcher watches [`is_flushing`](Self::is_flushing).
    pub fn flush_stdout(&self) {
        self.is_flushing.store(true, Ordering::Relaxed);
        io::stdout().flush().ok();
        self.is_flushing.store(false, Ordering::Relaxed);
    }

    pub fn is_flushing(&self) -> bool {
        self.is_flushing.load(Ordering::Relaxed)
    }

    pub(super) fn set_witness(&self, witness: Weak<dyn SampleWitness>) {
        self.witness.get_or_init(|| witness);
    }

    /// Returns `None` unless the trial is running a property. Ask once, since it stores a crash.
    pub fn sample_under_way(&self, is_crash: bool) -> Option<SampleUnderWay> {
        Some(self.witness.get()?.upgrade()?.sample_under_way(is_crash))
    }

    /// Describes the panics that no report has yet. After an abort, these led to it.
    pub fn unreported_panics(&self) -> Vec<String> {
        self.panics.summaries()
    }

    /// Adds a warning about the trial, unless an earlier attempt or sample has given the same.
    pub(super) fn warn_once(&self, warning: Problem) {
        let mut warnings = lock(&self.warnings);
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    pub fn take_warnings(&self) -> Vec<Problem> {
        std::mem::take(&mut lock(&self.warnings))
    }

    /// Returns a warning for each panic of a thread or task that the trial started and let go of.
    pub fn take_stray_panics(&self) -> Vec<Problem> {
        self.strays.take_warnings()
    }
}

/// Returns the attempts of every trial that is running.
pub(super) fn running_attempts() -> Vec<Arc<AttemptState>> {
    let running = lock(&RUNNING).clone();
    running.iter().flat_map(|activity| activity.attempts()).collect()
}
