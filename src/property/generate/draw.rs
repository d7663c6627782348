//! Draws values that lean to where bugs are: bounds, zero, and values that are equal or nearly so.
//!
//! A sample depends only on the seed and its index, so any thread can draw any sample.

use proptest::prelude::{BoxedStrategy, Rng, Strategy};
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::domain::{Domain, Drawn, Floats, Ints, Lists, Value, rounded};
use super::generator::{Generator, SIZE};
use crate::run::catch;
use crate::step::CallError;

/// Of every this many samples, one has each number column at its least and one at its greatest,
/// so that reaching a bound is not left to chance.
const BOUNDS_PERIOD: u64 = 25;
const ALL_LEAST: u64 = 7;
const ALL_GREATEST: u64 = 13;
/// A range this narrow is covered quickly without leaning.
const NARROW: u128 = 16;

/// Where a sample lies in its run.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub seed: u64,
    pub index: u64,
    pub samples: u64,
    pub max_size: usize,
}

pub(crate) struct Sampler {
    runner: TestRunner,
    strategies: Vec<(Generator, BoxedStrategy<String>)>,
    /// How far the run has come, from 1 to 100.
    growth: u32,
    size: usize,
    /// The numbers drawn so far in this sample.
    ints: Vec<i128>,
    floats: Vec<f64>,
}

impl Sampler {
    pub fn new() -> Self {
        let (strategies, ints, floats) = (Vec::new(), Vec::new(), Vec::new());
        Self { runner: runner(0), strategies, growth: 100, size: 100, ints, floats }
    }

    /// Draws one value for each of `columns`. Fails when a user's strategy does.
    pub fn sample(
        &mut self,
        columns: &[Domain],
        slot: Slot,
    ) -> Result<Vec<Value>, (usize, String)> {
        *self.runner.rng() = rng(mix(slot.seed) ^ slot.index);
        // After discards the sizes start over, in case the assumptions hold only for small ones.
        let (done, all) = ((slot.index % slot.samples) as u128 + 1, slot.samples as u128);
        self.growth = (done * 100).div_ceil(all) as u32;
        self.size = (done * slot.max_size as u128).div_ceil(all) as usize;
        self.ints.clear();
        self.floats.clear();
        let mut values = Vec::with_capacity(columns.len());
        for domain in columns {
            let value = match (domain, slot.index % BOUNDS_PERIOD) {
                (Domain::Int(ints), ALL_LEAST) => Ok(Value::Int(ints.min)),
                (Domain::Int(ints), ALL_GREATEST) => Ok(Value::Int(ints.max)),
                (Domain::Float(floats), ALL_LEAST) => Ok(Value::Float(floats.min)),
                (Domain::Float(floats), ALL_GREATEST) => Ok(Value::Float(floats.max)),
                (Domain::Int(ints), _) => Ok(Value::Int(self.int(ints))),
                _ => self.column(domain, columns, &values),
            };
            match value {
                Ok(value) => values.push(value),
                Err(cause) => return Err((values.len(), cause)),
            }
        }
        Ok(values)
    }

    /// Now and then a copy or near copy of an earlier column of the same domain.
    fn column(
        &mut self,
        domain: &Domain,
        columns: &[Domain],
        earlier: &[Value],
    ) -> Result<Value, String> {
        let twins: Vec<_> =
            earlier.iter().zip(columns).filter(|(_, other)| *other == domain).collect();
        if twins.is_empty() {
            return self.value(domain);
        }
        let mut twin = twins[self.below(twins.len())].0.clone();
        match (self.below(20), &mut twin, domain) {
            (0..=2, ..) => {}
            (3 | 4, Value::List(items), Domain::List(lists)) if !items.is_empty() => {
                let changed = self.below(items.len());
                items[changed] = self.value(&lists.item)?;
            }
            _ => return self.value(domain),
        }
        Ok(twin)
    }

    pub fn value(&mut self, domain: &Domain) -> Result<Value, String> {
        Ok(match domain {
            Domain::Int(ints) => Value::Int(self.int(ints)),
            Domain::Float(floats) => Value::Float(self.float(floats)),
            Domain::List(lists) => Value::List(match &lists.item {
                Domain::Variant(commands) => self.commands(commands, lists.max_len.unwrap_or(1))?,
                _ => self.list(lists)?,
            }),
            Domain::Variant(rows) => {
                let row = self.below(rows.len());
                self.variant(rows, row)?
            }
            Domain::Opaque(generator) => {
                let (seed, size) = (self.runner.rng().next_u64(), self.size);
                let tree = self.tree(generator, seed, size)?;
                let text = guarded(|| Ok(tree.current()))?;
                Value::Opaque(Box::new(Drawn { text, seed, size, is_shrunk: false }))
            }
        })
    }

    fn variant(&mut self, rows: &[Vec<Domain>], row: usize) -> Result<Value, String> {
        let values = rows[row].iter().map(|domain| self.value(domain));
        Ok(Value::Variant(row, values.collect::<Result<_, _>>()?))
    }

    pub fn tree(
        &mut self,
        generator: &Generator,
        seed: u64,
        size: usize,
    ) -> Result<Box<dyn ValueTree<Value = String>>, String> {
        let known = self.strategies.iter().position(|(known, _)| known == generator);
        if known.is_none() {
            self.strategies.push((generator.clone(), guarded(|| Ok((generator.factory)()))?));
        }
        let (_, strategy) = &self.strategies[known.unwrap_or(self.strategies.len() - 1)];
        SIZE.set(size);
        // A runner of its own, since a runner's allowance of rejections is for its whole life.
        guarded(|| strategy.new_tree(&mut runner(seed)).map_err(CallError::returned))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.runner.rng().next_u64() % bound as u64) as usize
    }

    fn up_to(&mut self, most: u128) -> u128 {
        let runner = &mut self.runner;
        let drawn = match u64::try_from(most) {
            Ok(most) => (0..=most).new_tree(runner).map(|tree| tree.current().into()),
            Err(_) => (0..=most).new_tree(runner).map(|tree| tree.current()),
        };
        drawn.unwrap_or(0)
    }

    fn int(&mut self, ints: &Ints) -> i128 {
        let &Ints { min, max, origin, .. } = ints;
        if !ints.is_number() {
            return self.below(max as usize + 1) as i128;
        }
        let span = max.abs_diff(min);
        let leaning = match self.below(20) {
            0..=3 if span > NARROW => {
                let (up, down) = (i128::saturating_add, i128::saturating_sub);
                let edges = [
                    origin,
                    origin,
                    up(origin, 1),
                    down(origin, 1),
                    min,
                    max,
                    up(min, 1),
                    down(max, 1),
                ];
                Some(edges[self.below(edges.len())])
            }
            choice @ 4..=7 if !self.ints.is_empty() => {
                let index = self.below(self.ints.len());
                let apart = if choice < 6 {
                    0
                } else {
                    [1, -1, 1, -1, 2, -2, 3, -3, 4, -4][self.below(10)]
                };
                self.ints[index].checked_add(apart)
            }
            _ => None,
        };
        let value = match leaning {
            Some(value) if ints.contains(value) => value,
            _ => self.grown_int(ints, span),
        };
        self.ints.push(value);
        value
    }

    /// Uniform near the origin, in a window that covers the whole range by half-way through.
    fn grown_int(&mut self, ints: &Ints, span: u128) -> i128 {
        let width = 128 - span.leading_zeros();
        let mut bits = (4 + self.growth / 3).max(self.growth * width / 50).min(width);
        if span > NARROW && self.below(4) == 0 {
            // Uniform values nearly all have the most digits; these have any number of them.
            bits = 1 + self.below(bits as usize) as u32;
        }
        let reach = u128::MAX.checked_shr(128 - bits).unwrap_or(0);
        let least = ints.origin.saturating_sub_unsigned(reach).max(ints.min);
        let most = ints.origin.saturating_add_unsigned(reach).min(ints.max);
        least.saturating_add_unsigned(self.up_to(most.abs_diff(least)))
    }

    fn float(&mut self, floats: &Floats) -> f64 {
        let &Floats { min, max, .. } = floats;
        let tiny = if floats.is_single { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE };
        let leaning = match self.below(20) {
            0..=3 => [floats.origin(), floats.origin(), 1.0, -1.0, min, max, tiny][self.below(7)],
            choice @ 4..=7 if !self.floats.is_empty() => {
                let index = self.below(self.floats.len());
                let earlier = self.floats[index];
                let next = if floats.is_single {
                    (earlier as f32).next_up().into()
                } else {
                    earlier.next_up()
                };
                [earlier, earlier, next, earlier + 1.0][choice - 4]
            }
            8..=11 if floats.has_nan_and_infinities => {
                [f64::NAN, f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0][self.below(5)]
            }
            _ => self.grown_float(floats),
        };
        let leaning = floats.narrow(leaning);
        let value = if floats.contains(leaning) { leaning } else { self.grown_float(floats) };
        self.floats.push(value);
        value
    }

    fn grown_float(&mut self, floats: &Floats) -> f64 {
        // Powers of two are exact, so every profile and platform draws the same.
        let power_of_two = |exponent: usize| f64::from_bits((1023 + exponent as u64) << 52);
        let most = if self.below(10) == 0 { 1000 } else { 60 };
        let grown = most * self.growth as usize / 100;
        let exponent = if self.below(2) == 0 { grown } else { self.below(grown + 1) };
        let (origin, reach) = (floats.origin(), power_of_two(exponent));
        let (least, most) = ((origin - reach).max(floats.min), (origin + reach).min(floats.max));
        let share = self.up_to(1 << 53) as f64 / power_of_two(53);
        let value = least * (1.0 - share) + most * share;
        let short = match self.below(6) {
            decimals @ 0..=2 => floats.narrow(rounded(value, decimals as u32, f64::round)),
            _ => f64::NAN,
        };
        let is_usable = (floats.min..=floats.max).contains(&short);
        if is_usable { short } else { floats.narrow(value).clamp(floats.min, floats.max) }
    }

    fn list(&mut self, lists: &Lists) -> Result<Vec<Value>, String> {
        let most_extra = match lists.max_len {
            Some(max) => {
                ((max - lists.min_len) * self.growth as usize).div_ceil(50).min(max - lists.min_len)
            }
            None => self.size.saturating_sub(lists.min_len),
        };
        let extra = match self.below(10) {
            0 => 0,
            1 => most_extra,
            _ => self.below(most_extra + 1),
        };
        // Some lists are mostly runs of one value, which chance alone would hardly give.
        let repeats_in_ten = if self.below(8) == 0 { 9 } else { 1 };
        let outer_size = self.size;
        self.size = outer_size.min(2 * outer_size.isqrt());
        let mut items: Vec<Value> = Vec::with_capacity(lists.min_len + extra);
        for _ in 0..lists.min_len + extra {
            let repeated = items.last().filter(|_| self.below(10) < repeats_in_ten).cloned();
            items.push(repeated.map_or_else(|| self.value(&lists.item), Ok)?);
        }
        self.size = outer_size;
        Ok(items)
    }

    fn commands(&mut self, commands: &[Vec<Domain>], max: usize) -> Result<Vec<Value>, String> {
        // Each sequence has its own mix, so that some fill a structure and others drain it.
        let mix: Vec<_> =
            (0..commands.len()).flat_map(|command| vec![command; 1 + self.below(3)]).collect();
        let longest = (max * self.growth as usize).div_ceil(50).min(max);
        let length = longest - self.below(longest.div_ceil(2));
        let mut sequence = Vec::with_capacity(length);
        for _ in 0..length {
            let command = mix[self.below(mix.len())];
            sequence.push(self.variant(commands, command)?);
        }
        Ok(sequence)
    }
}

/// Calls into a user's strategy.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T, CallError>) -> Result<T, String> {
    catch(false, work).map_err(|fault| fault.summary())
}

fn runner(seed: u64) -> TestRunner {
    let config = Config {
        max_local_rejects: 65_536,
        max_flat_map_regens: 1_000,
        failure_persistence: None,
        ..Config::default()
    };
    TestRunner::new_with_rng(config, rng(seed))
}

/// The seed is spread over all of the state: XorShift gives near-zero values after a sparse one.
fn rng(seed: u64) -> TestRng {
    let low = mix(seed);
    let state = (mix(low) as u128) << 64 | low as u128;
    TestRng::from_seed(RngAlgorithm::XorShift, &state.to_le_bytes())
}

/// One step of SplitMix64.
fn mix(seed: u64) -> u64 {
    let bits = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
