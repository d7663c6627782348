//! One process of the instrumented copy, as its supervisor sees it.

use std::collections::VecDeque;
use std::io::{self, PipeReader, Read};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{self, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{env, fs};

use super::assignment::{self, Assignment};
use crate::diagnostic::Problem;
use crate::fuzz::{LastEntry, SearchProgress};
use crate::harness::cut_short::CUT_SHORT;
use crate::result::{Status, TrialResult};
use crate::sample::domain::Sample;
use crate::sync::lock;

/// Steps may print at every run.
const MOST_OUTPUT: usize = 4096;
const LINES_SHOWN: usize = 12;
/// Something that the process started may keep its output open.
const FOR_OUTPUT: Duration = Duration::from_millis(200);
/// The first run builds the fixtures too, and gets this many times as long as any other.
const FIRST_RUN: u32 = 6;

pub(super) struct Child {
    pub progress: SearchProgress,
    assignment: Assignment,
    process: process::Child,
    /// The one that is running.
    sample: Option<Sample>,
    running_since: Instant,
    output: Arc<Mutex<VecDeque<u8>>>,
    reader: JoinHandle<()>,
}

pub(super) enum ChildExit {
    Reported(Box<TrialResult>),
    /// It may have had time to say where, in `problems`.
    Crashed {
        sample: Sample,
        status: ExitStatus,
        output: String,
        problems: Vec<Problem>,
    },
    Hung(Sample),
    /// It ended outside any sample, and without a result.
    Lost {
        status: ExitStatus,
        output: String,
    },
}

impl ChildExit {
    pub fn is_pass(&self) -> bool {
        matches!(self, Self::Reported(result) if result.status == Status::Passed)
    }

    /// The least tells most. A worker that was stopped before its first sample has an error too.
    pub fn urgency(&self) -> u8 {
        match self {
            Self::Reported(result) if result.status == Status::Failed => 0,
            Self::Crashed { .. } | Self::Hung(_) => 1,
            Self::Lost { .. } => 2,
            Self::Reported(_) if !self.is_pass() => 3,
            Self::Reported(_) => 4,
        }
    }
}

impl Child {
    pub fn start(binary: &Path, assignment: Assignment) -> io::Result<Self> {
        let (pipe, writer) = io::pipe()?;
        let mut command = Command::new(binary);
        command.args(env::args_os().skip(1)).env(assignment::VARIABLE, assignment.write()?);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(writer);
        let output = Arc::default();
        let theirs = Arc::clone(&output);
        let reader = thread::Builder::new().spawn(move || keep_the_end(pipe, &theirs))?;
        // Out of the terminal's group, so that Ctrl-C does not look like a crash of its sample.
        let process = command.process_group(0).spawn()?;
        let (progress, running_since) = (SearchProgress::default(), Instant::now());
        Ok(Self { progress, assignment, process, sample: None, running_since, output, reader })
    }

    /// `None` while it goes on. It is killed when one sample has run for longer than `patience`.
    pub fn poll(&mut self, patience: Option<Duration>) -> io::Result<Option<ChildExit>> {
        let status = self.process.try_wait()?;
        let Assignment { folder, worker, .. } = &self.assignment;
        if let Some(LastEntry(progress, sample)) = LastEntry::read(folder, *worker) {
            if progress.runs != self.progress.runs {
                self.running_since = Instant::now();
            }
            (self.progress, self.sample) = (progress, sample);
        }
        if let Some(status) = status {
            return Ok(Some(self.exit(status)));
        }
        let patience = patience.map(|it| if self.progress.runs == 1 { it * FIRST_RUN } else { it });
        let is_overdue = patience.is_some_and(|it| self.running_since.elapsed() > it);
        let hung = self.sample.take_if(|_| is_overdue);
        if hung.is_some() {
            self.kill();
        }
        Ok(hung.map(ChildExit::Hung))
    }

    fn exit(&mut self, status: ExitStatus) -> ChildExit {
        let written = fs::read(self.assignment.result_file()).unwrap_or_default();
        match (self.sample.take(), serde_json::from_slice::<Box<TrialResult>>(&written).ok()) {
            (Some(sample), result) => {
                let problems = result.map(|result| result.problems).unwrap_or_default();
                ChildExit::Crashed { sample, status, output: self.last_lines(), problems }
            }
            (None, Some(result)) => ChildExit::Reported(result),
            (None, None) => ChildExit::Lost { status, output: self.last_lines() },
        }
    }

    fn last_lines(&self) -> String {
        let started = Instant::now();
        while !self.reader.is_finished() && started.elapsed() < FOR_OUTPUT {
            thread::sleep(Duration::from_millis(1));
        }
        let text = String::from_utf8_lossy(lock(&self.output).make_contiguous()).into_owned();
        // What follows that is the process's summary of its own run.
        let own = text.lines().take_while(|line| !line.contains(CUT_SHORT));
        let lines: Vec<_> = own.filter(|line| !line.trim().is_empty()).collect();
        lines[lines.len().saturating_sub(LINES_SHOWN)..].join("\n")
    }

    fn kill(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

/// One that is shrinking or tearing down ends by itself. One in a sample may never.
impl Drop for Child {
    fn drop(&mut self) {
        if self.sample.is_some() {
            self.kill();
        }
    }
}

fn keep_the_end(mut pipe: PipeReader, output: &Mutex<VecDeque<u8>>) {
    let mut buffer = [0; MOST_OUTPUT];
    while let Ok(count @ 1..) = pipe.read(&mut buffer) {
        let mut output = lock(output);
        output.extend(&buffer[..count]);
        let surplus = output.len().saturating_sub(MOST_OUTPUT);
        output.drain(..surplus);
    }
}
