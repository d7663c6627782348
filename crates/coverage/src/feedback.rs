//! Tells whether a run did anything that none before it did.

use crate::code_map::Code;
use crate::trace::Trace;
use crate::{edges, peaks, recorder};

/// Something that a run was the first to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gain {
    /// It took this edge.
    Edge(usize),
    /// It brought this measure of a comparison to this level.
    Peak(usize, u8),
    /// It took a known edge a number of times of a new magnitude.
    Count,
}

/// How much a run's gains promise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// It has only counts, and peaks that a later run has passed.
    Slight,
    /// It has a peak that still stands, or an edge in a library's code.
    Lead,
    /// It has an edge in the workspace's own code.
    NewCode,
}

/// How much of one function the runs have covered.
pub struct FunctionCoverage {
    /// The function's path, such as `shop::Till::refund`.
    pub name: String,
    /// How many edges it has, those that only a panic takes among them.
    pub edges: usize,
    /// How many of those some run has taken.
    pub reached: usize,
}

/// All that the runs so far have done. A process should have one at a time.
pub struct Feedback {
    /// For each edge, a bit for each magnitude of count that it has had.
    magnitudes: Vec<u8>,
    /// For each edge, the runs that took it.
    runs: Vec<u32>,
    /// For each slot of the `peaks` module, the highest level that it has had.
    peaks: Vec<u8>,
    /// For each edge, whose it is.
    codes: Vec<Code>,
    reached: usize,
    /// What the latest run did, new or not.
    latest: Vec<Gain>,
}

impl Default for Feedback {
    fn default() -> Self {
        let codes = edges::codes();
        Self {
            magnitudes: vec![0; codes.len()],
            runs: vec![0; codes.len()],
            codes,
            peaks: vec![0; peaks::SLOTS],
            reached: 0,
            latest: Vec::new(),
        }
    }
}

impl Feedback {
    /// Returns how many edges the instrumented code has.
    pub fn edges(&self) -> usize {
        self.magnitudes.len()
    }

    /// Returns how many edges some run has taken.
    pub fn reached(&self) -> usize {
        self.reached
    }

    /// Returns the functions of the workspace that some run has entered.
    pub fn entered_functions(&self) -> Vec<FunctionCoverage> {
        let functions = edges::own_functions().into_iter().filter_map(|(name, edges)| {
            let reached = self.magnitudes.get(edges.clone())?.iter().filter(|it| **it != 0).count();
            (reached > 0).then_some(FunctionCoverage { name, edges: edges.len(), reached })
        });
        functions.collect()
    }

    /// Says whether `gains` has more to it than edges of the workspace and peaks that were passed.
    pub fn has_standing_record(&self, gains: &[Gain]) -> bool {
        gains.iter().any(|gain| *gain == Gain::Count || self.priority(&[*gain]) == Priority::Lead)
    }

    /// Starts a run. Its comparisons are kept if it `is_traced`, which is slower.
    pub fn start(&mut self, is_traced: bool) {
        recorder::start(is_traced);
    }

    /// Ends the run, and returns what it was the first to do, and what it compared.
    pub fn stop(&mut self) -> (Vec<Gain>, Trace) {
        let trace = recorder::stop();
        let mut gains = Vec::new();
        self.latest.clear();
        edges::drain(|edge, count| {
            // A library that is loaded during the search is left out.
            let Some(known) = self.magnitudes.get_mut(edge) else { return };
            let is_new = *known == 0;
            let is_new_count = *known & magnitude(count) == 0;
            *known |= magnitude(count);
            self.reached += usize::from(is_new);
            if self.codes[edge] == Code::Plumbing {
                return;
            }
            self.latest.push(Gain::Edge(edge));
            self.runs[edge] = self.runs[edge].saturating_add(1);
            if is_new {
                gains.push(Gain::Edge(edge));
            } else if is_new_count && self.codes[edge] == Code::Own {
                gains.push(Gain::Count);
            }
        });
        peaks::drain(|slot, level| {
            self.latest.push(Gain::Peak(slot, level));
            if level > self.peaks[slot] {
                self.peaks[slot] = level;
                gains.push(Gain::Peak(slot, level));
            }
        });
        (gains, trace)
    }

    /// Returns the edges of the workspace's own code that the latest run took.
    pub fn path(&self) -> Vec<usize> {
        let edge = |gain: &Gain| if let Gain::Edge(edge) = gain { Some(*edge) } else { None };
        self.latest.iter().filter_map(edge).filter(|edge| self.codes[*edge] == Code::Own).collect()
    }

    /// Returns how many runs have taken the rarest edge of `path`.
    pub fn rarity(&self, path: &[usize]) -> u32 {
        path.iter().map(|edge| self.runs[*edge]).min().unwrap_or(u32::MAX)
    }

    /// Says whether the latest run repeated `gains`, not counting those that matter little.
    pub fn repeats(&self, gains: &[Gain]) -> bool {
        let is_met = |gain: &Gain, latest: &Gain| match (gain, latest) {
            (Gain::Peak(slot, level), Gain::Peak(other, now)) => slot == other && now >= level,
            _ => gain == latest,
        };
        let has_new_code = self.priority(gains) == Priority::NewCode;
        let mut wanted = gains.iter().filter(|gain| match gain {
            Gain::Edge(edge) => !has_new_code || self.codes[*edge] == Code::Own,
            Gain::Peak(..) => true,
            Gain::Count => false,
        });
        wanted.all(|gain| self.latest.iter().any(|latest| is_met(gain, latest)))
    }

    /// Returns the priority of the best of `gains`, as things stand now.
    pub fn priority(&self, gains: &[Gain]) -> Priority {
        let priority = |gain: &Gain| match *gain {
            Gain::Edge(edge) if self.codes[edge] == Code::Own => Priority::NewCode,
            Gain::Edge(_) => Priority::Lead,
            Gain::Peak(slot, level) if self.peaks[slot] == level => Priority::Lead,
            Gain::Peak(..) | Gain::Count => Priority::Slight,
        };
        gains.iter().map(priority).max().unwrap_or(Priority::Slight)
    }
}

/// Returns one bit for a count: 1, 2, 3, and then each doubling have their own.
fn magnitude(count: u8) -> u8 {
    match count {
        0..=3 => 1 << count.saturating_sub(1),
        4..=63 => 2 << count.ilog2(),
        64.. => 1 << 7,
    }
}
