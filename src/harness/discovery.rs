//! Reads feature files into entries, one for each trial.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::ide_index::StaleIndex;
use crate::diagnostic::Problem;
use crate::feature::{self, Document, FeatureFile, Roots};
use crate::plan::{Case, Criteria, UniqueNames, expand, file_prefix, lints};
use crate::run::{Scenario, catch};
use crate::text::one_line;

/// A suite of at most this many files and bytes is read whole for its count of trials.
const SMALL_SUITE: (usize, u64) = (8, 16 << 10);

pub(crate) type IgnoreIf = Box<dyn Fn(&Scenario) -> Option<String> + Send + Sync>;

pub(super) struct Entry {
    pub name: String,
    /// Its path in the IDE index, if the suite has one.
    pub stub: Option<String>,
    pub subject: Subject,
    pub reason_to_ignore: Option<String>,
}

pub(super) enum Subject {
    Case {
        case: Case,
        prefix: Arc<str>,
    },
    /// A file whose scenarios cannot be told, though its `text` may be known.
    BrokenFile {
        path: PathBuf,
        prefix: String,
        text: String,
        problem: Problem,
    },
    /// What hides an unknown number of files, or the warnings that `--strict` makes failures.
    Problems(Vec<Problem>),
    StaleIndex(StaleIndex),
}

impl Entry {
    pub fn new(name: String, subject: Subject) -> Self {
        Self { name, stub: None, subject, reason_to_ignore: None }
    }

    pub fn case(&self) -> Option<&Case> {
        let Subject::Case { case, .. } = &self.subject else { return None };
        Some(case)
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.subject {
            Subject::Case { case, .. } => Some(&case.document.source.path),
            Subject::BrokenFile { path, .. } => Some(path),
            Subject::Problems(_) | Subject::StaleIndex(_) => None,
        }
    }

    pub fn is_unreadable(&self) -> bool {
        matches!(self.subject, Subject::BrokenFile { .. } | Subject::Problems(_))
    }

    pub fn stub_or_name(&self) -> &str {
        self.stub.as_deref().unwrap_or(&self.name)
    }
}

pub(super) struct Discovery<'a> {
    roots: Roots,
    pub criteria: Criteria,
    ignore_if: &'a [IgnoreIf],
    /// Of the files that were read last, with their paths.
    pub warnings: Vec<(PathBuf, Problem)>,
}

impl<'a> Discovery<'a> {
    pub fn new(roots: Roots, criteria: Criteria, ignore_if: &'a [IgnoreIf]) -> Self {
        Self { roots, criteria, ignore_if, warnings: Vec::new() }
    }

    pub fn all(&mut self) -> Result<Vec<Entry>, Problem> {
        let (files, mut problems) = self.roots.walk();
        let mut entries = self.read(&files)?;
        if entries.is_empty() && problems.is_empty() {
            problems.push(Problem::new("no feature file holds a scenario").help("add one"));
        }
        if !problems.is_empty() {
            entries.push(Entry::new("[feature folders]".into(), Subject::Problems(problems)));
        }
        Ok(entries)
    }

    /// The entries of the file that a lone name points to, if it is among them.
    pub fn holding(&mut self, names: &[String]) -> Result<Option<Vec<Entry>>, Problem> {
        let [name] = names else { return Ok(None) };
        let components: Vec<_> = name.split("::").collect();
        let entries = self.read(&self.roots.along(&components[..components.len() - 1]))?;
        Ok(entries.iter().any(|entry| entry.name == *name).then_some(entries))
    }

    /// The number of trials under `paths`, unless that would make one trial pay for many.
    pub fn count_if_small(&self, paths: &[PathBuf]) -> Option<usize> {
        let (mut files, mut bytes) = (0, 0);
        for entry in paths.iter().flat_map(WalkDir::new) {
            // A link to a folder may lead to any number of files.
            let entry = entry.ok()?;
            let metadata = entry.path().metadata().ok()?;
            if metadata.is_dir() && entry.path_is_symlink() && entry.depth() > 0 {
                return None;
            }
            files += 1;
            bytes += if metadata.is_file() { metadata.len() } else { 0 };
            if files > SMALL_SUITE.0 + paths.len() || bytes > SMALL_SUITE.1 {
                return None;
            }
        }
        let trials = |file: &FeatureFile| read_cases(file).map_or(1, |(_, cases)| cases.len());
        Some(self.roots.walk().0.iter().map(trials).sum())
    }

    fn read(&mut self, files: &[FeatureFile]) -> Result<Vec<Entry>, Problem> {
        self.warnings.clear();
        let (mut entries, mut names) = (Vec::new(), UniqueNames::default());
        let mut claim = |name| names.claim(name, |name, number| format!("{name} ({number})"));
        for file in files {
            let prefix = file_prefix(&file.relative);
            let (document, cases) = match read_cases(file) {
                Ok(read) => read,
                Err(problem) => {
                    let name = claim(format!("{prefix}::[cannot be read]"));
                    let text = file.read().map(|source| source.text).unwrap_or_default();
                    let subject =
                        Subject::BrokenFile { path: file.path.clone(), prefix, text, problem };
                    entries.push(Entry::new(name, subject));
                    continue;
                }
            };
            let warnings = document.warnings.iter().cloned().chain(lints(&document, &cases));
            self.warnings.extend(warnings.map(|warning| (file.path.clone(), warning)));
            let prefix = Arc::<str>::from(prefix);
            for case in cases {
                entries.push(Entry {
                    name: claim(format!("{prefix}::{}", case.local_name())),
                    stub: None,
                    reason_to_ignore: self.reason_to_ignore(&case)?,
                    subject: Subject::Case { case, prefix: Arc::clone(&prefix) },
                });
            }
        }
        Ok(entries)
    }

    fn reason_to_ignore(&self, case: &Case) -> Result<Option<String>, Problem> {
        let left_out = || Some(format!("left out by {}", self.criteria.leaves_out(case)?));
        let reason = case.reason_to_ignore().or_else(left_out);
        if reason.is_some() || self.ignore_if.is_empty() {
            return Ok(reason);
        }
        let scenario = Scenario::for_listing(case);
        let reason = catch(false, || Ok(self.ignore_if.iter().find_map(|ask| ask(&scenario))));
        let reason = reason.map_err(|failure| {
            let message = format!("`ignore_if` failed for this scenario: {}", failure.summary());
            case.document.source.problem(case.line(), message).help("return a reason, or `None`")
        })?;
        Ok(reason.map(|reason| one_line(&reason)))
    }
}

fn read_cases(file: &FeatureFile) -> Result<(Arc<Document>, Vec<Case>), Problem> {
    let document = Arc::new(feature::parse(file.read()?)?);
    let cases = expand(&document)?;
    Ok((document, cases))
}
