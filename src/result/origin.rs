//! Which process wrote some results. A merge decides from this alone what is a retry of what.

use std::collections::BTreeMap;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

/// The pairs of `--meta KEY=VALUE`.
pub(crate) type Meta = BTreeMap<String, String>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub package: String,
    pub target: String,
    pub kind: OriginKind,
    /// The id of the run. All the processes that one call of nextest starts share it.
    pub run: String,
    /// The id of the CI build. All its jobs share it, and so do their later attempts.
    pub build: Option<String>,
    /// nextest's stress iteration, or 0.
    pub iteration: u32,
    /// nextest's attempt, counted from 1, or 0 if nextest did not start the process.
    pub attempt: u32,
    pub start: SystemTime,
    #[serde(default)]
    pub ci: Option<CiJob>,
    #[serde(default)]
    pub meta: Meta,
    /// The operating system and the processor, such as `linux-x86_64`.
    #[serde(default)]
    pub system: String,
    /// The filters and tags that chose the trials. It is empty if there were none.
    #[serde(default)]
    pub selection: String,
    /// With `--last-failed`, the ids of the runs whose failures this process tries again.
    #[serde(default)]
    pub retried_runs: Vec<String>,
    /// Whether the suite ran inside a `#[test]`, where nextest cannot share its trials out.
    #[serde(default)]
    pub is_inside_test: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum OriginKind {
    Run,
    DryRun,
    /// It holds the ignored trials, for which nextest starts no process, and counts the others.
    Listing {
        runnable: usize,
    },
    Merge,
}

/// What a CI system tells a job about itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct CiJob {
    /// The name of the CI system.
    pub provider: String,
    /// The job's name, which is the same in each of its attempts. It may be empty.
    pub name: String,
    pub attempt: Option<CiAttempt>,
    /// The address of the build's page.
    pub url: Option<String>,
    pub repository: Option<String>,
    pub branch: Option<String>,
    pub commit: Option<String>,
}

/// Some CI systems count the attempts at a job, and others give each a new id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum CiAttempt {
    Number(u32),
    Id(String),
}

impl Origin {
    /// Makes the origin of a process that starts now, outside nextest and CI.
    pub fn new(kind: OriginKind, run: String) -> Self {
        Self {
            package: String::new(),
            target: String::new(),
            kind,
            run,
            build: None,
            iteration: 0,
            attempt: 0,
            start: SystemTime::now(),
            ci: None,
            meta: Meta::new(),
            system: format!("{}-{}", std::env::consts::OS, std::env::consts::ARCH),
            selection: String::new(),
            retried_runs: Vec::new(),
            is_inside_test: false,
        }
    }

    /// Returns `package::target`, which tells a test target from all others in a workspace.
    pub fn owner(&self) -> String {
        let names = [self.package.as_str(), &self.target];
        names.into_iter().filter(|name| !name.is_empty()).collect::<Vec<_>>().join("::")
    }

    pub fn commit(&self) -> Option<&str> {
        self.ci.as_ref()?.commit.as_deref()
    }

    /// Returns what reports say about the whole run: `--meta`, the commit and the CI build.
    pub fn facts(&self) -> Vec<(&str, &str)> {
        let ci = self.ci.as_ref();
        let of_ci = [
            ("commit", self.commit()),
            ("branch", ci.and_then(|ci| ci.branch.as_deref())),
            ("build", self.build.as_deref()),
            ("build page", ci.and_then(|ci| ci.url.as_deref())),
        ];
        let of_ci = of_ci.into_iter().filter_map(|(name, value)| Some((name, value?)));
        let meta = self.meta.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        meta.chain(of_ci.filter(|(name, _)| !self.meta.contains_key(*name))).collect()
    }
}

/// Returns pairs as `browser=firefox, os=linux`.
pub(crate) fn meta_label(meta: &Meta) -> String {
    let pairs: Vec<_> = meta.iter().map(|(key, value)| format!("{key}={value}")).collect();
    pairs.join(", ")
}
