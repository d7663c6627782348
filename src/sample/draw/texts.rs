//! Draws the characters of a text from a few classes, and pieces that are likely to mean something.

use std::sync::LazyLock;

use super::chooser::Chooser;
use super::{Theme, numerals};
use crate::sample::domain::Alphabet;
use crate::sample::kinds::AWKWARD;
use crate::sample::rng::Weighted;

/// Each sample draws on a few of these classes of characters.
static CLASSES: LazyLock<[Vec<char>; 13]> = LazyLock::new(|| {
    [
        "abcdefghijklmnopqrstuvwxyz",
        "abcdefghijklmnopqrstuvwxyz",
        "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
        "0123456789",
        "    \t\u{a0}\u{2003}\u{3000}",
        "\n\n\n\r\r\u{b}\u{85}\u{2028}",
        "\"\"''\\\\`",
        ",;:|/.-_=&",
        "<>()[]{}%$#@!?*+~^",
        "\0\0\u{1}\u{8}\u{1b}\u{7f}",
        "éÉüñøåßÿçÆ€",
        "٠٣५７²½Ⅳ",
        AWKWARD,
    ]
    .map(|class| class.chars().collect())
});

/// Many formats give these texts a meaning.
const FRAGMENTS: [&str; 24] = [
    " ", "  ", "\r\n", "\n\n", "\"\"", "\\\\", "\\n", "..", "//", "--", "{}", "[]", "%s", "%20",
    "&amp;", "<a>", "null", "true", "NaN", "0", "-1", "007", "1e3", "0.5",
];
/// Uniform drawing covers an alphabet of up to this size.
const SMALL_ALPHABET: u32 = 16;
/// There are this many printable ASCII characters, and they come first in a large alphabet.
const PRINTABLE: u32 = 95;

/// Returns the number of a character of `alphabet`.
pub(super) fn char(chooser: &mut Chooser, alphabet: &Alphabet) -> u32 {
    let len = alphabet.len();
    let leaning = match chooser.theme {
        Theme::Plain => None,
        Theme::Least => Some(0),
        Theme::Greatest => Some(len - 1),
        _ if len <= SMALL_ALPHABET => Some(chooser.in_swarm(len as usize) as u32),
        _ => of_the_swarms_classes(chooser, alphabet),
    };
    leaning.unwrap_or_else(|| {
        // Most of Unicode is unassigned and exercises the same code, so printable ASCII is
        // preferred.
        let reach = if len > 1_000 && !chooser.rng.one_in(8) { PRINTABLE } else { len };
        chooser.rng.below(reach as usize) as u32
    })
}

fn of_the_swarms_classes(chooser: &mut Chooser, alphabet: &Alphabet) -> Option<u32> {
    (0..12).find_map(|_| {
        let class = chooser.rng.below(CLASSES.len());
        // Each class needs two bits of the swarm, which leaves a sample about three classes.
        let is_wanted = chooser.swarm_has(class) && chooser.swarm_has(class + 32);
        is_wanted.then(|| alphabet.number_of(chooser.rng.pick(&CLASSES[class])))?
    })
}

/// Draws `count` characters of the sample's classes.
pub(super) fn characters(chooser: &mut Chooser, count: usize) -> String {
    static ANY: LazyLock<Alphabet> = LazyLock::new(Alphabet::any);
    (0..count).map(|_| ANY.char_at(char(chooser, &ANY))).collect()
}

type DrawPiece = fn(&mut Chooser) -> Option<String>;

const PIECES: Weighted<DrawPiece> =
    &[(1, fragment), (1, numeral), (1, hinted_number), (6, hinted_text)];

fn fragment(chooser: &mut Chooser) -> Option<String> {
    Some(chooser.rng.pick(&FRAGMENTS).to_owned())
}

fn numeral(chooser: &mut Chooser) -> Option<String> {
    Some(numerals::numeral(chooser.rng))
}

fn hinted_number(chooser: &mut Chooser) -> Option<String> {
    Some(chooser.hints().int()?.to_string())
}

fn hinted_text(chooser: &mut Chooser) -> Option<String> {
    chooser.hints().text().map(str::to_owned)
}

/// A piece in another case tests whether a check for it is too strict or too lax.
const CASES: Weighted<fn(&str) -> String> =
    &[(2, str::to_uppercase), (1, str::to_lowercase), (1, capitalised), (16, str::to_owned)];

fn capitalised(piece: &str) -> String {
    let (first, rest) = piece.split_at_checked(1).unwrap_or(("", piece));
    first.to_uppercase() + rest
}

pub(super) fn piece(chooser: &mut Chooser) -> String {
    let draw = chooser.rng.weighted(PIECES);
    let piece = if chooser.theme == Theme::Edges { None } else { draw(chooser) };
    let piece = piece.or_else(|| fragment(chooser)).unwrap_or_default();
    chooser.rng.weighted(CASES)(&piece)
}

#[test]
fn each_piece_and_case_is_what_it_names() {
    use super::chooser::draws;
    assert!(draws(fragment).contains(&"\r\n".to_owned()));
    assert!(draws(numeral).iter().all(|piece| piece.contains(|c: char| c.is_ascii_digit())));
    assert!(draws(hinted_number).iter().all(|piece| piece == "40" || piece == "700"));
    assert!(draws(hinted_text).iter().all(|piece| piece == "open"));
    let cased: Vec<_> = CASES.iter().map(|(_, in_case)| in_case("aBé")).collect();
    assert_eq!(cased, ["ABÉ", "abé", "ABé", "aBé"]);
}
