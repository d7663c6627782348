//! The command line: cucumber-rs's flags and your own, beside those of libtest and the engine.
//!
//! ```no_run
//! use cucumber::{World, cli};
//! # #[derive(Debug, Default, World)] struct Shop;
//!
//! #[derive(cli::Args)]
//! struct Server {
//!     /// Where the shop runs.
//!     #[arg(long, default_value = "localhost")]
//!     host: String,
//! }
//!
//! # async fn example() {
//! let options = cli::Opts::<_, _, _, Server>::parsed();
//! eprintln!("testing {}", options.custom.host);
//! Shop::cucumber().with_cli(options).run_and_exit("tests/features").await;
//! # }
//! ```

mod opts;
pub(crate) mod split;

pub use clap::{Args, Parser};

pub use self::opts::Opts;
use crate::writer::Coloring;

/// No options.
#[derive(Args, Clone, Copy, Debug, Default)]
#[group(skip)]
pub struct Empty;

/// The options of two parts, such as the writers of a [`Tee`](crate::writer::Tee).
#[derive(Args, Clone, Copy, Debug, Default)]
#[group(skip)]
pub struct Compose<L: Args, R: Args> {
    /// The options of the first part.
    #[command(flatten)]
    pub left: L,
    /// The options of the second part.
    #[command(flatten)]
    pub right: R,
}

impl<L: Args, R: Args> Compose<L, R> {
    /// Returns both parts.
    pub fn into_inner(self) -> (L, R) {
        (self.left, self.right)
    }
}

/// Options that say whether a writer's text has colours.
pub trait Colored {
    /// Returns the choice. Options without one have no colours.
    fn coloring(&self) -> Coloring {
        Coloring::Never
    }
}

impl Colored for Empty {}

impl<L: Args + Colored, R: Args + Colored> Colored for Compose<L, R> {
    /// The part that wants more colour wins.
    fn coloring(&self) -> Coloring {
        match (self.left.coloring(), self.right.coloring()) {
            (Coloring::Always, _) | (_, Coloring::Always) => Coloring::Always,
            (Coloring::Never, Coloring::Never) => Coloring::Never,
            _ => Coloring::Auto,
        }
    }
}
