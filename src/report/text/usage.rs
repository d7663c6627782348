//! `--steps`: each definition with its place and its number of uses.

use super::page::{Page, YELLOW, counted, paint, visible};
use crate::result::{Binding, DefinitionUsage, StepMap};
use crate::text::aligned;

pub(crate) fn usage(StepMap { steps, definitions }: &StepMap) -> String {
    let unmatched = steps.iter().filter(|step| step.binding != Binding::Defined).count() as u64;
    let row = |DefinitionUsage { signature, place, uses, .. }: &DefinitionUsage| {
        let uses = if *uses == 0 { "unused".into() } else { counted(*uses, "use") };
        vec![uses, visible(signature), place.clone()]
    };
    let rows: Vec<_> = definitions.iter().map(row).collect();
    let mut page = Page::default();
    for (line, definition) in aligned(&rows, "  ").iter().zip(definitions) {
        let line = line.trim_end();
        page.add(0, if definition.uses == 0 { paint(YELLOW, line) } else { line.to_owned() });
    }
    let unused = definitions.iter().filter(|definition| definition.uses == 0).count();
    page.gap();
    page.add(0, format!("{}, {unused} unused", counted(rows.len() as u64, "definition")));
    if unmatched > 0 {
        let steps = counted(unmatched, "step");
        let line = format!("{steps} without one fixed definition; `--dry-run` shows any mistakes");
        page.add(0, line);
    }
    page.finish()
}
