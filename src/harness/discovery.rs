//! Reads feature files into entries, one for each trial.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::ide_index::StaleIndex;
use crate::diagnostic::Problem;
use crate::feature::{self, FeatureFile, Roots};
use crate::plan::{Case, Criteria, UniqueNames, expand, file_prefix, lints};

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
    /// What hides an unknown number of files.
    BrokenFolders(Vec<Problem>),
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
            Subject::BrokenFolders(_) | Subject::StaleIndex(_) => None,
        }
    }

    pub fn stub_or_name(&self) -> &str {
        self.stub.as_deref().unwrap_or(&self.name)
    }
}

pub(super) struct Discovery {
    pub roots: Roots,
    pub criteria: Criteria,
    /// Of every file read so far, with its path.
    pub warnings: Vec<(PathBuf, Problem)>,
}

impl Discovery {
    pub fn all(&mut self) -> Vec<Entry> {
        let (files, mut problems) = self.roots.walk();
        let mut entries = self.read(&files);
        if entries.is_empty() && problems.is_empty() {
            problems.push(Problem::new("no feature file holds a scenario").help("add one"));
        }
        if !problems.is_empty() {
            entries.push(Entry::new("[feature folders]".into(), Subject::BrokenFolders(problems)));
        }
        entries
    }

    /// The entries of the file that a lone name points to, if it is among them.
    pub fn holding(&mut self, names: &[String]) -> Option<Vec<Entry>> {
        let [name] = names else { return None };
        let components: Vec<_> = name.split("::").collect();
        let entries = self.read(&self.roots.along(&components[..components.len() - 1]));
        entries.iter().any(|entry| entry.name == *name).then_some(entries)
    }

    fn read(&mut self, files: &[FeatureFile]) -> Vec<Entry> {
        self.warnings.clear();
        let (mut entries, mut names) = (Vec::new(), UniqueNames::default());
        let mut claim = |name| names.claim(name, |name, number| format!("{name} ({number})"));
        for file in files {
            let prefix = file_prefix(&file.relative);
            match self.cases(file) {
                Ok(cases) => {
                    let prefix = Arc::<str>::from(prefix);
                    entries.extend(cases.into_iter().map(|case| Entry {
                        name: claim(format!("{prefix}::{}", case.local_name())),
                        stub: None,
                        reason_to_ignore: self.reason_to_ignore(&case),
                        subject: Subject::Case { case, prefix: Arc::clone(&prefix) },
                    }));
                }
                Err(problem) => {
                    let name = claim(format!("{prefix}::[cannot be read]"));
                    let text = file.read().map(|source| source.text).unwrap_or_default();
                    let path = file.path.clone();
                    entries.push(Entry::new(
                        name,
                        Subject::BrokenFile { path, prefix, text, problem },
                    ));
                }
            }
        }
        entries
    }

    fn cases(&mut self, file: &FeatureFile) -> Result<Vec<Case>, Problem> {
        let document = Arc::new(feature::parse(file.read()?)?);
        let cases = expand(&document)?;
        let warnings = document.warnings.iter().cloned().chain(lints(&document, &cases));
        self.warnings.extend(warnings.map(|warning| (file.path.clone(), warning)));
        Ok(cases)
    }

    fn reason_to_ignore(&self, case: &Case) -> Option<String> {
        let left_out = || Some(format!("left out by {}", self.criteria.leaves_out(case)?));
        case.reason_to_ignore().or_else(left_out)
    }
}
