//! What the process was asked to do, by whom, and where.
//!
//! One table declares every option with its flags, its variable, its help and its effect.
//! [`Options::read`] applies that table once, and nothing changes the result afterwards.
//!
//! libtest-mimic has a parser too, but it refuses much that libtest accepts and that editors pass.

mod cargo;
mod help;
mod host;
mod manifest;
mod options;
mod project;
mod read;
mod shell;
mod table;
mod values;

pub(crate) use help::help;
pub(crate) use host::Host;
pub(crate) use options::{Format, Ignored, Mode, Options, ReportFormat};
pub(crate) use project::Project;
#[cfg(feature = "__drop-in")]
pub(crate) use read::describe_flag;
pub(crate) use shell::shell_command;
pub(crate) use values::{is_ci, source_behind, variable, variable_text};
