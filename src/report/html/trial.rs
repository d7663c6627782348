//! What the page keeps of a trial.

use std::iter::Sum;
use std::time::Duration;

use super::headline::Headline;
use super::markup::{Markup, html, link_to, number, time};
use crate::result::{FailureKind, Meta, PicklePosition, Status, TrialResult, meta_label};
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
    pub fn of<'a>(trials: impl IntoIterator<Item = &'a ShownTrial>) -> Self {
        let mut counts = Self::default();
        trials.into_iter().for_each(|trial| counts.0[trial.look as usize] += trial.count);
        counts
    }

    pub fn get(self, look: Look) -> u64 {
        self.0[look as usize]
    }

    pub fn total(self) -> u64 {
        self.0.iter().sum()
    }

    /// Returns the looks that some trial has, with their counts.
    pub fn present(self) -> impl Iterator<Item = (Look, u64)> {
        Look::ALL.into_iter().zip(self.0).filter(|(_, count)| *count > 0)
    }

    pub fn gravest(self) -> Look {
        self.present().next().map_or(Look::Skipped, |(look, _)| look)
    }

    pub fn badges(self) -> Markup {
        html! {
            @for (look, count) in self.present() {
                span.badge.{look.class()} { @number(count) " " @look.class() }
            }
        }
    }
}

impl Sum for LookCounts {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self(std::array::from_fn(|it| a.0[it] + b.0[it])))
    }
}

pub(super) struct ShownTrial {
    pub number: usize,
    /// The id is the same in every run, so that a link to it lasts.
    pub id: String,
    pub look: Look,
    /// The word on its badge, which may be more exact than its look's.
    pub word: &'static str,
    /// How many trials it stands for. Only a summary of unstarted trials stands for several.
    pub count: u64,
    pub title: String,
    pub file: Option<String>,
    pub owner: String,
    /// The `--meta` pairs in which it differs from other trials of a merge.
    pub meta: Meta,
    pub position: Option<PicklePosition>,
    pub flags: Vec<(String, String)>,
    pub duration: Duration,
    pub is_property: bool,
    pub is_left_out: bool,
    /// See [`is_quiet`].
    pub is_quiet: bool,
    /// Every failure has one.
    pub headline: Option<Box<Headline>>,
    /// Its steps, and all else that it has to show.
    pub panel: Markup,
    /// On a large page, this takes the place of a brief panel if there is room.
    pub full_panel: Option<Markup>,
}

impl ShownTrial {
    pub fn of(trial: &TrialResult, panel: Markup) -> Self {
        let info = &trial.info;
        let pickle = info.pickle.as_ref();
        let (look, word) = look_and_word(trial);
        let title = match &info.scenario {
            Some(scenario) if info.meta.is_empty() => scenario.heading.title.clone(),
            Some(scenario) => format!("{} [{}]", scenario.heading.title, meta_label(&info.meta)),
            None => info.name.clone(),
        };
        Self {
            number: info.number,
            id: format!("s{}", &StableHash::of([&info.owner, &info.name]).hex()[4..]),
            look,
            word,
            count: 1,
            title,
            file: info.file.clone(),
            owner: info.owner.clone(),
            meta: info.meta.clone(),
            position: pickle.map(|pickle| pickle.position),
            flags: pickle.map(|pickle| pickle.flags.clone()).unwrap_or_default(),
            duration: trial.timing.duration,
            is_property: trial.property.is_some(),
            is_left_out: info.is_left_out && look == Look::Skipped,
            is_quiet: is_quiet(trial),
            headline: (look == Look::Failed).then(|| Box::new(Headline::of(trial))),
            panel,
            full_panel: None,
        }
    }

    pub fn link(&self) -> String {
        format!("#{}", self.id)
    }

    /// Shows its status. It takes its colour from an element around it.
    pub fn badge(&self) -> Markup {
        html! { span.badge { @self.word } }
    }

    /// Shows its time, if it ran.
    pub fn time(&self) -> Markup {
        html! { @if self.look != Look::Skipped { i { @time(self.duration) } } }
    }

    /// Shows a failure's feature, for a reader who has followed a link and sees nothing above it.
    pub fn whereabouts(&self) -> Markup {
        let (Some(headline), Some(position)) = (&self.headline, self.position) else {
            return Markup::default();
        };
        let line = position.row.unwrap_or(position.scenario);
        html! { small.ui { @headline.feature " · " @self.file ":" @line } }
    }

    /// Shows its panel under its own title, where it is one of several trials of a scenario.
    pub fn titled_panel(&self) -> Markup {
        html! {
            div.variant.{self.look.class()} {
                @link_to(&self.id)
                p.title { span.ui { @self.title @self.whereabouts() } @self.badge() }
                @self.panel
            }
        }
    }
}

/// Whether a trial passed at once or was ignored, and left no evidence.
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
