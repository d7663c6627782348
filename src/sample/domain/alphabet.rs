//! A set of characters, numbered from the simplest.

use std::ops::RangeInclusive;

type Span = RangeInclusive<char>;

/// This orders all characters by how simply they read. Those that a cell cannot hold come late.
const ORDER: [Span; 15] = [
    '0'..='9',
    'A'..='Z',
    'a'..='z',
    '!'..='/',
    ':'..='@',
    '['..='`',
    '{'..='~',
    ' '..=' ',
    '\n'..='\n',
    '\t'..='\t',
    '\u{a1}'..='\u{d7ff}',
    '\u{e000}'..=char::MAX,
    '\0'..='\u{8}',
    '\u{b}'..='\u{1f}',
    '\u{7f}'..='\u{a0}',
];

// With `Eq`, two `Arc`s of one alphabet are compared by their address.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Alphabet {
    /// Each run of consecutive characters has its first code point, and the number of that one.
    runs: Vec<(u32, u32)>,
    len: u32,
    /// This holds the number of each ASCII character, since a class may have hundreds of runs.
    ascii: Vec<Option<u32>>,
}

impl Alphabet {
    /// Numbers the characters of `spans` in their order. No span may cross the surrogates.
    fn in_order(spans: impl IntoIterator<Item = Span>) -> Self {
        let mut alphabet = Self { runs: Vec::new(), len: 0, ascii: vec![None; 128] };
        for span in spans.into_iter().filter(|span| !span.is_empty()) {
            let (first, last) = (u32::from(*span.start()), u32::from(*span.end()));
            for point in first..=last.min(127) {
                alphabet.ascii[point as usize] = Some(alphabet.len + point - first);
            }
            alphabet.runs.push((first, alphabet.len));
            alphabet.len += last - first + 1;
        }
        alphabet
    }

    pub fn of_chars(chars: &str) -> Self {
        Self::in_order(chars.chars().map(|c| c..=c))
    }

    /// Numbers the class of a regular expression: digits first, then capitals, then small letters.
    pub fn of_class(class: &[Span]) -> Self {
        let within = |order: Span| {
            let (first, last) = order.into_inner();
            class.iter().map(move |span| first.max(*span.start())..=last.min(*span.end()))
        };
        Self::in_order(ORDER.into_iter().flat_map(within))
    }

    /// Numbers all of Unicode, starting from `a`.
    pub fn any() -> Self {
        let mut order = ORDER;
        order.swap(0, 2);
        Self::in_order(order)
    }

    /// Returns where `c` stands in the order of [`of_class`](Self::of_class).
    pub fn rank(c: char) -> u64 {
        let span = ORDER.iter().position(|span| span.contains(&c)).unwrap_or(ORDER.len());
        (span as u64) << 32 | u64::from(c)
    }

    pub fn len(&self) -> u32 {
        self.len
    }

    pub fn char_at(&self, number: u32) -> char {
        let run = self.runs.partition_point(|(_, start)| *start <= number) - 1;
        let (first, start) = self.runs[run];
        char::from_u32(first + number - start).unwrap_or_default()
    }

    pub fn number_of(&self, c: char) -> Option<u32> {
        if c.is_ascii() {
            return self.ascii[c as usize];
        }
        let ends = self.runs.iter().skip(1).map(|run| run.1).chain([self.len]);
        self.runs.iter().zip(ends).find_map(|(&(first, start), end)| {
            Some(start + u32::from(c).checked_sub(first)?).filter(|number| *number < end)
        })
    }
}
