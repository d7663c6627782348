//! JUnit XML: a suite for each feature, a case for each trial.

use std::collections::HashMap;
use std::io;

use junit_report::{Report, TestCase, TestResult, TestSuite};

use super::page::plain;
use super::property::{labelled_values, passed};
use super::result::{Finding, TrialResult, Verdict};
use crate::property::{Ending, PropertyResult};

pub(crate) struct JunitCase(TestCase);

impl JunitCase {
    /// `file` is the feature file's path under the package, and `report` the trial's whole text.
    pub fn new(trial: &TrialResult, file: &str, report: &str) -> Self {
        let (report, mut mark, mut first_line) = (plain(report), String::new(), String::new());
        if let Finding::Property(result) = &trial.finding {
            (mark, first_line) = property_mark_and_line(result, trial);
        }
        let (message, cause) = (attribute(&trial.cause()), Some(body(&report)));
        let result = match (trial.verdict, &trial.finding) {
            (Verdict::Failed, _) => {
                TestResult::Failure { type_: "AssertionError".into(), message, cause }
            }
            (Verdict::Error, _) => TestResult::Error { type_: "SetupError".into(), message, cause },
            (_, Finding::Skipped(reason)) => TestResult::SkippedWithCause {
                type_: "Ignored".into(),
                message: attribute(reason),
                cause: None,
            },
            _ => TestResult::Success,
        };
        let name = trial.case.map_or_else(|| trial.name.to_owned(), |case| case.label(&mark));
        let feature = trial.case.map(|case| case.document.feature.title.as_str());
        Self(TestCase {
            name: attribute(&name),
            time: trial.time.try_into().unwrap_or_default(),
            result,
            classname: Some(attribute(feature.filter(|title| !title.is_empty()).unwrap_or(file))),
            filepath: Some(attribute(file)),
            system_out: (trial.verdict != Verdict::Ignored).then(|| body(&(first_line + &report))),
            system_err: None,
        })
    }
}

fn property_mark_and_line(result: &PropertyResult, trial: &TrialResult) -> (String, String) {
    let seed = format!(" [seed={}]", result.seed);
    let columns = result.property.columns.iter();
    let generators = columns.map(|column| format!("{} ({})", column.name, column.label));
    let generators = generators.collect::<Vec<_>>().join(", ");
    let tally = format!("[property] {} — generators: {generators}\n", passed(result));
    match &result.ending {
        Ending::Falsified(found) => {
            let values = labelled_values(&result.property, &found.minimal.sample);
            (seed, format!("[counterexample] {values}\n"))
        }
        Ending::Passed if trial.verdict == Verdict::Passed => {
            (format!(" [{}]", passed(result)), tally)
        }
        _ => (seed, tally),
    }
}

/// The crate writes characters that XML forbids as they are.
fn attribute(text: &str) -> String {
    let is_forbidden = |c: char| {
        (c.is_control() && !matches!(c, '\n' | '\t')) || matches!(c, '\u{fffe}' | '\u{ffff}')
    };
    text.replace(is_forbidden, "\u{fffd}")
}

/// The crate puts a body in one CDATA section, which `]]>` would end.
fn body(text: &str) -> String {
    attribute(text).replace("]]>", "]]]]><![CDATA[>")
}

#[derive(Default)]
pub(crate) struct Junit {
    suites: Vec<TestSuite>,
    suite_of_file: HashMap<Option<String>, usize>,
}

impl Junit {
    pub fn add(&mut self, JunitCase(case): JunitCase) {
        let index = *self.suite_of_file.entry(case.filepath.clone()).or_insert_with(|| {
            self.suites.push(TestSuite::new(case.classname.as_deref().unwrap_or_default()));
            self.suites.len() - 1
        });
        self.suites[index].add_testcase(case);
    }

    pub fn into_xml(self) -> io::Result<Vec<u8>> {
        let (mut report, mut xml) = (Report::new(), Vec::new());
        report.add_testsuites(self.suites);
        report.write_xml(&mut xml).map_err(io::Error::other)?;
        Ok(xml)
    }
}
