//! The stored counterexample of one trial, which the next run tries first.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde_json::{Map, Value, json};

use crate::atomic_file::write_atomically;
use crate::diagnostic::Problem;
use crate::plan::{Seed, slug};
use crate::property::prepared::{Call, PreparedProperty, Sample, Texts};

const FORMAT_VERSION: u64 = 1;

pub(crate) struct Record {
    id: String,
    path: PathBuf,
    /// The path under the package.
    pub(super) shown: String,
}

pub(super) struct Stored {
    pub seed: Seed,
    pub index: u64,
    pub sample: Sample,
}

pub(super) enum Found {
    Nothing,
    Current(Stored),
    /// It is of the scenario as it was before an edit.
    Stale,
    /// It must be left as it is.
    Unusable(String),
}

impl Record {
    pub fn of_trial(package: &Path, target: &str, trial: &str) -> Self {
        let id = format!("{target}::{trial}");
        let shown = format!(".gherkin-trials/failures/{}.json", slug(&id));
        Self { id, path: package.join(&shown), shown }
    }

    pub(super) fn read(&self, property: &PreparedProperty) -> Found {
        let text = match fs::read_to_string(&self.path) {
            Ok(text) => text,
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Found::Nothing;
            }
            Err(error) => return Found::Unusable(error.to_string()),
        };
        let record: Value = match serde_json::from_str(&text) {
            Ok(record) => record,
            Err(error) => return Found::Unusable(format!("it is not JSON: {error}")),
        };
        let incomplete = || Found::Unusable("a key is missing or has the wrong type".into());
        match (record["formatVersion"].as_u64(), record["bodyHash"].as_str()) {
            (Some(version), _) if version > FORMAT_VERSION => {
                Found::Unusable(format!("its format version, {version}, is of a newer release"))
            }
            (Some(FORMAT_VERSION), Some(hash)) if hash != property.body_hash() => Found::Stale,
            (Some(FORMAT_VERSION), Some(_)) => {
                decode(&record, property).map_or_else(incomplete, Found::Current)
            }
            _ => incomplete(),
        }
    }

    pub(super) fn write(
        &self,
        stored: &Stored,
        property: &PreparedProperty,
    ) -> Result<(), Problem> {
        let text = format!("{:#}\n", self.encode(stored, property));
        write_atomically(&self.path, text.as_bytes()).map_err(|error| self.cannot("write", &error))
    }

    pub(super) fn remove(&self) -> Result<(), Problem> {
        let removed = fs::remove_file(&self.path);
        removed.or_else(|error| {
            if error.kind() == ErrorKind::NotFound {
                Ok(())
            } else {
                Err(self.cannot("remove", &error))
            }
        })
    }

    fn cannot(&self, verb: &str, error: &std::io::Error) -> Problem {
        Problem::new(format!("cannot {verb} the failure record {}: {error}", self.shown))
            .help("make its folder writable, or pass `--no-replay`")
    }

    fn encode(
        &self,
        Stored { seed, index, sample }: &Stored,
        property: &PreparedProperty,
    ) -> Value {
        let by_name = |texts: &Texts| -> Map<_, _> {
            texts
                .iter()
                .map(|(column, text)| (property.columns[*column].name.clone(), json!(text)))
                .collect()
        };
        let labels =
            property.columns.iter().map(|column| (column.name.clone(), json!(column.label)));
        let mut record = json!({
            "formatVersion": FORMAT_VERSION,
            "scenarioId": self.id,
            "bodyHash": property.body_hash(),
            "seed": seed.to_string().parse::<Value>().unwrap_or_default(),
            "sampleIndex": index,
            "shrunkValues": by_name(&sample.values),
            "generatorLabels": labels.collect::<Map<_, _>>(),
            "timestamp": humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        });
        if property.has_commands() {
            let call =
                |call: &Call| json!({ "command": call.command, "values": by_name(&call.values) });
            record["sequences"] = sample
                .sequences
                .iter()
                .map(|calls| calls.iter().map(call).collect::<Value>())
                .collect();
        }
        record
    }
}

fn decode(record: &Value, property: &PreparedProperty) -> Option<Stored> {
    let texts = |by_name: &Value, columns: &[usize]| -> Option<Texts> {
        let text = |&column: &usize| {
            Some((column, by_name[&property.columns[column].name].as_str()?.to_owned()))
        };
        columns.iter().map(text).collect()
    };
    let sample = match &property.machine {
        None => {
            let all: Vec<_> = (0..property.columns.len()).collect();
            Sample { values: texts(&record["shrunkValues"], &all)?, sequences: Vec::new() }
        }
        Some(machine) => {
            let call = |call: &Value| {
                let command = usize::try_from(call["command"].as_u64()?).ok()?;
                Some(Call {
                    command,
                    values: texts(&call["values"], &machine.commands.get(command)?.columns)?,
                })
            };
            let sequences = record["sequences"].as_array()?.iter();
            Sample {
                values: texts(&record["shrunkValues"], &machine.setup_columns)?,
                sequences: sequences
                    .map(|calls| calls.as_array()?.iter().map(call).collect())
                    .collect::<Option<_>>()?,
            }
        }
    };
    Some(Stored {
        seed: record["seed"].to_string().parse().ok()?,
        index: record["sampleIndex"].as_u64()?,
        sample,
    })
}
