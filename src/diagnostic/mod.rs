//! What is wrong with a user's input, where, and how to mend it.

mod nearest;

use serde::{Deserialize, Serialize};

pub(crate) use nearest::nearest;

/// A mistake in a feature file, a step definition or an option.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Problem {
    pub message: String,
    pub excerpt: Option<Box<Excerpt>>,
    pub help: Vec<String>,
}

/// The line of a feature file that a [`Problem`] is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    pub file: String,
    pub line: usize,
    pub text: String,
}

impl Problem {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), excerpt: None, help: Vec::new() }
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help.push(help.into());
        self
    }
}
