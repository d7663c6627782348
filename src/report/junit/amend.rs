//! Copies the XML that junit-report writes, and adds what that crate has no field for.
//!
//! It adds the count of skips, properties and earlier attempts. It also rounds times to three
//! decimals, since Jenkins's xUnit plugin refuses more.

use std::io::{self, Write};

use junit_report::{Report, TestResult, TestSuite};
use quick_xml::events::{BytesEnd, BytesStart, BytesText, Event};
use quick_xml::{Reader, Writer};

pub(super) struct CaseExtras {
    /// Each pair is the name and the value of a `<property>` element.
    pub properties: Vec<(String, String)>,
    pub earlier_attempts: Vec<EarlierAttempt>,
}

pub(super) struct EarlierAttempt {
    /// This is the name of the XML element, such as `flakyFailure`.
    pub element: &'static str,
    pub kind: &'static str,
    pub message: String,
    pub steps: String,
}

/// Writes a report one suite at a time, so that the XML of a large run is never in memory whole.
pub(super) struct SuiteWriter<'a> {
    xml: Writer<&'a mut dyn Write>,
    suite_properties: &'a [(String, String)],
    suites: usize,
}

impl<'a> SuiteWriter<'a> {
    pub fn start(file: &'a mut dyn Write, properties: &'a [(String, String)]) -> io::Result<Self> {
        file.write_all(br#"<?xml version="1.0" encoding="utf-8"?><testsuites>"#)?;
        Ok(Self { xml: Writer::new(file), suite_properties: properties, suites: 0 })
    }

    /// `extras` has an item for each case of `suite`, which must have at least one.
    pub fn add<'e>(
        &mut self,
        suite: TestSuite,
        mut extras: impl Iterator<Item = &'e CaseExtras>,
    ) -> io::Result<()> {
        let is_skip = |result: &TestResult| matches!(result, TestResult::SkippedWithCause { .. });
        let skipped = suite.testcases.iter().filter(|case| is_skip(&case.result)).count();
        let plain = plain_xml(suite)?;
        let mut reader = Reader::from_reader(&plain[..]);
        // With this, every case has a start tag and an end tag, so elements can be added inside it.
        reader.config_mut().expand_empty_elements = true;
        let mut earlier_attempts: &[EarlierAttempt] = &[];
        loop {
            let event = reader.read_event().map_err(io::Error::other)?;
            let name = match &event {
                Event::Start(start) => start.name().into_inner(),
                Event::End(end) => end.name().into_inner(),
                _ => b"",
            };
            match (&event, name) {
                (Event::Eof, _) => return Ok(()),
                (Event::Decl(_), _) | (_, b"testsuites") => {}
                (Event::Start(start), b"testsuite") => {
                    let mut start = self.amended(start)?;
                    start.push_attribute(("skipped", &*skipped.to_string()));
                    self.xml.write_event(Event::Start(start))?;
                    self.properties(self.suite_properties)?;
                    self.suites += 1;
                }
                (Event::Start(start), b"testcase") => {
                    self.xml.write_event(Event::Start(self.amended(start)?))?;
                    if let Some(extras) = extras.next() {
                        self.properties(&extras.properties)?;
                        earlier_attempts = &extras.earlier_attempts;
                    }
                }
                // Surefire's schema has earlier attempts after the result, and before the output.
                (Event::Start(_), b"system-out") | (Event::End(_), b"testcase") => {
                    let attempts = std::mem::take(&mut earlier_attempts);
                    attempts.iter().try_for_each(|attempt| self.earlier_attempt(attempt))?;
                    self.xml.write_event(event.borrow())?;
                }
                _ => self.xml.write_event(event.borrow())?,
            }
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.xml.write_event(Event::End(BytesEnd::new("testsuites")))
    }

    /// Copies the start tag of a suite or a case. It rounds the time and renumbers a suite's id.
    fn amended<'x>(&self, start: &'x BytesStart) -> io::Result<BytesStart<'x>> {
        let mut amended = start.borrow();
        amended.clear_attributes();
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute.map_err(io::Error::other)?;
            match attribute.key.into_inner() {
                b"id" => amended.push_attribute(("id", &*self.suites.to_string())),
                b"time" => {
                    let seconds = String::from_utf8_lossy(&attribute.value).parse().unwrap_or(0.0);
                    amended.push_attribute(("time", &*format!("{seconds:.3}")));
                }
                _ => amended.push_attribute(attribute),
            }
        }
        Ok(amended)
    }

    fn properties(&mut self, properties: &[(String, String)]) -> io::Result<()> {
        if properties.is_empty() {
            return Ok(());
        }
        self.xml.create_element("properties").write_inner_content(|xml| {
            for (name, value) in properties {
                let attributes = [("name", name.as_str()), ("value", value)];
                xml.create_element("property").with_attributes(attributes).write_empty()?;
            }
            Ok(())
        })?;
        Ok(())
    }

    fn earlier_attempt(&mut self, attempt: &EarlierAttempt) -> io::Result<()> {
        let attributes = [("type", attempt.kind), ("message", &attempt.message)];
        let element = self.xml.create_element(attempt.element).with_attributes(attributes);
        element.write_inner_content(|xml| {
            xml.create_element("stackTrace").write_text_content(BytesText::new(&attempt.steps))?;
            Ok(())
        })?;
        Ok(())
    }
}

fn plain_xml(suite: TestSuite) -> io::Result<Vec<u8>> {
    let mut report = Report::new();
    report.add_testsuite(suite);
    let mut xml = Vec::new();
    report.write_xml(&mut xml).map_err(io::Error::other)?;
    Ok(xml)
}
