//! `--step-map` and `--steps`: which definition each step line leads to. They run nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::invocation::Invocation;
use super::reports::file_in;
use crate::cli::Project;
use crate::diagnostic::Problem;
use crate::plan::{Case, PlannedStep};
use crate::report::{Destination, step_map, text};
use crate::result::{Binding, DefinitionUsage, StepLine, StepMap};
use crate::select::{Subject, TrialEntry};
use crate::step::{BoundStep, Registry};
use crate::text::slug;

pub(super) fn write(
    typed: &Path,
    entries: &[TrialEntry],
    registry: &Registry,
    Invocation { options, project, suite_number, .. }: &Invocation,
) -> Result<(), Vec<Problem>> {
    let package = project.package.canonicalize().unwrap_or_default();
    let package = package.strip_prefix(project.workspace()).unwrap_or(Path::new(""));
    let json = step_map::json(&map(entries, registry, project), package);
    let file = file_in(typed, &project.package_and_target(), "json");
    // Each suite of a test target has its own definitions, and so its own map.
    let later_suite = (*suite_number > 1).then(|| format!("suite {suite_number}"));
    let path = match options.host.test_function().or(later_suite.as_deref()) {
        Some(suite) => file.with_extension(format!("{}.json", slug(suite))),
        None => file,
    };
    Destination::File(path).write(json.as_bytes()).map_err(|problem| vec![problem])?;
    check_that_all_was_read(entries)
}

pub(super) fn print_usage(
    entries: &[TrialEntry],
    registry: &Registry,
    Invocation { project, terminal, .. }: &Invocation,
) -> Result<(), Vec<Problem>> {
    terminal.out(&text::usage(&map(entries, registry, project)));
    check_that_all_was_read(entries)
}

/// The steps of a file that could not be read are missing, so its definitions look unused.
fn check_that_all_was_read(entries: &[TrialEntry]) -> Result<(), Vec<Problem>> {
    let problems = entries.iter().flat_map(|entry| match &entry.subject {
        Subject::BrokenFile { problem, .. } => std::slice::from_ref(problem),
        Subject::Problems(problems) => problems,
        _ => &[],
    });
    let problems: Vec<_> = problems.cloned().collect();
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}

fn map(entries: &[TrialEntry], registry: &Registry, project: &Project) -> StepMap {
    let mut lines = BTreeMap::new();
    for case in entries.iter().filter_map(TrialEntry::case) {
        let source = &case.document.source;
        for planned in case.steps() {
            let line = planned.step.line;
            let known = lines.entry((&source.path, line)).or_insert_with(|| StepLine {
                file: project.portable(&source.path),
                line,
                text: source.line(line).trim().to_owned(),
                binding: Binding::Defined,
                definitions: BTreeSet::new(),
            });
            let (binding, definitions) = bind(planned, case, registry);
            known.binding = known.binding.max(binding);
            known.definitions.extend(definitions);
        }
    }
    let definitions = registry.definitions.iter().map(|definition| DefinitionUsage {
        signature: definition.signature(),
        pattern: definition.source().to_owned(),
        place: definition.place.to_string(),
        uses: 0,
    });
    let mut definitions: Vec<_> = definitions.collect();
    let steps: Vec<StepLine> = lines.into_values().collect();
    steps.iter().flat_map(|step| &step.definitions).for_each(|&it| definitions[it].uses += 1);
    StepMap { steps, definitions }
}

fn bind(planned: PlannedStep, case: &Case, registry: &Registry) -> (Binding, Vec<usize>) {
    if !case.has_final_text(&planned.step) {
        let source = &case.document.source;
        let bound = BoundStep::template(planned.clone(), &case.columns, |_| true, registry, source);
        match bound.map(|bound| bound.definition) {
            Ok(Some(definition)) => return (Binding::Defined, vec![definition]),
            Ok(None) => return (Binding::Generated, Vec::new()),
            Err(_) => {}
        }
    }
    let found = registry.matches(planned.role, &planned.step.text).unwrap_or_default();
    let binding = match found.len() {
        0 => Binding::Undefined,
        1 => Binding::Defined,
        _ => Binding::Ambiguous,
    };
    (binding, found.iter().map(|it| it.definition).collect())
}
