//! The counters of the instrumented code's edges, and whose code lies where.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};
use std::sync::{Mutex, OnceLock};

use crate::code_map::{Anchor, Code, CodeMap};
use crate::lock;

/// One count for each edge of a program or library, split so as to be scanned a word at a time.
pub struct Counters {
    pub head: &'static [AtomicU8],
    pub words: &'static [AtomicU64],
    pub tail: &'static [AtomicU8],
}

static COUNTERS: Mutex<Vec<Counters>> = Mutex::new(Vec::new());
/// This has a table for each entry of `COUNTERS`, with the address and flags of each edge.
static ADDRESSES: Mutex<Vec<&[[usize; 2]]>> = Mutex::new(Vec::new());
static ANCHOR: OnceLock<Anchor> = OnceLock::new();
static CODE: OnceLock<CodeMap> = OnceLock::new();

/// Adds `counters` once, although each object file of a program announces them.
pub fn register(counters: Counters) {
    let mut known = lock(&COUNTERS);
    if !known.iter().any(|it| it.words.as_ptr() == counters.words.as_ptr()) {
        known.push(counters);
    }
}

pub fn register_addresses(table: &'static [[usize; 2]], anchor: Anchor) {
    ANCHOR.get_or_init(|| anchor);
    let mut known = lock(&ADDRESSES);
    if !known.iter().any(|it| it.as_ptr() == table.as_ptr()) {
        known.push(table);
    }
}

/// Reads the program's symbols, to tell the code of libraries from that of `own_crates`.
///
/// Without this, or without symbols, all code is taken for the workspace's own.
pub fn map_code(own_crates: &[String]) {
    let read = || ANCHOR.get().and_then(|anchor| CodeMap::of_this_program(*anchor, own_crates));
    CODE.get_or_init(|| read().unwrap_or_default());
}

/// Returns whose code each edge is in.
pub fn codes() -> Vec<Code> {
    lock(&ADDRESSES).iter().copied().flatten().map(|[address, _]| code_at(*address)).collect()
}

/// Returns the name and the edges of each function that the workspace defines.
pub fn own_functions() -> Vec<(String, Range<usize>)> {
    /// LLVM sets this flag on the first edge of each function.
    const IS_ENTRY: usize = 1;
    let edges: Vec<_> = lock(&ADDRESSES).iter().copied().flatten().copied().collect();
    let mut functions = Vec::new();
    let mut first = 0;
    for function in edges.chunk_by(|_, [_, flags]| flags & IS_ENTRY == 0) {
        let name = CODE.get().and_then(|map| map.own_function_at(function[0][0]));
        functions.extend(name.map(|name| (name, first..first + function.len())));
        first += function.len();
    }
    functions
}

pub fn code_at(address: usize) -> Code {
    CODE.get().map_or(Code::Own, |map| map.at(address))
}

/// Calls `each` with every edge that was taken and its count, and clears the counts.
pub fn drain(mut each: impl FnMut(usize, u8)) {
    let mut edge = 0;
    let mut visit = |counts: &[u8], edge: usize| {
        let taken = counts.iter().enumerate().filter(|(_, count)| **count > 0);
        taken.for_each(|(offset, count)| each(edge + offset, *count));
    };
    for Counters { head, words, tail } in lock(&COUNTERS).iter() {
        for counter in *head {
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
        for counter in *tail {
            visit(&[counter.swap(0, Relaxed)], edge);
            edge += 1;
        }
    }
}
