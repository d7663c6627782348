//! Runs the samples of a search, and keeps those that did something new.

use std::collections::VecDeque;
use std::rc::Rc;

use gherkin_trials_coverage::{Feedback, Gain, Trace};

use super::pace::Pace;
use crate::sample::{Sample, Undrawn};

/// The search is over, since a sample has failed or the time is up.
pub(super) struct Ended;

/// The result of anything that runs samples, so that `?` leaves it when the search is over.
pub(super) type Searching<T = ()> = Result<T, Ended>;

/// What the search needs to know of a sample that has run.
#[derive(PartialEq)]
pub(super) enum Outcome {
    /// It passed, or failed in a way that is known already.
    Ran,
    Discarded,
    EndsTheSearch,
}

/// A sample with what it compared.
#[derive(Clone)]
pub(super) struct Traced {
    pub sample: Sample,
    pub trace: Rc<Trace>,
}

/// A sample that did something new.
pub(super) struct Discovery {
    pub sample: Sample,
    pub gains: Vec<Gain>,
    /// All the edges of the workspace's own code that it took.
    pub path: Vec<usize>,
}

/// All that the solver needs of the program under test.
pub(super) trait Tracer {
    fn trace(&mut self, sample: Sample) -> Searching<Traced>;

    /// Returns how many samples have run.
    fn runs(&self) -> u64;

    /// Returns a number that grows when a sample does something new.
    fn discoveries(&self) -> usize;
}

pub(super) struct Tester<'a> {
    pub feedback: Feedback,
    pub pace: &'a mut Pace,
    /// The discoveries that are not yet in the queue.
    pub discoveries: VecDeque<Discovery>,
    /// This holds the error of a generator that failed.
    pub undrawn: Option<Box<Undrawn>>,
    test: &'a mut dyn FnMut(&Sample) -> Outcome,
    has_ended: bool,
}

impl Tracer for Tester<'_> {
    fn trace(&mut self, sample: Sample) -> Searching<Traced> {
        let trace = self.keep_if_it_gains(&sample, true)?;
        Ok(Traced { sample, trace: trace.into() })
    }

    fn runs(&self) -> u64 {
        self.pace.progress.runs
    }

    fn discoveries(&self) -> usize {
        self.discoveries.len()
    }
}

impl<'a> Tester<'a> {
    pub fn new(pace: &'a mut Pace, test: &'a mut dyn FnMut(&Sample) -> Outcome) -> Self {
        let feedback = Feedback::default();
        pace.progress.edges = feedback.edges() as u64;
        Self { feedback, pace, discoveries: VecDeque::new(), undrawn: None, test, has_ended: false }
    }

    pub fn give_up(&mut self, undrawn: Box<Undrawn>) -> Searching {
        self.undrawn = Some(undrawn);
        self.has_ended = true;
        Err(Ended)
    }

    pub fn run(&mut self, sample: &Sample) -> Searching {
        self.keep_if_it_gains(sample, false).map(drop)
    }

    fn keep_if_it_gains(&mut self, sample: &Sample, is_traced: bool) -> Searching<Trace> {
        let (discovery, trace) = self.observe(sample, is_traced)?;
        if let Some(discovery) = discovery {
            self.pace.note_gain();
            self.discoveries.push_back(discovery);
        }
        Ok(trace)
    }

    /// Runs `sample` and returns what it did, without keeping it.
    pub fn observe(
        &mut self,
        sample: &Sample,
        is_traced: bool,
    ) -> Searching<(Option<Discovery>, Trace)> {
        if self.has_ended || self.pace.is_time_to_stop() {
            self.has_ended = true;
            return Err(Ended);
        }
        self.pace.progress.runs += 1;
        self.feedback.start(is_traced);
        let outcome = (self.test)(sample);
        let (gains, trace) = self.feedback.stop();
        self.has_ended = outcome == Outcome::EndsTheSearch;
        self.pace.progress.discarded += u64::from(outcome == Outcome::Discarded);
        self.pace.progress.reached = self.feedback.reached() as u64;
        if self.has_ended {
            return Err(Ended);
        }
        let is_new = !gains.is_empty();
        let discovery = || Discovery { sample: sample.clone(), gains, path: self.feedback.path() };
        Ok((is_new.then(discovery), trace))
    }
}
