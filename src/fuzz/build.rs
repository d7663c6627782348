//! Builds an instrumented copy of this test binary.
//!
//! A binary does not know its features or its profile, but the cargo that started it does. So that
//! command is given again, with another target folder and a wrapper around the compiler.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::parent_id;
use std::path::{Path, PathBuf};
use std::process::{self, Command, Stdio};
use std::{env, fs, io};

use serde::Deserialize;

use super::TestTarget;
use crate::atomic_file::write_atomically;
use crate::diagnostic::Problem;
use crate::text::StableHash;

const WRAPPER: &str = include_str!("wrapper.sh");
const IDLE_CALLBACKS: &str = include_str!("idle_callbacks.txt");
/// They run at every comparison. The profiles of tests inherit from this one or from `release`.
const CALLBACKS_OPTIMISED: &str = "profile.dev.package.gherkin-trials-coverage.opt-level=3";
/// Options of cargo's that take a value, and that the copy's build has others for.
const REPLACED: [&str; 2] = ["--target-dir", "--message-format"];

pub(super) struct Instrumented {
    pub binary: PathBuf,
    pub target_folder: PathBuf,
    /// `None` if one is optimised, since its code may then be inlined into any library's function.
    pub own_crates: Option<Vec<String>>,
}

/// The command that started this process.
struct Cargo {
    program: PathBuf,
    folder: PathBuf,
    arguments: Vec<OsString>,
    environment: Vec<(OsString, OsString)>,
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
    let cargo = Cargo::parent().ok().filter(|cargo| cargo.program.ends_with("cargo"));
    let cargo = cargo.ok_or_else(|| {
        Problem::new("`--fuzz` builds with the cargo that started the tests, and none did")
            .help(format!("run `{}`", test.fuzz_command))
    })?;
    cargo.build(test).map_err(|error| {
        Problem::new(format!("cannot build an instrumented copy of the tests: {error}"))
    })
}

impl Cargo {
    fn parent() -> io::Result<Self> {
        let process = PathBuf::from(format!("/proc/{}", parent_id()));
        let (words, variables) =
            (fs::read(process.join("cmdline"))?, fs::read(process.join("environ"))?);
        let owned = |bytes: &[u8]| OsStr::from_bytes(bytes).to_owned();
        let variable = |entry: &[u8]| {
            let equals = entry.iter().position(|byte| *byte == b'=')?;
            Some((owned(&entry[..equals]), owned(&entry[equals + 1..])))
        };
        Ok(Self {
            program: fs::read_link(process.join("exe"))?,
            folder: fs::read_link(process.join("cwd"))?,
            arguments: for_building(terminated(&words).skip(1).map(owned)),
            environment: terminated(&variables).filter_map(variable).collect(),
        })
    }

    fn command(&self, program: &OsStr) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).env_clear().envs(self.environment.iter().cloned());
        command.stdin(Stdio::null()).stderr(Stdio::inherit());
        command
    }

    fn build(&self, test: &TestTarget) -> io::Result<Instrumented> {
        let target_folder = ordinary_target_folder()?.join("gherkin-trials-fuzz");
        let mut cargo = self.command(self.program.as_os_str());
        cargo.args(&self.arguments).args(["--test", &test.name, "--no-run"]);
        cargo.args(["--message-format=json-render-diagnostics", "--config", CALLBACKS_OPTIMISED]);
        cargo.env("CARGO_TARGET_DIR", &target_folder).env("CARGO_BUILD_BUILD_DIR", &target_folder);
        // A cache such as sccache would take the wrapper for a compiler.
        cargo
            .env("RUSTC_WORKSPACE_WRAPPER", self.wrapper(&target_folder)?)
            .env("RUSTC_WRAPPER", "");
        let messages = succeed(&mut cargo)?;
        let package = test.package.canonicalize()?;
        let is_ours = |Artifact { manifest_path, target, .. }: &&Artifact| {
            let folder = manifest_path.parent().and_then(|it| it.canonicalize().ok());
            folder.as_ref() == Some(&package) && target.kind == ["test"] && target.name == test.name
        };
        let lines = messages.split(|byte| *byte == b'\n');
        let built: Vec<_> = lines.filter_map(|line| serde_json::from_slice(line).ok()).collect();
        let binary = built.iter().find(is_ours).and_then(|ours| ours.executable.clone());
        let binary =
            binary.ok_or_else(|| io::Error::other("cargo named no binary for this target"))?;
        Ok(Instrumented { binary, target_folder, own_crates: unoptimised_crates(&built) })
    }

    /// It is named by its text, since cargo rebuilds when the wrapper's path changes.
    fn wrapper(&self, target_folder: &Path) -> io::Result<PathBuf> {
        let name = format!("rustc-{}", StableHash::of([WRAPPER, IDLE_CALLBACKS]).hex());
        let wrapper = target_folder.join(name);
        let (source, archive) = (wrapper.with_extension("rs"), wrapper.with_extension("a"));
        if archive.exists() {
            return Ok(wrapper);
        }
        write_atomically(&wrapper, WRAPPER.as_bytes())?;
        fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755))?;
        write_atomically(&source, IDLE_CALLBACKS.as_bytes())?;
        let draft = target_folder.join(format!("draft-{}.rlib", process::id()));
        let mut rustc = self.command(&env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
        rustc.args(["--crate-type=rlib", "--crate-name=idle_callbacks", "--edition=2021", "-O"]);
        succeed(rustc.arg(source).arg("-o").arg(&draft))?;
        fs::rename(draft, archive)?;
        Ok(wrapper)
    }
}

fn unoptimised_crates(built: &[Artifact]) -> Option<Vec<String>> {
    let is_own = |it: &&Artifact| {
        it.package_id.starts_with("path+") && !it.target.crate_name().starts_with("gherkin_trials")
    };
    let name = |it: &Artifact| (it.profile.opt_level == "0").then(|| it.target.crate_name());
    built.iter().filter(is_own).map(name).collect()
}

fn terminated(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.strip_suffix(&[0]).unwrap_or(bytes).split(|byte| *byte == 0)
}

fn for_building(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments = arguments.take_while(|argument| argument != "--");
    let mut kept = Vec::new();
    while let Some(argument) = arguments.next() {
        let text = argument.to_string_lossy();
        match text.split_once('=') {
            Some((option, _)) if REPLACED.contains(&option) => {}
            None if REPLACED.contains(&&*text) => drop(arguments.next()),
            _ => kept.push(argument),
        }
    }
    kept
}

/// The one above the folder of this profile, which cargo marks with its lock.
fn ordinary_target_folder() -> io::Result<PathBuf> {
    let binary = env::current_exe()?;
    let profile = binary.ancestors().find(|folder| folder.join(".cargo-lock").exists());
    let folder = profile.unwrap_or(&binary).parent();
    Ok(folder.ok_or(io::ErrorKind::NotFound)?.to_owned())
}

/// Gives its standard output.
fn succeed(command: &mut Command) -> io::Result<Vec<u8>> {
    let program = command.get_program().display().to_string();
    let output =
        command.output().map_err(|error| io::Error::other(format!("{program}: {error}")))?;
    if !output.status.success() {
        return Err(io::Error::other(format!("{program} failed, for the reason above")));
    }
    Ok(output.stdout)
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

    #[test]
    fn the_build_keeps_features_and_profile_and_drops_the_rest() {
        let typed = "t -r --target-dir a -F x --message-format=short --config k=v -- --fuzz 1s";
        let kept = for_building(typed.split(' ').map(OsString::from));
        assert_eq!(kept, ["t", "-r", "-F", "x", "--config", "k=v"]);
    }
}
