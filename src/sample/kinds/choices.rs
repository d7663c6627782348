//! Choices: `one_of(kg, lb)` among words, `either(G, G)` among generators, and `optional(G)`.

use super::{Function, Kind, Name, Takes};
use crate::plan::unquoted;
use crate::sample::domain::{Domain, Form, Ints, Variants};
use crate::sample::header::{Argument, Builder, Building, Call, Remark, Unbuilt, placeholder};
use crate::text::json::is_json;

pub(super) const KIND: Kind = Kind {
    names: &[Name::of_type::<bool>("bool", booleans)],
    functions: &[
        Function::new("one_of", "one_of(kg, lb)", one_of).taking(Takes::Words),
        Function::new("either", "either(0..=9, /[a-z]+/, \"n/a\")", either).taking(Takes::Labelled),
        Function::new("optional", "optional(1..=9)", optional),
    ],
};

const MAX_WEIGHT_OF_A_CHOICE: usize = 1_000_000;

pub(super) fn booleans() -> Domain {
    Domain::Int(Ints::words(vec!["false".into(), "true".into()], true))
}

fn either(builder: &mut Builder, call: &Call) -> Building {
    let choices = call.some()?;
    let weight = |choice: &Argument| {
        let typed = choice.label.unwrap_or("1");
        let weight = typed.replace('_', "").parse().ok();
        weight.filter(|weight| (1..=MAX_WEIGHT_OF_A_CHOICE).contains(weight)).ok_or_else(|| {
            Unbuilt::Mistake(Remark::new(
                format!(
                    "the weight `{typed}` is no whole number from 1 to {MAX_WEIGHT_OF_A_CHOICE}"
                ),
                "the form is `either(9: 0..=5, 1: 100..=200)`",
            ))
        })
    };
    let weighed = choices.iter().filter(|_| choices.iter().any(|it| it.label.is_some()));
    let weights = weighed.map(weight).collect::<Result<_, _>>()?;
    let rows = builder.domains(choices)?.into_iter().map(|choice| vec![choice.into()]).collect();
    Ok(Domain::Variant(Box::new(Variants { rows, form: Form::Either, weights })))
}

fn optional(builder: &mut Builder, call: &Call) -> Building {
    let [present] = call.exactly()?;
    Ok(Domain::variant(Form::Either, vec![Vec::new(), vec![builder.domain(present)?.into()]]))
}

fn one_of(builder: &mut Builder, call: &Call) -> Building {
    let typed: Vec<_> = call.arguments.iter().map(|argument| argument.node.text).collect();
    if typed.is_empty() || typed.contains(&"") {
        let cause = "`one_of` has an empty choice; write the empty text as `\"\"`";
        return Err(cause.to_owned().into());
    }
    // A word such as `<br>` stays a word, unless it is a column or nearly one.
    let is_column = |word: &&str| placeholder(word).is_some_and(|it| builder.slots.may_name(it));
    let (columns, words): (Vec<&str>, Vec<_>) = typed.iter().copied().partition(is_column);
    builder.warnings.extend(words.iter().find_map(|word| unintended(word)));
    let are_json = words.iter().all(|word| !word.starts_with('"') && is_json(word));
    let text = |word: &str| unquoted(word).unwrap_or(word).to_owned();
    if columns.is_empty() {
        return Ok(Domain::Int(Ints::words(words.into_iter().map(text).collect(), are_json)));
    }
    let choice = |word: &&str| match columns.contains(word) {
        true => builder.word(word),
        false => Ok(Domain::fixed(&text(word), are_json)),
    };
    Ok(Domain::either(typed.iter().map(choice).collect::<Result<Vec<_>, _>>()?))
}

/// Returns a warning if `word` seems to be meant as more than a word.
fn unintended(word: &str) -> Option<Remark> {
    let cause = format!("`one_of` takes words, so the step gets `{word}` just as it is typed");
    let option = word.split_once('=').map(|(name, value)| (name.trim_end(), value.trim_start()));
    let is_name = |name: &str| name.chars().all(|c| c.is_alphabetic() || c == '_');
    let is_option = |name| super::functions().any(|function| function.options.contains(&name));
    let mend = match option.filter(|(name, _)| !name.is_empty() && is_name(name)) {
        Some((name, value)) if name == "except" || placeholder(value).is_some() => {
            format!("leave a value out with `except(one_of(...), {value})`")
        }
        Some((name, _)) if is_option(name) => {
            format!("`one_of` has no option `{name}=`; remove it")
        }
        _ if looks_like_a_generator(word) => "choose among generators with `either(...)`".into(),
        _ => return None,
    };
    Some(Remark::new(cause, format!("{mend}, or put the word in quotes")))
}

fn looks_like_a_generator(word: &str) -> bool {
    let is_bound = |end: &str| end.parse::<f64>().is_ok() || end.contains(['<', ':']);
    let is_range = |(start, end): (&str, &str)| is_bound(start) && is_bound(&end.replace('=', ""));
    let regex = word.strip_prefix('/').and_then(|rest| rest.strip_suffix('/'));
    regex.is_some_and(|regex| regex.contains(regex_syntax::is_meta_character))
        || word.split_once("..").is_some_and(is_range)
        || word.split_once('(').is_some_and(|(name, _)| super::function(name).is_some())
        || placeholder(word).is_some()
}
