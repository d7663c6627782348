//! File names made from users' text.

use super::StableHash;

const MAX_SLUG_LENGTH: usize = 80;

/// Returns a file name for `name` that is safe on every system, and that no other name has.
pub(crate) fn slug(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    slug.truncate(MAX_SLUG_LENGTH);
    format!("{slug}-{}", StableHash::of([name]).hex())
}
