//! Passes that choose otherwise: another alternative, word, character or element.

use super::numbers::toward;
use super::{Path, Shrinker};
use crate::sample::domain::{Alphabet, Copied, Domain, Form, Value, Variants};

/// How many runs without a gain end a search.
const PATIENCE: u64 = 150;
/// Failures need not be a range of choices, so this many of the earliest are each tried.
const EARLIEST: u128 = 96;
const DRAWS_OF_A_ROW: usize = 20;
const LONGEST_MATCH: usize = 64;

impl<'a> Shrinker<'a, '_> {
    fn alternatives(&self) -> Vec<(Path, &'a Variants)> {
        let nodes = self.nodes().into_iter().filter_map(|(path, domain)| match domain {
            Domain::Variant(variants) if variants.form == Form::Either => Some((path, &**variants)),
            _ => None,
        });
        nodes.collect()
    }
}

/// The simplest value of each alternative.
pub(super) fn simplest_rows(shrinker: &mut Shrinker) {
    for (path, variants) in shrinker.alternatives() {
        let mut simplest = (0..variants.rows.len()).filter_map(|row| variants.simplest_of(row));
        simplest.any(|value| shrinker.replace(&[(&path, value)]));
    }
}

/// Fresh values of each other alternative, since its simplest may pass.
pub(super) fn redraw_rows(shrinker: &mut Shrinker) {
    let last_run = shrinker.runs + PATIENCE;
    for (path, variants) in shrinker.alternatives() {
        for (row, fields) in variants.rows.iter().enumerate() {
            for _ in 0..DRAWS_OF_A_ROW {
                let is_other =
                    matches!(shrinker.at(&path), Some(Value::Variant(own, _)) if *own != row);
                if !is_other || !shrinker.may_search(last_run) {
                    break;
                }
                let values = fields.iter().map(|field| shrinker.sampler.fresh(&field.domain));
                if let Some(values) = values.collect() {
                    shrinker.replace(&[(&path, Value::Variant(row, values))]);
                }
            }
        }
    }
}

/// Each earlier word or character, which bisection would pass over.
pub(super) fn earlier_choices(shrinker: &mut Shrinker) {
    let last_run = shrinker.runs + PATIENCE;
    for node in shrinker.int_nodes().iter().filter(|(_, ints)| !ints.is_number()) {
        let Some(int) = shrinker.int(node) else { continue };
        for distance in 0..int.value.abs_diff(int.ints.origin).min(EARLIEST) {
            let earlier = Value::Int(toward(int.ints.origin, int.value, distance));
            if !shrinker.may_search(last_run) || shrinker.replace(&[(int.path, earlier)]) {
                break;
            }
        }
    }
}

/// An earlier item for `element_of`.
pub(super) fn earlier_elements(shrinker: &mut Shrinker) {
    for (path, _) in shrinker.nodes() {
        let Some(Value::Copy(copied)) = shrinker.at(&path) else { continue };
        (0..copied.index.min(EARLIEST as usize)).any(|index| {
            let earlier = Copied { index, ..Copied::default() };
            shrinker.replace(&[(&path, Value::Copy(Box::new(earlier)))])
        });
    }
}

/// Deletes characters from a match, and reads what is left by the whole regular expression.
pub(super) fn shorten_matches(shrinker: &mut Shrinker) {
    for (path, domain) in shrinker.nodes() {
        let Some(value) = shrinker.at(&path).filter(|_| domain.form() == Some(Form::Regex)) else {
            continue;
        };
        let chars: Vec<_> = domain.text(value).chars().collect();
        let length = if chars.len() > LONGEST_MATCH { 0 } else { chars.len() };
        let mut cuts = (0..length).flat_map(|at| [at..length, 0..at + 1, at..at + 1]);
        cuts.any(|cut| {
            let text: String = chars[..cut.start].iter().chain(&chars[cut.end..]).collect();
            domain.read(&text).is_some_and(|value| shrinker.replace(&[(&path, value)]))
        });
    }
}

/// Puts an earlier character into a match, which another part of its expression may have to take.
pub(super) fn earlier_matches(shrinker: &mut Shrinker) {
    let (last_run, ascii) = (shrinker.runs + PATIENCE, Alphabet::of_class(&[' '..='~']));
    for (path, domain) in shrinker.nodes() {
        let Some(value) = shrinker.at(&path).filter(|_| domain.form() == Some(Form::Regex)) else {
            continue;
        };
        let mut chars: Vec<_> = domain.text(value).chars().collect();
        let length = if chars.len() > LONGEST_MATCH { 0 } else { chars.len() };
        for at in (0..length).rev() {
            let own = chars[at];
            let in_order = (0..ascii.len()).map(|number| ascii.char_at(number));
            let mut earlier = in_order.take_while(|c| Alphabet::rank(*c) < Alphabet::rank(own));
            let is_lowered = earlier.any(|c| {
                chars[at] = c;
                let may_search = shrinker.may_search(last_run);
                let value = may_search.then(|| domain.read(&String::from_iter(&chars))).flatten();
                value.is_some_and(|value| shrinker.replace(&[(&path, value)]))
            });
            if !is_lowered {
                chars[at] = own;
            }
        }
    }
}
