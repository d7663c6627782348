//! Finds the feature files that the glob of `--input` names.

use std::path::{self, Path, PathBuf};

use globset::GlobBuilder;
use walkdir::WalkDir;

/// As in a `.gitignore` file, a glob without a slash names files in any folder.
pub fn feature_files(glob: &str) -> Result<Vec<PathBuf>, String> {
    let typed = Path::new(glob);
    if typed.exists() {
        return Ok(vec![path::absolute(typed).map_err(|error| error.to_string())?]);
    }
    // Only the deepest folder that the glob names in full has to be searched.
    let base = typed.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(Path::new(""));
    let rest = typed.strip_prefix(base).unwrap_or(typed).to_string_lossy();
    let anywhere = if glob.contains(path::is_separator) { "" } else { "**/" };
    let pattern = format!("{anywhere}{}", rest.replace(path::MAIN_SEPARATOR, "/"));
    let built = GlobBuilder::new(&pattern).case_insensitive(true).literal_separator(true).build();
    let matcher = built.map_err(|error| error.to_string())?.compile_matcher();

    let base = path::absolute(Path::new(".").join(base)).map_err(|error| error.to_string())?;
    let is_named = |file: &PathBuf| {
        file.as_os_str().to_string_lossy().to_lowercase().ends_with(".feature")
            && file.strip_prefix(&base).is_ok_and(|below| matcher.is_match(below))
    };
    let entries = WalkDir::new(&base).sort_by_file_name().into_iter().flatten();
    let files: Vec<_> = entries.map(walkdir::DirEntry::into_path).filter(is_named).collect();
    if files.is_empty() { Err(format!("no feature file matches `{glob}`")) } else { Ok(files) }
}
