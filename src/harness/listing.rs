//! `--list`, which runs nothing.

use std::io::{self, Write};
use std::sync::OnceLock;
use std::time::Duration;

use super::invocation::Invocation;
use super::reports::{describe, of_nextest_listing};
use crate::cli::{Format, Options};
use crate::plan::Case;
use crate::report::{Messages, Reporters, ReservedStdout, events};
use crate::result::{OriginKind, RunInfo, Timing, TrialInfo, TrialResult};
use crate::run::Engine;
use crate::select::TrialEntry;

pub(super) fn list(entries: &[TrialEntry], engine: &Engine, invocation: &Invocation) {
    write_messages_of_ignored(entries, engine, invocation);
    print_names(entries, &invocation.options);
}

fn print_names(entries: &[TrialEntry], options: &Options) {
    let lines = if options.format == Format::Json {
        events::listing(&entries.iter().map(listed).collect::<Vec<_>>())
    } else {
        let line = |entry: &TrialEntry| match options.ide_names {
            true => format!("{}: test", entry.stub_or_name()),
            false => format!("{}: test", entry.name),
        };
        let mut lines: Vec<_> = entries.iter().map(line).collect();
        if options.format != Format::Terse {
            let count = entries.len();
            let ending = if count == 1 { "" } else { "s" };
            lines.extend((count > 0).then(String::new));
            lines.push(format!("{count} test{ending}, 0 benchmarks"));
        }
        lines
    };
    if let Some(stdout) =
        (cfg!(unix) && options.host.is_nextest()).then(reserved_for_nextest).flatten()
    {
        if !lines.is_empty() {
            stdout.write_line(lines.join("\n").as_bytes()).ok();
        }
        return;
    }
    // libtest-mimic's own listing panics when the reader goes away, as `head` does.
    io::stdout()
        .write_all(lines.into_iter().map(|line| line + "\n").collect::<String>().as_bytes())
        .ok();
}

/// One stray line would abort nextest's run, so what `main` prints later goes to standard error.
fn reserved_for_nextest() -> Option<&'static ReservedStdout> {
    static STDOUT: OnceLock<Option<ReservedStdout>> = OnceLock::new();
    STDOUT.get_or_init(|| ReservedStdout::take().ok()).as_ref()
}

fn listed(entry: &TrialEntry) -> events::Listed<'_> {
    events::Listed {
        name: entry.stub_or_name(),
        reason_to_ignore: entry.reason_to_ignore.as_deref(),
        file: entry.case().map_or("", |case| &case.document.source.shown),
        line: entry.case().map_or(1, Case::line),
    }
}

/// Writes the messages of the ignored trials while listing, since nextest starts no process for
/// them.
///
/// A listing must not fail. If the folder cannot be written, each trial will say so.
fn write_messages_of_ignored(entries: &[TrialEntry], engine: &Engine, invocation: &Invocation) {
    let Some(path) = of_nextest_listing(invocation) else { return };
    let project = &invocation.project;
    let is_ignored = |(_, entry): &(usize, &TrialEntry)| entry.reason_to_ignore.is_some();
    let ignored: Vec<_> = entries.iter().enumerate().filter(is_ignored).collect();
    let kind = OriginKind::Listing { runnable: entries.len() - ignored.len() };
    let suite = describe::suite(describe::origin(kind, invocation), engine, entries, project);
    let owner = suite.origin.owner();
    let timing = Timing { start: suite.origin.start, duration: Duration::ZERO };
    let run = RunInfo::new(suite, ignored.len());
    let trials = ignored.into_iter().map(|(number, entry)| {
        let mut trial = TrialResult::new(TrialInfo {
            owner: owner.clone(),
            pickle: entry.case().map(|case| describe::pickle(case, engine, None)),
            ..describe::trial(number, entry, true, project)
        });
        trial.skip(entry.reason_to_ignore.clone().unwrap_or_default());
        trial
    });
    Reporters::of(Messages::new(path)).replay(&run, trials, timing).ok();
}
