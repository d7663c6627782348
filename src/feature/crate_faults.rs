//! Shows each fault of the `gherkin` crate that we correct, beside the right reading.
//!
//! When a test here fails after an update, the crate has been mended, and the correction with the
//! same subject can go. Its quadratic time is not shown, since no test may depend on speed.

use gherkin::tagexpr::TagOperation;
use gherkin::{Feature, GherkinEnv, StepType};

use super::correct::MISREAD_LANGUAGES;
use super::dialect::{Dialect, Keyword, Section};
use super::{Document, Step, TagExpression};
use crate::testing::document_of;

const START: &str = "Feature: f\nScenario: s\n";

fn unaided(text: &str) -> Option<Feature> {
    Feature::parse(text, GherkinEnv::default()).ok()
}

/// Returns the first step under [`START`], as the crate alone reads it and as we do.
fn first_steps(lines: &str) -> (Option<gherkin::Step>, Step) {
    let text = format!("{START}{lines}");
    let theirs = unaided(&text).and_then(|it| it.scenarios[0].steps.first().cloned());
    (theirs, document_of(&text).unwrap().scenarios[0].steps[0].clone())
}

/// Asserts that the crate alone refuses `text`, and returns our reading of it.
#[track_caller]
fn refused(text: &str) -> Document {
    assert_eq!(unaided(text), None);
    document_of(text).unwrap()
}

#[test]
fn it_refuses_a_byte_order_mark_and_an_empty_file() {
    assert_eq!(refused("\u{feff}Feature: f").feature.title, "f");
    assert!(refused("# only a comment").scenarios.is_empty());
}

#[test]
fn it_does_not_end_a_line_at_a_lone_carriage_return() {
    let text = "Feature: f\rScenario: s";
    assert!(unaided(text).unwrap().scenarios.is_empty());
    assert_eq!(document_of(text).unwrap().scenarios.len(), 1);
}

#[test]
fn it_takes_only_spaces_and_tabs_for_indentation_and_none_before_a_tagged_feature() {
    let (theirs, ours) = first_steps("\u{a0}Given x");
    assert_eq!((theirs, ours.text.as_str()), (None, "x"));
    assert_eq!(refused("@a\n  Feature: f").feature.tags[0].text, "@a");
}

#[test]
fn it_sees_the_language_only_in_a_bare_first_comment() {
    assert_eq!(refused("# remark\n# language: fr\nFonctionnalité: f").dialect.code, "fr");
    assert_eq!(refused("# language: fr \nFonctionnalité: f").dialect.code, "fr");
}

#[test]
fn it_drops_comments() {
    let text = "Feature: f\n# remark\n";
    assert!(!format!("{:?}", unaided(text).unwrap()).contains("remark"));
    assert_eq!(document_of(text).unwrap().comments, [2]);
}

#[test]
fn it_ends_a_tag_at_a_space_or_an_at_sign() {
    assert_eq!(refused("@a(b, c)\nFeature: f").feature.tags[0].text, "@a(b, c)");
    let text = "@to(a@b.c)\nFeature: f";
    assert_eq!(unaided(text).unwrap().tags, ["to(a", "b.c)"]);
    assert_eq!(document_of(text).unwrap().feature.tags[0].text, "@to(a@b.c)");
}

#[test]
fn it_refuses_a_description_that_starts_like_a_keyword_and_unindents_others() {
    assert_eq!(refused("Feature: f\nRules of the shop").feature.description, "Rules of the shop");
    let text = "Feature: f\n  a\n    b";
    assert_eq!(unaided(text).unwrap().description.unwrap(), "a\nb");
    assert_eq!(document_of(text).unwrap().feature.description, "  a\n    b");
}

#[test]
fn it_lets_a_heading_without_steps_swallow_the_next_rule() {
    let text = format!("{START}Rule: r");
    assert!(unaided(&text).unwrap().rules.is_empty());
    let rule = &document_of(&text).unwrap().rules[0].heading;
    assert_eq!((rule.title.as_str(), rule.tags.len()), ("r", 0));
}

#[test]
fn it_loses_a_step_without_text_or_with_a_tab_after_its_keyword() {
    for (line, text) in [("Given", ""), ("Given\tx", "x")] {
        let (theirs, ours) = first_steps(line);
        assert_eq!((theirs, ours.text.as_str()), (None, text));
    }
}

#[test]
fn it_reads_a_star_and_a_first_and_as_given() {
    for (line, keyword) in [("* x", Keyword::Any), ("And x", Keyword::And)] {
        let (theirs, ours) = first_steps(line);
        assert_eq!((theirs.unwrap().ty, ours.keyword), (StepType::Given, keyword));
    }
}

#[test]
fn it_drops_surplus_cells_and_refuses_a_lone_backslash() {
    let text = format!("{START}* x\n| a |\n| b | c |");
    let table = unaided(&text).unwrap().scenarios[0].steps[0].table.clone().unwrap();
    assert_eq!(table.rows, [["a"], ["b"]]);
    assert_eq!(document_of(&text).unwrap_err().excerpt.unwrap().line, 5);
    let (theirs, ours) = first_steps("* x\n| C:\\dir |");
    assert_eq!((theirs, ours.table[0].cells[0].as_str()), (None, "C:\\dir"));
}

#[test]
fn it_leaves_the_media_type_the_outer_line_ends_and_escapes_in_a_doc_string() {
    let (theirs, ours) = first_steps("* x\n\"\"\"json\n  \\\"\\\"\\\"\n\"\"\"");
    assert_eq!(theirs.unwrap().docstring.unwrap(), "json\n  \\\"\\\"\\\"\n");
    let doc = ours.doc.unwrap();
    assert_eq!((doc.media_type.as_deref(), doc.content.as_str()), (Some("json"), "  \"\"\""));
}

#[test]
fn it_reports_an_error_on_another_line() {
    let text = format!("{START}* x\n| a | b |\n| c |\n* y\n* z\n");
    let error = Feature::parse(&text, GherkinEnv::default()).unwrap_err();
    assert!(!error.to_string().contains(" 5:"), "{error}");
    assert_eq!(document_of(&text).unwrap_err().excerpt.unwrap().line, 5);
}

#[test]
fn it_refuses_ordinary_tag_expressions() {
    for text in ["smoke", "", " @a "] {
        assert!(text.parse::<TagOperation>().is_err(), "{text}");
        assert!(TagExpression::parse(text).is_ok(), "{text}");
    }
}

/// Returns files that together use every keyword of `dialect`, each heading after a step.
fn files_with_every_keyword(dialect: &Dialect) -> Vec<String> {
    let steps: String = dialect.steps.iter().map(|(word, _)| format!("{word}x\n")).collect();
    let file = |&(spelling, section): &(&str, Section)| {
        let word = |of| if of == section { spelling } else { dialect.spell(of) };
        let [feature, background, rule, scenario, examples] = [
            Section::Feature,
            Section::Background,
            Section::Rule,
            Section::Scenario,
            Section::Examples,
        ]
        .map(word);
        let steps = if section == Section::Feature { steps.as_str() } else { "* x\n" };
        format!(
            "{feature}: f\n{background}: b\n{steps}{scenario}: s\n* x\n{examples}: e\n| a |\n\
             {scenario}: s\n* x\n{rule}: r\n{scenario}: s\n* x\n"
        )
    };
    dialect.sections.iter().map(file).collect()
}

#[test]
fn it_misreads_the_keywords_of_exactly_the_languages_that_we_translate() {
    let mut misread = Vec::new();
    for code in Dialect::codes() {
        let mut is_misread = false;
        for text in files_with_every_keyword(&Dialect::named(code).unwrap()) {
            let ours = document_of(&format!("# language: {code}\n{text}"));
            let theirs = GherkinEnv::new(code).ok().and_then(|env| Feature::parse(&text, env).ok());
            is_misread |= !theirs.is_some_and(|it| {
                let steps = it.background.iter().flat_map(|background| &background.steps);
                steps.clone().count() == text.matches("x\n").count() - 3
                    && steps.clone().all(|step| step.value == "x")
                    && it.scenarios.iter().map(|it| it.examples.len()).eq([1, 0])
                    && it.scenarios.iter().all(|it| it.steps.len() == 1)
                    && it.rules.len() == 1
            });
            if !is_misread || MISREAD_LANGUAGES.contains(&code) {
                let ours = ours.unwrap_or_else(|problem| panic!("{problem:?}\n{text}"));
                assert!(ours.background.iter().all(|step| step.text == "x"), "{text}");
                assert!(ours.feature.line == 2 && text.starts_with(ours.feature.keyword));
            }
        }
        misread.extend(is_misread.then_some(code));
    }
    assert_eq!(misread, MISREAD_LANGUAGES);
}
