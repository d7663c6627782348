//! Opens the reports that the options ask for.

use super::paths::ReportPaths;
use crate::cli::{Format, Options, ReportFormat};
use crate::diagnostic::Problem;
use crate::report::{Console, CucumberJson, Destination, Events, Html, Junit, LogFile, Messages};
use crate::report::{Reporters, ReservedStdout, Terminal};

pub(in crate::harness) fn open(
    options: &Options,
    paths: &ReportPaths,
) -> Result<Reporters, Problem> {
    let terminal = Terminal(options.color);
    let mut reporters = Reporters::default();
    match options.format {
        Format::Pretty | Format::Terse => {
            reporters.add(Console::new(terminal, options.verbose, options.report_time));
        }
        Format::Json => {
            reporters.add(Console::warnings_only(terminal));
            reporters.add(Events::new(Destination::Stdout(stdout()?), options.verbose));
        }
        Format::Junit => {
            reporters.add(Console::warnings_only(terminal));
            reporters.add(Junit::new(Destination::Stdout(stdout()?)));
        }
        #[cfg(feature = "__drop-in")]
        Format::CucumberJson => {
            reporters.add(Console::warnings_only(terminal));
            reporters.add(CucumberJson::new(Destination::Stdout(stdout()?)));
        }
    }
    add_files(&mut reporters, paths);
    Ok(reporters)
}

/// Opens only the reports that go to files.
#[cfg(feature = "__drop-in")]
pub(in crate::harness) fn open_files(paths: &ReportPaths) -> Reporters {
    let mut reporters = Reporters::default();
    add_files(&mut reporters, paths);
    reporters
}

fn add_files(reporters: &mut Reporters, paths: &ReportPaths) {
    for (format, path) in paths.iter() {
        let path = path.to_owned();
        match format {
            ReportFormat::Log => reporters.add(LogFile::new(Destination::File(path))),
            ReportFormat::Junit => reporters.add(Junit::new(Destination::File(path))),
            ReportFormat::Messages => reporters.add(Messages::new(path)),
            ReportFormat::Html => reporters.add(Html::new(path)),
            ReportFormat::CucumberJson => reporters.add(CucumberJson::new(Destination::File(path))),
        }
    }
}

fn stdout() -> Result<ReservedStdout, Problem> {
    ReservedStdout::take().map_err(|error| {
        Problem::new(format!("cannot reserve standard output: {error}")).help("use `--junit`")
    })
}
