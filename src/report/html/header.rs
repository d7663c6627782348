//! The first screen: the verdict, the totals, what was tested, and the digest of failures.

use std::collections::{BTreeMap, BTreeSet};

use super::digest::digest;
use super::markup::{Markup, block, counted, html, is_web_address, number, time};
use super::trial::{Look, LookCounts, ShownTrial};
use crate::diagnostic::Problem;
use crate::report::{printable, text};
use crate::result::{Origin, Timing};

pub(super) struct PageHeader<'a> {
    pub trials: &'a [ShownTrial],
    pub origin: &'a Origin,
    pub warnings: &'a [Problem],
    pub timing: Timing,
}

impl PageHeader<'_> {
    pub fn title(&self) -> String {
        format!("{} · {}", verdict(LookCounts::of(self.trials)).1, self.suite_name())
    }

    pub fn show(&self) -> Markup {
        let counts = LookCounts::of(self.trials);
        let (look, verdict) = verdict(counts);
        let start = humantime::format_rfc3339_seconds(printable(self.timing.start)).to_string();
        let start = start.replace('T', " ").replace('Z', " UTC");
        let left_out = self.trials.iter().filter(|trial| trial.is_left_out).count() as u64;
        html! {
            header {
                p.run {
                    @self.suite_name() " · " span #when { @start " · " @time(self.timing.duration) }
                }
                div.verdict {
                    h1.{look.class()} { @verdict }
                    p.totals {
                        @counts.badges()
                        @if left_out > 0 { small { "(" @number(left_out) " left out by tags)" } }
                    }
                }
                div.share["aria-hidden" = "true"] {
                    @for (look, count) in counts.present() {
                        span.{look.class()}[style = format!("flex:{count}")] {}
                    }
                }
                @self.facts()
                @digest(self.trials)
                @for warning in self.warnings { @block(Some("warning"), &text::warning(warning)) }
            }
        }
    }

    fn suite_name(&self) -> String {
        let owners = self.trials.iter().map(|trial| trial.owner.as_str());
        let owners: BTreeSet<_> = owners.filter(|owner| !owner.is_empty()).collect();
        if owners.is_empty() { self.origin.owner() } else { Vec::from_iter(owners).join(", ") }
    }

    /// Shows `--meta`, the commit and the build. A key in which merged runs differ has each value.
    fn facts(&self) -> Markup {
        let mut differing = BTreeMap::<&str, BTreeSet<&str>>::new();
        for (key, value) in self.trials.iter().flat_map(|trial| &trial.meta) {
            differing.entry(key).or_default().insert(value);
        }
        let differing = differing.into_iter().map(|(key, values)| (key, Vec::from_iter(values)));
        let mut facts: Vec<_> =
            differing.map(|(key, all)| fact(key, &all.join(", "), None)).collect();
        let build_page = self.origin.ci.as_ref().and_then(|ci| ci.url.as_deref());
        let build = self.origin.build.as_deref();
        for (name, value) in self.origin.facts() {
            // The build's id is the link to its page.
            match (Some(value) == build, Some(value) == build_page && build.is_some()) {
                (true, _) => facts.push(fact(name, value, build_page)),
                (_, true) => {}
                _ => facts.push(fact(name, value, Some(value))),
            }
        }
        html! { @if !facts.is_empty() { dl.facts { @for fact in &facts { @fact } } } }
    }
}

fn fact(name: &str, value: &str, link: Option<&str>) -> Markup {
    let link = link.filter(|link| is_web_address(link));
    html! { div { dt { @name } dd { @if link.is_some() { a[href = link] { @value } } else { @value } } } }
}

fn verdict(counts: LookCounts) -> (Look, String) {
    let total = counts.total();
    let failed = counts.get(Look::Failed);
    match counts.get(Look::Passed) + counts.get(Look::Flaky) {
        _ if failed > 0 => {
            (Look::Failed, format!("{} of {} failed", number(failed), counted(total, "scenario")))
        }
        0 => (Look::Skipped, "No scenario ran".into()),
        passed if passed == total && total > 1 => {
            (Look::Passed, format!("All {} passed", counted(total, "scenario")))
        }
        passed => (Look::Passed, format!("{} passed", counted(passed, "scenario"))),
    }
}
