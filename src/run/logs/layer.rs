//! Turns events into lines.

use std::fmt::{Debug, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::time::SystemTime;

use tracing::field::{Field, Visit};
use tracing::level_filters::LevelFilter;
use tracing::{Event, Subscriber, span};
use tracing_log::{AsLog, LogTracer, NormalizeEvent};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;

use super::level::{AtCurrentLevel, LogLevel};
use super::owner::{attempt_of_this_thread, record};
use crate::run::attempt_state::AttemptState;
use crate::text::shorten;

const MAX_LINE_LENGTH: usize = 2_000;

/// Whether a subscriber has our layer, so that records of `log` are worth handing to it.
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
    Capture.with_filter(AtCurrentLevel)
}

/// Leaves a subscriber or a logger that is already installed as it is. Says if events reach us.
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
    // A subscriber's `init` sets this before our level is known; another logger's is not ours.
    let (wanted, present) = (LevelFilter::current().as_log(), tracing_log::log::max_level());
    if IS_THE_LOGGER.load(Ordering::SeqCst) || (is_in_use && wanted > present) {
        tracing_log::log::set_max_level(wanted);
    }
    is_in_use
}

struct Capture;

/// What a span adds to the events inside it.
struct Opened {
    fields: String,
    by: Option<Weak<AttemptState>>,
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Capture {
    fn on_new_span(&self, attributes: &span::Attributes, id: &span::Id, context: Context<S>) {
        let mut text = Text::default();
        attributes.record(&mut text);
        let by = attempt_of_this_thread().as_ref().map(Arc::downgrade);
        if let Some(span) = context.span(id) {
            span.extensions_mut().replace(Opened { fields: text.finish(), by });
        }
    }

    fn on_record(&self, id: &span::Id, values: &span::Record, context: Context<S>) {
        let mut text = Text::default();
        values.record(&mut text);
        if let Some(span) = context.span(id)
            && let Some(Opened { fields, .. }) = span.extensions_mut().get_mut()
        {
            *fields = shorten(format!("{fields} {}", text.finish()).trim(), MAX_LINE_LENGTH);
        }
    }

    fn on_event(&self, event: &Event, context: Context<S>) {
        let of_log = event.normalized_metadata();
        let metadata = of_log.as_ref().unwrap_or(event.metadata());
        let mut line = format!("{} {:>5} ", time_of_day(), metadata.level());
        let mut of_span = None;
        for span in context.event_scope(event).into_iter().flat_map(|scope| scope.from_root()) {
            line.push_str(span.name());
            if let Some(Opened { fields, by }) = span.extensions().get() {
                if !fields.is_empty() {
                    write!(line, "{{{fields}}}").ok();
                }
                of_span = by.clone().or(of_span);
            }
            line.push_str(": ");
        }
        let mut text = Text::default();
        event.record(&mut text);
        write!(line, "{}: {}", metadata.target(), text.finish()).ok();
        record(shorten(&line, MAX_LINE_LENGTH), of_span);
    }
}

/// `12:30:05.250`, in UTC.
fn time_of_day() -> String {
    let now = humantime::format_rfc3339_millis(SystemTime::now()).to_string();
    now.split(['T', 'Z']).nth(1).unwrap_or_default().to_owned()
}

#[derive(Default)]
struct Text {
    message: String,
    fields: String,
}

impl Text {
    fn finish(self) -> String {
        shorten((self.message + &self.fields).trim(), MAX_LINE_LENGTH)
    }
}

impl Visit for Text {
    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        match field.name() {
            "message" => write!(self.message, "{value:?}").ok(),
            "log.target" | "log.module_path" | "log.file" | "log.line" => None,
            name => write!(self.fields, " {name}={value:?}").ok(),
        };
    }
}
