//! The table of an Examples block, or of a scenario's variants. Each trial has a cell.

use super::markup::{Markup, cells, html};
use super::scale::{SCENARIOS_IN_A_BATCH, Scale};
use super::trial::{LookCounts, ShownTrial};
use crate::feature::Examples;

/// The values that a row of the table starts with, and its trials.
type ResultRow<'a> = (Vec<String>, Vec<&'a ShownTrial>);

/// Shows a row for each row of the block, and a column for each variant.
pub(super) fn of_rows(examples: &Examples, trials: &[&ShownTrial], scale: Scale) -> Markup {
    let line = |trial: &ShownTrial| trial.position.and_then(|position| position.row).unwrap_or(0);
    let row = |trials: &[&'_ ShownTrial]| {
        let index = examples.table.binary_search_by_key(&line(trials[0]), |row| row.line);
        index.map(|index| examples.table[index].cells.clone()).unwrap_or_default()
    };
    let rows = trials.chunk_by(|a, b| line(a) == line(b));
    let rows: Vec<ResultRow> = rows.map(|trials| (row(trials), trials.to_vec())).collect();
    let header = examples.table.first().map_or(&[][..], |header| &header.cells);
    let columns = ResultColumns::of(trials, true);
    let counts = |rows: &[ResultRow]| LookCounts::of(rows.iter().flat_map(|row| &row.1).copied());
    scale.in_batches(&rows, SCENARIOS_IN_A_BATCH, counts, |rows| columns.table(header, rows))
}

/// Shows a row for each set of flags, and a column for each test target and `--meta`.
pub(super) fn of_variants(trials: &[&ShownTrial]) -> Markup {
    let mut keys: Vec<_> =
        trials.iter().flat_map(|trial| &trial.flags).map(|(key, _)| key.clone()).collect();
    keys.sort();
    keys.dedup();
    let mut rows: Vec<ResultRow> = Vec::new();
    for &trial in trials {
        let value = |key: &String| trial.flags.iter().find(|(own, _)| own == key);
        let values = keys.iter().map(|key| value(key).map(|it| it.1.clone()).unwrap_or_default());
        let values: Vec<_> = values.collect();
        match rows.iter_mut().find(|(known, _)| *known == values) {
            Some((_, trials)) => trials.push(trial),
            None => rows.push((values, vec![trial])),
        }
    }
    ResultColumns::of(trials, false).table(&keys, &rows)
}

/// The columns of results, which stand side by side to the right of a row's values.
struct ResultColumns {
    names: Vec<String>,
    shows_flags: bool,
    /// Whether several test targets ran these trials.
    shows_owners: bool,
}

impl ResultColumns {
    fn of(trials: &[&ShownTrial], shows_flags: bool) -> Self {
        let shows_owners = trials.iter().any(|trial| trial.owner != trials[0].owner);
        let mut columns = Self { names: Vec::new(), shows_flags, shows_owners };
        for trial in trials {
            let name = columns.name_for(trial);
            if !columns.names.contains(&name) {
                columns.names.push(name);
            }
        }
        columns
    }

    fn name_for(&self, trial: &ShownTrial) -> String {
        let flags =
            trial.flags.iter().filter(|_| self.shows_flags).map(|(key, value)| (key, value));
        let pairs = flags.chain(&trial.meta).map(|(key, value)| format!("{key}={value}"));
        let parts: Vec<_> = pairs.chain(self.shows_owners.then(|| trial.owner.clone())).collect();
        if parts.is_empty() { "Result".into() } else { parts.join("\n") }
    }

    fn table(&self, header: &[String], rows: &[ResultRow]) -> Markup {
        let mut body = Markup::default();
        for (values, trials) in rows {
            // Two trials may want one cell, as when a set of flags is given twice.
            let mut unplaced = trials.clone();
            while !unplaced.is_empty() {
                let mut take = |name: &String| {
                    let index = unplaced.iter().position(|it| self.name_for(it) == *name)?;
                    Some(unplaced.remove(index))
                };
                body.push(row(values, &self.names.iter().map(&mut take).collect::<Vec<_>>()));
            }
        }
        html! {
            div.scroll { table.rows {
                thead { tr { @cells("th", header) @for name in &self.names { th.ui { @name } } } }
                @body
            } }
        }
    }
}

/// Each trial's panel follows its row. That of a quiet trial shows when its link is followed.
fn row(values: &[String], trials: &[Option<&ShownTrial>]) -> Markup {
    let cell = |trial: &Option<&ShownTrial>| match *trial {
        None => html! { td {} },
        Some(trial) => html! {
            td.trial.{trial.look.class()}[id = trial.panel.is_empty().then_some(&trial.id)] {
                a[href = trial.link()] { @trial.badge() } @trial.time()
            }
        },
    };
    let results: Markup = trials.iter().map(cell).collect();
    html! {
        tbody.group {
            tr { @cells("td", values) @results }
            @for trial in trials.iter().flatten().filter(|trial| !trial.panel.is_empty()) {
                tr[id = &trial.id, class = if trial.is_quiet { "more quiet" } else { "more" }] {
                    td[colspan = values.len() + trials.len()] { @trial.titled_panel() }
                }
            }
        }
    }
}
