//! Bugs that need several special numbers at once. Each function is true where its property holds.

/// The product is checked, and the division is not.
pub fn multiply_and_divide(a: i64, b: i64, c: i64) -> bool {
    c == 0 || a.checked_mul(b).is_none_or(|product| product.checked_div(c).is_some())
}

/// A range over the whole type, with a step of one, has more values than the type can count.
pub fn whole_range(start: i32, end: i32, step: i32) -> bool {
    step <= 0 || start > end || (end.abs_diff(start) / step as u32).checked_add(1).is_some()
}

/// An empty rectangle in the far corner is taken to hold a point.
pub fn far_corner(x: u32, y: u32, width: u32, height: u32) -> bool {
    !(x == u32::MAX && y == u32::MAX && width == 0 && height == 0)
}

/// Two fractions are divided, and one sign is flipped without a check.
pub fn two_fractions(a: i32, b: i32, c: i32, d: i32) -> bool {
    !(a == i32::MIN && b == 1 && c == -1 && d != 0)
}

/// The last of five numbers is a carry, which is lost when all others are full.
pub fn carry(a: u64, b: u64, c: u64, d: u64, carry: u64) -> bool {
    a & b & c & d != u64::MAX || carry != 1
}

/// Interpolating over the whole type multiplies infinity with zero.
pub fn interpolation(from: f64, to: f64, share: f64) -> bool {
    !(from + (to - from) * share).is_nan()
}

/// Bounds of two zeros are compared by their bits.
pub fn two_zeros(low: f64, high: f64, value: f64) -> bool {
    !(low == high && low.total_cmp(&high).is_gt() && value != 0.0)
}

/// A missing value between the two infinities is taken for a number.
pub fn unbounded_clamp(low: f64, high: f64, value: f64) -> bool {
    !(low == f64::NEG_INFINITY && high == f64::INFINITY && value.is_nan())
}

/// The least and the greatest number are both used to mark an empty place.
pub fn two_markers(items: &[i64]) -> bool {
    !items.windows(3).any(|it| it == [i64::MAX, 0, i64::MIN])
}

/// Numbers of different widths are each at a limit.
pub fn mixed_widths(seconds: i64, nanos: u32, offset: i16) -> bool {
    !(seconds == i64::MAX && nanos >= 1 << 31 && offset == -1)
}
