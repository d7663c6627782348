//! Turns a match into the texts that a step's arguments get.

use std::borrow::Cow;

use super::argument::Capture;
use super::registry::{Candidate, Registry};
use super::set::Definition;
use crate::diagnostic::Problem;

/// Returns what `candidate` has matched in `text`, for each argument of its definition.
pub(super) fn captures(
    registry: &Registry,
    candidate: &Candidate,
    text: &str,
) -> Result<Vec<Capture>, Problem> {
    let matcher = registry.matcher(candidate.definition)?;
    let arguments = &registry.definitions[candidate.definition].function.arguments;
    let mut captures = Vec::with_capacity(candidate.spans.len());
    for span in &candidate.spans {
        let is_optional = arguments.get(captures.len()).is_some_and(|it| it.is_optional);
        captures.push(match (span, matcher.parameter(captures.len())) {
            (Some(span), Some(parameter)) => match parameter.value(&text[span.clone()]) {
                value if is_optional && value.is_empty() => Capture::Absent,
                value => Capture::Text(value),
            },
            (Some(span), None) => Capture::Text(text[span.clone()].to_owned()),
            (None, _) => Capture::Absent,
        });
    }
    Ok(captures)
}

/// Returns the arguments if each column that fills a parameter has a value that needs no matching.
pub(super) fn passed_on<'a>(
    captures: &'a [Capture],
    values: &[String],
    definition: &Definition,
) -> Option<Cow<'a, [Capture]>> {
    let mut passed = Cow::Borrowed(captures);
    for (index, capture) in captures.iter().enumerate() {
        if let Capture::Column(column, parameter) = capture {
            let value = &values[*column];
            if definition.function.arguments[index].is_optional && value.is_empty() {
                passed.to_mut()[index] = Capture::Absent;
            } else if !parameter.passes_on(value) {
                return None;
            }
        }
    }
    Some(passed)
}
