//! Reads a stream back into result data.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::time::SystemTime;

use serde_json::Value;

use super::attachment::decode;
use super::record::{MEDIA_TYPE, MEDIA_TYPE_OF_ANY_VERSION, MergeRecord, digest, refill};
use crate::result::{SourceInfo, SuiteInfo, TrialInfo, TrialResult};

/// All that can be read of one file.
#[derive(Default)]
pub(crate) struct Stream {
    /// `None` if the file ends before its run starts, or is not ours.
    pub suite: Option<SuiteInfo>,
    /// How many trials its process meant to run.
    pub planned: usize,
    pub ended: Vec<TrialResult>,
    /// The trials that began and never ended, by their numbers.
    pub unended: BTreeMap<usize, (TrialInfo, SystemTime)>,
    /// What is wrong with the file, as the end of a sentence about it.
    pub fault: Option<String>,
}

#[derive(Default)]
struct StreamReader {
    stream: Stream,
    sources: Vec<SourceInfo>,
    /// The bytes of attachments, by their digests.
    attached: HashMap<String, Vec<u8>>,
    /// With the digests of their attachments, of which an `after_all` hook's come later.
    ended: Vec<(TrialResult, Vec<String>)>,
    /// Attempts that have a `testCaseStarted` and no `testCaseFinished`.
    open_attempts: isize,
    is_finished: bool,
}

impl Stream {
    /// By its extension, or by its first bytes, since `--messages` takes any name.
    pub fn may_be_in(path: &Path) -> bool {
        const START: &[u8] = b"{\"meta\":";
        let mut start = [0; START.len()];
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("ndjson") => true,
            // A draft that a killed process left.
            Some("tmp") => false,
            _ => {
                File::open(path).and_then(|mut it| it.read_exact(&mut start)).is_ok()
                    && start == START
            }
        }
    }

    pub fn read(path: &Path) -> Self {
        let mut reader = StreamReader::default();
        let (read, refilled) = (reader.read(path), reader.refill());
        reader.stream.fault = read.and(refilled).and_then(|()| reader.check()).err();
        reader.stream
    }
}

impl StreamReader {
    fn read(&mut self, path: &Path) -> Result<(), String> {
        let unreadable = |error| format!("cannot be read: {error}");
        let file = BufReader::new(File::open(path).map_err(unreadable)?);
        for (line, number) in file.split(b'\n').zip(1..) {
            let line = line.map_err(unreadable)?;
            self.line(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim())
                .map_err(|cause| format!("{cause} at line {number}"))?;
        }
        if self.is_finished { Ok(()) } else { Err("is cut off before the end of its run".into()) }
    }

    fn refill(&mut self) -> Result<(), String> {
        let expected = self.ended.len();
        let whole = self.ended.drain(..).filter_map(|(mut trial, bodies)| {
            refill(&mut trial, &bodies, &self.attached).map(|()| trial)
        });
        self.stream.ended = whole.collect();
        if self.stream.ended.len() == expected {
            Ok(())
        } else {
            Err("has lost an attachment".into())
        }
    }

    fn check(&self) -> Result<(), String> {
        match &self.stream {
            Stream { suite: None, .. } => Err("was not written by gherkin-trials".into()),
            Stream { ended, planned, .. } if ended.len() < *planned => {
                Err(format!("holds the results of {} of its {planned} trials", ended.len()))
            }
            _ => Ok(()),
        }
    }

    /// Only the few kinds of message that are needed are parsed.
    fn line(&mut self, line: &str) -> Result<(), &'static str> {
        const DAMAGED: &str = "is cut off or damaged";
        let kind = line.split('"').nth(1).unwrap_or_default();
        let message = || line.parse::<Value>().map(|mut it| it[kind].take()).map_err(|_| DAMAGED);
        match kind {
            _ if line.is_empty() => {}
            _ if !line.starts_with('{') || !line.ends_with('}') => return Err(DAMAGED),
            _ if self.is_finished => return Err("holds a second run"),
            "source" => {
                let message = message()?;
                let (file, text) = (text(&message, "uri").into(), text(&message, "data").into());
                self.sources.push(SourceInfo { file, text, ..SourceInfo::default() });
            }
            "attachment" => self.attachment(&message()?)?,
            "testCaseStarted" => self.open_attempts += 1,
            "testCaseFinished" => self.open_attempts -= 1,
            "testRunFinished" => self.is_finished = message()?.is_object(),
            _ => {}
        }
        Ok(())
    }

    fn attachment(&mut self, message: &Value) -> Result<(), &'static str> {
        let (media_type, body) = (text(message, "mediaType"), text(message, "body"));
        let is_of_the_run = message.get("testRunStartedId").is_some();
        if !is_of_the_run || !media_type.starts_with(MEDIA_TYPE_OF_ANY_VERSION) {
            let encoding = text(message, "contentEncoding");
            let bytes = decode(encoding, body).ok_or("has a damaged attachment")?;
            self.attached.insert(digest(encoding, body), bytes);
            return Ok(());
        }
        if media_type != MEDIA_TYPE {
            return Err("needs a newer gherkin-trials for the record");
        }
        match serde_json::from_str(body).map_err(|_| "has a damaged record")? {
            MergeRecord::Run { suite, trials } => {
                let suite = *suite;
                let mut sources = std::mem::take(&mut self.sources);
                for (source, told) in sources.iter_mut().zip(&suite.sources) {
                    *source = SourceInfo { text: std::mem::take(&mut source.text), ..told.clone() };
                }
                self.stream.suite = Some(SuiteInfo { sources, ..suite });
                self.stream.planned = trials;
            }
            MergeRecord::Began { info, start } => {
                self.stream.unended.insert(info.number, (*info, start));
            }
            MergeRecord::Ended { trial, .. } if self.open_attempts != 0 => {
                self.open_attempts = 0;
                self.stream.unended.insert(trial.info.number, (trial.info, trial.timing.start));
            }
            MergeRecord::Ended { trial, bodies } => {
                self.stream.unended.remove(&trial.info.number);
                self.ended.push((*trial, bodies));
            }
        }
        Ok(())
    }
}

fn text<'a>(message: &'a Value, field: &str) -> &'a str {
    message[field].as_str().unwrap_or_default()
}
