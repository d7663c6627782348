//! Matches a text by interpreting the tree that `regex-syntax` made of a pattern.
//!
//! Tests run unoptimised, where compiling a suite's patterns would take longer than all the rest
//! of the run. This interpreter needs no set-up. It tries the choices of a pattern in the order
//! that the `regex` crate prefers them, and backtracks, so it finds the same groups. Backtracking
//! can take exponential time, so it gives up after work in proportion to the text, and the caller
//! then compiles the pattern.

use std::collections::BTreeSet;

use regex_automata::util::look::{Look, LookMatcher};
use regex_syntax::hir::{Class, Hir, HirKind, Repetition};

use super::lazy_regex::{LazyRegex, Spans};

/// The nodes and characters that a linear search may visit, for each byte of its text.
const MAX_WORK_FOR_A_BYTE: usize = 32;
/// Each node on the path to a match is a recursive call, so this limit protects the stack.
const MAX_DEPTH: usize = 400;

#[derive(Clone, Copy)]
pub(super) enum Effort {
    Linear,
    Unlimited,
}

/// The search ended before it knew whether the text matches.
pub(super) struct GaveUp;

/// Returns the groups of the first match in which each group passes `is_valid`.
pub(super) fn backtrack(
    regex: &LazyRegex,
    text: &str,
    is_valid: &dyn Fn(usize, &str) -> bool,
    effort: Effort,
) -> Result<Option<Spans>, GaveUp> {
    let work_left = match effort {
        Effort::Linear => MAX_WORK_FOR_A_BYTE * (text.len() + 8),
        Effort::Unlimited => usize::MAX,
    };
    let spans = vec![None; regex.groups];
    let mut search =
        Search { text, is_valid, spans, dead_ends: BTreeSet::new(), work_left, depth: 0 };
    let is_anchored =
        regex.hir.properties().look_set_prefix().contains(regex_syntax::hir::Look::Start);
    let last_start = if is_anchored { 0 } else { text.len() };
    for start in 0..=last_start {
        if text.is_char_boundary(start) && search.enter(&regex.hir, start, &Rest::Nothing)? {
            return Ok(Some(search.spans));
        }
    }
    Ok(None)
}

/// What remains to be matched after a node.
enum Rest<'a> {
    Nothing,
    Sequence { nodes: &'a [Hir], then: &'a Rest<'a> },
    EndOfGroup { group: usize, start: usize, then: &'a Rest<'a> },
    Repeats { repetition: &'a Repetition, done: u32, then: &'a Rest<'a> },
}

struct Search<'a> {
    text: &'a str,
    is_valid: &'a dyn Fn(usize, &str) -> bool,
    spans: Spans,
    /// The outermost groups, each with a position from which the pattern has failed to match.
    /// Remembering them keeps a row of groups such as `(.*) (.*) (.*)` quadratic.
    dead_ends: BTreeSet<(u32, usize)>,
    work_left: usize,
    depth: usize,
}

/// Whether a node and all that remains after it match from some position.
type Matches = Result<bool, GaveUp>;

impl Search<'_> {
    fn enter(&mut self, node: &Hir, at: usize, rest: &Rest) -> Matches {
        self.spend(1)?;
        if self.depth == MAX_DEPTH {
            return Err(GaveUp);
        }
        self.depth += 1;
        let matches = self.node(node, at, rest);
        self.depth -= 1;
        matches
    }

    fn node(&mut self, node: &Hir, at: usize, rest: &Rest) -> Matches {
        let bytes = self.text.as_bytes();
        match node.kind() {
            HirKind::Empty => self.resume(rest, at),
            HirKind::Literal(literal) => {
                Ok(bytes[at..].starts_with(&literal.0)
                    && self.resume(rest, at + literal.0.len())?)
            }
            HirKind::Class(class) => match self.text[at..].chars().next() {
                Some(c) if contains(class, c) => self.resume(rest, at + c.len_utf8()),
                _ => Ok(false),
            },
            HirKind::Look(look) => {
                let look = Look::from_repr(look.as_repr()).ok_or(GaveUp)?;
                Ok(LookMatcher::new().matches(look, bytes, at) && self.resume(rest, at)?)
            }
            HirKind::Capture(capture) => {
                let group = capture.index as usize - 1;
                self.enter(&capture.sub, at, &Rest::EndOfGroup { group, start: at, then: rest })
            }
            HirKind::Concat(nodes) => self.sequence(nodes, at, rest),
            HirKind::Alternation(choices) => {
                for choice in choices {
                    if self.enter(choice, at, rest)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            HirKind::Repetition(repetition) => match repetition.sub.kind() {
                HirKind::Class(class) => self.run_of_class(class, repetition, at, rest),
                _ => self.repeat(repetition, 0, at, rest),
            },
        }
    }

    fn resume(&mut self, rest: &Rest, at: usize) -> Matches {
        match *rest {
            Rest::Nothing => Ok(true),
            Rest::Sequence { nodes, then } => self.sequence(nodes, at, then),
            Rest::Repeats { repetition, done, then } => self.repeat(repetition, done, at, then),
            Rest::EndOfGroup { group, start, then } => {
                let before = self.spans[group].replace(start..at);
                let matches = self.could_resume(then, at)
                    && self.is_valid_group(group, start, at)?
                    && self.resume(then, at)?;
                if !matches {
                    self.spans[group] = before;
                }
                Ok(matches)
            }
        }
    }

    /// Looks one node ahead, which spares most checks of a group's text.
    fn could_resume(&self, rest: &Rest, at: usize) -> bool {
        let Rest::Sequence { nodes: [next, ..], .. } = rest else { return true };
        match next.kind() {
            HirKind::Literal(literal) => self.text.as_bytes().get(at) == literal.0.first(),
            _ => true,
        }
    }

    fn is_valid_group(&mut self, group: usize, start: usize, end: usize) -> Matches {
        self.spend(end - start)?;
        Ok((self.is_valid)(group, &self.text[start..end]))
    }

    fn sequence(&mut self, nodes: &[Hir], at: usize, then: &Rest) -> Matches {
        let [first, nodes @ ..] = nodes else { return self.resume(then, at) };
        let rest = Rest::Sequence { nodes, then };
        let (HirKind::Capture(group), Rest::Nothing) = (first.kind(), then) else {
            return self.enter(first, at, &rest);
        };
        if self.dead_ends.contains(&(group.index, at)) {
            return Ok(false);
        }
        let matches = self.enter(first, at, &rest)?;
        if !matches {
            self.dead_ends.insert((group.index, at));
        }
        Ok(matches)
    }

    /// Goes on with a repetition whose node has matched `done` times.
    fn repeat(&mut self, repetition: &Repetition, done: u32, at: usize, then: &Rest) -> Matches {
        let Repetition { min, max, greedy, sub } = repetition;
        // Engines differ in what they make of a loop that can match nothing, such as `(a*)*`.
        if *max != Some(1) && sub.properties().minimum_len() == Some(0) {
            return Err(GaveUp);
        }
        let again = Rest::Repeats { repetition, done: done + 1, then };
        match greedy {
            _ if done < *min => self.enter(sub, at, &again),
            _ if Some(done) == *max => self.resume(then, at),
            true => Ok(self.enter(sub, at, &again)? || self.resume(then, at)?),
            false => Ok(self.resume(then, at)? || self.enter(sub, at, &again)?),
        }
    }

    /// Matches a repeated class such as `\d+` in a loop, so that a long run needs no deep stack.
    fn run_of_class(
        &mut self,
        class: &Class,
        repetition: &Repetition,
        at: usize,
        rest: &Rest,
    ) -> Matches {
        let mut shortest = at;
        let mut longest = at;
        let mut count = 0;
        for c in self.text[at..].chars() {
            if repetition.max.is_some_and(|max| count == max) || !contains(class, c) {
                break;
            }
            count += 1;
            longest += c.len_utf8();
            if count == repetition.min {
                shortest = longest;
            }
        }
        self.spend(longest - at)?;
        if count < repetition.min {
            return Ok(false);
        }
        for tried in 0..longest - shortest + 1 {
            let end = if repetition.greedy { longest - tried } else { shortest + tried };
            if self.text.is_char_boundary(end) && self.resume(rest, end)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn spend(&mut self, work: usize) -> Result<(), GaveUp> {
        self.work_left = self.work_left.checked_sub(work).ok_or(GaveUp)?;
        Ok(())
    }
}

fn contains(class: &Class, c: char) -> bool {
    match class {
        // The ranges are sorted, so those of ASCII, which most steps are written in, come first.
        Class::Unicode(class) => {
            for range in class.ranges() {
                if c <= range.end() {
                    return range.start() <= c;
                }
            }
            false
        }
        Class::Bytes(class) => u8::try_from(c).is_ok_and(|byte| {
            class.iter().any(|range| (range.start()..=range.end()).contains(&byte))
        }),
    }
}
