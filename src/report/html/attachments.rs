//! Attachments: in the page while they are small, and else in a folder beside it.
//!
//! None can run. An SVG is shown as an image, where scripts are off, and HTML as its source.

use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::markup::{Markup, block, html, is_web_address, number};
use crate::report::attachment_files::{AttachmentFiles, essence, file_name, is_known};
use crate::result::Attachment;

const KIB: usize = 1024;
const MAX_EMBEDDED_BYTES: usize = 512 * KIB;
const MAX_EMBEDDED_IN_ALL: usize = 4096 * KIB;
/// A link to a file takes about this much room, so a smaller attachment is always embedded.
const BYTES_OF_A_LINK: usize = 128;
const SVG: &str = "image/svg+xml";
const URI_LIST: &str = "text/uri-list";

pub(super) struct Attachments {
    pub files: AttachmentFiles,
    embedded_bytes: usize,
}

impl Attachments {
    pub fn beside(page: &Path) -> Self {
        Self { files: AttachmentFiles::of_page(page), embedded_bytes: 0 }
    }

    pub fn show(&mut self, attachment: &Attachment) -> Markup {
        let Attachment { name, media_type, bytes } = attachment;
        let content = match self.reason_not_to_embed(bytes.len()) {
            Some(reason) => self.stored(attachment, &reason),
            None => embedded(attachment),
        };
        let size = match bytes.len() {
            small @ ..KIB => format!("{small} B"),
            large => format!("{} KiB", number(large.div_ceil(KIB) as u64)),
        };
        html! {
            figure {
                figcaption {
                    @name
                    span.ui {
                        @if !name.is_empty() { " · " }
                        @if !media_type.is_empty() { @media_type " · " }
                        @size
                    }
                }
                @content
            }
        }
    }

    fn reason_not_to_embed(&mut self, bytes: usize) -> Option<String> {
        if bytes > MAX_EMBEDDED_BYTES {
            return Some(format!("Over {} KiB, so not embedded.", MAX_EMBEDDED_BYTES / KIB));
        }
        if self.embedded_bytes + bytes > MAX_EMBEDDED_IN_ALL && bytes > BYTES_OF_A_LINK {
            let limit = MAX_EMBEDDED_IN_ALL / KIB / KIB;
            return Some(format!("The page embeds {limit} MiB of attachments, and is full."));
        }
        self.embedded_bytes += bytes;
        None
    }

    fn stored(&mut self, attachment: &Attachment, reason: &str) -> Markup {
        let path = self.files.store(attachment);
        let parts = [path.parent().and_then(Path::file_name), path.file_name()];
        let parts = parts.map(|part| percent_encoded(part.unwrap_or_default().as_encoded_bytes()));
        let address = parts.join("/");
        let essence = essence(&attachment.media_type);
        let player = is_known(&essence).then(|| player(attachment, || address.clone())).flatten();
        html! {
            @player
            p.ui { @reason " " a[href = &address] { "Open the file beside this page." } }
        }
    }
}

fn embedded(attachment: &Attachment) -> Markup {
    let essence = essence(&attachment.media_type);
    let data_url = |media_type| {
        format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(&attachment.bytes))
    };
    let can_play = is_known(&essence) || essence == SVG;
    if let Some(player) = can_play.then(|| player(attachment, || data_url(&*essence))).flatten() {
        return player;
    }
    match attachment.text() {
        Some("") => html! { p { small.ui { "Empty" } } },
        Some(list) if essence == URI_LIST => links(list),
        Some(text) => block(Some("log"), text),
        None => {
            let name = file_name(attachment);
            let address = data_url("application/octet-stream");
            html! { a.ui[href = &address, download = &name] { "Save " @name } }
        }
    }
}

/// Shows an image, a video or a sound. Returns `None` for any other attachment.
fn player(attachment: &Attachment, address: impl FnOnce() -> String) -> Option<Markup> {
    let name = &attachment.name;
    let essence = essence(&attachment.media_type);
    let kind = essence.split('/').next().filter(|it| matches!(*it, "image" | "video" | "audio"))?;
    let address = address();
    Some(match kind {
        "image" => html! { img[src = &address, alt = name, loading = "lazy"]; },
        _ => html! {
            ${kind}[src = &address, controls = true, preload = "metadata", "aria-label" = name] {}
        },
    })
}

/// In `text/uri-list`, each line is an address or, after a `#`, a comment.
fn links(list: &str) -> Markup {
    let lines = || list.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'));
    html! {
        @for line in lines() {
            p { @if is_web_address(line) { a[href = line] { @line } } else { @line } }
        }
    }
}

fn percent_encoded(name: &[u8]) -> String {
    let encoded = name.iter().map(|&byte| match byte {
        b'.' | b'-' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    });
    encoded.collect()
}
