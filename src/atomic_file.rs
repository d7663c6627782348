//! Files that a reader sees whole or not at all.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{fs, io, process};

/// Writes a draft beside `path`, in a folder made if need be, and renames it over `path`.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    static DRAFTS: AtomicU64 = AtomicU64::new(0);
    // Renaming would replace a link, or a device such as `/dev/stdout`, and not write to it.
    let is_device = path.starts_with("/dev") && !path.starts_with("/dev/shm");
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let existing = fs::metadata(&path).ok();
    if is_device || existing.as_ref().is_some_and(|it| !it.is_file()) {
        return fs::write(&path, bytes);
    }
    let number = DRAFTS.fetch_add(1, Ordering::Relaxed);
    let draft = path.with_file_name(format!(".gherkin-trials-{}-{number}.tmp", process::id()));
    let write = || {
        fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
        fs::write(&draft, bytes)?;
        if let Some(existing) = &existing {
            fs::set_permissions(&draft, existing.permissions())?;
        }
        fs::rename(&draft, &path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&draft)))
}
