//! The three stages of selecting: discover, filter, and settle the warnings.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::discovery::{Reader, Sources, is_small_suite, name_of_broken_file};
use super::entry::{Subject, TrialEntry};
use super::filter::Filter;
use super::ide_index::IdeIndex;
use super::warnings::{of_criteria, orphan_records};
use crate::cli::{Ignored, Mode, Options, Project};
use crate::diagnostic::Problem;
use crate::feature::{Conventions, Dialect, Roots};
use crate::report::{Terminal, text};
use crate::result::{WARNINGS_TRIAL, strictly};

pub(super) const NOTHING_FAILED: &str = "[nothing failed last time]";

/// All that decides which trials a run has.
pub(crate) struct Query<'a> {
    pub sources: &'a Sources,
    pub conventions: Conventions,
    /// The language of the files that have no `# language:` line.
    pub language: Option<Arc<Dialect>>,
    pub options: &'a Options,
    pub project: &'a Project,
    /// These are the filters of the options that are meant for this run, and so are `skips`.
    pub filters: Vec<String>,
    pub skips: Vec<String>,
    /// No other run of this test target reads other feature files.
    pub is_only_run: bool,
    /// The trials that failed the last time that they ran, under the names that this run reads.
    pub failed_before: Vec<String>,
}

/// The trials of the files that were read, before any filter.
pub(crate) struct Discovered {
    pub entries: Vec<TrialEntry>,
    /// These warn that a part of the selection matches nothing.
    pub misses: Vec<Problem>,
    warnings: Vec<Problem>,
    file_warnings: Vec<(PathBuf, Problem)>,
    /// The names of the trials in files that no filter can select.
    other_names: Vec<String>,
}

pub(crate) struct Selection {
    pub entries: Vec<TrialEntry>,
    /// The names of the suite's other trials, as far as their files were read.
    pub filtered_out: Vec<String>,
    /// These warn that a part of the selection matches nothing.
    pub misses: Vec<Problem>,
    /// The trials that failed before, and that the suite no longer has.
    pub vanished: Vec<String>,
    warnings: Vec<Problem>,
}

impl<'a> Query<'a> {
    pub fn new(
        sources: &'a Sources,
        conventions: Conventions,
        options: &'a Options,
        project: &'a Project,
        failed_before: Vec<String>,
    ) -> Self {
        Self {
            sources,
            conventions,
            language: None,
            options,
            project,
            filters: options.filters.clone(),
            skips: options.skips.clone(),
            is_only_run: true,
            failed_before,
        }
    }

    pub fn discover(&self) -> Result<Discovered, Problem> {
        let Self { sources, options, project, .. } = *self;
        let terminal = Terminal(options.color);
        let paths = project.feature_paths(&sources.features, &options.feature_files);
        let reader = Reader {
            roots: Roots::new(
                paths.clone(),
                project.base.clone(),
                self.conventions,
                self.language.clone(),
            ),
            criteria: options.criteria.clone().or(sources.criteria.clone()),
            ignore_if: &sources.ignore_if,
        };
        let index = sources.ide_index.as_deref().filter(|_| options.feature_files.is_empty());
        let index = index.map(|path| IdeIndex::new(path, project)).transpose()?;
        let mut warnings = Vec::new();
        if index.is_none() && options.ide_names {
            let message = "`--ide-names` has no effect on a suite without an IDE index";
            warnings.push(Problem::new(message).help("add `.ide_index(path)` to the suite"));
        }

        // A stub's path can depend on any other file, so showing stubs needs all of them.
        let needs_all_files = index.is_some() && options.shows_stubs();
        if let ([name], true) = (&self.filters[..], options.names_its_trials() && !needs_all_files)
            && let Some(files) = reader.read_file_of(name)?
        {
            let mut other_names = Vec::new();
            if is_small_suite(&paths) {
                other_names = reader.names_beside(&files.entries);
            } else if !options.host.is_nextest() {
                terminal.err(
                    "note: only this trial's file was read, so \"filtered out\" is of that file",
                );
            }
            return Ok(Discovered {
                entries: files.entries,
                misses: Vec::new(),
                warnings,
                file_warnings: files.warnings,
                other_names,
            });
        }

        let mut files = reader.read_all()?;
        let misses = of_criteria(&files.entries, &options.criteria, &reader.criteria);
        if self.covers_every_record() {
            warnings.extend(orphan_records(&files.entries, project));
        }
        if let Some(index) = index {
            index.update(&mut files.entries, options, terminal);
        }
        Ok(Discovered {
            entries: files.entries,
            misses,
            warnings,
            file_warnings: files.warnings,
            other_names: Vec::new(),
        })
    }

    /// Says whether this run would replay every failure record that its test target has stored.
    fn covers_every_record(&self) -> bool {
        self.sees_every_trial() && self.is_only_run && !self.options.no_replay
    }

    fn sees_every_trial(&self) -> bool {
        let has_no_filter = self.filters.iter().all(|filter| filter == WARNINGS_TRIAL);
        has_no_filter && self.options.feature_files.is_empty()
    }

    /// Returns the trials that failed before, and that none of `entries` stands for any more.
    fn vanished(&self, entries: &[TrialEntry]) -> Vec<String> {
        let mut vanished: BTreeSet<_> = self.failed_before.iter().cloned().collect();
        // What could not be read may hold any trial.
        if vanished.is_empty()
            || !self.sees_every_trial()
            || entries.iter().any(TrialEntry::is_unreadable)
        {
            return Vec::new();
        }
        entries.iter().for_each(|entry| _ = vanished.remove(&entry.name));
        vanished.into_iter().collect()
    }
}

impl Discovered {
    pub fn filter(self, query: &Query) -> Result<Selection, Problem> {
        let Self { entries, mut misses, mut warnings, file_warnings, other_names } = self;
        let is_picked = Filter(query).pick(&entries, &mut misses)?;
        let vanished = query.vanished(&entries);
        let failed: BTreeSet<_> = query.failed_before.iter().map(String::as_str).collect();
        if query.options.last_failed {
            misses.extend(vanished.iter().filter_map(|name| lost_failure(name, &entries)));
        }
        let mut selected = Vec::new();
        let mut filtered_out = other_names;
        for (entry, is_picked) in entries.into_iter().zip(is_picked) {
            if is_picked && (!query.options.last_failed || may_have_failed(&entry, &failed)) {
                selected.push(entry);
            } else {
                filtered_out.push(entry.name);
            }
        }
        // nextest runs the trial of the warnings by its name, and that trial needs them all.
        let is_whole_suite = filtered_out.is_empty() || query.filters == [WARNINGS_TRIAL];
        for (path, warning) in file_warnings {
            // A whole run warns of a file without trials too, since the warning may say why.
            if is_whole_suite || selected.iter().any(|entry| entry.path() == Some(&path)) {
                warnings.push(warning);
            }
        }
        if query.options.last_failed && selected.is_empty() {
            selected.extend(nothing_failed(query));
        }
        Ok(Selection { entries: selected, filtered_out, misses, vanished, warnings })
    }
}

/// No scenario of a file that could not be read has run, so all of them count as cut short.
fn may_have_failed(entry: &TrialEntry, failed: &BTreeSet<&str>) -> bool {
    let Subject::Case { prefix, .. } = &entry.subject else { return true };
    failed.contains(&*entry.name) || failed.contains(&*name_of_broken_file(prefix))
}

/// Warns of a failure whose trial has gone, unless it stood for a mistake that has been mended.
fn lost_failure(name: &str, entries: &[TrialEntry]) -> Option<Problem> {
    let was_its_file = |entry: &TrialEntry| may_have_failed(entry, &BTreeSet::from([name]));
    // The trials that stand for the whole suite have no file's prefix.
    let was_a_scenario = name.contains("::") && !entries.iter().any(was_its_file);
    was_a_scenario.then(|| {
        Problem::new(format!("`{name}` failed last time, and no trial has that name now"))
            .help("if it was renamed, run it by its new name")
    })
}

/// Says that `--last-failed` selects nothing. Under nextest it returns a trial that says so.
fn nothing_failed(Query { options, filters, .. }: &Query) -> Option<TrialEntry> {
    if options.host.is_nextest() {
        let is_asked_for = match options.mode {
            Mode::List => options.ignored != Ignored::Only,
            _ => filters == &[NOTHING_FAILED],
        };
        return is_asked_for
            .then(|| TrialEntry::new(NOTHING_FAILED.into(), Subject::NothingFailed));
    }
    if options.mode == Mode::Run {
        Terminal(options.color).err("note: nothing failed last time, so there is nothing to run");
    }
    None
}

impl Selection {
    /// Narrows the selection further.
    pub fn retain(&mut self, is_kept: impl Fn(&TrialEntry) -> bool) {
        let dropped = self.entries.extract_if(.., |entry| !is_kept(entry));
        self.filtered_out.extend(dropped.map(|entry| entry.name));
    }

    /// Prints the warnings, or under `--strict` adds a trial that fails with them.
    pub fn settle_warnings(&mut self, options: &Options) {
        let mut warnings = std::mem::take(&mut self.warnings);
        warnings.append(&mut self.misses);
        let is_listing = options.mode == Mode::List;
        let lists_only_ignored = is_listing && options.ignored == Ignored::Only;
        if options.is_strict && !warnings.is_empty() && !lists_only_ignored {
            let problems = Subject::Problems(warnings.into_iter().map(strictly).collect());
            self.entries.push(TrialEntry::new(WARNINGS_TRIAL.into(), problems));
        } else if !is_listing {
            let terminal = Terminal(options.color);
            warnings.iter().for_each(|warning| terminal.err(&text::warning(warning)));
        }
    }
}
