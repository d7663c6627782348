//! Where the test binary stands: its package, its target, and the folder it was started from.

use std::env;
use std::path::{Path, PathBuf};

use super::options::variable;
use crate::feature::Roots;

pub(super) struct Project {
    pub package: PathBuf,
    /// Paths are shown from here, so that a terminal can open them.
    base: PathBuf,
    /// The name of the test's crate, which has `_` for each `-` of the target.
    pub target: String,
}

impl Project {
    pub fn current() -> Self {
        // Read at run time, since an archive of nextest's runs in another folder.
        let package = variable("CARGO_MANIFEST_DIR").map_or_else(|| ".".into(), PathBuf::from);
        let package = std::path::absolute(&package).unwrap_or(package);
        // Cargo moves to the package, but leaves the shell's own record of its folder.
        let shell = variable("PWD").map(PathBuf::from).filter(|shell| package.starts_with(shell));
        let binary = env::args_os().next().map(PathBuf::from).unwrap_or_default();
        let stem = binary.file_stem().unwrap_or_default().to_string_lossy();
        let is_hash = |end: &str| end.len() == 16 && end.bytes().all(|it| it.is_ascii_hexdigit());
        let target = stem.rsplit_once('-').filter(|(_, end)| is_hash(end));
        let target = target.map_or(&*stem, |(target, _)| target).to_owned();
        Self { base: shell.unwrap_or_else(|| package.clone()), package, target }
    }

    /// The suite's own folders, unless others were typed.
    pub fn roots(&self, own: &[PathBuf], typed: &[PathBuf]) -> Roots {
        let paths: Vec<_> = match typed {
            [] => own.iter().map(|path| self.package.join(path)).collect(),
            _ => typed.iter().map(|path| self.locate(path)).collect(),
        };
        Roots::new(
            paths.iter().map(|path| path.components().collect()).collect(),
            self.base.clone(),
        )
    }

    /// A typed path starts at the package, or else where reports' paths do.
    pub fn locate(&self, typed: &Path) -> PathBuf {
        let (in_package, in_base) = (self.package.join(typed), self.base.join(typed));
        if !in_package.exists() && in_base.exists() { in_base } else { in_package }
    }

    /// `path` as it is the same on every machine.
    pub fn portable(&self, path: &Path) -> String {
        let relative = path.strip_prefix(&self.package).unwrap_or(path);
        relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// The command that runs this binary with `arguments`, from where it was started.
    pub fn command(&self, arguments: &[String]) -> String {
        let mut words = vec!["cargo".to_owned(), "test".into()];
        if let Ok(name) = env::var("CARGO_PKG_NAME")
            && self.base != self.package
        {
            words.extend(["-p".into(), name]);
        }
        words.extend(["--test".into(), self.target_as_declared(), "--".into()]);
        shell_words::join(words.iter().chain(arguments))
    }

    /// A target without libtest's harness is always named in the manifest.
    fn target_as_declared(&self) -> String {
        let manifest = std::fs::read_to_string(self.package.join("Cargo.toml")).unwrap_or_default();
        let mut quoted = manifest.rsplit(['"', '\'']);
        quoted.find(|name| name.replace('-', "_") == self.target).unwrap_or(&self.target).to_owned()
    }
}
