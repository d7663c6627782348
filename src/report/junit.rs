//! JUnit XML: a suite for each feature, a case for each trial.

use std::collections::{BTreeMap, HashMap};

use junit_report::{Report, TestCase, TestResult, TestSuite};

use super::{Destination, Reporter, text};
use crate::diagnostic::Problem;
use crate::result::{Conclusion, PropertyResult, RunResult, Status, TrialResult};

pub(crate) struct Junit {
    destination: Destination,
    /// The keys are the trials' numbers.
    cases: BTreeMap<usize, TestCase>,
}

impl Junit {
    pub fn new(destination: Destination) -> Self {
        Self { destination, cases: BTreeMap::new() }
    }
}

impl Reporter for Junit {
    fn wants_details(&self) -> bool {
        true
    }

    fn trial_ended(&mut self, trial: &TrialResult) {
        self.cases.insert(trial.info.number, test_case(trial));
    }

    fn run_ended(&mut self, _: &RunResult) -> Result<(), Problem> {
        let (mut suites, mut suite_of_file) = (Vec::new(), HashMap::new());
        for case in std::mem::take(&mut self.cases).into_values() {
            let index = *suite_of_file.entry(case.filepath.clone()).or_insert_with(|| {
                suites.push(TestSuite::new(case.classname.as_deref().unwrap_or_default()));
                suites.len() - 1
            });
            suites[index].add_testcase(case);
        }
        let (mut report, mut xml) = (Report::new(), Vec::new());
        report.add_testsuites(suites);
        let written = report.write_xml(&mut xml);
        written.map_err(|error| Problem::new(format!("cannot make JUnit XML: {error}")))?;
        self.destination.write(&xml)
    }
}

fn test_case(trial: &TrialResult) -> TestCase {
    let warnings = trial.warnings.iter().map(|warning| format!("\n\n{}", text::warning(warning)));
    let report = text::plain(&(text::report(trial, false) + &warnings.collect::<String>()));
    let (message, cause) = (attribute(&text::cause(trial)), Some(body(&report)));
    let result = match trial.status {
        Status::Passed if trial.is_only_checked() => TestResult::SkippedWithCause {
            type_: "DryRun".into(),
            message: "its steps are defined; a dry run runs none".into(),
            cause: None,
        },
        Status::Passed => TestResult::Success,
        Status::Failed => TestResult::Failure { type_: "AssertionError".into(), message, cause },
        Status::Error => TestResult::Error { type_: "SetupError".into(), message, cause },
        Status::Skipped => TestResult::SkippedWithCause {
            type_: "Ignored".into(),
            message: attribute(trial.reason_to_skip.as_deref().unwrap_or_default()),
            cause: None,
        },
    };
    let scenario = trial.info.scenario.as_ref();
    let file = trial.info.file.as_ref().unwrap_or(&trial.info.name);
    let feature = scenario.map(|it| &it.feature.title).filter(|title| !title.is_empty());
    let first_line = trial.property.as_ref().map(property_line).unwrap_or_default();
    TestCase {
        name: attribute(&trial.info.name),
        time: trial.timing.duration.try_into().unwrap_or_default(),
        result,
        classname: Some(attribute(feature.unwrap_or(file))),
        filepath: Some(attribute(file)),
        system_out: (trial.status != Status::Skipped).then(|| body(&(first_line + &report))),
        system_err: None,
    }
}

fn property_line(property: &PropertyResult) -> String {
    if let Conclusion::Falsified(found) = &property.conclusion {
        return format!("[counterexample] {}\n", text::labelled_values(property, &found.minimal));
    }
    let generators = property.columns.iter().map(|it| format!("{} ({})", it.name, it.generator));
    let generators = generators.collect::<Vec<_>>().join(", ");
    format!("[property] {} — generators: {generators}\n", text::passed(property))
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
