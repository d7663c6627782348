//! Text: the classes of its characters, and hints spliced into it.

use std::sync::LazyLock;

use super::hints::likely;
use super::{Sampler, Theme};
use crate::sample::builtin::AWKWARD;
use crate::sample::domain::{Alphabet, Domain, Value};

/// Each sample draws on a few of these.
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

/// Texts of several characters that many formats give a meaning.
const FRAGMENTS: [&str; 24] = [
    " ", "  ", "\r\n", "\n\n", "\"\"", "\\\\", "\\n", "..", "//", "--", "{}", "[]", "%s", "%20",
    "&amp;", "<a>", "null", "true", "NaN", "0", "-1", "007", "1e3", "0.5",
];
/// An alphabet up to this size has no corners that uniform drawing would miss.
const SMALL: u32 = 16;
/// The number of printable ASCII characters, which come first in a large alphabet.
const PRINTABLE: u32 = 95;

#[derive(Clone, Copy)]
enum Place {
    Alone,
    Start,
    End,
    Inside,
}

const PLACES: [Place; 4] = [Place::Alone, Place::Start, Place::End, Place::Inside];

impl Sampler<'_> {
    pub(super) fn char(&mut self, alphabet: &Alphabet) -> u32 {
        let len = alphabet.len();
        match self.theme {
            Theme::Least => return 0,
            Theme::Greatest => return len - 1,
            Theme::Plain => {}
            _ if len <= SMALL => return self.in_swarm(len as usize) as u32,
            _ => {
                // Two bits for each class leave a sample about three of them.
                let wanted = self.swarm & self.swarm >> 32;
                for _ in 0..12 {
                    let class = self.rng.below(CLASSES.len());
                    if wanted >> class & 1 == 1
                        && let Some(number) = alphabet.number_of(self.rng.pick(&CLASSES[class]))
                    {
                        return number;
                    }
                }
            }
        }
        // Most of Unicode is unassigned, and all alike to a program.
        let reach = if len > 1_000 && !self.rng.one_in(8) { PRINTABLE } else { len };
        self.rng.below(reach as usize) as u32
    }

    /// The number of turns that it takes to put each near text in each place.
    pub(super) fn ranked_texts(&self) -> usize {
        PLACES.len() * self.guide.near.texts.len()
    }

    pub(super) fn now_and_then_spliced(&mut self, domain: &Domain, value: Value) -> Value {
        if let Some(turn) = self.turn.take().filter(|turn| *turn < self.ranked_texts()) {
            let texts = &self.guide.near.texts;
            let (hint, place) = (texts[turn % texts.len()].clone(), PLACES[turn / texts.len()]);
            return self.splice(domain, &value, &hint, place).unwrap_or(value);
        }
        let is_spliced = match self.theme {
            Theme::Plain | Theme::Least | Theme::Greatest => false,
            Theme::Hinted | Theme::Literal | Theme::Ranked | Theme::Edges => !self.rng.one_in(4),
            _ => self.rng.one_in(4),
        };
        if is_spliced { self.spliced(domain, value) } else { value }
    }

    /// `value` with one to three hints or fragments in it, where its domain allows them.
    pub(super) fn spliced(&mut self, domain: &Domain, mut value: Value) -> Value {
        for round in 0..self.rng.pick(&[1, 1, 2, 3]) {
            let place = self.rng.pick(&PLACES[usize::from(round > 0)..]);
            let hint = self.text_hint();
            value = self.splice(domain, &value, &hint, place).unwrap_or(value);
        }
        value
    }

    fn text_hint(&mut self) -> String {
        let hint = match self.rng.below(8) {
            _ if self.theme == Theme::Edges => None,
            0 => None,
            1 => self.hinted(|hints, rng| Some(likely(&hints.ints, rng)?.to_string())),
            _ => self.hinted(|hints, rng| likely(&hints.texts, rng).cloned()),
        };
        let mut hint = hint.unwrap_or_else(|| self.rng.pick(&FRAGMENTS).to_owned());
        // A hint's neighbours: what a check for it might wrongly let through, or wrongly stop.
        match self.rng.below(20) {
            0 | 1 => hint = hint.to_uppercase(),
            2 => hint = hint.to_lowercase(),
            3 => hint.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase),
            4 => hint = hint.repeat(2),
            5 => drop(hint.pop()),
            6 => hint.push(' '),
            7 => hint.insert(0, ' '),
            _ => {}
        }
        hint
    }

    /// Puts `hint` into the text, or else over a part of it, as a fixed length needs.
    fn splice(
        &mut self,
        domain: &Domain,
        value: &Value,
        hint: &str,
        place: Place,
    ) -> Option<Value> {
        let chars: Vec<_> = domain.text(value).chars().collect();
        let (length, covered) = (chars.len(), hint.chars().count().min(chars.len()));
        let inside = self.rng.below(length - covered + 1);
        let cuts = match place {
            Place::Alone => [0..length, 0..covered],
            Place::Start => [0..0, 0..covered],
            Place::End => [length..length, length - covered..length],
            Place::Inside => [inside..inside, inside..inside + covered],
        };
        cuts.into_iter().find_map(|cut| {
            let (before, after) = (chars[..cut.start].iter(), chars[cut.end..].iter());
            let text: String = before.copied().chain(hint.chars()).chain(after.copied()).collect();
            domain.read(&text).filter(|value| match domain {
                Domain::List(lists) => value.children().len() <= lists.longest(self.size),
                _ => true,
            })
        })
    }
}
