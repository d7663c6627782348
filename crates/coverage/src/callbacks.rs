//! The functions that LLVM's SanitizerCoverage and the linker's `--wrap` make code call.
//!
//! # Safety
//!
//! - The names are reserved for this use, and each signature is the one that LLVM or C declares.
//!   In a build without instrumentation nothing calls them.
//! - Each naked function copies its return address into the first unused argument register and
//!   jumps to a function that takes it there. The stack is untouched, so that one returns to the
//!   caller.
//! - Pointers are read only as far as their callers promise, and only during the call, except for
//!   the counters and their addresses, which are sections of the program.
//! - Instrumented threads change the counters without atomics. A race can lose a count, and no
//!   count is ever used as an index or a length.
//! - No callback unwinds, and those of comparisons never wait for a lock. They do allocate while a
//!   run is traced, so instrumented code must not compare anything inside a signal handler, or
//!   while it holds the lock of the global allocator. A search may hang there.

#![allow(unsafe_code)]

use std::arch::naked_asm;
use std::ffi::c_int;
use std::slice;
use std::sync::atomic::{AtomicU8, AtomicU64};

use crate::code_map::Anchor;
use crate::edges::{self, Counters};
use crate::recorder;

#[unsafe(no_mangle)]
unsafe extern "C" fn __sanitizer_cov_8bit_counters_init(start: *mut u8, end: *mut u8) {
    // SAFETY: these bound the counters, and any eight of them are a valid `AtomicU64`.
    let (head, words, tail) = unsafe {
        let counters = slice::from_raw_parts(start.cast::<AtomicU8>(), end.addr() - start.addr());
        counters.align_to::<AtomicU64>()
    };
    edges::register(Counters { head, words, tail });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __sanitizer_cov_pcs_init(start: *const [usize; 2], end: *const [usize; 2]) {
    // SAFETY: these bound a constant table, with an address and flags for each counter.
    let table = unsafe { slice::from_raw_parts(start, end.offset_from_unsigned(start)) };
    let address = __sanitizer_cov_pcs_init as *const () as usize;
    edges::register_addresses(table, Anchor { symbol: "__sanitizer_cov_pcs_init", address });
}

/// Defines `$name`, which calls `$target` with its own arguments and then its return address.
macro_rules! with_site {
    ($name:ident($($input:ty),*) $(-> $output:ty)?, $x86:literal, $arm:literal, $target:path) => {
        #[unsafe(no_mangle)]
        #[unsafe(naked)]
        unsafe extern "C" fn $name($(_: $input),*) $(-> $output)? {
            #[cfg(target_arch = "x86_64")]
            naked_asm!(concat!("mov ", $x86, ", [rsp]"), "jmp {}", sym $target);
            #[cfg(target_arch = "aarch64")]
            naked_asm!(concat!("mov ", $arm, ", x30"), "b {}", sym $target);
        }
    };
}

macro_rules! comparisons {
    ($($int:ty: $of_variables:ident $of_constant:ident)*) => {$(
        with_site!($of_variables($int, $int), "rdx", "x2", variables::<$int>);
        with_site!($of_constant($int, $int), "rdx", "x2", constant::<$int>);
    )*};
}

comparisons! {
    u8: __sanitizer_cov_trace_cmp1 __sanitizer_cov_trace_const_cmp1
    u16: __sanitizer_cov_trace_cmp2 __sanitizer_cov_trace_const_cmp2
    u32: __sanitizer_cov_trace_cmp4 __sanitizer_cov_trace_const_cmp4
    u64: __sanitizer_cov_trace_cmp8 __sanitizer_cov_trace_const_cmp8
}
with_site!(__sanitizer_cov_trace_switch(u64, *const u64), "rdx", "x2", switch);
with_site!(__wrap_memcmp(*const u8, *const u8, usize) -> c_int, "rcx", "x3", memcmp);
with_site!(__wrap_bcmp(*const u8, *const u8, usize) -> c_int, "rcx", "x3", memcmp);

extern "C" fn variables<T: Into<u64>>(left: T, right: T, site: usize) {
    recorder::numbers(site, left.into(), right.into(), 8 * size_of::<T>() as u32, false);
}

extern "C" fn constant<T: Into<u64>>(constant: T, value: T, site: usize) {
    recorder::numbers(site, value.into(), constant.into(), 8 * size_of::<T>() as u32, true);
}

unsafe extern "C" fn switch(value: u64, table: *const u64, site: usize) {
    // SAFETY: the table holds the number of cases, their width in bits, and then the cases.
    let (bits, cases) =
        unsafe { (*table.add(1), slice::from_raw_parts(table.add(2), *table as usize)) };
    recorder::switch(site, value, bits as u32, cases);
}

/// Does the comparing itself, since `__real_memcmp` exists only in a build that wraps.
unsafe extern "C" fn memcmp(left: *const u8, right: *const u8, len: usize, site: usize) -> c_int {
    if len == 0 {
        return 0;
    }
    // SAFETY: `memcmp` is given `len` readable bytes at each pointer.
    let (left, right) =
        unsafe { (slice::from_raw_parts(left, len), slice::from_raw_parts(right, len)) };
    recorder::bytes(site, left, right);
    let difference = left.iter().zip(right).find(|(left, right)| left != right);
    difference.map_or(0, |(&left, &right)| c_int::from(left) - c_int::from(right))
}
