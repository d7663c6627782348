//! The time by which an attempt must end.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::this_thread;
use crate::sync::lock;

/// Whoever waits for a paused deadline looks at it again this often.
const POLL_WHILE_PAUSED: Duration = Duration::from_millis(50);

pub(super) struct Deadline {
    pub limit: Duration,
    /// It is `None` while the clock is stopped.
    at: Mutex<Option<Instant>>,
}

impl Deadline {
    pub fn after(limit: Duration) -> Self {
        Self { limit, at: Mutex::new(Some(Instant::now() + limit)) }
    }

    pub fn restart(&self) {
        *lock(&self.at) = Some(Instant::now() + self.limit);
    }

    /// Returns how long to wait before asking again, or `None` once it is more than `grace` past.
    pub fn time_left(&self, grace: Duration) -> Option<Duration> {
        match *lock(&self.at) {
            Some(at) => (at + grace).checked_duration_since(Instant::now()),
            None => Some(POLL_WHILE_PAUSED),
        }
    }

    pub async fn passed(&self) {
        while let Some(wait) = self.time_left(Duration::ZERO) {
            smol::Timer::after(wait).await;
        }
    }
}

/// Runs `work` without charging its time to the attempt that this thread is running.
pub(super) fn off_the_clock<T>(work: impl FnOnce() -> T) -> T {
    let attempt = this_thread::call().map(|(attempt, _)| attempt);
    let Some(deadline) = attempt.as_ref().and_then(|attempt| attempt.deadline.as_ref()) else {
        return work();
    };
    let paused = Instant::now();
    // If another thread of the attempt has stopped the clock, that one starts it again.
    let Some(at) = lock(&deadline.at).take() else { return work() };
    let output = work();
    *lock(&deadline.at) = Some(at + paused.elapsed());
    output
}
