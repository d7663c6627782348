//! Picks the reports that the options ask for. Only [`open`] names the formats.

use super::options::{Format, Options};
use super::report_paths::ReportPaths;
use crate::diagnostic::Problem;
use crate::report::{Console, Destination, Events, Html, Junit, LogFile, Messages};
use crate::report::{Reporter, ReservedStdout, Terminal};

pub(super) fn open(
    options: &Options,
    paths: &ReportPaths,
) -> Result<Vec<Box<dyn Reporter>>, Problem> {
    let terminal = Terminal(options.color);
    let mut reporters: Vec<Box<dyn Reporter>> = Vec::new();
    reporters.push(Box::new(match options.format {
        Format::Pretty | Format::Terse => {
            Console::new(terminal, options.verbose, options.report_time)
        }
        Format::Json | Format::Junit => Console::warnings_only(terminal),
    }));
    if options.format == Format::Json {
        reporters.push(Box::new(Events::new(stdout()?, options.verbose)));
    }
    if options.format == Format::Junit {
        reporters.push(Box::new(Junit::new(Destination::Stdout(stdout()?))));
    }
    if let Some(path) = &paths.logfile {
        reporters.push(Box::new(LogFile::new(Destination::File(path.clone()))));
    }
    if let Some(path) = &paths.junit {
        reporters.push(Box::new(Junit::new(Destination::File(path.clone()))));
    }
    if let Some(path) = &paths.messages {
        reporters.push(Box::new(Messages::new(path.clone())));
    }
    if let Some(path) = &paths.html {
        reporters.push(Box::new(Html::new(path.clone())));
    }
    Ok(reporters)
}

fn stdout() -> Result<ReservedStdout, Problem> {
    ReservedStdout::take().map_err(|error| {
        Problem::new(format!("cannot reserve standard output: {error}")).help("use `--junit`")
    })
}
