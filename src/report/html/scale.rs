//! How much the page shows of each trial, so that a large run's stays small and quick.

use super::entry::{Look, ShownTrial};
use super::markup::number;
use super::page::FAILURES_IN_FULL;
use crate::diagnostic::Problem;

const MEGABYTE: usize = 1_000_000;
/// For the entries of a large page. The rest of 15 MB is for its features' own text.
const ROOM: usize = 12 * MEGABYTE;
/// However many trials there are, this much goes to those with more to show than their steps.
const LEAST_ROOM_FOR_EVIDENCE: usize = 2 * MEGABYTE;
/// Roughly the markup around a trial's title and panel.
const FRAME: usize = 220;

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
}

/// Gives as many entries their full panels as there is room for, the gravest first.
///
/// The others keep their brief ones, or if need be none. Gives a warning that says so.
pub(super) fn fit(entries: &mut [ShownTrial]) -> Option<Problem> {
    let size = |entry: &ShownTrial| FRAME + entry.title.len() + entry.panel.len();
    let mut used: usize = entries.iter().map(size).sum();
    let mut by_gravity: Vec<_> = entries.iter_mut().collect();
    by_gravity.sort_by_key(|entry| (entry.is_quiet, entry.look));
    let mut are_cut = vec![false; by_gravity.len()];
    for (entry, is_cut) in by_gravity.iter_mut().zip(&mut are_cut).rev() {
        if used > ROOM - LEAST_ROOM_FOR_EVIDENCE && !entry.panel.is_empty() {
            used -= std::mem::take(&mut entry.panel).len();
            *is_cut = true;
        }
    }
    let mut room = ROOM.saturating_sub(used).max(LEAST_ROOM_FOR_EVIDENCE);
    for (index, (entry, is_cut)) in by_gravity.into_iter().zip(&mut are_cut).enumerate() {
        let Some(full) = entry.full_panel.take() else { continue };
        let is_also_at_top = entry.look == Look::Failed && index < FAILURES_IN_FULL;
        let growth = full.len().saturating_sub(entry.panel.len());
        let growth = growth + if is_also_at_top { full.len() } else { 0 };
        *is_cut = growth > room;
        if !*is_cut {
            room -= growth;
            entry.panel = full;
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
    use super::super::markup::html;
    use super::*;
    use crate::result::{TrialInfo, TrialResult};

    fn entry(look: Look, brief: usize, full: Option<usize>) -> ShownTrial {
        let text = |bytes: usize| html! { @{ "x".repeat(bytes) } };
        let entry = ShownTrial::of(&TrialResult::new(TrialInfo::new(0)), text(brief));
        ShownTrial { look, is_quiet: full.is_none(), full_panel: full.map(text), ..entry }
    }

    #[test]
    fn what_fits_is_shown_whole() {
        let mut entries = [entry(Look::Passed, 10, None), entry(Look::Passed, 10, Some(500))];
        assert_eq!(fit(&mut entries), None);
        assert_eq!(entries.map(|entry| entry.panel.len()), [10, 500]);
    }

    #[test]
    fn passes_make_room_for_a_failure_and_the_page_says_so() {
        let mut entries: Vec<_> = (0..12).map(|_| entry(Look::Passed, MEGABYTE, None)).collect();
        entries.push(entry(Look::Passed, 10, Some(2 * MEGABYTE)));
        entries.push(entry(Look::Failed, 10, Some(MEGABYTE)));
        assert!(fit(&mut entries).unwrap().message.ends_with("shortens 4 scenarios"));
        let sizes: Vec<_> = entries.iter().map(|entry| entry.panel.len()).collect();
        assert_eq!(sizes[8..], [MEGABYTE, 0, 0, 0, 10, MEGABYTE]);
    }
}
