//! A parsed regular expression that is compiled only if a text needs it.

use std::ops::Range;
use std::sync::OnceLock;

use regex_automata::meta::Regex;
use regex_syntax::hir::{Capture, Hir, HirKind, Look, Repetition};

use super::backtrack::{Effort, backtrack};

/// This limits the nodes of a regular expression, with every counted repetition written out.
const MAX_PARTS: usize = 100_000;

/// Where each group lies in a text. An optional group that took no part has `None`.
pub(super) type Spans = Vec<Option<Range<usize>>>;

#[derive(Debug)]
pub(super) struct LazyRegex {
    pub hir: Hir,
    /// The number of its capture groups.
    pub groups: usize,
    compiled: OnceLock<Regex>,
}

impl LazyRegex {
    pub fn new(hir: Hir) -> Self {
        Self { groups: last_group(&hir), hir, compiled: OnceLock::new() }
    }

    /// Returns the groups of the first match in `text`, as the `regex` crate would.
    pub fn spans(&self, text: &str) -> Option<Spans> {
        self.checked_spans(text, &|_, _| true)
    }

    /// As [`spans`](Self::spans), of the matches in which each group passes `is_valid`. That gets
    /// the index of a group, from 0, and its text.
    pub fn checked_spans(
        &self,
        text: &str,
        is_valid: &dyn Fn(usize, &str) -> bool,
    ) -> Option<Spans> {
        if let Ok(spans) = backtrack(self, text, is_valid, Effort::Linear) {
            return spans;
        }
        let spans = self.compiled_spans(text)?;
        let passes = |(group, span): (usize, &Option<Range<usize>>)| {
            span.clone().is_none_or(|span| is_valid(group, &text[span]))
        };
        if spans.iter().enumerate().all(passes) {
            return Some(spans);
        }
        // A compiled regular expression cannot be asked for its second choice.
        backtrack(self, text, is_valid, Effort::Unlimited).ok()?
    }

    fn compiled_spans(&self, text: &str) -> Option<Spans> {
        let regex = self.compiled.get_or_init(|| {
            // The faster engines never earn their set-up on texts as short as steps.
            let plain =
                Regex::config().auto_prefilter(false).dfa(false).hybrid(false).onepass(false);
            let mut builder = Regex::builder();
            let built = builder.configure(plain.nfa_size_limit(None)).build_from_hir(&self.hir);
            built.expect("`parse` has checked the syntax and the size")
        });
        let mut captures = regex.create_captures();
        regex.captures(text, &mut captures);
        let span = |group| captures.get_group(group).map(|span| span.range());
        captures.is_match().then(|| (1..=self.groups).map(span).collect())
    }
}

/// The parser drops a group under `{0}`, but later groups keep their numbers. So counting the
/// groups that are left would give too few.
fn last_group(hir: &Hir) -> usize {
    match hir.kind() {
        _ if hir.properties().explicit_captures_len() == 0 => 0,
        HirKind::Capture(group) => last_group(&group.sub).max(group.index as usize),
        kind => kind.subs().iter().map(last_group).max().unwrap_or(0),
    }
}

/// Parses `source` and checks its size, without compiling it.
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

/// Returns the sequence of `parts`, which matches whole texts only.
pub(super) fn anchored(mut parts: Vec<Hir>) -> Hir {
    parts.insert(0, Hir::look(Look::Start));
    parts.push(Hir::look(Look::End));
    Hir::concat(parts)
}

/// Returns `hir` with `edit` applied to each node, innermost first.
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
