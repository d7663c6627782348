//! The arguments of `@property` and `@commands`.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::str::FromStr;
use std::time::Duration;

use super::directives::{positive, timeout};
use super::tag_arguments::pairs;
use crate::feature::Tag;

const MAX_SIZE: usize = 100_000;
pub(crate) const MAX_WORKERS: usize = 256;
const MAX_COMMANDS: usize = 10_000;
const MAX_THREADS: usize = 4;

pub(super) const PROPERTY_USAGE: &str = "its arguments, with their defaults: samples=100, \
    seed=(random), shrink=true, maxShrinks=1000, maxShrinkTime=60s, explain=true, \
    maxDiscarded=(5 x samples), verbose=false, \
    replay=true (or false, or keep), literals=true, maxSize=100, workers=1";
pub(super) const COMMANDS_USAGE: &str = "its arguments, with their defaults: max=20, threads=1";

#[derive(Clone, Debug)]
pub(crate) struct PropertySettings {
    pub samples: u64,
    pub seed: Option<Seed>,
    pub shrink: bool,
    pub max_shrinks: u64,
    pub max_shrink_time: Duration,
    /// After shrinking, each column is varied to see whether it matters.
    pub explains: bool,
    /// The run goes on after a failure. Only `--keep-going` sets this, and no tag.
    pub keeps_going: bool,
    pub max_discarded: Option<u64>,
    pub verbose: bool,
    pub replay: bool,
    /// A record stays after its bug is mended.
    pub keeps_records: bool,
    pub literals: bool,
    pub max_size: usize,
    pub workers: usize,
}

impl Default for PropertySettings {
    fn default() -> Self {
        Self {
            samples: 100,
            seed: None,
            shrink: true,
            max_shrinks: 1000,
            max_shrink_time: Duration::from_secs(60),
            explains: true,
            keeps_going: false,
            max_discarded: None,
            verbose: false,
            replay: true,
            keeps_records: false,
            literals: true,
            max_size: 100,
            workers: 1,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Commands {
    pub max: usize,
    pub threads: usize,
}

/// Any `i64` or `u64`, shown as it was given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Seed(i128);

impl Seed {
    /// Not from `fastrand`'s own stream, which a step may have seeded.
    pub fn random() -> Self {
        Self((RandomState::new().hash_one(()) >> 32).into())
    }

    pub fn bits(self) -> u64 {
        self.0 as u64
    }
}

impl From<u64> for Seed {
    fn from(seed: u64) -> Self {
        Self(seed.into())
    }
}

impl FromStr for Seed {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let seed =
            text.parse::<i64>().map(i128::from).or_else(|_| text.parse::<u64>().map(i128::from));
        seed.map(Self).map_err(|_| format!("`{text}` is not an i64 or a u64"))
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl PropertySettings {
    pub(super) fn apply(&mut self, tag: &Tag) -> Result<(), String> {
        for (key, value) in pairs(tag)? {
            match key {
                "samples" => self.samples = positive(value)?,
                "seed" => self.seed = Some(value.parse()?),
                "shrink" => self.shrink = switch(value)?,
                "maxShrinks" => self.max_shrinks = count(value)?,
                "maxShrinkTime" => self.max_shrink_time = timeout(value)?,
                "explain" => self.explains = switch(value)?,
                "maxDiscarded" => self.max_discarded = Some(count(value)?),
                "verbose" => self.verbose = switch(value)?,
                "replay" => (self.replay, self.keeps_records) = replay(value)?,
                "literals" => self.literals = switch(value)?,
                "maxSize" => self.max_size = up_to(MAX_SIZE, value)?,
                "workers" => self.workers = up_to(MAX_WORKERS, value)?,
                _ => return Err(format!("`{key}` is not one of its arguments")),
            }
        }
        Ok(())
    }
}

impl Commands {
    pub(super) fn apply(&mut self, tag: &Tag) -> Result<(), String> {
        for (key, value) in pairs(tag)? {
            match key {
                "max" => self.max = up_to(MAX_COMMANDS, value)?,
                "threads" => self.threads = up_to(MAX_THREADS, value)?,
                _ => return Err(format!("`{key}` is not one of its arguments")),
            }
        }
        Ok(())
    }
}

fn up_to(limit: usize, text: &str) -> Result<usize, String> {
    let number = positive(text).ok().filter(|number| *number <= limit);
    number.ok_or_else(|| format!("`{text}` is not a whole number from 1 to {limit}"))
}

fn count(text: &str) -> Result<u64, String> {
    text.parse().map_err(|_| format!("`{text}` is not a whole number"))
}

fn replay(text: &str) -> Result<(bool, bool), String> {
    match (text, switch(text)) {
        ("keep", _) => Ok((true, true)),
        (_, Ok(replays)) => Ok((replays, false)),
        _ => Err(format!("`{text}` is neither `true` nor `false`, nor `keep`")),
    }
}

fn switch(text: &str) -> Result<bool, String> {
    text.parse().map_err(|_| format!("`{text}` is neither `true` nor `false`"))
}
