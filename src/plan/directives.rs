//! What our own tags ask for. Other people's tags are not looked at.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;
use std::time::Duration;

use super::case::{Case, Shape};
use super::placeholder::uses;
use super::property_settings::{COMMANDS_USAGE, Commands, PROPERTY_USAGE, PropertySettings};
use super::tag_arguments::{inside, pairs};
use crate::diagnostic::Problem;
use crate::feature::Tag;

pub(super) const TAGS: [&str; 11] = [
    "property",
    "commands",
    "flags",
    "retry",
    "flaky",
    "nonFlaky",
    "expectedFailure",
    "timeout",
    "serial",
    "exclusive",
    "ignore",
];

const MAX_TIMEOUT: Duration = Duration::from_secs(7 * 24 * 3600);

#[derive(Clone, Debug, Default)]
pub(crate) struct Directives {
    pub property: PropertySettings,
    pub commands: Option<Commands>,
    pub attempts: Attempts,
    /// The wait before each attempt but the first.
    pub retry_delay: Duration,
    pub expects_failure: bool,
    pub timeout: Option<Duration>,
    /// The `@serial` groups; a bare `@serial` is the empty name.
    pub serial: BTreeSet<String>,
    /// The scenario runs beside no other trial of the suite.
    pub is_exclusive: bool,
    /// Only a cucumber-rs suite has this. A native scenario with such a step does not start.
    #[cfg(feature = "__drop-in")]
    pub unbound_step: Option<UnboundStep>,
}

/// The first step of a scenario that is undefined or ambiguous.
#[cfg(feature = "__drop-in")]
#[derive(Clone, Copy, Debug)]
pub(crate) struct UnboundStep {
    pub line: usize,
    pub is_undefined: bool,
    pub then: WhenUnbound,
}

#[cfg(feature = "__drop-in")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum WhenUnbound {
    /// The trial is listed as ignored.
    Ignore,
    /// The steps before it run, and the others are skipped.
    Skip,
    /// The steps before it run, and then the trial fails.
    Fail,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Attempts {
    #[default]
    One,
    UntilOnePasses(u32),
    AllMustPass(u32),
}

impl Directives {
    /// Reads the tags from the feature inwards, so that the nearest one wins.
    pub(super) fn read(case: &Case) -> Result<Self, Problem> {
        let problem = |tag: &Tag, cause: String| {
            let message = format!("cannot use `{}`: {cause}", tag.text);
            case.document.source.problem(tag.line, message).help(usage(tag.name()))
        };
        let mut directives = Self::default();
        for heading in case.headings() {
            let mut settled: Vec<(&str, &Tag)> = Vec::new();
            for tag in heading.tags.iter().filter(|tag| case.heeds(tag)) {
                let setting = directives.apply(tag).map_err(|cause| problem(tag, cause))?;
                let Some(setting) = setting else { continue };
                let contradicts =
                    |(known, other): &&(&str, &Tag)| *known == setting && other.text != tag.text;
                if let Some((_, other)) = settled.iter().find(contradicts) {
                    return Err(problem(tag, format!("`{}` sets the same thing", other.text)));
                }
                settled.push((setting, tag));
            }
        }
        match directives.tag_without_effect(case) {
            Some((tag, cause)) => Err(problem(tag, cause.to_owned())),
            None => {
                let problem = forgotten_property_tag(case).or_else(|| unknown_placeholder(case));
                problem.map_or(Ok(directives), Err)
            }
        }
    }

    /// Applies `tag`. Returns the name of its setting if no other tag of its heading may set that.
    pub(super) fn apply<'a>(&mut self, tag: &'a Tag) -> Result<Option<&'a str>, String> {
        match tag.name() {
            "property" => self.property.apply(tag)?,
            "commands" => {
                self.commands.get_or_insert(Commands { max: 20, threads: 1 }).apply(tag)?
            }
            "timeout" => self.timeout = Some(timeout(inside(tag)?)?),
            "retry" | "flaky" => {
                let (attempts, delay) = attempts_and_delay(inside(tag)?)?;
                self.attempts = Attempts::UntilOnePasses(attempts);
                self.retry_delay = delay;
                return Ok(Some("attempts"));
            }
            "nonFlaky" => {
                self.attempts = Attempts::AllMustPass(positive(inside(tag)?)?);
                self.retry_delay = Duration::ZERO;
                return Ok(Some("attempts"));
            }
            "expectedFailure" if inside(tag)?.is_empty() => self.expects_failure = true,
            "exclusive" if inside(tag)?.is_empty() => self.is_exclusive = true,
            "expectedFailure" | "exclusive" => return Err("it takes no arguments".into()),
            "serial" => {
                let group = inside(tag)?;
                if group.contains([',', '=']) {
                    return Err(format!("`{group}` is not the name of one group"));
                }
                self.serial.insert(group.to_owned());
                return Ok(None);
            }
            "flags" => return flags(tag).map(|_| None),
            _ => return Ok(None),
        }
        Ok(Some(tag.name()))
    }

    fn tag_without_effect<'a>(&self, case: &'a Case) -> Option<(&'a Tag, &'static str)> {
        // A tag on a feature or a rule is for those of its scenarios that can use it.
        let own = case.headings().skip(1 + usize::from(case.rule().is_some()));
        let own: Vec<_> = own.flat_map(|it| &it.tags).filter(|tag| case.heeds(tag)).collect();
        let named = |name| own.iter().copied().find(|tag| tag.name() == name);
        match case.shape {
            Shape::Row { .. } => None,
            Shape::Property { .. } if self.property.workers > 1 && !self.serial.is_empty() => {
                let tag = case.tags().into_iter().rfind(|tag| tag.name() == "property")?;
                Some((tag, "the samples of a `@serial` scenario cannot run on several workers"))
            }
            Shape::Property { .. } => None,
            Shape::Plain | Shape::NoRows { .. } => {
                let no_header =
                    "the scenario has no Examples header whose columns could be sampled";
                let property = named("property").map(|tag| (tag, no_header));
                property.or_else(|| Some((named("commands")?, "it needs `@property` beside it")))
            }
        }
    }
}

/// Finds a header of generators, such as `n: 0..=9` for `<n>`, that nothing samples.
fn forgotten_property_tag(case: &Case) -> Option<Problem> {
    let Shape::NoRows { .. } = case.shape else { return None };
    let header = case.examples()?.table.first()?;
    let with_generator = header.cells.iter().filter_map(|cell| cell.split_once(':'));
    let names: Vec<_> = with_generator.map(|(name, _)| name.trim_end().to_owned()).collect();
    let used = uses(case.scenario(), &names).iter().position(|uses| *uses > 0)?;
    let message = format!("the column `{}` has a generator, but nothing samples it", names[used]);
    let problem = case.document.source.problem(header.line, message);
    Some(problem.help("add `@property` above the outline"))
}

/// Finds a `<word>` that names no column, in a suite that does not take it for plain text.
fn unknown_placeholder(case: &Case) -> Option<Problem> {
    let is_filled = matches!(case.shape, Shape::Row { .. } | Shape::Property { .. });
    if !case.document.source.conventions.refuses_unknown_placeholders || !is_filled {
        return None;
    }
    let is_unknown = |name: &str| {
        let is_placeholder = !name.ends_with(char::is_whitespace) && !name.contains(['\n', '\t']);
        is_placeholder && !case.columns.iter().any(|column| column == name)
    };
    let (line, name) = case.bracketed().find(|(_, name)| is_unknown(name))?;
    let problem = case.document.source.problem(line, format!("`<{name}>` names no column"));
    Some(problem.help(format!("the columns are: {}", case.columns.join(", "))))
}

pub(super) fn flags(tag: &Tag) -> Result<BTreeMap<String, String>, String> {
    let pairs = pairs(tag)?;
    if pairs.is_empty() {
        return Err("it names no flag".into());
    }
    Ok(pairs.into_iter().map(|(key, value)| (key.to_owned(), value.to_owned())).collect())
}

/// Reads `3` or `3, delay=2s`.
fn attempts_and_delay(arguments: &str) -> Result<(u32, Duration), String> {
    let Some((attempts, rest)) = arguments.split_once(',') else {
        return Ok((positive(arguments)?, Duration::ZERO));
    };
    match rest.split_once('=') {
        Some((key, time)) if key.trim() == "delay" => {
            Ok((positive(attempts.trim())?, delay(time.trim())?))
        }
        _ => Err(format!("`{}` is not of the form `delay=2s`", rest.trim())),
    }
}

pub(crate) fn delay(text: &str) -> Result<Duration, String> {
    let delay = humantime::parse_duration(text).ok().filter(|delay| *delay <= MAX_TIMEOUT);
    delay.ok_or_else(|| format!("`{text}` is not a time such as `2s`, up to a week"))
}

fn usage(tag: &str) -> String {
    match tag {
        "property" => PROPERTY_USAGE.into(),
        "commands" => COMMANDS_USAGE.into(),
        "flags" => {
            "write `@flags(key=value, other)`, with a value that holds a comma in double quotes"
                .into()
        }
        "timeout" => "write a time with its unit: `@timeout(5s)`, `@timeout(200ms)`".into(),
        "serial" => "write `@serial` or `@serial(group)`, one tag for each group".into(),
        "expectedFailure" | "exclusive" => format!("write `@{tag}`"),
        "retry" | "flaky" => {
            format!("write `@{tag}(3)` or `@{tag}(3, delay=2s)`, with the number of attempts")
        }
        "nonFlaky" => "write `@nonFlaky(3)`, with the number of attempts".into(),
        _ => "docs/running.md lists the tags and their arguments".into(),
    }
}

pub(crate) fn positive<T: FromStr + PartialOrd + Default>(text: &str) -> Result<T, String> {
    let number = text.parse().ok().filter(|number| *number > T::default());
    number.ok_or_else(|| format!("`{text}` is not a whole number of 1 or more"))
}

pub(crate) fn timeout(text: &str) -> Result<Duration, String> {
    let limit = humantime::parse_duration(text).ok().and_then(checked_timeout);
    limit.ok_or_else(|| format!("`{text}` is not a time such as `5s`, above zero and up to a week"))
}

pub(crate) fn checked_timeout(limit: Duration) -> Option<Duration> {
    (!limit.is_zero() && limit <= MAX_TIMEOUT).then_some(limit)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::cases_of;

    fn read(feature: &str, scenario: &str) -> Result<Directives, Problem> {
        let text = format!("{feature}\nFeature: f\n{scenario}\nScenario: s\n* a step");
        cases_of(&text).unwrap()[0].directives.as_ref().clone()
    }

    #[test]
    fn the_nearest_retry_tag_sets_the_attempts_and_their_delay() {
        let retry = |feature, scenario| {
            read(feature, scenario).map(|it| (it.attempts, it.retry_delay.as_millis())).ok()
        };
        assert_eq!(retry("", "@retry(3, delay = 2s)"), Some((Attempts::UntilOnePasses(3), 2000)));
        assert_eq!(
            retry("@retry(3,delay=2s)", "@retry(2)"),
            Some((Attempts::UntilOnePasses(2), 0))
        );
        for wrong in ["@retry(3, 2s)", "@retry(delay=2s)", "@retry(3, delay=2)"] {
            assert_eq!(retry("", wrong), None, "{wrong}");
        }
    }

    #[test]
    fn exclusive_is_inherited_and_takes_no_arguments() {
        assert!(read("@exclusive", "").unwrap().is_exclusive);
        assert!(!read("", "@serial").unwrap().is_exclusive);
        assert!(read("", "@exclusive(db)").is_err());
    }
}
