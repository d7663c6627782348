//! Runs the main loop of a coverage-guided search.
//!
//! Random sampling rarely satisfies several nested conditions at once, but it can satisfy one at a
//! time. So the search keeps every sample that *gains*: it takes a new edge in the code, or brings
//! the operands of a comparison closer than any run before. A kept sample is trimmed, joins the
//! queue and the corpus, and becomes the starting point for the next condition.
//!
//! The queue gives its entries turns, and favours those that reached new code. A turn does one of
//! three things. It runs random mutants of the entry, which may borrow from other entries. It has
//! the solver make the entry's comparisons equal. Or it extends a list of the entry with what the
//! code expects next. Now and then a turn draws fresh samples instead, so that the search does not
//! stay where it began. Every change is made to typed values, so no sample leaves its generators.

use std::ops::ControlFlow;
use std::sync::Arc;

use gherkin_trials_coverage::{Priority, Trace};

use super::bounds::PressedBounds;
use super::corpus_view::CorpusView;
use super::crossover::{reword, splice};
use super::extend::extend;
use super::queue::Queue;
use super::solver::{Setbacks, solve};
use super::tester::{Discovery, Searching, Tester, Traced, Tracer};
use crate::result::Shrinking;
use crate::sample::{Domain, Hints, Sample, SampleId, Sampler, Space, shrink};

/// This many samples are drawn before any is changed, as an ordinary run would draw them.
const FIRST_DRAWS: u64 = 100;
const RUNS_OF_A_TURN: usize = 48;
/// One turn in this many draws fresh samples.
const TURNS_TO_DRAW: usize = 12;
/// Of the turns of one entry, one in this many goes to the solver, starting with the first.
const TURNS_TO_SOLVE: u32 = 12;
/// Of the turns of one entry, one in this many extends a list.
const TURNS_TO_EXTEND: u32 = 3;
const EXTENSIONS_OF_A_TURN: usize = 16;
const RUNS_TO_TRIM: u64 = 40;
const MAX_OPERANDS: usize = 48;

pub(super) struct Search<'a, 't> {
    space: &'a Space,
    sampler: Sampler<'a>,
    tester: &'a mut Tester<'t>,
    corpus: &'a mut CorpusView,
    queue: Queue,
    setbacks: Setbacks,
    pressed: PressedBounds,
    /// The next of the samples that an ordinary run would draw.
    next_draw: SampleId,
    has_text: bool,
    has_list: bool,
}

impl<'a, 't> Search<'a, 't> {
    pub fn new(
        space: &'a Space,
        sampler: Sampler<'a>,
        tester: &'a mut Tester<'t>,
        corpus: &'a mut CorpusView,
        seed: u64,
        setbacks: Setbacks,
    ) -> Self {
        let next_draw = SampleId { seed, index: 0, samples: FIRST_DRAWS };
        let queue = Queue::default();
        let pressed = PressedBounds::default();
        let has_text = space.has(&Domain::is_text);
        let has_list = space.has(&|domain| matches!(domain, Domain::List(_)));
        Self {
            space,
            sampler,
            tester,
            corpus,
            queue,
            setbacks,
            pressed,
            next_draw,
            has_text,
            has_list,
        }
    }

    /// Goes on until a sample fails or the time is up.
    pub fn run(mut self) -> PressedBounds {
        let started = self.draw(1).and_then(|()| self.resume());
        if started.and_then(|()| self.draw(FIRST_DRAWS as usize)).is_ok() {
            while self.take_turn().is_ok() {}
        }
        while let Some(discovery) = self.tester.discoveries.pop_front() {
            self.admit(discovery);
        }
        self.corpus.prune(&mut self.queue, &self.tester.feedback);
        self.corpus.keep_bounded(&mut self.queue, &self.tester.feedback);
        self.tester.pace.progress.corpus =
            self.queue.entries.iter().filter(|entry| entry.file.is_some()).count() as u64;
        self.pressed
    }

    fn take_turn(&mut self) -> Searching {
        while let Some(mut discovery) = self.tester.discoveries.pop_front() {
            self.trim(&mut discovery);
            self.admit(discovery);
        }
        if self.corpus.is_due() {
            self.resume()?;
        }
        let next = self.queue.next(&self.tester.feedback, &mut self.sampler.rng);
        let Some(index) = next.filter(|_| !self.sampler.rng.one_in(TURNS_TO_DRAW)) else {
            return self.draw(RUNS_OF_A_TURN);
        };
        let before = self.tester.runs();
        self.work_on(index)?;
        // A turn that found nothing to run is charged too, or the queue would offer it for ever.
        self.queue.charge(index, 1 + self.tester.runs() - before);
        Ok(())
    }

    fn work_on(&mut self, index: usize) -> Searching {
        let entry = &mut self.queue.entries[index];
        let sample = entry.discovery.sample.clone();
        let turn = entry.turns;
        entry.turns += 1;
        if turn % TURNS_TO_EXTEND == 2 && self.has_list {
            return self.extend(&sample);
        }
        if !turn.is_multiple_of(TURNS_TO_SOLVE) {
            return self.mutate(index);
        }
        // From another start, the same comparisons may have a solution.
        let start = if turn == 0 { sample.clone() } else { self.sampler.mutate(&sample) };
        let Self { space, tester, setbacks, sampler, .. } = self;
        let trace = solve(space, *tester, start, setbacks, &mut sampler.rng)?;
        if turn == 0 {
            self.pressed.note(self.space, &sample, &trace, &self.sampler.guide.near);
            self.queue.entries[index].operands = Arc::new(operands(&trace));
        }
        Ok(())
    }

    /// Runs the entries of the corpus that an earlier search or another process has stored.
    fn resume(&mut self) -> Searching {
        for file in self.corpus.unseen() {
            let Some(sample) = self.corpus.read(&file, self.space) else { continue };
            match self.tester.observe(&sample, false)?.0 {
                Some(discovery) => self.queue.push(discovery, Some(file), &self.tester.feedback),
                None => self.corpus.note_redundant(file),
            }
            self.tester.pace.progress.corpus = self.queue.entries.len() as u64;
        }
        self.corpus.keep_bounded(&mut self.queue, &self.tester.feedback);
        Ok(())
    }

    fn draw(&mut self, count: usize) -> Searching {
        for _ in 0..count {
            let drawn = self.sampler.draw(self.next_draw);
            self.next_draw.index += 1;
            match drawn {
                Ok(sample) if self.space.full_lengths(&sample).is_empty() => {
                    self.tester.run(&sample)?
                }
                Ok(sample) => {
                    let Traced { sample, trace } = self.tester.trace(sample)?;
                    self.pressed.note(self.space, &sample, &trace, &self.sampler.guide.near);
                }
                Err(undrawn) => self.tester.give_up(undrawn)?,
            }
        }
        Ok(())
    }

    fn extend(&mut self, sample: &Sample) -> Searching {
        (0..EXTENSIONS_OF_A_TURN)
            .try_for_each(|_| extend(sample.clone(), &mut self.sampler, self.tester))
    }

    /// Runs mutants of an entry. Half of the turns prefer its comparison operands to source
    /// literals.
    fn mutate(&mut self, index: usize) -> Searching {
        let of_the_source = self.sampler.guide.clone();
        if self.sampler.rng.one_in(2) {
            self.sampler.guide.far = Arc::clone(&of_the_source.near);
            self.sampler.guide.near = Arc::clone(&self.queue.entries[index].operands);
        }
        for _ in 0..RUNS_OF_A_TURN {
            let mutant = self.mutant(index);
            self.tester.run(&mutant)?;
        }
        self.sampler.guide = of_the_source;
        Ok(())
    }

    fn mutant(&mut self, index: usize) -> Sample {
        let sampler = &mut self.sampler;
        let sample = &self.queue.entries[index].discovery.sample;
        let donor = &self.queue.donor(&mut sampler.rng).discovery.sample;
        // A quarter of the mutants are spliced, and a quarter are reworded if they have text.
        let crossed = match sampler.rng.below(8) {
            0 | 1 => splice(self.space, sample, donor, &mut sampler.rng),
            2 | 3 if self.has_text => reword(sample, donor, sampler),
            _ => None,
        };
        crossed.unwrap_or_else(|| sampler.mutate(sample))
    }

    /// Shrinks a discovery for as long as it keeps its gains.
    ///
    /// A short sample runs quickly, and a change to it is likely to hit what matters.
    fn trim(&mut self, Discovery { sample, gains, path }: &mut Discovery) {
        let runs = match self.tester.feedback.priority(gains) {
            Priority::NewCode => 4 * RUNS_TO_TRIM,
            Priority::Lead => RUNS_TO_TRIM,
            Priority::Slight => return,
        };
        // A gain that does not repeat depends on something else, such as an address or the clock.
        if self.tester.run(sample).is_ok() {
            gains.retain(|gain| self.tester.feedback.repeats(&[*gain]));
        }
        let start = sample.clone();
        let mut does_as_much = |candidate: &Sample, is_kept: bool| {
            if self.tester.run(candidate).is_err() {
                return ControlFlow::Break(Shrinking::CutShort);
            }
            let repeats = self.tester.feedback.repeats(gains);
            if repeats && is_kept {
                *sample = candidate.clone();
                *path = self.tester.feedback.path();
            }
            ControlFlow::Continue(repeats)
        };
        shrink(self.space, start, runs, &mut does_as_much);
    }

    fn admit(&mut self, discovery: Discovery) {
        let mut known = self.queue.entries.iter_mut().map(|entry| &mut entry.discovery);
        if let Some(same) = known.find(|known| known.sample == discovery.sample) {
            same.gains.extend(discovery.gains);
            return;
        }
        let file = self.corpus.store(&discovery.sample, self.space);
        self.queue.push(discovery, file, &self.tester.feedback);
        self.tester.pace.progress.corpus = self.queue.entries.len() as u64;
    }
}

/// Returns the operands that `trace` compared as hints for the sampler, the latest first.
fn operands(trace: &Trace) -> Hints {
    let mut ints = Vec::new();
    let mut texts = Vec::new();
    for comparison in trace.distinct_inequalities(MAX_OPERANDS) {
        let variable = Some(comparison.left).filter(|_| !comparison.is_constant);
        ints.extend(
            variable.into_iter().chain([comparison.right]).map(|it| comparison.signed(it.into())),
        );
    }
    let bytes = trace.bytes.iter().rev().take(MAX_OPERANDS).flat_map(|(left, right)| [left, right]);
    texts.extend(bytes.filter_map(|bytes| String::from_utf8(bytes.clone()).ok()));
    let characters = ints.iter().filter_map(|int| u8::try_from(*int).ok());
    texts.extend(characters.filter(u8::is_ascii_punctuation).map(|it| char::from(it).to_string()));
    Hints::new(ints, Vec::new(), texts)
}
