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
            reporters.add(Events::new(stdout()?, options.verbose));
        }
        Format::Junit => {
            reporters.add(Console::warnings_only(terminal));
            reporters.add(Junit::new(Destination::Stdout(stdout()?)));
        }
    }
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
    Ok(reporters)
}

fn stdout() -> Result<ReservedStdout, Problem> {
    ReservedStdout::take().map_err(|error| {
        Problem::new(format!("cannot reserve standard output: {error}")).help("use `--junit`")
    })
}
