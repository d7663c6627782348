//! Tracks one worker's view of the corpus on disk, to which other processes may add files.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::time::{Duration, Instant};

use gherkin_trials_coverage::{Feedback, Priority};

use super::queue::{Queue, QueueEntry};
use crate::diagnostic::Problem;
use crate::property::Corpus;
use crate::sample::{Sample, Space};

const MAX_FILES: usize = 1_000;
const BETWEEN_VISITS: Duration = Duration::from_secs(1);

pub(super) struct CorpusView {
    /// This describes the first write that failed.
    pub warning: Option<Problem>,
    corpus: Corpus,
    seen: HashSet<String>,
    /// These files no longer fit the generators. They are kept in case the generators change back.
    unfit: Vec<String>,
    /// These files added no coverage to those that ran before them.
    redundant: Vec<String>,
    may_prune: bool,
    last_visit: Instant,
}

impl CorpusView {
    pub fn new(corpus: &Corpus, may_prune: bool) -> Self {
        Self {
            warning: None,
            corpus: corpus.clone(),
            seen: HashSet::new(),
            unfit: Vec::new(),
            redundant: Vec::new(),
            may_prune,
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

    /// Returns `None` if the file does not fit the generators.
    pub fn read(&mut self, file: &str, space: &Space) -> Option<Sample> {
        let sample = self.corpus.read(file, space);
        self.unfit.extend(sample.is_none().then(|| file.to_owned()));
        sample
    }

    pub fn note_redundant(&mut self, file: String) {
        self.redundant.push(file);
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

    /// Removes the files of the entries that others make redundant.
    ///
    /// An entry is needed if it has a gain that coverage of edges does not show, such as a hit
    /// count or the closest operands so far, or if it takes an edge that no needed entry takes.
    /// This is a greedy set cover, so entries with the longest paths are considered first.
    pub fn prune(&mut self, queue: &mut Queue, feedback: &Feedback) {
        if !self.may_prune {
            return;
        }
        let mut entries: Vec<_> = queue.entries.iter_mut().filter(|it| it.file.is_some()).collect();
        let holds_a_record =
            |entry: &QueueEntry| feedback.has_standing_record(&entry.discovery.gains);
        entries.sort_by_cached_key(|it| (!holds_a_record(it), Reverse(it.discovery.path.len())));
        let mut covered = HashSet::new();
        for entry in entries {
            let known = covered.len();
            covered.extend(entry.discovery.path.iter().copied());
            if covered.len() == known && !holds_a_record(entry) {
                self.redundant.extend(entry.file.take());
            }
        }
        let is_in_use =
            |file: &String| queue.entries.iter().any(|it| it.file.as_ref() == Some(file));
        for file in self.redundant.drain(..).filter(|file| !is_in_use(file)) {
            self.corpus.remove(&file);
        }
    }

    /// Removes files down to [`MAX_FILES`]: unfit and redundant ones first, then low-priority ones.
    pub fn keep_bounded(&mut self, queue: &mut Queue, feedback: &Feedback) {
        let present = self.corpus.files();
        let Some(surplus @ 1..) = present.len().checked_sub(MAX_FILES) else { return };
        let passed = queue
            .entries
            .iter_mut()
            .filter(|entry| feedback.priority(&entry.discovery.gains) == Priority::Slight);
        let passed = passed.filter_map(|entry| entry.file.take());
        let spare = std::iter::from_fn(|| self.unfit.pop().or_else(|| self.redundant.pop()));
        let candidates = spare.chain(passed).chain(present);
        candidates.filter(|file| self.corpus.remove(file)).take(surplus).for_each(drop);
    }
}
