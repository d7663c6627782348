//! The choices in which a native suite and a cucumber-rs suite differ.

/// How a suite reads its feature files and runs their scenarios.
///
/// There is no default, so that code which reads a file has to say which suite it reads it for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Conventions {
    /// A file means what the `gherkin` crate makes of it, even where Cucumber reads it otherwise.
    pub keeps_uncorrected_tree: bool,
    /// A `<word>` in an outline that names no column is an error, and not plain text.
    pub refuses_unknown_placeholders: bool,
    /// Tags such as `@ignore` and `@flaky(network)` are the team's own labels, and mean nothing
    /// to the engine.
    pub leaves_tags_to_the_team: bool,
    /// A file named just `.feature` is read, and not passed over with a warning.
    pub reads_nameless_files: bool,
    /// The scenarios that run alone start before all others.
    pub starts_exclusive_first: bool,
    /// A scenario is retried after a hook has failed, and not only after a step has.
    pub retries_failed_hooks: bool,
    /// A step function reads its table and doc string from a `gherkin::Step`.
    pub passes_whole_steps: bool,
}

impl Conventions {
    /// The conventions of a [`Suite`](crate::Suite).
    pub const NATIVE: Self = Self {
        keeps_uncorrected_tree: false,
        refuses_unknown_placeholders: false,
        leaves_tags_to_the_team: false,
        reads_nameless_files: false,
        starts_exclusive_first: false,
        retries_failed_hooks: false,
        passes_whole_steps: false,
    };

    /// The conventions of cucumber-rs. Every build has them, since `--merge` reads the feature
    /// files that any suite has stored in its messages.
    pub const CUCUMBER_RS: Self = Self {
        keeps_uncorrected_tree: true,
        refuses_unknown_placeholders: true,
        leaves_tags_to_the_team: true,
        reads_nameless_files: true,
        starts_exclusive_first: true,
        retries_failed_hooks: true,
        passes_whole_steps: true,
    };
}
