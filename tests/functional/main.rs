//! Runs real test binaries and checks what a user would see: output, files and exit codes.

mod arguments;
mod command_line;
mod compatibility;
mod discovery;
mod evidence;
mod examples;
mod generators;
mod ide;
mod junit;
mod lifecycle;
mod nextest;
mod process;
mod properties;
mod replay;
mod reports;
mod selection;
mod shrinking;
mod skipping;
mod stateful;
mod steps;
mod support;
mod tags;
mod warnings;
