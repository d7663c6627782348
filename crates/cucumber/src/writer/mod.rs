//! Where the results of a run go.
//!
//! ```no_run
//! use std::fs::File;
//!
//! use cucumber::{World, WriterExt, writer};
//! # #[derive(Debug, Default, World)] struct Shop;
//!
//! # async fn example() -> std::io::Result<()> {
//! let junit = writer::JUnit::for_tee(File::create("junit.xml")?, 0);
//! let both = writer::Basic::stdout().summarized().tee::<Shop, _>(junit).normalized();
//! Shop::cucumber().with_writer(both).run_and_exit("tests/features").await;
//! # Ok(()) }
//! ```
//!
//! The engine prints a line for each scenario, whatever the writer is. [`JUnit`], [`Json`] and
//! [`Libtest`] write the engine's reports, and a [`Writer`] of your own gets [events](crate::event).

pub mod basic;
pub mod discard;
mod ext;
pub mod fail_on_skipped;
pub mod json;
pub mod junit;
pub mod libtest;
mod needs;
pub mod normalize;
pub mod or;
pub mod out;
pub mod repeat;
mod report;
pub mod summarize;
pub mod tee;

pub(crate) use self::needs::Needs;
#[doc(inline)]
pub use self::{
    basic::{Basic, Coloring},
    ext::Ext,
    fail_on_skipped::FailOnSkipped,
    json::Json,
    junit::JUnit,
    libtest::Libtest,
    normalize::{AssertNormalized, Normalize, Normalized},
    or::Or,
    repeat::Repeat,
    summarize::{Stats as Counts, Summarizable, Summarize},
    tee::Tee,
};
use crate::{Event, event, parser};

/// The writer of a run that is given no other. It holds the counts.
pub type Summary<W> = Summarize<Normalize<W, Basic>>;

pub(crate) type Told<W> = parser::Result<Event<event::Cucumber<W>>>;

/// Receives the [events](crate::event) of a run of the world `W`, on the thread that awaits it.
pub trait Writer<W> {
    /// The flags that this writer adds to the command line.
    type Cli: clap::Args;

    /// Receives the next event.
    fn handle_event(
        &mut self,
        event: parser::Result<Event<event::Cucumber<W>>>,
        cli: &Self::Cli,
    ) -> impl Future<Output = ()>;

    /// Tells the engine what this writer needs. By default, a user's writer needs every event.
    #[doc(hidden)]
    fn add_needs<'a>(&'a self, _: &Self::Cli, needs: &mut Needs<'a>) {
        needs.has_own_text = true;
    }
}

/// A writer that also takes values of the type `V`, such as the text of a summary.
pub trait Arbitrary<W, V>: Writer<W> {
    /// Writes `value`.
    fn write(&mut self, value: V) -> impl Future<Output = ()>;
}

/// A writer that counts. A listing, and a run whose trials nextest did not ask for, count nothing.
pub trait Stats<W>: Writer<W> {
    /// The steps that passed.
    fn passed_steps(&self) -> usize;
    /// One for each scenario that stopped at an undefined step, or skipped itself.
    fn skipped_steps(&self) -> usize;
    /// The steps that failed in the last attempt of their scenario.
    fn failed_steps(&self) -> usize;
    /// The steps that failed in an earlier attempt.
    fn retried_steps(&self) -> usize;
    /// The files and folders that could not be read. A run that cannot start counts as one.
    fn parsing_errors(&self) -> usize;
    /// The hooks that failed, in any attempt.
    fn hook_errors(&self) -> usize;

    /// Whether anything failed.
    fn execution_has_failed(&self) -> bool {
        self.failed_steps() + self.parsing_errors() + self.hook_errors() > 0
    }
}

/// A writer that passes events on as they are.
pub trait NonTransforming {}

/// How much is shown of a failure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum Verbosity {
    /// Its steps, with their tables and doc strings.
    #[default]
    Default = 0,
    /// Its world too.
    ShowWorld = 1,
    /// This equals `ShowWorld`, since doc strings are always shown.
    ShowWorldAndDocString = 2,
}

impl Verbosity {
    /// Whether it asks for the world.
    pub const fn shows_world(&self) -> bool {
        !matches!(self, Self::Default)
    }

    /// Whether it asks for doc strings.
    pub const fn shows_docstring(&self) -> bool {
        matches!(self, Self::ShowWorldAndDocString)
    }
}

impl From<u8> for Verbosity {
    fn from(level: u8) -> Self {
        [Self::Default, Self::ShowWorld, Self::ShowWorldAndDocString][usize::from(level.min(2))]
    }
}

impl From<Verbosity> for u8 {
    fn from(verbosity: Verbosity) -> Self {
        verbosity as Self
    }
}

/// Writes the methods of [`Stats`] for a writer whose counts are those of its fields, joined by
/// the function `$join`.
macro_rules! stats_of {
    ($($field:ident),* => $join:path) => {
        $crate::writer::stats_of!(@count passed_steps, $join $(, $field)*);
        $crate::writer::stats_of!(@count skipped_steps, $join $(, $field)*);
        $crate::writer::stats_of!(@count failed_steps, $join $(, $field)*);
        $crate::writer::stats_of!(@count retried_steps, $join $(, $field)*);
        $crate::writer::stats_of!(@count parsing_errors, $join $(, $field)*);
        $crate::writer::stats_of!(@count hook_errors, $join $(, $field)*);

        fn execution_has_failed(&self) -> bool {
            [$($crate::writer::Stats::<W>::execution_has_failed(&self.$field)),*].contains(&true)
        }
    };
    ($($field:ident)?) => {
        $crate::writer::stats_of!($($field)? => usize::max);
    };
    (@count $count:ident, $join:path $(, $field:ident)*) => {
        fn $count(&self) -> usize {
            [$($crate::writer::Stats::<W>::$count(&self.$field)),*].into_iter().fold(0, $join)
        }
    };
}

/// Lets a wrapper stand for what its field `writer` holds, which has the type `Wr`.
macro_rules! deref_to_writer {
    ($name:ident<$($parameter:ident),*>) => {
        impl<$($parameter),*> std::ops::Deref for $name<$($parameter),*> {
            type Target = Wr;

            fn deref(&self) -> &Wr {
                &self.writer
            }
        }

        impl<$($parameter),*> $name<$($parameter),*> {
            /// Returns the writer that it wraps.
            pub const fn inner_writer(&self) -> &Wr {
                &self.writer
            }
        }
    };
}

/// Writes the items of [`Writer`] for a wrapper that changes nothing.
macro_rules! events_to_writer {
    () => {
        type Cli = Wr::Cli;

        async fn handle_event(&mut self, event: $crate::writer::Told<W>, cli: &Self::Cli) {
            self.writer.handle_event(event, cli).await;
        }

        fn add_needs<'a>(&'a self, cli: &Self::Cli, needs: &mut $crate::writer::Needs<'a>) {
            self.writer.add_needs(cli, needs);
        }
    };
}

/// Writes the method of [`Arbitrary`] for a wrapper.
macro_rules! values_to_writer {
    () => {
        async fn write(&mut self, value: V) {
            self.writer.write(value).await;
        }
    };
}

use {deref_to_writer, events_to_writer, stats_of, values_to_writer};
