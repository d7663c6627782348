//! The tokio runtime of the cargo feature `tokio`.

/// Runs `work` where tokio's sockets, timers and `spawn` find a runtime.
///
/// One runtime serves the process, so what a fixture connects or spawns outlives its scenario.
#[cfg(feature = "tokio")]
pub(super) fn in_runtime<T>(work: impl FnOnce() -> T) -> T {
    use std::sync::LazyLock;
    use tokio::runtime::Runtime;

    static RUNTIME: LazyLock<Runtime> =
        LazyLock::new(|| Runtime::new().expect("the tokio runtime could not be started"));
    let _entered = RUNTIME.enter();
    work()
}

#[cfg(not(feature = "tokio"))]
pub(super) fn in_runtime<T>(work: impl FnOnce() -> T) -> T {
    work()
}
