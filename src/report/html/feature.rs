//! A feature file as documentation, with the result of each trial in its place.

use super::entry::{Counts, Entry, Look};
use super::markup::{Markup, about, html, tag_data, titled};
use super::{examples, steps};
use crate::feature::{Document, Examples, Heading, Scenario, Step};
use crate::plan::StableHash;

/// A browser lays out a batch of a large page's scenarios only when it comes into view.
const BATCH: usize = 100;

pub(super) struct Feature<'a> {
    pub file: &'a str,
    pub document: Document,
    /// In the order of their positions.
    pub entries: Vec<&'a Entry>,
    /// Passes start unfolded too.
    pub is_unfolded: bool,
}

impl Feature<'_> {
    pub fn id(&self) -> String {
        format!("f{}", StableHash::of([self.file]).hex())
    }

    pub fn title(&self) -> &str {
        let title = &self.document.feature.title;
        if title.is_empty() { self.file } else { title }
    }

    pub fn counts(&self) -> Counts {
        Counts::of(self.entries.iter().copied())
    }

    pub fn show(&self) -> Markup {
        let Document { feature, scenarios, rules, .. } = &self.document;
        let line = |entry: &Entry| entry.position.map_or(0, |position| position.scenario);
        let with_scenario = |entries| {
            let first: &&Entry = <[_]>::first(entries)?;
            let index = scenarios.binary_search_by_key(&line(first), |it| it.heading.line).ok()?;
            Some((&scenarios[index], entries))
        };
        let ran = self.entries.chunk_by(|a, b| line(a) == line(b));
        let ran: Vec<_> = ran.filter_map(with_scenario).collect();
        let mut body = Markup::default();
        for ran in ran.chunk_by(|(a, _), (b, _)| a.rule == b.rule) {
            let shown: Markup = ran.chunks(BATCH).map(|batch| self.batch(batch)).collect();
            body.push(match ran[0].0.rule.map(|rule| &rules[rule]) {
                None => shown,
                Some(rule) => html! {
                    section.rule.group["data-tags" = tag_data(&rule.heading)] {
                        div.head {
                            h4 { @titled(&rule.heading) }
                            @about(&rule.heading)
                            @background(&rule.background_heading, &rule.background)
                        }
                        @shown
                    }
                },
            });
        }
        html! {
            details.feature.group[
                id = self.id(), open = self.is_unfolded, "data-tags" = tag_data(feature)
            ] {
                summary { h3 { @titled(feature) small { @self.file } } @self.counts().badges() }
                div.head {
                    @about(feature)
                    @background(&self.document.background_heading, &self.document.background)
                }
                @body
            }
        }
    }

    fn batch(&self, batch: &[(&Scenario, &[&Entry])]) -> Markup {
        let scenario = |&(scenario, entries): &(&Scenario, &[&Entry])| match entries {
            [entry] if scenario.examples.is_empty() && is_alone(entry) => {
                self.plain(scenario, entry)
            }
            _ => self.outline(scenario, entries),
        };
        let scenarios: Markup = batch.iter().map(scenario).collect();
        html! { div.batch { @scenarios } }
    }

    fn is_open(&self, look: Look) -> bool {
        self.is_unfolded || look == Look::Failed
    }

    fn plain(&self, Scenario { heading, .. }: &Scenario, entry: &Entry) -> Markup {
        let about = about(heading);
        html! {
            details.trial.{entry.look.class()}[
                id = &entry.id, open = self.is_open(entry.look), "data-tags" = tag_data(heading)
            ] {
                summary { span { @titled(heading) } @entry.time() em { @entry.word } @link(&entry.id) }
                @if !about.is_empty() { div.head { @about } }
                @entry.panel
            }
        }
    }

    /// A scenario with Examples blocks or flags, which is several trials.
    fn outline(&self, scenario: &Scenario, entries: &[&Entry]) -> Markup {
        let Scenario { heading, .. } = scenario;
        let line = |entry: &Entry| entry.position.and_then(|position| position.examples);
        let blocks = entries.chunk_by(|a, b| line(a) == line(b)).map(|entries| {
            let mut blocks = scenario.examples.iter();
            block(blocks.find(|block| Some(block.heading.line) == line(entries[0])), entries)
        });
        let blocks: Markup = blocks.collect();
        let headers = scenario.examples.iter().filter_map(|block| block.table.first());
        let cells = headers.flat_map(|header| &header.cells);
        let names = cells.flat_map(|cell| [cell, cell.split(':').next().unwrap_or(cell).trim()]);
        let steps = steps::as_written(&scenario.steps, &names.collect::<Vec<_>>());
        let counts = Counts::of(entries.iter().copied());
        let badges = match entries {
            [entry] => html! { @entry.time() em.{entry.look.class()} { @entry.word } },
            _ => counts.badges(),
        };
        let id = format!("o{}", &entries[0].id[1..]);
        html! {
            details.group[
                id = &id, open = self.is_open(counts.gravest()), "data-tags" = tag_data(heading)
            ] {
                summary { span { @titled(heading) } @badges @link(&id) }
                div.head { @about(heading) @steps }
                @blocks
            }
        }
    }
}

fn is_alone(entry: &Entry) -> bool {
    entry.flags.is_empty() && entry.position.is_none_or(|position| position.row.is_none())
}

fn block(examples: Option<&Examples>, entries: &[&Entry]) -> Markup {
    let has_rows = examples.filter(|examples| examples.table.len() > 1);
    let content = match (has_rows, entries) {
        (Some(examples), _) => examples::of_rows(examples, entries),
        (None, [entry]) if is_alone(entry) => html! {
            div.trial.{entry.look.class()}[id = &entry.id] { @entry.panel }
        },
        (None, _) => examples::of_variants(entries),
    };
    // A property that did not run has no panel to tell its generators.
    let header = examples.and_then(|examples| examples.table.first());
    let header = header.filter(|_| has_rows.is_none() && !entries[0].is_property);
    let heading = examples.map(|examples| &examples.heading);
    html! {
        div.examples.group["data-tags" = heading.and_then(tag_data)] {
            @if let Some(heading) = heading {
                div.head {
                    h5 { @titled(heading) }
                    @about(heading)
                    @if let Some(header) = header { @super::markup::table(&header.cells, &[]) }
                }
            }
            @content
        }
    }
}

fn background(heading: &Option<Heading>, steps: &[Step]) -> Markup {
    html! {
        @if let Some(heading) = heading {
            div { h5 { @titled(heading) } @about(heading) @steps::as_written(steps, &[]) }
        }
    }
}

fn link(id: &str) -> Markup {
    html! { a[href = format!("#{id}"), title = "Link"] "#" }
}
