//! Which events are kept. A layer may be built before the options that say so have been read.

use std::str::FromStr;
use std::sync::{LazyLock, PoisonError, RwLock};

use tracing::Metadata;
use tracing::level_filters::LevelFilter;
use tracing::subscriber::Interest;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::{Context, Filter};

use super::spans::SCENARIO_ID;

static CURRENT: LazyLock<RwLock<LogLevel>> = LazyLock::new(RwLock::default);

/// A level such as `debug`, or a list such as `warn,shop=trace`.
pub(crate) struct LogLevel(Targets);

impl Default for LogLevel {
    fn default() -> Self {
        Self(Targets::new().with_default(LevelFilter::INFO))
    }
}

impl FromStr for LogLevel {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts: Vec<_> = text.split(',').map(str::trim).filter(|it| !it.is_empty()).collect();
        if let Some(part) = parts.iter().find(|part| part.contains(['[', '/', ' '])) {
            return Err(format!("`{part}` is neither a level nor `target=level`"));
        }
        parts.join(",").parse().map(Self).map_err(|error| error.to_string())
    }
}

impl LogLevel {
    pub(super) fn make_current(self) {
        *CURRENT.write().unwrap_or_else(PoisonError::into_inner) = self;
        tracing::callsite::rebuild_interest_cache();
    }
}

fn with_targets<T>(ask: impl FnOnce(&Targets) -> T) -> T {
    ask(&CURRENT.read().unwrap_or_else(PoisonError::into_inner).0)
}

pub(super) fn is_kept(metadata: &Metadata) -> bool {
    let names_a_scenario = metadata.is_span() && metadata.fields().field(SCENARIO_ID).is_some();
    names_a_scenario || with_targets(|it| it.would_enable(metadata.target(), metadata.level()))
}

/// Spares the code under test the cost of events that our own subscriber would not keep.
pub(super) struct AtCurrentLevel;

impl<S> Filter<S> for AtCurrentLevel {
    fn enabled(&self, metadata: &Metadata, _: &Context<S>) -> bool {
        is_kept(metadata)
    }

    fn callsite_enabled(&self, metadata: &'static Metadata) -> Interest {
        // With `always`, tracing-subscriber would apply the answer to an `enabled!` to the next event.
        if is_kept(metadata) { Interest::sometimes() } else { Interest::never() }
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        // An `info_span!` may name a scenario, whatever the level is.
        with_targets(Filter::<S>::max_level_hint).map(|level| level.max(LevelFilter::INFO))
    }
}
