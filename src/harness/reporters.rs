//! Opens the reports that the options ask for.

use super::options::{Format, Options};
use super::report_paths::ReportPaths;
use crate::diagnostic::Problem;
use crate::report::{Console, Destination, Events, Html, Junit, LogFile, Messages};
use crate::report::{Reporters, ReservedStdout, Terminal};

pub(super) fn open(options: &Options, paths: &ReportPaths) -> Result<Reporters, Problem> {
    let terminal = Terminal(options.color);
    let mut reporters = Reporters::default();
    reporters.add(match options.format {
        Format::Pretty | Format::Terse => {
            Console::new(terminal, options.verbose, options.report_time)
        }
        Format::Json | Format::Junit => Console::warnings_only(terminal),
    });
    if options.format == Format::Json {
        reporters.add(Events::new(stdout()?, options.verbose));
    }
    if options.format == Format::Junit {
        reporters.add(Junit::new(Destination::Stdout(stdout()?)));
    }
    if let Some(path) = &paths.logfile {
        reporters.add(LogFile::new(Destination::File(path.clone())));
    }
    if let Some(path) = &paths.junit {
        reporters.add(Junit::new(Destination::File(path.clone())));
    }
    if let Some(path) = &paths.messages {
        reporters.add(Messages::new(path.clone()));
    }
    if let Some(path) = &paths.html {
        reporters.add(Html::new(path.clone()));
    }
    Ok(reporters)
}

fn stdout() -> Result<ReservedStdout, Problem> {
    ReservedStdout::take().map_err(|error| {
        Problem::new(format!("cannot reserve standard output: {error}")).help("use `--junit`")
    })
}
