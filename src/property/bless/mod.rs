//! `--bless`: writes a counterexample into its feature file.

mod lock;
mod text;

use std::fs::{self, File};
use std::path::Path;

use self::lock::EditLock;
use self::text::{Blessed, with_regression};
use crate::atomic_file::write_atomically;
use crate::diagnostic::Problem;
use crate::plan::Case;
use crate::result::{Regression, Shrinking};

/// Returns the `file:line` that holds the regression now, or a warning that says why none does.
pub(super) fn bless(
    case: &Case,
    shrinking: Shrinking,
    regression: Option<&Regression>,
) -> Result<String, Problem> {
    let source = &case.document.source;
    if !shrinking.is_minimal() {
        let message = "`--bless` did not write this counterexample, since it is not fully shrunk";
        let help = match shrinking {
            Shrinking::Off => "remove `shrink=false`, or paste it by hand",
            Shrinking::DoesNotRepeat => "a failure that does not repeat makes no regression",
            _ => "run it again, and shrinking goes on from its failure record",
        };
        return Err(source.problem(case.line(), message).help(help));
    }
    match write(case, regression) {
        Ok(line) => Ok(format!("{}:{line}", source.shown)),
        Err(cause) => {
            let message = format!("`--bless` did not write this counterexample: {cause}");
            let help = "`@property(replay=keep)` keeps its failure record as a regression";
            Err(source.problem(case.line(), message).help(help))
        }
    }
}

/// Returns the line that holds the regression.
fn write(case: &Case, regression: Option<&Regression>) -> Result<usize, String> {
    let regression = regression.ok_or("no plain scenario would fail in the same way")?;
    if !regression.is_faithful {
        return Err("Gherkin cannot spell one of its values".into());
    }
    let unreadable = |error| format!("cannot read the file: {error}");
    let unwritable = |error| format!("cannot write the file: {error}");
    let path = case.document.source.path.canonicalize().map_err(unreadable)?;
    let _lock = EditLock::wait_for(&path).map_err(unwritable)?;
    let file = fs::read_to_string(&path).map_err(unreadable)?;
    let Blessed { text, line } = with_regression(&file, case, regression)?;
    if let Some(text) = text {
        check_unprotected(&path)?;
        write_atomically(&path, text.as_bytes()).map_err(unwritable)?;
    }
    Ok(line)
}

/// Fails if the file is read-only or hard-linked. An atomic write replaces the file, and so would
/// bypass both.
fn check_unprotected(path: &Path) -> Result<(), String> {
    let metadata = File::options().write(true).open(path).and_then(|file| file.metadata());
    let metadata = metadata.map_err(|error| format!("the file is read-only: {error}"))?;
    if metadata.permissions().readonly() {
        return Err("the file is read-only".into());
    }
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::nlink(&metadata) > 1 {
        return Err("the file has another hard link, which would keep the old text".into());
    }
    Ok(())
}
