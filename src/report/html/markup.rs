//! Pieces of the page. Text becomes markup only through [`html!`], which escapes it.

use std::fmt;
use std::time::Duration;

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
        Self(template.to_string())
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

/// Text as a terminal would show it, without its colours. Empty text gives nothing.
pub(super) fn block(class: Option<&str>, text: &str) -> Markup {
    // The parser drops the line end that follows the tag, so a first line that is blank needs one.
    let start = text.starts_with('\n').then_some('\n');
    html! { @if !text.is_empty() { pre[class = class] { @start @text::plain(text) } } }
}

pub(super) fn figure(class: Option<&str>, caption: &str, content: Markup) -> Markup {
    html! { @if !content.is_empty() { figure[class = class] { figcaption { @caption } @content } } }
}

/// On a large page, a browser lays out a batch only when it comes into view.
pub(super) fn batches<T>(items: &[T], show: impl Fn(&[T]) -> Markup) -> Markup {
    const BATCH: usize = 100;
    items.chunks(BATCH).map(show).map(|batch| html! { div.batch { @batch } }).collect()
}

/// It follows a `summary`, which must hold no control of its own.
pub(super) fn link_to(id: &str) -> Markup {
    html! { a.link[href = format!("#{id}")] "#" }
}

/// Text with a button that copies it.
pub(super) fn to_copy(caption: &str, text: &str) -> Markup {
    figure(Some("copy"), caption, block(None, text))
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

/// `Scenario: its title`.
pub(super) fn titled(heading: &Heading) -> Markup {
    let colon = if heading.title.is_empty() { "" } else { ": " };
    html! { b { @heading.keyword @colon } @heading.title }
}

/// A heading's tags and description.
pub(super) fn about(heading: &Heading) -> Markup {
    let lines = || heading.description.lines();
    let indent = |line: &str| line.chars().take_while(|c| c.is_whitespace()).count();
    let margin = lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    let unindented = lines().map(|line| line.chars().skip(margin).collect::<String>());
    let description = unindented.collect::<Vec<_>>().join("\n");
    html! {
        @if !heading.tags.is_empty() {
            p.tags { @for tag in &heading.tags { code { @tag.text } " " } }
        }
        @if !description.is_empty() { p.description { @description } }
    }
}

/// A tag as the filter lists it, without its arguments.
pub(super) fn tag_name(tag: &Tag) -> String {
    format!("@{}", tag.name())
}

/// The attribute in which the filter finds a heading's tags.
pub(super) fn tag_data(heading: &Heading) -> Option<String> {
    let names: serde_json::Value = heading.tags.iter().map(tag_name).collect();
    (!heading.tags.is_empty()).then(|| names.to_string())
}

pub(super) fn time(time: Duration) -> String {
    match time.as_secs_f64() {
        ..0.001 => format!("{} µs", time.as_micros()),
        ..0.999_5 => format!("{:.0} ms", time.as_secs_f64() * 1000.0),
        seconds @ ..60.0 => format!("{seconds:.1} s"),
        _ => format!("{} min {} s", time.as_secs() / 60, time.as_secs() % 60),
    }
}

/// `20,000`.
pub(super) fn number(number: impl Into<u64>) -> String {
    match number.into() {
        small @ ..1000 => small.to_string(),
        large => format!("{},{:03}", self::number(large / 1000), large % 1000),
    }
}
