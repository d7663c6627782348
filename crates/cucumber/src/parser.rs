//! The reading of feature files. The engine does it, so a parser of your own cannot take its place.

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::sync::Arc;
use std::{error, io};

use gherkin::ParseFileError;
use gherkin_trials::unstable::EndedTrial;

pub use self::basic::Basic;
use crate::feature::ExpandExamplesError;

/// What a [`Writer`](crate::Writer) gets: an event, or why a file could not be read.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a file could not be read.
#[derive(Clone, Debug)]
pub enum Error {
    /// A file or a folder could not be read, or the run could not start.
    Parsing(Arc<ParseFileError>),
    /// This comes only from [`expand_examples`](crate::feature::Ext::expand_examples).
    ExampleExpansion(Arc<ExpandExamplesError>),
}

/// Lets the error of a failed trial carry that trial to the writers of reports.
struct FailedTrial(Arc<EndedTrial>);

impl Error {
    pub(crate) fn of_trial(trial: Arc<EndedTrial>) -> Self {
        let path = trial.file();
        ParseFileError::Reading { path, source: io::Error::other(FailedTrial(trial)) }.into()
    }

    pub(crate) fn trial(&self) -> Option<&Arc<EndedTrial>> {
        let Self::Parsing(error) = self else { return None };
        let ParseFileError::Reading { source, .. } = &**error else { return None };
        Some(&source.get_ref()?.downcast_ref::<FailedTrial>()?.0)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.trial(), self) {
            (Some(trial), _) => f.write_str(&trial.cause()),
            (None, Self::Parsing(error)) => error.fmt(f),
            (None, Self::ExampleExpansion(error)) => error.fmt(f),
        }
    }
}

impl error::Error for Error {}

impl From<ParseFileError> for Error {
    fn from(error: ParseFileError) -> Self {
        Self::Parsing(error.into())
    }
}

impl From<ExpandExamplesError> for Error {
    fn from(error: ExpandExamplesError) -> Self {
        Self::ExampleExpansion(error.into())
    }
}

impl Display for FailedTrial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.cause())
    }
}

impl fmt::Debug for FailedTrial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl error::Error for FailedTrial {}

/// The options of the reading.
pub mod basic {
    pub use crate::UnsupportedLanguageError;

    /// Stands for the parser where a suite spells out the type [`Cucumber`](crate::Cucumber).
    #[derive(Debug)]
    pub enum Basic {}

    /// The flags that choose the files.
    #[derive(clap::Args, Clone, Debug, Default)]
    #[group(skip)]
    pub struct Cli {
        /// Read these files in place of the suite's.
        #[arg(
            id = "cucumber-input",
            short = 'i',
            long = "input",
            value_name = "GLOB",
            global = true
        )]
        pub features: Option<Walker>,
    }

    /// The feature files that a glob names. `"features/a*".parse()` makes one.
    #[derive(Clone, Debug)]
    pub struct Walker(pub(crate) Vec<super::PathBuf>);

    impl std::str::FromStr for Walker {
        type Err = String;

        fn from_str(glob: &str) -> Result<Self, String> {
            crate::glob::feature_files(glob).map(Self)
        }
    }
}
