//! Decides which property owns a failure record when several have the same steps and generators.
//!
//! A hook may make such lookalikes behave differently, so a pass of one says nothing about another.
//! The file, the title and the tags that the record was stored with tell them apart. Where those
//! leave a doubt, each lookalike replays the record and none drops it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::Store;
use super::folder::FiledRecord;
use super::owner::run_of;
use crate::feature;
use crate::plan::{Case, Shape, expand};
use crate::sync::lock;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ownership {
    /// The property replays the record, and drops it once it passes.
    Own,
    /// The property only replays the record, since it may be a lookalike's.
    Shared,
}

/// A property of a feature file, with its trial's name after the file's prefix.
type NamedCase = (String, Case);

/// Returns `None` if the record belongs to another property with the same steps and header.
pub(super) fn ownership(
    filed: &FiledRecord,
    trial: &str,
    case: &Case,
    store: &Store,
) -> Option<Ownership> {
    if filed.name.run != run_of(trial) || !filed.name.has_flags_of(case) {
        return None;
    }
    let is_sure = is_surely_of(filed, case, store)? && !filed.is_of_unknown_target;
    Some(if is_sure { Ownership::Own } else { Ownership::Shared })
}

/// Says whether the record is certainly that of `case`. Returns `None` if it certainly is not.
fn is_surely_of(filed: &FiledRecord, case: &Case, store: &Store) -> Option<bool> {
    let FiledRecord { record, name, .. } = filed;
    let own_file = &case.document.source.path;
    let other_file = record.owner.feature_file.as_ref().map(|file| store.package.join(file));
    let other_file = other_file.filter(|file| file != own_file);
    let has_its_tags = |case: &Case| record.owner.tags == Some(case.labels());
    let is_in_place = other_file.is_none() && name.ends_in(&case.local_name());
    if is_in_place && has_its_tags(case) {
        return Some(true);
    }

    let is_lookalike = |other: &Case| other.flags == case.flags && record.is_of_body(other);
    let has_owner_in_place = || {
        let properties = properties_in(other_file.as_ref().unwrap_or(own_file), case);
        properties.iter().any(|(local, other)| name.ends_in(local) && is_lookalike(other))
    };
    if !is_in_place && *filed.has_owner_in_place.get_or_init(has_owner_in_place) {
        return None;
    }

    let here = properties_in(own_file, case);
    if has_its_tags(case) {
        // After a rename, the owner cannot be told from a lookalike with the same tags.
        let there = other_file.map(|file| properties_in(&file, case)).unwrap_or_default();
        let all = here.iter().chain(there.iter());
        return Some(
            all.filter(|(_, other)| has_its_tags(other) && is_lookalike(other)).count() == 1,
        );
    }

    // Its tags have changed, or it was stored by a release that wrote none.
    let rivals = here.iter().filter(|(local, _)| !is_in_place || name.ends_in(local));
    let rivals: Vec<_> = rivals.map(|(_, other)| other).filter(|it| is_lookalike(it)).collect();
    if rivals.iter().any(|rival| has_its_tags(rival)) {
        return None;
    }
    Some(rivals.len() == 1 && (is_in_place || record.owner.tags.is_none()))
}

/// Returns the properties of the file at `path`, which is read once, as the suite of `case` would.
fn properties_in(path: &Path, case: &Case) -> Arc<[NamedCase]> {
    static FILES: Mutex<BTreeMap<PathBuf, Arc<[NamedCase]>>> = Mutex::new(BTreeMap::new());
    let own = &case.document;
    let cases = || {
        if own.source.path == path {
            return expand(own).ok();
        }
        let source = own.source.read_alike(path.to_owned(), fs::read_to_string(path).ok()?);
        expand(&Arc::new(feature::parse(source).ok()?)).ok()
    };
    let properties = || {
        let cases = cases().into_iter().flatten();
        let properties = cases.filter(|case| matches!(case.shape, Shape::Property { .. }));
        properties.map(|case| (case.local_name(), case)).collect()
    };
    Arc::clone(lock(&FILES).entry(path.to_owned()).or_insert_with(properties))
}
