//! Matching, against the official cases and against the regular expressions it stands in for.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use yaml_rust2::Yaml;

use super::expression::Expression;
use super::parameter::{BUILT_IN, Holes};
use super::pattern::anchored;
use super::suggest::generalise;
use super::words::Words;
use crate::testing::{files_in, official, seeded, yaml};

fn compile(source: &str) -> Result<Expression, String> {
    Expression::parse(source, |name| {
        let known = BUILT_IN.into_iter().find(|(known, _)| *known == name);
        known.map(|(_, parameter)| parameter).ok_or_else(|| name.to_owned())
    })
}

fn passes_filter(pattern: &str, is_regex: bool, text: &str) -> bool {
    Words::required_by(pattern, is_regex).0 & !Words::of_step(text).0 == 0
}

/// As the registry matches, word filter included.
fn arguments(source: &str, text: &str) -> Result<Option<Vec<String>>, String> {
    let expression = compile(source)?;
    let spans = expression.spans(text, Holes::None).filter(|_| passes_filter(source, false, text));
    let values = |spans: Vec<_>| {
        let parameters = expression.parameters.iter().zip(spans);
        parameters.map(|((_, parameter), span)| parameter.value(&text[span])).collect()
    };
    Ok(spans.map(values))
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
    ("{int}", "(-?[0-9]+)"),
    ("{word}", r"(\S+)"),
    ("{}", "(.*)"),
];

const REGEX_PARTS: &[&str] = &[
    "a", "b", " ", " ", "?", "*", "+", "|", "(a|b b)", "(?i)", "[a b]", r"\s", r"\ ", ".", "{0,2}",
    "(?: a)",
];

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn an_expression_matches_as_its_regular_expression_would(
        parts in vec(select(PARTS), 1..5),
        texts in vec("[ab 1é-]{0,6}", 40),
    ) {
        let (source, regex): (String, String) = parts.into_iter().unzip();
        let regex = anchored(&regex).unwrap();
        for text in texts {
            let groups = |found: regex::Captures| found.iter().skip(1).flatten().map(|it| it.as_str().to_owned()).collect();
            prop_assert_eq!(arguments(&source, &text), Ok(regex.captures(&text).map(groups)), "{}", text);
        }
    }

    #[test]
    fn the_word_filter_never_rules_out_a_match(
        parts in vec(select(REGEX_PARTS), 1..6),
        texts in vec("[abA ]{0,5}", 100),
    ) {
        let source = parts.concat();
        let Ok(regex) = anchored(&source) else { return Ok(()) };
        for text in texts.iter().filter(|text| regex.is_match(text)) {
            prop_assert!(passes_filter(&source, true, text), "{:?} on {:?}", source, text);
        }
    }

    #[test]
    fn a_suggested_pattern_matches_its_step(text in r#"[a-cé0-9 ."'(){}/\\-]{1,20}"#) {
        let (pattern, types) = generalise(text.trim());
        let found = arguments(&pattern, text.trim());
        prop_assert_eq!(found.map(|it| it.map(|it| it.len())), Ok(Some(types.len())), "{}", pattern);
    }
}
