//! The steps that attributes define, which the linker collects from every crate of the binary.

use std::any::TypeId;

use super::function::Function;
use super::parameter::Holes;
use super::pattern::Pattern;
use super::pattern::PatternSyntax;
use super::registry::Registry;
use super::set::{Place, Steps};
use super::words::Words;
use crate::plan::Role;

#[doc(hidden)]
pub struct Attribute {
    pub world: fn() -> TypeId,
    pub role: Role,
    pub pattern: &'static str,
    /// If the pattern is a regular expression, this is its skeleton, for the filter of words.
    pub skeleton: Option<&'static str>,
    pub syntax: PatternSyntax,
    /// The names and regular expressions of parameter types that only this pattern knows.
    pub parameter_types: &'static [(&'static str, &'static str)],
    pub place: Place,
    pub function: fn() -> Function,
}

inventory::collect!(Attribute);

impl Registry {
    /// Returns where an attribute defines `text`, but for a world that is not this suite's.
    pub(super) fn place_for_another_world(&self, text: &str) -> Option<Place> {
        let words = Words::of(text);
        let matches = |attribute: &&Attribute| {
            let pattern = attribute.pattern();
            words.include(pattern.required_words())
                && self.definitions.iter().all(|own| own.place != attribute.place)
                && self.matcher_of(&pattern).is_ok_and(|it| it.spans(text, Holes::None).is_some())
        };
        inventory::iter::<Attribute>.into_iter().filter(matches).map(|it| it.place).min()
    }
}

impl Attribute {
    fn pattern(&self) -> Pattern {
        let &Self { pattern, skeleton, syntax, parameter_types, .. } = self;
        Pattern {
            source: pattern.to_owned(),
            is_regex: skeleton.is_some(),
            syntax,
            parameter_types,
            skeleton,
        }
    }
}

impl<W: 'static> Steps<W> {
    /// Adds the attributes' steps for this world, in the order of the source and not of the linker.
    pub(crate) fn with_attributes(mut self) -> Self {
        let all = inventory::iter::<Attribute>.into_iter();
        let mut ours: Vec<_> = all.filter(|it| (it.world)() == TypeId::of::<W>()).collect();
        ours.sort_by_key(|attribute| attribute.place);
        self.definitions.from_attributes = ours.len();
        ours.into_iter().fold(self, |steps, attribute| {
            let &Attribute { role, place, function, .. } = attribute;
            steps.define_at(place, role, attribute.pattern(), function())
        })
    }
}
