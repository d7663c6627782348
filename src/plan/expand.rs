//! Multiplies scenarios by their rows and flags.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::case::{Case, Shape};
use super::directives::{Directives, flags};
use super::placeholder::uses;
use crate::diagnostic::Problem;
use crate::feature::Document;

const MAX_TRIALS_OF_A_FILE: usize = 100_000;
/// These bound the text that takes the place of placeholders.
const MAX_MIB_OF_A_ROW: usize = 16;
const MAX_MIB_OF_A_FILE: usize = 256;

/// The cases of one Examples block, or of a scenario that has none.
struct Family {
    first: Case,
    rows: usize,
    variants: Vec<BTreeMap<String, String>>,
}

pub(crate) fn expand(document: &Arc<Document>) -> Result<Vec<Case>, Problem> {
    let mut families = Vec::new();
    let mut count = 0_usize;
    let mut bytes = 0;
    for (index, scenario) in document.scenarios.iter().enumerate() {
        let blocks = (0..scenario.examples.len()).map(Some);
        for block in blocks.chain(scenario.examples.is_empty().then_some(None)) {
            let family = family(document, index, block);
            count = count.saturating_add(family.rows.saturating_mul(family.variants.len()));
            if count > MAX_TRIALS_OF_A_FILE {
                let message =
                    format!("the file expands to more than {MAX_TRIALS_OF_A_FILE} trials");
                let problem = document.source.problem(scenario.heading.line, message);
                return Err(problem.help("split the file, or let a `@property` sample the rows"));
            }
            bytes = with_filled_bytes(bytes, &family)?;
            families.push(family);
        }
    }
    let mut cases = Vec::with_capacity(count);
    for Family { first, rows, variants } in families {
        for row in 1..=rows {
            let shape = match first.shape {
                Shape::Row { block, .. } => Shape::Row { block, row },
                shape => shape,
            };
            for flags in &variants {
                cases.push(Case { shape, flags: flags.clone(), ..first.clone() });
            }
        }
    }
    Ok(cases)
}

/// Adds to `total` the bytes that the family's rows put in place of placeholders, within the limits.
fn with_filled_bytes(mut total: usize, family: &Family) -> Result<usize, Problem> {
    let case = &family.first;
    let Some(examples) = case.examples().filter(|_| case.row().is_some()) else { return Ok(total) };
    let uses = uses(case.scenario(), &case.columns);
    for row in &examples.table[1..] {
        let sizes = row.cells.iter().zip(&uses).map(|(cell, uses)| uses.saturating_mul(cell.len()));
        let bytes = sizes.fold(0, usize::saturating_add);
        total = total.saturating_add(bytes.saturating_mul(family.variants.len()));
        let (subject, limit) = if bytes > MAX_MIB_OF_A_ROW << 20 {
            ("this row's", MAX_MIB_OF_A_ROW)
        } else if total > MAX_MIB_OF_A_FILE << 20 {
            ("this file's", MAX_MIB_OF_A_FILE)
        } else {
            continue;
        };
        let message = format!("{subject} placeholders expand past the limit of {limit} MiB");
        let problem = case.document.source.problem(row.line, message);
        return Err(problem.help("use long values less often, or let a step read them from a file"));
    }
    Ok(total)
}

fn family(document: &Arc<Document>, scenario: usize, block: Option<usize>) -> Family {
    let mut case = Case {
        document: Arc::clone(document),
        scenario,
        shape: block.map_or(Shape::Plain, |block| Shape::NoRows { block }),
        columns: Arc::default(),
        flags: BTreeMap::new(),
        directives: Arc::new(Ok(Directives::default())),
    };
    let mut is_property = false;
    let mut has_commands = false;
    let mut variants = Vec::new();
    let mut seen = BTreeSet::new();
    for tag in case.headings().flat_map(|heading| &heading.tags) {
        match tag.name() {
            "property" => is_property = true,
            "commands" => has_commands = true,
            "flags" => variants.extend(flags(tag).ok().filter(|flags| seen.insert(flags.clone()))),
            _ => {}
        }
    }
    if variants.is_empty() {
        variants.push(BTreeMap::new());
    }
    let table = case.examples().map_or(&[][..], |examples| &examples.table);
    let rows = table.len().saturating_sub(1);
    if let Some(header) = table.first() {
        // A block keeps its generators when rows are added to it.
        let name = |cell: &String| match cell.split_once(':') {
            Some((name, _generator)) if is_property => name.trim_end().to_owned(),
            _ => cell.clone(),
        };
        case.columns = header.cells.iter().map(name).collect();
    }
    match block {
        Some(block) if rows > 0 => case.shape = Shape::Row { block, row: 1 },
        _ if is_property && (has_commands || !case.columns.is_empty()) => {
            case.shape = Shape::Property { block };
            case.columns = case.columns_with_fields();
        }
        _ => {}
    }
    case.directives = Arc::new(Directives::read(&case));
    Family { first: case, rows: rows.max(1), variants }
}
