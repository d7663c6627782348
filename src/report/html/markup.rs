//! Pieces of the page. Text becomes markup only through [`html!`], which escapes it.
//!
//! The class `ui` marks the page's own words, which search passes over.

use std::fmt;
use std::time::Duration;

use super::markdown::description;
use crate::feature::{Heading, Tag};
use crate::report::text;

#[derive(Clone, Default)]
pub(super) struct Markup(String);

macro_rules! html {
    ($($template:tt)*) => {
        $crate::report::html::markup::Markup::of(::markup::new! { $($template)* })
    };
}
pub(super) use html;

impl Markup {
    pub fn of(template: ::markup::DynRender) -> Self {
        let mut markup = template.to_string();
        markup.shrink_to_fit();
        Self(markup)
    }

    pub fn push(&mut self, more: Self) {
        self.0.push_str(&more.0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

impl ::markup::Render for Markup {
    fn render(&self, writer: &mut impl fmt::Write) -> fmt::Result {
        writer.write_str(&self.0)
    }
}

impl FromIterator<Self> for Markup {
    fn from_iter<I: IntoIterator<Item = Self>>(pieces: I) -> Self {
        let mut all = Self::default();
        pieces.into_iter().for_each(|piece| all.push(piece));
        all
    }
}

/// Shows text as a terminal would, without its colours. Empty text gives nothing.
pub(super) fn block(class: Option<&str>, text: &str) -> Markup {
    if text.is_empty() {
        return Markup::default();
    }
    // The parser drops the line end that follows the tag, so a first line that is blank needs one.
    let start = text.starts_with('\n').then_some('\n');
    html! { pre[class = class] { @start @text::plain(text) } }
}

/// Shows `content` under a caption of ours. Empty content gives nothing.
pub(super) fn figure(class: Option<&str>, caption: &str, content: Markup) -> Markup {
    if content.is_empty() {
        return content;
    }
    html! { figure[class = class] { figcaption.ui { @caption } @content } }
}

/// Folds away what only a developer needs. Empty content gives nothing.
pub(super) fn fold(caption: &str, content: Markup) -> Markup {
    if content.is_empty() {
        return content;
    }
    html! { details.fold { summary.ui { @caption } div.panel { @content } } }
}

/// Returns the `#` that links to an element. It stands outside the element's `details`, so that it
/// shows while that is folded.
pub(super) fn link_to(id: &str) -> Markup {
    html! { a.link[href = format!("#{id}")] "#" }
}

/// Shows text with a button that copies it.
pub(super) fn to_copy(caption: &str, text: &str) -> Markup {
    figure(Some("copy ui"), caption, block(None, text))
}

pub(super) fn cells(tag: &str, cells: &[String]) -> Markup {
    html! { @for cell in cells { ${tag} { @cell } } }
}

pub(super) fn table(header: &[String], rows: &[Vec<String>]) -> Markup {
    html! {
        div.scroll { table {
            @if !header.is_empty() { tr { @cells("th", header) } }
            @for row in rows { tr { @cells("td", row) } }
        } }
    }
}

/// Shows `Scenario: its title`.
pub(super) fn titled(heading: &Heading) -> Markup {
    let colon = if heading.title.is_empty() { "" } else { ": " };
    html! { b { @heading.keyword @colon } @heading.title }
}

/// Shows a heading's tags and its description.
pub(super) fn about(heading: &Heading) -> Markup {
    let mut about = tags(&heading.tags);
    about.push(description(&heading.description));
    about
}

pub(super) fn tags(tags: &[Tag]) -> Markup {
    if tags.is_empty() {
        return Markup::default();
    }
    html! { p.tags { @for tag in tags { code { @tag.text } " " } } }
}

/// Returns a tag as the filter lists it, without its arguments.
pub(super) fn tag_name(tag: &Tag) -> String {
    format!("@{}", tag.name())
}

/// Returns the attribute in which the filter finds an element's tags.
pub(super) fn tag_data<'a>(tags: impl IntoIterator<Item = &'a Tag>) -> Option<String> {
    let names: Vec<_> = tags.into_iter().map(tag_name).collect();
    (!names.is_empty()).then(|| serde_json::Value::from(names).to_string())
}

/// Whether a link to `address` would lead to a web page, and could not run a script.
pub(super) fn is_web_address(address: &str) -> bool {
    let scheme = address.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
    matches!(scheme.as_deref(), Some("http" | "https"))
}

pub(super) fn time(time: Duration) -> String {
    match time.as_secs_f64() {
        ..0.001 => format!("{} µs", time.as_micros()),
        ..0.999_5 => format!("{:.0} ms", time.as_secs_f64() * 1000.0),
        seconds @ ..60.0 => format!("{seconds:.1} s"),
        _ => format!("{} min {} s", time.as_secs() / 60, time.as_secs() % 60),
    }
}

/// Returns `20,000`.
pub(super) fn number(number: u64) -> String {
    match number {
        small @ ..1000 => small.to_string(),
        large => format!("{},{:03}", self::number(large / 1000), large % 1000),
    }
}

/// Returns `1 scenario` or `20,000 scenarios`.
pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}
