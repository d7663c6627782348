//! Worker processes as their parent sees them: it starts them, follows them and ends them.

use std::collections::VecDeque;
use std::io::{self, PipeReader, Read};
use std::path::PathBuf;
use std::process::{self, Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{env, fs};

use super::assignment::{self, Assignment, Task};
use super::group;
use crate::diagnostic::Problem;
use crate::interrupt;
use crate::result::TrialResult;
use crate::sample::StoredRow;
use crate::sync::lock;

/// Steps may print at every run, so only the end of a worker's output is kept.
const MAX_OUTPUT_BYTES: usize = 4096;
const MAX_OUTPUT_LINES: usize = 12;
/// A process that escaped the worker's group may keep its output open for ever.
const MAX_WAIT_FOR_OUTPUT: Duration = Duration::from_millis(200);
/// A worker's first run builds the fixtures too, and gets this many times as long as any other.
const FIRST_RUN_FACTOR: u32 = 6;
const POLL: Duration = Duration::from_millis(2);

/// Starts the workers of one trial. It removes their folder when it is dropped.
pub(crate) struct Launcher {
    pub binary: PathBuf,
    pub folder: PathBuf,
    pub trial: String,
    /// A sample that runs for longer than this counts as hung, and its worker is killed.
    pub patience: Option<Duration>,
}

pub(crate) struct WorkerProcess {
    pub assignment: Assignment,
    /// How many samples it has started.
    pub runs: u64,
    child: Child,
    patience: Option<Duration>,
    /// When `runs` was last seen to change.
    running_since: Instant,
    output: Arc<Mutex<VecDeque<u8>>>,
    reader: JoinHandle<()>,
}

pub(crate) enum WorkerExit {
    Reported(Box<TrialResult>),
    /// The worker did not get past this sample.
    Stopped {
        sample: StoredRow,
        ending: Ending,
    },
    /// The worker ended outside any sample, and without a result.
    Lost {
        status: ExitStatus,
        output: String,
    },
}

/// How a sample kept its process from going on.
pub(crate) enum Ending {
    /// The process ended. If it had the time, it said in `problems` at which step.
    Died { status: ExitStatus, output: String, problems: Vec<Problem> },
    /// The sample was still running after this long.
    Hung(Duration),
}

impl Launcher {
    /// Removes what earlier workers left in the folder.
    pub fn clear_folder(&self) -> io::Result<()> {
        fs::remove_dir_all(&self.folder).ok();
        fs::create_dir_all(&self.folder)
    }

    pub fn start(&self, number: usize, task: Task) -> io::Result<WorkerProcess> {
        let assignment = Assignment {
            trial: self.trial.clone(),
            task,
            folder: self.folder.clone(),
            number,
            parent: process::id(),
        };
        let (pipe, writer) = io::pipe()?;
        let mut command = Command::new(&self.binary);
        command.args(env::args_os().skip(1)).env(assignment::VARIABLE, assignment.write()?);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(writer);
        group::lead_a_group(&mut command);
        let output = Arc::default();
        let readers_output = Arc::clone(&output);
        let reader = thread::Builder::new().spawn(move || keep_the_end(pipe, &readers_output))?;
        Ok(WorkerProcess {
            assignment,
            runs: 0,
            child: command.spawn()?,
            patience: self.patience,
            running_since: Instant::now(),
            output,
            reader,
        })
    }

    /// Runs `sample` in a process of its own. Returns `None` if that could not be seen to its end.
    pub fn run_alone(&self, sample: StoredRow) -> Option<WorkerExit> {
        self.clear_folder().ok()?;
        let mut worker = self.start(0, Task::RunSample(sample)).ok()?;
        while !interrupt::is_requested() {
            if let Some(exit) = worker.poll().ok()? {
                return Some(exit);
            }
            thread::sleep(POLL);
        }
        None
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.folder).ok();
    }
}

impl WorkerProcess {
    /// Returns `None` while the worker goes on.
    pub fn poll(&mut self) -> io::Result<Option<WorkerExit>> {
        let status = self.child.try_wait()?;
        let entry = self.assignment.journal_entry();
        if let Some(entry) = entry.as_ref().filter(|entry| entry.runs != self.runs) {
            self.runs = entry.runs;
            self.running_since = Instant::now();
        }
        let sample = entry.and_then(|entry| entry.given);
        if let Some(status) = status {
            group::kill(&mut self.child);
            return Ok(Some(self.exit(status, sample)));
        }
        let (Some(patience), Some(sample)) = (self.patience, sample) else { return Ok(None) };
        let allowed = if self.runs == 1 { patience * FIRST_RUN_FACTOR } else { patience };
        if self.running_since.elapsed() <= allowed {
            return Ok(None);
        }
        group::kill(&mut self.child);
        Ok(Some(WorkerExit::Stopped { sample, ending: Ending::Hung(patience) }))
    }

    pub fn has_reported(&self) -> bool {
        self.assignment.result().is_some_and(|result| result.property.is_some())
    }

    fn exit(&self, status: ExitStatus, under_way: Option<StoredRow>) -> WorkerExit {
        match (under_way, self.assignment.result()) {
            (Some(sample), result) => {
                let problems = result.map(|result| result.problems).unwrap_or_default();
                let ending = Ending::Died { status, output: self.last_lines(), problems };
                WorkerExit::Stopped { sample, ending }
            }
            (None, Some(result)) => WorkerExit::Reported(result),
            (None, None) => WorkerExit::Lost { status, output: self.last_lines() },
        }
    }

    fn last_lines(&self) -> String {
        let started = Instant::now();
        while !self.reader.is_finished() && started.elapsed() < MAX_WAIT_FOR_OUTPUT {
            thread::sleep(POLL);
        }
        let text = String::from_utf8_lossy(lock(&self.output).make_contiguous()).into_owned();
        let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        lines[lines.len().saturating_sub(MAX_OUTPUT_LINES)..].join("\n")
    }
}

/// A worker that is tearing down ends by itself, with its group. One in a sample may never end.
impl Drop for WorkerProcess {
    fn drop(&mut self) {
        let is_running = matches!(self.child.try_wait(), Ok(None));
        let is_tearing_down =
            is_running && self.assignment.journal_entry().is_some_and(|it| it.given.is_none());
        if !is_tearing_down {
            group::kill(&mut self.child);
        }
    }
}

fn keep_the_end(mut pipe: PipeReader, output: &Mutex<VecDeque<u8>>) {
    let mut buffer = [0; MAX_OUTPUT_BYTES];
    while let Ok(count @ 1..) = pipe.read(&mut buffer) {
        let mut output = lock(output);
        output.extend(&buffer[..count]);
        let surplus = output.len().saturating_sub(MAX_OUTPUT_BYTES);
        output.drain(..surplus);
    }
}
