//! The request to end the run early. It holds for the whole process, and is never taken back.

use std::sync::atomic::{AtomicBool, Ordering};

use smol::lock::OnceCell;

static CAUSE: OnceCell<String> = OnceCell::new();
/// Every step asks, and this is the quicker to read.
static IS_REQUESTED: AtomicBool = AtomicBool::new(false);

/// The first cause stands. It completes "the run was cut short: ".
pub(crate) fn request(cause: String) {
    CAUSE.set_blocking(cause).ok();
    IS_REQUESTED.store(true, Ordering::Release);
}

pub(crate) fn is_requested() -> bool {
    IS_REQUESTED.load(Ordering::Acquire)
}

pub(crate) fn cause() -> Option<&'static str> {
    Some(CAUSE.get()?)
}

pub(crate) async fn requested() {
    CAUSE.wait().await;
}
