//! Users' generators: the proptest strategies that a suite registers for a type, a name or a column.

use std::any::TypeId;
use std::cell::Cell;
use std::fmt::{self, Display};
use std::panic::Location;
use std::sync::Arc;

use proptest::strategy::{BoxedStrategy, NewTree, Strategy};
use proptest::test_runner::TestRunner;

use crate::diagnostic::Problem;
use crate::step::{Place, RustType};

/// Builds a strategy on the thread that needs it, since many strategies are not `Send`.
#[derive(Clone)]
pub(crate) struct Generator {
    pub factory: Arc<dyn Fn() -> BoxedStrategy<String> + Send + Sync>,
    /// Its values need quotes inside a JSON list, even those that look like numbers.
    pub gives_strings: bool,
}

impl Generator {
    pub fn new<S>(factory: impl Fn() -> S + Send + Sync + 'static) -> Self
    where
        S: Strategy<Value: Display + 'static> + 'static,
    {
        let strings = [TypeId::of::<String>(), TypeId::of::<&str>(), TypeId::of::<char>()];
        Self {
            factory: Arc::new(move || factory().prop_map(|value| value.to_string()).boxed()),
            gives_strings: strings.contains(&TypeId::of::<S::Value>()),
        }
    }
}

impl PartialEq for Generator {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.factory, &other.factory)
    }
}

impl fmt::Debug for Generator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Generator")
    }
}

/// What a generator is registered for.
#[derive(PartialEq)]
pub(crate) enum GeneratorKey {
    Type(RustType),
    Name(String),
    Column(String),
}

#[derive(Default)]
pub(crate) struct Generators {
    entries: Vec<(GeneratorKey, Generator, Place)>,
}

impl Generators {
    #[track_caller]
    pub fn add<S>(&mut self, key: GeneratorKey, factory: impl Fn() -> S + Send + Sync + 'static)
    where
        S: Strategy<Value: Display + 'static> + 'static,
    {
        self.insert(key, Generator::new(factory));
    }

    #[track_caller]
    pub(super) fn insert(&mut self, key: GeneratorKey, generator: Generator) {
        self.entries.push((key, generator, Location::caller()));
    }

    pub(crate) fn get(&self, wanted: &GeneratorKey) -> Option<Generator> {
        self.entries
            .iter()
            .find(|(key, ..)| key == wanted)
            .map(|(_, generator, _)| generator.clone())
    }

    /// Returns the generators that a header can name: those with a name, then those of a type.
    pub(crate) fn by_name(&self) -> impl Iterator<Item = (String, &Generator)> {
        let named = self.entries.iter().filter_map(|(key, generator, _)| match key {
            GeneratorKey::Name(name) => Some((name.clone(), generator)),
            _ => None,
        });
        named.chain(self.by_type().map(|(rust_type, generator)| (rust_type.name(), generator)))
    }

    pub(super) fn by_type(&self) -> impl Iterator<Item = (RustType, &Generator)> {
        self.entries.iter().filter_map(|(key, generator, _)| match key {
            GeneratorKey::Type(rust_type) => Some((*rust_type, generator)),
            _ => None,
        })
    }

    /// Returns a problem for each key that has two generators.
    pub fn check(&self) -> Vec<Problem> {
        let repeat = |(index, (key, _, place)): (usize, &(GeneratorKey, Generator, Place))| {
            let (_, _, first) =
                self.entries[..index].iter().find(|(earlier, ..)| earlier == key)?;
            let subject = match key {
                GeneratorKey::Type(rust_type) => format!("the type `{}`", rust_type.name()),
                GeneratorKey::Name(name) => format!("the name `{name}`"),
                GeneratorKey::Column(column) => format!("the column `{column}`"),
            };
            let message = format!("{subject} has two generators, at {first} and {place}");
            Some(Problem::new(message).help("remove one, or give it a name of its own"))
        };
        self.entries.iter().enumerate().filter_map(repeat).collect()
    }
}

thread_local! {
    /// This tells [`sized`] the size, since proptest has no way to pass one to a strategy.
    pub(super) static SIZE: Cell<usize> = const { Cell::new(100) };
}

/// A strategy that depends on the size of the current sample.
///
/// The size grows from 1 to the property's `maxSize` over its samples, so that early samples are
/// small. Outside a property it is 100.
///
/// ```
/// use gherkin_trials::proptest::{collection::vec, prelude::*};
/// use gherkin_trials::{Json, Suite, sized};
///
/// let suite = Suite::<()>::new("tests/features")
///     .named_generator("bytes", || sized(|n| vec(any::<u8>(), 0..=n).prop_map(Json)));
/// ```
pub fn sized<S: Strategy>(strategy: impl Fn(usize) -> S) -> impl Strategy<Value = S::Value> {
    BySize(strategy)
}

struct BySize<F>(F);

impl<F> fmt::Debug for BySize<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("sized(..)")
    }
}

impl<S: Strategy, F: Fn(usize) -> S> Strategy for BySize<F> {
    type Tree = S::Tree;
    type Value = S::Value;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        (self.0)(SIZE.get()).new_tree(runner)
    }
}
