//! A suite and its cases as result data, for the reports that document them.

use std::collections::{BTreeSet, HashSet};
use std::process;
use std::time::SystemTime;

use crate::cli::{Options, Project, variable_text};
use crate::feature::{Conventions, Tag};
use crate::harness::invocation::Invocation;
use crate::plan::{Case, PlannedStep, Role};
use crate::report::CiBuild;
use crate::result::RunInfo;
use crate::result::{ArgumentInfo, AttemptResult, DefinitionInfo, MatchInfo, Origin, OriginKind};
use crate::result::{ParameterTypeInfo, Pickle, PicklePosition, PickleStep, ScenarioInfo};
use crate::result::{SourceInfo, StepInfo, StepKind, SuiteInfo, TrialInfo};
use crate::run::Engine;
use crate::select::{Selection, Subject, TrialEntry};
use crate::step::{BoundStep, Definition, MatchedArgument, ParameterType, Registry, StepMatch};
use crate::text::StableHash;

/// Describes a run. Only if a report `documents_the_suite` does it list the files and the steps.
pub(in crate::harness) fn run_info(
    selection: &Selection,
    engine: &Engine,
    invocation: &Invocation,
    documents_the_suite: bool,
) -> RunInfo {
    let kind = if invocation.options.dry_run { OriginKind::DryRun } else { OriginKind::Run };
    let mut origin = origin(kind, invocation);
    if invocation.options.last_failed {
        let failures = invocation.failure_log().read();
        let runs = selection.entries.iter().filter_map(|entry| failures.get(&entry.name)).flatten();
        let runs: BTreeSet<_> = runs.filter(|run| **run != origin.run).cloned().collect();
        origin.retried_runs = runs.into_iter().collect();
    }
    let suite = match documents_the_suite {
        true => suite(origin, engine, &selection.entries, &invocation.project),
        false => SuiteInfo::empty(origin),
    };
    let filtered_out = selection.filtered_out.len();
    RunInfo { filtered_out, ..RunInfo::new(suite, selection.entries.len()) }
}

pub(in crate::harness) fn origin(kind: OriginKind, invocation: &Invocation) -> Origin {
    let options = &invocation.options;
    let is_under_nextest = options.host.is_one_of_many_processes();
    let of_nextest = |name| variable_text(name).filter(|_| is_under_nextest);
    let number = |name| of_nextest(name).and_then(|text| text.parse().ok());
    let own_run = || StableHash::of([format!("{:?} {}", SystemTime::now(), process::id())]).hex();
    let build = CiBuild::current();
    Origin {
        package: variable_text("CARGO_PKG_NAME").unwrap_or_default(),
        target: invocation.suite_name(),
        build: build.id,
        ci: build.job,
        iteration: number("NEXTEST_STRESS_CURRENT").unwrap_or(0),
        attempt: number("NEXTEST_ATTEMPT").unwrap_or(u32::from(is_under_nextest)),
        meta: options.meta.clone(),
        selection: selection(options),
        is_inside_test: options.host.test_function().is_some(),
        ..Origin::new(kind, of_nextest("NEXTEST_RUN_ID").unwrap_or_else(own_run))
    }
}

/// Returns a text that is equal for two runs whose options choose the same trials.
fn selection(Options { filters, skips, criteria, .. }: &Options) -> String {
    if filters.is_empty() && skips.is_empty() && !criteria.is_set() {
        return String::new();
    }
    StableHash::of([format!("{filters:?} {skips:?} {criteria:?}")]).hex()
}

pub(in crate::harness) fn suite(
    origin: Origin,
    engine: &Engine,
    entries: &[TrialEntry],
    project: &Project,
) -> SuiteInfo {
    // All files of a suite are read alike.
    let any = entries.iter().find_map(TrialEntry::case).map(|case| &case.document.source);
    let like = SourceInfo {
        is_of_cucumber_rs: engine.conventions == Conventions::CUCUMBER_RS,
        language: any.and_then(|source| Some(source.language.as_ref()?.code.to_string())),
        ..SourceInfo::default()
    };
    let mut seen = HashSet::new();
    let source = |entry: &TrialEntry| {
        let (path, text) = match &entry.subject {
            Subject::Case { case, .. } => (&case.document.source.path, &case.document.source.text),
            Subject::BrokenFile { path, text, .. } => (path, text),
            _ => return None,
        };
        let is_new = seen.insert(path.clone());
        is_new.then(|| SourceInfo {
            file: project.portable(path),
            text: text.clone(),
            ..like.clone()
        })
    };
    let definition = |definition: &Definition| DefinitionInfo {
        id: definition_id(definition),
        pattern: definition.source().to_owned(),
        is_regex: definition.is_regex(),
        place: definition.place.to_string(),
    };
    let parameter_type = |kind: &ParameterType| ParameterTypeInfo {
        name: kind.name.clone(),
        regex: kind.source.clone(),
        place: kind.place.to_string(),
    };
    SuiteInfo {
        origin,
        sources: entries.iter().filter_map(source).collect(),
        definitions: engine.registry.definitions.iter().map(definition).collect(),
        parameter_types: engine.registry.parameter_types().iter().map(parameter_type).collect(),
        hooks: engine.hooks.declared(),
    }
}

fn definition_id(definition: &Definition) -> String {
    format!("d{}", StableHash::of([definition.signature(), definition.place.to_string()]).hex())
}

/// Describes a trial without its pickle. Only if it `is_detailed` has it a file and a scenario.
pub(in crate::harness) fn trial(
    number: usize,
    entry: &TrialEntry,
    is_detailed: bool,
    project: &Project,
) -> TrialInfo {
    let mut info = TrialInfo {
        name: entry.name.clone(),
        stub: entry.stub.clone(),
        is_left_out: entry.is_left_out,
        ..TrialInfo::new(number)
    };
    if is_detailed {
        add_details(&mut info, entry, project);
    }
    info
}

pub(in crate::harness) fn add_details(info: &mut TrialInfo, entry: &TrialEntry, project: &Project) {
    info.file = entry.path().map(|path| project.portable(path));
    info.scenario = entry.case().map(ScenarioInfo::of);
}

/// A property's pickle has the steps of `sample`, or else its placeholders.
pub(in crate::harness) fn pickle(
    case: &Case,
    engine: &Engine,
    sample: Option<&AttemptResult>,
) -> Pickle {
    let registry = &engine.registry;
    let planned = case.steps();
    let tags = case.tags();
    let filled = |step: &StepInfo| {
        let planned = planned.iter().find(|planned| planned.step.line == step.line)?;
        Some(matched(planned, step.clone(), registry))
    };
    let as_written = |planned: &PlannedStep| match case.has_final_text(&planned.step) {
        true => matched(planned, StepInfo::of(&planned.step), registry),
        false => template(planned, case, registry),
    };
    let place = |tag: &Tag| (tag.line, tag.column);
    Pickle {
        title: case.title(),
        position: PicklePosition {
            scenario: case.scenario().heading.line,
            examples: case.examples().map(|examples| examples.heading.line),
            row: case.row().map(|row| row.line),
            flags: tags.iter().find(|tag| tag.name() == "flags").map(|tag| place(tag)),
        },
        tags: tags.iter().map(|tag| (place(tag), tag.text.clone())).collect(),
        flags: case.flags.clone().into_iter().collect(),
        hooks: engine.hooks.of_case(case),
        steps: match sample {
            Some(sample) => sample.steps.iter().filter_map(|it| filled(it.step()?)).collect(),
            None => planned.iter().map(as_written).collect(),
        },
    }
}

fn matched(planned: &PlannedStep, step: StepInfo, registry: &Registry) -> PickleStep {
    let argument = |MatchedArgument { span, parameter_type, groups }| ArgumentInfo {
        span,
        parameter_type: parameter_type.map(String::from),
        groups,
    };
    let info = |StepMatch { definition, arguments }| MatchInfo {
        definition: definition_id(&registry.definitions[definition]),
        arguments: arguments.into_iter().map(argument).collect(),
    };
    // A pattern that is not valid is the trial's error, and no step's.
    let found = registry.matches(planned.role, &step.text).ok();
    let is_undefined = found.as_ref().is_some_and(Vec::is_empty);
    PickleStep {
        snippet: is_undefined.then(|| registry.snippet(planned, &step.text)),
        matches: found.into_iter().flatten().map(info).collect(),
        kind: kind(planned.role),
        step,
    }
}

fn template(planned: &PlannedStep, case: &Case, registry: &Registry) -> PickleStep {
    let step = StepInfo::of(&planned.step);
    let source = &case.document.source;
    let bound = BoundStep::template(planned.clone(), &case.columns, |_| true, registry, source);
    let Ok(bound) = bound else { return matched(planned, step, registry) };
    let info = |index: usize| MatchInfo {
        definition: definition_id(&registry.definitions[index]),
        arguments: Vec::new(),
    };
    let matches = bound.definition.map(info).into_iter().collect();
    PickleStep { step, kind: kind(planned.role), matches, snippet: None }
}

fn kind(role: Role) -> StepKind {
    match role {
        Role::Given => StepKind::Context,
        Role::When => StepKind::Action,
        Role::Then => StepKind::Outcome,
        Role::Any => StepKind::Unknown,
    }
}
