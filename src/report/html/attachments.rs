//! Attachments: in the page while they are small, else in a folder beside it.
//!
//! None can run. An SVG is shown as an image, where scripts are off, and HTML as its source. A
//! file gets an extension of ours, so that a browser never opens it as a document.

use std::fs;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::markup::{Markup, block, figure, html, number};
use crate::atomic_file::write_atomically;
use crate::diagnostic::Problem;
use crate::report::destination::cannot_write;
use crate::result::Attachment;
use crate::text::{StableHash, slug};

const KIB: usize = 1024;
const MAX_EMBEDDED_BYTES: usize = 512 * KIB;
const MAX_EMBEDDED_IN_ALL: usize = 4096 * KIB;
const PREFIX: &str = "attachment-";
const SVG: &str = "image/svg+xml";
/// The media types that browsers show and do not run, with their extensions.
const HARMLESS: [(&str, &str); 11] = [
    ("image/png", "png"),
    ("image/jpeg", "jpg"),
    ("image/gif", "gif"),
    ("image/webp", "webp"),
    ("image/avif", "avif"),
    ("image/bmp", "bmp"),
    ("video/mp4", "mp4"),
    ("video/webm", "webm"),
    ("application/json", "json"),
    ("application/pdf", "pdf"),
    ("application/zip", "zip"),
];

pub(super) struct Attachments {
    folder: PathBuf,
    embedded_bytes: usize,
    pub problem: Option<Problem>,
}

impl Attachments {
    pub fn beside(page: &Path) -> Self {
        let stem = page.file_stem().unwrap_or_default().to_string_lossy();
        let folder = page.with_file_name(format!("{stem}.files"));
        Self { folder, embedded_bytes: 0, problem: None }
    }

    /// Removes the files of an earlier page, and nothing else that the folder holds.
    pub fn clear(&self) {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        for entry in entries.filter(|it| it.file_name().to_string_lossy().starts_with(PREFIX)) {
            fs::remove_file(entry.path()).ok();
        }
        fs::remove_dir(&self.folder).ok();
    }

    pub fn show(&mut self, attachment: &Attachment) -> Markup {
        let Attachment { name, media_type, bytes } = attachment;
        let essence = media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
        let harmless = HARMLESS.into_iter().find(|(known, _)| *known == essence);
        let unknown = if attachment.text().is_some() { "txt" } else { "bin" };
        let extension = harmless.map_or(unknown, |(_, extension)| extension);
        let is_bitmap = harmless.is_some() && essence.starts_with("image/");
        let content = if let Some(reason) = self.reason_not_to_embed(bytes.len()) {
            let link = self.store(bytes, extension);
            html! {
                @if is_bitmap { img[src = &link, alt = name, loading = "lazy"]; }
                p { @reason " " a[href = &link] { "Open the file beside this page." } }
            }
        } else if is_bitmap || essence == SVG {
            html! { img[src = data_url(&essence, bytes), alt = name]; }
        } else if let Some(text) = attachment.text() {
            html! { @block(Some("log"), text) @if text.is_empty() { p { small { "Empty" } } } }
        } else {
            let file = format!("{}.{extension}", slug(name));
            html! { a[href = data_url("application/octet-stream", bytes), download = &file] "Save" }
        };
        let size = match bytes.len() {
            small @ ..KIB => format!("{small} B"),
            large => format!("{} KiB", number(large.div_ceil(KIB) as u64)),
        };
        let parts = [name, media_type, &size].map(String::as_str);
        let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        figure(None, &parts.join(" · "), content)
    }

    fn reason_not_to_embed(&mut self, bytes: usize) -> Option<String> {
        if bytes > MAX_EMBEDDED_BYTES {
            return Some(format!("Over {} KiB, so not embedded.", MAX_EMBEDDED_BYTES / KIB));
        }
        // The notice and the link would take as much room as a very short one.
        if self.embedded_bytes + bytes > MAX_EMBEDDED_IN_ALL && bytes > 128 {
            let limit = MAX_EMBEDDED_IN_ALL / KIB / KIB;
            return Some(format!("The page embeds {limit} MiB of attachments, and is full."));
        }
        self.embedded_bytes += bytes;
        None
    }

    /// Gives the file's address from the page.
    fn store(&mut self, bytes: &[u8], extension: &str) -> String {
        let digest = StableHash::of([BASE64_STANDARD.encode(bytes)]).hex();
        let name = format!("{PREFIX}{digest}.{extension}");
        let path = self.folder.join(&name);
        if let Err(error) = write_atomically(&path, bytes) {
            self.problem.get_or_insert(cannot_write(&path, &error));
        }
        let folder = self.folder.file_name().unwrap_or_default().as_encoded_bytes();
        let escaped = folder.iter().map(|&byte| match byte {
            b'.' | b'-' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        });
        format!("{}/{name}", escaped.collect::<String>())
    }
}

fn data_url(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes))
}
