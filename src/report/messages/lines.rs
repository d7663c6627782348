//! Lines of a stream, and the way that messages spell a time.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::Serialize;

/// Messages, one on each line.
#[derive(Default)]
pub(super) struct MessageLines(pub Vec<u8>);

impl MessageLines {
    pub fn of(kind: &str, message: &impl Serialize) -> Self {
        let mut lines = Self::default();
        lines.push(kind, message);
        lines
    }

    /// Adds a message in its envelope, an object whose one field is named `kind`.
    pub fn push(&mut self, kind: &str, message: &impl Serialize) {
        self.0.extend_from_slice(format!("{{\"{kind}\":").as_bytes());
        // Writing to memory cannot fail, and no message has a map whose keys are not text.
        serde_json::to_writer(&mut self.0, message).ok();
        self.0.extend_from_slice(b"}\n");
    }
}

/// A duration, or a timestamp as the time since 1970.
#[derive(Clone, Copy, Serialize)]
pub(super) struct MessageTime {
    seconds: u64,
    nanos: u32,
}

impl From<Duration> for MessageTime {
    fn from(time: Duration) -> Self {
        Self { seconds: time.as_secs(), nanos: time.subsec_nanos() }
    }
}

impl From<SystemTime> for MessageTime {
    fn from(time: SystemTime) -> Self {
        time.duration_since(UNIX_EPOCH).unwrap_or_default().into()
    }
}
