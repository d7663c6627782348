//! Tells whether two texts are the same decimal number, without the rounding of a float.

/// Returns one spelling for all texts of the same number, such as `1.50`, `+1.5` and `15e-1`.
pub(super) fn canonical(text: &str) -> Option<String> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = i64::from(exponent.parse::<i32>().ok()?);
    let digits = format!("{whole}{fraction}");
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let significant = digits.trim_matches('0');
    if significant.is_empty() {
        return Some("0".into());
    }
    let trailing_zeros = digits.len() - digits.trim_end_matches('0').len();
    let exponent = exponent + trailing_zeros as i64 - fraction.len() as i64;
    let sign = if text.starts_with('-') { "-" } else { "" };
    Some(format!("{sign}{significant}e{exponent}"))
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::testing::seeded(500))]

    #[test]
    fn short_numbers_are_the_same_exactly_when_their_floats_are(
        texts in proptest::collection::vec(r"[-+]?[01]{0,3}\.?[01]{0,2}(e-?[012]?)?", 20),
    ) {
        for (a, b) in texts.iter().flat_map(|a| texts.iter().map(move |b| (a, b))) {
            proptest::prop_assert_eq!(canonical(a).is_some(), a.parse::<f64>().is_ok(), "{}", a);
            if let (Ok(x), Ok(y)) = (a.parse::<f64>(), b.parse::<f64>()) {
                proptest::prop_assert_eq!(canonical(a) == canonical(b), x == y, "{} {}", a, b);
            }
        }
    }
}
