//! A run that `gherkin-trials-cucumber` asks for, from a `main` or from inside a `#[test]`.

mod interleave;
mod runs;
mod tally;
mod terms;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread;

use self::runs::RunNumber;
pub use self::tally::{Counts, Tally};
use self::terms::Policy;
pub use self::terms::{BY_NAME, Terms};
use super::dispatch::Admission;
use super::invocation::Invocation;
use super::process;
use super::start::{Adapter, PendingRun, Settings};
use super::status::{FAILURE, SUCCESS};
use crate::cli::{Host, Options, Project};
use crate::diagnostic::Problem;
use crate::feature::Dialect;
use crate::report::{Reporters, Terminal};
use crate::run::{Engine, Scenario};
use crate::select::{Query, Selection};
use crate::sync::lock;

/// cucumber-rs has this many scenarios under way at once, unless it is told otherwise.
const DEFAULT_CONCURRENCY: usize = 64;
/// Each scenario that is under way needs threads.
const MAX_CONCURRENCY: usize = 1024;

#[doc(hidden)]
pub struct FrontEnd<'a> {
    pub features: PathBuf,
    /// The name of the suite's own world, which the engine's world wraps.
    pub world_type: &'static str,
    pub language: Option<&'a str>,
    /// This is what [`host_test`] returned.
    pub host_test: Option<String>,
    pub arguments: Vec<OsString>,
    /// Arguments that are not ours belong to the program, and are no mistake.
    pub forgives_arguments: bool,
    /// The front end has found such an argument already.
    pub leaves_arguments: bool,
    /// A mistake in an argument that the front end took for itself.
    pub mistake: Option<String>,
    pub help: &'static str,
    pub most_at_once: Option<usize>,
    pub fails_fast: bool,
    pub counts_steps: bool,
    /// Decides how each scenario runs. An error fails that scenario.
    pub terms: &'a dyn Fn(&Scenario) -> Result<Terms, String>,
}

/// Returns the name of the `#[test]` that this thread runs, if libtest has the command line.
pub fn host_test() -> Option<String> {
    // libtest gives each test a thread with the test's name.
    let name = thread::current().name().unwrap_or_default().to_owned();
    (name != "main" && !Project::current().has_own_main()).then_some(name)
}

impl FrontEnd<'_> {
    pub(crate) async fn run(self, engine: Engine, mut settings: Settings) -> Tally {
        settings.sources.features = vec![self.features.clone()];
        let (options, mistake) = self.read_options();
        let invocation = Invocation::new(options);
        let drop_in = DropIn {
            number: RunNumber::enter(&invocation),
            tally: Arc::new(Mutex::new(Tally::new(self.counts_steps))),
            front_end: self,
        };
        let mut status = SUCCESS;
        if drop_in.number.has_work(&invocation.options) {
            status = finish(PendingRun::new(engine, settings, invocation, mistake, &drop_in)).await;
        }
        let mut tally = lock(&drop_in.tally).clone();
        tally.has_failed = status != SUCCESS;
        tally
    }

    fn read_options(&self) -> (Options, Option<Problem>) {
        let host = self.host_test.clone().map_or_else(Host::of_main, Host::of_test_function);
        let (mut options, mut mistake) = Options::read(self.arguments.clone(), host.clone());
        let has_foreign_arguments =
            self.forgives_arguments && mistake.is_some() && !host.is_one_of_many_processes();
        if has_foreign_arguments || self.leaves_arguments {
            Terminal(options.color).err("note: the command line is left to the program");
            (options, mistake) = Options::read([], host);
        }
        let own_mistake = self.mistake.as_ref().map(Problem::new);
        (options, own_mistake.map(|it| it.help("`--help` lists the options")).or(mistake))
    }
}

struct DropIn<'a> {
    front_end: FrontEnd<'a>,
    number: RunNumber,
    tally: Arc<Mutex<Tally>>,
}

impl Adapter for DropIn<'_> {
    fn select(&self, query: Query, engine: &Engine) -> Result<Selection, Problem> {
        let Self { front_end, number, tally } = self;
        let options = query.options;
        let query = Query {
            language: front_end.language.and_then(Dialect::named),
            filters: number.own(&options.filters, options.exact),
            skips: number.own(&options.skips, options.exact),
            is_only_run: number.is_first() && front_end.host_test.is_none(),
            failed_before: number.own(&query.failed_before, true),
            ..query
        };
        let mut discovered = query.discover()?;
        let policy = Policy { terms: front_end.terms, most_at_once: front_end.most_at_once };
        let applied = policy.apply(&mut discovered.entries, &engine.registry, &query);
        lock(tally).expect_undefined(applied.undefined.iter().map(|name| number.name_of(name)));
        discovered.misses.extend(applied.miss);
        let mut selection = discovered.filter(&query)?;
        runs::put_off(&mut selection.misses, options);
        selection.settle_warnings(options);
        selection.entries.iter_mut().for_each(|entry| entry.name = number.name_of(&entry.name));
        selection.vanished.iter_mut().for_each(|name| *name = number.name_of(name));
        Ok(selection)
    }

    fn threads(&self, options: &Options) -> Option<usize> {
        // `RUST_TEST_THREADS` is meant for libtest, and cucumber-rs does not read it.
        let typed = options.threads.filter(|_| options.are_threads_from_flag);
        let limit = typed.into_iter().chain(self.front_end.most_at_once).min();
        Some(limit.unwrap_or(DEFAULT_CONCURRENCY).clamp(1, MAX_CONCURRENCY))
    }

    /// Scenarios take turns, unless `--test-threads` asks for threads that run in parallel.
    fn admission(&self, options: &Options) -> Option<Admission> {
        (!options.are_threads_from_flag).then(interleave::admission)
    }

    fn fails_fast(&self) -> bool {
        self.front_end.fails_fast
    }

    fn add_reporters(&self, reporters: &mut Reporters) {
        reporters.add(Arc::clone(&self.tally));
    }

    fn help(&self) -> &str {
        self.front_end.help
    }
}

/// Runs the trials elsewhere, since the caller's thread may be the only one of the steps' runtime.
async fn finish(run: PendingRun) -> u8 {
    if !run.has_trials() {
        let status = run.finish();
        // A bad option or a failed merge is in none of the counts that the caller may read.
        if status != SUCCESS {
            process::fail_at_exit();
        }
        return status;
    }
    let (ended, status) = smol::channel::bounded(1);
    // A thread of smol's pool would print into the captured output of another `#[test]`.
    thread::spawn(move || ended.try_send(run.finish()));
    status.recv().await.unwrap_or(FAILURE)
}
