//! What one run of a scenario does, step by step.

use std::ops::Range;
use std::sync::Arc;

use super::panic::catch;
use super::pools::Pick;
use super::trace::Trace;
use crate::diagnostic::Problem;
use crate::feature::Document;
use crate::plan::Case;
use crate::step::{BoundStep, Registry, Resolved, ShareWorld};

/// A scenario's steps, bound to their definitions.
#[derive(Clone, Debug)]
pub(crate) struct BoundScenario {
    pub document: Arc<Document>,
    pub steps: Box<[BoundStep]>,
    pub columns: Arc<[String]>,
}

impl BoundScenario {
    /// Binds every step with `bind`, or gives the problem of each that cannot be.
    pub fn bind(
        case: &Case,
        bind: impl Fn(crate::plan::PlannedStep) -> Result<BoundStep, Problem>,
    ) -> Result<Arc<Self>, Vec<Problem>> {
        let (mut steps, mut problems) = (Vec::new(), Vec::new());
        for planned in case.steps() {
            match bind(planned) {
                Ok(step) => steps.push(step),
                Err(problem) => problems.push(problem),
            }
        }
        let (document, columns) = (Arc::clone(&case.document), Arc::clone(&case.columns));
        if problems.is_empty() {
            Ok(Arc::new(Self { document, steps: steps.into(), columns }))
        } else {
            Err(problems)
        }
    }

    pub fn literal(case: &Case, registry: &Registry) -> Result<Arc<Self>, Vec<Problem>> {
        let (source, cells) = (&case.document.source, case.row().map(|row| &row.cells[..]));
        let outlined = &case.scenario().steps;
        Self::bind(case, |planned| {
            let index = outlined.binary_search_by_key(&planned.step.line, |step| step.line);
            match (cells, index) {
                (Some(cells), Ok(index)) => {
                    let row = (&case.columns[..], cells);
                    BoundStep::of_row(planned, &outlined[index], row, registry, source)
                }
                _ => BoundStep::literal(planned, registry, source),
            }
        })
    }

    pub fn resolve<'a>(
        &'a self,
        step: usize,
        values: &'a [String],
        registry: &'a Registry,
    ) -> Result<Resolved<'a>, Problem> {
        self.steps[step].resolve(&self.columns, values, registry, &self.document.source)
    }

    /// Whether the step's function could be called with `values`. Runs no step.
    pub fn check(
        &self,
        step: usize,
        values: &[String],
        registry: &Registry,
    ) -> Result<(), Problem> {
        // What a reference stands for is known only when the scenario runs.
        if !self.steps[step].references().is_empty() {
            return Ok(());
        }
        let resolved = self.resolve(step, values, registry)?;
        catch(false, || resolved.check()).map_err(|failure| {
            let problem =
                self.document.source.problem(self.steps[step].planned.step.line, failure.message);
            problem.help(format!(
                "change the value, or the argument's type in {}",
                resolved.definition
            ))
        })
    }
}

/// Steps that run with one set of values: a whole scenario, a set-up or one command.
#[derive(Clone, Debug)]
pub(crate) struct StepGroup {
    /// Indexes into [`BoundScenario::steps`].
    pub steps: Arc<[usize]>,
    /// One for each column.
    pub values: Vec<String>,
    /// Where the values of pools go, by column.
    pub picks: Vec<(usize, Pick)>,
    /// Which command it is. A false `assume` in its first step skips it, and not the whole sample.
    pub command: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Script {
    pub groups: Vec<StepGroup>,
    pub race: Option<Box<Race>>,
}

/// Groups in the middle of a script that run at the same time.
#[derive(Clone, Debug)]
pub(crate) struct Race {
    /// The groups of each thread. Together they are one unbroken range.
    pub lanes: Vec<Range<usize>>,
    /// Runs the steps on one thread instead.
    pub serial_order: Option<SerialOrder>,
    pub share: ShareWorld,
}

#[derive(Clone, Debug)]
pub(crate) struct SerialOrder {
    /// The lane of each step.
    pub lanes: Vec<usize>,
    /// The commands that the threads skipped. The others run, whatever their `assume` says.
    pub skipped_groups: Vec<usize>,
}

impl Race {
    pub fn groups(&self) -> Range<usize> {
        self.lanes.first().map_or(0, |lane| lane.start)
            ..self.lanes.last().map_or(0, |lane| lane.end)
    }
}

impl Script {
    /// Every step of `scenario`, once.
    pub fn straight(scenario: &BoundScenario) -> Self {
        let steps = (0..scenario.steps.len()).collect();
        Self {
            groups: vec![StepGroup { steps, values: Vec::new(), picks: Vec::new(), command: None }],
            race: None,
        }
    }

    /// The script with the values that its pools gave in `trace`.
    pub fn as_run(&self, trace: &Trace) -> Self {
        let mut script = self.clone();
        for (group, picked) in &trace.picked {
            script.groups[*group].values.clone_from(&picked.values);
        }
        script
    }

    /// The index into [`BoundScenario::steps`] of the step at `position`.
    pub fn step_at(&self, position: Position) -> usize {
        self.groups[position.group].steps[position.step]
    }

    pub fn positions(&self, groups: Range<usize>) -> impl Iterator<Item = Position> {
        groups.flat_map(|group| {
            (0..self.groups[group].steps.len()).map(move |step| Position { group, step })
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    pub group: usize,
    /// Counted within the group.
    pub step: usize,
}
