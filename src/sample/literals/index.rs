//! Holds the items of all source files, as sorted lines that are searched without being parsed.
//!
//! nextest starts a process for each trial, so they are cached. The cache is current for as long
//! as the test binary is; after a new build, only the files that changed are read again.
//!
//! ```text
//! STAMP OF THE BINARY
//! the commonest literals, as JSON
//! KEY <tab> STAMP OF ITS FILE <tab> the item, as JSON
//! ```

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::{env, fs};

use walkdir::{DirEntry, WalkDir};

use super::Literal;
use super::items::{Item, ItemKey, items};
use crate::atomic_file::write_atomically;
use crate::text::StableHash;

const VERSION: &str = "literals 4";
/// A larger file is generated code or data.
const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_BYTES: u64 = 32 << 20;
const MAX_ENTRIES: usize = 200_000;
const COMMONEST: usize = 400;

pub(super) struct Index {
    root: PathBuf,
    text: String,
    /// The items start at this byte of `text`.
    start: usize,
}

impl Index {
    pub fn open(root: &Path, cache: &Path) -> Self {
        let binary = env::current_exe().ok().and_then(|path| stamp(&path));
        let mut text = fs::read_to_string(cache).unwrap_or_default();
        if binary.is_none() || text.lines().next() != binary.as_deref() {
            text = build(root, &binary.unwrap_or_default(), &text);
            // Without a cache it is only slower.
            write_atomically(cache, text.as_bytes()).ok();
        }
        let start = text.split_inclusive('\n').take(2).map(str::len).sum();
        Self { root: root.to_owned(), text, start }
    }

    pub fn commonest(&self) -> Vec<Literal> {
        serde_json::from_str(self.text.lines().nth(1).unwrap_or_default()).unwrap_or_default()
    }

    /// Returns the key of a step definition. `file` is as the compiler names it: from the workspace's folder, or absolute.
    pub fn key_of_place(&self, file: &Path, line: u32) -> String {
        key_of_place(file.strip_prefix(&self.root).unwrap_or(file), line as usize)
    }

    /// Returns the items that have `key`, or none at all if more than `max` do.
    pub fn items(&self, key: &str, max: usize) -> Vec<Item> {
        let (lines, prefix) = (&self.text[self.start..], format!("{key}\t"));
        let bytes = lines.as_bytes();
        // `low` is always the start of a line.
        let (mut low, mut high) = (0, bytes.len());
        while low < high {
            let mut start = low.midpoint(high);
            while start > low && bytes[start - 1] != b'\n' {
                start -= 1;
            }
            if &bytes[start..] < prefix.as_bytes() {
                low = lines[start..].find('\n').map_or(bytes.len(), |end| start + end + 1);
            } else {
                high = start;
            }
        }
        let found = lines[low..].lines().map_while(|line| line.strip_prefix(&prefix));
        let found: Vec<_> = found.take(max + 1).collect();
        let item = |rest: &&str| serde_json::from_str(rest.split_once('\t')?.1).ok();
        if found.len() > max { Vec::new() } else { found.iter().filter_map(item).collect() }
    }
}

/// It resolves `..`, which `#[path]` leaves in the paths that the compiler gives.
fn key_of_place(file: &Path, line: usize) -> String {
    let mut names = Vec::new();
    for name in file.iter().map(|name| name.to_string_lossy()) {
        if name == ".." { drop(names.pop()) } else { names.push(name) }
    }
    format!("@{}", StableHash::of(names.into_iter().chain([line.to_string().into()])).hex())
}

/// Returns a text that changes whenever the file does.
fn stamp(path: &Path) -> Option<String> {
    let metadata = fs::metadata(path).ok()?;
    let facts = format!("{path:?} {:?} {}", metadata.modified().ok()?, metadata.len());
    Some(StableHash::of([VERSION, &facts]).hex())
}

fn build(root: &Path, binary: &str, old: &str) -> String {
    let mut known: HashMap<&str, Vec<&str>> = HashMap::new();
    for line in old.lines().skip(2) {
        known.entry(line.split('\t').nth(1).unwrap_or_default()).or_default().push(line);
    }
    let mut lines = Vec::new();
    for path in source_files(root) {
        let Some(stamp) = stamp(&path) else { continue };
        if let Some(unchanged) = known.get(&*stamp) {
            lines.extend(unchanged.iter().map(|line| (*line).to_owned()));
            continue;
        }
        for (key, item) in items(&fs::read_to_string(&path).unwrap_or_default()) {
            let key = match key {
                ItemKey::Name(name) => name.replace(['\t', '\n'], ""),
                ItemKey::Step(line) => key_of_place(path.strip_prefix(root).unwrap_or(&path), line),
            };
            lines
                .extend(serde_json::to_string(&item).map(|item| format!("{key}\t{stamp}\t{item}")));
        }
    }
    // The order must not depend on the stamps, which differ between two copies of one source.
    lines.sort_by_cached_key(|line| line.split_once('\t').map(|(key, _)| key.to_owned()));
    let commonest = serde_json::to_string(&commonest(&lines)).unwrap_or_default();
    format!("{binary}\n{commonest}\n{}\n", lines.join("\n"))
}

fn source_files(root: &Path) -> impl Iterator<Item = PathBuf> {
    let is_ours = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_foreign = name.starts_with('.')
            || matches!(&*name, "target" | "vendor" | "node_modules")
            || (entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists());
        entry.depth() == 0 || !is_foreign
    };
    let entries = WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_ours);
    let paths = entries.take(MAX_ENTRIES).flatten().map(DirEntry::into_path);
    let mut total = 0;
    paths.filter(|path| path.extension().is_some_and(|it| it == "rs")).filter(move |path| {
        let file = fs::metadata(path).ok().filter(|it| it.is_file() && it.len() <= MAX_FILE_BYTES);
        total += file.as_ref().map_or(0, fs::Metadata::len);
        file.is_some() && total <= MAX_BYTES
    })
}

/// Returns the literals that most items have. Those that are compared come before all others.
fn commonest(lines: &[String]) -> Vec<Literal> {
    let mut counts: BTreeMap<String, ([usize; 2], Literal)> = BTreeMap::new();
    for json in lines.iter().filter_map(|line| line.splitn(3, '\t').nth(2)) {
        let Item { compared, others, .. } = serde_json::from_str(json).unwrap_or_default();
        for (kind, literals) in [compared, others].into_iter().enumerate() {
            for literal in literals {
                counts.entry(format!("{literal:?}")).or_insert(([0, 0], literal)).0[kind] += 1;
            }
        }
    }
    let mut ranked: Vec<_> = counts.into_values().collect();
    ranked.sort_by_key(|(counts, _)| std::cmp::Reverse(*counts));
    ranked.into_iter().map(|(_, literal)| literal).take(COMMONEST).collect()
}
