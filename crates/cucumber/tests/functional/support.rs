//! A scratch package with a feature file, and the test binaries to run in it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const PASSES: &str = "Scenario: A\nThen it holds less than 1\n";
pub const FAILS: &str = "Scenario: B\nWhen I take 7 cents\nThen it holds less than 1\n";
/// This build's, so that cargo compiles nothing twice.
pub const FEATURES: &str =
    if cfg!(feature = "tracing") { "--features=tracing" } else { "--features=" };

pub fn cargo(folder: impl AsRef<Path>, arguments: &[&str]) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(folder).args(arguments);
    // Build scripts watch some of what cargo and nextest set for a test, and would run again.
    let is_ours = |name: &str| {
        ["NEXTEST", "CARGO_PKG", "CARGO_MANIFEST", "GHERKIN"].iter().any(|it| name.starts_with(it))
    };
    for (name, _) in env::vars().filter(|(name, _)| is_ours(name)) {
        cargo.env_remove(name);
    }
    cargo
}

pub fn binary(package: impl AsRef<Path>, target: &str, features: &str) -> PathBuf {
    let arguments = [
        "test",
        "--no-run",
        "--message-format=json-render-diagnostics",
        features,
        "--test",
        target,
    ];
    let built = Ran::of(&mut cargo(package, &arguments)).passes();
    let mut messages = built.text.lines().filter_map(|line| line.parse::<Value>().ok());
    messages.find_map(|message| message["executable"].as_str().map(PathBuf::from)).unwrap()
}

/// Runs `binary` as if `folder` were its package.
pub fn command(binary: &Path, folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(binary);
    command.args(arguments).current_dir(folder).env_clear().env("CARGO_MANIFEST_DIR", folder);
    command
}

pub struct Package {
    pub folder: TempDir,
    pub specimen: &'static str,
}

impl Package {
    /// With `features/x.feature`, in which `body` starts on line 2.
    pub fn with(specimen: &'static str, body: &str) -> Self {
        let package = Self { folder: TempDir::new().unwrap(), specimen };
        package.write("features/x.feature", &format!("Feature: X\n{body}"));
        package
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.folder.path().join(path)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        static SPECIMEN: LazyLock<PathBuf> = LazyLock::new(|| binary(ROOT, "specimen", FEATURES));
        let mut command = command(&SPECIMEN, self.folder.path(), arguments);
        command.env("SPECIMEN", self.specimen).env("TMPDIR", self.folder.path());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(&mut self.command(arguments))
    }
}

pub struct Ran {
    pub has_passed: bool,
    /// Standard output, then standard error.
    pub text: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        Self { has_passed: output.status.success(), text }
    }

    #[track_caller]
    pub fn passes(self) -> Self {
        assert!(self.has_passed, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn fails(self) -> Self {
        assert!(!self.has_passed, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn shows(self, text: &str) -> Self {
        assert!(self.text.contains(text), "no `{text}` in:\n{}", self.text);
        self
    }

    /// What the steps and hooks said, in order.
    pub fn said(&self) -> Vec<&str> {
        self.text.lines().filter_map(|line| Some(line.split_once("said: ")?.1)).collect()
    }
}
