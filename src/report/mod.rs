//! Turns result data into reports, with one [`Reporter`] for each format, and merges results.
//!
//! Text for people always holds its colour codes. [`Terminal`] and [`text::plain`] strip them
//! where they are not wanted.

mod attachment_files;
mod ci;
mod console;
mod cucumber_json;
mod destination;
pub(crate) mod events;
mod html;
mod junit;
mod log_file;
mod merge;
mod messages;
mod reporters;
pub(crate) mod step_map;
mod streams;
mod test_case;
pub(crate) mod text;

use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub(crate) use attachment_files::AttachmentFiles;
pub(crate) use ci::CiBuild;
pub(crate) use console::Console;
pub(crate) use cucumber_json::CucumberJson;
pub(crate) use destination::{Destination, cannot_write};
pub(crate) use events::Events;
pub(crate) use html::Html;
pub(crate) use junit::Junit;
pub(crate) use log_file::LogFile;
pub(crate) use merge::Merge;
pub(crate) use messages::{Messages, Stream};
pub(crate) use reporters::{Reporter, Reporters};
#[cfg(unix)]
pub(crate) use streams::{Redirection, write_to_stdout};
pub(crate) use streams::{ReservedStdout, Terminal};
pub(crate) use streams::{is_stderr_a_terminal, is_stdout_full, write_to_stderr};

use crate::result::Status;

/// Returns a status as libtest's log and events spell it.
fn libtest_word(status: Status) -> &'static str {
    match status {
        Status::Passed => "ok",
        Status::Failed | Status::Error => "failed",
        Status::Skipped => "ignored",
    }
}

/// Returns the nearest time that humantime can write. A damaged file may hold any.
fn printable(time: SystemTime) -> SystemTime {
    let end_of_9999 = UNIX_EPOCH + Duration::from_secs(253_402_300_799);
    time.clamp(UNIX_EPOCH, end_of_9999)
}

/// Takes apart a place in Rust code, `file:line:column`.
fn file_and_line(place: &str) -> (String, Option<usize>) {
    let mut parts = place.rsplitn(3, ':').skip(1);
    let line = parts.next().and_then(|line| line.parse().ok());
    (parts.next().unwrap_or(place).replace('\\', "/"), line)
}
