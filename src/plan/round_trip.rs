//! Seeded properties of reading: no text panics, and layout changes nothing.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::conformance::reading;
use crate::feature::escape_cell;
use crate::testing::{cases_of, seeded};

const FRAGMENTS: &[&str] = &[
    "Feature:",
    "Rule:",
    "Background:",
    "Scenario:",
    "Scenario Outline:",
    "Examples:",
    "Scenaro:",
    "Given ",
    "given ",
    "When ",
    "And ",
    "* ",
    "|",
    "| a |",
    "\\",
    "\"\"\"",
    "```",
    "@",
    "@flags(",
    "@property",
    "@commands",
    "@retry(",
    ")",
    "<a>",
    "#",
    "# language: fr",
    ":",
    "\n",
    "\n",
    "\n",
    "\n  ",
    "\r",
    " ",
    "\t",
    "\u{a0}",
    "\u{feff}",
    "\0",
    "é",
    "x",
];

#[derive(Clone, Debug)]
struct Step {
    keyword: (&'static str, &'static str),
    text: String,
    table: Option<Vec<Vec<String>>>,
    doc: Option<Vec<String>>,
}

fn step() -> impl Strategy<Value = Step> {
    let keyword = select(&[("Given", "Context"), ("When", "Action"), ("Then", "Outcome")][..]);
    let table = vec(vec(r"([a-zé|\\#@]([a-z |\\\n]{0,4}[a-z|\\])?)?", 2), 1..3);
    let doc = vec(r"( {0,3}[a-z#@|:][a-zA-Z :]{0,9})?", 1..4);
    (
        keyword,
        "[a-zé][a-z0-9 :#@|\"]{0,12}[a-z]",
        proptest::option::of(table),
        proptest::option::of(doc),
    )
        .prop_map(|(keyword, text, table, doc)| Step { keyword, text, table, doc })
}

struct Printer {
    lines: Vec<String>,
    random: fastrand::Rng,
}

impl Printer {
    fn space(&mut self) -> &'static str {
        ["", " ", "    ", "\t", "\u{a0} "][self.random.usize(..5)]
    }

    /// Adds a line after any number of blanks and comments, and gives its number.
    fn line(&mut self, text: &str) -> usize {
        while self.random.u8(..4) == 0 {
            let filler =
                format!("{}{}", self.space(), ["", "# Given a remark"][self.random.usize(..2)]);
            self.lines.push(filler);
        }
        let line = format!("{}{text}{}", self.space(), self.space());
        self.lines.push(line);
        self.lines.len()
    }

    /// Prints `step`, and gives what must be read back.
    fn step(&mut self, Step { keyword: (keyword, kind), text, table, doc }: &Step) -> Value {
        let mut expected =
            json!({ "text": text, "type": kind, "line": self.line(&format!("{keyword} {text}")) });
        for row in table.iter().flatten() {
            let cells: String =
                row.iter().map(|it| format!("{}{} |", self.space(), escape_cell(it).0)).collect();
            self.line(&format!("|{cells}"));
            expected["table"] = json!(table);
        }
        if let Some(doc) = doc {
            let (indent, fence) = (self.space(), ["\"\"\"", "```"][self.random.usize(..2)]);
            let lines = [fence].into_iter().chain(doc.iter().map(String::as_str)).chain([fence]);
            self.lines.extend(lines.map(|line| format!("{indent}{line}")));
            expected["doc"] = doc.join("\n").into();
        }
        expected
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_text_gives_cases_or_an_error_with_a_mend(
        has_heading: bool,
        fragments in vec(select(FRAGMENTS), 0..40),
    ) {
        let heading = if has_heading { "Feature: f\nScenario: s\n" } else { "" };
        match cases_of(&(heading.to_owned() + &fragments.concat())) {
            Ok(cases) => for case in cases {
                prop_assert!(!case.local_name().contains(char::is_control));
                prop_assert!(case.steps().len() >= case.scenario().steps.len());
            },
            Err(problem) => {
                prop_assert!(problem.excerpt.is_some() && !problem.help.is_empty());
                prop_assert!(!problem.help[0].contains("a fault of gherkin-trials"));
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_printed_feature_reads_back_the_same(
        scenarios in vec(
            (vec("@[a-z]{1,4}", 0..3), "[A-Z][a-z :]{0,9}[a-z]", vec(step(), 1..5)),
            0..20,
        ),
        line_end in select(&["\n", "\r\n", "\r"][..]),
        seed: u64,
    ) {
        let mut printer = Printer { lines: Vec::new(), random: fastrand::Rng::with_seed(seed) };
        printer.line("Feature: f");
        let mut expected = Vec::new();
        for (tags, name, steps) in &scenarios {
            if printer.random.u8(..5) == 0 {
                printer.line("Rule: r");
            }
            printer.line(&tags.join(" "));
            let line = printer.line(&format!("Scenario: {name}"));
            let steps: Value = steps.iter().map(|step| printer.step(step)).collect();
            expected.push(json!({ "name": name, "line": line, "tags": tags, "steps": steps }));
        }
        prop_assert_eq!(reading(&printer.lines.join(line_end)), json!({ "scenarios": expected }));
    }
}

#[test]
fn prose_that_starts_like_a_keyword_never_fails() {
    let prose = [
        "Given the rules of the shop, we test them.",
        "When in doubt, ask",
        "And so on",
        "Example of a long day",
        "Examples are below",
        "Example:  see the handbook.",
        "Rules of the shop",
        "Background reading is in the wiki",
        "Scenarios are listed by day",
        "Feature flags are off here",
    ];
    for line in prose {
        // After `Example:` Gherkin itself starts a scenario, so only the last is looked at.
        for above in ["Feature: f", "Feature: f\n  Rule: r"] {
            let cases =
                cases_of(&format!("{above}\n    {line}\n\n  Scenario: s\n    Given a step\n"));
            let steps = cases.unwrap_or_else(|it| panic!("{line}: {it:?}")).last().unwrap().steps();
            assert_eq!(steps.len(), 1, "{line}");
        }
    }
}
