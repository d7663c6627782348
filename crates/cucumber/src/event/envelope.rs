//! Defines the wrappers of events: [`Event`] adds a time, and [`Source`] shares a Gherkin node.

use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::SystemTime;

use gherkin_trials::unstable::EndedTrial;

/// A value with the time at which it happened.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Event<T: ?Sized> {
    /// When it happened, which is before a writer is told of it.
    pub at: SystemTime,
    /// What happened.
    pub value: T,
}

/// The time of an [`Event`], without its value.
pub type Metadata = Event<()>;

impl<T> Event<T> {
    /// Makes an event that happens now.
    pub fn new(value: T) -> Self {
        Self { at: SystemTime::now(), value }
    }

    /// Returns the value.
    pub fn into_inner(self) -> T {
        self.value
    }

    /// Returns the value and the time apart.
    pub fn split(self) -> (T, Metadata) {
        self.replace(())
    }

    /// Gives the event another value.
    pub fn insert<V>(self, value: V) -> Event<V> {
        Event { at: self.at, value }
    }

    /// Changes the value.
    pub fn map<V>(self, change: impl FnOnce(T) -> V) -> Event<V> {
        Event { at: self.at, value: change(self.value) }
    }

    /// Gives the event another value, and returns the old one too.
    pub fn replace<V>(self, value: V) -> (T, Event<V>) {
        (self.value, Event { at: self.at, value })
    }
}

impl Metadata {
    /// Makes an event of this time.
    pub fn wrap<V>(self, value: V) -> Event<V> {
        self.insert(value)
    }
}

impl<T: ?Sized> Deref for Event<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: ?Sized> DerefMut for Event<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T: ?Sized> AsRef<T> for Event<T> {
    fn as_ref(&self) -> &T {
        &self.value
    }
}

/// A part of a feature file that events share. Two are equal only if one is the other's clone.
pub struct Source<T: ?Sized> {
    value: Arc<T>,
    /// A scenario carries its whole result, so that the report writers receive it through any
    /// writer that forwards events.
    pub(crate) trial: Option<Arc<EndedTrial>>,
}

impl<T> Source<T> {
    /// Shares `value`.
    pub fn new(value: T) -> Self {
        Arc::new(value).into()
    }

    pub(crate) fn with_trial(value: T, trial: Arc<EndedTrial>) -> Self {
        Self { value: Arc::new(value), trial: Some(trial) }
    }
}

impl<T: ?Sized> From<Arc<T>> for Source<T> {
    fn from(value: Arc<T>) -> Self {
        Self { value, trial: None }
    }
}

impl<T: ?Sized> From<Source<T>> for Arc<T> {
    fn from(source: Source<T>) -> Self {
        source.value
    }
}

impl<T: ?Sized> Deref for Source<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: ?Sized> AsRef<T> for Source<T> {
    fn as_ref(&self) -> &T {
        &self.value
    }
}

impl<T: ?Sized> Clone for Source<T> {
    fn clone(&self) -> Self {
        Self { value: Arc::clone(&self.value), trial: self.trial.clone() }
    }
}

impl<T: ?Sized> PartialEq for Source<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.value, &other.value)
    }
}

impl<T: ?Sized> Eq for Source<T> {}

impl<T: ?Sized> Hash for Source<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.value).cast::<()>().hash(state);
    }
}

impl<T: ?Sized + Debug> Debug for Source<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

impl<T: ?Sized + fmt::Display> fmt::Display for Source<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
