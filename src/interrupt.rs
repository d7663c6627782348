//! The request to end the run early. It holds for the whole process, and is never taken back.

use smol::lock::OnceCell;

static CAUSE: OnceCell<String> = OnceCell::new();

/// The first cause stands. It completes "the run was cut short: ".
pub(crate) fn request(cause: String) {
    CAUSE.set_blocking(cause).ok();
}

pub(crate) fn cause() -> Option<&'static str> {
    Some(CAUSE.get()?)
}

pub(crate) async fn requested() {
    CAUSE.wait().await;
}
