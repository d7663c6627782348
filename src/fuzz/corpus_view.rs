//! A search's view of its corpus, which other processes may add to.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use gherkin_trials_coverage::{Feedback, Priority};

use super::queue::Queue;
use crate::diagnostic::Problem;
use crate::property::Corpus;
use crate::sample::{Sample, Space};

const MAX_FILES: usize = 1_000;
const BETWEEN_VISITS: Duration = Duration::from_secs(1);

pub(super) struct CorpusView {
    /// This tells of the first file that could not be written.
    pub warning: Option<Problem>,
    corpus: Corpus,
    seen: HashSet<String>,
    /// Files that no longer fit, or that do nothing that others don't.
    spare: Vec<String>,
    last_visit: Instant,
}

impl CorpusView {
    pub fn new(corpus: &Corpus) -> Self {
        Self {
            warning: None,
            corpus: corpus.clone(),
            seen: HashSet::new(),
            spare: Vec::new(),
            last_visit: Instant::now(),
        }
    }

    pub fn is_due(&self) -> bool {
        self.last_visit.elapsed() > BETWEEN_VISITS
    }

    pub fn unseen(&mut self) -> Vec<String> {
        self.last_visit = Instant::now();
        let mut files = self.corpus.files();
        files.retain(|file| self.seen.insert(file.clone()));
        files
    }

    pub fn read(&self, file: &str, space: &Space) -> Option<Sample> {
        self.corpus.read(file, space)
    }

    pub fn set_aside(&mut self, file: String) {
        self.spare.push(file);
    }

    /// Returns the name of the file, if one was written.
    pub fn store(&mut self, sample: &Sample, space: &Space) -> Option<String> {
        let written = self.corpus.write(sample, space).unwrap_or_else(|error| {
            let problem = Problem::new(format!("cannot write the corpus: {error}"));
            self.warning.get_or_insert(problem.help("the next search cannot resume from this one"));
            None
        });
        self.seen.extend(written.clone());
        written
    }

    /// Removes the spare files first, then those that others have passed, then any.
    pub fn keep_bounded(&mut self, queue: &mut Queue, feedback: &Feedback) {
        let present = self.corpus.files();
        let Some(surplus @ 1..) = present.len().checked_sub(MAX_FILES) else { return };
        let passed = queue
            .entries
            .iter_mut()
            .filter(|entry| feedback.priority(&entry.discovery.gains) == Priority::Slight);
        let passed = passed.filter_map(|entry| entry.file.take());
        let spare = std::iter::from_fn(|| self.spare.pop());
        let candidates = spare.chain(passed).chain(present);
        candidates.filter(|file| self.corpus.remove(file)).take(surplus).for_each(drop);
    }
}
