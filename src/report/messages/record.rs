//! What `--merge` needs and Cucumber's messages have no field for. It is a stored format.
//!
//! A record is the JSON body of an attachment of the test run, which Cucumber's tools pass over.
//! It holds result data as serde spells it, so a field that is added there needs
//! `#[serde(default)]`, and any other change needs a new version here. `fixtures/messages` has a
//! stream of each version.

use std::borrow::Cow;
use std::io::{self, Write};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use serde_json::ser::{CharEscape, CompactFormatter, Formatter, Serializer};

use super::RUN_ID;
use super::attachment::AttachmentBody;
use super::lines::MessageLines;
use crate::result::{SuiteInfo, TrialInfo, TrialResult, Unstarted};

/// The media type of a record of any version starts with this.
const MEDIA_TYPE_PREFIX: &str = "application/x.gherkin-trials.";
const MEDIA_TYPE_1: &str = "application/x.gherkin-trials.v1+json";
const MEDIA_TYPE_2: &str = "application/x.gherkin-trials.v2+json";

#[derive(Serialize, Deserialize)]
pub(super) enum MergeRecord<'a> {
    Run {
        suite: Box<Cow<'a, SuiteInfo>>,
        trials: usize,
    },
    Began {
        info: Box<Cow<'a, TrialInfo>>,
        start: SystemTime,
    },
    Ended {
        /// Its attachments are empty, since messages of their own hold their bytes. If it has no
        /// pickle, that of its `Began` record applies.
        trial: Box<TrialResult>,
        /// For each attachment in turn, the [digest](AttachmentBody::digest) of that message.
        bodies: Vec<String>,
    },
    Unstarted(Cow<'a, Unstarted>),
}

/// Writes JSON as it stands inside a JSON string.
///
/// Escaping the finished text instead would take a fifth of a run of quick scenarios.
struct InsideAString;

impl Formatter for InsideAString {
    fn begin_string<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(br#"\""#)
    }

    fn end_string<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.begin_string(writer)
    }

    fn write_char_escape<W: Write + ?Sized>(
        &mut self,
        writer: &mut W,
        escape: CharEscape,
    ) -> io::Result<()> {
        // Each escape starts with a backslash. Only these two have a second character to escape.
        let is_doubled = matches!(escape, CharEscape::Quote | CharEscape::ReverseSolidus);
        writer.write_all(if is_doubled { br"\\" } else { br"\" })?;
        CompactFormatter.write_char_escape(writer, escape)
    }
}

impl MergeRecord<'_> {
    pub fn ended(trial: &TrialResult) -> Self {
        let mut trial = Box::new(trial.clone());
        // Only a property's pickle changes while it runs.
        if trial.property.is_none() {
            trial.info.pickle = None;
        }
        let mut bodies = Vec::new();
        for attachment in trial.steps_mut().flat_map(|step| &mut step.attachments) {
            bodies.push(AttachmentBody::of(attachment).digest());
            attachment.bytes = Vec::new();
        }
        Self::Ended { trial, bodies }
    }

    pub fn line(&self) -> MessageLines {
        let mut line = format!(
            "{{\"attachment\":{{\"testRunStartedId\":\"{RUN_ID}\",\"mediaType\":\"{MEDIA_TYPE_2}\",\
             \"contentEncoding\":\"IDENTITY\",\"body\":\""
        )
        .into_bytes();
        // Only a time before 1970 cannot be written, and half a record is an error when it is read.
        self.serialize(&mut Serializer::with_formatter(&mut line, InsideAString)).ok();
        line.extend_from_slice(b"\"}}\n");
        MessageLines(line)
    }

    /// Reads an attachment of the test run. Returns `None` if it is not a record.
    pub fn read(attachment: &AttachmentBody) -> Result<Option<Self>, &'static str> {
        let parse = || serde_json::from_str(&attachment.body).map_err(|_| "has a damaged record");
        match &*attachment.media_type {
            MEDIA_TYPE_2 => parse().map(Some),
            MEDIA_TYPE_1 => parse().map(Self::upgraded_from_1).map(Some),
            other if other.starts_with(MEDIA_TYPE_PREFIX) => {
                Err("needs a newer gherkin-trials for the record")
            }
            _ => Ok(None),
        }
    }

    /// Fills in the fields that version 1 lacks.
    fn upgraded_from_1(mut self) -> Self {
        /// In version 1, this start of its reason is the only mark of a trial that tags left out.
        const LEFT_OUT: &str = "left out by ";
        if let Self::Ended { trial, .. } = &mut self {
            let reason = trial.reason_to_skip.as_deref().filter(|_| trial.attempts.is_empty());
            trial.info.is_left_out = reason.is_some_and(|reason| reason.starts_with(LEFT_OUT));
            if let (Some(scenario), Some(pickle)) = (&mut trial.info.scenario, &trial.info.pickle) {
                scenario.tags = pickle.tags.iter().map(|(_, text)| text.clone()).collect();
            }
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::report::messages::read::ReadAttachment;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn any_text_comes_back_from_a_record(name in r#"["\\/\x00-\x20aé]{0,12}"#) {
            let trial = TrialResult::new(TrialInfo { name, ..TrialInfo::default() });
            let line = MergeRecord::ended(&trial).line();
            let read = MergeRecord::read(&ReadAttachment::parse(&line.0).unwrap().body);
            let is_same = matches!(read, Ok(Some(MergeRecord::Ended { trial: it, .. })) if *it == trial);
            prop_assert!(is_same);
        }
    }
}
