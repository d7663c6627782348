//! A scratch package with feature files, and the test binaries to run in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde_json::Value;
use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Lets the processes that this one starts from now on receive SIGINT and SIGHUP.
///
/// A shell's background job or `nohup` ignores them, and a run leaves an ignored signal ignored. A
/// test that sends one would then wait for ever.
pub fn stop_ignoring_signals() {
    #[cfg(unix)]
    for signal in [libc::SIGINT, libc::SIGHUP] {
        // SAFETY: The default action runs no code of ours, and no test has a handler to lose.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}

/// Cargo in the checkout, with this build's features so that it compiles nothing twice.
pub fn cargo(subcommand: &[&str]) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(ROOT).args(subcommand);
    let features = [
        cfg!(feature = "tokio").then_some("--features=tokio"),
        cfg!(feature = "tracing").then_some("--features=tracing"),
        cfg!(feature = "macros").then_some("--features=macros"),
        cfg!(feature = "fuzz").then_some("--features=fuzz"),
        cfg!(feature = "__drop-in").then_some("--features=__drop-in"),
    ];
    cargo.args(features.into_iter().flatten());
    // Build scripts watch some of what cargo and nextest set for a test, and would run again.
    let is_ours = |name: &str| {
        ["NEXTEST", "CARGO_PKG", "CARGO_MANIFEST", "GHERKIN"].iter().any(|it| name.starts_with(it))
    };
    for (name, _) in std::env::vars().filter(|(name, _)| is_ours(name)) {
        cargo.env_remove(name);
    }
    cargo
}

pub fn binary(target: &str) -> PathBuf {
    let arguments = ["test", "--no-run", "--message-format=json", "--test", target];
    let built = Ran::from(cargo(&arguments).output().unwrap()).passes();
    let mut messages = built.stdout.lines().map(|line| line.parse::<Value>().unwrap());
    messages.find_map(|message| message["executable"].as_str().map(PathBuf::from)).unwrap()
}

static SPECIMEN: LazyLock<PathBuf> = LazyLock::new(|| binary("specimen"));

pub struct Package {
    folder: TempDir,
    binary: PathBuf,
    variables: Vec<(String, String)>,
    /// Otherwise every run gets one seed, so that no test depends on luck.
    has_own_seeds: AtomicBool,
}

impl Package {
    fn running(binary: PathBuf) -> Self {
        let folder = TempDir::new().unwrap();
        Self { folder, binary, variables: Vec::new(), has_own_seeds: AtomicBool::new(false) }
    }

    pub fn empty() -> Self {
        Self::running(SPECIMEN.clone())
    }

    /// With `features/x.feature`, in which `body` starts on line 2.
    pub fn with(body: &str) -> Self {
        Self::empty()
            .file("features/x.feature", format!("Feature: X\n{}", body.trim_start_matches('\n')))
    }

    /// With one outline, `x::P [property]`, whose steps start on line 4.
    pub fn with_property(tags: &str, steps: &str, header: &str) -> Self {
        Self::with(&property(tags, steps, header))
    }

    /// With scenarios `S0`, `S1` and so on, each of which says its number.
    pub fn numbered(count: usize) -> Self {
        let scenario = |n| format!("Scenario: S{n}\n* the byte {n}\n");
        Self::with(&(0..count).map(scenario).collect::<String>())
    }

    /// For an example suite, which reads `fixtures/<target>`.
    pub fn of_example(target: &str) -> Self {
        let package = Self::running(binary(target));
        let folder = Path::new("fixtures").join(target);
        for entry in fs::read_dir(Path::new(ROOT).join(&folder)).unwrap().map(Result::unwrap) {
            package.write(folder.join(entry.file_name()), fs::read(entry.path()).unwrap());
        }
        package
    }

    pub fn file(self, path: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.write(path, bytes);
        self
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    /// For a test of the seeds that a run picks by itself.
    pub fn unseeded(self) -> Self {
        self.has_own_seeds.store(true, Relaxed);
        self
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn write(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        // The variable would win over the tag.
        let names_a_seed = String::from_utf8_lossy(bytes.as_ref()).contains("seed=");
        self.has_own_seeds.fetch_or(names_a_seed, Relaxed);
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn edit(&self, path: impl AsRef<Path>, old: &str, new: &str) {
        let text = self.read(&path);
        assert!(text.contains(old), "no `{old}` in:\n{text}");
        self.write(path, text.replace(old, new));
    }

    pub fn files_in(&self, folder: &str) -> Vec<PathBuf> {
        fs::read_dir(self.path(folder)).into_iter().flatten().map(|it| it.unwrap().path()).collect()
    }

    pub fn records(&self) -> Vec<PathBuf> {
        self.files_in(".gherkin-trials/failures")
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        stop_ignoring_signals();
        let (mut command, folder) = (Command::new(&self.binary), self.folder.path());
        command.args(arguments).current_dir(folder).env_clear();
        command
            .env("CARGO_MANIFEST_DIR", folder)
            .env("CARGO_TARGET_DIR", folder.join("target"))
            .env("TMPDIR", folder)
            .env("RUST_TEST_THREADS", "1");
        if !self.has_own_seeds.load(Relaxed) {
            command.env("GHERKIN_SEED", "1");
        }
        command.envs(self.variables.iter().cloned());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    pub fn run_at_once(&self, processes: usize, arguments: &[&str]) -> Vec<Ran> {
        let mut command = self.command(arguments);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let children: Vec<_> = (0..processes).map(|_| command.spawn().unwrap()).collect();
        children.into_iter().map(|child| child.wait_with_output().unwrap().into()).collect()
    }

    pub fn list(&self, arguments: &[&str]) -> Vec<String> {
        let ran = self.run(&[&["--list", "--format=terse"], arguments].concat()).passes();
        ran.stdout.lines().map(|line| line.strip_suffix(": test").unwrap().to_owned()).collect()
    }
}

pub fn property(tags: &str, steps: &str, header: &str) -> String {
    format!("{tags}\nScenario Outline: P\n{steps}\nExamples:\n| {header} |\n")
}

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    pub fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn passes(self) -> Self {
        assert_eq!(self.code, Some(0), "{}", self.all());
        self
    }

    #[track_caller]
    pub fn fails(self) -> Self {
        assert_eq!(self.code, Some(101), "{}", self.all());
        self
    }

    #[track_caller]
    pub fn shows(self, text: &str) -> Self {
        assert!(self.all().contains(text), "no `{text}` in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn lacks(self, text: &str) -> Self {
        assert!(!self.all().contains(text), "`{text}` is in:\n{}", self.all());
        self
    }

    /// What the specimen's steps and hooks said.
    pub fn said(&self) -> Vec<&str> {
        self.stderr.lines().filter_map(|line| Some(line.split_once("said: ")?.1)).collect()
    }

    pub fn events(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| line.parse().unwrap_or_else(|_| panic!("not JSON: {line}")))
            .collect()
    }

    /// The Gherkin that the first report offers to paste.
    #[track_caller]
    pub fn pasted(&self) -> &str {
        let (_, rest) = self.stdout.split_once(" the outline:\n\n").expect(&self.stdout);
        rest.split("\n\n").next().unwrap()
    }

    /// The values of the first counterexample.
    #[track_caller]
    pub fn minimal(&self) -> Vec<&str> {
        cells(self.pasted().lines().last().unwrap())
    }

    /// The first failure's report, without what changes from build to build.
    pub fn report(&self) -> String {
        let (_, report) = self.stdout.split_once(" ----\n").expect(&self.stdout);
        let report = report.split("\n\n\nfailures:").next().unwrap();
        let places = regex::Regex::new(r"\.rs:\d+:\d+").unwrap();
        places.replace_all(report, ".rs:LINE").into_owned()
    }
}

pub fn cells(row: &str) -> Vec<&str> {
    row.trim().trim_matches('|').split('|').map(str::trim).collect()
}
