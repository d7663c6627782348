//! These passes try a different choice: another alternative, word, character or element.

use super::Shrinker;
use super::ints::Int;
use crate::sample::domain::{Alphabet, Domain, Form, Value, Variants};
use crate::sample::parts::Part;

/// A search ends after this many runs without a gain.
const PATIENCE: u64 = 150;
/// The failing choices need not be contiguous, so this many of the earliest are each tried.
const EARLIEST: usize = 96;
const DRAWS_OF_A_ROW: usize = 20;
/// A longer match of a regular expression is not edited as text.
const MAX_CHARS_OF_A_MATCH: usize = 64;

fn alternatives<'a>(shrinker: &Shrinker<'a, '_>) -> Vec<(Part<'a>, &'a Variants)> {
    let alternatives = shrinker.parts().into_iter().filter_map(|part| match part.domain {
        Domain::Variant(variants) if variants.form == Form::Either => Some((part, &**variants)),
        _ => None,
    });
    alternatives.collect()
}

/// Tries the simplest value of each alternative.
pub(super) fn simplest_rows(shrinker: &mut Shrinker) {
    for (part, variants) in alternatives(shrinker) {
        let mut simplest = (0..variants.rows.len()).filter_map(|row| variants.simplest_of(row));
        simplest.any(|value| shrinker.replace(&part, value));
    }
}

/// Tries the same values in each earlier alternative, as from `Div(a, b)` to `Add(a, b)`.
pub(super) fn earlier_rows(shrinker: &mut Shrinker) {
    for (part, _) in alternatives(shrinker) {
        let Some(Value::Variant(own, values)) = shrinker.value(&part).cloned() else { continue };
        (0..own).any(|row| shrinker.replace(&part, Value::Variant(row, values.clone())));
    }
}

/// Tries fresh values of each other alternative, since its simplest may pass.
pub(super) fn redraw_rows(shrinker: &mut Shrinker) {
    let last_run = shrinker.runs() + PATIENCE;
    for (part, variants) in alternatives(shrinker) {
        for (row, fields) in variants.rows.iter().enumerate() {
            for _ in 0..DRAWS_OF_A_ROW {
                let is_other =
                    matches!(shrinker.value(&part), Some(Value::Variant(own, _)) if *own != row);
                if !is_other || !shrinker.may_search(last_run) {
                    break;
                }
                let values = fields.iter().map(|field| shrinker.sampler.fresh(&field.domain));
                if let Some(values) = values.collect() {
                    shrinker.replace(&part, Value::Variant(row, values));
                }
            }
        }
    }
}

/// Tries each earlier word or character, which bisection would pass over.
pub(super) fn earlier_choices(shrinker: &mut Shrinker) {
    let last_run = shrinker.runs() + PATIENCE;
    for part in shrinker.ints().iter().filter(|part| !part.domain.is_number()) {
        let Some(int) = Int::of(shrinker, part) else { continue };
        for left in 0..int.distance().min(EARLIEST as u128) {
            let amount = int.distance() - left;
            if !shrinker.may_search(last_run) || shrinker.attempt(|it| int.lower(it, amount)) {
                break;
            }
        }
    }
}

/// Tries an earlier item for each `element_of`.
pub(super) fn earlier_elements(shrinker: &mut Shrinker) {
    for part in &shrinker.parts() {
        let Some(Value::Copy(copied)) = shrinker.value(part) else { continue };
        let mut earlier = (0..copied.index.min(EARLIEST)).map(Value::item_of_a_column);
        earlier.any(|value| shrinker.replace(part, value));
    }
}

/// Returns the characters of `part`, if it is a short match of a regular expression.
fn matched(shrinker: &Shrinker, part: &Part) -> Option<Vec<char>> {
    let value = shrinker.value(part).filter(|_| part.domain.form() == Some(Form::Regex))?;
    let chars: Vec<_> = part.domain.text(value).chars().collect();
    (chars.len() <= MAX_CHARS_OF_A_MATCH).then_some(chars)
}

fn propose_text(shrinker: &mut Shrinker, part: &Part, text: &str) -> bool {
    part.domain.read(text).is_some_and(|value| shrinker.replace(part, value))
}

/// Deletes characters from a match, and reads what is left by the whole regular expression.
pub(super) fn shorten_matches(shrinker: &mut Shrinker) {
    for part in &shrinker.parts() {
        let Some(chars) = matched(shrinker, part) else { continue };
        let length = chars.len();
        let mut cuts = (0..length).flat_map(|at| [at..length, 0..at + 1, at..at + 1]);
        cuts.any(|cut| {
            let text: String = chars[..cut.start].iter().chain(&chars[cut.end..]).collect();
            propose_text(shrinker, part, &text)
        });
    }
}

/// Replaces a character of a match with an earlier one, and parses the text again, since another
/// part of the regular expression may now match it.
pub(super) fn earlier_matches(shrinker: &mut Shrinker) {
    let last_run = shrinker.runs() + PATIENCE;
    let ascii = Alphabet::of_class(&[' '..='~']);
    for part in &shrinker.parts() {
        let Some(mut chars) = matched(shrinker, part) else { continue };
        for at in (0..chars.len()).rev() {
            let own = chars[at];
            let in_order = (0..ascii.len()).map(|number| ascii.char_at(number));
            let mut earlier = in_order.take_while(|c| Alphabet::rank(*c) < Alphabet::rank(own));
            let is_lowered = earlier.any(|c| {
                chars[at] = c;
                shrinker.may_search(last_run)
                    && propose_text(shrinker, part, &String::from_iter(&chars))
            });
            if !is_lowered {
                chars[at] = own;
            }
        }
    }
}
