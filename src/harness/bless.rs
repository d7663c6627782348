//! `--bless`: writes a counterexample into its feature file.

use std::fs;

use super::file_locks::FileLocks;
use super::project::Project;
use crate::atomic_file::write_atomically;
use crate::plan::Case;
use crate::property::{Blessed, bless};
use crate::result::{Conclusion, Counterexample, PropertyResult, TrialResult};

/// Tells in `trial` where it was written, or warns why it was not.
pub(super) fn bless_counterexample(case: &Case, project: &Project, trial: &mut TrialResult) {
    let Some(PropertyResult { conclusion: Conclusion::Falsified(found), .. }) = &mut trial.property
    else {
        return;
    };
    let source = &case.document.source;
    match write(case, found, project) {
        Ok(line) => found.blessed = Some(format!("{}:{line}", source.shown)),
        Err(cause) => {
            let message = format!("`--bless` did not write this counterexample: {cause}");
            let help = "`@property(replay=keep)` keeps its failure record as a regression";
            trial.warnings.push(source.problem(case.line(), message).help(help));
        }
    }
}

/// Gives the line that holds it.
fn write(case: &Case, found: &Counterexample, project: &Project) -> Result<usize, String> {
    let regression = found.regression.as_ref().ok_or("no plain scenario runs steps in threads")?;
    if !regression.is_faithful {
        return Err(
            "Gherkin cannot spell one of its values, or that differs from run to run".into()
        );
    }
    let path = &case.document.source.path;
    // Other threads and processes may be blessing the same file.
    let _lock = FileLocks::to_edit(path, project).map_err(|problem| problem.message)?;
    let file =
        fs::read_to_string(path).map_err(|error| format!("cannot read the file: {error}"))?;
    let Blessed { text, line } = bless(&file, case, regression)?;
    if let Some(text) = text {
        write_atomically(path, text.as_bytes())
            .map_err(|it| format!("cannot write the file: {it}"))?;
    }
    Ok(line)
}
