//! What one run of a scenario does, step by step.

use std::ops::Range;
use std::sync::Arc;

use super::panic::catch;
use crate::diagnostic::Problem;
use crate::feature::Document;
use crate::plan::Case;
use crate::step::{BoundStep, Registry, Resolved, ShareWorld};

/// A scenario's steps, bound to their definitions.
#[derive(Debug)]
pub(crate) struct BoundScenario {
    pub document: Arc<Document>,
    pub steps: Vec<BoundStep>,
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
            Ok(Arc::new(Self { document, steps, columns }))
        } else {
            Err(problems)
        }
    }

    pub fn literal(case: &Case, registry: &Registry) -> Result<Arc<Self>, Vec<Problem>> {
        Self::bind(case, |planned| BoundStep::literal(planned, registry, &case.document.source))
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
    /// A false `assume` in the first step skips this group and not the whole sample.
    pub is_command: bool,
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
    /// Runs the steps on one thread instead, taking the next from each lane named here.
    pub serial_order: Option<Vec<usize>>,
    pub share: ShareWorld,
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
            groups: vec![StepGroup { steps, values: Vec::new(), is_command: false }],
            race: None,
        }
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
