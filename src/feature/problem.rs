//! What is wrong with a user's input, where, and how to mend it.

/// A mistake in a feature file, a step definition or an option.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Problem {
    pub message: String,
    pub excerpt: Option<Box<Excerpt>>,
    pub help: Vec<String>,
}

/// The line of a feature file that a [`Problem`] is about.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Excerpt {
    pub file: String,
    pub line: usize,
    pub text: String,
}

impl Problem {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), excerpt: None, help: Vec::new() }
    }

    pub fn help(mut self, mend: impl Into<String>) -> Self {
        self.help.push(mend.into());
        self
    }
}

/// The one of `known` that `word` is most likely a slip for, if any is close.
pub(crate) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let length = word.chars().count();
    let allowed = match length {
        0..=2 => 0,
        3..=7 => 1,
        _ => 2,
    };
    known
        .into_iter()
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}
