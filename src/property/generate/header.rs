//! The generator after the colon in an Examples header: `age: 18..=120`.

use proptest::string::string_regex;
use regex_syntax::hir::{Hir, HirKind};

use super::builtin;
use super::domain::{Domain, Floats, Ints, is_json};
use super::generator::{Generator, Generators};
use crate::diagnostic::nearest;

const MAX_NESTING: usize = 4;
/// The most items, or characters, that the stated lengths in one generator may multiply to.
const MAX_ITEMS: usize = 1_000_000;

pub(crate) const FORMS: &str = "a generator is a name, `1..=9`, `0.0..1.0`, `one_of(a, b)`, `/regex/` or `list(generator, len=1..=9)`";

pub(crate) struct Header<'a> {
    pub generators: &'a Generators,
    /// The column fills an `f32`, so a range's bounds must hold at that precision.
    pub is_single: bool,
}

impl Header<'_> {
    pub fn domain(&self, text: &str) -> Result<Domain, String> {
        self.nested(text, 0, 1)
    }

    fn nested(&self, text: &str, depth: usize, copies: usize) -> Result<Domain, String> {
        let text = text.trim();
        let call =
            |name| text.strip_prefix(name)?.trim_start().strip_prefix('(')?.strip_suffix(')');
        if let Some(inside) = call("list") {
            self.list(inside, depth, copies)
        } else if let Some(inside) = call("one_of") {
            one_of(inside)
        } else if let Some(regex) = text.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
            matching(regex)
        } else if let Some(domain) = self.named(text) {
            Ok(domain)
        } else if text.contains("..") {
            self.range(text)
        } else {
            Err(self.unknown(text))
        }
    }

    fn named(&self, name: &str) -> Option<Domain> {
        let users = self.generators.by_name().find(|(known, _)| known == name);
        users
            .map(|(_, generator)| Domain::Opaque(generator.clone()))
            .or_else(|| builtin::named(name))
    }

    fn unknown(&self, name: &str) -> String {
        let users = self.generators.by_name().map(|(name, _)| name);
        let known: Vec<_> = users.chain(builtin::names().map(String::from)).collect();
        match nearest(name, known.iter().map(String::as_str)) {
            Some(known) => format!("no generator is named `{name}`; did you mean `{known}`?"),
            None => format!(
                "no generator is named `{name}`; add it with `.named_generator`, or use one of {}",
                known.join(", ")
            ),
        }
    }

    fn list(&self, inside: &str, depth: usize, copies: usize) -> Result<Domain, String> {
        let stated =
            inside.rsplit_once(',').filter(|(_, last)| !last.trim_end().ends_with([')', '/']));
        let (item, min_len, max_len) = match stated {
            Some((item, length)) => {
                let (min, max) = lengths(length.trim())?;
                (item, min, Some(max))
            }
            None => (inside, 0, None),
        };
        let copies = copies.saturating_mul(max_len.unwrap_or(1).max(1));
        if depth == MAX_NESTING || copies > MAX_ITEMS {
            return Err(format!("lists may nest {MAX_NESTING} deep and hold {MAX_ITEMS} items"));
        }
        Ok(Domain::list(self.nested(item, depth + 1, copies)?, min_len, max_len))
    }

    fn range(&self, text: &str) -> Result<Domain, String> {
        let (start, end, is_inclusive) = bounds(text);
        if !(start.contains(['.', 'e']) || end.contains(['.', 'e'])) || text.contains("::") {
            return integers(text).map(|(min, max)| Domain::Int(Ints::between(min, max)));
        }
        let float = |bound: &str| {
            let number = bound.replace('_', "").parse::<f64>().ok();
            let number =
                number.map(|number| if self.is_single { (number as f32).into() } else { number });
            number
                .filter(|number| number.is_finite())
                .ok_or_else(|| format!("the bound `{bound}` is not a finite number"))
        };
        let (min, end) = (float(start)?, float(end)?);
        let max = match (is_inclusive, self.is_single) {
            (true, _) => end,
            (false, true) => (end as f32).next_down().into(),
            (false, false) => end.next_down(),
        };
        if min > max {
            return Err(format!("the range `{text}` is empty"));
        }
        Ok(Domain::Float(Floats {
            min,
            max,
            is_single: self.is_single,
            has_nan_and_infinities: false,
        }))
    }
}

/// A lone number is the range of just that number.
fn bounds(range: &str) -> (&str, &str, bool) {
    let Some((start, end)) = range.split_once("..") else { return (range, range, true) };
    (start.trim(), end.trim_start_matches('=').trim(), end.starts_with('='))
}

fn integers(range: &str) -> Result<(i128, i128), String> {
    let integer = |bound: &str| {
        let of_type =
            bound.split_once("::").and_then(|(name, end)| match (builtin::named(name)?, end) {
                (Domain::Int(ints), "MIN") if ints.origin == 0 => Some(ints.min),
                (Domain::Int(ints), "MAX") if ints.origin == 0 => Some(ints.max),
                _ => None,
            });
        let number = of_type.or_else(|| bound.replace('_', "").parse().ok());
        number.ok_or_else(|| format!("the range `{range}` needs two bounds that fit an i128"))
    };
    let (start, end, is_inclusive) = bounds(range);
    let (min, max) = (integer(start)?, integer(end)?.checked_sub((!is_inclusive).into()));
    max.filter(|max| min <= *max)
        .map(|max| (min, max))
        .ok_or_else(|| format!("the range `{range}` is empty"))
}

fn lengths(argument: &str) -> Result<(usize, usize), String> {
    let range = argument.strip_prefix("len").and_then(|rest| rest.trim_start().strip_prefix('='));
    let (min, max) =
        integers(range.ok_or_else(|| format!("`{argument}` is not `len=MIN..=MAX`"))?.trim())?;
    let length =
        |bound: i128| usize::try_from(bound).map_err(|_| format!("{bound} is not a length"));
    Ok((length(min)?, length(max)?))
}

fn one_of(inside: &str) -> Result<Domain, String> {
    let typed: Vec<_> = crate::plan::split_at_commas(inside).map(str::trim).collect();
    if typed.is_empty() || typed.contains(&"") {
        return Err("`one_of` has an empty choice; write the empty text as `\"\"`".into());
    }
    let are_json = typed.iter().all(|word| !word.starts_with('"') && is_json(word));
    let words =
        typed.into_iter().map(|word| crate::plan::unquoted(word).unwrap_or(word).to_owned());
    Ok(Domain::Int(Ints::words(words.collect(), are_json)))
}

fn matching(typed: &str) -> Result<Domain, String> {
    // proptest refuses anchors, which here would change nothing.
    let regex = typed.strip_prefix('^').unwrap_or(typed);
    let regex = regex.strip_suffix('$').filter(|rest| !rest.ends_with('\\')).unwrap_or(regex);
    // Nearly all of Unicode's digits and letters are ones that the author of `\d{3}` never meant.
    let ascii = |part: &str| part.replace(r"\d", "[0-9]").replace(r"\w", "[0-9A-Za-z_]");
    let regex = regex.split(r"\\").map(ascii).collect::<Vec<_>>().join(r"\\");
    if let Err(error) = string_regex(&regex) {
        // A syntax error quotes its regex, so it should come from the one that the user knows.
        let cause = regex_syntax::parse(typed).err().map_or(error.to_string(), |it| it.to_string());
        return Err(format!("cannot generate from `/{typed}/`: {cause}"));
    }
    if regex_syntax::parse(&regex).is_ok_and(|tree| longest_match(&tree) > MAX_ITEMS) {
        return Err(format!("`/{typed}/` can give more than {MAX_ITEMS} characters"));
    }
    Ok(Domain::Opaque(Generator::new(move || string_regex(&regex).expect("it was just checked"))))
}

fn longest_match(tree: &Hir) -> usize {
    /// What proptest makes of `*` and `+`.
    const MOST_REPEATS: u32 = 32;
    let parts = tree.kind().subs().iter().map(longest_match);
    match tree.kind() {
        HirKind::Repetition(repetition) => {
            let most = repetition.max.unwrap_or(repetition.min.saturating_mul(2).max(MOST_REPEATS));
            parts.fold(most as usize, usize::saturating_mul)
        }
        HirKind::Alternation(_) => parts.max().unwrap_or(1),
        HirKind::Literal(literal) => literal.0.len(),
        _ => parts.fold(0, usize::saturating_add).max(1),
    }
}
