//! Summarises a failure as the step that failed and the most informative line of its error.

use super::structured::step_text_in_brief;
use crate::diagnostic::Problem;
use crate::report::text;
use crate::result::{Conclusion, PickleStep, StepInfo, TestStep, TestStepResult, TrialResult};
use crate::text::{one_line, shorten};

const MAX_LENGTH: usize = 200;
/// The standard library starts a panic's message with these, and a reader learns nothing from them.
/// This only shortens what is shown. If the wording changes, the line is shown whole.
const PREAMBLES: [&str; 3] = [
    "assertion `left == right` failed",
    "assertion `left != right` failed",
    "called `Result::unwrap()` on an `Err` value",
];

#[derive(Default)]
pub(super) struct Headline {
    /// This is the feature's title. It is empty for a trial that is not a scenario.
    pub feature: String,
    /// The step or hook that failed, if one did.
    pub step: Option<String>,
    pub error: String,
    /// The place in the code at which the error was raised.
    pub place: Option<String>,
    /// For a property, this sentence says which values of the counterexample cause the failure.
    pub what_matters: Option<String>,
    /// How many other failures `--keep-going` found.
    pub further_failures: usize,
}

impl Headline {
    pub fn of(trial: &TrialResult) -> Self {
        let planned = trial.info.pickle.as_ref().map_or(&[][..], |pickle| &pickle.steps);
        let of_step = |result| Self::of_step(result, planned, trial.property.is_some());
        let of_attempt = || trial.attempts.last()?.failed_steps().find_map(of_step);
        let of_error = |error: &str| Self { error: telling_line(error), ..Self::default() };
        let of_run = match trial.property.as_ref().map(|property| &property.conclusion) {
            Some(Conclusion::Falsified(found)) => {
                let headline = of_attempt().or_else(|| found.explanation.as_deref().map(of_error));
                let what_matters = found.what_matters.as_ref().map(|it| one_line(&it.sentence));
                let further_failures = found.others.iter().filter_map(|it| it.shrinking).count();
                headline.map(|headline| Self { what_matters, further_failures, ..headline })
            }
            Some(Conclusion::Unsound(problems)) => problems.first().map(|it| of_error(&it.message)),
            _ => of_attempt(),
        };
        let headline = of_run
            .or_else(|| trial.problems.first().map(|problem| Self::of_problem(problem, planned)))
            .or_else(|| trial.set_up.iter().chain(&trial.teardown).find_map(of_step))
            .unwrap_or_else(|| of_error(&text::cause(trial)));
        let feature = trial.info.scenario.as_ref().map(|scenario| scenario.feature.title.clone());
        Self { feature: feature.unwrap_or_default(), ..headline }
    }

    fn of_step(
        result: &TestStepResult,
        planned: &[PickleStep],
        is_generated: bool,
    ) -> Option<Self> {
        let failure = result.failure.as_ref()?;
        let step = match &result.subject {
            TestStep::Step(step) if is_generated => {
                step_line(step, &step_text_in_brief(step, planned))
            }
            TestStep::Step(step) => step_line(step, &step.text),
            TestStep::Hook(hook) => format!("In {}", hook.kind),
        };
        let error = telling_line(&failure.message);
        Some(Self { step: Some(step), error, place: failure.place.clone(), ..Self::default() })
    }

    fn of_problem(problem: &Problem, planned: &[PickleStep]) -> Self {
        let step = problem.excerpt.as_ref().and_then(|excerpt| {
            match planned.iter().find(|planned| planned.step.line == excerpt.line) {
                Some(PickleStep { step, .. }) => Some(step_line(step, &step.text)),
                None => planned.is_empty().then(|| format!("Line {}", excerpt.line)),
            }
        });
        Self { step, error: telling_line(&problem.message), ..Self::default() }
    }
}

fn step_line(step: &StepInfo, text: &str) -> String {
    one_line(&shorten(&format!("{}{text}", step.keyword), MAX_LENGTH))
}

/// Returns the first informative line of `message`. It appends the values of a failed assertion, or
/// the next line if the first ends in a colon.
fn telling_line(message: &str) -> String {
    let message = text::plain(message);
    let rest = PREAMBLES.iter().find_map(|preamble| message.strip_prefix(preamble));
    let mut lines = rest.unwrap_or(&message).trim_start_matches(':').lines().map(str::trim);
    let first = lines.next().unwrap_or_default();
    let mut lines = lines.filter(|line| !line.is_empty());
    let line = match (rest, lines.next()) {
        // An assertion's own message, if it has one, is followed by its two values.
        (Some(_), Some(left)) => {
            let values = [Some(left), lines.next()].into_iter().flatten();
            let values = values.map(|value| shorten(value, MAX_LENGTH / 3)).collect::<Vec<_>>();
            let first = if first.is_empty() { "unexpected values" } else { first };
            format!("{first} ({})", values.join(", "))
        }
        (None, Some(second)) if first.is_empty() || first.ends_with(':') => {
            format!("{first} {second}")
        }
        _ => first.to_owned(),
    };
    let line = one_line(&shorten(line.trim(), MAX_LENGTH));
    if line.is_empty() { "it failed without a message".into() } else { line }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_telling_line_passes_over_what_every_panic_says() {
        let message = |code: fn()| *std::panic::catch_unwind(code).unwrap_err().downcast().unwrap();
        let messages: [(String, _); 5] = [
            (message(|| assert_eq!(1 + 1, 3)), "unexpected values (left: 2, right: 3)"),
            (message(|| assert_eq!(1 + 1, 3, "a sum")), "a sum (left: 2, right: 3)"),
            (message(|| _ = "".parse::<u8>().unwrap()), "ParseIntError { kind: Empty }"),
            ("\n\x1b[31mno reply\x1b[0m\nat all".into(), "no reply"),
            (
                "the rows differ:\n\n  tea is missing\n  more".into(),
                "the rows differ: tea is missing",
            ),
        ];
        for (message, wanted) in messages {
            assert_eq!(telling_line(&message), wanted);
        }
    }
}
