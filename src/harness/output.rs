//! Where results go besides libtest-mimic's own lines: JSON events, JUnit, the log, and remarks.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use super::discovery::Entry;
use super::execute::Executor;
use super::options::{Format, Options, variable};
use super::streams::ReservedStdout;
use crate::diagnostic::Problem;
use crate::plan::slug;
use crate::report::{self, Finding, Junit, JunitCase, TrialResult, Verdict, events};
use crate::sync::lock;

/// What is kept of a trial until the run ends, so that parallel trials never interleave.
#[derive(Default)]
struct Kept {
    number: usize,
    remark: Option<String>,
    warnings: Vec<Problem>,
    junit: Option<JunitCase>,
    log_line: Option<String>,
}

pub(super) struct Output {
    format: Format,
    /// For the formats that programs read.
    stdout: Option<ReservedStdout>,
    kept: Mutex<Vec<Kept>>,
}

impl Output {
    pub fn open(options: &Options, trials: usize) -> Result<Self, Problem> {
        let format = options.format;
        let stdout = matches!(format, Format::Json | Format::Junit).then(ReservedStdout::take);
        let stdout = stdout.transpose().map_err(|error| {
            Problem::new(format!("cannot reserve standard output: {error}")).help("use `--junit`")
        })?;
        let output = Self { format, stdout, kept: Mutex::default() };
        output.event(|| events::suite_started(trials));
        Ok(output)
    }

    fn event(&self, event: impl FnOnce() -> String) {
        if let (Format::Json, Some(stdout)) = (self.format, &self.stdout) {
            stdout.write_line(event().as_bytes());
        }
    }

    pub fn started(&self, entry: &Entry) {
        self.event(|| events::trial_started(entry.stub_or_name()));
    }

    /// `failure` is the report of a trial that failed.
    pub fn ended(
        &self,
        Executor { options, project, .. }: &Executor,
        number: usize,
        entry: &Entry,
        result: &TrialResult,
        failure: Option<&str>,
    ) {
        let mut kept = Kept { number, ..Kept::default() };
        let remark = (result.verdict == Verdict::Passed).then(|| remark(result, options)).flatten();
        let text = failure.or(remark.as_deref());
        self.event(|| events::trial_ended(entry.stub_or_name(), result, text));
        if self.stdout.is_none() {
            kept.remark = heading_and_remark(result, remark, options);
        }
        if let Finding::Property(property) = &result.finding {
            kept.warnings.clone_from(&property.warnings);
        }
        if options.junit.is_some() || self.format == Format::Junit {
            let file = entry.path().map_or_else(|| entry.name.clone(), |it| project.portable(it));
            let report = failure.map_or_else(|| result.report(None), String::from);
            kept.junit = Some(JunitCase::new(result, &file, &report));
        }
        kept.log_line =
            options.logfile.as_ref().map(|_| format!("{} {}\n", result.verdict.word(), entry.name));
        let Kept { remark, warnings, junit, log_line, .. } = &kept;
        if remark.is_some() || !warnings.is_empty() || junit.is_some() || log_line.is_some() {
            lock(&self.kept).push(kept);
        }
    }

    pub fn close(
        &self,
        executor: &Executor,
        totals: &events::Totals,
        time: Duration,
    ) -> Result<(), Problem> {
        self.event(|| events::suite_ended(totals, time));
        let mut kept = std::mem::take(&mut *lock(&self.kept));
        kept.sort_by_key(|kept| kept.number);
        let (mut junit, mut log) = (Junit::default(), String::new());
        for kept in kept {
            kept.remark.iter().for_each(|remark| executor.console.out(remark));
            kept.warnings.iter().for_each(|it| executor.console.err(&report::warning(it)));
            kept.junit.into_iter().for_each(|case| junit.add(case));
            log.extend(kept.log_line);
        }
        let options = &executor.options;
        if let Some(path) = &options.logfile {
            write(path, log.as_bytes())?;
        }
        if options.junit.is_none() && self.format != Format::Junit {
            return Ok(());
        }
        let xml = junit
            .into_xml()
            .map_err(|error| Problem::new(format!("cannot make JUnit XML: {error}")))?;
        if let (Format::Junit, Some(stdout)) = (self.format, &self.stdout) {
            stdout.write_line(&xml);
        }
        options.junit.iter().try_for_each(|path| write(&junit_file(path, executor), &xml))
    }
}

fn remark(result: &TrialResult, options: &Options) -> Option<String> {
    if options.verbose && result.case.is_some() {
        Some(result.report(None))
    } else {
        result.summary()
    }
}

fn heading_and_remark(
    result: &TrialResult,
    remark: Option<String>,
    options: &Options,
) -> Option<String> {
    let is_timed = options.report_time || (options.verbose && remark.is_some());
    let time = (is_timed && result.verdict != Verdict::Ignored)
        .then(|| format!(" <{}>", report::seconds(result.time)));
    match remark {
        Some(remark) => {
            Some(format!("---- {}{} ----\n{remark}\n", result.name, time.unwrap_or_default()))
        }
        None => Some(format!("{}{}", result.name, time?)),
    }
}

/// A folder gets a file for each test target; under nextest each process has one of its own.
fn junit_file(path: &Path, Executor { options, project, .. }: &Executor) -> PathBuf {
    let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
    let known = |name| variable(name).unwrap_or_default().to_string_lossy().into_owned();
    let owner = format!("{}-{}", known("CARGO_PKG_NAME"), project.target);
    let owner = owner.trim_start_matches('-');
    let file = if is_folder { path.join(format!("{owner}.xml")) } else { path.to_owned() };
    if !options.is_nextest {
        return file;
    }
    let process = format!("{owner} {} {}", options.filters.join(" "), known("NEXTEST_ATTEMPT"));
    file.with_extension(format!("{}.xml", slug(&process)))
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    let folder = path.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder).and_then(|()| fs::write(path, bytes)).map_err(|error| {
        Problem::new(format!("cannot write {}: {error}", path.display()))
            .help("name a file in a folder that can be written")
    })
}
