//! `@retry` as cucumber-rs reads it: it counts retries, not attempts.

use std::time::Duration;

use gherkin::{Feature, Rule, Scenario};

use crate::event::Retries;
use crate::runner::basic::Cli;
use crate::tag::{self, Ext};

/// How a scenario is retried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RetryOptions {
    /// Its field `left` says how often.
    pub retries: Retries,
    /// The wait before each retry.
    pub after: Option<Duration>,
}

impl RetryOptions {
    /// Returns what the scenario's `@retry` tag and `cli` ask for. A malformed tag asks for nothing.
    pub fn parse_from_tags(
        feature: &Feature,
        rule: Option<&Rule>,
        scenario: &Scenario,
        cli: &Cli,
    ) -> Option<Self> {
        let tags: Vec<_> =
            tag::all_of(feature, rule, scenario).map(|it| format!("@{it}")).collect();
        Self::of_tags(&Vec::from_iter(tags.iter().map(String::as_str)), cli).ok()?
    }

    /// `tags` have their `@`, and the outermost comes first.
    pub(crate) fn of_tags(tags: &[&str], cli: &Cli) -> Result<Option<Self>, String> {
        let is_for_all = cli.retry.is_some() || cli.retry_after.is_some();
        let names = tags.iter().map(|tag| tag.trim_start_matches('@'));
        let (count, delay) = match tags.iter().rfind(|tag| is_retry(tag)) {
            Some(tag) => read(tag).ok_or_else(|| {
                format!("cannot use `{tag}`: write `@retry`, `@retry(2)` or `@retry(2).after(1s)`")
            })?,
            None if cli.retry_tag_filter.as_ref().map_or(is_for_all, |it| it.eval(names)) => {
                (None, None)
            }
            None => return Ok(None),
        };
        let retries = Retries::initial(count.or(cli.retry).unwrap_or(1));
        Ok(Some(Self { retries, after: delay.or(cli.retry_after) }))
    }
}

fn is_retry(tag: &str) -> bool {
    tag == "@retry" || tag.starts_with("@retry(") || tag.starts_with("@retry.after")
}

fn read(tag: &str) -> Option<(Option<usize>, Option<Duration>)> {
    let rest = tag.strip_prefix("@retry")?;
    let (count, delay) = rest.split_once(".after").map_or((rest, None), |(a, b)| (a, Some(b)));
    let count = match count {
        "" => None,
        count => Some(inside(count)?.parse().ok()?),
    };
    let delay = match delay {
        None => None,
        Some(delay) => Some(humantime::parse_duration(inside(delay)?).ok()?),
    };
    Some((count, delay))
}

fn inside(parentheses: &str) -> Option<&str> {
    Some(parentheses.strip_prefix('(')?.strip_suffix(')')?.trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(cli: &Cli, tags: &[&str]) -> Option<(usize, u64)> {
        let options = RetryOptions::of_tags(tags, cli).unwrap()?;
        Some((options.retries.left, options.after.unwrap_or_default().as_secs()))
    }

    #[test]
    fn the_nearest_tag_wins_and_the_settings_fill_its_gaps() {
        let none = Cli::default();
        let set =
            Cli { retry: Some(5), retry_after: Some(Duration::from_secs(9)), ..Cli::default() };
        for (tags, alone, with_settings) in [
            (&["@retry-later"][..], None, (5, 9)),
            (&["@retry"], Some((1, 0)), (5, 9)),
            (&["@retry(2)"], Some((2, 0)), (2, 9)),
            (&["@retry.after(3s)"], Some((1, 3)), (5, 3)),
            (&["@retry(7)", "@retry(0).after(3s)"], Some((0, 3)), (0, 3)),
        ] {
            assert_eq!((of(&none, tags), of(&set, tags)), (alone, Some(with_settings)), "{tags:?}");
        }
    }

    #[test]
    fn a_filter_picks_among_the_scenarios_without_a_tag() {
        let only = Cli { retry_tag_filter: "@a and not @b".parse().ok(), ..Cli::default() };
        let all = [&["@a"][..], &["@a", "@b"], &["@b", "@retry(3)"]].map(|tags| of(&only, tags));
        assert_eq!(all, [Some((1, 0)), None, Some((3, 0))]);
    }

    #[test]
    fn a_malformed_tag_is_refused() {
        for tag in ["@retry(x)", "@retry(2, delay=1s)", "@retry.after(1)", "@retry(2)x"] {
            assert!(RetryOptions::of_tags(&[tag], &Cli::default()).is_err(), "{tag}");
        }
    }
}
