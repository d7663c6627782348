//! Builds an instrumented copy of this test binary.
//!
//! A binary does not know its features or its profile, but the cargo that started it does. So that
//! command is run again, with a wrapper around the compiler for the crates of the workspace. Cargo
//! stores a wrapper's artifacts separately, so both builds can share one target folder and every
//! dependency in it.

use std::ffi::OsStr;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs, io, process};

use serde::Deserialize;

use super::TestTarget;
use super::cargo::{Cargo, succeed};
use crate::atomic_file::write_atomically;
use crate::diagnostic::Problem;
use crate::text::StableHash;

const WRAPPER: &str = include_str!("wrapper.sh");
const IDLE_CALLBACKS: &str = include_str!("idle_callbacks.txt");
/// The callbacks run at every comparison, so they are optimised even in the dev profile.
const CALLBACKS_OPTIMISED: &str = "profile.dev.package.gherkin-trials-coverage.opt-level=3";

pub(super) struct Instrumented {
    pub binary: PathBuf,
    /// The fuzzer's own folder inside the target folder.
    pub folder: PathBuf,
    /// These are the names of the user's crates. It is `None` if any of them is optimised, since
    /// its code may then be inlined into a library's.
    pub own_crates: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    manifest_path: PathBuf,
    target: Target,
    profile: Profile,
    executable: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Profile {
    opt_level: String,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

impl Target {
    fn crate_name(&self) -> String {
        self.name.replace('-', "_")
    }
}

pub(super) fn instrumented_copy(test: &TestTarget) -> Result<Instrumented, Problem> {
    let cargo = Cargo::of_this_run();
    let cargo = cargo.ok_or_else(|| {
        Problem::new("`--fuzz` builds with the cargo that started the tests, and none did")
            .help(format!("run `{}`", test.fuzz_command))
    })?;
    build(&cargo, test).map_err(|error| {
        Problem::new(format!("cannot build an instrumented copy of the tests: {error}"))
    })
}

fn build(cargo: &Cargo, test: &TestTarget) -> io::Result<Instrumented> {
    let folder = target_folder()?.join("gherkin-trials-fuzz");
    let mut command = cargo.again()?;
    command.args(["--test", &test.name, "--no-run"]);
    command.args(["--message-format=json-render-diagnostics", "--config", CALLBACKS_OPTIMISED]);
    command.env("RUSTC_WORKSPACE_WRAPPER", wrapper(cargo, &folder)?);
    // A cache such as sccache would take the wrapper for a compiler.
    command.env("RUSTC_WRAPPER", "");
    let messages = succeed(&mut command)?;
    let package = test.package.canonicalize()?;
    let is_ours = |Artifact { manifest_path, target, .. }: &&Artifact| {
        let folder = manifest_path.parent().and_then(|it| it.canonicalize().ok());
        folder.as_ref() == Some(&package) && target.kind == ["test"] && target.name == test.name
    };
    let lines = messages.split(|byte| *byte == b'\n');
    let built: Vec<_> = lines.filter_map(|line| serde_json::from_slice(line).ok()).collect();
    let binary = built.iter().find(is_ours).and_then(|ours| ours.executable.clone());
    let binary = binary.ok_or_else(|| io::Error::other("cargo named no binary for this target"))?;
    Ok(Instrumented { binary, folder, own_crates: unoptimised_crates(&built) })
}

/// Writes the wrapper. Its name has a hash of its text, since cargo rebuilds when the path changes.
fn wrapper(cargo: &Cargo, folder: &Path) -> io::Result<PathBuf> {
    let name = format!("rustc-{}", StableHash::of([WRAPPER, IDLE_CALLBACKS]).hex());
    let wrapper = folder.join(name);
    let source = wrapper.with_extension("rs");
    let archive = wrapper.with_extension("a");
    if archive.exists() {
        return Ok(wrapper);
    }
    write_atomically(&wrapper, WRAPPER.as_bytes())?;
    fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755))?;
    write_atomically(&source, IDLE_CALLBACKS.as_bytes())?;
    let draft = folder.join(format!("draft-{}.rlib", process::id()));
    let mut rustc = cargo.command(env::var_os("RUSTC").as_deref().unwrap_or(OsStr::new("rustc")));
    rustc.args(["--crate-type=rlib", "--crate-name=idle_callbacks", "--edition=2021", "-O"]);
    succeed(rustc.arg(source).arg("-o").arg(&draft))?;
    fs::rename(draft, archive)?;
    Ok(wrapper)
}

fn unoptimised_crates(built: &[Artifact]) -> Option<Vec<String>> {
    let is_own = |it: &&Artifact| {
        it.package_id.starts_with("path+") && !it.target.crate_name().starts_with("gherkin_trials")
    };
    let name = |it: &Artifact| (it.profile.opt_level == "0").then(|| it.target.crate_name());
    built.iter().filter(is_own).map(name).collect()
}

/// Returns the parent of the profile's folder, which is recognised by its `.cargo-lock` file.
fn target_folder() -> io::Result<PathBuf> {
    let binary = env::current_exe()?;
    let profile = binary.ancestors().find(|folder| folder.join(".cargo-lock").exists());
    let folder = profile.unwrap_or(&binary).parent();
    Ok(folder.ok_or(io::ErrorKind::NotFound)?.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_workspaces_own_crates_count_as_optimised() {
        let crates = |level_of_shop: &str| {
            let built = [
                ("registry+x#regex", "regex", "3"),
                ("path+file:///ours", "gherkin_trials_coverage", "3"),
                ("path+file:///shop", "the-shop", level_of_shop),
            ];
            unoptimised_crates(&built.map(|(id, name, level)| Artifact {
                package_id: id.into(),
                manifest_path: PathBuf::new(),
                target: Target { name: name.into(), kind: Vec::new() },
                profile: Profile { opt_level: level.into() },
                executable: None,
            }))
        };
        assert_eq!(crates("0"), Some(vec!["the_shop".into()]));
        assert_eq!(crates("1"), None);
    }
}
