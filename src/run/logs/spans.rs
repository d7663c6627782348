//! What a span adds to the events inside it: its fields, and the attempt that it belongs to.

use std::fmt::{Debug, Write};
use std::sync::{Arc, Weak};

use tracing::field::{Field, Visit};
use tracing_subscriber::Registry;
use tracing_subscriber::registry::{LookupSpan, Scope};

use super::MAX_LINE_LENGTH;
use crate::run::activity::running_attempts;
use crate::run::attempt_state::AttemptState;
use crate::run::current::id_prefix;
use crate::text::shorten;

/// A span with this field belongs to the attempt that has the field's value as its id.
pub(super) const SCENARIO_ID: &str = "scenario_id";

#[derive(Default)]
pub(super) struct SpanData {
    pub fields: String,
    pub owners: Owners,
}

/// The attempts that a span, or the spans around an event, point to.
#[derive(Default)]
pub(super) struct Owners {
    /// This one is named by its id. The handle is dead if it has ended, or was never known.
    pub named: Option<Weak<AttemptState>>,
    pub opener: Option<Weak<AttemptState>>,
}

impl SpanData {
    pub fn add(&mut self, values: Fields) {
        if let Some(id) = &values.scenario_id {
            let attempts = running_attempts();
            let named = attempts.iter().find(|attempt| attempt.id.get() == Some(id));
            self.owners.named = Some(named.map_or_else(Weak::new, Arc::downgrade));
        }
        let fields = format!("{} {}", self.fields, values.text());
        self.fields = shorten(fields.trim(), MAX_LINE_LENGTH);
    }
}

impl Owners {
    /// The innermost span that has an owner decides.
    pub fn of_scope<'a, R: LookupSpan<'a>>(scope: Scope<'a, R>) -> Self {
        let mut found = Self::default();
        for span in scope {
            if let Some(SpanData { owners, .. }) = span.extensions().get() {
                found.named = found.named.or_else(|| owners.named.clone());
                found.opener = found.opener.or_else(|| owners.opener.clone());
            }
        }
        found
    }

    pub fn of_current_span() -> Self {
        let of_span = |(id, subscriber): (&tracing::Id, &tracing::Dispatch)| {
            Some(Self::of_scope(subscriber.downcast_ref::<Registry>()?.span(id)?.scope()))
        };
        tracing::Span::current().with_subscriber(of_span).flatten().unwrap_or_default()
    }
}

/// The values of an event or a span, as text.
#[derive(Default)]
pub(super) struct Fields {
    message: String,
    others: String,
    scenario_id: Option<String>,
}

impl Fields {
    pub fn text(self) -> String {
        shorten((self.message + &self.others).trim(), MAX_LINE_LENGTH)
    }
}

impl Visit for Fields {
    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        if field.name() == SCENARIO_ID {
            // A string arrives in quotes, and a value given with `%` without them.
            let id = format!("{value:?}").replace('"', "");
            // The code under test may have a field of this name for ends of its own.
            if id.starts_with(&id_prefix()) {
                self.scenario_id = Some(id);
                return;
            }
        }
        match field.name() {
            "message" => write!(self.message, "{value:?}").unwrap_or_default(),
            "log.target" | "log.module_path" | "log.file" | "log.line" => {}
            name => write!(self.others, " {name}={value:?}").unwrap_or_default(),
        }
    }
}
