//! Draws the occasional long value of a text or a list whose length has no stated upper bound.
//!
//! Code that works in chunks or buffers goes wrong at the boundaries between them, the *seams*:
//! when the input ends exactly at one, or when a multi-byte sequence straddles one. So a long value
//! is built around a likely buffer size, from a repeated filler with awkward pieces at the
//! multiples of that size.

use super::chooser::Chooser;
use super::{Theme, bytes, texts};
use crate::sample::domain::{Lists, Value};
use crate::sample::hints::likely;
use crate::sample::rng::{Rng, Weighted};

/// Sampling draws no value that is much longer than this. The fuzzer may grow one further.
const MAX_LENGTH: usize = 10_000;
/// A smaller buffer is filled by ordinary values.
const MIN_SEAM: usize = 101;

/// Decides whether the next list that may be long will be. A sample has at most two long values.
pub(super) fn has_its_turn(chooser: &mut Chooser) -> bool {
    let has_turn =
        chooser.theme == Theme::Long && chooser.long_values < 2 && !chooser.rng.one_in(6);
    chooser.long_values += usize::from(has_turn);
    has_turn
}

pub(super) struct Seams {
    /// A seam lies at each multiple of this.
    pub buffer: usize,
    pub length: usize,
}

/// Draws the size of a buffer, up to the given one.
type Buffer = fn(&mut Chooser, usize) -> Option<usize>;

const BUFFERS: Weighted<Buffer> = &[(4, power_of_two), (3, named_in_the_source), (1, round_number)];

fn power_of_two(chooser: &mut Chooser, max: usize) -> Option<usize> {
    let powers = [128, 256, 256, 512, 512, 1024, 1024, 1024, 2048, 4096, 4096, 4096, 8192, 8192];
    chooser.rng.choose(&powers[..powers.partition_point(|power| *power <= max)]).copied()
}

fn named_in_the_source(chooser: &mut Chooser, max: usize) -> Option<usize> {
    Some(chooser.hints().int_between(MIN_SEAM as i128, max as i128)? as usize)
}

fn round_number(chooser: &mut Chooser, max: usize) -> Option<usize> {
    Some(chooser.rng.pick(&[200, 500, 1_000, 1_000, 1_000, 2_000, 5_000])).filter(|it| *it <= max)
}

/// Draws a length, given the size of a buffer.
type Length = fn(&mut Rng, usize) -> usize;

const LENGTHS: Weighted<Length> = &[(2, at_a_seam), (3, just_past_a_seam), (1, between_seams)];

fn at_a_seam(rng: &mut Rng, buffer: usize) -> usize {
    some_buffers(rng, buffer) + rng.pick(&[0, 1, 1, 1, 2, 2]) - 1
}

fn just_past_a_seam(rng: &mut Rng, buffer: usize) -> usize {
    some_buffers(rng, buffer) + 2 + rng.below(32)
}

fn between_seams(rng: &mut Rng, buffer: usize) -> usize {
    some_buffers(rng, buffer) + rng.below(buffer.min(MAX_LENGTH / 4))
}

fn some_buffers(rng: &mut Rng, buffer: usize) -> usize {
    buffer * rng.pick(&[1, 1, 1, 2, 2, 3, 4]).min(MAX_LENGTH / buffer).max(1)
}

impl Seams {
    pub fn draw(chooser: &mut Chooser, max_len: usize) -> Self {
        let max = max_len.min(MAX_LENGTH);
        let buffer = chooser.rng.weighted(BUFFERS)(chooser, max);
        let buffer = buffer.or_else(|| power_of_two(chooser, max)).unwrap_or(MIN_SEAM);
        Self { buffer, length: chooser.rng.weighted(LENGTHS)(chooser.rng, buffer) }
    }
}

/// Draws what a long value repeats.
type Filler = fn(&mut Chooser) -> String;

const FILLERS: Weighted<Filler> = &[
    (4, one_letter),
    (2, one_character),
    (2, short_pattern),
    (1, one_piece),
    (6, awkward_throughout),
    (1, words),
    (2, varied),
];

fn one_letter(chooser: &mut Chooser) -> String {
    chooser.rng.pick(&["a", "a", "a", "A", "0", "1", "9"]).into()
}

fn one_character(chooser: &mut Chooser) -> String {
    texts::characters(chooser, 1)
}

fn short_pattern(chooser: &mut Chooser) -> String {
    let length = 2 + chooser.rng.below(6);
    texts::characters(chooser, length)
}

fn one_piece(chooser: &mut Chooser) -> String {
    texts::piece(chooser) + chooser.rng.pick(&["", "", "a", "1"])
}

/// Draws an awkward piece as the filler. Its length is coprime to most buffer sizes, so some repeat
/// of it straddles a seam even if the size was guessed wrongly.
fn awkward_throughout(chooser: &mut Chooser) -> String {
    let mut piece = chooser.rng.weighted(AWKWARD_PIECES)(chooser);
    while piece.len().is_multiple_of(2) || piece.len().is_multiple_of(5) {
        piece.push('a');
    }
    piece
}

fn words(chooser: &mut Chooser) -> String {
    let word = "abcdefghijk"[..1 + chooser.rng.below(10)].to_owned();
    word + chooser.rng.pick(&[" ", " ", "\n", "\r\n", ","])
}

/// Draws a varied filler. Its length is prime, so that each seam cuts it at a different place.
fn varied(chooser: &mut Chooser) -> String {
    texts::characters(chooser, 251)
}

/// Draws what lies on a seam.
type Awkward = fn(&mut Chooser) -> String;

const AWKWARD_PIECES: Weighted<Awkward> = &[
    (4, wide_character),
    (3, two_that_belong_together),
    (1, one_character),
    (2, texts::piece),
    (2, named_pieces),
];

fn wide_character(chooser: &mut Chooser) -> String {
    chooser.rng.pick(&["é", "ß", "€", "中", "😀", "😀", "e\u{301}"]).into()
}

/// Draws a text that the steps' own code names, or two of them if the first is a single byte.
fn named_pieces(chooser: &mut Chooser) -> String {
    let named = &chooser.near_hints().texts;
    match [(); 2].map(|()| likely(named, chooser.rng)) {
        [Some(first), Some(second)] if first.len() == 1 => format!("{first}{second}"),
        [Some(first), _] => first.clone(),
        _ => two_that_belong_together(chooser),
    }
}

fn two_that_belong_together(chooser: &mut Chooser) -> String {
    let pairs =
        ["\r\n", "\r\n", "\r\n", "\n\n", "\\\"", "\\\\", "\"\"", "  ", "%20", "&amp;", "12"];
    chooser.rng.pick(&pairs).into()
}

/// Draws the items of a long text or of long bytes. Returns `None` for any other list.
pub(super) fn string(chooser: &mut Chooser, lists: &Lists, seams: &Seams) -> Option<Vec<Value>> {
    if lists.alphabet().is_none() && !(lists.is_bytes() && lists.unique.is_none()) {
        return None;
    }
    let text = text(chooser, seams);
    let Some(alphabet) = lists.alphabet() else {
        let mut content = text.into_bytes();
        bytes::perhaps_spoil(chooser, &mut content, seams.buffer);
        return Some(bytes::values(&content));
    };
    text.chars().map(|c| Some(Value::Int(alphabet.number_of(c)?.into()))).collect()
}

/// Seams and the length are counted in bytes, as buffers count them.
fn text(chooser: &mut Chooser, &Seams { buffer, length }: &Seams) -> String {
    let filler = chooser.rng.weighted(FILLERS)(chooser);
    let mut filler = filler.chars().cycle().peekable();
    let mut fill_to = |text: &mut String, end: usize| {
        while text.len() < end {
            let fits = |c: &char| text.len() + c.len_utf8() <= end;
            text.push(filler.next_if(fits).unwrap_or('a'));
        }
    };
    let awkward = |chooser: &mut Chooser| chooser.rng.weighted(AWKWARD_PIECES)(chooser);
    // A parser may need a certain start before it reads on.
    let mut text = if chooser.rng.one_in(5) { texts::piece(chooser) } else { String::new() };
    let awkward_seams = chooser.rng.pick(&[0, 1, usize::MAX, usize::MAX]);
    for seam in (buffer..=length).step_by(buffer).take(awkward_seams) {
        let piece = awkward(chooser);
        let across = 1 + chooser.rng.below(piece.len().saturating_sub(1));
        let before = chooser.rng.pick(&[across, across, across, piece.len(), 0]);
        fill_to(&mut text, seam.saturating_sub(before));
        text.push_str(&piece);
    }
    let end = if chooser.rng.one_in(4) { awkward(chooser) } else { String::new() };
    fill_to(&mut text, length.saturating_sub(end.len()));
    text + &end
}

#[cfg(test)]
mod tests {
    use super::super::chooser::draws;
    use super::*;

    #[test]
    fn each_buffer_and_length_is_what_it_names() {
        let sizes = |buffer: Buffer| draws(|chooser| buffer(chooser, 4_096));
        assert!(sizes(power_of_two).iter().all(|size| size.is_power_of_two() && *size <= 4_096));
        assert!(sizes(named_in_the_source).iter().all(|size| *size == 700));
        assert!(sizes(round_number).iter().all(|size| size % 100 == 0));
        let past = |length: Length| draws(|chooser| Some((length(chooser.rng, 500) + 1) % 500));
        assert!(past(at_a_seam).iter().all(|past| *past <= 2));
        assert!(past(just_past_a_seam).iter().all(|past| (3..=34).contains(past)));
        assert!(past(between_seams).iter().any(|past| (200..300).contains(past)));
    }

    #[test]
    fn each_filler_and_awkward_piece_is_what_it_names() {
        let all = |draw: Filler, is_it: fn(&String) -> bool| {
            draws(|chooser| Some(draw(chooser))).iter().all(is_it)
        };
        assert!(all(one_letter, |it| it.len() == 1 && it.chars().all(char::is_alphanumeric)));
        assert!(all(one_character, |it| it.chars().count() == 1));
        assert!(all(short_pattern, |it| (2..8).contains(&it.chars().count())));
        assert!(all(words, |it| it.starts_with('a') && !it.ends_with(char::is_alphabetic)));
        assert!(all(awkward_throughout, |it| it.len() % 2 == 1));
        assert!(all(named_pieces, |it| it == "open"));
        assert!(all(varied, |it| it.chars().count() == 251));
        assert!(all(wide_character, |it| it.len() > it.chars().count()));
        assert!(all(two_that_belong_together, |it| it.is_ascii() && it.len() > 1));
        assert!(draws(|chooser| Some(one_piece(chooser))).contains(&"open".to_owned()));
    }

    #[test]
    fn pieces_lie_across_the_seams() {
        let texts = draws(|chooser| Some(text(chooser, &Seams { buffer: 256, length: 530 })));
        let splits = |seam| texts.iter().filter(|text| !text.is_char_boundary(seam)).count();
        assert!(splits(256) > 40 && splits(512) > 30, "{} {}", splits(256), splits(512));
        assert!(texts.iter().any(|text| text.get(255..257) == Some("\r\n")));
    }
}
