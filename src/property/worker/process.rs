//! Starts, monitors and kills worker processes, on the parent's side.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{self, Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{env, io, thread};

use super::assignment::{self, Assignment, SampleTask, Task};
use super::group;
use crate::diagnostic::Problem;
use crate::result::{AttemptResult, Conclusion, Regression, TrialResult};
use crate::sample::StoredRow;

/// Steps may print at every run, so the file of a worker's output is emptied at this size.
const MAX_OUTPUT_FILE: u64 = 4 << 20;
/// Only the end of the output is shown.
const MAX_OUTPUT_BYTES: usize = 4096;
const MAX_OUTPUT_LINES: usize = 12;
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
    /// Its standard error goes to a file, since a process that is ending may start no thread to
    /// empty a pipe.
    output: File,
    /// This many bytes of its messages for the user have been read.
    news_told: usize,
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

/// Describes how a sample crashed or hung its process.
pub(crate) enum Ending {
    /// The process ended. If it had time to write a result, `problems` names the step.
    Died { status: ExitStatus, output: String, problems: Vec<Problem> },
    /// The sample was still running after this long.
    Hung(Duration),
    /// A step ran past the timeout, and the worker survived to report it.
    TimedOut { attempts: Vec<AttemptResult>, regression: Option<Regression> },
}

impl Ending {
    /// Says whether two samples seem to have met the same bug.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Died { status, .. }, Self::Died { status: other, .. }) => status == other,
            (Self::Died { .. }, _) | (_, Self::Died { .. }) => false,
            _ => true,
        }
    }

    /// Replaces this with the ending of a smaller sample, but keeps its `problems`. A worker that
    /// runs a single sample dies without naming the step.
    pub fn replace_with(&mut self, mut smaller: Self) {
        if let (Self::Died { problems, .. }, Self::Died { problems: theirs, .. }) =
            (&mut *self, &mut smaller)
        {
            *theirs = std::mem::take(problems);
        }
        *self = smaller;
    }

    fn of_result(result: TrialResult) -> Option<Self> {
        let mut failures =
            result.attempts.last()?.steps.iter().filter_map(|it| it.failure.as_ref());
        let has_timed_out = failures.next()?.is_timeout();
        let Conclusion::Falsified(found) = result.property?.conclusion else { return None };
        has_timed_out
            .then_some(Self::TimedOut { attempts: result.attempts, regression: found.regression })
    }
}

impl Launcher {
    /// Makes a launcher whose workers are the binary of this process.
    pub fn of_this_binary(trial: &str) -> Self {
        static LAUNCHERS: AtomicU64 = AtomicU64::new(0);
        let number = LAUNCHERS.fetch_add(1, Ordering::Relaxed);
        Self {
            binary: env::current_exe().unwrap_or_default(),
            folder: env::temp_dir().join(format!("gherkin-trials-{}-{number}", process::id())),
            trial: trial.to_owned(),
            patience: None,
        }
    }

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
        let output = File::options().append(true).create(true).open(assignment.file("output"))?;
        let mut command = Command::new(&self.binary);
        command.args(env::args_os().skip(1)).env(assignment::VARIABLE, assignment.write()?);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(output.try_clone()?);
        group::lead_a_group(&mut command);
        Ok(WorkerProcess {
            assignment,
            runs: 0,
            child: command.spawn()?,
            patience: self.patience,
            running_since: Instant::now(),
            output,
            news_told: 0,
        })
    }

    /// Runs one sample in a process of its own, until that ends or the caller `gives_up`.
    ///
    /// Returns `None` unless the sample was seen to end the process or to hang.
    pub fn run_alone(&self, task: SampleTask, gives_up: &dyn Fn() -> bool) -> Option<Ending> {
        self.clear_folder().ok()?;
        let mut worker = self.start(0, Task::RunSample(task)).ok()?;
        while !gives_up() {
            match worker.poll().ok()? {
                None => thread::sleep(POLL),
                Some(WorkerExit::Stopped { ending, .. }) => return Some(ending),
                Some(WorkerExit::Reported(result)) => return Ending::of_result(*result),
                Some(WorkerExit::Lost { .. }) => return None,
            }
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
        if status.is_none() && self.output.metadata()?.len() > MAX_OUTPUT_FILE {
            self.output.set_len(0).ok();
        }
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

    /// Returns the lines that the worker has had for the user since the last call.
    pub fn news(&mut self) -> Vec<String> {
        let all = fs::read_to_string(self.assignment.file("news")).unwrap_or_default();
        let untold = all.get(self.news_told..).and_then(|untold| untold.rsplit_once('\n'));
        let Some((whole_lines, _)) = untold else { return Vec::new() };
        self.news_told += whole_lines.len() + 1;
        whole_lines.lines().map(String::from).collect()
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
        let all = fs::read(self.assignment.file("output")).unwrap_or_default();
        let text = String::from_utf8_lossy(&all[all.len().saturating_sub(MAX_OUTPUT_BYTES)..]);
        let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        lines[lines.len().saturating_sub(MAX_OUTPUT_LINES)..].join("\n")
    }
}

/// Kills the worker, since it may hang in a sample. One that is tearing down is left to end itself.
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
