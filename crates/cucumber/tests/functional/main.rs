//! Runs real test binaries, and checks what a user would see.

mod beyond;
mod nextest;
mod parity;
mod reports;
mod support;
