//! Chooses the report files at start-up, and removes those of earlier runs.
//!
//! If the user gives a folder, it gets a file for each test target. Under nextest every process
//! needs a file of its own, which is named `STEM.SLUG-HASH.RUN.EXTENSION` after the user's path. A
//! later suite of the same `main` gets such a name too, without the run.

use std::collections::BTreeMap;
use std::path::{self, Path, PathBuf};
use std::sync::Mutex;
use std::{fs, io};

use crate::atomic_file::{is_special, write_atomically};
use crate::cli::{Ignored, Mode, Options, Project, ReportFormat};
use crate::cli::{source_behind, variable, variable_text};
use crate::diagnostic::Problem;
use crate::harness::invocation::Invocation;
use crate::report::{AttachmentFiles, Stream, cannot_write};
use crate::result::OriginKind;
use crate::sync::lock;
use crate::text::{StableHash, slug};

/// The paths are absolute, since a step may change the working folder.
#[derive(Default)]
pub(in crate::harness) struct ReportPaths(BTreeMap<ReportFormat, PathBuf>);

impl ReportPaths {
    /// Clears every path that can be written, and also returns the problem of the first that cannot.
    pub fn claim(invocation: &Invocation) -> (Self, Option<Problem>) {
        let mut paths = Self::default();
        let mut problem = None;
        if !matches!(invocation.options.mode, Mode::Run | Mode::Merge(_)) {
            return (paths, None);
        }
        for (&format, typed) in &invocation.options.reports {
            match claim(typed, format, invocation) {
                Ok(path) => paths.0.extend([(format, path)]),
                Err(error) => problem = problem.or(Some(cannot_write(typed, &error))),
            }
        }
        (paths, problem)
    }

    pub fn get(&self, format: ReportFormat) -> Option<&Path> {
        Some(self.0.get(&format)?)
    }

    pub fn iter(&self) -> impl Iterator<Item = (ReportFormat, &Path)> {
        self.0.iter().map(|(format, path)| (*format, path.as_path()))
    }
}

fn claim(typed: &Path, format: ReportFormat, invocation: &Invocation) -> io::Result<PathBuf> {
    let Invocation { options, project, .. } = invocation;
    let merged_folder = if let Mode::Merge(folder) = &options.mode { Some(folder) } else { None };
    let owner = merged_folder.map_or_else(|| project.package_and_target(), |_| "merged".into());
    let extension = format.extension();
    let file = path::absolute(file_in(typed, &owner, extension))?;
    if is_special(&file) {
        return Ok(file);
    }
    // The typed path has been checked, but not the file that a typed folder gets.
    if let Some(source) = source_behind(&file) {
        return Err(io::Error::other(format!("it is a link to {}", source.display())));
    }
    let earlier_suites = count_earlier_claims(&file, format)?;
    if merged_folder.is_some_and(|folder| is_to_be_merged(&file, folder)) {
        return Err(io::Error::other("it is one of the files to merge"));
    }
    let run = options.host.is_one_of_many_processes().then(nextest_run);
    // The files beside a merge's own messages may be those that it is to read.
    let may_be_input = merged_folder.is_some() && format == ReportFormat::Messages;
    if earlier_suites == 0 && !may_be_input {
        let is_in_folder = is_folder(typed);
        Sweep { file: &file, format, is_in_folder, run: run.as_deref() }.clear(project)?;
    }
    let own = match run {
        None if earlier_suites == 0 => file,
        None => {
            file.with_extension(format!("{}.{extension}", slug(&format!("suite {earlier_suites}"))))
        }
        Some(run) => {
            let process = slug(&nextest_process(&owner, options, earlier_suites));
            file.with_extension(format!("{process}.{run}.{extension}"))
        }
    };
    // This finds out before the first trial whether the file can be written.
    write_atomically(&own, b"")?;
    remove(&own)?;
    Ok(own)
}

/// Claims `file`, and returns how many earlier suites of this process have claimed it.
fn count_earlier_claims(file: &Path, format: ReportFormat) -> io::Result<usize> {
    static CLAIMED: Mutex<BTreeMap<PathBuf, (ReportFormat, usize)>> = Mutex::new(BTreeMap::new());
    let mut claimed = lock(&CLAIMED);
    let (first_format, claims) = claimed.entry(file.to_owned()).or_insert((format, 0));
    if *first_format != format {
        return Err(io::Error::other("another report goes to the same file"));
    }
    *claims += 1;
    Ok(*claims - 1)
}

/// Describes this process in words that no other process of the same nextest run has.
fn nextest_process(owner: &str, options: &Options, earlier_suites: usize) -> String {
    let test = options.host.test_function().map_or_else(|| options.filters.join(" "), String::from);
    let attempt = variable_text("NEXTEST_ATTEMPT").unwrap_or_default();
    let stress = variable_text("NEXTEST_STRESS_CURRENT").filter(|it| it != "none");
    let suite = (earlier_suites > 0).then(|| earlier_suites.to_string());
    format!("{owner} {test} {attempt} {} {}", stress.unwrap_or_default(), suite.unwrap_or_default())
}

/// Returns the messages file of the listing that starts a nextest run, if this is that listing.
pub(in crate::harness) fn of_nextest_listing(invocation: &Invocation) -> Option<PathBuf> {
    let Invocation { options, project, suite_number, .. } = invocation;
    // nextest lists twice, the second time for the ignored trials alone.
    let is_whole_listing = options.host.is_nextest() && options.ignored != Ignored::Only;
    let typed = options.reports.get(&ReportFormat::Messages).filter(|_| is_whole_listing)?;
    // `cargo nextest list` starts no run.
    variable("NEXTEST_RUN_ID")?;
    let owner = project.package_and_target();
    let extension = ReportFormat::Messages.extension();
    let file = Some(file_in(typed, &owner, extension)).filter(|file| !is_special(file))?;
    let process = slug(&format!("{owner} listing {suite_number}"));
    Some(file.with_extension(format!("{process}.{}.{extension}", nextest_run())))
}

/// Returns `typed`, or the file of `owner` in it if it is a folder.
pub(in crate::harness) fn file_in(typed: &Path, owner: &str, extension: &str) -> PathBuf {
    if is_folder(typed) { typed.join(format!("{owner}.{extension}")) } else { typed.to_owned() }
}

fn is_folder(typed: &Path) -> bool {
    typed.is_dir() || typed.to_string_lossy().ends_with(path::is_separator)
}

fn nextest_run() -> String {
    StableHash::of([variable_text("NEXTEST_RUN_ID").unwrap_or_default()]).short_hex()
}

fn is_to_be_merged(file: &Path, folder: &Path) -> bool {
    let is_inside = match (file.canonicalize(), folder.canonicalize()) {
        (Ok(file), Ok(folder)) => file.starts_with(folder),
        _ => false,
    };
    is_inside && Stream::read(file).suite.is_some_and(|it| it.origin.kind != OriginKind::Merge)
}

/// Removes a file. A symbolic link is kept, and its target is emptied.
fn remove(path: &Path) -> io::Result<()> {
    let removed = if path.is_symlink() { fs::write(path, "") } else { fs::remove_file(path) };
    match removed {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

/// Removes a report, and the files that the processes of earlier runs wrote beside it.
struct Sweep<'a> {
    file: &'a Path,
    format: ReportFormat,
    /// The user typed a folder, and not the file.
    is_in_folder: bool,
    /// Under nextest, this is the part of the names that marks the present run.
    run: Option<&'a str>,
}

impl Sweep<'_> {
    fn clear(&self, project: &Project) -> io::Result<()> {
        // A marker file lets the later processes of a nextest run skip reading the folder.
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
        match self.format {
            ReportFormat::Html => AttachmentFiles::of_page(report).clear(),
            ReportFormat::Junit => AttachmentFiles::of_junit(report).clear(),
            _ => {}
        }
        remove(report)
    }

    /// Returns `None` for a name that does not have the form of a process's file.
    fn is_stale(&self, name: &str) -> Option<bool> {
        let is_hex = |text: &str, length| {
            text.len() == length && text.bytes().all(|it| it.is_ascii_hexdigit())
        };
        let name = name.strip_suffix(self.format.extension())?.strip_suffix('.')?;
        let with_run = name.rsplit_once('.').filter(|(_, run)| is_hex(run, 8));
        let (name, run) = with_run.map_or((name, None), |(name, run)| (name, Some(run)));
        let (stem, slug) = name.rsplit_once('.')?;
        let is_ours = is_hex(slug.rsplit_once('-')?.1, 16);
        // One run of nextest covers every test target, while `cargo test` starts one for each.
        let is_of_this_report =
            (self.is_in_folder && self.run.is_some()) || self.file.file_stem()? == stem;
        Some(is_ours && is_of_this_report && (run.is_none() || run != self.run))
    }
}
