//! Picks the reports that the options ask for. A new format is one more line in [`open`].

use std::path::{Path, PathBuf};

use super::execute::Executor;
use super::options::{Format, variable};
use crate::diagnostic::Problem;
use crate::plan::slug;
use crate::report::{Console, Destination, Events, Junit, LogFile, Reporter, ReservedStdout};

pub(super) fn open(executor: &Executor) -> Result<Vec<Box<dyn Reporter>>, Problem> {
    let Executor { options, terminal, .. } = executor;
    let file = |path, extension| Destination::File(report_file(path, extension, executor));
    let mut reporters: Vec<Box<dyn Reporter>> = Vec::new();
    reporters.push(Box::new(match options.format {
        Format::Pretty | Format::Terse => {
            Console::new(*terminal, options.verbose, options.report_time)
        }
        Format::Json | Format::Junit => Console::warnings_only(*terminal),
    }));
    if options.format == Format::Json {
        reporters.push(Box::new(Events::new(stdout()?, options.verbose)));
    }
    if options.format == Format::Junit {
        reporters.push(Box::new(Junit::new(Destination::Stdout(stdout()?))));
    }
    if let Some(path) = &options.logfile {
        reporters.push(Box::new(LogFile::new(Destination::File(path.clone()))));
    }
    if let Some(path) = &options.junit {
        reporters.push(Box::new(Junit::new(file(path, "xml"))));
    }
    Ok(reporters)
}

fn stdout() -> Result<ReservedStdout, Problem> {
    ReservedStdout::take().map_err(|error| {
        Problem::new(format!("cannot reserve standard output: {error}")).help("use `--junit`")
    })
}

/// A folder gets a file for each test target; under nextest each process has one of its own.
fn report_file(path: &Path, extension: &str, executor: &Executor) -> PathBuf {
    let Executor { options, project, .. } = executor;
    let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
    let known = |name| variable(name).unwrap_or_default().to_string_lossy().into_owned();
    let owner = format!("{}-{}", known("CARGO_PKG_NAME"), project.target);
    let owner = owner.trim_start_matches('-');
    let file = if is_folder { path.join(format!("{owner}.{extension}")) } else { path.to_owned() };
    if !options.is_nextest {
        return file;
    }
    let process = format!("{owner} {} {}", options.filters.join(" "), known("NEXTEST_ATTEMPT"));
    file.with_extension(format!("{}.{extension}", slug(&process)))
}
