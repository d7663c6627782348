//! The parts of regular expressions that are plain enough to [walk](super::walk).
//!
//! Most steps' regular expressions are text around a few groups such as `(\d+)` or `(on|off)`,
//! and a suite has few distinct groups. So each group is parsed once, and the text never.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use regex_syntax::hir::{Class, ClassUnicode, Hir, HirKind, Repetition};

use super::automaton::parse;
use super::parameter::Parameter;
use super::walk::Walk;
use super::words::end_of_class;
use crate::sync::lock;

#[derive(Debug)]
pub(super) enum Shape {
    /// One of these texts, the first that fits.
    Choice(Vec<String>),
    Run(Run),
    Parameter(Parameter),
}

/// A repeated character class.
#[derive(Debug)]
pub(super) struct Run {
    class: ClassUnicode,
    /// A bit for each ASCII character of the class.
    ascii: u128,
    least: u32,
    most: u32,
    pub is_greedy: bool,
}

impl Shape {
    pub fn of(hir: &Hir) -> Option<Self> {
        let text = |hir: &Hir| match hir.kind() {
            HirKind::Empty => Some(String::new()),
            HirKind::Literal(literal) => String::from_utf8(literal.0.to_vec()).ok(),
            _ => None,
        };
        match hir.kind() {
            HirKind::Literal(_) => Some(Self::Choice(vec![text(hir)?])),
            HirKind::Alternation(subs) => {
                subs.iter().map(text).collect::<Option<_>>().map(Self::Choice)
            }
            HirKind::Class(Class::Unicode(class)) => Some(Self::Run(Run::of_one(class))),
            HirKind::Repetition(Repetition { min, max, greedy, sub }) => match Self::of(sub)? {
                Self::Run(run) if matches!(sub.kind(), HirKind::Class(_)) => {
                    let most = max.unwrap_or(u32::MAX);
                    Some(Self::Run(Run { least: *min, most, is_greedy: *greedy, ..run }))
                }
                Self::Choice(mut texts) if (*min, *max, *greedy) == (0, Some(1), true) => {
                    texts.push(String::new());
                    Some(Self::Choice(texts))
                }
                _ => None,
            },
            _ => None,
        }
    }
}

impl Run {
    fn of_one(class: &ClassUnicode) -> Self {
        let ranges = class.iter().take_while(|range| range.start().is_ascii());
        let members = ranges.flat_map(|range| range.start()..=range.end().min('\u{7f}'));
        let ascii = members.fold(0, |bits, member| bits | 1 << u32::from(member));
        Self { class: class.clone(), ascii, least: 1, most: 1, is_greedy: true }
    }

    /// The first and the last position of `text` at which a run from `start` may end.
    pub fn ends(&self, text: &str, start: usize) -> Option<(usize, usize)> {
        let bytes = text.as_bytes();
        let (mut first, mut end, mut count) = (start, start, 0);
        while end < bytes.len() && count < self.most {
            end += match bytes[end] {
                byte @ ..0x80 if self.ascii >> byte & 1 == 1 => 1,
                ..0x80 => break,
                _ => match text[end..].chars().next() {
                    Some(c) if self.holds(c) => c.len_utf8(),
                    _ => break,
                },
            };
            count += 1;
            if count == self.least {
                first = end;
            }
        }
        (count >= self.least).then_some((first, end))
    }

    fn holds(&self, c: char) -> bool {
        let ranges = self.class.ranges();
        let next = ranges.get(ranges.partition_point(|range| range.end() < c));
        next.is_some_and(|range| range.start() <= c)
    }
}

/// The walk that matches as the regular expression `source` does, if it is valid and plain.
pub(super) fn walk_of(source: &str, is_anchored: bool) -> Option<Walk> {
    let bytes = source.as_bytes();
    let mut walk = Walk::default();
    let mut index = usize::from(source.starts_with('^'));
    walk.is_open_at_start = !is_anchored && index == 0;
    walk.is_open_at_end = !is_anchored;
    let mut text_start = index;
    let mut text_end = bytes.len();
    while index < bytes.len() {
        let (start, atom_end) = match bytes[index] {
            b'(' => (index, end_of_group(bytes, index) + 1),
            b'[' => (index, end_of_class(bytes, index) + 1),
            b'\\' => (index, index + 2),
            b'.' => (index, index + 1),
            b'?' | b'*' | b'+' | b'{' => {
                (text_start + source[text_start..index].char_indices().next_back()?.0, index)
            }
            b'$' if index + 1 == bytes.len() => {
                (text_end, walk.is_open_at_end) = (index, false);
                break;
            }
            b'|' | b'^' | b'$' | b')' => return None,
            _ => {
                index += 1;
                continue;
            }
        };
        index = after_quantifier(source, atom_end)?;
        let (shape, is_group) = shape_of(&source[start..index])?;
        walk.push_text(&source[text_start..start]);
        walk.push_shape(shape, is_group);
        text_start = index;
    }
    walk.push_text(&source[text_start..text_end]);
    Some(walk)
}

/// A shape, and whether it is a capture group.
type Part = (Arc<Shape>, bool);

fn shape_of(fragment: &str) -> Option<Part> {
    static KNOWN: Mutex<BTreeMap<String, Option<Part>>> = Mutex::new(BTreeMap::new());
    let mut known = lock(&KNOWN);
    if let Some(part) = known.get(fragment) {
        return part.clone();
    }
    let part = parse(fragment).ok().and_then(|hir| match hir.kind() {
        HirKind::Capture(group) => Some((Arc::new(Shape::of(&group.sub)?), true)),
        _ => Some((Arc::new(Shape::of(&hir)?), false)),
    });
    known.insert(fragment.to_owned(), part.clone());
    part
}

fn end_of_group(bytes: &[u8], start: usize) -> usize {
    let mut index = start + 1;
    let mut depth = 0;
    while index < bytes.len() {
        match bytes[index] {
            b'\\' => index += 1,
            b'[' => index = end_of_class(bytes, index),
            b'(' => depth += 1,
            b')' if depth == 0 => break,
            b')' => depth -= 1,
            _ => {}
        }
        index += 1;
    }
    index
}

fn after_quantifier(source: &str, atom_end: usize) -> Option<usize> {
    let rest = source.get(atom_end..)?;
    let length = match rest.as_bytes() {
        [b'?' | b'*' | b'+', ..] => 1,
        [b'{', ..] => rest.find('}')? + 1,
        _ => return Some(atom_end),
    };
    let is_lazy = matches!(rest.as_bytes()[length..], [b'?', ..]);
    Some(atom_end + length + usize::from(is_lazy))
}
