//! Draws the characters of a text from a few classes, and splices meaningful pieces into it.

use std::sync::LazyLock;

use super::Theme;
use super::chooser::Chooser;
use crate::sample::domain::{Alphabet, Domain, Value};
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
/// An alphabet up to this size has no corners that uniform drawing would miss.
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
        // Most of Unicode is unassigned, and all alike to a program.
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

/// The domain of a text that is spliced, and the size that the text may grow to.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub domain: &'a Domain,
    pub size: usize,
}

/// Where in a text a piece goes.
#[derive(Clone, Copy)]
enum Spot {
    Alone,
    Start,
    End,
    Inside,
}

const SPOTS: [Spot; 4] = [Spot::Alone, Spot::Start, Spot::End, Spot::Inside];

/// Returns the number of ranks that it takes to put each near text in each spot.
pub(super) fn ranks(chooser: &Chooser) -> usize {
    SPOTS.len() * chooser.near_hints().texts.len()
}

/// Splices pieces into `value` as often as the theme asks.
pub(super) fn perhaps_spliced(chooser: &mut Chooser, target: Target, value: Value) -> Value {
    if let Some(rank) = chooser.rank.take().filter(|rank| *rank < ranks(chooser)) {
        let texts = &chooser.near_hints().texts;
        let spot = SPOTS[rank / texts.len()];
        return splice(chooser, target, &value, &texts[rank % texts.len()], spot).unwrap_or(value);
    }
    let is_spliced = match chooser.theme {
        Theme::Plain | Theme::Least | Theme::Greatest => false,
        theme if theme.follows_hints() || theme == Theme::Edges => !chooser.rng.one_in(4),
        _ => chooser.rng.one_in(4),
    };
    if is_spliced { spliced(chooser, target, value) } else { value }
}

/// Puts one to three pieces into `value`, where its domain allows them.
pub(super) fn spliced(chooser: &mut Chooser, target: Target, mut value: Value) -> Value {
    for round in 0..chooser.rng.pick(&[1, 1, 2, 3]) {
        // A later piece must not replace the earlier ones.
        let spot = chooser.rng.pick(&SPOTS[usize::from(round > 0)..]);
        let piece = piece(chooser);
        value = splice(chooser, target, &value, &piece, spot).unwrap_or(value);
    }
    value
}

type DrawPiece = fn(&mut Chooser) -> Option<String>;

const PIECES: Weighted<DrawPiece> = &[(1, fragment), (1, hinted_number), (6, hinted_text)];

fn fragment(chooser: &mut Chooser) -> Option<String> {
    Some(chooser.rng.pick(&FRAGMENTS).to_owned())
}

fn hinted_number(chooser: &mut Chooser) -> Option<String> {
    Some(chooser.hints().int()?.to_string())
}

fn hinted_text(chooser: &mut Chooser) -> Option<String> {
    chooser.hints().text().map(str::to_owned)
}

/// These are what a check for a piece might wrongly let through, or wrongly stop.
const NEAR_MISSES: Weighted<fn(&str) -> String> = &[
    (2, str::to_uppercase),
    (1, str::to_lowercase),
    (1, capitalised),
    (1, doubled),
    (1, cut_short),
    (1, with_a_blank_after),
    (1, with_a_blank_before),
    (12, str::to_owned),
];

fn capitalised(piece: &str) -> String {
    let (first, rest) = piece.split_at_checked(1).unwrap_or(("", piece));
    first.to_uppercase() + rest
}

fn doubled(piece: &str) -> String {
    piece.repeat(2)
}

fn cut_short(piece: &str) -> String {
    piece.char_indices().last().map_or("", |(last, _)| &piece[..last]).to_owned()
}

fn with_a_blank_after(piece: &str) -> String {
    format!("{piece} ")
}

fn with_a_blank_before(piece: &str) -> String {
    format!(" {piece}")
}

fn piece(chooser: &mut Chooser) -> String {
    let draw = chooser.rng.weighted(PIECES);
    let piece = if chooser.theme == Theme::Edges { None } else { draw(chooser) };
    let piece = piece.or_else(|| fragment(chooser)).unwrap_or_default();
    chooser.rng.weighted(NEAR_MISSES)(&piece)
}

/// Puts `piece` into the text, or else over a part of it, as a fixed length needs.
fn splice(
    chooser: &mut Chooser,
    Target { domain, size }: Target,
    value: &Value,
    piece: &str,
    spot: Spot,
) -> Option<Value> {
    let chars: Vec<_> = domain.text(value).chars().collect();
    let length = chars.len();
    let covered = piece.chars().count().min(length);
    let inside = chooser.rng.below(length - covered + 1);
    let cuts = match spot {
        Spot::Alone => [0..length, 0..covered],
        Spot::Start => [0..0, 0..covered],
        Spot::End => [length..length, length - covered..length],
        Spot::Inside => [inside..inside, inside..inside + covered],
    };
    cuts.into_iter().find_map(|cut| {
        let (before, after) = (chars[..cut.start].iter(), chars[cut.end..].iter());
        let text: String = before.copied().chain(piece.chars()).chain(after.copied()).collect();
        domain.read(&text).filter(|value| match domain {
            Domain::List(lists) => value.children().len() <= lists.longest(size),
            _ => true,
        })
    })
}

#[test]
fn each_piece_and_near_miss_is_what_it_names() {
    use super::chooser::draws;
    assert!(draws(fragment).contains(&"\r\n".to_owned()));
    assert!(draws(hinted_number).iter().all(|piece| piece == "40" || piece == "700"));
    assert!(draws(hinted_text).iter().all(|piece| piece == "open"));
    let missed: Vec<_> = NEAR_MISSES.iter().map(|(_, miss)| miss("aBé")).collect();
    assert_eq!(missed, ["ABÉ", "abé", "ABé", "aBéaBé", "aB", "aBé ", " aBé", "aBé"]);
}
