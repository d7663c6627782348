//! Runs a property as its tags and the options ask.

use std::sync::{Arc, OnceLock};

use super::discovery::Entry;
use super::execute::Executor;
use super::fuzzing::{Fuzzing, work};
use super::progress::Commentary;
use super::project::Project;
use crate::diagnostic::Problem;
use crate::plan::{Directives, PropertySettings, Seed};
use crate::property::{Driver, Journal, PreparedProperty, PropertyTrial, Store, Verdict};
use crate::result::{PropertyResult, TrialResult};
use crate::run::Runner;
use crate::sample::Literals;

impl Executor {
    /// `is_alone` says that the trial's name has just been printed, with no line end.
    pub fn run_property(
        &self,
        property: &Arc<PreparedProperty>,
        directives: &Directives,
        runner: Runner,
        is_alone: bool,
        result: &mut TrialResult,
    ) {
        let project = &self.project;
        let trial = self.property_trial(property, directives, &result.info.name, is_alone);
        let literals = if trial.settings.literals { literals(project) } else { None };
        let verdict = match &self.fuzzing {
            Some(Fuzzing::Worker(assignment)) => work(assignment, trial, runner, literals),
            _ => {
                let package = project.package.display().to_string();
                let path =
                    project.temporary_file(&[&package, &project.target, &trial.name], "journal");
                Journal::open(&path).map(|(journal, killed)| {
                    Driver::new(trial, runner, journal, literals).run(killed)
                })
            }
        };
        match verdict {
            Ok(verdict) => self.accept(verdict, property, directives, result),
            Err(error) => {
                result.reject([Problem::new(format!("cannot keep a journal of samples: {error}"))]);
            }
        }
    }

    pub fn property_trial(
        &self,
        property: &Arc<PreparedProperty>,
        directives: &Directives,
        name: &str,
        is_alone: bool,
    ) -> PropertyTrial {
        let settings = self.property_settings(directives);
        let commentary = Commentary::new(name, settings.samples, self.terminal, is_alone);
        PropertyTrial::new(
            name.to_owned(),
            Arc::clone(property),
            settings,
            Arc::clone(&self.engine),
            store(&self.project),
            Box::new(commentary),
        )
    }

    /// Makes `verdict` that of `result`, and blesses its counterexample if the options ask for it.
    pub fn accept(
        &self,
        mut verdict: Verdict,
        property: &PreparedProperty,
        directives: &Directives,
        result: &mut TrialResult,
    ) {
        if self.options.bless && !directives.expects_failure {
            verdict.bless(&property.case);
        }
        result.status = verdict.status;
        result.attempts = verdict.attempts;
        result.property = Some(verdict.result);
        result.problems.extend(verdict.problems);
        result.warnings.extend(verdict.warnings);
    }

    pub fn preview_property(
        &self,
        property: &PreparedProperty,
        directives: &Directives,
    ) -> Result<PropertyResult, Problem> {
        property.preview(self.property_settings(directives).seed.unwrap_or_else(Seed::random))
    }

    fn property_settings(&self, directives: &Directives) -> PropertySettings {
        let mut settings = directives.property.clone();
        settings.seed = self.options.seed.or(settings.seed);
        settings.samples = self.options.samples.unwrap_or(settings.samples);
        // A failure that is expected is nothing to come back to.
        settings.shrink &= !directives.expects_failure;
        settings.replay &= !directives.expects_failure && !self.options.no_replay;
        settings
    }
}

/// Warns of the failure records that none of `entries`, which are all of the suite's, would replay.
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

/// Reads the literals when the first property runs. Returns `None` without the package's source.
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
