//! Picks cases by tag, title or line.

use wildmatch::WildMatch;

use super::case::Case;
use crate::feature::TagExpression;

/// A case runs by default when it meets every criterion that is set.
#[derive(Clone, Debug, Default)]
pub(crate) struct Criteria {
    pub tags: Option<TagExpression>,
    pub include_tags: Option<Vec<String>>,
    pub exclude_tags: Option<Vec<String>>,
    pub scenario_name: Option<String>,
}

impl Criteria {
    /// Takes each criterion from `self` if it is set there, else from `defaults`.
    pub fn or(self, defaults: Self) -> Self {
        Self {
            tags: self.tags.or(defaults.tags),
            include_tags: self.include_tags.or(defaults.include_tags),
            exclude_tags: self.exclude_tags.or(defaults.exclude_tags),
            scenario_name: self.scenario_name.or(defaults.scenario_name),
        }
    }

    pub fn is_set(&self) -> bool {
        let Self { tags, include_tags, exclude_tags, scenario_name } = self;
        tags.is_some()
            || include_tags.is_some()
            || exclude_tags.is_some()
            || scenario_name.is_some()
    }

    /// Returns the option that leaves `case` out, if one does.
    pub fn leaves_out(&self, case: &Case) -> Option<&'static str> {
        let has_any = |wanted: &Vec<String>| {
            case.tags().iter().any(|tag| wanted.iter().any(|wanted| tag.answers_to(wanted)))
        };
        let is_titled = |glob: &String| {
            let glob = WildMatch::new(glob);
            glob.matches(&case.title()) || glob.matches(&case.scenario().heading.title)
        };
        if self.tags.as_ref().is_some_and(|tags| !tags.matches(&case.tags())) {
            Some("--tags")
        } else if self.include_tags.as_ref().is_some_and(|tags| !tags.is_empty() && !has_any(tags))
        {
            Some("--include-tags")
        } else if self.exclude_tags.as_ref().is_some_and(has_any) {
            Some("--exclude-tags")
        } else if self.scenario_name.as_ref().is_some_and(|glob| !is_titled(glob)) {
            Some("--scenario-name")
        } else {
            None
        }
    }
}

/// Says for each case of one file whether it is in the narrowest row or section that holds `line`.
pub(crate) fn cases_at_line(cases: &[&Case], line: usize) -> Vec<bool> {
    let narrowest_around = |case: &&Case| {
        let row = case.row().map(|row| row.line..row.line + 1);
        let sections = case.headings().map(|heading| heading.lines.clone());
        let around = sections.chain(row).filter(|lines| lines.contains(&line));
        around.map(|lines| lines.len()).min()
    };
    let widths: Vec<_> = cases.iter().map(narrowest_around).collect();
    let narrowest = widths.iter().flatten().min();
    widths.iter().map(|width| width.is_some() && width.as_ref() == narrowest).collect()
}
