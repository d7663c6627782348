//! What `--merge` needs and Cucumber's messages have no field for. It is a stored format.
//!
//! A record is the JSON body of an attachment of the test run, which Cucumber's tools pass over.
//! It holds result data as serde spells it, so a field added there needs `#[serde(default)]`, and
//! any other change a new version here. `fixtures/messages` has a stream of each version.

use std::collections::HashMap;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{RUN_ID, attachment};
use crate::result::{SuiteInfo, TrialInfo, TrialResult};
use crate::text::StableHash;

pub(super) const MEDIA_TYPE_OF_ANY_VERSION: &str = "application/x.gherkin-trials.";
pub(super) const MEDIA_TYPE: &str = "application/x.gherkin-trials.v1+json";

#[derive(Serialize, Deserialize)]
pub(super) enum MergeRecord {
    Run {
        suite: Box<SuiteInfo>,
        trials: usize,
    },
    Began {
        info: Box<TrialInfo>,
        start: SystemTime,
    },
    Ended {
        /// Its attachments are empty, since messages of their own hold their bytes.
        trial: Box<TrialResult>,
        /// For each of them in turn, the [`digest`] of that message's body.
        bodies: Vec<String>,
    },
}

impl MergeRecord {
    pub fn ended(trial: &TrialResult) -> Self {
        let (mut trial, mut bodies) = (Box::new(trial.clone()), Vec::new());
        for attachment in trial.steps_mut().flat_map(|step| &mut step.attachments) {
            let (encoding, body) = attachment::encode(attachment);
            bodies.push(digest(encoding, &body));
            attachment.bytes = Vec::new();
        }
        Self::Ended { trial, bodies }
    }

    pub fn message(&self) -> Value {
        // Only a time before 1970 cannot be written, and an empty record is an error when read.
        let body = serde_json::to_string(self).unwrap_or_default();
        attachment::message(MEDIA_TYPE, ("IDENTITY", body), &json!({ "testRunStartedId": RUN_ID }))
    }
}

pub(super) fn digest(encoding: &str, body: &str) -> String {
    StableHash::of([encoding, body]).hex()
}

/// Gives the attachments of a record's trial their bytes back.
pub(super) fn refill(
    trial: &mut TrialResult,
    bodies: &[String],
    attached: &HashMap<String, Vec<u8>>,
) -> Option<()> {
    let mut bodies = bodies.iter();
    for attachment in trial.steps_mut().flat_map(|step| &mut step.attachments) {
        attachment.bytes.clone_from(attached.get(bodies.next()?)?);
    }
    Some(())
}
