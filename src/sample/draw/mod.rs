//! Draws samples. A third of them are uniform, and the rest are biased toward likely bugs.
//!
//! Uniform values almost never hit a bound, a constant of the source code (a *hint*), or two equal
//! columns, and those are where programs go wrong. A *leaning* is a small function that draws one
//! such kind of value, and each file here lists its leanings in weighted tables. A bug often needs
//! several special values at once, so the leanings are not chosen independently: the index of a
//! sample gives it a [`Theme`], which all of its values share. Themes rotate, so that even a short
//! run has each, and sizes grow over the run, so that the first failure tends to be small.
//!
//! A sample depends only on its [`SampleId`] and on the [`Guide`]. All that changes while it is
//! drawn lives in a [`Chooser`] and a [`Composer`], which are made for that one sample. So any
//! thread can draw any sample, in any order.

mod bytes;
mod chooser;
mod collections;
mod commands;
mod composer;
mod floats;
mod ints;
mod lists;
mod long;
mod mutate;
mod numbers;
mod numerals;
mod relations;
mod splices;
mod texts;
mod themes;
mod tour;
mod trees;

use std::sync::Arc;

use self::chooser::{Chooser, Progress};
use self::composer::{Composer, MAX_REDRAWS_OF_A_ROW, MAX_RETRIES};
use self::themes::{Schedule, Theme, Turn};
use self::tour::Tour;
use super::domain::{Domain, Sample, Value};
use super::hints::Hints;
use super::rng::Rng;
use super::space::Space;
use super::strategies::Strategies;

/// A sample in which a range is empty is drawn again, up to this many times.
const MAX_REDRAWS: u32 = 1_000;

/// Names one sample of one run.
#[derive(Clone, Copy)]
pub(crate) struct SampleId {
    pub seed: u64,
    pub index: u64,
    /// The run is to have this many samples, over which the sizes grow.
    pub samples: u64,
}

impl SampleId {
    /// Returns ten samples that show the range of a space: one with every number at its least,
    /// one with every number at its greatest, and some between.
    pub fn probes() -> impl Iterator<Item = Self> {
        let at_bounds = [Theme::Least, Theme::Greatest].into_iter();
        let at_bounds = at_bounds.flat_map(|theme| theme.indexes().take(1));
        at_bounds.chain(0..8).map(|index| Self { seed: 0, index, samples: 10 })
    }

    /// Returns three early samples of a default run, which are short enough to read.
    pub fn previews(seed: u64) -> impl Iterator<Item = Self> {
        let indexes = Theme::Plain.indexes().take(2).chain(Theme::Related.indexes().take(1));
        indexes.map(move |index| Self { seed, index, samples: 100 })
    }
}

/// Holds what biases the drawing apart from the generators: hints, example rows and the corpus.
#[derive(Clone, Default)]
pub(crate) struct Guide {
    /// These hints come from the scenario itself, its steps, and the code that those call.
    pub near: Arc<Hints>,
    /// These hints come from the rest of the source.
    pub far: Arc<Hints>,
    /// These handwritten rows are tried as they are, and then mutated. A missing value is drawn.
    pub starts: Vec<Vec<Option<Value>>>,
    /// These are some of the samples that fuzzing has kept.
    pub corpus: Arc<[Sample]>,
}

impl Guide {
    /// One sample in this many comes from the corpus.
    pub const SAMPLES_FOR_AN_ENTRY: usize = themes::samples_for_a_turn(Theme::Corpus);
}

/// Describes why no value could be drawn for a column.
#[derive(Debug)]
pub(crate) struct Undrawn {
    pub column: usize,
    pub cause: Obstacle,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Obstacle {
    /// The columns that it depends on left its range empty.
    EmptyRange,
    /// Its `except` left out every value that was drawn.
    AllExcluded,
    /// Its unique list did not get as many different items as it needs.
    TooFewDistinct,
    /// It grew past the limits of a column.
    TooLarge,
    /// A user's strategy failed with this message.
    Strategy(String),
}

impl Undrawn {
    /// Says whether another draw might do better.
    fn is_by_chance(&self) -> bool {
        !matches!(self.cause, Obstacle::Strategy(_) | Obstacle::TooLarge)
    }
}

type Drawing<T> = Result<T, Box<Undrawn>>;

/// Draws the samples of one space on one thread.
pub(crate) struct Sampler<'a> {
    pub space: &'a Space,
    pub guide: Guide,
    /// [`draw`](Self::draw) seeds this anew, and the edits of a search go on from there.
    pub rng: Rng,
    /// This says how often the last sample was drawn again, and for which column last.
    pub redraws: (u32, usize),
    pub(super) strategies: Strategies,
    schedule: Schedule,
}

impl<'a> Sampler<'a> {
    pub fn new(space: &'a Space, guide: Guide) -> Self {
        let strategies = Strategies::default();
        let schedule = Schedule::new(space, &guide);
        Self { space, guide, rng: Rng::new(0, 0), redraws: (0, 0), strategies, schedule }
    }

    pub fn draw(&mut self, id: SampleId) -> Drawing<Sample> {
        self.rng = Rng::new(id.seed, id.index);
        self.redraws = (0, 0);
        // Discards push the index past `samples`. Sizes then restart, in case only small ones are
        // valid.
        let mut progress = Progress { done: id.index % id.samples + 1, all: id.samples };
        let mut turn = self.schedule.turn(id.index);
        if turn.theme == Theme::Corpus {
            return Ok(self.of_corpus(turn.ordinal));
        }
        let mut retries_left = MAX_RETRIES;
        loop {
            match self.attempt(turn, id.seed, progress, &mut retries_left) {
                // Many copies of a long value are too large, where those of a short one are not.
                Err(undrawn)
                    if undrawn.cause == Obstacle::TooLarge && turn.theme == Theme::Long => {}
                Err(undrawn)
                    if undrawn.is_by_chance()
                        && self.redraws.0 < MAX_REDRAWS
                        && retries_left > 0 =>
                {
                    self.redraws = (self.redraws.0 + 1, undrawn.column);
                }
                drawn => return drawn,
            }
            if turn.theme != Theme::Plain || self.redraws.0 > MAX_REDRAWS_OF_A_ROW {
                turn.theme = Theme::Mixed;
            }
            // Perhaps only a longer list can fit.
            progress.done = progress.done.saturating_mul(2).min(progress.all);
        }
    }

    fn attempt(
        &mut self,
        turn: Turn,
        seed: u64,
        progress: Progress,
        retries_left: &mut u32,
    ) -> Drawing<Sample> {
        let space = self.space;
        let mut composer = self.composer(turn.theme, progress);
        composer.retries_left = *retries_left;
        if turn.theme == Theme::Special {
            composer.chooser.tour = Some(Tour::new(turn.ordinal, seed, space.numbers));
        }
        let sample = composer.sample(turn.ordinal);
        *retries_left = composer.retries_left;
        let mut sample = sample?;
        let column = composer.chooser.column;
        match turn.theme {
            Theme::Plain => return Ok(sample),
            Theme::Related => relations::relate(&mut composer.chooser, space, &mut sample),
            Theme::Start => sample = self.started(turn.ordinal, sample),
            _ => {}
        }
        if space.has_dependencies && !space.fit(&mut sample) {
            return Err(Box::new(Undrawn { column, cause: Obstacle::EmptyRange }));
        }
        Ok(sample)
    }

    fn composer(&mut self, theme: Theme, progress: Progress) -> Composer<'_, 'a> {
        let chooser = Chooser::new(&mut self.rng, &self.guide, theme, progress);
        Composer::new(self.space, chooser, &mut self.strategies)
    }

    /// Returns each corpus entry once unchanged, and mutants of them after that.
    fn of_corpus(&mut self, ordinal: usize) -> Sample {
        let corpus = Arc::clone(&self.guide.corpus);
        match corpus.get(ordinal) {
            Some(entry) => entry.clone(),
            None => self.mutate(&corpus[ordinal % corpus.len()]),
        }
    }

    /// Returns a handwritten row, with `drawn` values for the cells that it lacks. Each row is
    /// returned once unchanged, on an even turn. All other turns return a mutant of one.
    fn started(&mut self, ordinal: usize, drawn: Sample) -> Sample {
        let count = self.guide.starts.len();
        let is_unchanged = ordinal.is_multiple_of(2) && ordinal / 2 < count;
        let start = if is_unchanged { ordinal / 2 } else { self.rng.below(count) };
        let cells = self.guide.starts[start].iter().zip(drawn.values());
        let values = cells.map(|(typed, drawn)| typed.as_ref().unwrap_or(drawn).clone());
        let mut started = Sample::of(values.collect());
        match self.space.fit(&mut started) {
            true if is_unchanged => started,
            true => self.mutate(&started),
            false => drawn,
        }
    }

    /// Returns `sample` with one to three edits, some of which splice in the guide's hints.
    ///
    /// `sample` must fit the space, and so does the result.
    pub fn mutate(&mut self, sample: &Sample) -> Sample {
        /// An edit may leave a dependent column with no value. After this many, the sample is
        /// unchanged.
        const MAX_TRIES: usize = 8;
        let space = self.space;
        let mutant = |_| {
            let edited = space.edited(sample, |copy| {
                for _ in 0..self.rng.pick(&[1, 1, 1, 2, 3]) {
                    mutate::edit(&mut self.composer(Theme::Mixed, Progress::END), copy);
                }
                Some(())
            });
            edited.filter(|edited| edited != sample)
        };
        (0..MAX_TRIES).find_map(mutant).unwrap_or_else(|| sample.clone())
    }

    /// Draws a value of a part of the space. What it depends on is left to [`Space::fit`].
    pub fn fresh(&mut self, domain: &'a Domain) -> Option<Value> {
        // As the only sample of a run, it has its full size and no alternative is left out.
        self.composer(Theme::Mixed, Progress { done: 1, all: 1 }).fresh(domain)
    }
}
