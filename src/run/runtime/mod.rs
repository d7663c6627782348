//! The tokio runtime of the cargo feature `tokio`.

#[cfg(all(feature = "tokio", feature = "tracing"))]
mod lent;

#[cfg(all(feature = "tokio", feature = "tracing"))]
pub(super) use lent::spawner_of_this_task;

/// It lives as long as the process, so what a fixture connects or spawns outlives its scenario.
#[cfg(feature = "tokio")]
fn shared() -> &'static tokio::runtime::Runtime {
    use std::sync::LazyLock;
    use tokio::runtime::Runtime;

    static RUNTIME: LazyLock<Runtime> =
        LazyLock::new(|| Runtime::new().expect("the tokio runtime could not be started"));
    &RUNTIME
}

/// Runs `work` where tokio's sockets, timers and `spawn` find a runtime.
#[cfg(feature = "tokio")]
pub(super) fn in_runtime<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(feature = "tracing")]
    let _entered = lent::to_this_attempt().unwrap_or_else(shared).enter();
    #[cfg(not(feature = "tracing"))]
    let _entered = shared().enter();
    work()
}

#[cfg(not(feature = "tokio"))]
pub(super) fn in_runtime<T>(work: impl FnOnce() -> T) -> T {
    work()
}
