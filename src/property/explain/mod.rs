//! Finds out which values of a minimal counterexample make it fail.
//!
//! Shrinking makes every column small, so its result cannot show which columns matter. Here each
//! column is varied alone while the others keep their minimal values. A column that has an order is
//! tried at its bounds, beside its minimum and at drawn values. Bisection then finds where the
//! failures around the minimum end. Any other column is tried at drawn values, and at mutants of
//! its minimal value.
//!
//! The result reports only what was observed. A value that `assume` discards is ignored, and one
//! that fails in another way counts as not failing.

mod scale;
mod words;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use self::scale::Scale;
use self::words::{ColumnEffect, Effect};
use super::driver::Driver;
use super::run_sample::FailingSample;
use crate::interrupt;
use crate::plan::Seed;
use crate::result::WhatMatters;
use crate::run::Runner;
use crate::sample::{Part, Rng, Sample, SampleId, Sampler};

const MAX_RUNS: usize = 400;
const MAX_RUNS_OF_A_COLUMN: usize = 100;
const MAX_TIME: Duration = Duration::from_secs(10);
/// A run counts as hung after the time limit plus this many times the minimal sample's duration.
const MAX_SLOWDOWN: u32 = 10;
/// This many samples are drawn, spread over a batch, and each column is tried with their values.
const DRAWS: u64 = 20;
const MUTANTS: usize = 20;
const SAMPLES_OF_THAT_BATCH: u64 = 141;
/// A column with no more values than this is tried with all of them.
const MAX_VALUES_TO_TRY_ALL: u128 = 32;
/// A range is tried at this many random places inside it, in case it has holes.
const PROBES_INSIDE: usize = 8;

/// Returns `None` for a race, for a failure that does not repeat, and if nothing could be varied.
pub(super) fn what_matters(
    driver: &Driver,
    minimal: &FailingSample,
    seed: Seed,
) -> Option<WhatMatters> {
    let property = &driver.trial.property;
    let fields = property.outer_fields();
    if fields.is_empty() || minimal.script.race.is_some() || minimal.has_timed_out() {
        return None;
    }
    let mut sampler = Sampler::new(&property.space, driver.guide.clone());
    let ids = (0..DRAWS).map(|draw| SampleId {
        seed: seed.bits(),
        index: draw * (SAMPLES_OF_THAT_BATCH / DRAWS),
        samples: SAMPLES_OF_THAT_BATCH,
    });
    let drawn: Vec<_> = ids.filter_map(|id| sampler.draw(id).ok()).collect();
    let mutants: Vec<_> = (0..MUTANTS).map(|_| sampler.mutate(&minimal.sample)).collect();
    let started = Instant::now();
    let runner = driver.runner.for_sampling();
    driver.failure_of(&minimal.sample, &runner)?;
    let whole_time = MAX_TIME.min(driver.trial.settings.max_shrink_time);
    // A value that never returns must not keep the failure from being reported.
    let runner = runner.or_with_timeout(Some(whole_time + MAX_SLOWDOWN * started.elapsed()));
    let time = whole_time / fields.len() as u32;
    let mut effects = BTreeMap::new();
    for (index, field) in fields.iter().enumerate() {
        let mut column = Experiment {
            driver,
            runner: &runner,
            minimal,
            part: Part::root(&property.space).child(&minimal.sample, index)?,
            index,
            seen: BTreeMap::new(),
            runs_left: MAX_RUNS_OF_A_COLUMN.min(MAX_RUNS / fields.len()),
            deadline: Instant::now() + time,
            has_timed_out: false,
        };
        let effect = column.run(&drawn, &mutants, &mut Rng::new(seed.bits(), 0));
        let effect = ColumnEffect {
            name: field.name.to_string(),
            minimal: column.text(&minimal.sample, index),
            tried: column.observations().count(),
            is_in_a_step: !property.columns[field.slot].steps.is_empty(),
            effect,
        };
        effects.insert(field.slot, effect);
        // A flaky failure would make any value seem to matter.
        if column.has_timed_out || !column.fails_alike(&minimal.sample)? {
            return None;
        }
    }
    let commands = property.sample_info(&minimal.sample).commands;
    words::describe(&Vec::from_iter(effects.into_values()), commands)
}

/// The runs that vary one column.
struct Experiment<'a> {
    driver: &'a Driver,
    runner: &'a Runner,
    minimal: &'a FailingSample,
    part: Part<'a>,
    /// The column's place among the values of a sample.
    index: usize,
    /// This holds the outcome of each other value, by its text. A discarded value has none.
    seen: BTreeMap<String, Option<Observation>>,
    runs_left: usize,
    deadline: Instant,
    has_timed_out: bool,
}

#[derive(Clone, Copy)]
struct Observation {
    /// Where the value lies, if the column has an order.
    position: Option<i128>,
    fails: bool,
}

impl Experiment<'_> {
    fn run(&mut self, drawn: &[Sample], mutants: &[Sample], rng: &mut Rng) -> Effect {
        let scale = Scale::of(&self.part);
        let few = scale.as_ref().filter(|it| it.max.abs_diff(it.min) < MAX_VALUES_TO_TRY_ALL);
        if let Some(scale) = few {
            for position in scale.min..=scale.max {
                self.try_position(scale, position);
            }
        }
        let ordered = scale.as_ref().filter(|scale| scale.is_ordered);
        let start = ordered.and_then(|scale| scale.position(&self.minimal.sample));
        if let Some((scale, start)) = ordered.zip(start) {
            let beside = [1, -1, 2, -2, 3, -3].map(|step| start.saturating_add(step));
            for position in [scale.max, scale.min].into_iter().chain(beside) {
                self.try_position(scale, position);
            }
        }
        for sample in drawn.iter().chain(if scale.is_some() { &[] } else { mutants }) {
            let part = self.part.clone();
            self.try_edit(|copy| part.set_value(copy, part.value(sample)?.clone()));
        }
        match ordered.zip(start) {
            Some((scale, start)) => self.find_range(scale, start, rng),
            None => self.unordered_effect(few.is_some()),
        }
    }

    fn find_range(&mut self, scale: &Scale, start: i128, rng: &mut Rng) -> Effect {
        self.bisect(scale, start, Side::Above);
        self.bisect(scale, start, Side::Below);
        let [from, to] = [Side::Below, Side::Above].map(|side| self.edge(start, side).last_failing);
        for _ in 0..PROBES_INSIDE {
            self.try_position(scale, rng.between(from, to));
        }
        self.bisect(scale, start, Side::Above);
        self.bisect(scale, start, Side::Below);

        let [below, above] = [Side::Below, Side::Above].map(|side| self.edge(start, side));
        let range = below.last_failing..=above.last_failing;
        let is_outside = |it: &Observation| it.position.is_some_and(|at| !range.contains(&at));
        let elsewhere = self.observations().filter(|(_, it)| it.fails && is_outside(it)).count();
        if below.first_passing.is_none() && above.first_passing.is_none() {
            return Effect::Any;
        }
        if range.start() == range.end() {
            return if elsewhere == 0 { Effect::Only } else { Effect::Some(elsewhere) };
        }
        let text_at = |position: i128| {
            let found = self.observations().find(|(_, it)| it.position == Some(position));
            found.map_or_else(|| self.text(&self.minimal.sample, self.index), |(it, _)| it.clone())
        };
        Effect::Range {
            from: text_at(*range.start()),
            to: text_at(*range.end()),
            is_open_below: below.first_passing.is_none(),
            is_open_above: above.first_passing.is_none(),
            elsewhere,
        }
    }

    /// Tries values between the last one that fails and the first that does not, until they meet.
    fn bisect(&mut self, scale: &Scale, start: i128, side: Side) {
        while let Edge { last_failing, first_passing: Some(passing) } = self.edge(start, side) {
            let [near, far] = [last_failing, passing].map(|at| at.abs_diff(start));
            // The failing range is usually far smaller than the column's, so the geometric mean
            // comes first.
            let middle = match far / 4 > near {
                true => (near + 1).isqrt().saturating_mul(far.isqrt()),
                false => near.midpoint(far),
            };
            // A discarded value tells nothing, so its neighbours are tried too.
            let between = (middle.max(near + 1)..far).take(3);
            let mut positions = between.map(|distance| side.step(start, distance));
            if !positions.any(|position| self.try_position(scale, position)) {
                return;
            }
        }
    }

    /// Returns where the unbroken run of failing values ends, going from `start` to one side.
    fn edge(&self, start: i128, side: Side) -> Edge {
        let placed = self.observations().filter_map(|(_, it)| Some((it.position?, it.fails)));
        let mut outwards: Vec<_> = placed.filter(|(at, _)| side.holds(*at, start)).collect();
        outwards.sort_unstable_by_key(|(at, _)| at.abs_diff(start));
        let failing = outwards.iter().take_while(|(_, fails)| *fails).count();
        Edge {
            last_failing: outwards[..failing].last().map_or(start, |(at, _)| *at),
            first_passing: outwards.get(failing).map(|(at, _)| *at),
        }
    }

    fn unordered_effect(&self, has_few_values: bool) -> Effect {
        let failing = self.observations().filter(|(_, it)| it.fails);
        let failing: Vec<_> = failing.map(|(text, _)| text.clone()).collect();
        match failing.len() {
            count if count == self.observations().count() => Effect::Any,
            0 => Effect::Only,
            _ if has_few_values => Effect::Also(failing),
            count => Effect::Some(count),
        }
    }

    fn observations(&self) -> impl Iterator<Item = (&String, Observation)> {
        self.seen.iter().filter_map(|(text, observation)| Some((text, (*observation)?)))
    }

    fn try_position(&mut self, scale: &Scale, position: i128) -> bool {
        self.try_edit(|copy| scale.set(copy, position))
    }

    /// Runs the minimal sample with its column edited, and says whether that told anything new.
    fn try_edit(&mut self, edit: impl FnOnce(&mut Sample) -> Option<()>) -> bool {
        let property = &self.driver.trial.property;
        let minimal = &self.minimal.sample;
        let is_over = self.runs_left == 0 || self.has_timed_out || Instant::now() > self.deadline;
        if is_over || interrupt::is_requested() {
            return false;
        }
        let Some(varied) = property.space.edited(minimal, edit) else { return false };
        // A column that depends on this one may have had to follow, and then two have changed.
        let has_changed = |index: &usize| self.text(&varied, *index) != self.text(minimal, *index);
        let changed = (0..minimal.values().len()).filter(has_changed);
        let text = self.text(&varied, self.index);
        if !changed.eq([self.index]) || self.seen.contains_key(&text) {
            return false;
        }
        self.runs_left -= 1;
        let position = Scale::of(&self.part).and_then(|scale| scale.position(&varied));
        let observation = self.fails_alike(&varied).map(|fails| Observation { position, fails });
        self.seen.insert(text, observation);
        observation.is_some()
    }

    /// Returns `None` if `sample` was discarded or could not be run.
    fn fails_alike(&mut self, sample: &Sample) -> Option<bool> {
        match self.driver.run_suspect(sample, self.runner) {
            Ok(run) => run.trace.is_pass().then_some(false),
            Err(failing) => {
                self.has_timed_out |= failing.has_timed_out();
                failing.origin.falsifies().then(|| failing.origin.is_like(&self.minimal.origin))
            }
        }
    }

    fn text(&self, sample: &Sample, index: usize) -> String {
        self.driver.trial.property.space.fields()[index].domain.text(&sample.values()[index])
    }
}

#[derive(Clone, Copy)]
enum Side {
    Below,
    Above,
}

impl Side {
    fn holds(self, position: i128, start: i128) -> bool {
        match self {
            Self::Below => position < start,
            Self::Above => position > start,
        }
    }

    fn step(self, start: i128, distance: u128) -> i128 {
        match self {
            Self::Below => start.saturating_sub_unsigned(distance),
            Self::Above => start.saturating_add_unsigned(distance),
        }
    }
}

struct Edge {
    last_failing: i128,
    /// There is none if every value that was tried on this side fails.
    first_passing: Option<i128>,
}
