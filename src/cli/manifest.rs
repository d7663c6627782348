//! The few facts that a run needs from a `Cargo.toml`.

use std::fs;
use std::path::Path;

use toml::de::{DeTable, DeValue};

/// A target as the manifest declares it. One without libtest's harness is always declared.
pub(super) struct Target {
    pub name: String,
    #[cfg(feature = "__drop-in")]
    pub has_own_main: bool,
}

pub(super) fn is_workspace_root(folder: &Path) -> bool {
    read(folder, |manifest| manifest.get("workspace").map(drop)).is_some()
}

pub(super) fn has_features(package: &Path) -> bool {
    read(package, |manifest| manifest.get("features").map(drop)).is_some()
}

/// Finds the target whose crate is `crate_name`, which has `_` for each `-` of the target's name.
pub(super) fn target(package: &Path, crate_name: &str) -> Option<Target> {
    let if_named = |target: &DeValue| {
        let name = target.get("name")?.get_ref().as_str()?;
        (name.replace('-', "_") == crate_name).then(|| Target {
            name: name.to_owned(),
            #[cfg(feature = "__drop-in")]
            has_own_main: target.get("harness").and_then(|it| it.get_ref().as_bool())
                == Some(false),
        })
    };
    read(package, |manifest| {
        let kinds = ["test", "bench", "example", "bin"].into_iter();
        let lists = kinds.filter_map(|kind| manifest.get(kind)?.get_ref().as_array());
        let targets = lists.flat_map(|list| list.iter()).chain(manifest.get("lib"));
        targets.map(|target| target.get_ref()).find_map(if_named)
    })
}

/// Returns the names of the crates that the package's tests can always use.
pub(super) fn dependencies(package: &Path) -> Vec<String> {
    let is_optional = |it: &DeValue| it.get("optional").and_then(|it| it.get_ref().as_bool());
    let names = read(package, |manifest| {
        let kinds = ["dependencies", "dev-dependencies"].into_iter();
        let tables = kinds.filter_map(|kind| manifest.get(kind)?.get_ref().as_table());
        let all = tables.flat_map(|table| table.iter());
        let required = all.filter(|(_, value)| is_optional(value.get_ref()) != Some(true));
        Some(required.map(|(name, _)| name.get_ref().to_string()).collect())
    });
    names.unwrap_or_default()
}

/// Returns the crate names of the package's targets: those declared, and those that cargo finds.
pub(super) fn crate_names(package: &Path) -> Option<Vec<String>> {
    let text = |table: &DeValue, key| Some(table.get(key)?.get_ref().as_str()?.to_owned());
    read(package, |manifest| {
        let kinds = ["test", "bench", "example", "bin"].into_iter();
        let lists = kinds.filter_map(|kind| manifest.get(kind)?.get_ref().as_array());
        let singles = ["lib", "package"].into_iter().filter_map(|kind| manifest.get(kind));
        let declared = lists.flat_map(|list| list.iter()).chain(singles);
        let declared: Vec<_> = declared.map(|table| table.get_ref()).collect();
        let paths = declared.iter().filter_map(|target| text(target, "path"));
        let paths: Vec<_> = paths.map(|path| package.join(path)).collect();
        // Cargo makes a target of each file and folder there that no declared target uses.
        let found = fs::read_dir(package.join("tests")).into_iter().flatten().flatten();
        let found = found.map(|entry| entry.path()).filter(|path| {
            let has_code =
                path.extension().is_some_and(|it| it == "rs") || path.join("main.rs").exists();
            has_code && !paths.iter().any(|used| used.starts_with(path))
        });
        let found = found.filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned()));
        let names = declared.iter().filter_map(|target| text(target, "name")).chain(found);
        Some(names.map(|name| name.replace('-', "_")).collect())
    })
}

/// A test binary may run far from its source, so a missing manifest is no error.
fn read<T>(folder: &Path, find: impl FnOnce(&DeTable) -> Option<T>) -> Option<T> {
    let text = fs::read_to_string(folder.join("Cargo.toml")).ok()?;
    find(DeTable::parse(&text).ok()?.get_ref())
}
