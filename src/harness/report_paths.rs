//! The files that reports go to. They are fixed, and cleared of earlier runs, at start-up.

use std::path::{self, Path, PathBuf};
use std::sync::Mutex;
use std::{fs, io};

use super::options::{Options, variable};
use super::project::Project;
use crate::atomic_file::write_atomically;
use crate::diagnostic::Problem;
use crate::plan::{StableHash, slug};
use crate::sync::lock;

/// All absolute, since a step may change the working folder.
#[derive(Default)]
pub(super) struct ReportPaths {
    pub junit: Option<PathBuf>,
    pub messages: Option<PathBuf>,
    pub html: Option<PathBuf>,
    pub logfile: Option<PathBuf>,
}

impl ReportPaths {
    /// Fails if one cannot be written, after it has cleared all that can.
    pub fn claim(options: &Options, project: &Project) -> Result<Self, Problem> {
        let claim = |typed: &Option<PathBuf>, extension| {
            let claimed = typed.as_ref().map(|typed| {
                claim(typed, extension, options, project).map_err(|error| {
                    Problem::new(format!("cannot write {}: {error}", typed.display()))
                        .help("name a file in a folder that can be written")
                })
            });
            claimed.transpose()
        };
        let (junit, logfile) = (claim(&options.junit, "xml"), claim(&options.logfile, "log"));
        let (messages, html) = (claim(&options.messages, "ndjson"), claim(&options.html, "html"));
        Ok(Self { junit: junit?, messages: messages?, html: html?, logfile: logfile? })
    }
}

/// A folder gets a file for each test target; under nextest each process has one of its own.
fn claim(
    typed: &Path,
    extension: &str,
    options: &Options,
    project: &Project,
) -> io::Result<PathBuf> {
    /// A `main` may run several suites.
    static CLAIMED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    let is_folder = typed.is_dir() || typed.to_string_lossy().ends_with(path::is_separator);
    let owner = format!("{}-{}", known("CARGO_PKG_NAME"), project.target);
    let owner = owner.trim_start_matches('-');
    let typed = path::absolute(typed)?;
    let file = if is_folder { typed.join(format!("{owner}.{extension}")) } else { typed };
    if file.starts_with("/dev") && !file.starts_with("/dev/shm") || is_special(&file) {
        return Ok(file);
    }
    let run = options.is_nextest.then(|| StableHash::of([known("NEXTEST_RUN_ID")]).short_hex());
    let mut claimed = lock(&CLAIMED);
    let earlier_suites = claimed.iter().filter(|other| **other == file).count();
    claimed.push(file.clone());
    if earlier_suites == 0 {
        Sweep { file: &file, extension, is_folder, run: run.as_deref() }.clear(project)?;
    }
    let own = match run {
        None if earlier_suites == 0 => file,
        None => {
            file.with_extension(format!("{}.{extension}", slug(&format!("suite {earlier_suites}"))))
        }
        Some(run) => {
            let [attempt, stress] = ["NEXTEST_ATTEMPT", "NEXTEST_STRESS_CURRENT"].map(known);
            let stress = stress.trim_start_matches("none");
            let suite = if earlier_suites > 0 { earlier_suites.to_string() } else { String::new() };
            let process =
                format!("{owner} {} {attempt} {stress} {suite}", options.filters.join(" "));
            file.with_extension(format!("{}.{run}.{extension}", slug(&process)))
        }
    };
    // Finds out before the first trial whether it can be written.
    write_atomically(&own, b"")?;
    remove(&own)?;
    Ok(own)
}

fn known(name: &str) -> String {
    variable(name).unwrap_or_default().to_string_lossy().into_owned()
}

/// A pipe or a device, which holds no earlier report.
fn is_special(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir())
}

/// A link stays, and leads to an empty file.
fn remove(path: &Path) -> io::Result<()> {
    let removed = if path.is_symlink() { fs::write(path, "") } else { fs::remove_file(path) };
    removed
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// Removes `file`, and the files that the processes of earlier runs wrote beside it.
struct Sweep<'a> {
    file: &'a Path,
    extension: &'a str,
    is_folder: bool,
    /// The mark of this run of nextest.
    run: Option<&'a str>,
}

impl Sweep<'_> {
    fn clear(&self, project: &Project) -> io::Result<()> {
        // Only the first processes of a run need read the folder.
        let marker = project.temporary_file(&["report", &self.file.to_string_lossy()], "run");
        if self.run.is_some() && fs::read_to_string(&marker).ok().as_deref() == self.run {
            return Ok(());
        }
        remove(self.file)?;
        let entries = fs::read_dir(self.file.parent().unwrap_or(self.file)).into_iter().flatten();
        for entry in entries.flatten() {
            if self.is_stale(&entry.file_name().to_string_lossy()) == Some(true) {
                remove(&entry.path())?;
            }
        }
        self.run.inspect(|run| drop(fs::write(&marker, run)));
        Ok(())
    }

    /// A process's file is named `STEM.SLUG-HASH.RUN.EXTENSION`, perhaps without the run.
    fn is_stale(&self, name: &str) -> Option<bool> {
        let is_hex = |text: &str, length| {
            text.len() == length && text.bytes().all(|it| it.is_ascii_hexdigit())
        };
        let name = name.strip_suffix(self.extension)?.strip_suffix('.')?;
        let with_run = name.rsplit_once('.').filter(|(_, run)| is_hex(run, 8));
        let (name, run) = with_run.map_or((name, None), |(name, run)| (name, Some(run)));
        let (stem, slug) = name.rsplit_once('.')?;
        let is_ours = is_hex(slug.rsplit_once('-')?.1, 16);
        // One run of nextest covers every test target, and `cargo test` starts one for each.
        let is_of_this_report =
            (self.is_folder && self.run.is_some()) || self.file.file_stem()? == stem;
        Some(is_ours && is_of_this_report && (run.is_none() || run != self.run))
    }
}
