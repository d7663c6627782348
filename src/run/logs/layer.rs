//! Turns events into lines.

use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use tracing::level_filters::LevelFilter;
use tracing::{Event, Subscriber, span};
use tracing_log::{AsLog, LogTracer, NormalizeEvent};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;

use super::MAX_LINE_LENGTH;
use super::level::{AtCurrentLevel, LogLevel, is_kept};
use super::owner::{attempt_of_this_thread, record};
use super::spans::{Fields, Owners, SpanData};
use crate::text::shorten;

/// Says whether a subscriber has our layer, so that records of `log` are worth handing to it.
static IS_IN_USE: AtomicBool = AtomicBool::new(false);
static IS_THE_LOGGER: AtomicBool = AtomicBool::new(false);

/// The layer that gives events to the reports, for a suite that installs a subscriber of its own.
///
/// Without one, a run installs a subscriber that has just this layer. `--log-level` limits this
/// layer and no other.
///
/// ```
/// use tracing_subscriber::layer::SubscriberExt;
///
/// let subscriber = tracing_subscriber::registry().with(gherkin_trials::tracing_layer());
/// tracing::subscriber::set_global_default(subscriber).unwrap();
/// ```
pub fn tracing_layer<S>() -> impl Layer<S> + Send + Sync + use<S>
where
    S: Subscriber + for<'a> LookupSpan<'a>,
{
    IS_IN_USE.store(true, Ordering::SeqCst);
    // It checks the level itself, since `fmt().finish()` panics at a layer that has a filter.
    Capture
}

/// Installs our subscriber and logger where there are none. Says whether events reach us.
pub(crate) fn capture_logs(level: LogLevel) -> bool {
    level.make_current();
    let subscriber = tracing_subscriber::registry().with(Capture.with_filter(AtCurrentLevel));
    if tracing::subscriber::set_global_default(subscriber).is_ok() {
        IS_IN_USE.store(true, Ordering::SeqCst);
    }
    let is_in_use = IS_IN_USE.load(Ordering::SeqCst);
    if is_in_use && LogTracer::init().is_ok() {
        IS_THE_LOGGER.store(true, Ordering::SeqCst);
    }
    // The level of `log` was set before ours was known. If the logger is another's, we may raise
    // that level but not lower it.
    let wanted = LevelFilter::current().as_log();
    let present = tracing_log::log::max_level();
    if IS_THE_LOGGER.load(Ordering::SeqCst) || (is_in_use && wanted > present) {
        tracing_log::log::set_max_level(wanted);
    }
    is_in_use
}

struct Capture;

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Capture {
    fn on_new_span(&self, attributes: &span::Attributes, id: &span::Id, context: Context<S>) {
        let Some(span) = context.span(id).filter(|span| is_kept(span.metadata())) else { return };
        let mut fields = Fields::default();
        attributes.record(&mut fields);
        let mut data = SpanData::default();
        data.owners.opener = attempt_of_this_thread().as_ref().map(Arc::downgrade);
        data.add(fields);
        span.extensions_mut().replace(data);
    }

    fn on_record(&self, id: &span::Id, values: &span::Record, context: Context<S>) {
        let mut fields = Fields::default();
        values.record(&mut fields);
        if let Some(span) = context.span(id)
            && let Some(data) = span.extensions_mut().get_mut::<SpanData>()
        {
            data.add(fields);
        }
    }

    fn on_event(&self, event: &Event, context: Context<S>) {
        let of_log = event.normalized_metadata();
        let metadata = of_log.as_ref().unwrap_or(event.metadata());
        if !is_kept(metadata) {
            return;
        }
        let mut line = format!("{} {:>5} ", time_of_day(), metadata.level());
        for span in context.event_scope(event).into_iter().flat_map(|scope| scope.from_root()) {
            match span.extensions().get::<SpanData>().map(|data| data.fields.as_str()) {
                None => None,
                Some("") => write!(line, "{}: ", span.name()).ok(),
                Some(fields) => write!(line, "{}{{{fields}}}: ", span.name()).ok(),
            };
        }
        let mut fields = Fields::default();
        event.record(&mut fields);
        write!(line, "{}: {}", metadata.target(), fields.text()).ok();
        let owners = context.event_scope(event).map(Owners::of_scope).unwrap_or_default();
        record(shorten(&line, MAX_LINE_LENGTH), owners);
    }
}

/// Returns the time in UTC, as in `12:30:05.250`.
fn time_of_day() -> String {
    let now = humantime::format_rfc3339_millis(SystemTime::now()).to_string();
    now.split(['T', 'Z']).nth(1).unwrap_or_default().to_owned()
}
