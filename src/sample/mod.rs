//! Values alone, with no scenario in sight: domains, headers, drawing, shrinking and literals.

pub(crate) mod builtin;
pub(crate) mod domain;
pub(crate) mod draw;
pub(crate) mod generator;
pub(crate) mod header;
pub(crate) mod literals;
pub(crate) mod shrink;
pub(crate) mod space;
