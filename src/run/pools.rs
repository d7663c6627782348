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
#[serde(untagged, rename_all_fields = "camelCase")]
pub(crate) enum PoolUse {
    Pool {
        pool: String,
        takes: bool,
    },
    /// It repeats an earlier column of the same command, once pools have filled that.
    Column {
        column: String,
        holds_json: bool,
    },
}

/// The values of a command's columns, once its pools have filled them.
#[derive(Clone, Debug)]
pub(crate) struct Picked {
    pub values: Vec<String>,
    /// These have a reference in place of each value of a pool.
    pub to_paste: Vec<String>,
}

/// What goes in the place of one [`Pick`].
struct Filling {
    value: String,
    to_paste: String,
    /// It can stand inside JSON without quotes.
    is_json: bool,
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
    pub(super) fn fill(
        &mut self,
        index: usize,
        group: &StepGroup,
        columns: &[String],
    ) -> Option<Picked> {
        let mut picked = Picked { values: group.values.clone(), to_paste: group.values.clone() };
        // Each column comes after those that it repeats.
        for picks in group.picks.chunk_by(|(a, _), (b, _)| a == b) {
            let mut filling = |pick: &Pick| {
                pick.from.iter().find_map(|from| match from {
                    PoolUse::Pool { pool, takes } => self.pick(index, pool, pick.index, *takes),
                    PoolUse::Column { column, holds_json } => {
                        picked.repeat(columns.iter().position(|it| it == column)?, *holds_json)
                    }
                })
            };
            let fillings: Option<Vec<_>> = picks.iter().map(|(_, pick)| filling(pick)).collect();
            // From the back, so that the places still to come stay as they are.
            for ((column, pick), filling) in picks.iter().zip(fillings?).rev() {
                pick.insert(&filling.value, filling.is_json, &mut picked.values[*column]);
                pick.insert(&filling.to_paste, filling.is_json, &mut picked.to_paste[*column]);
            }
        }
        Some(picked)
    }

    fn pick(&mut self, group: usize, pool: &str, index: i64, takes: bool) -> Option<Filling> {
        let held = &mut self.pools.get_mut(pool)?.held;
        let place = index.checked_rem_euclid(held.len() as i64)? as usize;
        let reference = PoolReference { pool: pool.to_owned(), number: held[place] };
        if takes {
            held.remove(place);
            self.taken.push((group, reference.clone()));
        }
        let value = self.value(&reference)?;
        Some(Filling { is_json: is_number(&value), value, to_paste: reference.to_string() })
    }

    /// Undoes the takes of a group that was skipped.
    pub(super) fn give_back(&mut self, group: usize) {
        while let Some((_, reference)) = self.taken.pop_if(|taken| taken.0 == group) {
            let held = &mut self.pools.entry(reference.pool).or_default().held;
            held.insert(held.partition_point(|it| *it < reference.number), reference.number);
        }
    }
}

impl Picked {
    fn repeat(&self, column: usize, holds_json: bool) -> Option<Filling> {
        let value = self.values.get(column)?.clone();
        let to_paste = self.to_paste[column].clone();
        Some(Filling { is_json: holds_json || is_number(&value), value, to_paste })
    }
}

impl PoolUse {
    /// Returns the name of its pool or its column.
    pub fn name(&self) -> &str {
        let (Self::Pool { pool: name, .. } | Self::Column { column: name, .. }) = self;
        name
    }
}

fn is_number(text: &str) -> bool {
    text.parse::<serde_json::Number>().is_ok()
}

impl Pick {
    pub fn repeats_a_column(&self) -> bool {
        self.from.iter().any(|from| matches!(from, PoolUse::Column { .. }))
    }

    fn insert(&self, value: &str, is_json: bool, text: &mut String) {
        let needs_quotes = self.is_json && !is_json;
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
