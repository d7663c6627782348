//! Tag expressions, for a filter of your own.

use gherkin::tagexpr::TagOperation;

/// Evaluates a [`TagOperation`].
pub trait Ext {
    /// Whether it holds for these tags, which are given without their `@`.
    #[must_use]
    fn eval<I, S>(&self, tags: I) -> bool
    where
        S: AsRef<str>,
        I: IntoIterator<Item = S> + Clone;
}

impl Ext for TagOperation {
    fn eval<I, S>(&self, tags: I) -> bool
    where
        S: AsRef<str>,
        I: IntoIterator<Item = S> + Clone,
    {
        match self {
            Self::And(a, b) => a.eval(tags.clone()) && b.eval(tags),
            Self::Or(a, b) => a.eval(tags.clone()) || b.eval(tags),
            Self::Not(inner) => !inner.eval(tags),
            Self::Tag(name) => tags.into_iter().any(|tag| tag.as_ref() == name),
        }
    }
}
