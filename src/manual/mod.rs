//! The manual. It is the `docs/` folder of the package, with one module for each page.
//!
//! Start with the [tutorial].
//!
//! | to | read |
//! |---|---|
//! | write scenarios | [`feature_files`], [`steps`], [`fixtures_and_hooks`] |
//! | generate their rows | [`properties`], [`generators`], [`stateful`], [`finding`], [`fuzzing`] |
//! | run them | [`running`], [`debugging`], [`logs`], [`ides`], [`ci`], [`reports`] |
//! | move a suite here | [`from_cucumber_rs`] |
//! | look something up | [`reference`](mod@reference), [`performance`], [`architecture`] |

/// Makes a module of a page. The examples of the page are doc tests wherever `$is_tested` holds.
///
/// A page ends with the files that its links lead to. Markdown takes the first definition of a
/// link, so those of `links.md`, which lead to these modules, are put first.
macro_rules! page {
    ($name:ident, $file:literal) => {
        page!($name, $file, if all());
    };
    ($name:ident, $file:literal, if $is_tested:meta) => {
        #[doc = include_str!("links.md")]
        #[cfg_attr(any(not(doctest), $is_tested), doc = include_str!(concat!("../../docs/", $file)))]
        pub mod $name {}
    };
}

page!(architecture, "architecture.md");
page!(ci, "ci.md");
page!(debugging, "debugging.md");
page!(feature_files, "feature-files.md");
page!(finding, "finding.md");
page!(fixtures_and_hooks, "fixtures-and-hooks.md");
// The drop-in tests the examples of this page, since they need that crate.
page!(from_cucumber_rs, "from-cucumber-rs.md", if any());
page!(fuzzing, "fuzzing.md");
page!(generators, "generators.md");
page!(ides, "ides.md");
page!(logs, "logs.md", if feature = "tracing");
page!(performance, "performance.md");
page!(properties, "properties.md");
page!(reference, "reference.md");
page!(reports, "reports.md");
page!(running, "running.md");
page!(stateful, "stateful.md");
page!(steps, "steps.md");
page!(tutorial, "tutorial.md");
