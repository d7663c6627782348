//! Events of `tracing` and `log`, kept with the step that caused them.

#[cfg(feature = "tracing")]
mod layer;
#[cfg(feature = "tracing")]
mod level;
#[cfg(feature = "tracing")]
mod owner;
#[cfg(feature = "tracing")]
mod spans;

use std::collections::VecDeque;
use std::sync::Arc;

#[cfg(feature = "tracing")]
pub use layer::tracing_layer;
#[cfg(all(feature = "tracing", feature = "__drop-in"))]
pub use owner::record_log;
#[cfg(feature = "tracing")]
pub(crate) use {layer::capture_logs, level::LogLevel};

use super::attempt_state::AttemptState;
use super::trace::Stage;

/// A longer line of a log, or of captured output, is cut.
#[cfg(any(unix, feature = "tracing"))]
pub(super) const MAX_LINE_LENGTH: usize = 2_000;

/// Returns the attempt that the calling thread or task works for, if that can be known.
pub(super) fn owner_of_this_thread() -> Option<Arc<AttemptState>> {
    #[cfg(feature = "tracing")]
    return owner::owner(spans::Owners::of_current_span());
    #[cfg(not(feature = "tracing"))]
    None
}

/// What was logged, or what was printed, during one attempt.
#[derive(Clone, Debug, Default)]
pub(crate) struct Logs {
    pub of_stages: Vec<(Stage, Lines)>,
    /// These lines are not known to be of this attempt.
    pub outside: Lines,
}

impl Logs {
    #[cfg(any(unix, feature = "tracing"))]
    pub fn of_stage(&mut self, stage: Stage) -> &mut Lines {
        let known = self.of_stages.iter().rposition(|(known, _)| *known == stage);
        let index = known.unwrap_or_else(|| {
            self.of_stages.push((stage, Lines::default()));
            self.of_stages.len() - 1
        });
        &mut self.of_stages[index].1
    }
}

/// The first and the last lines of a log, and the number of those between.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lines {
    kept: VecDeque<String>,
    left_out: u64,
}

impl Lines {
    const AT_EACH_END: usize = 100;

    pub fn push(&mut self, line: String) {
        if self.kept.len() == 2 * Self::AT_EACH_END {
            self.kept.remove(Self::AT_EACH_END);
            self.left_out += 1;
        }
        self.kept.push_back(line);
    }

    pub fn shown(&self) -> Vec<String> {
        let mut lines = Vec::from(self.kept.clone());
        if self.left_out > 0 {
            let noun = if self.left_out == 1 { "line" } else { "lines" };
            lines.insert(Self::AT_EACH_END, format!("… {} {noun} left out …", self.left_out));
        }
        lines
    }
}

impl Extend<String> for Lines {
    fn extend<T: IntoIterator<Item = String>>(&mut self, lines: T) {
        lines.into_iter().for_each(|line| self.push(line));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(count: u32) -> Vec<String> {
        let mut lines = Lines::default();
        (1..=count).for_each(|number| lines.push(number.to_string()));
        lines.shown()
    }

    #[test]
    fn both_ends_are_kept_and_the_rest_is_counted() {
        assert_eq!(shown(200)[99..=100], ["100", "101"]);
        assert_eq!(shown(201)[99..=101], ["100", "… 1 line left out …", "102"]);
        let many = shown(5000);
        assert_eq!(many[99..=101], ["100", "… 4800 lines left out …", "4901"]);
        assert_eq!((many.len(), &*many[0], &*many[200]), (201, "1", "5000"));
    }
}
