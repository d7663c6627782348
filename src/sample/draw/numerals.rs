//! Draws text that is shaped like what parsers read: numbers, alone or with marks and units.

use super::chooser::Chooser;
use crate::sample::rng::{Rng, Weighted};

/// Draws the digits of a whole number.
type Digits = fn(&mut Rng) -> String;

const DIGITS: Weighted<Digits> = &[
    (5, small),
    (2, zeros),
    (2, with_leading_zeros),
    (3, at_the_limit_of_a_type),
    (2, too_many),
    (2, of_any_length),
];

fn small(rng: &mut Rng) -> String {
    let bound = rng.pick(&[3, 10, 10, 100, 1_000]);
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
    (10, digits),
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
    let sign = rng.pick(&["", "", "", "", "", "", "", "", "-", "-", "-", "+"]);
    format!("{sign}{}", rng.weighted(FORMS)(rng))
}

/// Draws what follows a number.
type Glue = fn(&mut Chooser) -> Option<String>;

const GLUES: Weighted<Glue> = &[(4, mark), (3, unit), (3, hinted_word)];

fn mark(chooser: &mut Chooser) -> Option<String> {
    Some(
        chooser
            .rng
            .pick(&[".", ".", ".", ",", ":", ":", "-", "-", "/", " ", "+", "*", ".."])
            .into(),
    )
}

fn unit(chooser: &mut Chooser) -> Option<String> {
    let units =
        ["s", "s", "m", "m", "h", "h", "d", "ms", "ns", "us", "k", "M", "B", "KB", "GiB", "%"];
    Some(chooser.rng.pick(&units).into())
}

fn hinted_word(chooser: &mut Chooser) -> Option<String> {
    chooser.hints().text().map(str::to_owned)
}

/// Draws a few numbers with something between them, as in `1.2.3`, `10:20` or `1h30m`.
pub(super) fn phrase(chooser: &mut Chooser) -> String {
    let glue = |chooser: &mut Chooser| {
        let glue = chooser.rng.weighted(GLUES)(chooser);
        glue.or_else(|| unit(chooser)).unwrap_or_default()
    };
    let count = chooser.rng.pick(&[1, 1, 1, 1, 2, 2, 3, 3, 4]);
    // A parser gives up at the first odd field, so in most phrases only one is odd.
    let odd = chooser.rng.below(count);
    let are_all_odd = chooser.rng.one_in(4);
    let has_one_glue = !chooser.rng.one_in(3);
    let mut between = glue(chooser);
    let mut phrase = if chooser.rng.one_in(8) { glue(chooser) } else { String::new() };
    for index in 0..count {
        phrase += &if are_all_odd || index == odd { numeral } else { small }(chooser.rng);
        let is_unit = between.starts_with(char::is_alphabetic);
        if index + 1 < count || chooser.rng.one_in(8) != is_unit {
            phrase += &between;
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
    assert_all_match(draws(mark), r"\W+");
    assert_all_match(draws(unit), "[a-zA-Z%]+");
    assert_all_match(draws(hinted_word), "open");
    let phrases = draws(|chooser| Some(phrase(chooser)));
    for pattern in [r"^-?\d+[hms]$", r"^\d+open$"] {
        assert!(
            phrases.iter().any(|it| regex::Regex::new(pattern).unwrap().is_match(it)),
            "{pattern}"
        );
    }
}
