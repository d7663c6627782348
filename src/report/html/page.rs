//! The frame of the page: the verdict, the totals, the filters and the failures.

use std::collections::BTreeSet;

use ::markup::{doctype, raw};

use super::entry::{Look, LookCounts, ShownTrial};
use super::feature::ShownFeature;
use super::markup::{Markup, batches, block, html, link_to, number, tag_name, time};
use super::scale::Scale;
use crate::diagnostic::Problem;
use crate::report::text;
use crate::result::Timing;

pub(super) const FAILURES_IN_FULL: usize = 20;
const FAILURES_LISTED: usize = 200;
/// A longer list would only repeat that of the folded features.
const MAX_IN_CONTENTS: usize = 300;
/// A second guard beside escaping: nothing is fetched but the images beside the page.
const POLICY: &str = "default-src 'none'; img-src 'self' data: file:; style-src 'unsafe-inline'; \
                      script-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

pub(super) struct HtmlPage<'a> {
    pub entries: &'a [ShownTrial],
    pub features: &'a [ShownFeature<'a>],
    pub warnings: &'a [Problem],
    pub timing: Timing,
    pub scale: Scale,
}

impl HtmlPage<'_> {
    pub fn show(&self) -> Markup {
        let counts = LookCounts::of(self.entries);
        let owners: BTreeSet<_> = self.entries.iter().map(|entry| entry.owner.as_str()).collect();
        let name = owners.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(", ");
        let (look, verdict) = verdict(counts);
        let start = humantime::format_rfc3339_seconds(self.timing.start).to_string();
        let start = start.replace('T', " ").replace('Z', " UTC");
        let features =
            batches(self.features, |batch| batch.iter().map(ShownFeature::show).collect());
        html! {
            @doctype()
            html[lang = "en"] {
                head {
                    meta[charset = "utf-8"];
                    meta[name = "viewport", content = "width=device-width, initial-scale=1"];
                    meta["http-equiv" = "Content-Security-Policy", content = POLICY];
                    title { @verdict " · " @name }
                    style { @raw(include_str!("page.css")) }
                }
                body[class = (self.scale != Scale::Small).then_some("large")] {
                    header {
                        p { @name " · " span #when { @start " · " @time(self.timing.duration) } }
                        h1.{look.class()} { @verdict }
                        @totals(counts)
                        @for warning in self.warnings { @block(None, &text::warning(warning)) }
                    }
                    @self.filters(counts)
                    div.columns {
                        main { @self.failures() h2 { "Features" } @features }
                        @if self.features.len() <= MAX_IN_CONTENTS { @self.contents() }
                    }
                    script { @raw(include_str!("page.js")) }
                }
            }
        }
    }

    /// Hidden until the script that makes them work has run.
    fn filters(&self, counts: LookCounts) -> Markup {
        let mut tags = BTreeSet::new();
        for ShownFeature { document, .. } in self.features {
            let rules = document.rules.iter().map(|rule| &rule.heading);
            let scenarios = document.scenarios.iter().flat_map(|scenario| {
                scenario.examples.iter().map(|block| &block.heading).chain([&scenario.heading])
            });
            let headings = rules.chain(scenarios).chain([&document.feature]);
            tags.extend(headings.flat_map(|heading| &heading.tags).map(tag_name));
        }
        let fold = if self.scale == Scale::Small { "Collapse all" } else { "Expand all" };
        html! {
            div #filters[role = "search", hidden = true] {
                input #search["type" = "search", placeholder = "Search", "aria-label" = "Search"];
                @for (look, _) in counts.present() {
                    label { input["type" = "checkbox", value = look.class()]; " " @look.word() }
                }
                select #tag["aria-label" = "Tag"] {
                    option[value = ""] "Any tag"
                    @for tag in &tags { option[value = tag] { @tag } }
                }
                button #fold { @fold }
                button #theme "Light / dark"
                output #found {}
            }
        }
    }

    fn failures(&self) -> Markup {
        let failed = self.entries.iter().filter(|entry| entry.look == Look::Failed);
        let (placed, unplaced): (Vec<_>, Vec<_>) = failed.partition(|it| it.position.is_some());
        let (in_full, others) = placed.split_at(placed.len().min(FAILURES_IN_FULL));
        let (listed, unlisted) = others.split_at(others.len().min(FAILURES_LISTED));
        if unplaced.is_empty() && in_full.is_empty() {
            return Markup::default();
        }
        // A file that cannot be read has no other place on the page.
        let cards: Markup = unplaced.iter().chain(in_full).map(|entry| failure(entry)).collect();
        html! {
            section #failures {
                h2 { "Failures" }
                @cards
                @if !listed.is_empty() {
                    ul.others.repeated {
                        @for entry in listed {
                            li { a[href = entry.link()] { @entry.title } small { @entry.context } }
                        }
                        @if !unlisted.is_empty() {
                            li { "and " @number(unlisted.len() as u64) " more, in their features" }
                        }
                    }
                }
            }
        }
    }

    fn contents(&self) -> Markup {
        html! {
            nav["aria-label" = "Features"] {
                h2 { "Contents" }
                @for feature in self.features {
                    a.{feature.counts().gravest().class()}[href = format!("#{}", feature.id())] {
                        @feature.title() i { @number(feature.counts().total()) }
                    }
                }
            }
        }
    }
}

fn verdict(counts: LookCounts) -> (Look, String) {
    let scenarios =
        |count| format!("{} scenario{}", number(count), if count == 1 { "" } else { "s" });
    let (total, failed) = (counts.total(), counts.get(Look::Failed));
    match counts.get(Look::Passed) + counts.get(Look::Flaky) {
        _ if failed > 0 => {
            (Look::Failed, format!("{} of {} failed", number(failed), scenarios(total)))
        }
        0 => (Look::Skipped, "No scenario ran".into()),
        passed if passed == total && total > 1 => {
            (Look::Passed, format!("All {} passed", scenarios(total)))
        }
        passed => (Look::Passed, format!("{} passed", scenarios(passed))),
    }
}

fn totals(counts: LookCounts) -> Markup {
    html! {
        div.share["aria-hidden" = "true"] {
            @for (look, count) in counts.present() {
                span.{look.class()}[style = format!("flex:{count}")] {}
            }
        }
        p.totals { @counts.badges() }
    }
}

fn failure(entry: &ShownTrial) -> Markup {
    let is_unplaced = entry.position.is_none();
    let class = if is_unplaced { "failure failed trial" } else { "failure failed repeated" };
    html! {
        details[class = class, id = is_unplaced.then_some(&entry.id), open = true] {
            summary { span { @entry.title small { @entry.context } } em { @entry.word } }
            @link_to(&entry.id)
            @entry.panel
        }
    }
}
