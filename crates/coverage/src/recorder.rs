//! Starts and ends a run, and takes its comparisons from the callbacks.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use crate::code_map::Code;
use crate::trace::{Comparison, ComparisonId, Trace};
use crate::{edges, lock, peaks};

/// Of a longer comparison of bytes, only the start is looked at.
const MAX_BYTES: usize = 128;
const MAX_CASES: usize = 64;

static IS_RECORDING: AtomicBool = AtomicBool::new(false);
static IS_TRACING: AtomicBool = AtomicBool::new(false);
static TRACE: Mutex<Option<Trace>> = Mutex::new(None);
static LAST_OWN_SITE: AtomicUsize = AtomicUsize::new(0);

pub fn start(is_traced: bool) {
    edges::drain(|_, _| {});
    if is_traced {
        *lock(&TRACE) = Some(Trace::default());
    }
    LAST_OWN_SITE.store(0, Relaxed);
    IS_TRACING.store(is_traced, Relaxed);
    IS_RECORDING.store(true, Relaxed);
}

pub fn stop() -> Trace {
    IS_RECORDING.store(false, Relaxed);
    IS_TRACING.store(false, Relaxed);
    lock(&TRACE).take().unwrap_or_default()
}

pub fn numbers(site: usize, left: u64, right: u64, bits: u32, is_constant: bool) {
    if !IS_RECORDING.load(Relaxed) {
        return;
    }
    let code = edges::code_at(site);
    match code {
        Code::Own => {
            LAST_OWN_SITE.store(site, Relaxed);
            peaks::numbers(site, left, right, is_constant);
        }
        // Many callers share an operator. The last comparison in their own code tells them apart.
        Code::Operator => {
            let caller = LAST_OWN_SITE.load(Relaxed).rotate_left(usize::BITS / 2);
            peaks::numbers(site ^ caller, left, right, is_constant);
        }
        Code::Library => {}
        Code::Plumbing => return,
    }
    let id = ComparisonId::first_at(site);
    let is_own = code != Code::Library;
    trace(|trace| trace.add_numbers(Comparison { id, left, right, bits, is_constant, is_own }));
}

pub fn switch(site: usize, left: u64, bits: u32, cases: &[u64]) {
    let is_own = match edges::code_at(site) {
        Code::Plumbing => return,
        code => code != Code::Library,
    };
    trace(|trace| {
        for (index, &right) in cases.iter().take(MAX_CASES).enumerate() {
            // Each case gets a site of its own, in the highest bits, which no address uses.
            let id = ComparisonId::first_at(site ^ (index + 1).reverse_bits());
            trace.add_numbers(Comparison { id, left, right, bits, is_constant: true, is_own });
        }
    });
}

pub fn bytes(site: usize, left: &[u8], right: &[u8]) {
    if !IS_RECORDING.load(Relaxed) {
        return;
    }
    let len = left.len().min(MAX_BYTES);
    let (left, right) = (&left[..len], &right[..len]);
    let alike = left.iter().zip(right).filter(|(left, right)| left == right).count();
    peaks::bytes(site, len, alike);
    if alike < len {
        trace(|trace| trace.add_bytes(left, right));
    }
}

/// Recording allocates, and a user's instrumented allocator then calls back. That call finds the
/// lock taken, and is not traced.
fn trace(record: impl FnOnce(&mut Trace)) {
    if IS_TRACING.load(Relaxed)
        && let Ok(mut trace) = TRACE.try_lock()
        && let Some(trace) = trace.as_mut()
    {
        record(trace);
    }
}
