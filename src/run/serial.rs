//! `@serial`: exclusion between threads and processes.
//!
//! The locks are the operating system's, on empty files, so they end with their process.

use std::collections::BTreeSet;
use std::env;
use std::fs::File;
use std::path::Path;

use crate::diagnostic::Problem;
use crate::plan::StableHash;

/// Holds its groups until it is dropped.
pub(crate) struct SerialLock(Vec<File>);

impl SerialLock {
    /// A bare `@serial`, the empty name, excludes every group. The order of a set rules out deadlock.
    pub fn acquire(groups: &BTreeSet<String>) -> Result<Self, Problem> {
        let mut held = Self(Vec::new());
        if !groups.is_empty() && !groups.contains("") {
            held.0.push(locked("", File::lock_shared)?);
        }
        for group in groups {
            held.0.push(locked(group, File::lock)?);
        }
        Ok(held)
    }
}

fn locked(group: &str, lock: fn(&File) -> std::io::Result<()>) -> Result<File, Problem> {
    // Every test binary of one build lies in one folder, so they all share the groups.
    let binary = env::current_exe().unwrap_or_default();
    let build = binary.parent().unwrap_or(Path::new("")).to_string_lossy();
    let path = env::temp_dir()
        .join(format!("gherkin-trials-{}.lock", StableHash::of([&build, group]).hex()));
    // Opening to read first lets a file that another user made serve too.
    let file = File::open(&path).or_else(|_| File::options().create(true).append(true).open(&path));
    file.and_then(|file| lock(&file).map(|()| file)).map_err(|error| {
        Problem::new(format!("cannot lock {} for `@serial`: {error}", path.display()))
            .help("point TMPDIR at a folder that can be written")
    })
}
