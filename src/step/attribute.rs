//! The steps that attributes define, which the linker collects from every crate of the binary.

use std::any::TypeId;

use super::function::Function;
use super::pattern::Pattern;
use super::set::{Place, Steps};
use crate::feature::Flavor;
use crate::plan::Role;

#[doc(hidden)]
pub struct Attribute {
    pub world: fn() -> TypeId,
    pub role: Role,
    pub pattern: &'static str,
    pub is_regex: bool,
    pub flavor: Flavor,
    /// The names and regular expressions of parameter types that only this pattern knows.
    pub parameter_types: &'static [(&'static str, &'static str)],
    pub place: Place,
    pub function: fn() -> Function,
}

inventory::collect!(Attribute);

impl<W: 'static> Steps<W> {
    /// Adds those of this world, in the order of the source and not of the linker.
    pub(crate) fn with_attributes(self) -> Self {
        let all = inventory::iter::<Attribute>.into_iter();
        let mut ours: Vec<_> = all.filter(|it| (it.world)() == TypeId::of::<W>()).collect();
        ours.sort_by_key(|attribute| attribute.place);
        ours.into_iter().fold(self, |steps, attribute| {
            let &Attribute { role, is_regex, flavor, parameter_types, place, .. } = attribute;
            let source = attribute.pattern.to_owned();
            let pattern = Pattern { source, is_regex, flavor, parameter_types };
            steps.define_at(place, role, pattern, (attribute.function)())
        })
    }
}
