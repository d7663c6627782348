//! Where the test binary stands: its package, its target, and the folder it was started from.

use std::env;
use std::path::{self, Path, PathBuf};
use std::sync::OnceLock;

use super::cargo::{build_options, profile_options, variables_that_matter};
use super::manifest;
use super::shell::shell_command;
use super::values::{variable, variable_text};
use crate::property::Store;
use crate::text::StableHash;

pub(crate) struct Project {
    /// The folder of the package's manifest.
    pub package: PathBuf,
    /// Paths are shown relative to this folder, so that a terminal can open them.
    pub base: PathBuf,
    /// The name of the test's crate, which has `_` for each `-` of the target.
    pub target: String,
    temporary: PathBuf,
    // These need a manifest to be parsed, which most runs never ask for.
    workspace: OnceLock<PathBuf>,
    dependencies: OnceLock<Vec<String>>,
    declared_target: OnceLock<Option<manifest::Target>>,
}

impl Project {
    pub fn current() -> Self {
        // The variable is read at run time, since an archive of nextest's runs in another folder.
        let package = variable("CARGO_MANIFEST_DIR").map_or_else(|| ".".into(), PathBuf::from);
        let package = path::absolute(&package).unwrap_or(package);
        // Cargo changes to the package's folder, but `PWD` still says where the user is.
        let shell = variable("PWD").map(PathBuf::from).filter(|shell| package.starts_with(shell));
        Self {
            base: shell.unwrap_or_else(|| package.clone()),
            package,
            target: crate_of_this_binary(),
            temporary: path::absolute(env::temp_dir()).unwrap_or_default(),
            workspace: OnceLock::new(),
            dependencies: OnceLock::new(),
            declared_target: OnceLock::new(),
        }
    }

    /// Returns the suite's own folders, unless others were typed.
    pub fn feature_paths(&self, own: &[PathBuf], typed: &[PathBuf]) -> Vec<PathBuf> {
        let paths: Vec<_> = match typed {
            [] => own.iter().map(|path| self.package.join(path)).collect(),
            _ => typed.iter().map(|path| self.locate(path)).collect(),
        };
        paths.iter().map(|path| path.components().collect()).collect()
    }

    /// Returns the folder of the workspace, wherever its binaries were built or unpacked.
    pub fn workspace(&self) -> PathBuf {
        let find = || {
            let package = self.package.canonicalize().unwrap_or_else(|_| self.package.clone());
            let root = package.ancestors().find(|folder| manifest::is_workspace_root(folder));
            root.unwrap_or(&package).to_owned()
        };
        self.workspace.get_or_init(find).clone()
    }

    /// Returns the place where this test target keeps its failure records and its corpus.
    pub fn store(&self) -> Store {
        Store {
            package: self.package.clone(),
            target: self.target.clone(),
            targets_of: manifest::crate_names,
        }
    }

    /// Returns cargo's target folder. A binary that was copied out of it uses the folder it is in.
    pub fn target_folder(&self) -> PathBuf {
        let set = variable("CARGO_TARGET_DIR").map(PathBuf::from).filter(|it| it.is_absolute());
        set.unwrap_or_else(|| {
            let binary = env::current_exe().unwrap_or_default();
            let is_target = |folder: &&Path| folder.join(".rustc_info.json").exists();
            let folder = binary.ancestors().find(is_target).or(binary.parent());
            folder.unwrap_or(&self.package).to_owned()
        })
    }

    /// Names a file by which processes with the same `key` find each other.
    pub fn temporary_file(&self, key: &[&str], extension: &str) -> PathBuf {
        self.temporary.join(format!("gherkin-trials-{}.{extension}", StableHash::of(key).hex()))
    }

    /// Finds a typed path under the package, or else under the folder that the user is in.
    pub fn locate(&self, typed: &Path) -> PathBuf {
        let in_package = self.package.join(typed);
        let in_base = self.base.join(typed);
        if !in_package.exists() && in_base.exists() { in_base } else { in_package }
    }

    /// Writes `path` in a form that is the same on every machine.
    pub fn portable(&self, path: &Path) -> String {
        let relative = path.strip_prefix(&self.package).unwrap_or(path);
        relative.to_string_lossy().replace(path::MAIN_SEPARATOR, "/")
    }

    /// Names this test target among all those of the workspace.
    pub fn package_and_target(&self) -> String {
        match variable_text("CARGO_PKG_NAME") {
            Some(package) => format!("{package}-{}", self.target),
            None => self.target.clone(),
        }
    }

    /// Returns the command that runs this binary with `arguments`, from where the user is.
    pub fn command(&self, arguments: &[String]) -> String {
        let mut words = vec!["cargo".to_owned(), "test".into()];
        if let Some(name) = variable_text("CARGO_PKG_NAME").filter(|_| self.base != self.package) {
            words.extend(["-p".into(), name]);
        }
        words.extend(build_options().unwrap_or_else(profile_options));
        words.extend(["--test".into(), self.target_as_declared(), "--".into()]);
        words.extend_from_slice(arguments);
        shell_command(&words)
    }

    /// Returns what a [`command`](Self::command) needs besides, to run the code that ran now.
    pub fn needs_of_a_command(&self) -> Vec<String> {
        let variables = variables_that_matter().into_iter().map(|name| format!("the same {name}"));
        let may_lack_features = build_options().is_none() && manifest::has_features(&self.package);
        variables.chain(may_lack_features.then(|| "the same cargo features".into())).collect()
    }

    /// Says whether the manifest gives this target `harness = false`.
    #[cfg(feature = "__drop-in")]
    pub fn has_own_main(&self) -> bool {
        self.declared_target().is_some_and(|target| target.has_own_main)
    }

    pub fn depends_on(&self, name: &str) -> bool {
        let all = self.dependencies.get_or_init(|| manifest::dependencies(&self.package));
        all.iter().any(|dependency| dependency == name)
    }

    pub fn target_as_declared(&self) -> String {
        self.declared_target().map_or(&self.target, |target| &target.name).clone()
    }

    fn declared_target(&self) -> Option<&manifest::Target> {
        self.declared_target.get_or_init(|| manifest::target(&self.package, &self.target)).as_ref()
    }
}

/// Cargo names a test binary `CRATE-HASH`.
fn crate_of_this_binary() -> String {
    let binary = env::args_os().next().map(PathBuf::from).unwrap_or_default();
    let stem = binary.file_stem().unwrap_or_default().to_string_lossy();
    let is_hash = |end: &str| end.len() == 16 && end.bytes().all(|it| it.is_ascii_hexdigit());
    let name = stem.rsplit_once('-').filter(|(_, end)| is_hash(end)).map(|(name, _)| name);
    name.unwrap_or(&stem).to_owned()
}
