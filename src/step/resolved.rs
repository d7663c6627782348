//! A step that is ready to call.

use std::borrow::Cow;

use super::argument::{Capture, Inputs};
use super::binding::BoundStep;
use super::error::CallError;
use super::function::{Body, Executor, World};
use super::set::Definition;
use crate::feature::{Source, Step};

/// A step with its definition and the texts of its arguments.
pub(crate) struct Resolved<'a> {
    pub definition: &'a Definition,
    pub(super) captures: Cow<'a, [Capture]>,
    pub(super) values: &'a [String],
    pub(super) columns: &'a [String],
    pub(super) bound: &'a BoundStep,
    /// The step with the values in its table or doc string. Boxed, since every sample moves this.
    pub(super) filled: Option<Box<Step>>,
    pub(super) source: &'a Source,
}

impl Resolved<'_> {
    fn inputs(&self) -> Inputs<'_> {
        let Self { definition, captures, values, bound, filled, source, columns, .. } = self;
        let step = if let Some(filled) = filled { filled } else { &bound.planned.step };
        let role = bound.planned.role;
        let is_as_typed = bound.uses.is_empty() && bound.references.is_none();
        let columns = if is_as_typed { &[] } else { *columns };
        Inputs { definition, captures, values, columns, step, role, source }
    }

    /// The text of each parameter, unless it is absent.
    pub(super) fn arguments(&self) -> impl Iterator<Item = Option<&str>> {
        self.captures.iter().map(|capture| match capture {
            Capture::Text(text) => Some(text.as_str()),
            Capture::Column(column, _) => Some(self.values[*column].as_str()),
            Capture::Absent => None,
        })
    }

    /// Whether both call one function with the same arguments.
    pub fn is_same_call(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|resolved| {
            let step = resolved.inputs().step;
            let cells: Vec<_> = step.table.iter().map(|row| &row.cells).collect();
            (cells, step.doc.as_ref().map(|doc| &doc.content))
        });
        std::ptr::eq(self.definition, other.definition)
            && self.arguments().eq(other.arguments())
            && own == others
    }

    /// Makes every argument without calling the function.
    pub fn check(&self) -> Result<(), CallError> {
        let mut arguments = self.definition.function.arguments.iter().enumerate();
        arguments
            .try_for_each(|(index, argument)| (argument.check)(&self.inputs(), index))
            .map_err(CallError::Unfit)
    }

    pub fn call(&self, world: &mut World, executor: Executor) -> Result<(), CallError> {
        match &self.definition.function.body {
            Body::Exclusive(body) => body(world, &self.inputs(), executor),
            Body::Shared(..) => self.call_shared(world, executor),
        }
    }

    pub fn call_shared(&self, world: &World, executor: Executor) -> Result<(), CallError> {
        match &self.definition.function.body {
            Body::Shared(body, _) => body(world, &self.inputs(), executor),
            Body::Exclusive(_) => Err(CallError::Unfit("the step must take `&World` here".into())),
        }
    }
}
