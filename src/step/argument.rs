//! Turns the texts of a matched step into a function's typed arguments.

use std::any::{Any, TypeId, type_name};
use std::char::ParseCharError;
use std::fmt::{self, Debug, Display};
use std::net::AddrParseError;
use std::num::{ParseFloatError, ParseIntError};
use std::str::{FromStr, ParseBoolError};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::doc_string::DocString;
#[cfg(feature = "__drop-in")]
use super::error::CallError;
use super::exact_json;
use super::parameter::Parameter;
use super::reflection::Reflection;
use super::set::Definition;
use super::table::{Rows, Table};
use crate::feature::{Source, Step};
use crate::plan::Role;

/// A type that a step function can take after the world.
///
/// | type | made from |
/// |---|---|
/// | any [`FromStr`] type whose error is `Debug` | the next parameter or capture group |
/// | `Option` of such a type | the same; `None` if its text is empty or its group took no part |
/// | [`Table`], [`Rows`] | the step's table |
/// | [`DocString`] | the step's doc string |
///
/// The trait is sealed, and `Marker` is always inferred.
#[diagnostic::on_unimplemented(
    message = "a step function cannot take `{Self}`",
    note = "an argument is `FromStr` (so `String`, not `&str`), `Table`, `Rows<T>` or `DocString`"
)]
pub trait StepArgument<Marker>: Sized + 'static {
    #[doc(hidden)]
    const IS_PARAMETER: bool = true;
    #[doc(hidden)]
    const IS_OPTIONAL: bool = false;
    #[doc(hidden)]
    const ROW: Option<Reflection> = None;
    #[doc(hidden)]
    fn kind() -> ArgumentKind;
    #[doc(hidden)]
    fn extract(inputs: &Inputs, index: usize) -> Result<Self, String>;
}

#[derive(Clone, Copy, Debug)]
pub enum ArgumentKind {
    Parameter(RustType),
    Table,
    DocString,
}

#[derive(Clone, Copy, Debug)]
pub struct RustType {
    pub(crate) id: TypeId,
    pub(crate) full_name: &'static str,
    /// This parses a text as the type and drops the result, if it is a step's argument.
    parse: Option<fn(&str)>,
}

impl PartialEq for RustType {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl RustType {
    pub(crate) fn of<T: 'static>() -> Self {
        Self { id: TypeId::of::<T>(), full_name: type_name::<T>(), parse: None }
    }

    fn parsed<T: FromStr + 'static>() -> Self {
        Self { parse: Some(|text| drop(text.parse::<T>())), ..Self::of::<T>() }
    }

    /// Returns the reflection of `T`, if it is `Json<T>`. This runs the type's `FromStr`.
    pub(crate) fn inside_json(self) -> Option<Reflection> {
        Reflection::of_parser(self.parse?)
    }

    pub(crate) fn name(self) -> String {
        short_type_name(self.full_name)
    }
}

/// Drops the modules from a type's name, so that `a::B<c::D>` becomes `B<D>`.
pub(crate) fn short_type_name(full_name: &str) -> String {
    let is_delimiter = |c: char| !(c.is_alphanumeric() || c == '_' || c == ':');
    let paths = full_name.split_inclusive(is_delimiter);
    paths.map(|path| path.rsplit("::").next().unwrap_or(path)).collect()
}

/// Where one argument's text comes from.
#[derive(Clone, Debug)]
pub(super) enum Capture {
    Text(String),
    /// The value of a column, which is all that fills this parameter.
    Column(usize, Arc<Parameter>),
    Absent,
}

/// All that a matched step offers its function.
pub struct Inputs<'a> {
    pub(super) definition: &'a Definition,
    pub(super) captures: &'a [Capture],
    pub(super) values: &'a [String],
    #[cfg_attr(not(feature = "__drop-in"), expect(dead_code))]
    pub(super) columns: &'a [String],
    /// Its text may still hold placeholders.
    pub(crate) step: &'a Step,
    #[cfg_attr(not(feature = "__drop-in"), expect(dead_code))]
    pub(crate) role: Role,
    pub(crate) source: &'a Source,
}

#[cfg(feature = "__drop-in")]
#[doc(hidden)]
impl Inputs<'_> {
    pub fn parse<T: FromStr<Err: Debug> + 'static>(&self, index: usize) -> Result<T, CallError> {
        if index >= self.captures.len() {
            let (taken, given) = (index + 1, self.captures.len());
            let cause =
                format!("the function takes argument {taken}, but its pattern gives {given}");
            return Err(CallError::Unfit(cause));
        }
        <T as StepArgument<Required>>::extract(self, index).map_err(CallError::Unfit)
    }

    pub fn parse_from<T: FromStr<Err: Debug> + 'static>(
        &self,
        first: usize,
    ) -> Result<Vec<T>, CallError> {
        (first..self.captures.len()).map(|index| self.parse(index)).collect()
    }

    pub(crate) fn step_text(&self) -> String {
        crate::plan::fill(&self.step.text, self.columns, self.values)
    }
}

impl Inputs<'_> {
    fn text(&self, index: usize) -> Option<&str> {
        match &self.captures[index] {
            Capture::Text(text) => Some(text),
            Capture::Column(column, _) => Some(&self.values[*column]),
            Capture::Absent => None,
        }
    }

    fn unparsed(&self, index: usize, wanted: RustType, cause: String) -> String {
        let matcher = self.definition.matcher.get().and_then(|compiled| compiled.as_ref().ok());
        let parameter = matcher.map(|it| it.describe_parameter(index)).unwrap_or_default();
        let wanted = wanted.name();
        match self.text(index) {
            Some(text) => {
                format!("{parameter} is `{text}`, which is not a valid `{wanted}`: {cause}")
            }
            None => {
                format!("{parameter} is optional and absent here; take it as `Option<{wanted}>`")
            }
        }
    }

    fn table(&self) -> Result<Table, String> {
        if self.step.table.is_empty() {
            return Err("the step function takes a table, but the step has none".into());
        }
        Ok(Table::new(&self.step.table, &self.source.shown))
    }
}

pub struct Required;
pub struct Optional;
pub struct TableOrDocString;

impl<T: FromStr<Err: Debug> + 'static> StepArgument<Required> for T {
    fn kind() -> ArgumentKind {
        ArgumentKind::Parameter(RustType::parsed::<T>())
    }

    fn extract(inputs: &Inputs, index: usize) -> Result<Self, String> {
        match inputs.text(index).unwrap_or_default().parse() {
            Ok(value) => Ok(value),
            Err(error) => Err(inputs.unparsed(index, RustType::of::<T>(), explain(&error, &error))),
        }
    }
}

/// Only `Debug` is asked of a parse error, since `()` is a common one. The usual ones read
/// better through `Display`.
fn explain(error: &dyn Any, fallback: &dyn Debug) -> String {
    fn shown<E: Display + 'static>(error: &dyn Any) -> Option<String> {
        error.downcast_ref::<E>().map(E::to_string)
    }
    let known = [
        shown::<ParseIntError>,
        shown::<ParseFloatError>,
        shown::<ParseBoolError>,
        shown::<ParseCharError>,
        shown::<AddrParseError>,
        shown::<serde_json::Error>,
        shown::<uuid::Error>,
        shown::<String>,
        shown::<&str>,
    ];
    known.iter().find_map(|shown| shown(error)).unwrap_or_else(|| format!("{fallback:?}"))
}

impl<T: FromStr<Err: Debug> + 'static> StepArgument<Optional> for Option<T> {
    const IS_OPTIONAL: bool = true;

    fn kind() -> ArgumentKind {
        ArgumentKind::Parameter(RustType::parsed::<T>())
    }

    fn extract(inputs: &Inputs, index: usize) -> Result<Self, String> {
        inputs
            .text(index)
            .map(|_| <T as StepArgument<Required>>::extract(inputs, index))
            .transpose()
    }
}

impl StepArgument<TableOrDocString> for Table {
    const IS_PARAMETER: bool = false;

    fn kind() -> ArgumentKind {
        ArgumentKind::Table
    }

    fn extract(inputs: &Inputs, _: usize) -> Result<Self, String> {
        inputs.table()
    }
}

impl<T: DeserializeOwned + 'static> StepArgument<TableOrDocString> for Rows<T> {
    const IS_PARAMETER: bool = false;
    const ROW: Option<Reflection> = Some(Reflection::of::<T>());

    fn kind() -> ArgumentKind {
        ArgumentKind::Table
    }

    fn extract(inputs: &Inputs, _: usize) -> Result<Self, String> {
        inputs.table()?.deserialize().map(Rows).map_err(|error| error.to_string())
    }
}

impl StepArgument<TableOrDocString> for DocString {
    const IS_PARAMETER: bool = false;

    fn kind() -> ArgumentKind {
        ArgumentKind::DocString
    }

    fn extract(inputs: &Inputs, _: usize) -> Result<Self, String> {
        let doc = inputs.step.doc.as_ref();
        let doc = doc.ok_or("the step function takes a doc string, but the step has none")?;
        Ok(Self { content: doc.content.clone(), media_type: doc.media_type.clone() })
    }
}

/// Any serde type as JSON text, so that it can be a step argument or a generated column.
///
/// ```
/// # use gherkin_trials::{Json, Steps};
/// Steps::<Vec<i32>>::new()
///     .given("the list {json}", |list: &mut Vec<i32>, Json(items): Json<Vec<i32>>| *list = items);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Json<T>(pub T);

impl<T: DeserializeOwned> FromStr for Json<T> {
    type Err = serde_json::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parsed = exact_json::from_str(text).map(Self);
        Reflection::note_parsing::<T>();
        parsed
    }
}

impl<T: Serialize> Display for Json<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // `to_string` panics on a formatting error; text that is not JSON is reported instead.
        let text = serde_json::to_string(&self.0);
        f.write_str(&text.unwrap_or_else(|error| format!("(not JSON: {error})")))
    }
}
