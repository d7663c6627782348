//! From the suite's folders to the trials that the options select.

use super::Settings;
use super::discovery::{Discovery, Entry, Subject};
use super::filter::Filter;
use super::ide_index::IdeIndex;
use super::options::{Mode, Options};
use super::project::Project;
use super::property::orphan_records;
use super::{runs, warnings};
use crate::diagnostic::Problem;
use crate::feature::Conventions;
use crate::report::{Terminal, text};

pub(super) struct Selection {
    pub entries: Vec<Entry>,
    pub filtered_out: usize,
}

pub(super) fn select(
    settings: &Settings,
    conventions: Conventions,
    options: &Options,
    project: &Project,
    terminal: Terminal,
    adjust: impl FnOnce(&mut [Entry]) -> Option<Problem>,
) -> Result<Selection, Problem> {
    let paths = project.feature_paths(&settings.features, &options.features);
    let criteria = options.criteria.clone().or(settings.criteria.clone());
    let roots = project.roots(paths.clone(), conventions, settings.language.clone());
    let mut discovery = Discovery::new(roots, criteria, &settings.ignore_if);
    let index = settings.ide_index.as_deref().filter(|_| options.features.is_empty());
    let index = index.map(|path| IdeIndex::new(path, project)).transpose()?;
    // `misses` tell of the parts of the selection that match nothing.
    let (mut warnings, mut misses) = (Vec::new(), Vec::new());
    if index.is_none() && options.ide_names {
        let warning = Problem::new("`--ide-names` has no effect on a suite without an IDE index");
        warnings.push(warning.help("add `.ide_index(path)` to the suite"));
    }
    // A stub's path can depend on any other file, and JSON events need it.
    let may_read_one_file =
        options.names_its_trials() && !(index.is_some() && options.shows_stubs());
    let named = if may_read_one_file { discovery.holding(&options.filters)? } else { None };
    let (mut entries, total) = match named {
        Some(entries) => {
            let total = discovery.count_if_small(&paths);
            if total.is_none() && !options.is_nextest {
                terminal.err(
                    "note: only this trial's file was read, so \"filtered out\" is of that file",
                );
            }
            let total = total.unwrap_or(entries.len());
            (entries, total)
        }
        None => {
            let mut entries = discovery.all()?;
            misses.extend(warnings::of_criteria(&entries, &options.criteria, &discovery.criteria));
            let is_whole_run = options.filters.iter().all(|it| it == warnings::TRIAL)
                && options.features.is_empty();
            // The other runs of one process may read other files.
            let is_only_run = options.host_test.is_none() && options.later_run.is_none();
            if is_whole_run && is_only_run && !options.no_replay {
                warnings.extend(orphan_records(&entries, project));
            }
            if let Some(index) = index {
                index.update(&mut entries, options, terminal);
            }
            let total = entries.len();
            (entries, total)
        }
    };
    misses.extend(adjust(&mut entries));
    let mut entries = Filter { options, project }.select(entries, &mut misses)?;
    warnings.extend(runs::put_off(misses, options));
    let filtered_out = total.saturating_sub(entries.len());
    // nextest runs what a listing names, and this name is no sign of a narrower run.
    let is_whole = filtered_out == 0 || options.filters == [warnings::TRIAL];
    for (path, warning) in discovery.warnings {
        // A file without trials may owe that to what its warnings are about.
        if is_whole || entries.iter().any(|entry| entry.path() == Some(&path)) {
            warnings.push(warning);
        }
    }
    let is_a_trial = options.is_strict && !warnings.is_empty();
    if is_a_trial && !(options.mode == Mode::List && options.wants_only_ignored()) {
        let problems = warnings.into_iter().map(warnings::strictly).collect();
        entries.push(Entry::new(warnings::TRIAL.into(), Subject::Problems(problems)));
    } else if options.mode != Mode::List {
        warnings.iter().for_each(|warning| terminal.err(&text::warning(warning)));
    }
    runs::add_suffixes(&mut entries, options);
    Ok(Selection { entries, filtered_out })
}
