//! Loads the trial of each verdict as a single run would have reported it.

use std::collections::{HashMap, HashSet};

use super::verdict::{ShardResult, Verdict};
use crate::report::messages::HookPrint;
use crate::report::text;
use crate::result::{AttemptResult, TestStepResult, TrialResult};

/// A run of a hook, with its test target and, unless it is a global hook, its feature file.
type HookRun<'a> = (HookPrint, &'a str, Option<&'a str>);

/// Each process ran the hooks of the process and of the feature, which a single run runs once. So
/// of the runs of a hook that went alike, the first set-up is kept, and the last teardown.
pub(super) struct TrialLoader<'a> {
    seen_set_ups: HashSet<HookRun<'a>>,
    teardowns_to_come: HashMap<HookRun<'a>, usize>,
}

impl<'a> TrialLoader<'a> {
    /// The verdicts must then be loaded in this order.
    pub fn new(verdicts: &[Verdict<'a>]) -> Self {
        let mut teardowns_to_come = HashMap::new();
        for &Verdict { decisive, .. } in verdicts {
            for &print in &decisive.stored.teardown {
                *teardowns_to_come.entry(hook_run(print, decisive)).or_default() += 1;
            }
        }
        Self { seen_set_ups: HashSet::new(), teardowns_to_come }
    }

    pub fn load(&mut self, verdict: &Verdict<'a>) -> TrialResult {
        let load = |result: &ShardResult| result.shard.loader.load(result.stored);
        let decisive = verdict.decisive;
        let mut trial = load(&decisive);
        trial.set_up.retain(|hook| {
            self.seen_set_ups.insert(hook_run(HookPrint::of(hook), decisive))
                || hook.failure.is_some()
        });
        let mut are_last = decisive.stored.teardown.iter().map(|&print| {
            let to_come = self.teardowns_to_come.entry(hook_run(print, decisive)).or_insert(1);
            *to_come -= 1;
            *to_come == 0
        });
        trial.teardown.retain(|hook| are_last.next().unwrap_or(true) || hook.failure.is_some());
        verdict.retried.iter().rev().for_each(|earlier| add_retried(load(earlier), &mut trial));
        trial
    }
}

fn hook_run(print: HookPrint, result: ShardResult<'_>) -> HookRun<'_> {
    (print, &result.stored.owner, result.stored.file.as_deref().filter(|_| !print.is_global))
}

/// Puts the attempts of an earlier process before those of `trial`.
fn add_retried(earlier: TrialResult, trial: &mut TrialResult) {
    let cause = text::cause(&earlier);
    let TrialResult { set_up, mut attempts, teardown, status, timing, .. } = earlier;
    // The last attempt of the earlier process stands for all of it, with its set-up and teardown.
    let mut last = attempts.pop().unwrap_or_else(|| AttemptResult::new(1, status, Vec::new()));
    last.status = status;
    last.steps = [set_up, last.steps, teardown].concat();
    if last.failed_steps().next().is_none() {
        last.steps.push(TestStepResult::of_runner(cause));
    }
    attempts.push(last);
    if trial.attempts.is_empty() {
        trial.attempts.push(AttemptResult::new(1, trial.status, Vec::new()));
    }
    attempts.append(&mut trial.attempts);
    attempts.iter_mut().zip(1..).for_each(|(attempt, number)| attempt.number = number);
    trial.attempts = attempts;
    trial.timing.start = timing.start;
    trial.timing.duration += timing.duration;
}
