//! A feature file as documentation, with the result of each trial in its place.
//!
//! The filters know two classes. A `trial` is what they count, and a `group` is anything around
//! trials, such as a rule, whose words and tags they inherit.

use std::collections::BTreeSet;

use super::markdown::description;
use super::markup::{Markup, about, fold, html, link_to, table, tag_data, tag_name, tags, titled};
use super::scale::{SCENARIOS_IN_A_BATCH, Scale};
use super::trial::{Look, LookCounts, ShownTrial};
use super::{examples, steps};
use crate::feature::{Document, Examples, Heading, Scenario, Step};
use crate::text::StableHash;

pub(super) struct ShownFeature<'a> {
    pub file: &'a str,
    pub document: Document,
    /// The trials are in the order of their positions.
    pub trials: Vec<&'a ShownTrial>,
    pub scale: Scale,
}

/// A feature's markup, and what the rest of the page needs to know of it.
pub(super) struct FeatureSection {
    pub id: String,
    pub title: String,
    pub counts: LookCounts,
    pub tags: BTreeSet<String>,
    pub markup: Markup,
}

/// A scenario, with its trials.
type RanScenario<'a> = (&'a Scenario, &'a [&'a ShownTrial]);

/// What stands around a scenario's steps.
struct Card<'a> {
    class: String,
    id: &'a str,
    look: Look,
    tags: Option<String>,
    title: Markup,
    badges: Markup,
}

impl ShownFeature<'_> {
    pub fn show(&self) -> FeatureSection {
        let Document { feature, background_heading, background: steps, .. } = &self.document;
        let id = &format!("f{}", StableHash::of([self.file]).hex());
        let counts = LookCounts::of(self.trials.iter().copied());
        let body = self.body();
        let markup = html! {
            div.feature.group[id = &id, "data-tags" = tag_data(&feature.tags)] {
                @link_to(id)
                details[open = self.scale == Scale::Small] {
                    summary { h3 { @titled(feature) small { @self.file } } @counts.badges() }
                    div.head { @about(feature) @background(background_heading, steps) }
                    @body
                }
            }
        };
        let title = if feature.title.is_empty() { self.file } else { &feature.title };
        FeatureSection {
            id: id.clone(),
            title: title.to_owned(),
            counts,
            tags: self.tag_names(),
            markup,
        }
    }

    fn tag_names(&self) -> BTreeSet<String> {
        let Document { feature, rules, scenarios, .. } = &self.document;
        let rules = rules.iter().map(|rule| &rule.heading);
        let scenarios = scenarios.iter().flat_map(|scenario| {
            scenario.examples.iter().map(|block| &block.heading).chain([&scenario.heading])
        });
        let headings = rules.chain(scenarios).chain([feature]);
        headings.flat_map(|heading| &heading.tags).map(tag_name).collect()
    }

    fn body(&self) -> Markup {
        let Document { scenarios, rules, .. } = &self.document;
        let line = |trial: &ShownTrial| trial.position.map_or(0, |position| position.scenario);
        let mut ran: Vec<RanScenario> = Vec::new();
        for trials in self.trials.chunk_by(|a, b| line(a) == line(b)) {
            let index = scenarios.binary_search_by_key(&line(trials[0]), |it| it.heading.line);
            ran.extend(index.map(|index| (&scenarios[index], trials)));
        }
        let counts = |batch: &[RanScenario]| {
            LookCounts::of(batch.iter().flat_map(|(_, trials)| trials.iter().copied()))
        };
        let mut body = Markup::default();
        for ran in ran.chunk_by(|(a, _), (b, _)| a.rule == b.rule) {
            let shown = self.scale.in_batches(ran, SCENARIOS_IN_A_BATCH, counts, |batch| {
                batch.iter().map(|ran| self.scenario(*ran)).collect()
            });
            body.push(match ran[0].0.rule.map(|rule| &rules[rule]) {
                None => shown,
                Some(rule) => html! {
                    section.rule.group["data-tags" = tag_data(&rule.heading.tags)] {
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
        body
    }

    fn scenario(&self, (scenario, trials): RanScenario) -> Markup {
        match trials {
            [trial] if is_alone(trial) => self.single(scenario, trial),
            _ => self.several(scenario, trials),
        }
    }

    /// Shows a scenario that is one trial: a plain one, or a property.
    fn single(&self, scenario: &Scenario, trial: &ShownTrial) -> Markup {
        let heading = &scenario.heading;
        let examples = examples_of(scenario, trial);
        let outline = examples.map_or_else(Markup::default, |examples| {
            let mut outline = outline_steps(scenario);
            outline.push(examples_head(examples, trial));
            outline
        });
        // A falsified property opens with the steps of its counterexample.
        let body = if trial.is_property && trial.look == Look::Failed {
            let mut outline_with_tags = tags(&heading.tags);
            outline_with_tags.push(outline);
            let below = head(fold("The outline as it is written", outline_with_tags));
            html! { @head(description(&heading.description)) @trial.panel @below }
        } else {
            let mut above = about(heading);
            above.push(outline);
            let above = head(above);
            html! { @above @trial.panel }
        };
        let own_tags = examples.iter().flat_map(|examples| &examples.heading.tags);
        let card = Card {
            class: format!("scenario trial {}", trial.look.class()),
            id: &trial.id,
            look: trial.look,
            tags: tag_data(heading.tags.iter().chain(own_tags)),
            title: html! { @titled(heading) @trial.whereabouts() },
            badges: html! { @trial.time() @trial.badge() },
        };
        self.card(card, body)
    }

    /// Shows a scenario that its rows, its flags or a merge make several trials.
    fn several(&self, scenario: &Scenario, trials: &[&ShownTrial]) -> Markup {
        let heading = &scenario.heading;
        let line = |trial: &ShownTrial| trial.position.and_then(|position| position.examples);
        let blocks = trials.chunk_by(|a, b| line(a) == line(b));
        let blocks: Markup =
            blocks.map(|trials| self.block(examples_of(scenario, trials[0]), trials)).collect();
        let counts = LookCounts::of(trials.iter().copied());
        let card = Card {
            class: "scenario group".into(),
            id: &format!("o{}", &trials[0].id[1..]),
            look: counts.gravest(),
            tags: tag_data(&heading.tags),
            title: titled(heading),
            badges: counts.badges(),
        };
        self.card(card, html! { div.head { @about(heading) @outline_steps(scenario) } @blocks })
    }

    fn block(&self, examples: Option<&Examples>, trials: &[&ShownTrial]) -> Markup {
        let content = match (examples.filter(|examples| examples.table.len() > 1), trials) {
            (Some(with_rows), _) => examples::of_rows(with_rows, trials, self.scale),
            (None, [trial]) => html! {
                div.trial.{trial.look.class()}[id = &trial.id] { @trial.titled_panel() }
            },
            (None, _) => examples::of_variants(trials),
        };
        html! {
            div.examples.group["data-tags" = examples.and_then(|it| tag_data(&it.heading.tags))] {
                @if let Some(examples) = examples { @head(examples_head(examples, trials[0])) }
                @content
            }
        }
    }

    fn card(&self, Card { class, id, look, tags, title, badges }: Card, body: Markup) -> Markup {
        let is_open = self.scale == Scale::Small || look == Look::Failed;
        html! {
            div[class = &class, id = id, "data-tags" = &tags] {
                @link_to(id)
                @if self.scale == Scale::Large {
                    header { span { @title } @badges } @body
                } else {
                    details[open = is_open] { summary { span { @title } @badges } @body }
                }
            }
        }
    }
}

fn is_alone(trial: &ShownTrial) -> bool {
    trial.flags.is_empty()
        && trial.meta.is_empty()
        && trial.position.is_none_or(|position| position.row.is_none())
}

fn examples_of<'a>(scenario: &'a Scenario, trial: &ShownTrial) -> Option<&'a Examples> {
    let line = trial.position?.examples?;
    scenario.examples.iter().find(|block| block.heading.line == line)
}

fn examples_head(Examples { heading, table: rows }: &Examples, trial: &ShownTrial) -> Markup {
    // A property that did not run has no panel to tell its generators.
    let generators = rows.first().filter(|_| rows.len() == 1 && !trial.is_property);
    let about = about(heading);
    let says_nothing = trial.is_property && heading.title.is_empty() && about.is_empty();
    html! {
        @if !says_nothing { p.label { @titled(heading) } }
        @about
        @if let Some(header) = generators { @table(&header.cells, &[]) }
    }
}

fn outline_steps(scenario: &Scenario) -> Markup {
    let headers = scenario.examples.iter().filter_map(|block| block.table.first());
    let cells = headers.flat_map(|header| &header.cells);
    // A property's header has a generator after the column's name and a colon.
    let names = cells.flat_map(|cell| [cell, cell.split(':').next().unwrap_or(cell).trim()]);
    steps::as_written(&scenario.steps, &names.collect::<Vec<_>>())
}

fn head(content: Markup) -> Markup {
    if content.is_empty() {
        content
    } else {
        html! { div.head { @content } }
    }
}

fn background(heading: &Option<Heading>, steps: &[Step]) -> Markup {
    html! {
        @if let Some(heading) = heading {
            div { p.label { @titled(heading) } @about(heading) @steps::as_written(steps, &[]) }
        }
    }
}
