//! `@serial` and `@exclusive` between processes.
//!
//! The locks are the operating system's, on empty files, so they end with their process.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;

use crate::cli::{Host, Project};
use crate::diagnostic::Problem;
use crate::plan::Directives;

/// Holds its locks until it is dropped.
#[derive(Default)]
pub(super) struct FileLocks(Vec<File>);

impl FileLocks {
    /// Waits until no other process runs a trial that excludes this one.
    pub fn of_trial(
        directives: &Directives,
        host: &Host,
        project: &Project,
    ) -> Result<Self, Problem> {
        let mut locks = Self::default();
        if host.assignment().is_some_and(|assignment| assignment.is_single_sample()) {
            // The process that waits for this one holds the locks.
            return Ok(locks);
        }
        if host.is_nextest() {
            let entered = locks.enter_suite(directives.is_exclusive, project);
            // A trial that is not exclusive must run even if the folder cannot be written.
            if directives.is_exclusive {
                entered?;
            }
        }
        locks.enter_groups(&directives.serial, project)?;
        Ok(locks)
    }

    /// Joins the other processes of this test target, or with `is_exclusive` waits for their end.
    fn enter_suite(&mut self, is_exclusive: bool, project: &Project) -> Result<(), Problem> {
        let suite = format!("{} {}", project.package.display(), project.target);
        // A waiting exclusive trial holds this second lock, or new shared holders would starve it.
        let _door = locked(&["door", &suite], File::lock, project)?;
        let lock = if is_exclusive { File::lock } else { File::lock_shared };
        self.0.push(locked(&["suite", &suite], lock, project)?);
        Ok(())
    }

    /// A bare `@serial` has the empty name, and excludes every group. All processes lock their
    /// groups in the same order, so they cannot deadlock.
    fn enter_groups(
        &mut self,
        groups: &BTreeSet<String>,
        project: &Project,
    ) -> Result<(), Problem> {
        if groups.is_empty() {
            return Ok(());
        }
        let workspace = project.workspace().display().to_string();
        if !groups.contains("") {
            self.0.push(locked(&["serial", &workspace, ""], File::lock_shared, project)?);
        }
        for group in groups {
            self.0.push(locked(&["serial", &workspace, group], File::lock, project)?);
        }
        Ok(())
    }
}

fn locked(
    key: &[&str],
    lock: fn(&File) -> io::Result<()>,
    project: &Project,
) -> Result<File, Problem> {
    let path = project.temporary_file(key, "lock");
    // Windows and NFS need write access to lock a file. Another user's file may be read-only.
    let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
    let file = file.or_else(|error| File::open(&path).map_err(|_| error));
    file.and_then(|file| lock(&file).map(|()| file)).map_err(|error| {
        let path = path.display();
        Problem::new(format!("cannot lock {path}, by which processes take turns: {error}"))
            .help("point TMPDIR at a folder that can be written")
    })
}
