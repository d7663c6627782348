//! Threads that run the user's code.

use std::sync::LazyLock;
use std::{env, thread};

/// A main thread has this much on most systems.
const MIN_STACK_BYTES: usize = 8 << 20;

/// Every thread that calls a step comes from here, so a step has the same stack in every mode.
pub(crate) fn thread_builder() -> thread::Builder {
    static STACK_BYTES: LazyLock<usize> = LazyLock::new(|| {
        let asked = env::var("RUST_MIN_STACK").ok().and_then(|bytes| bytes.parse().ok());
        MIN_STACK_BYTES.max(asked.unwrap_or(0))
    });
    thread::Builder::new().stack_size(*STACK_BYTES)
}
