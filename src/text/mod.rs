//! Small tools for text: aligning, shortening, slugs and a stable hash.

mod align;
mod hash;
pub(crate) mod json;
mod line;
mod slug;

pub(crate) use align::aligned;
pub(crate) use hash::StableHash;
pub(crate) use line::{one_line, shorten};
pub(crate) use slug::slug;
