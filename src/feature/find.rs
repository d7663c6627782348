//! Finds feature files and reads their text.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::conventions::Conventions;
use super::dialect::Dialect;
use super::document::Source;
use crate::diagnostic::Problem;

const MAX_FILE_MIB: u64 = 16;

/// The folders and files that a suite reads.
pub(crate) struct Roots {
    paths: Vec<PathBuf>,
    /// Paths are shown relative to this folder.
    base: PathBuf,
    conventions: Conventions,
    language: Option<Arc<Dialect>>,
}

pub(crate) struct FeatureFile {
    pub path: PathBuf,
    /// The path under its root.
    pub relative: PathBuf,
    pub shown: String,
    /// The suite names this very file, and not a folder that holds it.
    is_root: bool,
    conventions: Conventions,
    language: Option<Arc<Dialect>>,
}

impl Roots {
    pub fn new(
        paths: Vec<PathBuf>,
        base: PathBuf,
        conventions: Conventions,
        language: Option<Arc<Dialect>>,
    ) -> Self {
        Self { paths, base, conventions, language }
    }

    /// Returns every feature file, sorted within each root, and what went wrong on the way.
    pub fn walk(&self) -> (Vec<FeatureFile>, Vec<Problem>) {
        let mut files = Vec::new();
        let mut problems = Vec::new();
        for root in &self.paths {
            let before = (files.len(), problems.len());
            for entry in WalkDir::new(root).follow_links(true).sort_by_file_name() {
                match entry {
                    Ok(entry) if entry.file_type().is_dir() => {}
                    Ok(entry) if entry.depth() == 0 || is_feature(entry.path()) => {
                        files.push(self.file(root, entry.into_path()));
                    }
                    Ok(_) => {}
                    Err(error) => problems.extend(self.walk_problem(root, &error)),
                }
            }
            if before == (files.len(), problems.len()) {
                let message = format!("{} holds no .feature file", self.show(root));
                problems.push(Problem::new(message).help("add one, or name another folder"));
            }
        }
        if self.paths.len() > 1 {
            let mut seen = HashSet::new();
            files.retain(|file| file.path.canonicalize().map_or(true, |path| seen.insert(path)));
        }
        (files, problems)
    }

    /// Returns the files that a trial's name may come from, without reading any folder.
    ///
    /// For the components `a`, `b` and `c`, those are `a/b/c.feature`, `a/b.feature` and
    /// `a.feature` under each root. They come in the order of [`walk`](Self::walk).
    pub fn along(&self, components: &[&str]) -> Vec<FeatureFile> {
        let mut files = Vec::new();
        for root in &self.paths {
            let mut candidates = Vec::new();
            let mut folder = root.clone();
            for component in components.iter().take_while(|name| is_plain_name(name)) {
                candidates.push(folder.join(format!("{component}.feature")));
                folder.push(component);
            }
            candidates.retain(|path| path.is_file());
            if root.is_file()
                && root.file_stem().and_then(|stem| stem.to_str()) == components.first().copied()
            {
                candidates.push(root.clone());
            }
            // A walk enters the folder `a` before it meets the file `a.feature`.
            files.extend(candidates.into_iter().rev().map(|path| self.file(root, path)));
        }
        files
    }

    fn file(&self, root: &Path, path: PathBuf) -> FeatureFile {
        let relative = match path.strip_prefix(root) {
            Ok(relative) if !relative.as_os_str().is_empty() => relative.to_owned(),
            _ => path.file_name().unwrap_or_default().into(),
        };
        FeatureFile {
            shown: self.show(&path),
            is_root: path == root,
            relative,
            path,
            conventions: self.conventions,
            language: self.language.clone(),
        }
    }

    fn show(&self, path: &Path) -> String {
        path.strip_prefix(&self.base).unwrap_or(path).display().to_string()
    }

    fn walk_problem(&self, root: &Path, error: &walkdir::Error) -> Option<Problem> {
        let path = error.path().unwrap_or(root);
        let shown = self.show(path);
        if let Some(ancestor) = error.loop_ancestor() {
            let message =
                format!("{shown} is a symlink loop: it leads back to {}", self.show(ancestor));
            return Some(Problem::new(message).help("remove the link"));
        }
        let is_dangling = error.depth() > 0 && path.is_symlink() && !path.exists();
        if is_dangling && !is_feature(path) {
            return None;
        }
        let cause = error.io_error().map_or_else(|| error.to_string(), io::Error::to_string);
        let problem = Problem::new(format!("cannot read {shown}: {cause}"));
        if is_dangling {
            return Some(problem.help("the link leads nowhere; mend or remove it"));
        }
        (!is_editor_litter(path)).then(|| {
            problem.help("check the path; a relative one starts at the folder of Cargo.toml")
        })
    }
}

fn is_plain_name(name: &str) -> bool {
    Path::new(name).file_name().is_some_and(|file_name| file_name == name)
}

fn is_feature(path: &Path) -> bool {
    let has_extension = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("feature"));
    (has_extension || is_nameless(path)) && !is_editor_litter(path)
}

fn is_nameless(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(".feature"))
}

/// Recognises the lock links of Emacs and the resource forks of macOS.
fn is_editor_litter(path: &Path) -> bool {
    matches!(path.file_name().unwrap_or_default().as_encoded_bytes(), [b'.', b'#' | b'_', ..])
}

impl FeatureFile {
    /// Returns the warning for a file that is found in a folder but is not to be read.
    pub fn reason_to_pass_over(&self) -> Option<Problem> {
        let message = || format!("{} is passed over, since it has no name", self.shown);
        (is_nameless(&self.path) && !self.is_root && !self.conventions.reads_nameless_files)
            .then(|| Problem::new(message()).help("put a name before `.feature`"))
    }

    pub fn read(&self) -> Result<Source, Problem> {
        let shown = &self.shown;
        let unreadable = |error: io::Error| {
            Problem::new(format!("cannot read {shown}: {error}")).help("check its permissions")
        };
        let mut file = File::open(&self.path).map_err(unreadable)?;
        if file.metadata().map_err(unreadable)?.len() > MAX_FILE_MIB << 20 {
            let message = format!("{shown} is larger than the limit of {MAX_FILE_MIB} MiB");
            return Err(Problem::new(message).help("split it into several files"));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(unreadable)?;
        let source = |text| {
            let mut source = Source::new(self.path.clone(), shown.clone(), text, self.conventions);
            source.language = self.language.clone();
            source
        };
        String::from_utf8(bytes).map(source).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
            source(String::from_utf8_lossy(error.as_bytes()).into_owned())
                .problem(line, "the file is not UTF-8")
                .help("save it with the UTF-8 encoding")
        })
    }
}
