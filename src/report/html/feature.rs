//! A feature file as documentation, with the result of each trial in its place.

use super::entry::{Look, LookCounts, ShownTrial};
use super::markup::{Markup, about, batches, html, link_to, tag_data, titled};
use super::scale::Scale;
use super::{examples, steps};
use crate::feature::{Document, Examples, Heading, Scenario, Step};
use crate::text::StableHash;

pub(super) struct ShownFeature<'a> {
    pub file: &'a str,
    pub document: Document,
    /// In the order of their positions.
    pub entries: Vec<&'a ShownTrial>,
    pub scale: Scale,
}

impl ShownFeature<'_> {
    pub fn id(&self) -> String {
        format!("f{}", StableHash::of([self.file]).hex())
    }

    pub fn title(&self) -> &str {
        let title = &self.document.feature.title;
        if title.is_empty() { self.file } else { title }
    }

    pub fn counts(&self) -> LookCounts {
        LookCounts::of(self.entries.iter().copied())
    }

    pub fn show(&self) -> Markup {
        let Document { feature, scenarios, rules, .. } = &self.document;
        let line = |entry: &ShownTrial| entry.position.map_or(0, |position| position.scenario);
        let with_scenario = |entries| {
            let first: &&ShownTrial = <[_]>::first(entries)?;
            let index = scenarios.binary_search_by_key(&line(first), |it| it.heading.line).ok()?;
            Some((&scenarios[index], entries))
        };
        let ran = self.entries.chunk_by(|a, b| line(a) == line(b));
        let ran: Vec<_> = ran.filter_map(with_scenario).collect();
        let mut body = Markup::default();
        for ran in ran.chunk_by(|(a, _), (b, _)| a.rule == b.rule) {
            let shown = batches(ran, |batch| self.scenarios(batch));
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
                id = self.id(), open = self.scale == Scale::Small, "data-tags" = tag_data(feature)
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

    fn scenarios(&self, batch: &[(&Scenario, &[&ShownTrial])]) -> Markup {
        let scenario = |&(scenario, entries): &(&Scenario, &[&ShownTrial])| match entries {
            [entry] if scenario.examples.is_empty() && is_alone(entry) => {
                self.plain(scenario, entry)
            }
            _ => self.outline(scenario, entries),
        };
        batch.iter().map(scenario).collect()
    }

    fn frame(&self, Frame { class, id, look, heading, badges }: Frame, body: Markup) -> Markup {
        let is_large = self.scale == Scale::Large;
        let is_open = self.scale == Scale::Small || (look == Look::Failed && !is_large);
        let (outer, inner) = if is_large { ("div", "header") } else { ("details", "summary") };
        html! {
            ${outer}[class = &class, id = id, open = is_open, "data-tags" = tag_data(heading)] {
                ${inner} { span { @titled(heading) } @badges }
                @link_to(id)
                @body
            }
        }
    }

    fn plain(&self, Scenario { heading, .. }: &Scenario, entry: &ShownTrial) -> Markup {
        let (class, about) = (format!("trial {}", entry.look.class()), about(heading));
        let badges = html! { @entry.time() em { @entry.word } };
        let body = html! { @if !about.is_empty() { div.head { @about } } @entry.panel };
        self.frame(Frame { class, id: &entry.id, look: entry.look, heading, badges }, body)
    }

    /// A scenario with Examples blocks or flags, which is several trials.
    fn outline(&self, scenario: &Scenario, entries: &[&ShownTrial]) -> Markup {
        let Scenario { heading, .. } = scenario;
        let line = |entry: &ShownTrial| entry.position.and_then(|position| position.examples);
        let blocks = entries.chunk_by(|a, b| line(a) == line(b)).map(|entries| {
            let mut blocks = scenario.examples.iter();
            block(blocks.find(|block| Some(block.heading.line) == line(entries[0])), entries)
        });
        let blocks: Markup = blocks.collect();
        let headers = scenario.examples.iter().filter_map(|block| block.table.first());
        let cells = headers.flat_map(|header| &header.cells);
        let names = cells.flat_map(|cell| [cell, cell.split(':').next().unwrap_or(cell).trim()]);
        let steps = steps::as_written(&scenario.steps, &names.collect::<Vec<_>>());
        let counts = LookCounts::of(entries.iter().copied());
        let badges = match entries {
            [entry] => html! { @entry.time() em.{entry.look.class()} { @entry.word } },
            _ => counts.badges(),
        };
        let id = format!("o{}", &entries[0].id[1..]);
        let frame =
            Frame { class: "group".into(), id: &id, look: counts.gravest(), heading, badges };
        self.frame(frame, html! { div.head { @about(heading) @steps } @blocks })
    }
}

/// What stands around a scenario.
struct Frame<'a> {
    class: String,
    id: &'a str,
    look: Look,
    heading: &'a Heading,
    badges: Markup,
}

fn is_alone(entry: &ShownTrial) -> bool {
    entry.flags.is_empty() && entry.position.is_none_or(|position| position.row.is_none())
}

fn block(examples: Option<&Examples>, entries: &[&ShownTrial]) -> Markup {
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
                    p.label { @titled(heading) }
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
            div { p.label { @titled(heading) } @about(heading) @steps::as_written(steps, &[]) }
        }
    }
}
