//! Runs a property as its tags and the options ask.

use std::sync::{Arc, OnceLock};

use super::bless::bless_counterexample;
use super::discovery::Entry;
use super::execute::Executor;
use super::progress::Commentary;
use super::project::Project;
use crate::diagnostic::Problem;
use crate::plan::{Directives, PropertySettings, Seed};
use crate::property::{Corpus, Driver, PreparedProperty, Records, Store};
use crate::result::{PropertyResult, TrialResult};
use crate::run::Runner;
use crate::sample::literals::Literals;

impl Executor {
    /// `is_alone` says that the trial's name has just been printed, with no line end.
    pub fn run_property(
        &self,
        property: &Arc<PreparedProperty>,
        directives: &Directives,
        runner: &Runner,
        is_alone: bool,
        trial: &mut TrialResult,
    ) {
        let (settings, project) = (self.property_settings(directives), &self.project);
        let name = trial.info.name.clone();
        let commentary = Commentary::new(&name, settings.samples, self.terminal, is_alone);
        let on_progress = |progress| commentary.progress(progress);
        let source = if settings.literals { literals(project) } else { None };
        let package = project.package.display().to_string();
        let driver = Driver {
            property,
            runner,
            settings: &settings,
            guide: property.guide(&self.engine.registry, source),
            corpus: Corpus::of_trial(&project.package, &project.target, &name),
            records: self.records(property, &settings, trial),
            crash_note: project.temporary_file(&[&package, &project.target, &name], "sampling"),
            on_seed: &|seed| commentary.seed(seed),
            on_suspect: &|news| commentary.suspect(news),
            on_progress: if commentary.is_watched() { Some(&on_progress) } else { None },
        };
        match &self.fuzzing {
            Some(fuzzing) => fuzzing.work(&driver, trial),
            None => driver.run(trial),
        }
        self.bless_if_asked(property, directives, trial);
    }

    pub fn bless_if_asked(
        &self,
        property: &PreparedProperty,
        directives: &Directives,
        trial: &mut TrialResult,
    ) {
        if self.options.bless && !directives.expects_failure {
            bless_counterexample(&property.case, &self.project, trial);
        }
    }

    pub fn preview_property(
        &self,
        property: &PreparedProperty,
        directives: &Directives,
    ) -> Result<PropertyResult, Problem> {
        property.preview(self.property_settings(directives).seed.unwrap_or_else(Seed::random))
    }

    /// `None` if nothing is to be replayed or stored.
    pub fn records(
        &self,
        property: &PreparedProperty,
        settings: &PropertySettings,
        trial: &mut TrialResult,
    ) -> Option<Records> {
        let open = || store(&self.project).open(&trial.info.name, property, &mut trial.warnings);
        settings.replay.then(open)
    }

    pub fn property_settings(&self, directives: &Directives) -> PropertySettings {
        let mut settings = directives.property.clone();
        settings.seed = self.options.seed.or(settings.seed);
        settings.samples = self.options.samples.unwrap_or(settings.samples);
        // A failure that is expected is nothing to come back to.
        settings.shrink &= !directives.expects_failure;
        settings.replay &= !directives.expects_failure && !self.options.no_replay;
        settings
    }
}

/// The failure records that none of `entries`, which are all of the suite's, would replay.
pub(super) fn orphan_records(entries: &[Entry], project: &Project) -> Vec<Problem> {
    // What could not be read may hold any scenario.
    if entries.iter().any(Entry::is_unreadable) {
        return Vec::new();
    }
    let trials = entries.iter().filter_map(|entry| Some((entry.name.as_str(), entry.case()?)));
    store(project).orphans(&trials.collect::<Vec<_>>())
}

fn store(project: &Project) -> Store {
    Store { package: project.package.clone(), target: project.target.clone() }
}

/// Read once, when the first property runs. `None` where the package's source is not at hand.
fn literals(project: &Project) -> Option<&'static Literals> {
    static LITERALS: OnceLock<Option<Literals>> = OnceLock::new();
    let read = || {
        let package = project.package.display().to_string();
        let cache = project.temporary_file(&[&package, &project.target], "literals");
        let is_at_hand = project.package.join("Cargo.toml").exists();
        is_at_hand.then(|| Literals::read(&project.workspace(), &cache))
    };
    LITERALS.get_or_init(read).as_ref()
}
