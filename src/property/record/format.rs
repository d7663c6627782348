//! A failure record as it is on disk.
//!
//! Format 1 holds each value as text. Format 2 adds values that come from pools, and format 3 columns
//! that are built on those. A record has the oldest format that can hold its sample.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::owner::Owner;
use crate::plan::{Case, Seed, texts_of};
use crate::property::columns::stated;
use crate::property::commands::Machine;
use crate::property::prepared::PreparedProperty;
use crate::result::shown_value;
use crate::run::Pick;
use crate::sample::{Codec, Purpose, Sample, Space, Stored, StoredRow, Value};
use crate::text::StableHash;

const NEWEST_FORMAT: u64 = 3;

/// The label of each column's generator, by the name of the column.
pub(super) type Labels = BTreeMap<String, String>;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Record {
    format_version: u64,
    #[serde(flatten)]
    pub owner: Owner,
    pub body_hash: String,
    seed: serde_json::Number,
    sample_index: u64,
    shrunk_values: StoredRow,
    pub generator_labels: Labels,
    /// With `@commands`, these are the serial commands, and then each thread's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    sequences: Vec<Vec<Call>>,
    /// These are the choices behind values that cannot be parsed back from text. Shrinking needs
    /// them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    choices: Option<StoredRow>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    ends_process: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    may_shrink_further: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    timeout_seconds: Option<u32>,
    #[serde(default)]
    timestamp: String,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Call {
    command: usize,
    values: StoredRow,
}

/// Holds a failing sample, with the seed and the index at which it was found.
#[derive(Clone)]
pub(crate) struct Find {
    pub sample: Sample,
    pub seed: Seed,
    pub index: u64,
    /// It aborted or hung the process, so its values are shown before it runs again.
    pub ends_process: bool,
    /// Shrinking has run to its end.
    pub is_minimal: bool,
    /// If the sample hung, this is its time limit in a scenario that has no timeout.
    pub timeout: Option<Duration>,
}

impl Find {
    /// Makes the find of a sample that failed in the ordinary way, and is not shrunk yet.
    pub fn new(sample: Sample, seed: Seed, index: u64) -> Self {
        Self { sample, seed, index, ends_process: false, is_minimal: false, timeout: None }
    }

    /// Makes the find of a sample that ended the process, or is about to be run in case it does.
    pub fn of_crash(sample: Sample, seed: Seed, index: u64) -> Self {
        Self { ends_process: true, ..Self::new(sample, seed, index) }
    }

    /// Says whether it can be shrunk and varied. Values that are stored only as text cannot.
    pub fn is_editable(&self, space: &Space) -> bool {
        space.fit(&mut self.sample.clone())
    }
}

impl Record {
    pub fn parse(text: &str) -> Result<Self, String> {
        let json: serde_json::Value = text.parse().map_err(|it| format!("it is not JSON: {it}"))?;
        match json["formatVersion"].as_u64() {
            Some(1..=NEWEST_FORMAT) => Self::deserialize(json).map_err(|error| error.to_string()),
            Some(version @ 1..) => {
                Err(format!("its format version, {version}, is of a newer release"))
            }
            _ => Err("it has no format version".into()),
        }
    }

    pub fn new(find: &Find, property: &PreparedProperty, owner: Owner) -> Self {
        let (shrunk_values, sequences) = texts(&find.sample, property);
        let of_commands = sequences.iter().flatten().flat_map(|call| call.values.values());
        let format_version = of_commands.map(oldest_format_for).max().unwrap_or(1);
        let labels = property.columns.iter().map(|it| (it.field.name.clone(), it.label.clone()));
        let generator_labels = labels.collect();
        let mut record = Self {
            format_version,
            owner,
            body_hash: body_hash(&property.case, &generator_labels),
            seed: find.seed.to_string().parse().unwrap_or(0.into()),
            sample_index: find.index,
            shrunk_values,
            generator_labels,
            sequences,
            choices: None,
            ends_process: find.ends_process,
            may_shrink_further: !find.is_minimal,
            timeout_seconds: find.timeout.map(|timeout| timeout.as_secs() as u32),
            timestamp: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        };
        if record.editable_sample(property).is_none() && find.is_editable(&property.space) {
            record.choices = Some(property.exact_codec().encode(&find.sample));
        }
        record
    }

    /// Says whether `case` has the steps and the header that it was stored for.
    pub fn is_of_body(&self, case: &Case) -> bool {
        self.body_hash == body_hash(case, &self.generator_labels)
    }

    /// Returns the stored sample for `property`, or the reason why it no longer fits.
    pub fn find(&self, property: &PreparedProperty) -> Result<Find, String> {
        for column in &property.columns {
            let label = self.generator_labels.get(&column.field.name).map(|it| squeezed(it));
            if label != Some(squeezed(&column.label)) {
                return Err(format!(
                    "the column `{}` has another generator now",
                    column.field.name
                ));
            }
        }
        // No run has had so many samples, and counting on from there could overflow.
        if self.sample_index > i64::MAX as u64 {
            return Err("its `sampleIndex` is out of range".into());
        }
        let malformed = "a value is missing or malformed";
        let as_text = || self.sample(property, Purpose::Record);
        let sample = self.editable_sample(property).or_else(as_text).ok_or(malformed)?;
        let seed = self.seed.to_string().parse().map_err(|_| malformed)?;
        let timeout = self.timeout_seconds.map(|seconds| Duration::from_secs(seconds.into()));
        Ok(Find {
            sample,
            seed,
            index: self.sample_index,
            ends_process: self.ends_process,
            is_minimal: !self.may_shrink_further,
            timeout,
        })
    }

    /// Returns a sample of the generators as they are now that gives the steps the stored texts.
    fn editable_sample(&self, property: &PreparedProperty) -> Option<Sample> {
        let mut sample = match &self.choices {
            Some(choices) => property.exact_codec().decode(choices)?,
            None => self.sample(property, Purpose::Corpus)?,
        };
        let is_as_stored = property.space.fit(&mut sample) && {
            let (values, sequences) = texts(&sample, property);
            values == self.shrunk_values && sequences == self.sequences
        };
        is_as_stored.then_some(sample)
    }

    /// With `Purpose::Record` the values stay texts, and otherwise the generators read them.
    fn sample(&self, property: &PreparedProperty, purpose: Purpose) -> Option<Sample> {
        let mut codec = Codec::new(&property.space, purpose);
        let mut row = codec.decode_row(property.outer_fields(), &self.shrunk_values)?;
        for calls in &self.sequences {
            let call = |Call { command, values: cells }: &Call| {
                let fields = &property.machine.as_ref()?.commands.get(*command)?.fields;
                Some(Value::Variant(*command, codec.decode_row(fields, cells)?))
            };
            row.push(Value::List(calls.iter().map(call).collect::<Option<_>>()?));
        }
        (row.len() == property.space.fields().len()).then(|| Sample::of(row))
    }

    /// Returns its values on one line, which needs no scenario.
    pub fn summary(&self) -> String {
        let named = |cells: &StoredRow| -> Vec<_> {
            let shown = |cell: &Stored| match cell {
                Stored::Text(text) => shown_value(text),
                _ => "(from a pool)".into(),
            };
            cells.iter().map(|(name, cell)| format!("{name}={}", shown(cell))).collect()
        };
        let calls = self.sequences.iter().flatten().map(|Call { command, values }| {
            format!("command {}({})", command + 1, named(values).join(", "))
        });
        named(&self.shrunk_values).into_iter().chain(calls).collect::<Vec<_>>().join(", ")
    }
}

/// Returns the texts of the columns that are drawn once, and those of each sequence of commands.
fn texts(sample: &Sample, property: &PreparedProperty) -> (StoredRow, Vec<Vec<Call>>) {
    let codec = Codec::new(&property.space, Purpose::Record);
    let fields = property.outer_fields();
    let values = sample.values();
    let mut sequences: Vec<Vec<_>> = Vec::new();
    if let Some(machine) = &property.machine {
        let call = |(command, values): (usize, _)| Call {
            command,
            values: codec.encode_row(&machine.commands[command].fields, values),
        };
        let calls = |sequence| Machine::calls(sequence).into_iter().map(call).collect();
        sequences.extend(values[fields.len()..].iter().map(calls));
    }
    (codec.encode_row(fields, values), sequences)
}

fn squeezed(label: &str) -> String {
    label.split_whitespace().collect()
}

fn oldest_format_for(cell: &Stored) -> u64 {
    match cell {
        Stored::Written(written) if written.picks.iter().any(Pick::repeats_a_column) => 3,
        Stored::Written(_) => 2,
        _ => 1,
    }
}

/// Returns a hash that changes with the steps and the generators, but not with comments, spacing or
/// line numbers.
///
/// `labels` name the generators that the header does not state. Stored records hold the hash, so
/// it must never be computed differently.
pub(super) fn body_hash(case: &Case, labels: &Labels) -> String {
    let mut parts = Vec::new();
    for planned in case.steps() {
        let step = &planned.step;
        parts.push(format!("{} {}", step.spelling.trim_end(), step.table.len()));
        parts.extend(texts_of(step).cloned());
    }
    let column = |(column, name): (usize, &String)| {
        let label = stated(case, column).or(labels.get(name).map(String::as_str));
        format!("{name}:{}", squeezed(label.unwrap_or_default()))
    };
    let mut columns: Vec<_> = case.columns.iter().enumerate().map(column).collect();
    columns.sort();
    parts.extend(columns);
    let commands = (*case.directives).as_ref().ok().and_then(|directives| directives.commands);
    let threads = commands.map(|commands| if commands.threads > 1 { commands.threads } else { 0 });
    parts.extend(threads.map(|threads| format!("commands {threads}")));
    StableHash::of(parts).hex()
}
