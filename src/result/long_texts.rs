//! Cuts texts that no reader wants whole, such as an assertion that compares two large files.
//!
//! Some readers of reports refuse such a text. libxml2 does so at 10 MB.

use super::{Conclusion, TrialResult};

/// The most bytes of one message, note or line of a log that a report shows.
const MAX_TEXT_BYTES: usize = 64 * 1024;

impl TrialResult {
    pub fn cut_long_texts(&mut self) {
        let cut = |text: &mut String| cut_middle(text, MAX_TEXT_BYTES);
        for step in self.steps_mut() {
            let message = step.failure.as_mut().map(|failure| &mut failure.message);
            let lines = [&mut step.notes, &mut step.observations, &mut step.logs, &mut step.output];
            lines.into_iter().flatten().chain(message).for_each(cut);
        }
        for attempt in &mut self.attempts {
            let lines = attempt.outside_logs.iter_mut().chain(&mut attempt.outside_output);
            lines.chain(&mut attempt.world).for_each(cut);
        }
        let problems = self.problems.iter_mut().chain(&mut self.warnings);
        problems.map(|problem| &mut problem.message).chain(&mut self.reason_to_skip).for_each(cut);
        match self.property.as_mut().map(|property| &mut property.conclusion) {
            Some(Conclusion::Falsified(found)) => {
                let others = found.others.iter_mut().map(|other| &mut other.summary);
                others.chain(&mut found.explanation).for_each(cut);
            }
            Some(Conclusion::Broken { explanation, .. }) => explanation.iter_mut().for_each(cut),
            _ => {}
        }
    }
}

/// Keeps the start and the end of `text`, within `max_bytes`, and says how much it took out.
pub(crate) fn cut_middle(text: &mut String, max_bytes: usize) {
    const ROOM_FOR_THE_NOTICE: usize = 64;
    if text.len() <= max_bytes {
        return;
    }
    let half = max_bytes.saturating_sub(ROOM_FOR_THE_NOTICE) / 2;
    let is_boundary = |at: &usize| text.is_char_boundary(*at);
    let start = (0..=half).rfind(is_boundary).unwrap_or(0);
    let end = (text.len() - half..text.len()).find(is_boundary).unwrap_or(text.len());
    *text = format!("{}\n[{} bytes are cut here]\n{}", &text[..start], end - start, &text[end..]);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn a_cut_text_fits_and_keeps_its_ends(text in "<.{0,200}>", max_bytes in 70..400_usize) {
            let mut cut = text.clone();
            cut_middle(&mut cut, max_bytes);
            prop_assert!(cut.len() <= max_bytes && cut.starts_with('<') && cut.ends_with('>'));
            prop_assert_eq!(cut == text, text.len() <= max_bytes);
        }
    }
}
