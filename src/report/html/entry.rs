//! What the page keeps of a trial.

use std::time::Duration;

use super::markup::{Markup, html};
use crate::result::{FailureKind, PicklePosition, Status, TrialResult};
use crate::text::StableHash;

/// The statuses that the page counts and filters by, the gravest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Look {
    Failed,
    Flaky,
    Passed,
    Skipped,
}

impl Look {
    pub const ALL: [Self; 4] = [Self::Failed, Self::Flaky, Self::Passed, Self::Skipped];

    pub fn of(status: Status) -> Self {
        match status {
            Status::Passed => Self::Passed,
            Status::Failed | Status::Error => Self::Failed,
            Status::Skipped => Self::Skipped,
        }
    }

    pub fn class(self) -> &'static str {
        ["failed", "flaky", "passed", "skipped"][self as usize]
    }

    pub fn word(self) -> &'static str {
        ["Failed", "Flaky", "Passed", "Skipped"][self as usize]
    }
}

/// How many trials have each look.
#[derive(Clone, Copy, Default)]
pub(super) struct LookCounts([u64; 4]);

impl LookCounts {
    pub fn of<'a>(entries: impl IntoIterator<Item = &'a ShownTrial>) -> Self {
        let mut counts = Self::default();
        entries.into_iter().for_each(|entry| counts.0[entry.look as usize] += 1);
        counts
    }

    pub fn get(self, look: Look) -> u64 {
        self.0[look as usize]
    }

    pub fn total(self) -> u64 {
        self.0.iter().sum()
    }

    /// The looks that some trial has, with their counts.
    pub fn present(self) -> impl Iterator<Item = (Look, u64)> {
        Look::ALL.into_iter().zip(self.0).filter(|(_, count)| *count > 0)
    }

    pub fn gravest(self) -> Look {
        self.present().next().map_or(Look::Skipped, |(look, _)| look)
    }

    pub fn badges(self) -> Markup {
        html! {
            @for (look, count) in self.present() {
                em.{look.class()} { @super::markup::number(count) " " @look.class() }
            }
        }
    }
}

pub(super) struct ShownTrial {
    /// The same in every run, so that a link to it lasts.
    pub id: String,
    pub look: Look,
    /// More exact than its look's.
    pub word: &'static str,
    pub title: String,
    /// Its feature's title and its place.
    pub context: String,
    pub file: Option<String>,
    pub owner: String,
    pub position: Option<PicklePosition>,
    pub flags: Vec<(String, String)>,
    pub duration: Duration,
    pub is_property: bool,
    /// It passed at once or was ignored, and left no evidence.
    pub is_quiet: bool,
    /// Its steps and all else that it has to show.
    pub panel: Markup,
    /// What takes the place of a brief panel, if there is room.
    pub full_panel: Option<Markup>,
}

impl ShownTrial {
    pub fn of(trial: &TrialResult, panel: Markup) -> Self {
        let (info, (look, word)) = (&trial.info, look_and_word(trial));
        let (scenario, pickle) = (info.scenario.as_ref(), info.pickle.as_ref());
        let file = info.file.clone().unwrap_or_default();
        Self {
            id: format!("s{}", &StableHash::of([&info.owner, &info.name]).hex()[4..]),
            look,
            word,
            title: scenario.map_or(&info.name, |it| &it.heading.title).clone(),
            context: match scenario {
                Some(it) => format!("{} · {file}:{}", it.feature.title, it.heading.line),
                None => file,
            },
            file: info.file.clone(),
            owner: info.owner.clone(),
            position: pickle.map(|pickle| pickle.position),
            flags: pickle.map(|pickle| pickle.flags.clone()).unwrap_or_default(),
            duration: trial.timing.duration,
            is_property: trial.property.is_some(),
            is_quiet: is_quiet(trial),
            panel,
            full_panel: None,
        }
    }

    pub fn link(&self) -> String {
        format!("#{}", self.id)
    }

    /// Its time, if it ran.
    pub fn time(&self) -> Markup {
        html! { @if self.look != Look::Skipped { i { @super::markup::time(self.duration) } } }
    }
}

pub(super) fn is_quiet(trial: &TrialResult) -> bool {
    !trial.status.is_failure()
        && trial.attempts.len() <= 1
        && trial.property.is_none()
        && trial.warnings.is_empty()
        && !trial.steps().any(|step| step.is_notable())
}

fn look_and_word(trial: &TrialResult) -> (Look, &'static str) {
    let look = Look::of(trial.status);
    let last = trial.attempts.last().into_iter().flat_map(|attempt| &attempt.steps);
    let failure = last.filter_map(|step| step.failure.as_ref()).map(|it| it.kind).next();
    let unrun = trial.info.pickle.iter().filter(|_| trial.is_unrun());
    let steps = unrun.flat_map(|pickle| &pickle.steps);
    let has_retried_sample = trial.property.as_ref().is_some_and(|it| it.retried > 0);
    match look {
        Look::Passed if trial.is_only_checked() => (Look::Skipped, "Dry run"),
        Look::Passed if failure.is_some() => (look, "Failed as expected"),
        Look::Passed if trial.attempts.len() > 1 || has_retried_sample => (Look::Flaky, "Flaky"),
        Look::Failed if failure == Some(FailureKind::Pending) => (look, "Pending"),
        Look::Failed if steps.clone().any(|step| step.is_undefined()) => (look, "Undefined"),
        Look::Failed if steps.clone().any(|step| step.is_ambiguous()) => (look, "Ambiguous"),
        Look::Failed if trial.status == Status::Error => (look, "Error"),
        _ => (look, look.word()),
    }
}
