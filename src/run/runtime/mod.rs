//! The tokio runtime of the cargo feature `tokio`, in which all the user's code then runs.

#[cfg(all(feature = "tokio", feature = "tracing"))]
mod lent;

#[cfg(all(feature = "tokio", feature = "tracing"))]
pub(super) use lent::spawner_of_this_task;
#[cfg(feature = "tokio")]
pub(super) use with_tokio::{TaskId, add_hint, in_runtime, this_task};
#[cfg(not(feature = "tokio"))]
pub(super) use without_tokio::{TaskId, add_hint, in_runtime, this_task};

#[cfg(feature = "tokio")]
mod with_tokio {
    use std::sync::LazyLock;

    use tokio::runtime::{Builder, Runtime};
    pub use tokio::task::{Id as TaskId, try_id as this_task};

    use crate::result::Failure;
    use crate::run::stray;

    /// It lives as long as the process, so what a fixture connects or spawns outlives its scenario.
    static SHARED: LazyLock<Runtime> =
        LazyLock::new(|| builder().build().expect("the tokio runtime could not be started"));

    pub(super) fn builder() -> Builder {
        let mut builder = Builder::new_multi_thread();
        builder.enable_all().on_thread_park(stray::forget_task);
        builder
    }

    /// Runs `work` where tokio's sockets, timers and `spawn` find a runtime.
    pub fn in_runtime<T>(work: impl FnOnce() -> T) -> T {
        #[cfg(feature = "tracing")]
        let _entered = super::lent::to_this_attempt().unwrap_or_else(|| &SHARED).enter();
        #[cfg(not(feature = "tracing"))]
        let _entered = SHARED.enter();
        work()
    }

    pub fn add_hint(_: &mut Failure) {}
}

#[cfg(not(feature = "tokio"))]
mod without_tokio {
    use crate::result::Failure;

    #[derive(Clone, Copy, PartialEq)]
    pub enum TaskId {}

    pub fn this_task() -> Option<TaskId> {
        None
    }

    pub fn in_runtime<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    /// Adds the mend to tokio's panic about a missing runtime. That panic has no type, and its place
    /// is the caller's, so only its words identify it. No verdict rests on this.
    pub fn add_hint(failure: &mut Failure) {
        if failure.message.contains("context of a Tokio") {
            failure.message += "\nhelp: turn on the cargo feature `tokio` of gherkin-trials; steps \
                                do not run inside a `#[tokio::main]`";
        }
    }
}
