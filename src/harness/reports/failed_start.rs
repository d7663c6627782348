//! Writes the messages file of a suite that cannot start, so that a merge notices its failure.

use std::path::PathBuf;

use super::describe;
use super::paths::ReportPaths;
use crate::cli::{Mode, ReportFormat};
use crate::diagnostic::Problem;
use crate::harness::invocation::Invocation;
use crate::report::{Messages, Reporters};
use crate::result::{Origin, OriginKind, RunInfo, SuiteInfo, TrialInfo, TrialResult};

const TRIAL: &str = "[start-up]";

pub(in crate::harness) struct FailedStart {
    path: PathBuf,
    origin: Origin,
    /// Under nextest this is the name of the process's own trial, so that a retry can replace it.
    name: String,
}

impl FailedStart {
    /// Returns `None` unless the run is to write messages.
    pub fn prepare(paths: &ReportPaths, invocation: &Invocation) -> Option<Self> {
        let options = &invocation.options;
        let path = paths.get(ReportFormat::Messages).filter(|_| options.mode == Mode::Run)?;
        let own_trial = options.filters.first().filter(|_| options.host.is_nextest());
        Some(Self {
            path: path.to_owned(),
            origin: describe::origin(OriginKind::Run, invocation),
            name: own_trial.map_or(TRIAL, String::as_str).to_owned(),
        })
    }

    /// It ignores its own errors, since the process has shown `problems` and fails anyway.
    pub fn write(self, problems: &[Problem]) {
        let info = TrialInfo { name: self.name, owner: self.origin.owner(), ..TrialInfo::new(0) };
        let mut trial = TrialResult::new(info);
        trial.reject(problems.iter().cloned());
        let run = RunInfo::new(SuiteInfo::empty(self.origin), 1);
        let timing = trial.timing;
        Reporters::of(Messages::new(self.path)).replay(&run, [trial], timing).ok();
    }
}
