//! Pools: values that one command of a sequence produces, and a later one picks or takes.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::script::StepGroup;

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

#[derive(Default)]
pub(super) struct Pools {
    values: BTreeMap<String, Vec<String>>,
    /// What was taken, in case its command is skipped: the group, the pool, the place, the value.
    taken: Vec<(usize, String, usize, String)>,
}

impl Pools {
    pub fn add(&mut self, pool: &str, value: String) {
        self.values.entry(pool.to_owned()).or_default().push(value);
    }

    /// The values of the group at `index`, with its picks in them. `None` if a pool is empty.
    pub fn fill(&mut self, index: usize, group: &StepGroup) -> Option<Vec<String>> {
        let texts: Option<Vec<_>> =
            group.picks.iter().map(|(_, it)| self.pick(index, it)).collect();
        let mut values = group.values.clone();
        // From the back, so that the places still to come stay as they are.
        for ((column, pick), text) in group.picks.iter().zip(texts?).rev() {
            let is_number = text.parse::<serde_json::Number>().is_ok();
            let needs_quotes = pick.is_json && !is_number;
            let text = if needs_quotes { format!("\"{}\"", escaped(&text, 1)) } else { text };
            if values[*column].is_char_boundary(pick.at) {
                values[*column].insert_str(pick.at, &escaped(&text, pick.escapes));
            }
        }
        Some(values)
    }

    fn pick(&mut self, group: usize, pick: &Pick) -> Option<String> {
        pick.from.iter().find_map(|PoolUse { pool, takes }| {
            let values = self.values.get_mut(pool)?;
            let place = pick.index.checked_rem_euclid(values.len() as i64)? as usize;
            if !takes {
                return Some(values[place].clone());
            }
            let value = values.remove(place);
            self.taken.push((group, pool.clone(), place, value.clone()));
            Some(value)
        })
    }

    /// Undoes the takes of a group that was skipped.
    pub fn give_back(&mut self, group: usize) {
        while let Some((_, pool, place, value)) = self.taken.pop_if(|taken| taken.0 == group) {
            let values = self.values.entry(pool).or_default();
            values.insert(place.min(values.len()), value);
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
