//! Picks trials by name, by stub path or by `file.feature:LINE`.

use std::path::Path;

use super::entry::{Subject, TrialEntry};
use super::selection::{NOTHING_FAILED, Query};
use crate::cli::{Ignored, Mode};
use crate::diagnostic::Problem;
use crate::plan::{Case, cases_at_line};
use crate::result::WARNINGS_TRIAL;

pub(super) struct Filter<'a>(pub &'a Query<'a>);

impl Filter<'_> {
    /// Says for each entry whether it is selected. A filter that matches nothing adds to `misses`.
    pub fn pick(
        &self,
        entries: &[TrialEntry],
        misses: &mut Vec<Problem>,
    ) -> Result<Vec<bool>, Problem> {
        let Query { filters, skips, .. } = self.0;
        let mut is_picked = vec![filters.is_empty(); entries.len()];
        for filter in filters {
            let mut picked = self.matching(entries, filter)?;
            picked.extend((0..entries.len()).filter(|&it| self.may_hide(&entries[it], filter)));
            if picked.is_empty() && ![WARNINGS_TRIAL, NOTHING_FAILED].contains(&&**filter) {
                misses.push(matches_nothing(filter));
            }
            picked.into_iter().for_each(|index| is_picked[index] = true);
        }
        for skip in skips {
            self.matching(entries, skip)?.into_iter().for_each(|index| is_picked[index] = false);
        }
        Ok(entries.iter().zip(is_picked).map(|(entry, is)| is && self.admits(entry)).collect())
    }

    /// Applies `--ignored` and `--exclude-should-panic`.
    fn admits(&self, entry: &TrialEntry) -> bool {
        let options = self.0.options;
        let expects_failure =
            |case: &Case| matches!(&*case.directives, Ok(directives) if directives.expects_failure);
        if options.excludes_expected_failures && entry.case().is_some_and(expects_failure) {
            return false;
        }
        // What could not be read may hold ignored scenarios, so `--ignored` runs it. A listing of
        // the ignored trials leaves it out, or nextest would not run it by default.
        let may_hold_ignored = entry.case().is_none() && options.mode != Mode::List;
        options.ignored != Ignored::Only || entry.reason_to_ignore.is_some() || may_hold_ignored
    }

    /// Says whether `entry` stands for scenarios that could not be read, and `filter` may be for one.
    fn may_hide(&self, entry: &TrialEntry, filter: &str) -> bool {
        match &entry.subject {
            Subject::Case { .. } | Subject::NothingFailed => false,
            Subject::BrokenFile { prefix, text, .. } => {
                let module = entry.stub.as_ref().and_then(|stub| Some(stub.rsplit_once("::")?.0));
                let is_under = |path: &str| is_within(filter, path);
                is_under(prefix)
                    || module.is_some_and(is_under)
                    || (!self.0.options.exact && text.contains(filter))
            }
            // nextest runs these as trials of their own.
            Subject::Problems(_) | Subject::StaleIndex(_) => !self.0.options.host.is_nextest(),
        }
    }

    /// Returns the indexes of the entries that `filter` matches.
    fn matching(&self, entries: &[TrialEntry], filter: &str) -> Result<Vec<usize>, Problem> {
        let indexes = |test: &dyn Fn(&TrialEntry) -> bool| -> Vec<_> {
            (0..entries.len()).filter(|&index| test(&entries[index])).collect()
        };
        // Editors pass a stub's path without `--exact`, and `one` must not run `one_more`.
        let by_stub = indexes(&|entry| entry.stub.as_ref().is_some_and(|it| is_within(it, filter)));
        if !by_stub.is_empty() {
            return Ok(by_stub);
        }
        let mut found = if self.0.options.exact {
            indexes(&|entry| entry.name == filter)
        } else {
            indexes(&|it| it.name.contains(filter) || it.stub_or_name().contains(filter))
        };
        if let Some((path, numbers)) = location(filter) {
            found.extend(self.at_location(entries, path, &numbers)?);
        }
        Ok(found)
    }

    fn at_location(
        &self,
        entries: &[TrialEntry],
        typed: &Path,
        numbers: &[usize],
    ) -> Result<Vec<usize>, Problem> {
        let real = self.0.project.locate(typed).canonicalize().ok();
        let is_meant = |path: &Path| match &real {
            Some(real) => path.canonicalize().is_ok_and(|path| path == *real),
            None => path.ends_with(typed),
        };
        let indexed: Vec<_> = entries.iter().enumerate().collect();
        let mut found = Vec::new();
        for file in indexed.chunk_by(|(_, a), (_, b)| a.path() == b.path()) {
            if !file[0].1.path().is_some_and(is_meant) {
                continue;
            }
            let cases: Vec<_> = file.iter().filter_map(|(_, entry)| entry.case()).collect();
            if cases.is_empty() || numbers.is_empty() {
                found.extend(file.iter().map(|(index, _)| index));
                continue;
            }
            for &line in lines(numbers, &cases) {
                let picked = file.iter().zip(cases_at_line(&cases, line)).filter(|(_, is)| *is);
                let before = found.len();
                found.extend(picked.map(|((index, _), _)| index));
                if found.len() == before {
                    let message = format!("{}:{line} is not in a feature", typed.display());
                    return Err(Problem::new(message).help("give any line of a scenario or a row"));
                }
            }
        }
        Ok(found)
    }
}

/// Says whether `path` is `module` or lies under it.
fn is_within(path: &str, module: &str) -> bool {
    path.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

/// Splits a filter such as `x.feature:2:9` into its path and its numbers.
fn location(filter: &str) -> Option<(&Path, Vec<usize>)> {
    let mut path = filter.trim_end_matches(':');
    let mut numbers = Vec::new();
    while let Some((before, last)) = path.rsplit_once(':')
        && let Ok(number) = last.parse()
    {
        numbers.insert(0, number);
        path = before;
    }
    let path = Path::new(path);
    path.extension()?.eq_ignore_ascii_case("feature").then_some((path, numbers))
}

/// Returns the numbers that are lines. Editors write `LINE:COLUMN`, and Cucumber writes `LINE:LINE`.
/// The second of two numbers is a line if a scenario or a row starts there.
fn lines<'a>(numbers: &'a [usize], cases: &[&Case]) -> &'a [usize] {
    let &[line, second] = numbers else { return numbers };
    let starts_a_case =
        |case: &&Case| [case.line(), case.scenario().heading.line].contains(&second);
    let is_a_line =
        cases.iter().any(starts_a_case) && cases[0].document.source.column(line) != second;
    if is_a_line { numbers } else { &numbers[..1] }
}

fn matches_nothing(filter: &str) -> Problem {
    match location(filter) {
        Some((path, _)) => {
            Problem::new(format!("{} is none of this suite's files", path.display()))
                .help("check the path, or read another folder with `--feature-files`")
        }
        None => Problem::new(format!("no trial's name matches `{filter}`"))
            .help("`--list` shows the names"),
    }
}
