//! `--steps`: each definition with its place and its number of uses.

use super::page::{Page, YELLOW, aligned, counted, paint, visible};
use crate::step::Registry;

/// Steps are counted as they are written, however many rows or samples run them.
pub(crate) struct Usage {
    /// One count for each definition.
    pub uses: Vec<u64>,
    /// Steps that are undefined or ambiguous, or whose definition a generated value picks.
    pub unmatched: u64,
}

pub(crate) fn usage(registry: &Registry, usage: &Usage) -> String {
    let definitions = registry.definitions.iter().zip(&usage.uses);
    let rows: Vec<_> = definitions
        .map(|(definition, &uses)| {
            let uses = if uses == 0 { "unused".into() } else { counted(uses, "use") };
            vec![uses, visible(&definition.signature()), definition.place.to_string()]
        })
        .collect();
    let mut page = Page::default();
    for (line, &uses) in aligned(&rows, "  ").iter().zip(&usage.uses) {
        let line = line.trim_end();
        page.add(0, if uses == 0 { paint(YELLOW, line) } else { line.to_owned() });
    }
    let unused = usage.uses.iter().filter(|&&uses| uses == 0).count();
    page.gap();
    page.add(0, format!("{}, {unused} unused", counted(rows.len() as u64, "definition")));
    if usage.unmatched > 0 {
        let steps = counted(usage.unmatched, "step");
        page.add(
            0,
            format!("{steps} without one fixed definition; `--dry-run` shows any mistakes"),
        );
    }
    page.finish()
}
