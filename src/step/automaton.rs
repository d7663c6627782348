//! Regular expressions that are compiled only when, and only as far as, a text needs it.

use std::ops::Range;
use std::sync::OnceLock;

use regex_automata::meta::Regex;
use regex_syntax::hir::{Capture, Class, ClassUnicode, ClassUnicodeRange};
use regex_syntax::hir::{Hir, HirKind, Look, Repetition};

/// With every counted repetition written out.
const MAX_PARTS: usize = 100_000;

/// Where each group lies in a text; `None` for an optional one that took no part.
pub(super) type Spans = Vec<Option<Range<usize>>>;

/// Checks `source` without compiling it.
pub(super) fn parse(source: &str) -> Result<Hir, String> {
    let hir = regex_syntax::parse(source).map_err(|error| error.to_string())?;
    if parts(&hir) > MAX_PARTS {
        return Err(format!("its repetitions come to more than the limit of {MAX_PARTS} parts"));
    }
    Ok(hir)
}

fn parts(hir: &Hir) -> usize {
    let inner = hir.kind().subs().iter().map(parts).fold(1, usize::saturating_add);
    match hir.kind() {
        HirKind::Repetition(Repetition { min, max, .. }) => {
            inner.saturating_mul(max.unwrap_or(*min).max(1) as usize)
        }
        _ => inner,
    }
}

/// `hir`, matching whole texts only.
pub(super) fn anchored(hir: Hir) -> Hir {
    Hir::concat(vec![Hir::look(Look::Start), hir, Hir::look(Look::End)])
}

/// `hir` with `edit` applied to each node, innermost first.
pub(super) fn rewrite(hir: &Hir, edit: &dyn Fn(Hir) -> Hir) -> Hir {
    let each = |subs: &[Hir]| subs.iter().map(|sub| rewrite(sub, edit)).collect();
    edit(match hir.kind() {
        HirKind::Concat(subs) => Hir::concat(each(subs)),
        HirKind::Alternation(subs) => Hir::alternation(each(subs)),
        HirKind::Repetition(it) => Hir::repetition(it.with(rewrite(&it.sub, edit))),
        HirKind::Capture(it) => group(it.index, rewrite(&it.sub, edit)),
        _ => hir.clone(),
    })
}

pub(super) fn group(index: u32, sub: Hir) -> Hir {
    Hir::capture(Capture { index, name: None, sub: Box::new(sub) })
}

#[derive(Debug)]
pub(super) struct Automaton {
    pub hir: Hir,
    /// Classes such as `\w` take most of the time to compile, and most texts need little of them.
    for_ascii: OnceLock<Regex>,
    for_unicode: OnceLock<Regex>,
}

impl Automaton {
    pub fn new(hir: Hir) -> Self {
        Self { hir, for_ascii: OnceLock::new(), for_unicode: OnceLock::new() }
    }

    pub fn groups(&self) -> usize {
        self.hir.properties().explicit_captures_len()
    }

    pub fn spans(&self, text: &str) -> Option<Spans> {
        let regex = match text.is_ascii() {
            true => self.for_ascii.get_or_init(|| compile(&rewrite(&self.hir, &within_ascii))),
            false => self.for_unicode.get_or_init(|| compile(&self.hir)),
        };
        let mut captures = regex.create_captures();
        regex.captures(text, &mut captures);
        let span = |group| captures.get_group(group).map(|span| span.range());
        captures.is_match().then(|| (1..=self.groups()).map(span).collect())
    }
}

fn within_ascii(node: Hir) -> Hir {
    let HirKind::Class(Class::Unicode(class)) = node.kind() else { return node };
    let ranges = class.iter().take_while(|range| range.start().is_ascii());
    let cut = |range: &ClassUnicodeRange| {
        ClassUnicodeRange::new(range.start(), range.end().min('\u{7f}'))
    };
    Hir::class(Class::Unicode(ClassUnicode::new(ranges.map(cut))))
}

fn compile(hir: &Hir) -> Regex {
    // The faster engines never earn their set-up on texts as short as steps.
    let plain = Regex::config().auto_prefilter(false).dfa(false).hybrid(false).onepass(false);
    let built = Regex::builder().configure(plain.nfa_size_limit(None)).build_from_hir(hir);
    built.expect("`parse` has checked the syntax and the size")
}
