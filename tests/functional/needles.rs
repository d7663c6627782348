//! The package of `fixtures/needles`, outside the checkout. The benchmarks use it too.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Needles(TempDir);

impl Needles {
    /// Packages share a target folder, so each needs a `name` of its own.
    pub fn new(name: &str) -> Self {
        let package = Self(TempDir::new().unwrap());
        let manifest = format!(
            "package = {{ name = {name:?}, edition = '2024' }}\n\
             lib = {{ name = 'needles' }}\n\
             test = [{{ name = 'bdd', harness = false }}]\n\
             workspace = {{}}\n\
             [dev-dependencies]\n\
             serde = {{ version = '1', features = ['derive'] }}\n\
             gherkin-trials = {{ path = {CHECKOUT:?}, features = ['fuzz'] }}\n"
        );
        package.write("Cargo.toml", &manifest);
        for (from, to) in [
            ("Cargo.lock", "Cargo.lock"),
            ("fixtures/needles/lib.rs", "src/lib.rs"),
            ("fixtures/needles/bdd.rs", "tests/bdd.rs"),
            ("fixtures/needles/needles.feature", "features/needles.feature"),
        ] {
            package.write(to, &fs::read_to_string(Path::new(CHECKOUT).join(from)).unwrap());
        }
        package
    }

    pub fn target_folder() -> PathBuf {
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("outside")
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    /// Cargo as a user starts it, without what the run of our own tests has set.
    pub fn cargo(&self) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        let prefixes = ["NEXTEST", "CARGO_PKG", "CARGO_MANIFEST", "GHERKIN"];
        for (name, _) in
            env::vars().filter(|(name, _)| prefixes.iter().any(|it| name.starts_with(it)))
        {
            cargo.env_remove(name);
        }
        cargo.current_dir(self.0.path()).env("CARGO_TARGET_DIR", Self::target_folder());
        cargo
    }

    pub fn test(&self, arguments: &[&str]) -> Command {
        let mut cargo = self.cargo();
        cargo.args(["test", "--test", "bdd", "--"]).args(arguments);
        cargo
    }
}
