//! Step definitions: patterns, typed arguments, and matching steps to them.

mod argument;
#[cfg(feature = "macros")]
mod attribute;
mod backtrack;
mod binding;
mod captures;
mod cell;
mod compare;
mod doc_string;
mod error;
mod exact_json;
mod expression;
mod function;
mod generated_table;
mod inspect;
mod lazy_regex;
mod matcher;
mod parameter;
mod pattern;
mod references;
mod reflection;
mod registry;
mod resolved;
mod row;
mod set;
mod snippet;
mod suggest;
mod table;
#[cfg(test)]
mod tests;
mod words;

pub use argument::{Json, StepArgument};
pub use doc_string::DocString;
pub use error::Error;
pub use function::{StepFn, StepResult};
pub use pattern::{Pattern, regex};
pub use set::Steps;
pub use table::{Rows, Table};

// Only `unstable` exports these.
pub use {argument::Inputs, error::CallError, function::Argument, function::Function, set::Place};
#[cfg(feature = "macros")]
pub use {attribute::Attribute, pattern::PatternSyntax};

pub(crate) use argument::{RustType, short_type_name};
pub(crate) use binding::{BoundStep, ColumnUse, escape_quotes};
pub(crate) use doc_string::broken_json;
pub(crate) use function::{Async, Blocking, ShareWorld, World, downcast_world};
pub(crate) use inspect::{MatchedArgument, StepMatch};
pub(crate) use reflection::{Answer, Hop, Reflection, Request};
pub(crate) use registry::Registry;
pub(crate) use resolved::Resolved;
pub(crate) use set::{Definition, ParameterType};
pub(crate) use snippet::{Snippet, Snippets, ValueCrates};
