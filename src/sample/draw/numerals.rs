//! Draws numeric text for parsers: numbers, alone or with separators and units.

use std::sync::LazyLock;

use super::chooser::Chooser;
use super::tour;
use crate::sample::hints::likely;
use crate::sample::rng::{Rng, Weighted};

/// Parsers often get these wrong, so a long run has each of them as a whole text.
static NOTABLE: LazyLock<Vec<String>> = LazyLock::new(|| {
    let typed = [
        // Zeros and signs.
        "0 -0 +0 +1 -1 00 007 -01 010 --1 +-1 1-",
        // A part is missing.
        "- + . -. 1. .5 -.5 1e 1e+ e1 0x -0x 1..2",
        // Fractions, of which binary floats hold only some.
        "0.0 -0.0 -0.5 -0.05 -1.5 0.1 1.05 1.50 0.999 1.005 1.2.3",
        // Exponents, within a float's range and past it.
        "1e3 1E+2 1e-7 -1.5e2 1e19 1e39 1e309 1e-400 0e999 1e2147483648 1e-2147483648",
        // Other ways to write a number.
        "0x1F 0b1 1_000 1,000 NaN inf -inf \u{663}",
    ];
    let typed = typed.iter().flat_map(|group| group.split(' ')).map(String::from);
    let [nines, zeros] = ["9", "0"].map(|digit| digit.repeat(40));
    let long = [format!("0.{nines}"), format!("1.{zeros}1"), format!("{zeros}1"), nines];
    let limits = [8, 16, 32, 64].into_iter().flat_map(|bits| {
        let half = 1_i128 << (bits - 1);
        [half - 1, half, -half, -half - 1, 2 * half - 1, 2 * half].map(|it| it.to_string())
    });
    let widest = [i128::MIN.to_string(), u128::MAX.to_string(), ((1_u64 << 53) + 1).to_string()];
    typed.chain(long).chain(limits).chain(widest).collect()
});

/// Draws the digits of a whole number.
type Digits = fn(&mut Rng) -> String;

const DIGITS: Weighted<Digits> = &[
    (2, small),
    (2, zeros),
    (3, with_leading_zeros),
    (4, at_the_limit_of_a_type),
    (3, too_many),
    (2, of_any_length),
];

fn small(rng: &mut Rng) -> String {
    let bound = rng.pick(&[3, 10, 10, 10, 24, 100]);
    rng.below(bound).to_string()
}

fn zeros(rng: &mut Rng) -> String {
    "0".repeat(rng.pick(&[1, 1, 1, 2, 3, 20]))
}

fn with_leading_zeros(rng: &mut Rng) -> String {
    zeros(rng) + &small(rng)
}

fn at_the_limit_of_a_type(rng: &mut Rng) -> String {
    let limit = 1_u128 << rng.pick(&[7, 8, 15, 16, 31, 31, 32, 32, 53, 63, 63, 63, 64, 64, 127]);
    (limit - 1 + rng.pick(&[0, 0, 1, 1, 2])).to_string()
}

/// Draws more digits than an integer of 32, of 64 or of 128 bits holds.
fn too_many(rng: &mut Rng) -> String {
    let length = rng.pick(&[11, 19, 20, 21, 25, 40]);
    if rng.one_in(2) { "9".repeat(length) } else { format!("1{}", "0".repeat(length - 1)) }
}

fn of_any_length(rng: &mut Rng) -> String {
    (0..1 + rng.below(20)).map(|_| char::from(b'0' + rng.below(10) as u8)).collect()
}

fn digits(rng: &mut Rng) -> String {
    rng.weighted(DIGITS)(rng)
}

const FORMS: Weighted<Digits> = &[
    (14, digits),
    (4, with_a_fraction),
    (1, with_a_bare_point),
    (2, with_an_exponent),
    (1, in_another_base),
    (1, in_groups),
];

fn with_a_fraction(rng: &mut Rng) -> String {
    let whole = if rng.one_in(2) { small(rng) } else { digits(rng) };
    format!("{whole}.{}", digits(rng))
}

fn with_a_bare_point(rng: &mut Rng) -> String {
    if rng.one_in(2) { format!(".{}", digits(rng)) } else { format!("{}.", digits(rng)) }
}

fn with_an_exponent(rng: &mut Rng) -> String {
    let mantissa = if rng.one_in(2) { small(rng) } else { with_a_fraction(rng) };
    let limit = rng.pick(&["", "19", "38", "39", "308", "309", "324", "400"]).to_owned();
    let exponent = if rng.one_in(3) { limit } else { digits(rng) };
    format!("{mantissa}{}{exponent}", rng.pick(&["e", "e", "E", "e-", "e-", "e+"]))
}

fn in_another_base(rng: &mut Rng) -> String {
    let number = rng.next() >> rng.below(64);
    let written =
        [format!("0x{number:x}"), format!("0X{number:X}"), format!("0b{:b}", number as u8)];
    rng.choose(&written).cloned().unwrap_or_default()
}

fn in_groups(rng: &mut Rng) -> String {
    let groups = format!("{}000", rng.pick(&["_", ",", " "])).repeat(1 + rng.below(3));
    small(rng) + &groups
}

/// Draws one number, now and then with a sign.
pub(super) fn numeral(rng: &mut Rng) -> String {
    let sign = rng.pick(&["", "", "", "", "", "", "", "", "-", "-", "+", "+"]);
    format!("{sign}{}", rng.weighted(FORMS)(rng))
}

/// Draws the separator or the unit that follows a number.
type Glue = fn(&mut Rng) -> &'static str;

const GLUES: Weighted<Glue> = &[(3, mark), (2, unit)];

fn mark(rng: &mut Rng) -> &'static str {
    rng.pick(&[".", ".", ".", ",", ":", ":", "-", "-", "/", " ", "+", "*", ".."])
}

fn unit(rng: &mut Rng) -> &'static str {
    rng.pick(&[
        "s", "s", "m", "m", "h", "h", "d", "ms", "ns", "us", "k", "M", "B", "KB", "GiB", "%",
    ])
}

/// Mostly draws a short text that the steps' own code names, since that is what it splits at.
fn glue<'s>(chooser: &mut Chooser<'s>) -> &'s str {
    const MAX_BYTES_OF_A_GLUE: usize = 8;
    let texts = chooser.near_hints().texts.iter().map(String::as_str);
    let named: Vec<_> = texts.filter(|text| text.len() <= MAX_BYTES_OF_A_GLUE).collect();
    let named = likely(&named, chooser.rng).copied().filter(|_| !chooser.rng.one_in(5));
    named.unwrap_or_else(|| chooser.rng.weighted(GLUES)(chooser.rng))
}

/// Draws a numeral, or a few with something between them, as in `1.2.3`, `10:20` or `1h30m`.
pub(super) fn phrase(chooser: &mut Chooser) -> String {
    if let Some(notable) = tour::next_of(chooser, &NOTABLE) {
        return notable.clone();
    }
    let mut between = glue(chooser);
    let has_units = between.starts_with(char::is_alphabetic) != chooser.rng.one_in(8);
    let count =
        chooser.rng.pick(if has_units { &[1, 1, 2, 2, 3] } else { &[1, 2, 2, 3, 3, 4][..] });
    // A parser stops at the first invalid field, so the other fields are small numbers or copies of
    // it.
    let (odd, odd_place) = (numeral(chooser.rng), chooser.rng.below(count));
    let are_all_odd = chooser.rng.one_in(3);
    let has_one_glue = chooser.rng.one_in(8) == has_units;
    let mut phrase = String::from(if chooser.rng.one_in(8) { glue(chooser) } else { "" });
    for place in 0..count {
        phrase += &if are_all_odd || place == odd_place { odd.clone() } else { small(chooser.rng) };
        if has_units || place + 1 < count {
            phrase += between;
        }
        if !has_one_glue {
            between = glue(chooser);
        }
    }
    phrase
}

#[test]
fn each_numeral_is_what_it_names() {
    use super::chooser::draws;
    let assert_all_match = |texts: Vec<String>, pattern: &str| {
        let regex = regex::Regex::new(&format!("^({pattern})$")).unwrap();
        texts.iter().for_each(|text| assert!(regex.is_match(text), "`{text}` is not {pattern}"));
    };
    let shapes: [(Digits, &str); _] = [
        (small, r"0|[1-9]\d{0,2}"),
        (zeros, "0+"),
        (with_leading_zeros, r"0\d+"),
        (too_many, "9{11,}|10{10,}"),
        (of_any_length, r"\d{1,20}"),
        (with_a_fraction, r"\d+\.\d+"),
        (with_a_bare_point, r"\.\d+|\d+\."),
        (with_an_exponent, r"[\d.]+[eE][-+]?\d*"),
        (in_another_base, "0x[0-9a-f]+|0X[0-9A-F]+|0b[01]+"),
        (in_groups, r"\d+([_, ]000)+"),
    ];
    for (draw, pattern) in shapes {
        assert_all_match(draws(|chooser| Some(draw(chooser.rng))), pattern);
    }
    let limits = draws(|chooser| Some(at_the_limit_of_a_type(chooser.rng)));
    assert!(
        ["255", "256", "9223372036854775808"].iter().all(|it| limits.contains(&it.to_string()))
    );
    assert_all_match(draws(|chooser| Some(mark(chooser.rng).into())), r"\W+");
    assert_all_match(draws(|chooser| Some(unit(chooser.rng).into())), "[a-zA-Z%]+");
    let phrases = draws(|chooser| Some(phrase(chooser)));
    for pattern in [r"^\d+(\W\d+)+$", r"^\d+open$", r"^\d+open\d+open$"] {
        assert!(
            phrases.iter().any(|it| regex::Regex::new(pattern).unwrap().is_match(it)),
            "{pattern}"
        );
    }
}
