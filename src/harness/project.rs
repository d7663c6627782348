//! Where the test binary stands: its package, its target, and the folder it was started from.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use super::options::variable;
use super::shell::Shell;
use crate::feature::{Conventions, Dialect, Roots};
use crate::text::StableHash;

pub(super) struct Project {
    pub package: PathBuf,
    /// Paths are shown from here, so that a terminal can open them.
    base: PathBuf,
    /// The name of the test's crate, which has `_` for each `-` of the target.
    pub target: String,
    temporary: PathBuf,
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
        let temporary = std::path::absolute(env::temp_dir()).unwrap_or_default();
        Self { base: shell.unwrap_or_else(|| package.clone()), package, target, temporary }
    }

    /// The suite's own folders, unless others were typed.
    pub fn feature_paths(&self, own: &[PathBuf], typed: &[PathBuf]) -> Vec<PathBuf> {
        let paths: Vec<_> = match typed {
            [] => own.iter().map(|path| self.package.join(path)).collect(),
            _ => typed.iter().map(|path| self.locate(path)).collect(),
        };
        paths.iter().map(|path| path.components().collect()).collect()
    }

    pub fn roots(
        &self,
        paths: Vec<PathBuf>,
        conventions: Conventions,
        language: Option<Arc<Dialect>>,
    ) -> Roots {
        Roots::new(paths, self.base.clone(), conventions, language)
    }

    /// The folder of the workspace, wherever its binaries were built or unpacked.
    pub fn workspace(&self) -> PathBuf {
        let is_root = |folder: &&Path| {
            let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
            manifest.lines().any(|line| line.trim_start().starts_with("[workspace"))
        };
        let package = self.package.canonicalize().unwrap_or_else(|_| self.package.clone());
        package.ancestors().find(is_root).unwrap_or(&package).to_owned()
    }

    /// A file by which processes with the same `key` find each other.
    pub fn temporary_file(&self, key: &[&str], extension: &str) -> PathBuf {
        self.temporary.join(format!("gherkin-trials-{}.{extension}", StableHash::of(key).hex()))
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
        Shell::of_this_system().join(words.iter().chain(arguments))
    }

    /// Whether the manifest gives this target `harness = false`.
    pub fn has_own_main(&self) -> bool {
        let manifest = fs::read_to_string(self.package.join("Cargo.toml")).unwrap_or_default();
        let code = manifest.lines().filter_map(|line| line.split('#').next());
        let code = code.collect::<String>().replace([' ', '\t'], "").replace('\'', "\"");
        let name = format!("name=\"{}\"", self.target);
        let mut tables = code.split("[[").flat_map(|table| table.split('{'));
        tables.any(|it| it.contains("harness=false") && it.replace('-', "_").contains(&name))
    }

    /// A target without libtest's harness is always named in the manifest.
    pub fn target_as_declared(&self) -> String {
        let manifest = fs::read_to_string(self.package.join("Cargo.toml")).unwrap_or_default();
        let mut quoted = manifest.rsplit(['"', '\'']);
        quoted.find(|name| name.replace('-', "_") == self.target).unwrap_or(&self.target).to_owned()
    }
}
