//! A suite's hooks as the reports that document it name them.

use super::hook::{Erased, Hooks, Registered};
use crate::plan::Case;
use crate::result::{DeclaredHook, HookInfo};

impl<Signature: Erased> Registered<Signature> {
    fn declared(&self) -> Option<DeclaredHook> {
        let tags = self.tags.as_ref().map(|it| it.text.clone()).filter(|text| !text.is_empty());
        Some(DeclaredHook { hook: self.stage.hook()?, tags })
    }

    fn for_case(&self, case: &Case) -> Option<HookInfo> {
        let applies = self.tags.as_ref().is_none_or(|tags| tags.matches(&case.tags()));
        self.stage.hook().filter(|_| applies)
    }
}

impl Hooks {
    /// By kind, then in the order of their registration.
    pub fn declared(&self) -> Vec<DeclaredHook> {
        let mut all = Vec::new();
        all.extend(self.before_all.iter().filter_map(Registered::declared));
        all.extend(self.before_feature.iter().filter_map(Registered::declared));
        all.extend(self.before_scenario.iter().filter_map(Registered::declared));
        all.extend(self.before_step.iter().filter_map(Registered::declared));
        all.extend(self.after_step.iter().filter_map(Registered::declared));
        all.extend(self.after_scenario.iter().filter_map(Registered::declared));
        all.extend(self.after_feature.iter().filter_map(Registered::declared));
        all.extend(self.after_all.iter().filter_map(Registered::declared));
        all
    }

    /// The scenario hooks that apply to `case`, in the order in which they run.
    pub fn of_case(&self, case: &Case) -> Vec<HookInfo> {
        let before = self.before_scenario.iter().filter_map(|hook| hook.for_case(case));
        let after = self.after_scenario.iter().rev().filter_map(|hook| hook.for_case(case));
        before.chain(after).collect()
    }
}
