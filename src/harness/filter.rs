//! Picks trials by name, by stub path or by `file.feature:LINE`.

use std::path::Path;

use super::discovery::{Entry, Subject};
use super::options::{Ignored, Mode, Options};
use super::project::Project;
use super::warnings;
use crate::diagnostic::Problem;
use crate::plan::{Case, cases_at_line};

pub(super) struct Filter<'a> {
    pub options: &'a Options,
    pub project: &'a Project,
}

impl Filter<'_> {
    pub fn select(
        &self,
        entries: Vec<Entry>,
        warnings: &mut Vec<Problem>,
    ) -> Result<Vec<Entry>, Problem> {
        let Options { filters, skips, .. } = self.options;
        let mut is_picked = vec![filters.is_empty(); entries.len()];
        for filter in filters {
            let mut picked = self.matching(&entries, filter)?;
            picked.extend((0..entries.len()).filter(|&it| self.may_hide(&entries[it], filter)));
            if picked.is_empty() && filter != warnings::TRIAL {
                warnings.push(matches_nothing(filter));
            }
            picked.into_iter().for_each(|index| is_picked[index] = true);
        }
        for skip in skips {
            self.matching(&entries, skip)?.into_iter().for_each(|index| is_picked[index] = false);
        }
        let picked = entries.into_iter().zip(is_picked).filter(|(it, is)| *is && self.admits(it));
        Ok(picked.map(|(entry, _)| entry).collect())
    }

    fn admits(&self, entry: &Entry) -> bool {
        let expects_failure =
            |case: &Case| matches!(&*case.directives, Ok(directives) if directives.expects_failure);
        // What could not be read may hold ignored scenarios. A listing must not call it ignored.
        let may_hold_ignored = entry.case().is_none() && self.options.mode != Mode::List;
        (self.options.ignored != Ignored::Only
            || entry.reason_to_ignore.is_some()
            || may_hold_ignored)
            && !(self.options.excludes_expected_failures
                && entry.case().is_some_and(expects_failure))
    }

    /// Whether `entry` stands for scenarios that could not be read, and `filter` may be for one.
    fn may_hide(&self, entry: &Entry, filter: &str) -> bool {
        match &entry.subject {
            Subject::Case { .. } => false,
            Subject::BrokenFile { prefix, text, .. } => {
                let module = entry.stub.as_ref().and_then(|stub| Some(stub.rsplit_once("::")?.0));
                let is_under = |path: &str| is_within(filter, path);
                is_under(prefix)
                    || module.is_some_and(is_under)
                    || (!self.options.exact && text.contains(filter))
            }
            // nextest runs these as trials of their own.
            Subject::Problems(_) | Subject::StaleIndex(_) => !self.options.is_nextest,
        }
    }

    fn matching(&self, entries: &[Entry], filter: &str) -> Result<Vec<usize>, Problem> {
        let indexes = |test: &dyn Fn(&Entry) -> bool| -> Vec<_> {
            (0..entries.len()).filter(|&index| test(&entries[index])).collect()
        };
        // Editors pass a stub's path without `--exact`, and `one` must not run `one_more`.
        let by_stub = indexes(&|entry| entry.stub.as_ref().is_some_and(|it| is_within(it, filter)));
        if !by_stub.is_empty() {
            return Ok(by_stub);
        }
        let mut found = match self.options.exact {
            true => indexes(&|entry| entry.name == filter),
            false => indexes(&|it| it.name.contains(filter) || it.stub_or_name().contains(filter)),
        };
        if let Some((path, numbers)) = location(filter) {
            found.extend(self.at_location(entries, path, &numbers)?);
        }
        Ok(found)
    }

    fn at_location(
        &self,
        entries: &[Entry],
        typed: &Path,
        numbers: &[usize],
    ) -> Result<Vec<usize>, Problem> {
        let real = self.project.locate(typed).canonicalize().ok();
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

/// Whether `path` is `module` or lies under it.
fn is_within(path: &str, module: &str) -> bool {
    path.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

/// `x.feature:2:9` as its path and its numbers.
fn location(filter: &str) -> Option<(&Path, Vec<usize>)> {
    let (mut path, mut numbers) = (filter.trim_end_matches(':'), Vec::new());
    while let Some((before, last)) = path.rsplit_once(':')
        && let Ok(number) = last.parse()
    {
        numbers.insert(0, number);
        path = before;
    }
    let path = Path::new(path);
    path.extension()?.eq_ignore_ascii_case("feature").then_some((path, numbers))
}

/// Editors write `LINE:COLUMN`, and Cucumber the lines on which scenarios or rows start.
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
                .help("check the path, or read another folder with `--features`")
        }
        None => Problem::new(format!("no trial's name matches `{filter}`"))
            .help("`--list` shows the names"),
    }
}
