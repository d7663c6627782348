//! The process-wide state that the callbacks write to during a run.

// On other systems nothing calls in.
#![cfg_attr(
    not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))),
    allow(dead_code)
)]

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU16, AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::trace::{Trace, Tracer};

/// Sites share these slots by hash.
pub const PEAKS: usize = 1 << 16;
/// Of a longer comparison of bytes, only the start is looked at.
const MOST_BYTES: usize = 128;
const MOST_CASES: usize = 64;
/// More at one site tell only of a longer input.
const MOST_EQUALITIES: u8 = 40;

/// One count for each edge of a program or library, split so as to be scanned a word at a time.
pub struct Counters {
    pub head: &'static [AtomicU8],
    pub words: &'static [AtomicU64],
    pub tail: &'static [AtomicU8],
}

/// A measure of a comparison site, of which more may mean progress although no edge is new.
#[derive(Clone, Copy)]
enum Measure {
    Closeness,
    /// Two for each time that its operands were equal, and one if it was passed again after that.
    Equalities,
}

static COUNTERS: Mutex<Vec<Counters>> = Mutex::new(Vec::new());
static IS_RECORDING: AtomicBool = AtomicBool::new(false);
static IS_TRACING: AtomicBool = AtomicBool::new(false);
static TRACER: Mutex<Option<Tracer>> = Mutex::new(None);
static LEVELS: [AtomicU8; PEAKS] = [const { AtomicU8::new(0) }; PEAKS];
/// The slots of `LEVELS` that are not zero, so that a run costs what it touched.
static TOUCHED: [AtomicU16; PEAKS] = [const { AtomicU16::new(0) }; PEAKS];
static TOUCHED_LEN: AtomicUsize = AtomicUsize::new(0);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Each object file of a program announces the same counters.
pub fn register(counters: Counters) {
    let mut known = lock(&COUNTERS);
    if !known.iter().any(|it| it.words.as_ptr() == counters.words.as_ptr()) {
        known.push(counters);
    }
}

pub fn edges() -> usize {
    lock(&COUNTERS).iter().map(|it| it.head.len() + 8 * it.words.len() + it.tail.len()).sum()
}

pub fn start(is_traced: bool) {
    drain_edges(|_, _| {});
    if is_traced {
        *lock(&TRACER) = Some(Tracer::new());
    }
    IS_TRACING.store(is_traced, Relaxed);
    IS_RECORDING.store(true, Relaxed);
}

pub fn stop() -> Trace {
    IS_RECORDING.store(false, Relaxed);
    IS_TRACING.store(false, Relaxed);
    lock(&TRACER).take().map(Tracer::finish).unwrap_or_default()
}

/// Shows `each` the edges that were taken, with their counts, and clears them.
pub fn drain_edges(mut each: impl FnMut(usize, u8)) {
    let mut edge = 0;
    let mut visit = |counts: &[u8], edge: usize| {
        let taken = counts.iter().enumerate().filter(|(_, count)| **count > 0);
        taken.for_each(|(offset, count)| each(edge + offset, *count));
    };
    for Counters { head, words, tail } in lock(&COUNTERS).iter() {
        for counter in head.iter().chain(*tail) {
            visit(&[counter.swap(0, Relaxed)], edge);
            edge += 1;
        }
        for word in *words {
            let counts = word.load(Relaxed);
            if counts != 0 {
                word.store(0, Relaxed);
                visit(&counts.to_ne_bytes(), edge);
            }
            edge += 8;
        }
    }
}

/// As [`drain_edges`], for the measures of comparisons.
pub fn drain_peaks(mut each: impl FnMut(usize, u8)) {
    for slot in TOUCHED.iter().take(TOUCHED_LEN.swap(0, Relaxed)) {
        let slot = usize::from(slot.load(Relaxed));
        each(slot, LEVELS[slot].swap(0, Relaxed));
    }
}

pub fn slot_of(site: usize) -> usize {
    ((site as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize
}

fn raise(site: usize, measure: Measure, to: impl FnOnce(u8) -> u8) {
    // Sites may share a slot, but measures must not: each has its own range of levels.
    let slot = slot_of(site) & !1 | measure as usize;
    let before = LEVELS[slot].load(Relaxed);
    let level = to(before);
    if level <= before {
        return;
    }
    LEVELS[slot].store(level, Relaxed);
    if before == 0
        && let Some(touched) = TOUCHED.get(TOUCHED_LEN.fetch_add(1, Relaxed))
    {
        touched.store(slot as u16, Relaxed);
    }
}

/// What the tracer does may call back, as through a user's allocator; that is not traced.
fn trace(record: impl FnOnce(&mut Tracer)) {
    if IS_TRACING.load(Relaxed)
        && let Ok(mut tracer) = TRACER.try_lock()
        && let Some(tracer) = tracer.as_mut()
    {
        record(tracer);
    }
}

/// 255 for equal numbers, one less for each of the first steps apart, then for each doubling.
fn closeness(left: u64, right: u64) -> u8 {
    match left.abs_diff(right) {
        near @ 0..16 => u8::MAX - near as u8,
        far => u8::MAX - 12 - far.ilog2() as u8,
    }
}

pub fn numbers(site: usize, left: u64, right: u64, bits: u32, is_constant: bool) {
    if !IS_RECORDING.load(Relaxed) {
        return;
    }
    raise(site, Measure::Closeness, |_| closeness(left, right));
    let counted = |level: u8| {
        if left == right { ((level & !1) + 2).min(2 * MOST_EQUALITIES) } else { level | 1 }
    };
    raise(site, Measure::Equalities, counted);
    trace(|tracer| tracer.numbers(site, left, right, bits, is_constant));
}

pub fn switch(site: usize, value: u64, bits: u32, cases: &[u64]) {
    trace(|tracer| {
        for (index, case) in cases.iter().take(MOST_CASES).enumerate() {
            // The highest bits of an address are free.
            tracer.numbers(site ^ (index + 1).reverse_bits(), value, *case, bits, true);
        }
    });
}

pub fn bytes(site: usize, left: &[u8], right: &[u8]) {
    if !IS_RECORDING.load(Relaxed) {
        return;
    }
    let len = left.len().min(MOST_BYTES);
    let (left, right) = (&left[..len], &right[..len]);
    let alike = left.iter().zip(right).filter(|(left, right)| left == right).count();
    // One generic function compares many things, which their lengths tell apart.
    let site_and_len = site ^ len.reverse_bits();
    let level = if alike == len { u8::MAX } else { 1 + alike as u8 };
    raise(site_and_len, Measure::Closeness, |_| level);
    if alike < len {
        trace(|tracer| tracer.bytes(left, right));
    }
}

#[test]
fn sites_that_share_a_slot_keep_their_measures_apart() {
    start(false);
    for site in 0..4 * PEAKS {
        numbers(site, 7, 7, 8, false);
    }
    stop();
    let mut counts = Vec::new();
    drain_peaks(|slot, level| match slot % 2 {
        0 => assert_eq!(level, u8::MAX),
        _ => counts.push(level),
    });
    assert_eq!(counts.len(), PEAKS / 2);
    assert!(counts.iter().all(|count| (2..=2 * MOST_EQUALITIES).contains(count)));
}
