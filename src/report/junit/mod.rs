//! JUnit XML: a suite for each feature, and a case for each trial.
//!
//! The junit-report crate writes each suite, and [`amend`] adds what that crate has no field for.

mod amend;

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::path::Path;
use std::time::SystemTime;

use junit_report::{TestCase, TestResult, TestSuite};

use self::amend::{CaseExtras, EarlierAttempt, SuiteWriter};
use super::attachment_files::AttachmentFiles;
use super::{Destination, Reporter, ci, text};
use crate::diagnostic::Problem;
use crate::result::{AttemptResult, Conclusion, PropertyResult, RunInfo, RunResult, Status};
use crate::result::{TrialResult, Unstarted, cut_middle};

/// The most bytes of one text. libxml2 refuses 10 MB, and GitLab a file of 30 MB.
const MAX_BODY_BYTES: usize = 1024 * 1024;
/// The most bytes of a `message` attribute. The element's body has the rest.
const MAX_MESSAGE_BYTES: usize = 4 * 1024;

pub(crate) struct Junit {
    destination: Destination,
    /// This is `None` if the report goes to no file that they could lie beside.
    files: Option<AttachmentFiles>,
    /// The facts about the run, which are the properties of each suite.
    facts: Vec<(String, String)>,
    /// The keys are the trials' numbers.
    cases: BTreeMap<usize, Box<(TestCase, CaseExtras)>>,
}

impl Junit {
    pub fn new(destination: Destination) -> Self {
        let files = destination.regular_file().map(AttachmentFiles::of_junit);
        Self { destination, files, facts: Vec::new(), cases: BTreeMap::new() }
    }

    /// Stores the trial's attachments, and returns the lines by which Jenkins and GitLab find them.
    fn attachment_lines(&mut self, trial: &TrialResult) -> String {
        let Some(files) = &mut self.files else { return String::new() };
        let mut attachments: Vec<_> = trial.steps().flat_map(|step| &step.attachments).collect();
        // GitLab shows only the first, as a screenshot.
        attachments.sort_by_key(|attachment| !attachment.media_type.starts_with("image/"));
        let lines = attachments.into_iter().map(|attachment| {
            let path = files.store(attachment);
            let relative = ci::checkout().and_then(|checkout| path.strip_prefix(checkout).ok());
            format!("\n[[ATTACHMENT|{}]]", relative.unwrap_or(Path::new(&path)).display())
        });
        lines.collect()
    }

    fn write(&self, file: &mut dyn Write, start: SystemTime) -> io::Result<()> {
        let mut suites: Vec<Vec<&(TestCase, CaseExtras)>> = Vec::new();
        let mut suite_of_file = HashMap::new();
        for case in self.cases.values() {
            let index = *suite_of_file.entry(&case.0.filepath).or_insert(suites.len());
            suites.resize_with(suites.len().max(index + 1), Vec::new);
            suites[index].push(case);
        }
        let mut writer = SuiteWriter::start(file, &self.facts)?;
        for cases in suites {
            let mut suite = TestSuite::new(cases[0].0.classname.as_deref().unwrap_or_default());
            suite.set_timestamp(start.into());
            suite.add_testcases(cases.iter().map(|(case, _)| case.clone()));
            writer.add(suite, cases.iter().map(|(_, extras)| extras))?;
        }
        writer.finish()
    }
}

impl Reporter for Junit {
    fn wants_details(&self) -> bool {
        true
    }

    fn run_started(&mut self, run: &RunInfo) -> Result<(), Problem> {
        let facts = run.suite.origin.facts().into_iter();
        self.facts = facts.map(|(name, value)| (attribute(name), attribute(value))).collect();
        Ok(())
    }

    fn trial_ended(&mut self, trial: &TrialResult) {
        let case = test_case(trial, &self.attachment_lines(trial));
        self.cases.insert(trial.info.number, Box::new((case, extras(trial))));
    }

    fn trials_never_started(&mut self, unstarted: &Unstarted) {
        unstarted.summaries().for_each(|(summary, _)| self.trial_ended(&summary));
    }

    fn run_ended(&mut self, run: &RunResult) -> Result<(), Problem> {
        self.destination.write_with(&|file| self.write(file, run.timing.start))?;
        self.files.as_mut().map_or(Ok(()), AttachmentFiles::check)
    }
}

fn test_case(trial: &TrialResult, attachment_lines: &str) -> TestCase {
    let report = text::plain(&text::report_with_all_evidence(trial));
    let skipped = |type_: &str, reason: &str| TestResult::SkippedWithCause {
        type_: type_.into(),
        message: message(reason.into()),
        cause: None,
    };
    let result = match trial.status {
        Status::Passed if trial.is_only_checked() => {
            skipped("DryRun", "its steps are defined; a dry run runs none")
        }
        Status::Passed => TestResult::Success,
        Status::Failed => TestResult::Failure {
            type_: failure_type(trial.status).into(),
            message: message(text::cause(trial)),
            cause: Some(body(report.clone())),
        },
        Status::Error => TestResult::Error {
            type_: failure_type(trial.status).into(),
            message: message(text::cause(trial)),
            cause: Some(body(report.clone())),
        },
        Status::Skipped => skipped("Ignored", trial.reason_to_skip.as_deref().unwrap_or_default()),
    };
    let scenario = trial.info.scenario.as_ref();
    let file = trial.info.file.as_ref().unwrap_or(&trial.info.name);
    let feature = scenario.map(|it| &it.feature.title).filter(|title| !title.is_empty());
    let mut output = trial.property.as_ref().map(property_line).unwrap_or_default() + &report;
    // GitLab shows no properties, so the tags are here too.
    if let Some(tags) = scenario.map(|it| &it.tags).filter(|tags| !tags.is_empty()) {
        output += &format!("\n\ntags: {}", tags.join(" "));
    }
    let has_run = trial.status != Status::Skipped || trial.skip_at_run_time().is_some();
    TestCase {
        name: attribute(&trial.info.name),
        time: trial.timing.duration.try_into().unwrap_or_default(),
        result,
        classname: Some(attribute(feature.unwrap_or(file))),
        filepath: Some(attribute(file)),
        system_out: has_run.then(|| body(output) + &body(attachment_lines.into())),
        system_err: None,
    }
}

fn extras(trial: &TrialResult) -> CaseExtras {
    let tags = trial.info.scenario.iter().flat_map(|scenario| &scenario.tags);
    let meta = trial.info.meta.iter().map(|(key, value)| (key.as_str(), value));
    let properties = tags.map(|tag| ("tag", tag)).chain(meta);
    let earlier = trial.attempts.split_last().map_or(&[][..], |(_, earlier)| earlier);
    let failed = earlier.iter().filter(|attempt| attempt.status.is_failure());
    CaseExtras {
        properties: properties.map(|(name, value)| (attribute(name), attribute(value))).collect(),
        earlier_attempts: failed.map(|attempt| earlier_attempt(attempt, trial)).collect(),
    }
}

/// Maven's Surefire introduced these elements, and Jenkins reads them.
fn earlier_attempt(attempt: &AttemptResult, trial: &TrialResult) -> EarlierAttempt {
    let element = match (trial.status.is_failure(), attempt.status) {
        (false, Status::Failed) => "flakyFailure",
        (false, _) => "flakyError",
        (true, Status::Failed) => "rerunFailure",
        (true, _) => "rerunError",
    };
    let mut steps = text::plain(&text::attempt(attempt, trial));
    cut_middle(&mut steps, MAX_BODY_BYTES);
    EarlierAttempt {
        element,
        kind: failure_type(attempt.status),
        message: message(text::cause_of_attempt(attempt).unwrap_or_default()),
        steps: attribute(&steps),
    }
}

fn failure_type(status: Status) -> &'static str {
    if status == Status::Failed { "AssertionError" } else { "SetupError" }
}

fn property_line(property: &PropertyResult) -> String {
    if let Conclusion::Falsified(found) = &property.conclusion {
        return format!("[counterexample] {}\n", text::labelled_values(property, &found.minimal));
    }
    let generators = property.columns.iter().map(|it| format!("{} ({})", it.name, it.generator));
    let generators = generators.collect::<Vec<_>>().join(", ");
    format!("[property] {} — generators: {generators}\n", text::passed(property))
}

fn message(mut text: String) -> String {
    cut_middle(&mut text, MAX_MESSAGE_BYTES);
    attribute(&text)
}

/// Replaces the characters that XML forbids, which the crate would write as they are.
fn attribute(text: &str) -> String {
    let is_forbidden = |c: char| {
        (c.is_control() && !matches!(c, '\n' | '\t')) || matches!(c, '\u{fffe}' | '\u{ffff}')
    };
    text.replace(is_forbidden, "\u{fffd}")
}

/// The crate puts a body in one CDATA section, which `]]>` would end.
fn body(mut text: String) -> String {
    cut_middle(&mut text, MAX_BODY_BYTES);
    attribute(&text).replace("]]>", "]]]]><![CDATA[>")
}
