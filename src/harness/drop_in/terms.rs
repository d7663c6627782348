//! Applies the front end's filters, retries and serial settings to each scenario's entry.

use std::sync::Arc;
use std::time::Duration;

use crate::cli::{Options, variable};
use crate::diagnostic::Problem;
use crate::plan::{Attempts, Case, Directives, Shape, UnboundStep, WhenUnbound};
use crate::run::Scenario;
use crate::select::{Query, Subject, TrialEntry};
use crate::step::Registry;
use crate::text::{one_line, shorten};

#[doc(hidden)]
pub const BY_NAME: &str = "--name";
const MAX_STEP_LENGTH: usize = 100;

#[doc(hidden)]
pub struct Terms {
    pub left_out_by: Option<&'static str>,
    /// An undefined step skips the rest of the scenario, and does not fail it.
    pub allows_undefined: bool,
    pub is_serial: bool,
    /// The attempts after the first, and the wait before each.
    pub retries: Option<(usize, Duration)>,
}

#[derive(Clone, Copy)]
pub(super) struct Policy<'a> {
    pub terms: &'a dyn Fn(&Scenario) -> Result<Terms, String>,
    pub most_at_once: Option<usize>,
}

impl Policy<'_> {
    /// Returns a warning if `--name` matches no scenario.
    pub fn apply(
        self,
        entries: &mut [TrialEntry],
        registry: &Registry,
        query: &Query,
    ) -> Option<Problem> {
        let options = query.options;
        let lane = self.lane(query);
        let mut asked = 0;
        let mut left_out_by_name = 0;
        for entry in entries {
            // When trials are selected by name, the terms of all the others are not computed.
            let is_named = |name: &String| *name == entry.name || entry.stub.is_some();
            let is_a_candidate = |name: &String| is_named(name) || name.contains(".feature");
            if options.names_its_trials() && !query.filters.iter().any(is_a_candidate) {
                continue;
            }
            let Subject::Case { case, .. } = &mut entry.subject else { continue };
            let terms = match (self.terms)(&Scenario::for_listing(case)) {
                Ok(terms) => terms,
                Err(cause) => {
                    let problem = case.document.source.problem(case.line(), cause);
                    case.directives = Arc::new(Err(problem));
                    continue;
                }
            };
            asked += 1;
            left_out_by_name += usize::from(terms.left_out_by == Some(BY_NAME));
            if let (None, Some(cause)) = (&entry.reason_to_ignore, terms.left_out_by) {
                entry.reason_to_ignore = Some(format!("left out by {cause}"));
                entry.is_left_out = true;
            }
            if entry.reason_to_ignore.is_none() {
                entry.reason_to_ignore = plan_for_unbound_step(case, &terms, registry, options);
            }
            if (terms.is_serial || terms.retries.is_some() || lane.is_some())
                && let Ok(directives) = Arc::make_mut(&mut case.directives)
            {
                direct(directives, &terms, lane.as_ref());
            }
        }
        (asked > 0 && left_out_by_name == asked).then(|| {
            Problem::new(format!("`{BY_NAME}` matches no scenario's title"))
                .help("`--list --ignored` shows what it leaves out")
        })
    }

    /// Returns the `@serial` group of this process under nextest, where each trial is a process.
    /// The processes obey a concurrency limit by sharing that many groups.
    fn lane(self, Query { options, project, .. }: &Query) -> Option<String> {
        let most = self.most_at_once.filter(|_| options.host.is_nextest())?;
        let slot = variable("NEXTEST_TEST_GLOBAL_SLOT").unwrap_or_default();
        let lane = slot.to_string_lossy().parse::<usize>().unwrap_or(0) % most.max(1);
        Some(format!("lane {lane} of {} in {}", project.target, project.package.display()))
    }
}

fn direct(directives: &mut Directives, terms: &Terms, lane: Option<&String>) {
    directives.is_exclusive |= terms.is_serial;
    directives.serial.extend(lane.cloned());
    if let (Some((retries, delay)), Attempts::One) = (terms.retries, directives.attempts) {
        let attempts = u32::try_from(retries).unwrap_or(u32::MAX).saturating_add(1);
        directives.attempts = Attempts::UntilOnePasses(attempts);
        directives.retry_delay = delay;
    }
}

/// Lets a scenario run up to its first undefined or ambiguous step, as under cucumber-rs. Returns
/// the reason to ignore it instead, if nothing of it could run.
fn plan_for_unbound_step(
    case: &mut Case,
    terms: &Terms,
    registry: &Registry,
    options: &Options,
) -> Option<String> {
    // A mistake in the file may be why a step looks undefined, so that must fail.
    case.directives.as_ref().as_ref().ok()?;
    let is_property = matches!(case.shape, Shape::Property { .. });
    let steps = case.steps();
    let columns = if is_property { &case.columns[..] } else { &[] };
    let (index, is_undefined) = registry.first_unbound(&steps, columns)?;
    let step = &steps[index].step;
    let then = if !is_undefined || !terms.allows_undefined || options.is_strict {
        WhenUnbound::Fail
    } else if index == 0 || is_property || options.dry_run {
        WhenUnbound::Ignore
    } else {
        WhenUnbound::Skip
    };
    if let Ok(directives) = Arc::make_mut(&mut case.directives) {
        directives.unbound_step = Some(UnboundStep { line: step.line, is_undefined, then });
    }
    let text = one_line(&shorten(&step.text, MAX_STEP_LENGTH));
    let reason = format!("undefined step `{text}` at {}:{}", case.document.source.shown, step.line);
    (then == WhenUnbound::Ignore).then_some(reason)
}
