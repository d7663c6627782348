//! SIGINT and SIGTERM, which a run catches once.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

struct Handlers {
    /// The number of the latest signal, or 0.
    received: Arc<AtomicUsize>,
    /// A signal ends the process, as if there were no handler.
    are_fatal: Arc<AtomicBool>,
    listeners: AtomicUsize,
}

static HANDLERS: LazyLock<Handlers> = LazyLock::new(|| {
    let (received, are_fatal) = (Arc::default(), Arc::new(AtomicBool::new(true)));
    for signal in [SIGINT, SIGTERM] {
        // Without a handler a signal still ends the run, only less tidily.
        flag::register_conditional_default(signal, Arc::clone(&are_fatal)).ok();
        flag::register_usize(signal, Arc::clone(&received), signal as usize).ok();
    }
    Handlers { received, are_fatal, listeners: AtomicUsize::new(0) }
});

/// Catches the signals while it lives.
pub(super) struct Signals(());

impl Signals {
    pub fn listen() -> Self {
        HANDLERS.listeners.fetch_add(1, SeqCst);
        HANDLERS.are_fatal.store(false, SeqCst);
        Self(())
    }

    /// The name of a signal that came, and the exit status that shells give it.
    pub fn received(&self) -> Option<(&'static str, u8)> {
        let number = HANDLERS.received.load(SeqCst);
        let name = if number == SIGINT as usize { "SIGINT" } else { "SIGTERM" };
        (number != 0).then(|| (name, 128 + number as u8))
    }

    pub fn let_the_next_end_the_process(&self) {
        HANDLERS.are_fatal.store(true, SeqCst);
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        if HANDLERS.listeners.fetch_sub(1, SeqCst) == 1 {
            self.let_the_next_end_the_process();
        }
    }
}
