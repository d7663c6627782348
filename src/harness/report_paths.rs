//! The files that reports go to. They are fixed, and cleared of earlier runs, at start-up.

use std::ffi::OsStr;
use std::path::{self, Path, PathBuf};
use std::sync::Mutex;
use std::{fs, io};

use super::options::{Mode, Options, variable};
use super::project::Project;
use crate::atomic_file::{is_special, write_atomically};
use crate::diagnostic::Problem;
use crate::report::{Html, Stream, cannot_write};
use crate::result::OriginKind;
use crate::sync::lock;
use crate::text::{StableHash, slug};

const MESSAGES: &str = "ndjson";

#[derive(Default)]
pub(super) struct ReportPaths {
    pub junit: Option<PathBuf>,
    pub messages: Option<PathBuf>,
    pub html: Option<PathBuf>,
    pub logfile: Option<PathBuf>,
}

impl ReportPaths {
    /// Clears all that can be written, and also gives the problem of the first that cannot.
    ///
    /// The paths are absolute, since a step may change the working folder.
    pub fn claim(options: &Options, project: &Project) -> (Self, Option<Problem>) {
        let mut problem = None;
        let mut claim = |typed: &Option<PathBuf>, extension| {
            let typed = typed.as_ref()?;
            let claimed = claim(typed, extension, options, project);
            if let Err(error) = &claimed {
                problem.get_or_insert(cannot_write(typed, error));
            }
            claimed.ok()
        };
        let typed = &options.reports;
        let claimed = Self {
            junit: claim(&typed.junit, "xml"),
            logfile: claim(&typed.logfile, "log"),
            messages: claim(&typed.messages, MESSAGES),
            html: claim(&typed.html, "html"),
        };
        (claimed, problem)
    }
}

/// An option that is taken for a switch swallows the next argument, and would overwrite that file.
pub(super) fn report_path(value: &OsStr) -> Result<PathBuf, String> {
    let (path, shown) = (PathBuf::from(value), value.to_string_lossy());
    if shown.starts_with("--") {
        return Err(format!("it needs a path, but `{shown}` follows"));
    }
    let without_line = shown.trim_end_matches(|c: char| c == ':' || c.is_ascii_digit());
    if without_line.ends_with(".feature") || shown.ends_with(".rs") {
        return Err(format!("it would overwrite {shown}; give it the path of a report"));
    }
    Ok(path)
}

/// A folder gets a file for each test target; under nextest each process has one of its own.
fn claim(
    typed: &Path,
    extension: &str,
    options: &Options,
    project: &Project,
) -> io::Result<PathBuf> {
    /// A `main` may run several suites.
    static CLAIMED: Mutex<Vec<(PathBuf, String)>> = Mutex::new(Vec::new());
    let is_merge = options.mode == Mode::Merge;
    let owner = if is_merge { "merged".into() } else { owner(project) };
    let (is_folder, file) = (is_folder(typed), path::absolute(file(typed, &owner, extension))?);
    if is_special(&file) {
        return Ok(file);
    }
    let run = options.is_nextest.then(mark_of_run);
    let mut claimed = lock(&CLAIMED);
    if claimed.iter().any(|(other, format)| *other == file && format != extension) {
        return Err(io::Error::other("another report goes to the same file"));
    }
    let earlier_suites = claimed.iter().filter(|(other, _)| *other == file).count();
    claimed.push((file.clone(), extension.into()));
    if is_merge && is_to_be_merged(&file, options) {
        return Err(io::Error::other("it is one of the files to merge"));
    }
    // The files beside a merge's own messages may be those that it is to read.
    if earlier_suites == 0 && !(is_merge && extension == MESSAGES) {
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

/// The messages file of nextest's listing. `cargo nextest list` starts no run, and clears nothing.
pub(super) fn of_listing(options: &Options, project: &Project) -> Option<PathBuf> {
    let is_whole = options.is_nextest && !options.wants_only_ignored();
    let typed = options.reports.messages.as_ref().filter(|_| is_whole)?;
    variable("NEXTEST_RUN_ID")?;
    let (owner, run) = (owner(project), mark_of_run());
    let file = Some(file(typed, &owner, MESSAGES)).filter(|file| !is_special(file))?;
    let process = slug(&format!("{owner} listing {}", options.later_run.unwrap_or(1)));
    Some(file.with_extension(format!("{process}.{run}.{MESSAGES}")))
}

/// `typed`, or the file of `owner` in it if it is a folder.
pub(super) fn file(typed: &Path, owner: &str, extension: &str) -> PathBuf {
    if is_folder(typed) { typed.join(format!("{owner}.{extension}")) } else { typed.to_owned() }
}

pub(super) fn owner(project: &Project) -> String {
    format!("{}-{}", known("CARGO_PKG_NAME"), project.target).trim_start_matches('-').to_owned()
}

fn is_folder(typed: &Path) -> bool {
    typed.is_dir() || typed.to_string_lossy().ends_with(path::is_separator)
}

fn mark_of_run() -> String {
    StableHash::of([known("NEXTEST_RUN_ID")]).short_hex()
}

fn is_to_be_merged(file: &Path, options: &Options) -> bool {
    let folder = options.merge.as_ref().and_then(|folder| folder.canonicalize().ok());
    let is_inside =
        folder.zip(file.canonicalize().ok()).is_some_and(|(it, file)| file.starts_with(it));
    is_inside && Stream::read(file).suite.is_some_and(|it| it.origin.kind != OriginKind::Merge)
}

fn known(name: &str) -> String {
    variable(name).unwrap_or_default().to_string_lossy().into_owned()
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
        self.remove(self.file)?;
        let entries = fs::read_dir(self.file.parent().unwrap_or(self.file)).into_iter().flatten();
        for entry in entries.flatten() {
            if self.is_stale(&entry.file_name().to_string_lossy()) == Some(true) {
                self.remove(&entry.path())?;
            }
        }
        self.run.inspect(|run| drop(fs::write(&marker, run)));
        Ok(())
    }

    fn remove(&self, report: &Path) -> io::Result<()> {
        if self.extension == "html" {
            Html::remove_attachments(report);
        }
        remove(report)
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
