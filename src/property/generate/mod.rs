//! From the header of an Examples block to values: generators, domains and drawing.

mod builtin;
pub(super) mod columns;
pub(super) mod domain;
pub(super) mod draw;
pub(super) mod generator;
pub(super) mod header;
pub(super) mod probe;
pub(super) mod space;
