//! Descriptions, which are Markdown.
//!
//! Nothing in one can run or fetch. Raw HTML is shown as text, an image becomes a link, and a link
//! is made only to the web or to an e-mail address.

use ::markup::raw;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::markup::{Markup, html, is_web_address};

pub(super) fn description(text: &str) -> Markup {
    if text.trim().is_empty() {
        return Markup::default();
    }
    let text = unindented(text);
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    // Each open link or image has an entry, which says whether it was made a link.
    let mut open_links = Vec::new();
    let events = Parser::new_ext(&text, options).flat_map(|event| match event {
        Event::Html(raw) | Event::InlineHtml(raw) => vec![Event::Text(raw)],
        Event::Start(Tag::HtmlBlock) => vec![Event::Start(Tag::Paragraph)],
        Event::End(TagEnd::HtmlBlock) => vec![Event::End(TagEnd::Paragraph)],
        // The page's own headings are its outline, so one in a description is a bold line.
        Event::Start(Tag::Heading { .. }) => [Tag::Paragraph, Tag::Strong].map(Event::Start).into(),
        Event::End(TagEnd::Heading(_)) => {
            [TagEnd::Strong, TagEnd::Paragraph].map(Event::End).into()
        }
        // "As a …", "I want …" and "So that …" are meant as three lines.
        Event::SoftBreak => vec![Event::HardBreak],
        Event::Start(
            Tag::Link { link_type, dest_url, title, id }
            | Tag::Image { link_type, dest_url, title, id },
        ) => {
            let is_safe = is_web_address(&dest_url)
                || dest_url.starts_with("mailto:")
                || link_type == LinkType::Email;
            let is_made = is_safe && !open_links.contains(&true);
            open_links.push(is_made);
            let link = Event::Start(Tag::Link { link_type, dest_url, title, id });
            is_made.then_some(link).into_iter().collect()
        }
        Event::End(TagEnd::Link | TagEnd::Image) => {
            let was_made = open_links.pop() == Some(true);
            was_made.then_some(Event::End(TagEnd::Link)).into_iter().collect()
        }
        other => vec![other],
    });
    let mut rendered = String::new();
    pulldown_cmark::html::push_html(&mut rendered, events);
    html! { div.description { @raw(&rendered) } }
}

/// Markdown would take the indentation of a feature file for a block of code.
fn unindented(text: &str) -> String {
    let indent = |line: &str| line.chars().take_while(|c| c.is_whitespace()).count();
    let margin = text.lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    let lines = text.lines().map(|line| line.chars().skip(margin).collect::<String>());
    lines.collect::<Vec<_>>().join("\n")
}
