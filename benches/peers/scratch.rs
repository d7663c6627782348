//! A crate of its own for each contender.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Crate(PathBuf);

impl Crate {
    /// Each target has a name, libtest's harness or not, and a source.
    pub fn new(name: &str, dependencies: &str, targets: &[(&str, bool, String)]) -> Self {
        let made = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers").join(name));
        let mut manifest = format!(
            "[package]\nname = \"{name}\"\nedition = \"2024\"\n[workspace]\n\
             [profile.optimised]\ninherits = \"dev\"\npackage.\"*\".opt-level = 1\n\
             [dev-dependencies]\n{dependencies}\n"
        );
        for (target, has_harness, source) in targets {
            manifest += &format!("[[test]]\nname = \"{target}\"\nharness = {has_harness}\n");
            made.write(&format!("tests/{target}.rs"), source);
        }
        made.write("Cargo.toml", &manifest);
        made.write("src/lib.rs", "");
        made.write("minimal/a.feature", "Feature: A\n  Scenario: B\n    Given 1 item\n");
        assert!(made.cargo(&["fetch"]).output().unwrap().status.success());
        made
    }

    /// Leaves a file that is right as it is, so that cargo need not build again.
    pub fn write(&self, path: &str, text: &str) {
        let path = self.0.join(path);
        if fs::read_to_string(&path).ok().as_deref() != Some(text) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
    }

    pub fn write_features(&self, folder: &str, files: usize, text: fn(usize) -> String) {
        (0..files).for_each(|file| self.write(&format!("{folder}/f{file}.feature"), &text(file)));
    }

    /// Runs `program` here, without the variables that cargo set for the benchmark.
    fn command(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.0);
        for name in ["CARGO_MANIFEST_DIR", "CARGO_TARGET_DIR", "LD_LIBRARY_PATH"] {
            command.env_remove(name);
        }
        command
    }

    pub fn cargo(&self, arguments: &[&str]) -> Command {
        self.command(env!("CARGO"), arguments)
    }

    /// Builds a test target, and gives a function that makes commands of it.
    pub fn build(&self, target: &str, profile: &str) -> impl Fn(&[&str]) -> Command + use<'_> {
        let arguments =
            ["test", "--no-run", "--message-format=json", "--profile", profile, "--test", target];
        // Only this target needs tokio, which would otherwise count toward a clean build.
        let features = (target == "wait").then_some("--features=tokio");
        let built = self.cargo(&arguments).args(features).output().unwrap();
        let text = String::from_utf8(built.stdout).unwrap();
        assert!(built.status.success(), "{text}{}", String::from_utf8_lossy(&built.stderr));
        let mut messages = text.lines().map(|line| line.parse::<serde_json::Value>().unwrap());
        let binary = messages.find_map(|it| it["executable"].as_str().map(PathBuf::from)).unwrap();
        move |arguments| self.command(&binary, arguments)
    }
}
