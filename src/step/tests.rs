//! Matching, against the official cases and against the regular expressions it stands in for.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use yaml_rust2::Yaml;

use super::lazy_regex::Spans;
use super::matcher::Matcher;
use super::parameter::{HOLE, Holes, Parameter};
use super::pattern::PatternSyntax;
use super::snippet::pattern_for;
use super::words::{Words, skeleton};
use crate::testing::{files_in, official, seeded, yaml};

const CUSTOM: [(&str, &str); 5] = [
    ("first", "a|a b"),
    ("lazy", "[ab ]+?"),
    ("run", "[ab ]+"),
    ("own", "^(a)+(?<b>b|1)?$"),
    ("sum", r"\d+ c"),
];

fn compile(source: &str) -> Result<Matcher, String> {
    Matcher::of_expression(source, |name| {
        if let Some((_, source)) = CUSTOM.iter().find(|(known, _)| *known == name) {
            return Parameter::custom(source, PatternSyntax::Native);
        }
        Parameter::built_in(name, PatternSyntax::Native).ok_or_else(|| name.to_owned())
    })
}

fn passes_filter(required: Words, text: &str) -> bool {
    Words::of(text).include(required)
}

/// Matches as the registry does, with the filter of words.
fn arguments(source: &str, text: &str) -> Result<Option<Vec<String>>, String> {
    let matcher = compile(source)?;
    let required = Words::of_expression(source);
    let spans = matcher.spans(text, Holes::None).filter(|_| passes_filter(required, text));
    let value = |(index, span)| matcher.parameter(index).unwrap().value(&text[span]);
    Ok(spans.map(|spans| spans.into_iter().flatten().enumerate().map(value).collect()))
}

fn groups(regex: &regex::Regex, text: &str) -> Option<Spans> {
    let found = regex.captures(text)?;
    Some(found.iter().skip(1).map(|group| group.map(|it| it.range())).collect())
}

#[test]
#[ignore = "needs the Cucumber project's test data in ../shared"]
fn expressions_pass_the_official_cases() {
    let files = files_in(&official("cucumber-expressions/matching"), "yaml");
    assert_eq!(files.len(), 65);
    for file in files {
        let case = yaml(&file);
        let text = case["text"].as_str().unwrap_or_default();
        let found = arguments(case["expression"].as_str().unwrap(), text);
        let is_same = |(found, wanted): (&String, &Yaml)| match wanted {
            Yaml::Integer(wanted) => found.parse() == Ok(*wanted),
            Yaml::Real(_) => found.parse().ok() == wanted.as_f64(),
            _ => Some(found.as_str()) == wanted.as_str(),
        };
        let is_right = match (&found, case["expected_args"].as_vec()) {
            (Err(_), _) => case["exception"].as_str().is_some(),
            (Ok(Some(found)), Some(wanted)) => {
                found.len() == wanted.len() && found.iter().zip(wanted).all(is_same)
            }
            (Ok(found), wanted) => {
                found.is_none() && wanted.is_none() && case["exception"].is_badvalue()
            }
        };
        assert!(is_right, "{}: {found:?}", file.display());
    }
}

/// Parts of an expression, each with the regular expression that it stands for.
const PARTS: &[(&str, &str)] = &[
    ("a", "a"),
    ("b", "b"),
    (" ", " "),
    ("a(b)", "a(?:b)?"),
    (" a/ab ", " (?:a|ab) "),
    ("(a b )", "(?:a b )?"),
    (r"(\) a )", r"(?:\) a )?"),
    ("{int}", "(-?[0-9]+)"),
    ("{word}", r"(\S+)"),
    ("{}", "(.*)"),
    ("{first}", "(a|a b)"),
    ("{lazy}", "([ab ]+?)"),
    ("{run}", "([ab ]+)"),
    ("{own}", "(a+(?:b|1)?)"),
];

const REGEX_PARTS: &[&str] = &[
    "a",
    "b",
    "é",
    " ",
    " ",
    "?",
    "*",
    "+",
    "|",
    "(a|b b)",
    "(?i)",
    "[a b]",
    r"\s",
    r"\ ",
    ".",
    "{0,2}",
    "(?: a)",
    "^",
    "$",
    r"(\w+)",
    "(.*?)",
    "([^)b]*)",
    "(a|)",
    r"\b",
    "{0}",
    "(a)",
    "(?:a|(b))",
    "(",
    ")",
    r"\",
];

#[test]
fn a_long_step_matches_as_a_short_one_does() {
    // A search that is not about linear would not end on these.
    let words = "a ".repeat(10_000);
    for source in ["{run} {run} {run} x", "{} {} {} x", "{lazy}{own}{} x", "{} {} {json} x"] {
        assert_eq!(arguments(source, &format!("x {words}")), Ok(None), "{source}");
        let holed = format!("x {words}{HOLE}");
        assert_eq!(compile(source).unwrap().spans(&holed, Holes::Part), None, "{source}");
    }
    let found = arguments("{} {} b {}", &format!("a a b {words}")).unwrap().unwrap();
    assert_eq!(found, ["a", "a", &words]);
}

#[test]
fn a_repeated_repetition_and_a_dropped_group_match_as_in_the_regex_crate() {
    for (source, text, wanted) in
        [("p q +*r", "p qr", vec![]), ("p(a){0} (b)", "p b", vec![None, Some(2..3)])]
    {
        assert!(passes_filter(Words::of_skeleton(&skeleton(source), true), text), "{source}");
        let found = Matcher::of_regex(source, true).unwrap().spans(text, Holes::None);
        assert_eq!(found, Some(wanted), "{source}");
    }
}

#[test]
fn a_string_with_thousands_of_escapes_does_not_overflow_the_stack() {
    let found = arguments("{string}", &format!("\"{}\"", "\\\"".repeat(20_000)));
    assert_eq!(found.unwrap().unwrap(), ["\"".repeat(20_000)]);
}

#[test]
fn json_is_told_from_brackets_beside_any_parameter() {
    let found = arguments("{own} {} {json} {}", r#"a is ["]"] or [no] x"#);
    assert_eq!(found.unwrap().unwrap(), ["a", "is", r#"["]"]"#, "or [no] x"]);
    assert_eq!(arguments("{own} {json}", "a [no]"), Ok(None));
    assert_eq!(arguments("{json},{json}", "12,true").unwrap().unwrap(), ["12", "true"]);
}

#[test]
fn a_placeholder_fills_a_custom_parameter_or_its_digits() {
    let spans = |source, text: String| compile(source).unwrap().spans(&text, Holes::Whole);
    assert_eq!(spans("{sum}!", format!("{HOLE} c!")), Some(vec![Some(0..5)]));
    assert_eq!(spans("{first} {}", format!("a b {HOLE}")), Some(vec![Some(0..1), Some(2..7)]));
    assert_eq!(spans("{first}", format!("{HOLE}")), Some(vec![Some(0..3)]));
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn an_expression_matches_as_its_regular_expression_would(
        parts in vec(select(PARTS), 1..5),
        texts in vec("[ab 1é-]{0,6}", 40),
    ) {
        let (source, regex): (String, String) = parts.into_iter().unzip();
        let regex = regex::Regex::new(&format!("^{regex}$")).unwrap();
        let matcher = compile(&source).unwrap();
        let words = Words::of_expression(&source);
        for text in texts {
            let spans = matcher.spans(&text, Holes::None).filter(|_| passes_filter(words, &text));
            prop_assert_eq!(spans, groups(&regex, &text), "{}", text);
        }
    }

    #[test]
    fn a_float_parameter_takes_only_what_rust_can_parse(
        texts in vec("([-+.e1]|inf|NaN){0,5}", 50),
    ) {
        let float = Parameter::built_in("float", PatternSyntax::Native).unwrap();
        for text in texts {
            let is_plain = text.ends_with('1') || ["inf", "-inf", "NaN"].contains(&text.as_str());
            prop_assert_eq!(float.passes_on(&text), is_plain && text.parse::<f64>().is_ok());
        }
    }

    #[test]
    fn a_regular_expression_matches_as_the_regex_crate_has_it(
        parts in vec(select(REGEX_PARTS), 1..7),
        is_anchored: bool,
        texts in vec("[abAé ]{0,5}", 100),
    ) {
        let source = parts.concat();
        let matcher = Matcher::of_regex(&source, is_anchored);
        prop_assert_eq!(matcher.is_ok(), regex::Regex::new(&source).is_ok());
        let Ok(matcher) = matcher else { return Ok(()) };
        let whole = if is_anchored { format!("^(?:{source})$") } else { source.clone() };
        let regex = regex::Regex::new(&whole).unwrap();
        let words = Words::of_skeleton(&skeleton(&source), is_anchored);
        for text in texts {
            let spans = matcher.spans(&text, Holes::None).filter(|_| passes_filter(words, &text));
            prop_assert_eq!(spans, groups(&regex, &text), "{:?} on {:?}", source, text);
        }
    }

    #[test]
    fn a_suggested_pattern_matches_its_step(text in r#"[a-cé0-9 .:"'(){}/\\-]{1,40}"#) {
        let pattern = pattern_for(text.trim());
        prop_assert!(arguments(&pattern, text.trim()).unwrap().is_some(), "{}", pattern);
    }
}
