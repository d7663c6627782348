//! Draws samples: a third of them uniform, and the rest leaning to where bugs are.
//!
//! A sample depends only on the seed, its index and the [`Guide`], so any thread can draw any
//! sample. Its index gives it a [`Theme`], which all of its values share, since a bug often needs
//! several special values at once.

mod floats;
mod hints;
mod ints;
mod lists;
mod mutate;
mod relations;
mod rng;
mod strategies;
mod texts;
mod times;
mod variants;

pub(crate) use super::strategies::guarded;
pub(crate) use hints::{Guide, Hints};
pub(crate) use rng::Rng;

use std::sync::Arc;

use self::ints::corner;
use super::domain::{Copied, Domain, Field, Form, Sample, Scope, Value};
use super::space::Space;
use super::strategies::Strategies;

/// How often a sample, and a row inside one, is drawn again for a range that is empty.
const MOST_REDRAWS: u32 = 1_000;
const MOST_REDRAWS_OF_A_ROW: u32 = 20;

/// Where a sample lies in its run.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub seed: u64,
    pub index: u64,
    pub samples: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Theme {
    /// Uniform, with no leaning at all.
    Plain,
    /// Any leaning, chosen anew for each value.
    Mixed,
    /// Bounds and zero.
    Edges,
    Least,
    Greatest,
    /// Powers of two and ten, and their kin.
    Round,
    /// Hints and their neighbours.
    Hinted,
    /// Near hints just as they are, for a bug that needs several at once.
    Literal,
    /// As `Hinted`, but one column goes through the near hints in their order.
    Ranked,
    /// Values of any size, some of them then made to depend on others.
    Related,
    /// One of the guide's starts, as it is or changed a little.
    Start,
}

/// Themes take turns, so that even a short run has each.
const THEMES: [Theme; 20] = {
    use Theme::*;
    [
        Mixed, Plain, Ranked, Related, Plain, Round, Hinted, Edges, Plain, Related, //
        Plain, Start, Ranked, Plain, Related, Round, Plain, Literal, Related, Plain,
    ]
};
/// Of every ten rounds of themes, these have all numbers at one bound in place of `Edges`.
const ALL_LEAST: u64 = 0;
const ALL_GREATEST: u64 = 1;

/// Why a column gave no value.
#[derive(Debug)]
pub(crate) struct Undrawn {
    pub column: usize,
    /// What a user's strategy said. Without it, a range was empty each time.
    pub failure: Option<String>,
}

type Drawing<T> = Result<T, Box<Undrawn>>;

pub(crate) struct Sampler<'a> {
    pub rng: Rng,
    pub guide: Guide,
    /// How often the last sample was drawn again, and for which column last.
    pub redraws: (u32, usize),
    pub space: &'a Space,
    strategies: Strategies,
    strategy_bytes: usize,
    scope: Scope,
    theme: Theme,
    /// With `Ranked`: which hint the next value that can take one gets.
    turn: Option<usize>,
    /// With `Edges`: which edge each of the next numbers takes, as the digits of this.
    corner: Option<usize>,
    /// How far the run has come, as a fraction.
    progress: (u64, u64),
    /// What the value that is being drawn may grow to by the end of the run.
    size: usize,
    column: usize,
    /// The last number that was drawn for this sample.
    last_int: Option<i128>,
    /// Of four values of a command or a table's row, how many repeat an earlier one.
    reuse: usize,
    earlier: Vec<(&'a Domain, Value)>,
    /// Bits that say which alternatives and which classes of characters this sample uses.
    swarm: u64,
}

impl<'a> Sampler<'a> {
    pub fn new(space: &'a Space, guide: Guide) -> Self {
        Self {
            rng: Rng::new(0, 0),
            guide,
            redraws: (0, 0),
            space,
            strategies: Strategies::default(),
            strategy_bytes: 0,
            scope: Scope::default(),
            theme: Theme::Mixed,
            turn: None,
            corner: None,
            progress: (1, 1),
            size: space.max_size,
            column: 0,
            last_int: None,
            reuse: 0,
            earlier: Vec::new(),
            swarm: u64::MAX,
        }
    }

    pub fn draw(&mut self, slot: Slot) -> Drawing<Sample> {
        let mut sample = Sample::of(Vec::new());
        self.draw_into(slot, &mut sample).map(|()| sample)
    }

    /// As [`draw`](Self::draw), in the memory of the sample before.
    pub fn draw_into(&mut self, slot: Slot, sample: &mut Sample) -> Drawing<()> {
        self.rng = Rng::new(slot.seed, slot.index);
        // After discards the sizes start over, in case the assumptions hold only for small ones.
        self.progress = (slot.index % slot.samples + 1, slot.samples);
        self.redraws.0 = 0;
        let (round, place) = (slot.index / THEMES.len() as u64, slot.index % THEMES.len() as u64);
        if matches!(place, 3 | 14) && !self.guide.corpus.is_empty() {
            *sample = self.of_corpus(slot.index as usize / Guide::SAMPLES_FOR_AN_ENTRY);
            return Ok(());
        }
        let mut theme = match THEMES[place as usize] {
            Theme::Edges if round % 10 == ALL_LEAST => Theme::Least,
            Theme::Edges if round % 10 == ALL_GREATEST => Theme::Greatest,
            Theme::Start if self.guide.starts.is_empty() => Theme::Related,
            Theme::Literal if self.guide.near.ints.len() < 2 => Theme::Hinted,
            theme => theme,
        };
        // `Ranked` comes twice in a round, once in each half.
        let ordinal = if matches!(theme, Theme::Ranked) { slot.index / 10 } else { round };
        loop {
            match self.attempt(theme, ordinal as usize, sample) {
                Err(undrawn) if undrawn.failure.is_none() && self.redraws.0 < MOST_REDRAWS => {
                    self.redraws = (self.redraws.0 + 1, undrawn.column);
                }
                drawn => return drawn,
            }
            if !matches!(theme, Theme::Plain) || self.redraws.0 > MOST_REDRAWS_OF_A_ROW {
                theme = Theme::Mixed;
            }
            // Perhaps only a longer list can fit.
            self.progress.0 = self.progress.0.saturating_mul(2).min(self.progress.1);
        }
    }

    /// Each entry runs once as it is, in a turn of `Related`. Later turns change one.
    fn of_corpus(&mut self, ordinal: usize) -> Sample {
        let corpus = Arc::clone(&self.guide.corpus);
        match corpus.get(ordinal) {
            Some(entry) => entry.clone(),
            None => self.mutate(&corpus[ordinal % corpus.len()]),
        }
    }

    /// `ordinal` counts the samples of this theme.
    fn attempt(&mut self, theme: Theme, ordinal: usize, sample: &mut Sample) -> Drawing<()> {
        self.begin(theme);
        let fields = self.space.fields();
        let Value::Variant(_, values) = &mut sample.0 else { return Err(self.empty()) };
        values.clear();
        let is_ranked = matches!(theme, Theme::Ranked);
        let is_int = |field: &Field| matches!(field.domain, Domain::Int(_));
        if matches!(theme, Theme::Edges) && fields.iter().all(is_int) {
            self.corner = corner(ordinal, fields.len());
        }
        // By index, since in the dev profile an iterator costs as much as a number does.
        while values.len() < fields.len() {
            let field = &fields[values.len()];
            if is_ranked {
                let has_turn = ordinal % fields.len() == values.len();
                self.turn = has_turn.then_some(ordinal / fields.len());
            }
            self.column = field.slot;
            let value = self.value(&field.domain)?;
            if field.is_referred_to {
                self.scope.remember(field, &value);
            }
            values.push(value);
        }
        match theme {
            Theme::Plain => return Ok(()),
            Theme::Related => self.relate(sample),
            Theme::Start => self.start(ordinal, sample),
            _ => {}
        }
        if self.space.has_dependencies && !self.space.fit(sample) {
            return Err(self.empty());
        }
        Ok(())
    }

    fn begin(&mut self, theme: Theme) {
        (self.theme, self.turn, self.last_int, self.size) =
            (theme, None, None, self.space.max_size);
        (self.corner, self.strategy_bytes) = (None, 0);
        if self.space.has_dependencies {
            self.scope.clear();
        }
        if !self.earlier.is_empty() {
            self.earlier.clear();
        }
        (self.swarm, self.reuse) = (u64::MAX, 0);
        if !matches!(theme, Theme::Plain) {
            let bits = self.rng.next();
            self.reuse = (bits >> 4) as usize % 5;
            // The first sample has every command, so that the shortest run can try them all.
            if bits & 12 != 0 && self.progress.0 > 1 {
                self.swarm = self.rng.next();
            }
        }
    }

    /// Each start runs once as it is. The turns between and after those change one.
    fn start(&mut self, ordinal: usize, sample: &mut Sample) {
        let count = self.guide.starts.len();
        let is_unchanged = ordinal.is_multiple_of(2) && ordinal / 2 < count;
        let start = if is_unchanged { ordinal / 2 } else { self.rng.below(count) };
        let typed = self.guide.starts[start].iter().zip(sample.values());
        let mut started = Sample::of(
            typed.map(|(typed, drawn)| typed.as_ref().unwrap_or(drawn).clone()).collect(),
        );
        if self.space.fit(&mut started) {
            *sample = if is_unchanged { started } else { self.mutate(&started) };
        }
    }

    /// A value of a part of the space. What it depends on is left to [`Space::fit`].
    pub fn fresh(&mut self, domain: &'a Domain) -> Option<Value> {
        let size = self.size;
        self.begin(Theme::Mixed);
        self.size = size;
        self.value(domain).ok()
    }

    fn empty(&self) -> Box<Undrawn> {
        Box::new(Undrawn { column: self.column, failure: None })
    }

    fn value(&mut self, domain: &'a Domain) -> Drawing<Value> {
        Ok(match domain {
            Domain::Int(ints) => Value::Int(match &ints.bounds {
                None => self.int(ints),
                Some(bounds) => {
                    self.int(&self.scope.ints(ints, bounds).ok_or_else(|| self.empty())?)
                }
            }),
            Domain::Float(floats) => Value::Float(match &floats.bounds {
                None => self.float(floats),
                Some(bounds) => {
                    self.float(&self.scope.floats(floats, bounds).ok_or_else(|| self.empty())?)
                }
            }),
            Domain::List(lists) => {
                let list = Value::List(self.list(lists)?);
                if domain.is_text() { self.now_and_then_spliced(domain, list) } else { list }
            }
            Domain::Variant(variants) if variants.form == Form::Regex => {
                // The hint is for the whole text, and not for the length of a repetition.
                let turn = self.turn.take();
                let matched = self.variant(variants, 0)?;
                self.turn = turn;
                self.now_and_then_spliced(domain, matched)
            }
            Domain::Variant(variants) => {
                let row = self.alternative(variants);
                self.variant(variants, row)?
            }
            Domain::Copy(source) => {
                let (mut copied, rng) = (Box::<Copied>::default(), &mut self.rng);
                let found = self.scope.copy(source, &mut copied, |count| rng.below(count));
                found.ok_or_else(|| self.empty())?;
                Value::Copy(copied)
            }
            Domain::Opaque(generator) => self.opaque(generator)?,
        })
    }

    /// `most`, scaled so that it is reached half-way through the run.
    fn grown(&self, most: usize) -> usize {
        let (done, all) = self.progress;
        (most as u128 * 2 * done as u128).div_ceil(all as u128).min(most as u128) as usize
    }

    /// The near hints three times in four, if there are others.
    fn hinted<T>(&mut self, choose: impl Fn(&Hints, &mut Rng) -> Option<T>) -> Option<T> {
        let Guide { near, far, .. } = &self.guide;
        let (first, second) = if self.rng.one_in(4) { (far, near) } else { (near, far) };
        choose(first, &mut self.rng).or_else(|| choose(second, &mut self.rng))
    }
}
