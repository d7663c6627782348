//! Bugs of code that reads numbers from text. Each function is true where its property holds.

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The size of a number is read before its sign, which fails for the least.
pub fn least_integer(text: &str) -> bool {
    text.parse::<i64>().ok().is_none_or(|number| number.checked_abs().is_some())
}

/// The sign is kept in the whole part, and so is lost when that is zero.
pub fn negative_fraction(text: &str) -> bool {
    let Some((whole, fraction)) = text.split_once('.') else { return true };
    let is_lost = whole.parse() == Ok(0_i64) && text.parse().is_ok_and(|it: f64| it < 0.0);
    !(is_lost && is_digits(fraction))
}

/// The scale of a fraction overflows.
pub fn long_fraction(text: &str) -> bool {
    let Some((whole, fraction)) = text.split_once('.') else { return true };
    let scale = 10_u64.checked_pow(fraction.len() as u32);
    !is_digits(whole) || !is_digits(fraction) || scale.is_some()
}

/// A zero with a huge exponent is multiplied with infinity.
pub fn zero_times_infinity(text: &str) -> bool {
    let Some((mantissa, exponent)) = text.split_once(['e', 'E']) else { return true };
    let (Ok(mantissa), Ok(exponent)) = (mantissa.parse::<f64>(), exponent.parse()) else {
        return true;
    };
    !mantissa.is_finite() || !(mantissa * 10_f64.powi(exponent)).is_nan()
}

/// The exponent is read into too small a type.
pub fn long_exponent(text: &str) -> bool {
    let Some((_, exponent)) = text.split_once(['e', 'E']) else { return true };
    text.parse::<f64>().is_err() || exponent.parse::<i32>().is_ok()
}

/// An address takes a part with a leading zero.
pub fn octal_address(text: &str) -> bool {
    let is_part = |part: &str| is_digits(part) && part.parse::<u8>().is_ok();
    let is_taken = text.split('.').count() == 4 && text.split('.').all(is_part);
    is_taken == text.parse::<std::net::Ipv4Addr>().is_ok()
}

/// The last part of a version is not checked for overflow.
pub fn huge_version(text: &str) -> bool {
    let parts: Vec<_> = text.split('.').collect();
    parts.len() != 3 || !parts.iter().all(|it| is_digits(it)) || parts[2].parse::<u64>().is_ok()
}

/// A size that fits overflows with its unit.
pub fn size_with_unit(text: &str) -> bool {
    let count = text.strip_suffix("MiB").and_then(|count| count.parse::<u64>().ok());
    count.is_none_or(|count| count.checked_mul(1 << 20).is_some())
}

/// A time takes a sign inside it, since the standard parser does.
pub fn signed_minutes(text: &str) -> bool {
    let Some((hours, minutes)) = text.split_once(':') else { return true };
    let is_taken = hours.parse::<u8>().is_ok() && minutes.parse::<u8>().is_ok();
    !is_taken || (is_digits(hours) && is_digits(minutes))
}

/// A ratio divides by zero.
pub fn zero_denominator(text: &str) -> bool {
    let Some((above, below)) = text.split_once('/') else { return true };
    above.parse::<i32>().is_err() || below.parse() != Ok(0_i32)
}

/// Overflow is judged by the count of digits, so leading zeros are refused.
pub fn padded_number(text: &str) -> bool {
    !is_digits(text) || text.len() <= u64::MAX.ilog10() as usize + 1 || text.parse::<u64>().is_err()
}

/// A prefix with no digits after it is read as zero.
pub fn bare_prefix(text: &str) -> bool {
    text.strip_prefix('-').and_then(|rest| rest.strip_prefix("0x")).is_none_or(|it| !it.is_empty())
}

/// A duration of two units overflows only in their sum or product.
pub fn two_units(text: &str) -> bool {
    let parts = text.strip_suffix('m').and_then(|rest| rest.split_once('h'));
    let Some((Ok(hours), Ok(minutes))) = parts.map(|(a, b)| (a.parse::<u32>(), b.parse())) else {
        return true;
    };
    hours.checked_mul(60).and_then(|it| it.checked_add(minutes)).is_some()
}
