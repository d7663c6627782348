//! The frame of the page: its header, the filters, the features and the table of contents.

use std::collections::BTreeSet;

use ::markup::{doctype, raw};

use super::feature::FeatureSection;
use super::header::PageHeader;
use super::markup::{Markup, html, link_to, number};
use super::scale::Scale;
use super::trial::{LookCounts, ShownTrial};

/// A longer table of contents would only repeat the list of folded features.
const MAX_IN_CONTENTS: usize = 300;
/// A browser lays out this many folded features without a wait that a reader would notice.
const FEATURES_IN_A_BATCH: usize = 2_000;
/// This is a second guard beside escaping. Nothing is fetched but the files beside the page.
const POLICY: &str = "default-src 'none'; img-src 'self' data: file:; \
                      media-src 'self' data: file:; style-src 'unsafe-inline'; \
                      script-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

pub(super) struct HtmlPage<'a> {
    pub header: PageHeader<'a>,
    pub sections: Vec<FeatureSection>,
    pub scale: Scale,
}

impl HtmlPage<'_> {
    pub fn show(mut self) -> Markup {
        let counts = |sections: &[FeatureSection]| sections.iter().map(|it| it.counts).sum();
        let features =
            self.scale.in_batches(&self.sections, FEATURES_IN_A_BATCH, counts, |batch| {
                html! { @for section in batch { @section.markup } }
            });
        self.sections.iter_mut().for_each(|section| section.markup = Markup::default());
        let page = &self;
        html! {
            @doctype()
            html[lang = "en"] {
                head {
                    meta[charset = "utf-8"];
                    meta[name = "viewport", content = "width=device-width, initial-scale=1"];
                    meta["http-equiv" = "Content-Security-Policy", content = POLICY];
                    title { @page.header.title() }
                    style { @raw(include_str!("page.css")) }
                    script { @raw(include_str!("search.js")) @raw(include_str!("page.js")) }
                }
                body {
                    @page.header.show()
                    @if page.header.trials.is_empty() {
                        main { p.nothing { "No scenario was found, or the run's filters left none." } }
                    } else {
                        @page.filters()
                        div.columns {
                            main {
                                @page.unplaced()
                                @if !features.is_empty() { h2 { "Features" } @features }
                            }
                            @if (2..=MAX_IN_CONTENTS).contains(&page.sections.len()) {
                                @page.contents()
                            }
                        }
                    }
                }
            }
        }
    }

    /// The bar is hidden until the script that makes it work has run. The address holds its
    /// state, so the browser must not restore a state of its own.
    fn filters(&self) -> Markup {
        let tags: BTreeSet<_> = self.sections.iter().flat_map(|section| &section.tags).collect();
        let fold = if self.scale == Scale::Small { "Collapse all" } else { "Expand all" };
        html! {
            form #filters[role = "search", autocomplete = "off", hidden = true] {
                input #search[
                    "type" = "search", placeholder = "Search words or \"a phrase\"",
                    "aria-label" = "Search",
                ];
                output #found {}
                @for (look, _) in LookCounts::of(self.header.trials).present() {
                    label { input["type" = "checkbox", value = look.class()]; " " @look.word() }
                }
                select #tag["aria-label" = "Tag", hidden = tags.is_empty()] {
                    option[value = ""] "Any tag"
                    @for tag in &tags { option[value = tag] { @tag } }
                }
                button #fold["type" = "button"] { @fold }
                button #theme["type" = "button"] "Light / dark"
            }
        }
    }

    /// Shows the trials that have no place in a feature, such as a file that does not parse.
    fn unplaced(&self) -> Markup {
        let trials = self.header.trials.iter().filter(|trial| trial.position.is_none());
        let card = |trial: &ShownTrial| {
            html! {
                div.scenario.trial.{trial.look.class()}[id = &trial.id] {
                    @link_to(&trial.id)
                    details[open = true] {
                        summary { span { @trial.title } @trial.badge() }
                        @trial.panel
                    }
                }
            }
        };
        let cards: Markup = trials.map(card).collect();
        html! {
            @if !cards.is_empty() {
                section.group { h2.ui { "Outside the features" } div.feature { @cards } }
            }
        }
    }

    fn contents(&self) -> Markup {
        html! {
            nav["aria-label" = "Features"] {
                h2 { "Contents" }
                @for FeatureSection { id, title, counts, .. } in &self.sections {
                    a.{counts.gravest().class()}[href = format!("#{id}")] {
                        @title i { @number(counts.total()) }
                    }
                }
            }
        }
    }
}
