//! Hands the results of a run to the front end, in the order of the files.
//!
//! The trials run on other threads, since the caller's thread may be the only one of the steps'
//! runtime. The results come back over a channel, since a writer need not be `Send`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::thread;

use smol::channel::{self, Receiver, Sender};

use super::FrontEnd;
use super::ended::{EndedTrial, RunFacts};
use crate::cli::Options;
use crate::diagnostic::Problem;
use crate::harness::process;
use crate::harness::start::PendingRun;
use crate::harness::status::SUCCESS;
use crate::plan::Case;
use crate::report::Reporter;
use crate::result::{RunInfo, RunResult, Status, TrialResult};
use crate::select::TrialEntry;
use crate::step::{Place, Registry};

enum Message {
    TrialEnded(Box<EndedTrial>),
    /// This carries the exit status.
    RunEnded(u8),
}

/// Counts the features, rules, scenarios and steps that a run has selected.
#[derive(Clone, Copy, Default)]
#[doc(hidden)]
pub struct Census {
    pub features: usize,
    pub rules: usize,
    pub scenarios: usize,
    pub steps: usize,
    pub unreadable: usize,
}

#[doc(hidden)]
pub struct StartedRun {
    /// This is `None` if no trial runs, as in a listing.
    pub census: Option<Census>,
    pub has_failed_trial: bool,
    /// The run failed, though none of its trials did.
    pub has_failed_otherwise: bool,
    messages: Receiver<Message>,
    /// The trials that have ended before an earlier one, by their numbers.
    waiting: BTreeMap<usize, EndedTrial>,
    next_number: usize,
    /// A worker's results are for its parent process, and not for the writers of its own `main`.
    is_worker: bool,
    facts: RunFacts,
}

impl StartedRun {
    pub(super) fn new(front_end: &FrontEnd, options: &Options) -> (Forwarder, Self) {
        let (sender, messages) = channel::unbounded();
        let facts = RunFacts::new(options);
        let forwarder = Forwarder {
            sender,
            wants_passes: front_end.wants_passes,
            documents_the_suite: front_end.has_other_writer,
            cases: Arc::default(),
            census: Census::default(),
            facts: facts.clone(),
        };
        let started = Self {
            census: None,
            has_failed_otherwise: false,
            messages,
            waiting: BTreeMap::new(),
            next_number: 0,
            has_failed_trial: false,
            is_worker: options.host.assignment().is_some(),
            facts,
        };
        (forwarder, started)
    }

    pub(super) fn begin(&mut self, run: PendingRun, Forwarder { sender, census, .. }: Forwarder) {
        if run.has_trials() {
            self.census = Some(census).filter(|_| !self.is_worker);
            // A thread of smol's pool would print into the captured output of another `#[test]`.
            thread::spawn(move || sender.try_send(Message::RunEnded(run.finish())).ok());
            return;
        }
        let status = run.finish();
        if status != SUCCESS {
            // A bad option or a failed merge must fail the process, whatever the caller reads.
            process::fail_at_exit();
            self.census = Some(Census { unreadable: 1, ..Census::default() });
        }
        sender.try_send(Message::RunEnded(status)).ok();
    }

    /// Returns the next result, or `None` once the run has ended.
    ///
    /// A run that fails without a failed trial ends with a result that stands for that failure.
    pub async fn next(&mut self) -> Option<EndedTrial> {
        loop {
            if let Some(trial) = self.waiting.remove(&self.next_number) {
                self.next_number += 1;
                return Some(trial);
            }
            match self.messages.recv().await {
                Ok(Message::TrialEnded(trial)) => {
                    self.has_failed_trial |= trial.result.status.is_failure();
                    self.waiting.insert(trial.result.info.number, *trial);
                }
                Ok(Message::RunEnded(status)) => {
                    self.messages.close();
                    if status != SUCCESS && !self.has_failed_trial {
                        self.has_failed_otherwise = true;
                        self.waiting.insert(usize::MAX, EndedTrial::of_failed_run(&self.facts));
                    }
                }
                Err(_) => return self.waiting.pop_first().map(|(_, trial)| trial),
            }
        }
    }
}

/// The reporter that sends each result to a [`StartedRun`].
#[derive(Clone)]
pub(super) struct Forwarder {
    sender: Sender<Message>,
    wants_passes: bool,
    documents_the_suite: bool,
    /// The keys are the names of the trials.
    cases: Arc<HashMap<String, Case>>,
    census: Census,
    facts: RunFacts,
}

impl Forwarder {
    /// Notes the trials that are to run, and the definitions that their steps may have.
    pub fn expect(&mut self, entries: &[TrialEntry], registry: &Registry) {
        let named = |entry: &TrialEntry| Some((entry.name.clone(), entry.case()?.clone()));
        self.cases = Arc::new(entries.iter().filter_map(named).collect());
        if !self.documents_the_suite {
            return;
        }
        let place = |place: Place| (place.to_string(), place);
        self.facts.places =
            Arc::new(registry.definitions.iter().map(|it| place(it.place)).collect());
        let wanted = entries.iter().filter(|entry| !entry.is_left_out);
        let cases: Vec<_> = wanted.filter_map(TrialEntry::case).collect();
        let files = cases.iter().map(|case| &case.document.source.path);
        let rules =
            cases.iter().filter_map(|it| Some((&it.document.source.path, it.scenario().rule?)));
        self.census = Census {
            features: files.collect::<HashSet<_>>().len(),
            rules: rules.collect::<HashSet<_>>().len(),
            scenarios: cases.len(),
            steps: cases.iter().map(|case| case.scenario().steps.len()).sum(),
            unreadable: entries.iter().filter(|entry| entry.is_unreadable()).count(),
        };
    }
}

impl Reporter for Forwarder {
    fn wants_details(&self) -> bool {
        self.wants_passes
    }

    fn documents_the_suite(&self) -> bool {
        self.documents_the_suite
    }

    fn run_started(&mut self, run: &RunInfo) -> Result<(), Problem> {
        self.facts.run = Arc::new(run.clone());
        Ok(())
    }

    fn trial_ended(&mut self, trial: &TrialResult) {
        if self.wants_passes || trial.status != Status::Passed || trial.attempts.len() > 1 {
            let case = self.cases.get(&trial.info.name).cloned();
            let ended = EndedTrial { result: trial.clone(), case, facts: self.facts.clone() };
            self.sender.try_send(Message::TrialEnded(Box::new(ended))).ok();
        }
    }

    fn run_ended(&mut self, _: &RunResult) -> Result<(), Problem> {
        Ok(())
    }
}
