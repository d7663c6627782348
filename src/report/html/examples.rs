//! The table of an Examples block, or of a scenario's variants: a row for each, a cell a trial.

use super::entry::ShownTrial;
use super::markup::{Markup, batches, cells, html};
use crate::feature::Examples;

/// Rows by variants. `entries` are those of the block, in their order.
pub(super) fn of_rows(examples: &Examples, entries: &[&ShownTrial]) -> Markup {
    let has_owners = has_owners(entries);
    let mut variants: Vec<String> = Vec::new();
    for variant in entries.iter().map(|entry| variant(entry, has_owners)) {
        if !variants.contains(&variant) {
            variants.push(variant);
        }
    }
    let line = |entry: &ShownTrial| entry.position.and_then(|position| position.row).unwrap_or(0);
    let row = |entries: &[&ShownTrial]| {
        let index = examples.table.binary_search_by_key(&line(entries[0]), |row| row.line);
        let values = index.map_or(&[][..], |index| &examples.table[index].cells);
        let find = |wanted: &String| entries.iter().find(|it| variant(it, has_owners) == *wanted);
        row(values, &variants.iter().map(|it| find(it).copied()).collect::<Vec<_>>())
    };
    let rows: Vec<_> = entries.chunk_by(|a, b| line(a) == line(b)).collect();
    let columns = examples.table.first().map_or(&[][..], |header| &header.cells);
    let header = [columns, &variants].concat();
    batches(&rows, |rows| matrix(&header, rows.iter().copied().map(row).collect()))
}

/// Variants by the keys of their flags.
pub(super) fn of_variants(entries: &[&ShownTrial]) -> Markup {
    let mut keys: Vec<_> =
        entries.iter().flat_map(|entry| &entry.flags).map(|(key, _)| key.clone()).collect();
    keys.sort();
    keys.dedup();
    let has_owners = has_owners(entries);
    let row = |entry: &&ShownTrial| {
        let value = |key: &String| entry.flags.iter().find(|(own, _)| own == key);
        let values = keys.iter().map(|key| value(key).map(|it| it.1.clone()).unwrap_or_default());
        let owner = has_owners.then(|| entry.owner.clone());
        row(&values.chain(owner).collect::<Vec<_>>(), &[Some(entry)])
    };
    let rows = entries.iter().map(row).collect();
    keys.extend(has_owners.then(|| "Test target".into()));
    keys.push("Result".into());
    matrix(&keys, rows)
}

/// Whether several test targets ran them.
fn has_owners(entries: &[&ShownTrial]) -> bool {
    entries.iter().any(|entry| entry.owner != entries[0].owner)
}

fn variant(entry: &ShownTrial, has_owners: bool) -> String {
    let flags = entry.flags.iter().map(|(key, value)| format!("{key}={value}"));
    let parts: Vec<_> = flags.chain(has_owners.then(|| entry.owner.clone())).collect();
    if parts.is_empty() { "Result".into() } else { parts.join("\n") }
}

fn matrix(header: &[String], rows: Markup) -> Markup {
    html! { div.scroll { table.rows { thead { tr { @cells("th", header) } } @rows } } }
}

/// Each trial's panel follows its row. That of a quiet one shows when its link is followed.
fn row(values: &[String], entries: &[Option<&ShownTrial>]) -> Markup {
    let (width, is_matrix) = (values.len() + entries.len(), entries.len() > 1);
    let cell = |entry: &Option<&ShownTrial>| match *entry {
        None => html! { td {} },
        Some(entry) => html! {
            td.trial.{entry.look.class()}[id = entry.panel.is_empty().then_some(&entry.id)] {
                a[href = entry.link()] { em { @entry.word } } @entry.time()
            }
        },
    };
    let results: Markup = entries.iter().map(cell).collect();
    html! {
        tbody.group {
            tr.cells { @cells("td", values) @results }
            @for entry in entries.iter().flatten().filter(|entry| !entry.panel.is_empty()) {
                tr[id = &entry.id, class = if entry.is_quiet { "more quiet" } else { "more" }] {
                    td[colspan = width] { @if is_matrix { p.label { @entry.title } } @entry.panel }
                }
            }
        }
    }
}
