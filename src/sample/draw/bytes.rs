//! Draws the content of a list of bytes, which programs mostly read as text or as a file format.

use super::chooser::Chooser;
use super::{Theme, texts};
use crate::sample::domain::Value;
use crate::sample::hints::likely;
use crate::sample::rng::{Rng, Weighted};

/// These are invalid UTF-8: a stray continuation byte, truncated characters, overlong forms, a
/// surrogate, a code point past the last, and bytes that never occur.
const BROKEN_UTF8: [&[u8]; 10] = [
    b"\x80",
    b"\xc3",
    b"\xe2\x82",
    b"\xf0\x9f\x98",
    b"\xc0\x80",
    b"\xe0\x80\xaf",
    b"\xed\xa0\x80",
    b"\xf4\x90\x80\x80",
    b"\xff",
    b"\xff\xfe",
];
const SPECIAL_BYTES: [u8; 12] = [0, 0, 0, 1, 0x7f, 0x80, 0x80, 0xfe, 0xff, 0xff, b'\n', b' '];

/// Draws exactly the given number of bytes.
type Content = fn(&mut Chooser, usize) -> Vec<u8>;

const CONTENTS: Weighted<Content> =
    &[(4, encoded_text), (1, cut_text), (1, broken_text), (2, special_bytes)];

pub(super) fn values(bytes: &[u8]) -> Vec<Value> {
    bytes.iter().map(|byte| Value::Int((*byte).into())).collect()
}

/// Usually replaces `items`, which were drawn as numbers, with as many bytes of text or special
/// bytes.
pub(super) fn perhaps_refill(chooser: &mut Chooser, items: &mut Vec<Value>) {
    let keeps_numbers = matches!(chooser.theme, Theme::Plain | Theme::Least | Theme::Greatest);
    if !keeps_numbers && !chooser.rng.one_in(3) {
        *items = values(&chooser.rng.weighted(CONTENTS)(chooser, items.len()));
    }
}

fn encoded_text(chooser: &mut Chooser, length: usize) -> Vec<u8> {
    let mut text = texts::characters(chooser, length);
    while text.len() > length {
        text.pop();
    }
    let mut bytes = text.into_bytes();
    bytes.resize(length, b'a');
    bytes
}

/// Draws text that ends inside a character.
fn cut_text(chooser: &mut Chooser, length: usize) -> Vec<u8> {
    let last = chooser.rng.pick(&["é", "€", "😀"]).as_bytes();
    let kept = (1 + chooser.rng.below(last.len() - 1)).min(length);
    [&encoded_text(chooser, length - kept), &last[..kept]].concat()
}

fn broken_text(chooser: &mut Chooser, length: usize) -> Vec<u8> {
    let mut bytes = encoded_text(chooser, length);
    let at = chooser.rng.below(length);
    overwrite(&mut bytes, at, chooser.rng.pick(&BROKEN_UTF8));
    bytes
}

fn special_bytes(chooser: &mut Chooser, length: usize) -> Vec<u8> {
    (0..length).map(|_| SPECIAL_BYTES[chooser.in_swarm(SPECIAL_BYTES.len())]).collect()
}

fn overwrite(bytes: &mut [u8], at: usize, piece: &[u8]) {
    bytes.iter_mut().skip(at).zip(piece).for_each(|(byte, new)| *byte = *new);
}

/// Sometimes makes a long text binary, or puts a binary piece across the buffer boundary at `seam`.
pub(super) fn perhaps_spoil(chooser: &mut Chooser, bytes: &mut [u8], seam: usize) {
    if chooser.rng.one_in(6) {
        bytes.fill(chooser.rng.pick(&SPECIAL_BYTES));
    } else if chooser.rng.one_in(6) {
        bytes.fill_with(|| chooser.rng.next() as u8);
    }
    if chooser.rng.one_in(4) {
        let piece = piece(chooser);
        let across = seam.saturating_sub(chooser.rng.below(piece.len() + 1));
        overwrite(bytes, chooser.rng.pick(&[across, across, 0]), &piece);
    }
}

/// Draws what a binary format starts with: a signature, some fields, and perhaps an end marker.
pub(super) fn record(chooser: &mut Chooser) -> Vec<u8> {
    let mut record = signature(chooser);
    for _ in 0..chooser.rng.pick(&[0, 1, 2, 3, 4, 6, 9, 16]) {
        record.extend(chooser.rng.weighted(FIELDS)(chooser).unwrap_or_default());
    }
    if chooser.rng.one_in(4) {
        record.extend(signature(chooser));
    }
    record
}

/// Draws a literal of several bytes that the steps' own code names, or else a byte order mark.
fn signature(chooser: &mut Chooser) -> Vec<u8> {
    const BYTE_ORDER_MARKS: [&[u8]; 4] = [b"", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];
    let near = chooser.near_hints();
    let texts = near.texts.iter().map(|text| text.clone().into_bytes()).collect();
    let numbers = near.ints.iter().filter_map(|int| encoded(chooser.rng, *int, 1)).collect();
    let mut kinds: Vec<Vec<_>> = vec![near.bytes.clone(), texts, numbers];
    // A lone byte may be a tag, but is more often something else.
    if kinds.iter().flatten().any(|bytes| bytes.len() > 1) && !chooser.rng.one_in(4) {
        kinds.iter_mut().for_each(|kind| kind.retain(|bytes| bytes.len() > 1));
    }
    kinds.retain(|kind| !kind.is_empty());
    let named = chooser.rng.choose(&kinds).and_then(|kind| likely(kind, chooser.rng));
    let named = named.filter(|_| !chooser.rng.one_in(8));
    named.map_or_else(|| chooser.rng.pick(&BYTE_ORDER_MARKS).to_vec(), Vec::clone)
}

const FIELDS: Weighted<DrawPiece> = &[
    (3, special_field),
    (3, small_field),
    (2, encoded_number),
    (1, run_of_one_byte),
    (1, |chooser| Some(vec![chooser.rng.next() as u8])),
];

fn special_field(chooser: &mut Chooser) -> Option<Vec<u8>> {
    Some(vec![chooser.rng.pick(&SPECIAL_BYTES); chooser.rng.pick(&[1, 1, 2, 4])])
}

/// Draws a version, a tag or a short length.
fn small_field(chooser: &mut Chooser) -> Option<Vec<u8>> {
    let (bound, width) = (chooser.rng.pick(&[4, 4, 16]), chooser.rng.pick(&[1, 1, 1, 2, 4]));
    let number = chooser.rng.between(0, bound);
    encoded(chooser.rng, number, width)
}

type DrawPiece = fn(&mut Chooser) -> Option<Vec<u8>>;

const PIECES: Weighted<DrawPiece> =
    &[(3, byte_literal), (3, encoded_number), (1, broken_sequence), (1, run_of_one_byte)];

/// Draws a binary piece, such as a magic number or invalid UTF-8.
pub(super) fn piece(chooser: &mut Chooser) -> Vec<u8> {
    let piece = chooser.rng.weighted(PIECES)(chooser);
    piece.unwrap_or_else(|| vec![chooser.rng.pick(&SPECIAL_BYTES)])
}

fn byte_literal(chooser: &mut Chooser) -> Option<Vec<u8>> {
    chooser.hints().bytes().map(<[u8]>::to_vec)
}

/// Draws a hint as a tag, a length or a magic number would be stored.
fn encoded_number(chooser: &mut Chooser) -> Option<Vec<u8>> {
    let (number, width) = (chooser.hints().int()?, chooser.rng.pick(&[1, 1, 1, 2, 4]));
    encoded(chooser.rng, number, width)
}

/// Encodes `number` as big-endian or little-endian, in at least `width` bytes.
fn encoded(rng: &mut Rng, number: i128, width: usize) -> Option<Vec<u8>> {
    let number = u64::try_from(number).ok()?;
    let needed = (u64::BITS - number.leading_zeros()).div_ceil(8).next_power_of_two() as usize;
    let mut bytes = number.to_le_bytes()[..needed.max(width)].to_vec();
    if rng.one_in(2) {
        bytes.reverse();
    }
    Some(bytes)
}

fn broken_sequence(chooser: &mut Chooser) -> Option<Vec<u8>> {
    Some(chooser.rng.pick(&BROKEN_UTF8).to_vec())
}

/// Draws a run of one byte that is about as long as a fixed-width integer or a varint.
fn run_of_one_byte(chooser: &mut Chooser) -> Option<Vec<u8>> {
    Some(vec![chooser.rng.pick(&[0, 0x80, 0xff, 0xff]); chooser.rng.pick(&[2, 4, 5, 8, 9, 10, 11])])
}

#[test]
fn each_content_and_piece_is_what_it_names() {
    use super::chooser::draws;
    let errors = |content: Content| {
        draws(|chooser| {
            let bytes = content(chooser, 9);
            assert_eq!(bytes.len(), 9);
            Some(str::from_utf8(&bytes).err())
        })
    };
    assert!(errors(encoded_text).iter().all(Option::is_none));
    assert!(errors(cut_text).iter().all(|error| error.is_some_and(|it| it.error_len().is_none())));
    assert!(errors(broken_text).iter().flatten().count() > 280);
    let special = draws(|chooser| Some(special_bytes(chooser, 9))).concat();
    assert!(special.iter().all(|byte| SPECIAL_BYTES.contains(byte)));
    assert!(draws(byte_literal).iter().all(|piece| piece == b"\x89PNG"));
    let numbers = draws(encoded_number);
    assert!([&[40][..], &[0, 0, 0, 40], &[188, 2]].iter().all(|it| numbers.contains(&it.to_vec())));
    assert!(draws(small_field).concat().iter().all(|byte| *byte <= 16));
    assert!(draws(special_field).concat().iter().all(|byte| SPECIAL_BYTES.contains(byte)));
    let records = draws(|chooser| Some(record(chooser)));
    for start in [&b"\x89PNG\0"[..], b"open\xff", &[2, 188]] {
        assert!(records.iter().any(|record| record.starts_with(start)), "{start:?}");
    }
    assert!(draws(broken_sequence).iter().all(|piece| str::from_utf8(piece).is_err()));
    assert!(draws(run_of_one_byte).iter().all(|run| run.iter().all(|byte| *byte == run[0])));
}
