//! Files that a reader sees whole or not at all.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{fs, io, process};

/// Writes a draft beside `path`, in a folder made if need be, and renames it over `path`.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_atomically_with(path, &|file| file.write_all(bytes))
}

/// As [`write_atomically`], for more than should be held in memory.
pub(crate) fn write_atomically_with(
    path: &Path,
    fill: &dyn Fn(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    static DRAFTS: AtomicU64 = AtomicU64::new(0);
    let create = |path: &Path| {
        let mut file = BufWriter::new(File::create(path)?);
        fill(&mut file)?;
        file.flush()
    };
    if is_special(path) {
        return create(path);
    }
    // Renaming would replace a link, and not write to its file.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let existing = fs::metadata(&path).ok();
    let number = DRAFTS.fetch_add(1, Ordering::Relaxed);
    let draft = path.with_file_name(format!(".gherkin-trials-{}-{number}.tmp", process::id()));
    let write = || {
        fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
        create(&draft)?;
        if let Some(existing) = &existing {
            fs::set_permissions(&draft, existing.permissions())?;
        }
        fs::rename(&draft, &path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// A pipe or a device such as `/dev/stdout`, which can be neither replaced nor read back.
pub(crate) fn is_special(path: &Path) -> bool {
    let is_device = path.starts_with("/dev") && !path.starts_with("/dev/shm");
    is_device || fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir())
}
