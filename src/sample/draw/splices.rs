//! Splices meaningful pieces into a text or a list of bytes, where its domain allows them.

use super::chooser::Chooser;
use super::{Theme, bytes, numerals, texts};
use crate::sample::domain::{Domain, Value};

/// The domain of a value that is spliced, and the size that the value may grow to.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    domain: &'a Domain,
    size: usize,
}

impl<'a> Target<'a> {
    /// Returns `None` unless `domain` gives texts or bytes.
    pub fn new(domain: &'a Domain, size: usize) -> Option<Self> {
        let is_bytes = matches!(domain, Domain::List(it) if it.is_bytes() && it.unique.is_none());
        (domain.is_text() || is_bytes).then_some(Self { domain, size })
    }

    /// Returns the offsets at which `content` may be cut, with its start and its end.
    fn boundaries(self, content: &[u8]) -> Vec<usize> {
        let is_inside_a_character =
            |at: usize| self.domain.is_text() && content.get(at).is_some_and(|it| it >> 6 == 0b10);
        (0..=content.len()).filter(|at| !is_inside_a_character(*at)).collect()
    }
}

/// Where in a value a piece goes.
#[derive(Clone, Copy)]
enum Spot {
    Alone,
    Start,
    End,
    Inside,
}

const SPOTS: [Spot; 4] = [Spot::Alone, Spot::Start, Spot::End, Spot::Inside];

/// Returns the near hints in the order in which `Theme::Ranked` splices them into a text or bytes.
fn ranked_pieces<'s>(
    chooser: &Chooser<'s>,
    is_text: bool,
) -> impl Iterator<Item = &'s [u8]> + use<'s> {
    let near = chooser.near_hints();
    let binary = near.bytes.iter().filter(move |_| !is_text).map(Vec::as_slice);
    binary.chain(near.texts.iter().map(String::as_bytes))
}

/// Returns the number of ranks that it takes to put each of those hints in each spot.
pub(super) fn ranks(chooser: &Chooser, is_text: bool) -> usize {
    SPOTS.len() * ranked_pieces(chooser, is_text).count()
}

/// Splices pieces into `value` as often as the theme asks.
pub(super) fn perhaps_spliced(chooser: &mut Chooser, target: Target, value: Value) -> Value {
    let is_text = target.domain.is_text();
    if let Some(rank) = chooser.rank.take().filter(|rank| *rank < ranks(chooser, is_text)) {
        let pieces: Vec<_> = ranked_pieces(chooser, is_text).collect();
        let spot = SPOTS[rank / pieces.len()];
        return splice(chooser, target, &value, pieces[rank % pieces.len()], spot).unwrap_or(value);
    }
    let is_spliced = match chooser.theme {
        // A splice would move a long value's pieces off the buffer boundaries that they were put
        // on.
        Theme::Plain | Theme::Least | Theme::Greatest | Theme::Long => false,
        Theme::Special if !is_text && !chooser.rng.one_in(4) => {
            let record = bytes::record(chooser);
            return padded(target, record, &value).unwrap_or(value);
        }
        // These themes are about numbers, so a text becomes a numeral.
        Theme::Round | Theme::Special if is_text || chooser.rng.one_in(2) => {
            return as_a_phrase(chooser, target).unwrap_or(value);
        }
        theme if theme.follows_hints() || theme == Theme::Edges => !chooser.rng.one_in(4),
        _ => chooser.rng.one_in(4),
    };
    if is_spliced { spliced(chooser, target, value) } else { value }
}

/// Returns `bytes` as a value. If the domain rejects them, they are resized to the length of
/// `drawn`.
fn padded(Target { domain, size }: Target, mut bytes: Vec<u8>, drawn: &Value) -> Option<Value> {
    domain.of_bytes(&bytes, size).or_else(|| {
        bytes.resize(drawn.children().len(), 0);
        domain.of_bytes(&bytes, size)
    })
}

fn as_a_phrase(chooser: &mut Chooser, Target { domain, size }: Target) -> Option<Value> {
    let mut phrase = numerals::phrase(chooser);
    if let Domain::List(lists) = domain
        && let Some(alphabet) = lists.alphabet()
    {
        phrase.retain(|c| alphabet.number_of(c).is_some());
    }
    domain.of_bytes(phrase.as_bytes(), size)
}

/// Puts one to three pieces into `value`.
pub(super) fn spliced(chooser: &mut Chooser, target: Target, mut value: Value) -> Value {
    for round in 0..chooser.rng.pick(&[1, 1, 2, 3]) {
        // A later piece must not replace the earlier ones.
        let spot = chooser.rng.pick(&SPOTS[usize::from(round > 0)..]);
        let is_binary = !target.domain.is_text() && chooser.rng.one_in(2);
        let piece = if is_binary { bytes::piece(chooser) } else { texts::piece(chooser).into() };
        value = splice(chooser, target, &value, &piece, spot).unwrap_or(value);
    }
    value
}

/// Inserts `piece` into the value. If the domain rejects that, the piece overwrites a part instead.
fn splice(
    chooser: &mut Chooser,
    target: Target,
    value: &Value,
    piece: &[u8],
    spot: Spot,
) -> Option<Value> {
    let content = target.domain.bytes(value)?;
    let boundaries = target.boundaries(&content);
    let length = boundaries.len() - 1;
    let covered = (target.boundaries(piece).len() - 1).min(length);
    let inside = chooser.rng.below(length - covered + 1);
    let cuts = match spot {
        Spot::Alone => [0..length, 0..covered],
        Spot::Start => [0..0, 0..covered],
        Spot::End => [length..length, length - covered..length],
        Spot::Inside => [inside..inside, inside..inside + covered],
    };
    cuts.into_iter().find_map(|cut| {
        let spliced = [&content[..boundaries[cut.start]], piece, &content[boundaries[cut.end]..]];
        target.domain.of_bytes(&spliced.concat(), target.size)
    })
}
