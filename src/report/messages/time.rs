//! Times as messages hold them.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};

use crate::result::TestStepResult;

pub(super) fn duration(time: Duration) -> Value {
    json!({ "seconds": time.as_secs(), "nanos": time.subsec_nanos() })
}

pub(super) fn timestamp(time: SystemTime) -> Value {
    duration(time.duration_since(UNIX_EPOCH).unwrap_or_default())
}

/// When a step began and ended; `otherwise` for both if it did not run.
pub(super) fn span(result: &TestStepResult, otherwise: SystemTime) -> (SystemTime, SystemTime) {
    result.timing.map_or((otherwise, otherwise), |it| (it.start, it.start + it.duration))
}
