//! Tells types apart. serde's seeds need not be `'static`, so they have no `TypeId`, and the full
//! name of a type is the only identity that it has here. Names are compared whole, with names that
//! the compiler gave us.

use std::any::type_name;
use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use crate::sample::generator::{Generator, GeneratorKey, Generators};
use crate::step::Json;

/// Returns `T` if `name` is `Generic<T>`. `G` is that generic type, with `()` for its argument.
pub(super) fn argument_of<G>(name: &'static str) -> Option<&'static str> {
    let (opening, _) = type_name::<G>().split_once("()")?;
    name.strip_prefix(opening)?.strip_suffix('>')
}

/// Returns the type behind any pointers, which JSON does not show.
pub(super) fn without_pointers(name: &'static str) -> &'static str {
    let pointers = [argument_of::<Box<()>>, argument_of::<Rc<()>>, argument_of::<Arc<()>>];
    pointers.iter().find_map(|pointee| pointee(name)).map_or(name, without_pointers)
}

pub(super) fn is_a_set(name: &'static str) -> bool {
    argument_of::<BTreeSet<()>>(name).or(argument_of::<HashSet<()>>(name)).is_some()
}

/// A generator that the user has registered for a type.
pub(super) struct OfUser<'a> {
    /// A header calls it by this name.
    pub name: String,
    pub generator: &'a Generator,
    pub gives_json: bool,
}

/// Returns the user's generator for `Json` of the type `name`, or else that for the type itself.
pub(super) fn generator_of<'a>(name: &str, users: &'a Generators) -> Option<OfUser<'a>> {
    [true, false].into_iter().find_map(|gives_json| {
        let held = |own| if gives_json { argument_of::<Json<()>>(own) } else { Some(own) };
        let (of, generator) = users.by_type().find(|(of, _)| held(of.full_name) == Some(name))?;
        Some(OfUser { name: of.name(), generator, gives_json })
    })
}

/// Returns `name`, with a number if another generator of `known` has it.
pub(super) fn unique(name: &str, generator: &Generator, known: &Generators) -> String {
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    let is_free = |name: &String| {
        known.get(&GeneratorKey::Name(name.clone())).is_none_or(|it| it == *generator)
    };
    std::iter::once(name.to_owned()).chain(numbered).find(is_free).unwrap_or_default()
}
