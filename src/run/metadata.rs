//! What hooks, fixtures and the world factory are told.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::fixture::{Asker, FixtureStore, GlobalFixtures};
use crate::feature::Document;
use crate::plan::Case;
use crate::step::Error;

/// A feature file, as its hooks and fixtures see it.
pub struct Feature {
    pub(super) document: Arc<Document>,
    pub(super) globals: Arc<FixtureStore>,
    pub(super) fixtures: FixtureStore,
}

impl Feature {
    /// The title after `Feature:`.
    pub fn name(&self) -> &str {
        &self.document.feature.title
    }

    /// The absolute path of the file.
    pub fn file(&self) -> &Path {
        &self.document.source.path
    }

    /// The feature's tags as typed, each with its `@`.
    pub fn tags(&self) -> Vec<&str> {
        self.document.feature.tags.iter().map(|tag| tag.text.as_str()).collect()
    }

    /// The feature fixture or global fixture of type `T`, built now if this is its first use.
    ///
    /// # Errors
    ///
    /// If the suite has no such fixture, or building it failed.
    pub fn fixture<T: Any + Send + Sync>(&self) -> Result<Arc<T>, Error> {
        let own = self.fixtures.get(Asker::Feature(self));
        own.unwrap_or_else(|| GlobalFixtures::of(&self.globals).fixture())
    }
}

impl fmt::Debug for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Feature").field("name", &self.name()).field("file", &self.file()).finish()
    }
}

/// The scenario, row or property that is about to run, in one flag variant.
pub struct Scenario {
    pub(crate) case: Case,
    pub(super) name: String,
    pub(super) feature: Arc<Feature>,
}

impl Scenario {
    pub(super) fn new(case: &Case, feature: Arc<Feature>) -> Self {
        Self { case: case.clone(), name: case.title(), feature }
    }

    /// Makes the scenario that `ignore_if` sees, which cannot build a fixture.
    pub(crate) fn for_listing(case: &Case) -> Self {
        let globals = Arc::new(FixtureStore::for_listing());
        let fixtures = FixtureStore::for_listing();
        Self::new(
            case,
            Arc::new(Feature { document: Arc::clone(&case.document), globals, fixtures }),
        )
    }

    /// The scenario's title, with a row's values in place of its placeholders.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The absolute path of its feature file.
    pub fn file(&self) -> &Path {
        self.feature.file()
    }

    /// The line of the scenario, or of its row.
    pub fn line(&self) -> usize {
        self.case.line()
    }

    /// Its own and inherited tags as typed, each with its `@`, less other variants' `@flags`.
    pub fn tags(&self) -> Vec<&str> {
        self.case.tags().into_iter().map(|tag| tag.text.as_str()).collect()
    }

    /// Whether it has a tag. The `@` is optional, and `"owner"` finds `@owner(team=shop)` too.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.case.tags().iter().any(|own| own.answers_to(tag))
    }

    /// The keys and values of this variant's `@flags` tag. A bare key has the value `"true"`.
    pub fn flags(&self) -> &BTreeMap<String, String> {
        &self.case.flags
    }

    /// The value of one of [`flags`](Self::flags).
    pub fn flag(&self, key: &str) -> Option<&str> {
        self.case.flags.get(key).map(String::as_str)
    }

    /// The feature that it belongs to.
    pub fn feature(&self) -> &Feature {
        &self.feature
    }

    /// The feature fixture or global fixture of type `T`, built now if this is its first use.
    ///
    /// # Errors
    ///
    /// If the suite has no such fixture, or building it failed.
    pub fn fixture<T: Any + Send + Sync>(&self) -> Result<Arc<T>, Error> {
        self.feature.fixture()
    }
}

impl fmt::Debug for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Scenario");
        fields.field("name", &self.name).field("file", &self.file()).field("line", &self.line());
        fields.field("tags", &self.tags()).field("flags", self.flags()).finish()
    }
}

/// A step, as step hooks see it.
#[derive(Clone, Debug)]
pub struct Step {
    pub(super) keyword: &'static str,
    pub(super) text: String,
    pub(super) line: usize,
}

impl Step {
    /// The keyword as the file spells it, such as `Given` or `And`.
    pub fn keyword(&self) -> &str {
        self.keyword.trim_end()
    }

    /// The text after the keyword, with values in place of its placeholders.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns the keyword and the text, with a space between them if the language has one.
    pub(crate) fn as_typed(&self) -> String {
        format!("{}{}", self.keyword, self.text)
    }

    /// Its line in the feature file.
    pub fn line(&self) -> usize {
        self.line
    }
}

/// How a step, a scenario, a feature or the whole run ended, as after-hooks see it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// Nothing failed.
    Passed,
    /// Something failed.
    #[non_exhaustive]
    Failed {
        /// What went wrong first.
        message: String,
    },
    /// An [`assume`](crate::assume) was false.
    Discarded,
    /// A step or hook called [`skip`](crate::skip).
    #[non_exhaustive]
    Skipped {
        /// What it gave as the reason.
        reason: String,
    },
}

impl Outcome {
    /// Whether this is [`Outcome::Failed`].
    pub fn is_failed(&self) -> bool {
        matches!(self, Self::Failed { .. })
    }
}
