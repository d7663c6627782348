//! A suite's feature files and code, for the reports that document them.

use serde::{Deserialize, Serialize};

use super::{HookInfo, Origin};
use crate::diagnostic::Problem;
use crate::feature::{self, Conventions, Dialect, Document, Source};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SuiteInfo {
    pub origin: Origin,
    /// The files of the selected trials, in their order.
    #[serde(default)]
    pub sources: Vec<SourceInfo>,
    pub definitions: Vec<DefinitionInfo>,
    pub parameter_types: Vec<ParameterTypeInfo>,
    pub hooks: Vec<DeclaredHook>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SourceInfo {
    /// The path, spelled as in [`TrialInfo::file`](super::TrialInfo::file).
    pub file: String,
    /// A messages file stores the text in a `source` message, and so not here again.
    #[serde(skip)]
    pub text: String,
    /// Whether the file is read by the conventions of cucumber-rs.
    pub is_of_cucumber_rs: bool,
    /// The suite's default language, which applies if the file names none.
    pub language: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct DefinitionInfo {
    /// The id is the same in every process of one test binary.
    pub id: String,
    pub pattern: String,
    pub is_regex: bool,
    pub place: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct ParameterTypeInfo {
    pub name: String,
    pub regex: String,
    pub place: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct DeclaredHook {
    pub hook: HookInfo,
    /// The tag expression that limits it to some scenarios.
    pub tags: Option<String>,
}

impl SuiteInfo {
    pub fn empty(origin: Origin) -> Self {
        Self {
            origin,
            sources: Vec::new(),
            definitions: Vec::new(),
            parameter_types: Vec::new(),
            hooks: Vec::new(),
        }
    }
}

impl SourceInfo {
    pub fn document(&self) -> Result<Document, Problem> {
        let conventions =
            if self.is_of_cucumber_rs { Conventions::CUCUMBER_RS } else { Conventions::NATIVE };
        let mut source = Source::new(
            self.file.clone().into(),
            self.file.clone(),
            self.text.clone(),
            conventions,
        );
        source.language = self.language.as_deref().and_then(Dialect::named);
        feature::parse(source)
    }
}
