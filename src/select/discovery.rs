//! Reads feature files into entries, one for each trial.

use std::path::PathBuf;
use std::sync::Arc;

use walkdir::WalkDir;

use super::entry::{Subject, TrialEntry};
use crate::diagnostic::Problem;
use crate::feature::{self, Document, FeatureFile, Roots};
use crate::plan::{Case, Criteria, UniqueNames, expand, file_prefix, lints};
use crate::run::{Scenario, catch};
use crate::text::one_line;

/// A suite within both of these limits is cheap enough to read only to count its trials.
const MAX_FILES_OF_SMALL_SUITE: usize = 8;
const MAX_BYTES_OF_SMALL_SUITE: u64 = 16 << 10;

pub(crate) type IgnoreIf = Box<dyn Fn(&Scenario) -> Option<String> + Send + Sync>;

/// What a suite's code says about where its scenarios are, and which of them run.
#[derive(Default)]
pub(crate) struct Sources {
    pub features: Vec<PathBuf>,
    pub criteria: Criteria,
    pub ignore_if: Vec<IgnoreIf>,
    pub ide_index: Option<PathBuf>,
}

pub(super) struct Reader<'a> {
    pub roots: Roots,
    /// A case that these leave out is listed as ignored.
    pub criteria: Criteria,
    pub ignore_if: &'a [IgnoreIf],
}

#[derive(Default)]
pub(super) struct Files {
    pub entries: Vec<TrialEntry>,
    /// Each warning comes with the path of its file.
    pub warnings: Vec<(PathBuf, Problem)>,
}

impl Reader<'_> {
    pub fn read_all(&self) -> Result<Files, Problem> {
        let (paths, mut problems) = self.roots.walk();
        let mut files = self.read(&paths)?;
        if files.entries.is_empty() && problems.is_empty() {
            problems.push(Problem::new("no feature file holds a scenario").help("add one"));
        }
        if !problems.is_empty() {
            let subject = Subject::Problems(problems);
            files.entries.push(TrialEntry::new("[feature folders]".into(), subject));
        }
        Ok(files)
    }

    /// Reads only the file that a trial's name points to. Returns `None` if the trial is not there.
    pub fn read_file_of(&self, name: &str) -> Result<Option<Files>, Problem> {
        let components: Vec<_> = name.split("::").collect();
        let files = self.read(&self.roots.along(&components[..components.len() - 1]))?;
        Ok(files.entries.iter().any(|entry| entry.name == name).then_some(files))
    }

    /// Returns the names of the trials in the files that `known` does not come from.
    pub fn names_beside(&self, known: &[TrialEntry]) -> Vec<String> {
        let is_known = |file: &FeatureFile| known.iter().any(|it| it.path() == Some(&file.path));
        let names = |file: &FeatureFile| {
            let prefix = file_prefix(&file.relative);
            match read_cases(file) {
                Ok((_, cases)) => cases.iter().map(|case| name_of_case(&prefix, case)).collect(),
                Err(_) => vec![name_of_broken_file(&prefix)],
            }
        };
        self.roots.walk().0.iter().filter(|file| !is_known(file)).flat_map(names).collect()
    }

    fn read(&self, files: &[FeatureFile]) -> Result<Files, Problem> {
        let mut read = Files::default();
        let mut names = UniqueNames::default();
        let mut claim = |name| names.claim(name, |name, number| format!("{name} ({number})"));
        for file in files {
            if let Some(warning) = file.reason_to_pass_over() {
                read.warnings.push((file.path.clone(), warning));
                continue;
            }
            let prefix = file_prefix(&file.relative);
            let (document, cases) = match read_cases(file) {
                Ok(parsed) => parsed,
                Err(problem) => {
                    let name = claim(name_of_broken_file(&prefix));
                    let text = file.read().map(|source| source.text).unwrap_or_default();
                    let subject =
                        Subject::BrokenFile { path: file.path.clone(), prefix, text, problem };
                    read.entries.push(TrialEntry::new(name, subject));
                    continue;
                }
            };
            let warnings = document.warnings.iter().cloned().chain(lints(&document, &cases));
            read.warnings.extend(warnings.map(|warning| (file.path.clone(), warning)));
            let prefix = Arc::<str>::from(prefix);
            for case in cases {
                read.entries.push(TrialEntry {
                    name: claim(name_of_case(&prefix, &case)),
                    stub: None,
                    reason_to_ignore: self.reason_to_ignore(&case)?,
                    is_left_out: self.criteria.leaves_out(&case).is_some()
                        && case.reason_to_ignore().is_none(),
                    subject: Subject::Case { case, prefix: Arc::clone(&prefix) },
                });
            }
        }
        Ok(read)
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

/// Says whether the suite under `paths` is small. It stops looking as soon as it knows otherwise.
pub(super) fn is_small_suite(paths: &[PathBuf]) -> bool {
    let mut bytes = 0;
    for (seen, entry) in paths.iter().flat_map(WalkDir::new).enumerate() {
        let Ok(entry) = entry else { return false };
        let Ok(metadata) = entry.path().metadata() else { return false };
        // A link to a folder may lead to any number of files.
        if metadata.is_dir() && entry.path_is_symlink() && entry.depth() > 0 {
            return false;
        }
        bytes += if metadata.is_file() { metadata.len() } else { 0 };
        if seen >= MAX_FILES_OF_SMALL_SUITE + paths.len() || bytes > MAX_BYTES_OF_SMALL_SUITE {
            return false;
        }
    }
    true
}

fn name_of_case(prefix: &str, case: &Case) -> String {
    format!("{prefix}::{}", case.local_name())
}

pub(super) fn name_of_broken_file(prefix: &str) -> String {
    format!("{prefix}::[cannot be read]")
}

fn read_cases(file: &FeatureFile) -> Result<(Arc<Document>, Vec<Case>), Problem> {
    let document = Arc::new(feature::parse(file.read()?)?);
    let cases = expand(&document)?;
    Ok((document, cases))
}
