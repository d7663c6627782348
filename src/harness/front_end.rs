//! A run that `gherkin-trials-cucumber` asks for, from a `main` or from inside a `#[test]`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread;

use super::options::Options;
use super::project::Project;
use super::tally::Tally;
use super::terms::{Policy, Terms};
use super::{PendingRun, SUCCESS, Settings, exit_guard, runs};
use crate::diagnostic::Problem;
use crate::feature::Dialect;
use crate::report::Terminal;
use crate::run::{Engine, Scenario};
use crate::sync::lock;

const AT_ONCE: usize = 64;
/// Each scenario that is under way has a thread.
const MOST_AT_ONCE: usize = 1024;

#[doc(hidden)]
pub struct FrontEnd<'a> {
    pub features: PathBuf,
    pub language: Option<&'a str>,
    /// What [`host_test`] gave.
    pub host_test: Option<String>,
    pub arguments: Vec<OsString>,
    /// Arguments that are not ours are the program's own, and no mistake.
    pub forgives_arguments: bool,
    /// The front end has found such an argument already.
    pub leaves_arguments: bool,
    /// In an argument that the front end took for itself.
    pub mistake: Option<String>,
    pub help: &'static str,
    pub most_at_once: Option<usize>,
    pub fails_fast: bool,
    pub counts_steps: bool,
    /// An error fails the scenario.
    pub terms: &'a dyn Fn(&Scenario) -> Result<Terms, String>,
}

/// The name of the `#[test]` that this thread belongs to, if libtest has the command line.
pub fn host_test() -> Option<String> {
    // libtest gives each test a thread of its name.
    let name = thread::current().name().unwrap_or_default().to_owned();
    (name != "main" && !Project::current().has_own_main()).then_some(name)
}

impl FrontEnd<'_> {
    pub(crate) async fn run(self, engine: Engine, settings: Settings) -> Tally {
        let tally = Arc::new(Mutex::new(Tally::new(self.counts_steps)));
        let settings = Settings {
            features: vec![self.features.clone()],
            language: self.language.and_then(Dialect::named),
            help: self.help,
            tally: Some(Arc::clone(&tally)),
            ..settings
        };
        let (mut options, mistake) = self.options();
        let is_wanted = options.host_test.is_some() || runs::enter(&mut options);
        let status = if is_wanted {
            let policy = Policy { terms: self.terms, most_at_once: self.most_at_once };
            finish(PendingRun::new(engine, settings, options, mistake, Some(policy))).await
        } else {
            SUCCESS
        };
        let mut tally = lock(&tally).clone();
        tally.has_failed = status != SUCCESS;
        tally
    }

    fn options(&self) -> (Options, Option<Problem>) {
        let (mut options, mut mistake) = Options::read(self.arguments.clone());
        let is_foreign = self.forgives_arguments && mistake.is_some() && !options.is_nextest;
        if is_foreign || self.leaves_arguments {
            Terminal(options.color).err("note: the command line is left to the program");
            (options, mistake) = Options::read([]);
        }
        // `--test-threads` asks for threads that run side by side. Its variable is for libtest.
        let is_flag = |it: &OsString| it.to_string_lossy().starts_with("--test-threads");
        options.shares_baton = !self.arguments.iter().any(is_flag);
        let threads = options.threads.filter(|_| !options.shares_baton);
        let most = threads.into_iter().chain(self.most_at_once).min().unwrap_or(AT_ONCE);
        options.threads = Some(most.clamp(1, MOST_AT_ONCE));
        options.fail_fast |= self.fails_fast;
        options.host_test.clone_from(&self.host_test);
        let own_mistake = self.mistake.as_ref().map(Problem::new);
        (options, own_mistake.map(|it| it.help("`--help` lists the options")).or(mistake))
    }
}

/// The caller's thread may be the only one of the runtime that the steps need.
async fn finish(run: PendingRun) -> u8 {
    if !run.has_trials() {
        let status = run.finish();
        // A bad option or a failed merge is in none of the counts that the caller may read.
        if status != SUCCESS {
            exit_guard::fail_at_exit();
        }
        return status;
    }
    let (ended, status) = smol::channel::bounded(1);
    // Not smol's pool, whose threads would print into the output of another `#[test]`.
    thread::spawn(move || ended.try_send(run.finish()));
    status.recv().await.unwrap_or(super::FAILURE)
}
