//! What the command line and the variables ask for.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anstream::ColorChoice;

use super::Host;
use crate::plan::{Criteria, Seed};
use crate::result::Meta;

#[derive(Clone, Default, PartialEq)]
pub(crate) enum Mode {
    #[default]
    Run,
    List,
    /// Prints each step definition with its number of uses.
    Steps,
    /// Writes the step map to this path.
    StepMap(PathBuf),
    /// Merges the messages in this folder.
    Merge(PathBuf),
    Help,
}

/// The format of standard output.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Format {
    #[default]
    Pretty,
    Terse,
    Json,
    Junit,
    /// Only a writer of a cucumber-rs suite asks for this.
    #[cfg(feature = "__drop-in")]
    CucumberJson,
}

impl Format {
    pub fn is_for_people(self) -> bool {
        matches!(self, Self::Pretty | Self::Terse)
    }
}

/// What becomes of the trials that are listed as ignored.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Ignored {
    #[default]
    Skip,
    Include,
    Only,
}

/// A report that goes to a file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ReportFormat {
    /// libtest's `--logfile`.
    Log,
    Junit,
    Messages,
    Html,
    CucumberJson,
}

impl ReportFormat {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Log => "log",
            Self::Junit => "xml",
            Self::Messages => "ndjson",
            Self::Html => "html",
            Self::CucumberJson => "json",
        }
    }
}

/// The table in `table.rs` says which flag sets each field, and what it means.
#[derive(Default)]
pub(crate) struct Options {
    pub host: Host,
    pub mode: Mode,

    // These choose the trials.
    pub filters: Vec<String>,
    pub skips: Vec<String>,
    pub exact: bool,
    pub ignored: Ignored,
    pub excludes_expected_failures: bool,
    pub benchmarks_only: bool,
    pub criteria: Criteria,
    pub feature_files: Vec<PathBuf>,
    pub last_failed: bool,

    // These say how the trials run.
    pub threads: Option<usize>,
    /// The number of threads came from the flag, and not from libtest's variable.
    pub are_threads_from_flag: bool,
    pub shuffle_seed: Option<u64>,
    pub fail_fast: bool,
    pub dry_run: bool,
    pub timeout: Option<Duration>,
    pub is_strict: bool,
    /// A cucumber-rs suite has read the flags of these names itself.
    pub flags_of_the_suite: Vec<String>,

    // These concern properties.
    pub seed: Option<Seed>,
    pub samples: Option<u64>,
    pub no_replay: bool,
    pub bless: bool,
    pub keep_going: bool,
    pub fuzz: Option<Duration>,

    // These say what is shown and written.
    pub format: Format,
    pub color: ColorChoice,
    pub report_time: bool,
    pub verbose: bool,
    pub live: bool,
    /// If this is not set, the suite decides.
    pub capture: Option<bool>,
    pub ide_names: bool,
    pub log_level: Option<String>,
    pub meta: Meta,
    /// The paths are as they were typed.
    pub reports: BTreeMap<ReportFormat, PathBuf>,
}

impl Options {
    /// Says whether the filters are whole names, so that only their files need to be read.
    pub fn names_its_trials(&self) -> bool {
        self.exact && !self.filters.is_empty() && self.mode == Mode::Run
    }

    /// Says whether trials are shown by the paths of their stubs in the IDE index.
    pub fn shows_stubs(&self) -> bool {
        self.format == Format::Json || (self.ide_names && self.mode == Mode::List)
    }
}
