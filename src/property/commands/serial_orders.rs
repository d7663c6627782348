//! Checks whether what concurrent steps observed could have happened in some serial order.
//!
//! The system is its own model. The same steps are replayed on fresh worlds, in one serial order
//! after another, until one order observes the same. If none does, the threads have met a race.

use crate::property::run_sample::FailureOrigin;
use crate::run::{Position, Race, Runner, Script, SerialOrder, Stage, Trace};

/// A sample may have this many serial orders. Its threads lose commands until it has no more.
pub(crate) const MAX_ORDERS: u64 = 2_000;

/// Counts the interleavings of threads with these numbers of steps. It stops past [`MAX_ORDERS`].
pub(crate) fn count_orders(steps: impl Iterator<Item = usize>) -> u64 {
    let mut orders = 1_u64;
    let mut total = 0;
    for taken in steps.flat_map(|steps| 1..=steps as u64) {
        total += 1;
        orders = orders * total / taken;
        if orders > MAX_ORDERS {
            break;
        }
    }
    orders
}

/// Holds what an attempt's steps observed, in a form that does not depend on the interleaving.
#[derive(PartialEq)]
struct Seen {
    observations: Vec<(Position, String)>,
    skipped_groups: Vec<usize>,
    has_passed: bool,
}

impl Seen {
    /// `skipped` are the commands that the threads skipped, which a replay leaves out.
    fn in_trace(trace: &Trace, skipped: &[usize]) -> Self {
        let of_step = |(stage, seen): &(Stage, String)| match stage {
            Stage::Step(at) if !skipped.contains(&at.group) => Some((*at, seen.clone())),
            _ => None,
        };
        let mut observations: Vec<_> = trace.observations.iter().filter_map(of_step).collect();
        observations.sort_by_key(|(position, _)| *position);
        let mut skipped_groups = [&trace.skipped_groups, skipped].concat();
        skipped_groups.sort_unstable();
        skipped_groups.dedup();
        Self { observations, skipped_groups, has_passed: trace.is_pass() }
    }
}

/// Replays one script's serial orders on fresh worlds, no more of them than needed.
pub(crate) struct SerialOrders<'a> {
    runner: &'a Runner,
    script: &'a Script,
    race: &'a Race,
    explained: Vec<Seen>,
}

impl<'a> SerialOrders<'a> {
    pub fn new(runner: &'a Runner, script: &'a Script, race: &'a Race) -> Self {
        Self { runner, script, race, explained: Vec::new() }
    }

    /// Returns what is wrong with a concurrent attempt in which no step failed.
    ///
    /// A precondition is checked apart from its command, so it need not hold in the serial order.
    pub fn origin(&mut self, concurrent: &Trace) -> Option<FailureOrigin> {
        let mut skipped = concurrent.skipped_groups.clone();
        skipped.retain(|group| self.race.groups().contains(group));
        let seen = Seen::in_trace(concurrent, &skipped);
        if self.explained.contains(&seen) {
            return None;
        }
        let lane_of = |group| self.race.lanes.iter().position(|lane| lane.contains(&group));
        let mut order: Vec<_> =
            self.script.positions(self.race.groups()).filter_map(|at| lane_of(at.group)).collect();
        // The order in which the steps ended nearly always explains a correct system.
        let mut likely: Vec<_> =
            concurrent.raced.iter().filter_map(|at| lane_of(at.group)).collect();
        likely.extend(&order);
        let first = self.replay(&likely, &skipped);
        let mut orders = 0;
        let mut is_explained = first == seen;
        while !is_explained {
            orders += 1;
            is_explained = self.replay(&order, &skipped) == seen;
            if !is_explained && !advance(&mut order) {
                // A clock or a random number in an observation would look like a race.
                let is_repeatable = self.replay(&likely, &skipped) == first;
                return Some(if is_repeatable {
                    FailureOrigin::NoSerialOrder { orders }
                } else {
                    FailureOrigin::Unrepeatable
                });
            }
        }
        self.explained.push(seen);
        None
    }

    fn replay(&self, order: &[usize], skipped: &[usize]) -> Seen {
        let order = SerialOrder { lanes: order.to_vec(), skipped_groups: skipped.to_vec() };
        let race = Race { serial_order: Some(order), ..self.race.clone() };
        let script = Script { groups: self.script.groups.clone(), race: Some(Box::new(race)) };
        Seen::in_trace(&self.runner.attempt(&script), skipped)
    }
}

/// Moves to the next permutation in dictionary order, and returns `false` after the last.
pub(crate) fn advance(order: &mut [usize]) -> bool {
    let Some(pivot) = order.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    let successor = order.iter().rposition(|&lane| lane > order[pivot]).unwrap_or(pivot);
    order.swap(pivot, successor);
    order[pivot + 1..].reverse();
    true
}

#[test]
fn every_serial_order_is_visited_once() {
    let (mut order, mut seen) = (vec![0, 0, 1, 1, 1, 2], std::collections::HashSet::new());
    while seen.insert(order.clone()) && advance(&mut order) {}
    assert_eq!((seen.len(), count_orders([2, 3, 1].into_iter())), (60, 60));
}
