//! What a failure record says of the trial that it was stored for.

use serde::{Deserialize, Serialize};

use crate::plan::Case;
use crate::text::one_line;

/// Identifies the trial that a record was stored for. Records of release 0.1 have only
/// `scenario_id`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Owner {
    /// The test target, `::`, and the trial's name.
    pub scenario_id: String,
    /// The path under the package.
    #[serde(default)]
    pub feature_file: Option<String>,
    /// The scenario's own [labels](Case::labels).
    #[serde(default)]
    pub tags: Option<Vec<String>>,
    /// Releases before 0.3 did not write this.
    #[serde(default)]
    name_parts: Option<NameParts>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct NameParts {
    /// The [name](Case::local_name) without its file, and without the number of a repeated name.
    local_name: String,
    /// The flags of the variant, as in `a=1, b=2`.
    flags: String,
}

/// What a record says of the name of its trial.
pub(super) struct StoredName {
    pub target: String,
    pub trial: String,
    /// If `main` runs several suites, this is the number of the run, from 1.
    pub run: usize,
    /// The trial's local name, which in an older record still has the file's prefix.
    local_name: String,
    flags: String,
}

impl Owner {
    pub fn new(scenario_id: String, feature_file: String, case: &Case) -> Self {
        Self {
            scenario_id,
            feature_file: Some(feature_file),
            tags: Some(case.labels()),
            name_parts: Some(NameParts { local_name: case.local_name(), flags: flags(case) }),
        }
    }

    pub fn name(&self) -> StoredName {
        let (target, trial) = self.scenario_id.split_once("::").unwrap_or(("", &self.scenario_id));
        let run = run_of(trial);
        let NameParts { local_name, flags } =
            self.name_parts.clone().unwrap_or_else(|| NameParts::of_older_record(trial));
        StoredName { target: target.to_owned(), trial: trial.to_owned(), run, local_name, flags }
    }
}

impl NameParts {
    /// Reads the name in an older record: `file::title [property] [flags] (2) [run 2]`.
    fn of_older_record(trial: &str) -> Self {
        let name = without_number(trial, " [run ", ']').map_or(trial, |(name, _)| name);
        let name = without_number(name, " (", ')').map_or(name, |(name, _)| name);
        let flags = name.rsplit_once(" [property] [").and_then(|(_, it)| it.strip_suffix(']'));
        Self { local_name: name.to_owned(), flags: flags.unwrap_or_default().to_owned() }
    }
}

impl StoredName {
    pub fn ends_in(&self, local_name: &str) -> bool {
        let prefix = self.local_name.strip_suffix(local_name);
        prefix.is_some_and(|prefix| prefix.is_empty() || prefix.ends_with("::"))
    }

    pub fn has_flags_of(&self, case: &Case) -> bool {
        self.flags == flags(case)
    }
}

fn flags(case: &Case) -> String {
    let pairs: Vec<_> = case.flags.iter().map(|(key, value)| format!("{key}={value}")).collect();
    one_line(&pairs.join(", "))
}

/// Returns the number of the run that a property's trial belongs to, if `main` has several, or 1.
///
/// The name of a later run's trial ends in ` [run 2]`, where no title or flag can stand.
pub(super) fn run_of(trial: &str) -> usize {
    without_number(trial, " [run ", ']').map_or(1, |(_, run)| run)
}

fn without_number<'a>(name: &'a str, opening: &str, closing: char) -> Option<(&'a str, usize)> {
    let (rest, number) = name.strip_suffix(closing)?.rsplit_once(opening)?;
    Some((rest, number.parse().ok()?))
}
