//! Reads a messages file for a merge, which keeps a summary of each result and its place.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::attachment::AttachmentBody;
use super::record::MergeRecord;
use super::stored::{LinePlace, ResultLoader, ResultPlace, StoredResult, as_never_ended};
use crate::result::{SourceInfo, SuiteInfo, Timing, TrialResult};

const DAMAGED: &str = "is cut off or damaged";

/// All that can be read of one messages file.
#[derive(Default)]
pub(crate) struct Stream {
    /// This is `None` if the file ends before its run starts, or is not ours.
    pub suite: Option<SuiteInfo>,
    pub results: Vec<StoredResult>,
    pub loader: ResultLoader,
    /// What is wrong with the file, as the end of a sentence about it.
    pub fault: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ReadAttachment {
    test_run_started_id: Option<String>,
    #[serde(flatten)]
    pub body: AttachmentBody<'static>,
}

#[derive(Default)]
struct StreamReader {
    stream: Stream,
    /// How many trials the process meant to run.
    planned: usize,
    sources: Vec<SourceInfo>,
    /// The trials that have begun and not yet ended, by their numbers.
    running: BTreeMap<usize, StoredResult>,
    /// The digests of the attachments that results refer to. Those of an `after_all` hook come
    /// later in the file than the result does.
    needed_attachments: Vec<String>,
    /// The number of attempts that have a `testCaseStarted` and no `testCaseFinished`.
    open_attempts: isize,
    is_finished: bool,
}

impl Stream {
    /// Whether a file's extension or its first bytes are those of a stream. `--messages` takes
    /// any name.
    pub fn may_be_in(path: &Path) -> bool {
        const START: &[u8] = b"{\"meta\":";
        let mut start = [0; START.len()];
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("ndjson") => true,
            // This is a draft that a killed process left.
            Some("tmp") => false,
            _ => {
                File::open(path).and_then(|mut it| it.read_exact(&mut start)).is_ok()
                    && start == START
            }
        }
    }

    pub fn read(path: &Path) -> Self {
        let mut reader = StreamReader::default();
        reader.stream.loader.path = path.to_owned();
        let fault = reader.read(path).and_then(|()| reader.check()).err();
        let StreamReader { mut stream, running, planned, .. } = reader;
        // If every trial is accounted for, those that never ended say all that is wrong. They are
        // errors that a retry can replace.
        let is_explained = !running.is_empty() && stream.results.len() + running.len() >= planned;
        stream.fault = fault.filter(|_| !is_explained);
        stream.results.extend(running.into_values());
        stream.results.shrink_to_fit();
        stream
    }
}

impl ReadAttachment {
    pub fn parse(line: &[u8]) -> Option<Self> {
        #[derive(Deserialize)]
        struct AttachmentEnvelope {
            attachment: ReadAttachment,
        }
        let envelope: AttachmentEnvelope = serde_json::from_str(str::from_utf8(line).ok()?).ok()?;
        Some(envelope.attachment)
    }
}

impl StreamReader {
    fn read(&mut self, path: &Path) -> Result<(), String> {
        let unreadable = |error| format!("cannot be read: {error}");
        let file = BufReader::new(File::open(path).map_err(unreadable)?);
        let mut start = 0;
        for (line, number) in file.split(b'\n').zip(1..) {
            let line = line.map_err(unreadable)?;
            let end = start + line.len() as u64;
            self.line(
                String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim(),
                start..end,
            )
            .map_err(|cause| format!("{cause} at line {number}"))?;
            start = end + 1;
        }
        if self.is_finished { Ok(()) } else { Err("is cut off before the end of its run".into()) }
    }

    fn check(&self) -> Result<(), String> {
        let Stream { suite, results, loader, .. } = &self.stream;
        if suite.is_none() {
            Err("was not written by gherkin-trials".into())
        } else if results.len() < self.planned {
            Err(format!("holds the results of {} of its {} trials", results.len(), self.planned))
        } else if !self.needed_attachments.iter().all(|it| loader.attachments.contains_key(it)) {
            Err("has lost an attachment".into())
        } else if self.open_attempts != 0 {
            Err("has lost the start or the end of an attempt".into())
        } else {
            Ok(())
        }
    }

    /// Parses only the few kinds of message that a merge needs.
    fn line(&mut self, line: &str, place: LinePlace) -> Result<(), &'static str> {
        let kind = line.split('"').nth(1).unwrap_or_default();
        let message = || line.parse::<Value>().map(|mut it| it[kind].take()).map_err(|_| DAMAGED);
        match kind {
            _ if line.is_empty() => {}
            _ if !line.starts_with('{') || !line.ends_with('}') => return Err(DAMAGED),
            _ if self.is_finished => return Err("holds a second run"),
            "source" => {
                let message = message()?;
                let text = |field: &str| message[field].as_str().unwrap_or_default().to_owned();
                let source =
                    SourceInfo { file: text("uri"), text: text("data"), ..SourceInfo::default() };
                self.sources.push(source);
            }
            "attachment" => {
                self.attachment(ReadAttachment::parse(line.as_bytes()).ok_or(DAMAGED)?, place)?;
            }
            "testCaseStarted" => self.open_attempts += 1,
            "testCaseFinished" => self.open_attempts -= 1,
            "testRunFinished" => self.is_finished = message()?.is_object(),
            _ => {}
        }
        Ok(())
    }

    fn attachment(&mut self, read: ReadAttachment, place: LinePlace) -> Result<(), &'static str> {
        let is_of_the_run = read.test_run_started_id.is_some();
        match if is_of_the_run { MergeRecord::read(&read.body)? } else { None } {
            None => drop(self.stream.loader.attachments.insert(read.body.digest(), place)),
            Some(MergeRecord::Run { suite, trials }) => self.run(suite.into_owned(), trials),
            Some(began @ MergeRecord::Began { .. }) => {
                let trial = as_never_ended(began).ok_or(DAMAGED)?;
                let number = trial.info.number;
                let stored = StoredResult::of(trial, ResultPlace::NeverEnded { began: place });
                self.running.insert(number, stored);
            }
            Some(MergeRecord::Ended { trial, bodies }) => self.ended(*trial, bodies, place),
            Some(MergeRecord::Unstarted(unstarted)) => {
                let start = self.stream.suite.as_ref().ok_or(DAMAGED)?.origin.start;
                let timing = Timing { start, duration: Duration::ZERO };
                self.stream.results.extend(StoredResult::all_of(unstarted.into_owned(), timing));
            }
        }
        Ok(())
    }

    /// The record lists the feature files, and the `source` messages before it hold their texts.
    fn run(&mut self, mut suite: SuiteInfo, trials: usize) {
        let mut sources = std::mem::take(&mut self.sources);
        for (source, listed) in sources.iter_mut().zip(suite.sources) {
            *source = SourceInfo { text: std::mem::take(&mut source.text), ..listed };
        }
        suite.sources = sources;
        self.stream.suite = Some(suite);
        self.planned = trials;
    }

    fn ended(&mut self, mut trial: TrialResult, bodies: Vec<String>, ended: LinePlace) {
        // The digests stand in for the bytes, so that hooks which attached different files differ.
        let attachments = trial.steps_mut().flat_map(|step| &mut step.attachments);
        attachments.zip(&bodies).for_each(|(it, digest)| it.bytes = digest.clone().into_bytes());
        self.needed_attachments.extend(bodies);
        let (began, position) = match self.running.remove(&trial.info.number) {
            Some(StoredResult { place: ResultPlace::NeverEnded { began }, position, .. }) => {
                (Some(began), position)
            }
            _ => (None, None),
        };
        let mut stored = StoredResult::of(trial, ResultPlace::Ended { began, ended });
        stored.position = stored.position.or(position);
        self.stream.results.push(stored);
    }
}
