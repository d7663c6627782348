//! Runs a property as its tags and the options ask.

use super::execute::Executor;
use super::progress::Commentary;
use super::project::Project;
use crate::plan::Directives;
use crate::property::{Driver, PreparedProperty, Record};
use crate::result::TrialResult;
use crate::run::Runner;

impl Executor {
    /// `is_alone` says that the trial's name has just been printed, with no line end.
    pub fn run_property(
        &self,
        property: &PreparedProperty,
        directives: &Directives,
        runner: &Runner,
        is_alone: bool,
        trial: &mut TrialResult,
    ) {
        let mut settings = directives.property.clone();
        settings.seed = self.options.seed.or(settings.seed);
        settings.samples = self.options.samples.unwrap_or(settings.samples);
        // A failure that is expected is nothing to come back to.
        settings.shrink &= !directives.expects_failure;
        settings.replay &= !directives.expects_failure && !self.options.no_replay;
        let Project { package, target, .. } = &self.project;
        let name = trial.info.name.clone();
        let commentary = Commentary::new(&name, settings.samples, self.terminal, is_alone);
        let on_progress = |progress| commentary.progress(progress);
        let driver = Driver {
            property,
            runner,
            settings: &settings,
            record: settings.replay.then(|| Record::of_trial(package, target, &name)),
            on_seed: &|seed| commentary.seed(seed),
            on_progress: if commentary.is_watched() { Some(&on_progress) } else { None },
        };
        driver.run(trial);
    }
}
