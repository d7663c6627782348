//! A result that lies in a messages file: the little that a merge keeps of it, and how to load it.

use std::collections::HashMap;
use std::fs::File;
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use super::read::ReadAttachment;
use super::record::MergeRecord;
use super::spool::read_range;
use crate::diagnostic::Problem;
use crate::result::{HookKind, Meta, PicklePosition, Status, TestStepResult, Timing, TrialInfo};
use crate::result::{TrialResult, Unstarted, UnstartedTrial};

/// The bytes of a file that one line takes.
pub(super) type LinePlace = Range<u64>;

/// How a trial went, from what says least about it to what is worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Severity {
    /// The selection of this run left it out, which says nothing about the trial itself.
    LeftOut,
    Ignored,
    SkippedWhileRunning,
    Passed,
    Flaky,
    NeverStarted,
    Error,
    Failed,
}

pub(crate) struct StoredResult {
    pub owner: String,
    /// The name that its suite gave it, without what an earlier merge added.
    pub name: String,
    pub file: Option<String>,
    /// As [`TrialInfo::meta`].
    pub meta: Meta,
    pub position: Option<PicklePosition>,
    /// Other trials stand for a file, or for a suite that could not start.
    pub is_scenario: bool,
    pub severity: Severity,
    pub timing: Timing,
    /// There is one for each hook of its teardown.
    pub teardown: Vec<HookPrint>,
    pub place: ResultPlace,
}

pub(crate) enum ResultPlace {
    Ended { began: Option<LinePlace>, ended: LinePlace },
    NeverEnded { began: LinePlace },
    Unstarted { message: Rc<str>, reason_to_skip: Option<String> },
}

/// It is equal for two runs of a hook of the process or the feature that differ only in time.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct HookPrint {
    pub is_global: bool,
    fingerprint: u64,
}

/// What it takes to load the results of one file.
#[derive(Default)]
pub(crate) struct ResultLoader {
    pub(super) path: PathBuf,
    /// The keys are the digests of the attachments.
    pub(super) attachments: HashMap<String, LinePlace>,
}

impl Severity {
    pub fn is_failure(self) -> bool {
        self >= Self::NeverStarted
    }

    pub fn has_passed(self) -> bool {
        matches!(self, Self::Passed | Self::Flaky)
    }

    fn of(trial: &TrialResult) -> Self {
        match trial.status {
            Status::Failed => Self::Failed,
            Status::Error => Self::Error,
            Status::Passed if trial.attempts.len() > 1 => Self::Flaky,
            Status::Passed => Self::Passed,
            Status::Skipped if trial.skip_at_run_time().is_some() => Self::SkippedWhileRunning,
            Status::Skipped if trial.info.is_left_out => Self::LeftOut,
            Status::Skipped => Self::Ignored,
        }
    }
}

impl HookPrint {
    pub fn of(result: &TestStepResult) -> Self {
        let kind = result.hook().map(|hook| hook.kind);
        let is_global = matches!(kind, Some(HookKind::BeforeAll | HookKind::AfterAll));
        Self { is_global, fingerprint: result.fingerprint() }
    }
}

impl StoredResult {
    pub(super) fn of(trial: TrialResult, place: ResultPlace) -> Self {
        let severity = Severity::of(&trial);
        let TrialResult { info, timing, teardown, .. } = trial;
        Self {
            owner: info.owner,
            name: info.name_in_suite.unwrap_or(info.name),
            file: info.file,
            meta: info.meta,
            position: info.pickle.map(|pickle| pickle.position),
            is_scenario: info.scenario.is_some(),
            severity,
            timing,
            teardown: teardown.iter().map(HookPrint::of).collect(),
            place,
        }
    }

    pub(super) fn all_of(unstarted: Unstarted, timing: Timing) -> impl Iterator<Item = Self> {
        let message = Rc::from(unstarted.message);
        unstarted.trials.into_iter().map(move |trial: UnstartedTrial| Self {
            owner: unstarted.owner.clone(),
            name: trial.name_in_suite.unwrap_or(trial.name),
            file: trial.file,
            meta: unstarted.meta.clone(),
            position: None,
            is_scenario: true,
            severity: match trial.reason_to_skip {
                None => Severity::NeverStarted,
                Some(_) if trial.is_left_out => Severity::LeftOut,
                Some(_) => Severity::Ignored,
            },
            timing,
            teardown: Vec::new(),
            place: ResultPlace::Unstarted {
                message: Rc::clone(&message),
                reason_to_skip: trial.reason_to_skip,
            },
        })
    }
}

impl ResultLoader {
    /// Returns the whole result, or an error in its place if the file has changed meanwhile.
    pub fn load(&self, stored: &StoredResult) -> TrialResult {
        let mut trial = self.try_to_load(&stored.place).unwrap_or_else(|| {
            let owner = stored.owner.clone();
            let mut trial = TrialResult::new(TrialInfo { owner, ..TrialInfo::default() });
            let message = format!("{} changed while it was merged", self.path.display());
            trial.reject([Problem::new(message).help("merge after every shard has ended")]);
            trial
        });
        trial.cut_long_texts();
        trial
    }

    fn try_to_load(&self, place: &ResultPlace) -> Option<TrialResult> {
        let mut file = File::open(&self.path).ok()?;
        let mut attachment_at = |place: &LinePlace| {
            ReadAttachment::parse(&read_range(&mut file, place).ok()?).map(|it| it.body)
        };
        let mut record_at = |place| MergeRecord::read(&attachment_at(place)?).ok()?;
        match place {
            ResultPlace::Ended { began, ended } => {
                let MergeRecord::Ended { mut trial, bodies } = record_at(ended)? else {
                    return None;
                };
                if let (None, Some(began)) = (&trial.info.pickle, began) {
                    trial.info.pickle = as_never_ended(record_at(began)?)?.info.pickle;
                }
                let mut bodies = bodies.iter();
                for attachment in trial.steps_mut().flat_map(|step| &mut step.attachments) {
                    let place = self.attachments.get(bodies.next()?)?;
                    attachment.bytes = attachment_at(place)?.bytes()?;
                }
                Some(*trial)
            }
            ResultPlace::NeverEnded { began } => {
                let mut trial = as_never_ended(record_at(began)?)?;
                let path = self.path.display();
                let help = format!("its process crashed or was killed, or {path} was copied early");
                trial.reject([Problem::new("this trial began and never ended").help(help)]);
                Some(trial)
            }
            ResultPlace::Unstarted { .. } => None,
        }
    }
}

/// Makes an error of a `Began` record.
pub(super) fn as_never_ended(record: MergeRecord) -> Option<TrialResult> {
    let MergeRecord::Began { info, start } = record else { return None };
    let timing = Timing { start, duration: Duration::ZERO };
    Some(TrialResult { timing, ..TrialResult::new(info.into_owned()) })
}
