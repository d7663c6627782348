//! Picks trials by name, by stub path or by `file.feature:LINE`.

use std::path::Path;

use super::discovery::{Entry, Subject};
use super::options::{Ignored, Mode, Options};
use super::project::Project;
use crate::diagnostic::Problem;
use crate::plan::{Case, cases_at_line};

pub(super) struct Filter<'a> {
    pub options: &'a Options,
    pub project: &'a Project,
}

impl Filter<'_> {
    pub fn select(&self, entries: Vec<Entry>) -> Result<Vec<Entry>, Problem> {
        let Options { filters, skips, .. } = self.options;
        let mut is_picked = vec![filters.is_empty(); entries.len()];
        for filter in filters {
            for (index, entry) in entries.iter().enumerate() {
                is_picked[index] |= self.may_hide(entry, filter);
            }
            self.matching(&entries, filter)?.into_iter().for_each(|index| is_picked[index] = true);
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
            Subject::BrokenFolders(_) | Subject::StaleIndex(_) => !self.options.is_nextest,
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
        if let Some((path, line)) = location(filter) {
            found.extend(self.at_location(entries, path, line)?);
        }
        Ok(found)
    }

    fn at_location(
        &self,
        entries: &[Entry],
        typed: &Path,
        line: Option<usize>,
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
            let is_picked = match line.filter(|_| !cases.is_empty()) {
                Some(line) => cases_at_line(&cases, line),
                None => vec![true; file.len()],
            };
            if let (Some(line), false) = (line, is_picked.contains(&true)) {
                let message = format!("{}:{line} is not in a feature", typed.display());
                return Err(Problem::new(message).help("give any line of a scenario or a row"));
            }
            found.extend(
                file.iter().zip(is_picked).filter(|(_, is)| *is).map(|((index, _), _)| index),
            );
        }
        Ok(found)
    }
}

/// Whether `path` is `module` or lies under it.
fn is_within(path: &str, module: &str) -> bool {
    path.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

fn location(filter: &str) -> Option<(&Path, Option<usize>)> {
    let with_line =
        filter.rsplit_once(':').and_then(|(path, line)| Some((path, line.parse().ok()?)));
    let (path, line) = with_line.map_or((filter, None), |(path, line)| (path, Some(line)));
    let path = Path::new(path);
    path.extension()?.eq_ignore_ascii_case("feature").then_some((path, line))
}
