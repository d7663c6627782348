//! A trial before it runs: its name, and what it stands for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::ide_index::StaleIndex;
use crate::cli::{Ignored, Options};
use crate::diagnostic::Problem;
use crate::plan::Case;

pub(crate) struct TrialEntry {
    pub name: String,
    /// The trial's path in the IDE index, if the suite has one.
    pub stub: Option<String>,
    pub subject: Subject,
    pub reason_to_ignore: Option<String>,
    /// Whether that reason is that the tags or `--scenario-name` do not select it.
    pub is_left_out: bool,
}

/// Whatever would lose a scenario is a trial too, so that it fails under every test runner.
pub(crate) enum Subject {
    /// `prefix` is the part of the trial's name that comes from the file's path.
    Case {
        case: Case,
        prefix: Arc<str>,
    },
    /// A file that could not be parsed. Its `text` is empty if it could not even be read.
    BrokenFile {
        path: PathBuf,
        prefix: String,
        text: String,
        problem: Problem,
    },
    /// Folders that could not be read, or the warnings that `--strict` turns into failures.
    Problems(Vec<Problem>),
    StaleIndex(StaleIndex),
    /// It passes. nextest fails a run without tests, so `--last-failed` lists this if nothing failed.
    NothingFailed,
}

impl TrialEntry {
    pub fn new(name: String, subject: Subject) -> Self {
        Self { name, stub: None, subject, reason_to_ignore: None, is_left_out: false }
    }

    pub fn case(&self) -> Option<&Case> {
        let Subject::Case { case, .. } = &self.subject else { return None };
        Some(case)
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.subject {
            Subject::Case { case, .. } => Some(&case.document.source.path),
            Subject::BrokenFile { path, .. } => Some(path),
            Subject::Problems(_) | Subject::StaleIndex(_) | Subject::NothingFailed => None,
        }
    }

    /// Returns why the trial is not run although it is selected, if that is so.
    pub fn reason_to_skip(&self, options: &Options) -> Option<&str> {
        match options.ignored {
            _ if options.benchmarks_only => Some("not a benchmark"),
            Ignored::Skip => self.reason_to_ignore.as_deref(),
            Ignored::Include | Ignored::Only => None,
        }
    }

    /// Says whether the entry may hide scenarios that could not be read.
    pub fn is_unreadable(&self) -> bool {
        matches!(self.subject, Subject::BrokenFile { .. } | Subject::Problems(_))
    }

    pub fn stub_or_name(&self) -> &str {
        self.stub.as_deref().unwrap_or(&self.name)
    }
}
