//! Tells whether a run did anything that none before it did.

use crate::recorder::{self, PEAKS};
use crate::trace::Trace;

/// Something that a run was the first to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gain {
    /// It took this edge.
    Edge(usize),
    /// It took a known edge a number of times of a new magnitude.
    Count,
    /// It brought this measure of a comparison to this level.
    Peak(usize, u8),
}

/// All that the runs so far have done. A process should have one at a time.
pub struct Feedback {
    /// For each edge, a bit for each magnitude of count that it has had.
    magnitudes: Vec<u8>,
    /// For each edge, the runs that took it.
    runs: Vec<u32>,
    peaks: Vec<u8>,
    reached: usize,
    /// What the latest run did, new or not.
    latest: Vec<Gain>,
}

impl Default for Feedback {
    fn default() -> Self {
        let (magnitudes, runs) = (vec![0; recorder::edges()], vec![0; recorder::edges()]);
        Self { magnitudes, runs, peaks: vec![0; PEAKS], reached: 0, latest: Vec::new() }
    }
}

impl Feedback {
    /// The edges of the instrumented code.
    pub fn edges(&self) -> usize {
        self.magnitudes.len()
    }

    /// How many of those a run has taken.
    pub fn reached(&self) -> usize {
        self.reached
    }

    /// Starts a run. Its comparisons are kept if it `is_traced`, which is slower.
    pub fn start(&mut self, is_traced: bool) {
        recorder::start(is_traced);
    }

    /// Ends the run.
    pub fn stop(&mut self) -> (Vec<Gain>, Trace) {
        let (trace, mut gains) = (recorder::stop(), Vec::new());
        self.latest.clear();
        recorder::drain_edges(|edge, count| {
            // A library that is loaded during the search is left out.
            let Some(known) = self.magnitudes.get_mut(edge) else { return };
            self.latest.push(Gain::Edge(edge));
            self.runs[edge] = self.runs[edge].saturating_add(1);
            if *known == 0 {
                self.reached += 1;
                gains.push(Gain::Edge(edge));
            } else if *known & magnitude(count) == 0 {
                gains.push(Gain::Count);
            }
            *known |= magnitude(count);
        });
        recorder::drain_peaks(|slot, level| {
            self.latest.push(Gain::Peak(slot, level));
            if level > self.peaks[slot] {
                self.peaks[slot] = level;
                gains.push(Gain::Peak(slot, level));
            }
        });
        (gains, trace)
    }

    /// The edges of the latest run.
    pub fn path(&self) -> Vec<usize> {
        let edge = |gain: &Gain| if let Gain::Edge(edge) = gain { Some(*edge) } else { None };
        self.latest.iter().filter_map(edge).collect()
    }

    /// How many runs have taken the rarest edge of `path`.
    pub fn rarity(&self, path: &[usize]) -> u32 {
        path.iter().map(|edge| self.runs[*edge]).min().unwrap_or(u32::MAX)
    }

    /// Whether the latest run did as much as `gains`, counts apart.
    pub fn repeats(&self, gains: &[Gain]) -> bool {
        let is_met = |gain: &Gain, latest: &Gain| match (gain, latest) {
            (Gain::Peak(slot, level), Gain::Peak(other, now)) => slot == other && now >= level,
            _ => gain == latest,
        };
        let mut wanted = gains.iter().filter(|gain| **gain != Gain::Count);
        wanted.all(|gain| self.latest.iter().any(|latest| is_met(gain, latest)))
    }

    /// Whether `gains` hold an edge, or a peak that no later run has passed.
    pub fn leads(&self, gains: &[Gain]) -> bool {
        gains.iter().any(|gain| match *gain {
            Gain::Edge(_) => true,
            Gain::Count => false,
            Gain::Peak(slot, level) => self.peaks[slot] == level,
        })
    }
}

fn magnitude(count: u8) -> u8 {
    match count {
        0..=3 => 1 << count.saturating_sub(1),
        4..=63 => 2 << count.ilog2(),
        64.. => 1 << 7,
    }
}
