//! Reusable sets of step definitions.

use std::fmt;
use std::marker::PhantomData;
use std::panic::Location;
use std::sync::{Arc, OnceLock};

use super::function::{Function, StepFn};
use super::matcher::Matcher;
use super::parameter::Parameter;
use super::pattern::Pattern;
use crate::diagnostic::Problem;
use crate::plan::Role;

/// Where in the user's Rust code something was registered.
pub type Place = &'static Location<'static>;

/// Step definitions for the world `W`, to keep in a module or share between crates.
///
/// A set that is generic over its world serves every suite whose world has what it needs.
///
/// ```
/// use gherkin_trials::{Steps, Suite};
///
/// fn list_steps<W: AsMut<Vec<i32>> + 'static>() -> Steps<W> {
///     Steps::new()
///         .when("I push {int}", |world: &mut W, item: i32| world.as_mut().push(item))
///         .then("the list is empty", |world: &mut W| assert!(world.as_mut().is_empty()))
/// }
///
/// let suite = Suite::<Vec<i32>>::new("tests/features").steps(list_steps());
/// ```
pub struct Steps<W> {
    pub(crate) definitions: Definitions,
    world: PhantomData<fn(&mut W)>,
}

#[derive(Default)]
pub(crate) struct Definitions {
    pub(super) steps: Vec<Definition>,
    pub(super) parameter_types: Vec<ParameterType>,
    /// This many of the steps are defined by attributes.
    pub(super) from_attributes: usize,
}

pub(crate) struct Definition {
    pub role: Role,
    pub place: Place,
    pub(super) pattern: Pattern,
    pub(super) function: Function,
    /// The pattern is parsed when a step could match it, or when all definitions are checked.
    pub(super) matcher: OnceLock<Result<Matcher, Problem>>,
}

pub(crate) struct ParameterType {
    pub name: String,
    /// Its regular expression.
    pub source: String,
    pub place: Place,
    pub(super) checked: OnceLock<Result<Arc<Parameter>, String>>,
}

impl<W> Steps<W> {
    /// An empty set.
    pub fn new() -> Self {
        Self { definitions: Definitions::default(), world: PhantomData }
    }

    /// Defines a `Given` step, as [`Suite::given`](crate::Suite::given) does.
    #[track_caller]
    pub fn given<M>(self, pattern: impl Into<Pattern>, function: impl StepFn<W, M>) -> Self {
        self.define(Role::Given, pattern.into(), function.erase())
    }

    /// Defines a `When` step.
    #[track_caller]
    pub fn when<M>(self, pattern: impl Into<Pattern>, function: impl StepFn<W, M>) -> Self {
        self.define(Role::When, pattern.into(), function.erase())
    }

    /// Defines a `Then` step.
    #[track_caller]
    pub fn then<M>(self, pattern: impl Into<Pattern>, function: impl StepFn<W, M>) -> Self {
        self.define(Role::Then, pattern.into(), function.erase())
    }

    /// Defines a step for any keyword.
    #[track_caller]
    pub fn step<M>(self, pattern: impl Into<Pattern>, function: impl StepFn<W, M>) -> Self {
        self.define(Role::Any, pattern.into(), function.erase())
    }

    /// Defines `{name}`, as [`Suite::parameter_type`](crate::Suite::parameter_type) does.
    #[track_caller]
    pub fn parameter_type(mut self, name: impl Into<String>, regex: impl Into<String>) -> Self {
        self.definitions.parameter_types.push(ParameterType {
            name: name.into(),
            source: regex.into(),
            place: Location::caller(),
            checked: OnceLock::new(),
        });
        self
    }

    /// Adds every definition and parameter type of another set.
    pub fn steps(mut self, other: Self) -> Self {
        self.definitions.steps.extend(other.definitions.steps);
        self.definitions.parameter_types.extend(other.definitions.parameter_types);
        self
    }

    #[track_caller]
    fn define(self, role: Role, pattern: Pattern, function: Function) -> Self {
        self.define_at(Location::caller(), role, pattern, function)
    }

    pub(super) fn define_at(
        mut self,
        place: Place,
        role: Role,
        pattern: Pattern,
        function: Function,
    ) -> Self {
        let matcher = OnceLock::new();
        self.definitions.steps.push(Definition { role, place, pattern, function, matcher });
        self
    }
}

impl<W> Default for Steps<W> {
    fn default() -> Self {
        Self::new()
    }
}

impl<W> fmt::Debug for Steps<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.definitions.steps.iter().map(Definition::signature)).finish()
    }
}

/// Returns the name of the method that registers a step for `role`.
pub(super) fn method(role: Role) -> &'static str {
    match role {
        Role::Given => "given",
        Role::When => "when",
        Role::Then => "then",
        Role::Any => "step",
    }
}

impl Definition {
    /// Returns the method and the pattern, as in ``given `a till` ``.
    pub fn signature(&self) -> String {
        let kind = if self.pattern.is_regex { " regex" } else { "" };
        format!("{}{kind} `{}`", method(self.role), self.pattern.source)
    }
}

impl fmt::Display for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.signature(), self.place)
    }
}
