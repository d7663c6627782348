//! Puts a front end's terms for each scenario into its entry.

use std::sync::Arc;
use std::time::Duration;

use super::discovery::{Entry, Subject};
use super::options::{Options, variable};
use super::project::Project;
use crate::diagnostic::Problem;
use crate::plan::{Attempts, Case, Directives, Shape};
use crate::run::Scenario;
use crate::step::Registry;
use crate::text::{one_line, shorten};

/// How the reason to ignore a scenario starts, if it is this.
pub(super) const UNDEFINED: &str = "undefined step";
#[doc(hidden)]
pub const BY_NAME: &str = "--name";
const SHOWN_OF_A_STEP: usize = 100;

#[doc(hidden)]
pub struct Terms {
    pub left_out_by: Option<&'static str>,
    /// With an undefined step it is ignored, and does not fail.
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
    /// Gives a warning if `--name` matches no scenario.
    pub fn apply(
        self,
        entries: &mut [Entry],
        registry: &Registry,
        options: &Options,
        project: &Project,
    ) -> Option<Problem> {
        let lane = self.lane(options, project);
        let (mut asked, mut unnamed) = (0, 0);
        for entry in entries {
            // One trial pays for one trial.
            let is_named = |name: &String| *name == entry.name || entry.stub.is_some();
            let is_a_candidate = |name: &String| is_named(name) || name.contains(".feature");
            if options.names_its_trials() && !options.filters.iter().any(is_a_candidate) {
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
            unnamed += usize::from(terms.left_out_by == Some(BY_NAME));
            if entry.reason_to_ignore.is_none() {
                // A mistake in the file may be why a step looks undefined.
                let is_lenient =
                    terms.allows_undefined && !options.is_strict && case.directives.is_ok();
                entry.reason_to_ignore = match terms.left_out_by {
                    Some(cause) => Some(format!("left out by {cause}")),
                    None => is_lenient.then(|| undefined_step(case, registry)).flatten(),
                };
            }
            if (terms.is_serial || terms.retries.is_some() || lane.is_some())
                && let Ok(directives) = Arc::make_mut(&mut case.directives)
            {
                direct(directives, &terms, lane.as_ref());
            }
        }
        (asked > 0 && unnamed == asked).then(|| {
            Problem::new(format!("`{BY_NAME}` matches no scenario's title"))
                .help("`--list --ignored` shows what it leaves out")
        })
    }

    /// nextest's processes keep a limit by sharing that many `@serial` groups.
    fn lane(self, options: &Options, project: &Project) -> Option<String> {
        let most = self.most_at_once.filter(|_| options.is_nextest)?;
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
        (directives.attempts, directives.retry_delay) = (Attempts::UntilOnePasses(attempts), delay);
    }
}

fn undefined_step(case: &Case, registry: &Registry) -> Option<String> {
    let columns = if let Shape::Property { .. } = case.shape { &case.columns[..] } else { &[] };
    let step = registry.first_undefined(case.steps(), columns)?.step;
    let text = one_line(&shorten(&step.text, SHOWN_OF_A_STEP));
    Some(format!("{UNDEFINED} `{text}` at {}:{}", case.document.source.shown, step.line))
}
