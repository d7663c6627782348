//! `--step-map`: JSON for editors and scripts. It is a stored format.

use std::path::Path;

use serde_json::{Value, json};

use super::file_and_line;
use crate::result::{DefinitionUsage, StepLine, StepMap};

const VERSION: u32 = 1;

/// Returns the map with all its paths relative to the workspace, as rustc's are.
///
/// The paths of feature files start at the package, so `package` is its path in the workspace.
pub(crate) fn json(StepMap { steps, definitions }: &StepMap, package: &Path) -> String {
    let definition = |DefinitionUsage { pattern, place, .. }: &DefinitionUsage| {
        let (file, line) = file_and_line(place);
        json!({ "pattern": pattern, "file": file, "line": line })
    };
    let step = |step: &StepLine| {
        let file = package.join(&step.file);
        let found = step.definitions.iter().map(|&index| definition(&definitions[index]));
        json!({
            "file": file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
            "line": step.line,
            "text": step.text,
            "status": step.binding,
            "definitions": found.collect::<Value>(),
        })
    };
    let steps: Value = steps.iter().map(step).collect();
    let unused: Value = definitions.iter().filter(|it| it.uses == 0).map(definition).collect();
    format!("{:#}\n", json!({ "version": VERSION, "steps": steps, "unused": unused }))
}
