//! The messages of a suite that cannot start, without which a merge would not miss it.

use std::path::PathBuf;

use super::describe;
use super::options::Options;
use super::project::Project;
use crate::diagnostic::Problem;
use crate::report::{Messages, Reporters};
use crate::result::{Origin, OriginKind, RunInfo, SuiteInfo, TrialInfo, TrialResult};

const TRIAL: &str = "[start-up]";

pub(super) struct FailedStart {
    path: PathBuf,
    origin: Origin,
    /// Under nextest it is that of the process's own trial, which a retry may yet pass.
    name: String,
}

impl FailedStart {
    pub fn new(path: PathBuf, options: &Options, project: &Project) -> Self {
        let own_trial = options.filters.first().filter(|_| options.is_nextest);
        let name = own_trial.map_or(TRIAL, String::as_str).to_owned();
        Self { path, origin: describe::origin(OriginKind::Run, options, project), name }
    }

    /// Fails in silence, since the process has shown `problems` and fails anyway.
    pub fn write(self, problems: &[Problem]) {
        let info = TrialInfo { name: self.name, owner: self.origin.owner(), ..TrialInfo::new(0) };
        let mut trial = TrialResult::new(info);
        trial.reject(problems.iter().cloned());
        let suite = Some(SuiteInfo::empty(self.origin));
        let run = RunInfo { trials: 1, suite, ..RunInfo::default() };
        let timing = trial.timing;
        Reporters::of(Messages::new(self.path)).replay(&run, [trial], timing).ok();
    }
}
