//! `--bless`: writes a counterexample into its feature file.

mod lock;
mod text;

use std::fs;

use self::lock::EditLock;
use self::text::{Blessed, with_regression};
use crate::atomic_file::write_atomically;
use crate::diagnostic::Problem;
use crate::plan::Case;
use crate::result::Counterexample;

/// Returns the `file:line` that holds the regression now, or a warning that says why none does.
pub(super) fn bless(case: &Case, found: &Counterexample) -> Result<String, Problem> {
    let source = &case.document.source;
    match write(case, found) {
        Ok(line) => Ok(format!("{}:{line}", source.shown)),
        Err(cause) => {
            let message = format!("`--bless` did not write this counterexample: {cause}");
            let help = "`@property(replay=keep)` keeps its failure record as a regression";
            Err(source.problem(case.line(), message).help(help))
        }
    }
}

/// Returns the line that holds the regression.
fn write(case: &Case, found: &Counterexample) -> Result<usize, String> {
    let regression = found.regression.as_ref().ok_or("no plain scenario runs steps in threads")?;
    if !regression.is_faithful {
        return Err(
            "Gherkin cannot spell one of its values, or that differs from run to run".into()
        );
    }
    let unreadable = |error| format!("cannot read the file: {error}");
    let unwritable = |error| format!("cannot write the file: {error}");
    let path = case.document.source.path.canonicalize().map_err(unreadable)?;
    let _lock = EditLock::wait_for(&path).map_err(unwritable)?;
    let file = fs::read_to_string(&path).map_err(unreadable)?;
    let Blessed { text, line } = with_regression(&file, case, regression)?;
    if let Some(text) = text {
        write_atomically(&path, text.as_bytes()).map_err(unwritable)?;
    }
    Ok(line)
}
