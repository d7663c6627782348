//! Attachments as files in a folder beside a report.
//!
//! A file keeps its name's ending, so that the right program opens it. The exception is a file
//! that a browser would open as a document, and whose scripts it would run. That ends in `.txt`.

use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};

use super::cannot_write;
use crate::atomic_file::write_atomically;
use crate::diagnostic::Problem;
use crate::result::Attachment;

/// The name of each of our files starts with this.
const PREFIX: &str = "attachment-";
/// The end of a longer name is kept, since that has its ending.
const MAX_NAME_LENGTH: usize = 50;
const ENDINGS_OF_DOCUMENTS: [&str; 12] =
    ["htm", "html", "shtml", "xht", "xhtml", "mht", "mhtml", "svg", "svgz", "xml", "xsl", "xslt"];
/// Media types whose files a browser shows and never runs, each with its endings, the usual first.
const KNOWN_TYPES: [(&str, &[&str]); 16] = [
    ("image/png", &["png"]),
    ("image/jpeg", &["jpg", "jpeg"]),
    ("image/gif", &["gif"]),
    ("image/webp", &["webp"]),
    ("image/avif", &["avif"]),
    ("image/bmp", &["bmp"]),
    ("video/mp4", &["mp4", "m4v"]),
    ("video/webm", &["webm"]),
    ("video/ogg", &["ogv", "ogg"]),
    ("video/quicktime", &["mov"]),
    ("audio/mpeg", &["mp3"]),
    ("audio/ogg", &["oga", "ogg"]),
    ("audio/wav", &["wav"]),
    ("application/json", &["json"]),
    ("application/pdf", &["pdf"]),
    ("application/zip", &["zip"]),
];

pub(crate) struct AttachmentFiles {
    folder: PathBuf,
    /// The first file that could not be written.
    problem: Option<Problem>,
}

impl AttachmentFiles {
    /// The files of `report.html` lie in `report.files`.
    pub fn of_page(page: &Path) -> Self {
        Self { folder: page.with_extension("files"), problem: None }
    }

    /// The files of `report.xml` lie in `report.attachments`.
    pub fn of_junit(report: &Path) -> Self {
        Self { folder: report.with_extension("attachments"), problem: None }
    }

    /// Removes the files of an earlier report, and nothing else that the folder holds.
    pub fn clear(&self) {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        for entry in entries.filter(|it| it.file_name().to_string_lossy().starts_with(PREFIX)) {
            fs::remove_file(entry.path()).ok();
        }
        fs::remove_dir(&self.folder).ok();
    }

    /// Writes the file, and returns its path. Equal attachments share one.
    pub(super) fn store(&mut self, attachment: &Attachment) -> PathBuf {
        let mut hasher = DefaultHasher::new();
        hasher.write(&attachment.bytes);
        let name = format!("{PREFIX}{:016x}-{}", hasher.finish(), file_name(attachment));
        let path = self.folder.join(name);
        if !path.exists()
            && let Err(error) = write_atomically(&path, &attachment.bytes)
        {
            self.problem.get_or_insert(cannot_write(&path, &error));
        }
        path
    }

    pub(super) fn check(&mut self) -> Result<(), Problem> {
        self.problem.take().map_or(Ok(()), Err)
    }
}

/// Returns the media type in lower case, without parameters, and under its registered name.
pub(super) fn essence(media_type: &str) -> String {
    let essence = media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    if essence == "image/jpg" { "image/jpeg".into() } else { essence }
}

/// Whether a browser shows files of this type and never runs them.
pub(super) fn is_known(essence: &str) -> bool {
    KNOWN_TYPES.iter().any(|(known, _)| *known == essence)
}

/// Returns a name that is safe on every system, and that ends as the attachment's own does.
pub(super) fn file_name(attachment: &Attachment) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || matches!(c, '.' | '-' | '_');
    let safe: Vec<_> = attachment.name.chars().map(|c| if is_safe(c) { c } else { '-' }).collect();
    let name = String::from_iter(&safe[safe.len().saturating_sub(MAX_NAME_LENGTH)..]);
    let name = Some(name.trim_matches(['.', '-'])).filter(|it| !it.is_empty()).unwrap_or("file");
    let ending = name.rsplit_once('.').map(|(_, ending)| ending.to_ascii_lowercase());
    // The `2` of `screen v1.2` is no ending.
    let ending = ending.filter(|ending| ending.contains(char::is_alphabetic));
    let essence = essence(&attachment.media_type);
    let known =
        KNOWN_TYPES.iter().find(|(known, _)| *known == essence).map(|(_, endings)| *endings);
    let is_shown_by_ending = known.is_some() && !essence.starts_with("application/");
    // Some browsers go by the first bytes of a file whose ending they do not know.
    let start = attachment.bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&attachment.bytes);
    let is_markup = start.trim_ascii_start().starts_with(b"<");
    let added = match (ending.as_deref(), known) {
        (Some(ending), Some(endings)) if endings.contains(&ending) => None,
        (None, Some(endings)) => Some(endings[0]),
        (Some(_), Some(endings)) if is_shown_by_ending => Some(endings[0]),
        (Some("txt"), _) => None,
        (Some(ending), _) if is_markup || ENDINGS_OF_DOCUMENTS.contains(&ending) => Some("txt"),
        (Some(_), _) => None,
        (None, None) if is_markup || attachment.text().is_some() => Some("txt"),
        (None, None) => Some("bin"),
    };
    added.map_or_else(|| name.to_owned(), |added| format!("{name}.{added}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_its_ending_unless_a_browser_would_run_the_file() {
        for (name, media_type, bytes, wanted) in [
            ("logs.tar.gz", "application/gzip", "\0", "logs.tar.gz"),
            ("prices.xlsx", "application/zip", "\0", "prices.xlsx"),
            ("shot.JPEG", "image/jpg", "\0", "shot.JPEG"),
            ("screen v1.2", "image/png", "\0", "screen-v1.2.png"),
            ("page.html", "image/png", "\0", "page.html.png"),
            ("page.html", "text/html", "hello", "page.html.txt"),
            ("page.odd", "text/html", " <html>", "page.odd.txt"),
            ("../../счёт", "text/plain", "hello", "счёт.txt"),
            ("", "what", "\0", "file.bin"),
        ] {
            let attachment = Attachment {
                name: name.into(),
                media_type: media_type.into(),
                bytes: bytes.into(),
            };
            assert_eq!(file_name(&attachment), wanted);
        }
    }
}
