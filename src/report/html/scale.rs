//! How much the page shows of each trial, so that a large run's stays small and quick.

use super::markup::{Markup, html, number};
use super::trial::{LookCounts, ShownTrial};
use crate::diagnostic::Problem;

const MEGABYTE: usize = 1_000_000;
/// The trials of a large page may take this much. The rest of 15 MB is for the features' own text.
const ROOM: usize = 12 * MEGABYTE;
/// However many trials there are, this much goes to those with more to show than their steps.
const MIN_ROOM_FOR_EVIDENCE: usize = 2 * MEGABYTE;
/// This is roughly the size of the markup around a trial's title and panel.
const FRAME: usize = 240;
pub(super) const SCENARIOS_IN_A_BATCH: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scale {
    /// All starts unfolded.
    Small,
    /// Features and passes start folded.
    Medium,
    /// Only features fold, since a browser is slow to make a `details` element.
    Large,
}

impl Scale {
    pub fn of(trials: usize) -> Self {
        match trials {
            ..=200 => Self::Small,
            201..=2_000 => Self::Medium,
            _ => Self::Large,
        }
    }

    /// Shows `items`. On a large page, more than `size` of them are folded in batches.
    ///
    /// A browser does not lay out what is folded. `content-visibility` would save as much, but it
    /// guesses the heights of what it skips, and so a link lands in the wrong place.
    pub fn in_batches<T>(
        self,
        items: &[T],
        size: usize,
        counts: impl Fn(&[T]) -> LookCounts,
        show: impl Fn(&[T]) -> Markup,
    ) -> Markup {
        if self != Self::Large || items.len() <= size {
            return show(items);
        }
        let folded = |(batch, before): (&[T], usize)| {
            let [first, last] = [before + 1, before + batch.len()].map(|it| number(it as u64));
            let badges = counts(batch).badges();
            let shown = show(batch);
            html! {
                details.batch.group { summary.ui { span { @first " to " @last } @badges } @shown }
            }
        };
        items.chunks(size).zip((0..).step_by(size)).map(folded).collect()
    }
}

/// Gives as many trials their full panels as there is room for, the gravest first.
///
/// The others keep their brief ones, or if need be none. Returns a warning that says so.
pub(super) fn fit(trials: &mut [ShownTrial]) -> Option<Problem> {
    let size = |trial: &ShownTrial| {
        FRAME + trial.title.len() + trial.whereabouts().len() + trial.panel.len()
    };
    let mut used: usize = trials.iter().map(size).sum();
    let mut by_gravity: Vec<_> = trials.iter_mut().collect();
    by_gravity.sort_by_key(|trial| (trial.is_quiet, trial.look));
    let mut are_cut = vec![false; by_gravity.len()];
    for (trial, is_cut) in by_gravity.iter_mut().zip(&mut are_cut).rev() {
        if used > ROOM - MIN_ROOM_FOR_EVIDENCE && !trial.panel.is_empty() {
            used -= std::mem::take(&mut trial.panel).len();
            *is_cut = true;
        }
    }
    let mut room = ROOM.saturating_sub(used).max(MIN_ROOM_FOR_EVIDENCE);
    for (trial, is_cut) in by_gravity.into_iter().zip(&mut are_cut) {
        let Some(full) = trial.full_panel.take() else { continue };
        let growth = full.len().saturating_sub(trial.panel.len());
        *is_cut = growth > room;
        if !*is_cut {
            room -= growth;
            trial.panel = full;
        }
    }
    let cut = are_cut.into_iter().filter(|is_cut| *is_cut).count() as u64;
    (cut > 0).then(|| {
        Problem::new(format!("to keep this page small, it shortens {} scenarios", number(cut)))
            .help("`--messages` holds everything, and so does the page of a smaller selection")
    })
}

#[cfg(test)]
mod tests {
    use super::super::trial::Look;
    use super::*;
    use crate::result::{TrialInfo, TrialResult};

    fn trial(look: Look, brief: usize, full: Option<usize>) -> ShownTrial {
        let text = |bytes: usize| html! { @{ "x".repeat(bytes) } };
        let trial = ShownTrial::of(&TrialResult::new(TrialInfo::new(0)), text(brief));
        ShownTrial { look, is_quiet: full.is_none(), full_panel: full.map(text), ..trial }
    }

    #[test]
    fn what_fits_is_shown_whole() {
        let mut trials = [trial(Look::Passed, 10, None), trial(Look::Passed, 10, Some(500))];
        assert_eq!(fit(&mut trials), None);
        assert_eq!(trials.map(|trial| trial.panel.len()), [10, 500]);
    }

    #[test]
    fn passes_make_room_for_a_failure_and_the_page_says_so() {
        let mut trials: Vec<_> = (0..12).map(|_| trial(Look::Passed, MEGABYTE, None)).collect();
        trials.push(trial(Look::Passed, 10, Some(2 * MEGABYTE)));
        trials.push(trial(Look::Failed, 10, Some(MEGABYTE)));
        assert!(fit(&mut trials).unwrap().message.ends_with("shortens 4 scenarios"));
        let sizes: Vec<_> = trials.iter().map(|trial| trial.panel.len()).collect();
        assert_eq!(sizes[8..], [MEGABYTE, 0, 0, 0, 10, MEGABYTE]);
    }
}
