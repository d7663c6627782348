//! What stands in for the fuzzer without the cargo feature, or on a system other than Linux.

use super::execute::Executor;
use super::options::Options;
use super::project::Project;
use super::selection::Selection;
use crate::diagnostic::Problem;
use crate::plan::Directives;
use crate::property::{Driver, PreparedProperty};
use crate::report::Reporter;
use crate::result::TrialResult;

pub(super) enum Fuzzing {}

impl Fuzzing {
    pub fn narrow(_: &mut Options) {}

    pub fn start(
        options: &mut Options,
        _: &Project,
        _: &mut Selection,
    ) -> Result<Option<Self>, Problem> {
        match options.fuzz {
            None => Ok(None),
            Some(_) if cfg!(target_os = "linux") => {
                let problem = Problem::new("`--fuzz` needs the cargo feature `fuzz`");
                Err(problem.help("add `features = [\"fuzz\"]` to the dependency in Cargo.toml"))
            }
            Some(_) => Err(Problem::new("`--fuzz` can instrument code only on Linux")),
        }
    }

    pub fn reporter(&self) -> Option<Box<dyn Reporter>> {
        match *self {}
    }

    pub fn supervise(
        &self,
        _: &Executor,
        _: &PreparedProperty,
        _: &Directives,
        _: &mut TrialResult,
    ) -> bool {
        match *self {}
    }

    pub fn work(&self, _: &Driver, _: &mut TrialResult) {
        match *self {}
    }
}
