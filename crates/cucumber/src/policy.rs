//! Translates the builder's settings, the flags, the writer's needs and the tags for the engine.

use std::cell::LazyCell;
use std::ffi::OsString;

use clap::Args;
use gherkin::tagexpr::TagOperation;
use gherkin_trials::unstable::{BY_NAME, Terms};
use regex::Regex;

use crate::builder::{Question, Settings, Undefined};
use crate::cli::Opts;
use crate::event::Retries;
use crate::retry::RetryOptions;
use crate::tree::Features;
use crate::writer::{Coloring, Needs};
use crate::{ScenarioType, parser, runner, tag};

pub struct Policy<'a> {
    settings: &'a Settings,
    needs: &'a Needs<'a>,
    features: &'a Features,
    filter: Option<Question<bool>>,
    name: Option<Regex>,
    tags: Option<TagOperation>,
    input: parser::basic::Cli,
    /// These are the command-line flags, with the builder's settings as their defaults.
    running: runner::basic::Cli,
}

impl<'a> Policy<'a> {
    pub fn new<Writer: Args, Custom: Args>(
        settings: &'a Settings,
        options: Option<&Opts<parser::basic::Cli, runner::basic::Cli, Writer, Custom>>,
        filter: Option<Question<bool>>,
        needs: &'a Needs<'a>,
        features: &'a Features,
    ) -> Self {
        let name = options.and_then(|it| it.re_filter.clone());
        let tags = options.and_then(|it| it.tags_filter.clone());
        let flags = options.map(|it| it.runner.clone()).unwrap_or_default();
        let set = settings.running.clone();
        Self {
            filter: filter.filter(|_| name.is_none() && tags.is_none()),
            input: options.map(|it| it.parser.clone()).unwrap_or_default(),
            running: runner::basic::Cli {
                concurrency: flags.concurrency.or(set.concurrency),
                fail_fast: flags.fail_fast || set.fail_fast,
                retry: flags.retry.or(set.retry),
                retry_after: flags.retry_after.or(set.retry_after),
                retry_tag_filter: flags.retry_tag_filter.or(set.retry_tag_filter),
            },
            settings,
            needs,
            features,
            name,
            tags,
        }
    }

    pub fn most_at_once(&self) -> Option<usize> {
        self.running.concurrency
    }

    pub fn fails_fast(&self) -> bool {
        self.running.fail_fast
    }

    /// Returns the choices for which the engine has flags of its own.
    pub fn arguments_for_engine(&self) -> Vec<OsString> {
        let mut arguments = Vec::new();
        if let Some(tags) = &self.tags {
            arguments.extend(["--tags".into(), tag::expression(tags).into()]);
        }
        for file in self.input.features.iter().flat_map(|walker| &walker.0) {
            arguments.extend(["--feature-files".into(), file.into()]);
        }
        arguments.extend(self.needs.shows_passes.then(|| "--verbose".into()));
        match self.needs.coloring {
            Coloring::Auto => {}
            Coloring::Always => arguments.push("--color=always".into()),
            Coloring::Never => arguments.push("--color=never".into()),
        }
        arguments
    }

    pub fn terms(&self, scenario: &gherkin_trials::Scenario) -> Result<Terms, String> {
        let branch = LazyCell::new(|| self.features.branch(scenario));
        let tags = scenario.tags();
        let left_out_by = match (&self.name, &self.filter) {
            (Some(name), _) if !name.is_match(scenario.name()) => Some(BY_NAME),
            (_, Some(filter)) if !branch.ask(filter) => Some("the suite's filter"),
            _ => None,
        };
        let builder_allows = match &self.settings.undefined {
            Undefined::IsSkipped => true,
            Undefined::FailsUnlessAllowed => tags.contains(&"@allow.skipped"),
            Undefined::FailsIf(fails) => !branch.ask(fails),
        };
        let allows_undefined =
            builder_allows && !self.needs.fails_if_skipped.iter().any(|fails| branch.ask(fails));
        let is_serial = match &self.settings.which_scenario {
            Some(which) => branch.ask(which) == ScenarioType::Serial,
            None => tags.contains(&"@serial"),
        };
        let retries = match &self.settings.retry_options {
            Some(options) => branch.ask(|a, b, c| options(a, b, c, &self.running)),
            None => RetryOptions::of_tags(&tags, &self.running)?,
        };
        let retries = retries.map(|RetryOptions { retries: Retries { left, .. }, after }| {
            (left, after.unwrap_or_default())
        });
        Ok(Terms { left_out_by, allows_undefined, is_serial, retries })
    }
}
