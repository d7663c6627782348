//! Whose a record is, among twins: the properties that have its steps and generators.
//!
//! A hook may make twins behave differently, so a pass of one says nothing about another.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::format::Record;
use crate::feature::{self, Source};
use crate::plan::{Case, Shape, expand};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Claim {
    /// The property replays the record, and drops it once it passes.
    Sure,
    /// It only replays it, since it may be a twin's.
    Doubtful,
}

/// The record was stored for the trial `name`, in the file `elsewhere` if not in that of `case`.
pub(super) fn of(
    record: &Record,
    name: &str,
    elsewhere: Option<&Path>,
    trial: &str,
    case: &Case,
) -> Option<Claim> {
    let fits =
        |case: &Case| matches!(case.shape, Shape::Property { .. }) && record.is_of_body(case);
    if !fits(case) {
        return None;
    }
    let twins_among = |cases: Option<Vec<Case>>| -> Vec<Case> {
        cases.into_iter().flatten().filter(|it| it.flags == case.flags && fits(it)).collect()
    };
    let is_named = |case: &Case| unnumbered(name).ends_with(&format!("::{}", case.local_name()));
    let has_its_tags = |case: &Case| record.tags.as_ref() == Some(&case.labels());
    let here = twins_among(expand(&case.document).ok());
    let there = twins_among(elsewhere.and_then(|path| cases_in(path, &case.document.source)));
    let is_in_place = elsewhere.is_none() && is_named(case);
    let in_its_file = if elsewhere.is_some() { &there } else { &here };
    if !is_in_place && in_its_file.iter().any(is_named) {
        return None;
    }
    if has_its_tags(case) {
        // After a new title, nothing tells its property from a twin with the same tags.
        let heirs = here.iter().chain(&there).filter(|twin| has_its_tags(twin)).count();
        return Some(if is_in_place || heirs == 1 { Claim::Sure } else { Claim::Doubtful });
    }
    let is_rival = |twin: &&Case| is_named(twin) || !is_in_place;
    if here.iter().filter(is_rival).any(has_its_tags) {
        return None;
    }
    let is_alone = here.iter().filter(is_rival).count() == 1;
    let is_sure = match record.tags {
        Some(_) => is_alone && is_in_place,
        None => is_alone || name == trial,
    };
    Some(if is_sure { Claim::Sure } else { Claim::Doubtful })
}

/// A trial's name without the ` (2)` of a repeated one.
fn unnumbered(name: &str) -> &str {
    name.rsplit_once(" (").filter(|_| name.ends_with(')')).map_or(name, |(name, _)| name)
}

pub(super) fn flags_of(name: &str) -> &str {
    unnumbered(name).rsplit_once(" [property]").map_or("", |(_, flags)| flags)
}

fn cases_in(path: &Path, own: &Source) -> Option<Vec<Case>> {
    let source = own.read_alike(path.to_owned(), fs::read_to_string(path).ok()?);
    expand(&Arc::new(feature::parse(source).ok()?)).ok()
}
