//! The `gherkin` types that hooks and filters are given.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use gherkin::{Feature, Rule, Scenario, Step};
use gherkin_trials::unstable::{gherkin_feature, gherkin_scenario};

/// Caches the parsed features. Each is built when it is first needed.
#[derive(Default)]
pub struct Features(Mutex<HashMap<PathBuf, Arc<Feature>>>);

/// Holds a scenario with its feature and its rule.
pub struct Branch {
    pub feature: Arc<Feature>,
    rule: Option<usize>,
    pub scenario: Scenario,
}

impl Features {
    pub fn branch(&self, of: &gherkin_trials::Scenario) -> Branch {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let feature = known.entry(of.file().into()).or_insert_with(|| gherkin_feature(of).into());
        let (scenario, rule) = gherkin_scenario(of);
        Branch { feature: Arc::clone(feature), rule, scenario }
    }
}

impl Branch {
    pub fn rule(&self) -> Option<&Rule> {
        self.rule.map(|index| &self.feature.rules[index])
    }

    /// Returns the step on `line`, and whether it is of a background.
    pub fn step_on(&self, line: usize) -> Option<(&Step, bool)> {
        let of_rule = self.rule().and_then(|rule| rule.background.as_ref());
        let shared = self.feature.background.iter().chain(of_rule).flat_map(|it| &it.steps);
        let own = self.scenario.steps.iter().map(|step| (step, false));
        shared.map(|step| (step, true)).chain(own).find(|(step, _)| step.position.line == line)
    }

    pub fn ask<T>(&self, question: impl Fn(&Feature, Option<&Rule>, &Scenario) -> T) -> T {
        question(&self.feature, self.rule(), &self.scenario)
    }
}
