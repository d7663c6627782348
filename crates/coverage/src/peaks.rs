//! Measures how near the comparisons of a run come to holding.
//!
//! Two operands that come closer take no new edge, but the sample is a step on the way to one. So
//! each site of a comparison has a few measures, each with a level from 0 to 255. A run that lifts a
//! level above that of every earlier run has reached a *peak*.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU64, AtomicUsize};

/// The measures of all sites are hashed into this many slots.
pub const SLOTS: usize = 1 << 16;
/// More equalities than this at one site only tell of a longer input.
const MAX_EQUALITIES: u8 = 40;
const MAX_REPEATS: u8 = 4;
const MAX_STATES: u64 = 16;

#[derive(Clone, Copy)]
enum Measure {
    /// This says how near the operands were at their nearest.
    Closeness,
    /// This counts two each time the operands were equal, and one if they were unequal after that.
    Equalities,
    /// Both operands were this small number. One helper may check every state of a machine.
    State(u64),
    /// Their gap is not the first that the site had. A setting that has left its default may be no
    /// closer, but from there it can be solved for.
    Varied,
    /// This counts equal bytes. One function compares many texts, which their lengths tell apart.
    Likeness { len: usize },
}

static LEVELS: [AtomicU8; SLOTS] = [const { AtomicU8::new(0) }; SLOTS];
/// The slots of `LEVELS` that are not zero, so that a run costs what it touched.
static TOUCHED: [AtomicU16; SLOTS] = [const { AtomicU16::new(0) }; SLOTS];
static TOUCHED_LEN: AtomicUsize = AtomicUsize::new(0);
/// The first gap that each site had. Its highest bit is set, since 0 stands for none.
static FIRST_GAPS: [AtomicU64; SLOTS] = [const { AtomicU64::new(0) }; SLOTS];
/// The operand of a site's last equality, and how many in a row have had it.
static STREAKS: [(AtomicU64, AtomicU8); SLOTS] =
    [const { (AtomicU64::new(0), AtomicU8::new(0)) }; SLOTS];

pub fn numbers(site: usize, left: u64, right: u64, is_constant: bool) {
    raise(site, Measure::Closeness, |_| closeness(left, right));
    raise(site, Measure::Equalities, |level| {
        let counts = left == right && extend_streak(site, left, level < 2) <= MAX_REPEATS;
        if counts { ((level & !1) + 2).min(2 * MAX_EQUALITIES) } else { level | 1 }
    });
    if left == right && !is_constant && left < MAX_STATES {
        raise(site, Measure::State(left), |_| u8::MAX);
    }
    if has_varied(site, left.wrapping_sub(right)) {
        raise(site, Measure::Varied, |_| u8::MAX);
    }
}

/// Notes a comparison of `len` bytes, of which `alike` were the same.
pub fn bytes(site: usize, len: usize, alike: usize) {
    let level = if alike == len { u8::MAX } else { 1 + alike as u8 };
    raise(site, Measure::Likeness { len }, |_| level);
}

/// Calls `each` with every slot that was raised and its level, and clears the levels.
pub fn drain(mut each: impl FnMut(usize, u8)) {
    for slot in TOUCHED.iter().take(TOUCHED_LEN.swap(0, Relaxed)) {
        let slot = usize::from(slot.load(Relaxed));
        each(slot, LEVELS[slot].swap(0, Relaxed));
    }
}

fn slot_of(site: usize) -> usize {
    ((site as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize
}

fn raise(site: usize, measure: Measure, to: impl FnOnce(u8) -> u8) {
    let variant = match measure {
        Measure::Closeness | Measure::Equalities => 0,
        Measure::Varied => 1,
        Measure::State(state) => 2 + state as usize,
        Measure::Likeness { len } => len,
    };
    // Counts have the odd slots, since their levels are far below the others'.
    let is_count = matches!(measure, Measure::Equalities);
    let slot = slot_of(site ^ variant.reverse_bits()) & !1 | usize::from(is_count);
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

/// Returns 255 for equal numbers, and one less for each unit apart up to 16, then for each doubling.
fn closeness(left: u64, right: u64) -> u8 {
    match left.abs_diff(right) {
        near @ 0..16 => u8::MAX - near as u8,
        far => u8::MAX - 12 - far.ilog2() as u8,
    }
}

/// Returns how many equalities in a row at `site` have had this operand.
///
/// A signature has various bytes, whereas one separator over and over is no progress.
fn extend_streak(site: usize, operand: u64, is_first: bool) -> u8 {
    let (last, streak) = &STREAKS[slot_of(site)];
    let is_repeat = !is_first && last.load(Relaxed) == operand;
    let length = if is_repeat { streak.load(Relaxed).saturating_add(1) } else { 1 };
    last.store(operand, Relaxed);
    streak.store(length, Relaxed);
    length
}

fn has_varied(site: usize, gap: u64) -> bool {
    let first = &FIRST_GAPS[slot_of(site)];
    let gap = gap | 1 << 63;
    if first.load(Relaxed) == 0 {
        first.store(gap, Relaxed);
    }
    first.load(Relaxed) != gap
}

/// This is one test, since several would share the levels.
#[test]
fn equalities_are_counted_apart_from_closeness_and_not_for_mere_repeats() {
    let count_after = |operands: &[u8]| {
        operands.iter().for_each(|it| numbers(1, (*it).into(), (*it).into(), false));
        let mut count = 0;
        drain(|slot, level| count += if slot % 2 == 1 { level / 2 } else { 0 });
        count
    };
    assert_eq!(count_after(b"signature"), 9);
    assert_eq!(count_after(b"&&&&&&&&&"), MAX_REPEATS);

    (0..4 * SLOTS).for_each(|site| numbers(site, 7, 7, false));
    let mut counts = Vec::new();
    drain(|slot, level| match slot % 2 {
        0 => assert_eq!(level, u8::MAX),
        _ => counts.push(level),
    });
    assert_eq!(counts.len(), SLOTS / 2);
    assert!(counts.iter().all(|count| (2..=2 * MAX_EQUALITIES).contains(count)));
}
