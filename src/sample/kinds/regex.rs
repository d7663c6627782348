//! Translates a regular expression to a domain, so that its matches shrink within its language.

use regex_syntax::hir::{Class, ClassUnicode, Hir, HirKind, Look};

use crate::sample::domain::{Alphabet, Domain, Form, ListForm};

/// With `(?i)`, `s` and `k` also match the long s and the Kelvin sign, which nobody means.
const FOLDED: [(char, char); 2] = [('s', '\u{17f}'), ('k', '\u{212a}')];

pub(in crate::sample) fn matching(typed: &str) -> Result<Domain, String> {
    let cannot =
        |cause: &dyn std::fmt::Display| format!("cannot generate from `/{typed}/`: {cause}");
    // Nearly all of Unicode's digits and letters are ones that the author of `\d{3}` never meant.
    let ascii = |part: &str| part.replace(r"\d", "[0-9]").replace(r"\w", "[0-9A-Za-z_]");
    let regex = typed.split(r"\\").map(ascii).collect::<Vec<_>>().join(r"\\");
    // A syntax error quotes its regex, so it should come from the one that the user knows.
    let tree = regex_syntax::parse(&regex)
        .map_err(|error| cannot(&regex_syntax::parse(typed).err().unwrap_or(error)))?;
    let edges = Edges { is_start: true, is_end: true };
    let domain = Translator { typed }.domain(&tree, edges).map_err(|cause| cannot(&cause))?;
    Ok(Domain::sequence(Form::Regex, [domain.ok_or_else(|| cannot(&"no text matches it"))?]))
}

/// Whether a part stands where `^` and `$` change nothing.
#[derive(Clone, Copy, Default)]
struct Edges {
    is_start: bool,
    is_end: bool,
}

struct Translator<'a> {
    typed: &'a str,
}

impl Translator<'_> {
    /// Returns `None` for a part that nothing matches.
    fn domain(&self, tree: &Hir, edges: Edges) -> Result<Option<Domain>, &'static str> {
        let nothing = || Domain::fixed("", false);
        Ok(match tree.kind() {
            HirKind::Empty => Some(nothing()),
            HirKind::Literal(it) => Some(Domain::fixed(&String::from_utf8_lossy(&it.0), false)),
            HirKind::Class(Class::Unicode(class)) => self.class(class),
            HirKind::Class(Class::Bytes(it)) => {
                it.to_unicode_class().and_then(|it| self.class(&it))
            }
            HirKind::Look(Look::Start | Look::StartLF) if edges.is_start => Some(nothing()),
            HirKind::Look(Look::End | Look::EndLF) if edges.is_end => Some(nothing()),
            HirKind::Look(_) => return Err("it has a word boundary, or an anchor in its middle"),
            HirKind::Capture(capture) => self.domain(&capture.sub, edges)?,
            HirKind::Repetition(it) => match self.domain(&it.sub, Edges::default())? {
                Some(item) => {
                    let (min, max) = (it.min as usize, it.max.map(|max| max as usize));
                    Some(Domain::list(ListForm::Repeated, item, min, max))
                }
                None => (it.min == 0).then(nothing),
            },
            HirKind::Concat(parts) => {
                let part = |(index, part)| {
                    let is_start = edges.is_start && index == 0;
                    let is_end = edges.is_end && index + 1 == parts.len();
                    self.domain(part, Edges { is_start, is_end })
                };
                let parts: Option<Vec<_>> =
                    parts.iter().enumerate().map(part).collect::<Result<_, _>>()?;
                parts.map(|parts| Domain::sequence(Form::Joined, parts))
            }
            HirKind::Alternation(choices) => {
                let mut shortest_first: Vec<_> = choices.iter().collect();
                shortest_first.sort_by_key(|choice| choice.properties().minimum_len());
                let mut domains = Vec::new();
                for choice in shortest_first {
                    domains.extend(self.domain(choice, edges)?);
                }
                (!domains.is_empty()).then(|| Domain::either(domains))
            }
        })
    }

    fn class(&self, class: &ClassUnicode) -> Option<Domain> {
        let mut spans: Vec<_> = class.iter().map(|span| span.start()..=span.end()).collect();
        for (letter, folded) in FOLDED {
            if !self.typed.contains(folded) && spans.iter().any(|span| span.contains(&letter)) {
                spans.retain(|span| *span != (folded..=folded));
            }
        }
        (!spans.is_empty()).then(|| Domain::chars(Alphabet::of_class(&spans)))
    }
}
