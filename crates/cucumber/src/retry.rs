//! `@retry` as cucumber-rs reads it: it counts retries, not attempts.

use std::time::Duration;

use gherkin::tagexpr::TagOperation;

use crate::tag::Ext;

/// What the builder or the flags set.
#[derive(Clone, Default)]
pub struct Retries {
    pub count: Option<usize>,
    pub delay: Option<Duration>,
    pub filter: Option<TagOperation>,
}

impl Retries {
    pub fn or(self, defaults: Self) -> Self {
        Self {
            count: self.count.or(defaults.count),
            delay: self.delay.or(defaults.delay),
            filter: self.filter.or(defaults.filter),
        }
    }

    /// The retries of a scenario with these tags, outermost first, and the wait before each.
    pub fn of(&self, tags: &[&str]) -> Result<Option<(usize, Duration)>, String> {
        let is_for_all = self.count.is_some() || self.delay.is_some();
        let names = tags.iter().map(|tag| tag.trim_start_matches('@'));
        let own = match tags.iter().rfind(|tag| is_retry(tag)) {
            Some(tag) => read(tag).ok_or_else(|| {
                format!("cannot use `{tag}`: write `@retry`, `@retry(2)` or `@retry(2).after(1s)`")
            })?,
            None if self.filter.as_ref().map_or(is_for_all, |it| it.eval(names)) => (None, None),
            None => return Ok(None),
        };
        Ok(Some((own.0.or(self.count).unwrap_or(1), own.1.or(self.delay).unwrap_or_default())))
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

    fn of(retries: &Retries, tags: &[&str]) -> Option<(usize, u64)> {
        retries.of(tags).unwrap().map(|(count, delay)| (count, delay.as_secs()))
    }

    #[test]
    fn the_nearest_tag_wins_and_the_settings_fill_its_gaps() {
        let none = Retries::default();
        let set = Retries { count: Some(5), delay: Some(Duration::from_secs(9)), filter: None };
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
        let only = Retries { filter: "@a and not @b".parse().ok(), ..Retries::default() };
        let all = [&["@a"][..], &["@a", "@b"], &["@b", "@retry(3)"]].map(|tags| of(&only, tags));
        assert_eq!(all, [Some((1, 0)), None, Some((3, 0))]);
    }

    #[test]
    fn a_malformed_tag_is_refused() {
        for tag in ["@retry(x)", "@retry(2, delay=1s)", "@retry.after(1)", "@retry(2)x"] {
            assert!(Retries::default().of(&[tag]).is_err(), "{tag}");
        }
    }
}
