//! Pools: values that one step produces, and a later one refers to, picks or takes.
//!
//! The system under test may make up other values in each run. So a sample holds only places in
//! pools, and Gherkin that is pasted holds only references such as `<order#2>`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use super::script::StepGroup;
use crate::plan::PoolReference;

/// A place in a column's text that a value of a pool fills when its command starts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Pick {
    /// The byte of the text before which the value goes.
    pub at: usize,
    /// The first of these that has a value gives it.
    pub from: Vec<PoolUse>,
    /// Counts the values that the pool then holds, oldest first, and wraps around.
    pub index: i64,
    /// It is an item of JSON, so anything but a number needs quotes.
    pub is_json: bool,
    /// The number of JSON strings that it lies inside.
    pub escapes: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PoolUse {
    pub pool: String,
    pub takes: bool,
}

/// The values of a command's columns, once its pools have filled them.
#[derive(Clone, Debug)]
pub(crate) struct Picked {
    pub values: Vec<String>,
    /// These have a reference in place of each value of a pool.
    pub to_paste: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Pools {
    pools: BTreeMap<String, Pool>,
    /// What was taken, with the group that took it, in case that command is skipped.
    taken: Vec<(usize, PoolReference)>,
}

#[derive(Clone, Debug, Default)]
struct Pool {
    produced: Vec<String>,
    /// The numbers of the values that have not been taken, in rising order.
    held: Vec<NonZeroUsize>,
}

impl Pools {
    pub(super) fn add(&mut self, pool: &str, value: String) {
        let pool = self.pools.entry(pool.to_owned()).or_default();
        pool.produced.push(value);
        pool.held.extend(NonZeroUsize::new(pool.produced.len()));
    }

    /// Returns how many values `pool` has been given, taken or not.
    pub(super) fn count(&self, pool: &str) -> usize {
        self.pools.get(pool).map_or(0, |pool| pool.produced.len())
    }

    pub fn value(&self, reference: &PoolReference) -> Option<String> {
        self.pools.get(&reference.pool)?.produced.get(reference.number.get() - 1).cloned()
    }

    /// Fills the values of the group at `index`. Returns `None` if a pool is empty.
    pub(super) fn fill(&mut self, index: usize, group: &StepGroup) -> Option<Picked> {
        let references: Option<Vec<_>> =
            group.picks.iter().map(|(_, it)| self.pick(index, it)).collect();
        let mut picked = Picked { values: group.values.clone(), to_paste: group.values.clone() };
        // From the back, so that the places still to come stay as they are.
        for ((column, pick), reference) in group.picks.iter().zip(references?).rev() {
            let value = self.value(&reference)?;
            let needs_quotes = pick.is_json && value.parse::<serde_json::Number>().is_err();
            pick.insert(&value, needs_quotes, &mut picked.values[*column]);
            pick.insert(&reference.to_string(), needs_quotes, &mut picked.to_paste[*column]);
        }
        Some(picked)
    }

    fn pick(&mut self, group: usize, pick: &Pick) -> Option<PoolReference> {
        pick.from.iter().find_map(|PoolUse { pool, takes }| {
            let held = &mut self.pools.get_mut(pool)?.held;
            let place = pick.index.checked_rem_euclid(held.len() as i64)? as usize;
            let reference = PoolReference { pool: pool.clone(), number: held[place] };
            if *takes {
                held.remove(place);
                self.taken.push((group, reference.clone()));
            }
            Some(reference)
        })
    }

    /// Undoes the takes of a group that was skipped.
    pub(super) fn give_back(&mut self, group: usize) {
        while let Some((_, reference)) = self.taken.pop_if(|taken| taken.0 == group) {
            let held = &mut self.pools.entry(reference.pool).or_default().held;
            held.insert(held.partition_point(|it| *it < reference.number), reference.number);
        }
    }
}

impl Pick {
    fn insert(&self, value: &str, needs_quotes: bool, text: &mut String) {
        let value = if needs_quotes { &format!("\"{}\"", escaped(value, 1)) } else { value };
        // A record may have been edited.
        if text.is_char_boundary(self.at) {
            text.insert_str(self.at, &escaped(value, self.escapes));
        }
    }
}

/// `text` as it stands inside `depth` JSON strings.
pub(crate) fn escaped(text: &str, depth: u8) -> Cow<'_, str> {
    (0..depth).fold(text.into(), |text, _| {
        let quoted = serde_json::Value::from(text).to_string();
        quoted[1..quoted.len() - 1].to_owned().into()
    })
}
