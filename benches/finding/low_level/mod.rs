//! The steps of `fixtures/finding/low_level.feature`: planted bugs that need a long value, a
//! signature, a certain numeral, or several special numbers.

mod chunks;
mod formats;
mod numerals;
mod specials;

use gherkin_trials::{Json, Steps};

use self::{chunks::*, formats::*, numerals::*, specials::*};
use super::{World, holds};

type Bytes = Json<Vec<u8>>;

pub fn steps() -> Steps<World> {
    Steps::new()
        .then("split_character {string}", |_: &mut World, it: String| holds(split_character(&it)))
        .then("split_line_end {string}", |_: &mut World, it: String| holds(split_line_end(&it)))
        .then("split_escape {string}", |_: &mut World, it: String| holds(split_escape(&it)))
        .then("split_marker {string}", |_: &mut World, it: String| holds(split_marker(&it)))
        .then("full_last_block {json}", |_: &mut World, it: Bytes| holds(full_last_block(&it.0)))
        .then("long_run {json}", |_: &mut World, it: Bytes| holds(long_run(&it.0)))
        .then("late_reduction {json}", |_: &mut World, it: Bytes| holds(late_reduction(&it.0)))
        .then("cut_line {string}", |_: &mut World, it: String| holds(cut_line(&it)))
        .then("deep_brackets {string}", |_: &mut World, it: String| holds(deep_brackets(&it)))
        .then("paged_repeats {json}", |_: &mut World, it: Json<Vec<i32>>| {
            holds(paged_repeats(&it.0))
        })
        .then("second_sort {json}", |_: &mut World, it: Json<Vec<i32>>| holds(second_sort(&it.0)))
        .then("third_block {string}", |_: &mut World, it: String| holds(third_block(&it)))
        .then("short_header {json}", |_: &mut World, it: Bytes| holds(short_header(&it.0)))
        .then("flag_after_magic {json}", |_: &mut World, it: Bytes| holds(flag_after_magic(&it.0)))
        .then("zero_after_magic {json}", |_: &mut World, it: Bytes| holds(zero_after_magic(&it.0)))
        .then("both_markers {json}", |_: &mut World, it: Bytes| holds(both_markers(&it.0)))
        .then("long_varint {json}", |_: &mut World, it: Bytes| holds(long_varint(&it.0)))
        .then("greatest_length {json}", |_: &mut World, it: Bytes| holds(greatest_length(&it.0)))
        .then("surrogate {json}", |_: &mut World, it: Bytes| holds(surrogate(&it.0)))
        .then("cut_character {json}", |_: &mut World, it: Bytes| holds(cut_character(&it.0)))
        .then("odd_utf16 {json}", |_: &mut World, it: Bytes| holds(odd_utf16(&it.0)))
        .then("request {json}", |_: &mut World, it: Bytes| holds(request(&it.0)))
        .then("two_control_bytes {json}", |_: &mut World, it: Bytes| {
            holds(two_control_bytes(&it.0))
        })
        .then("version_after_magic {json}", |_: &mut World, it: Bytes| {
            holds(version_after_magic(&it.0))
        })
        .then("least_integer {string}", |_: &mut World, it: String| holds(least_integer(&it)))
        .then("negative_fraction {string}", |_: &mut World, it: String| {
            holds(negative_fraction(&it))
        })
        .then("long_fraction {string}", |_: &mut World, it: String| holds(long_fraction(&it)))
        .then("zero_times_infinity {string}", |_: &mut World, it: String| {
            holds(zero_times_infinity(&it))
        })
        .then("long_exponent {string}", |_: &mut World, it: String| holds(long_exponent(&it)))
        .then("octal_address {string}", |_: &mut World, it: String| holds(octal_address(&it)))
        .then("huge_version {string}", |_: &mut World, it: String| holds(huge_version(&it)))
        .then("size_with_unit {string}", |_: &mut World, it: String| holds(size_with_unit(&it)))
        .then("signed_minutes {string}", |_: &mut World, it: String| holds(signed_minutes(&it)))
        .then("zero_denominator {string}", |_: &mut World, it: String| holds(zero_denominator(&it)))
        .then("padded_number {string}", |_: &mut World, it: String| holds(padded_number(&it)))
        .then("bare_prefix {string}", |_: &mut World, it: String| holds(bare_prefix(&it)))
        .then("two_units {string}", |_: &mut World, it: String| holds(two_units(&it)))
        .then("multiply_and_divide {int} {int} {int}", |_: &mut World, a: i64, b: i64, c: i64| {
            holds(multiply_and_divide(a, b, c))
        })
        .then("whole_range {int} {int} {int}", |_: &mut World, a: i32, b: i32, c: i32| {
            holds(whole_range(a, b, c))
        })
        .then(
            "far_corner {int} {int} {int} {int}",
            |_: &mut World, a: u32, b: u32, c: u32, d: u32| holds(far_corner(a, b, c, d)),
        )
        .then(
            "two_fractions {int} {int} {int} {int}",
            |_: &mut World, a: i32, b: i32, c: i32, d: i32| holds(two_fractions(a, b, c, d)),
        )
        .then(
            "carry {int} {int} {int} {int} {int}",
            |_: &mut World, a: u64, b: u64, c: u64, d: u64, e: u64| holds(carry(a, b, c, d, e)),
        )
        .then("interpolation {word} {word} {word}", |_: &mut World, a: f64, b: f64, c: f64| {
            holds(interpolation(a, b, c))
        })
        .then("two_zeros {word} {word} {word}", |_: &mut World, a: f64, b: f64, c: f64| {
            holds(two_zeros(a, b, c))
        })
        .then("unbounded_clamp {word} {word} {word}", |_: &mut World, a: f64, b: f64, c: f64| {
            holds(unbounded_clamp(a, b, c))
        })
        .then("two_markers {json}", |_: &mut World, it: Json<Vec<i64>>| holds(two_markers(&it.0)))
        .then("mixed_widths {int} {int} {int}", |_: &mut World, a: i64, b: u32, c: i16| {
            holds(mixed_widths(a, b, c))
        })
}
