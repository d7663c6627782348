//! Cucumber's compatibility kit: our messages for its samples, against its own.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Stream;
use crate::support::{Package, ROOT};

const TIMES: [&str; 2] = ["timestamp", "duration"];
const PLACES: [&str; 3] = ["uri", "sourceReference", "stackTrace"];
/// Who wrote the stream, and code and messages in its language.
const OF_THE_LANGUAGE: [&str; 3] = ["meta", "snippets", "message"];

fn kit() -> PathBuf {
    Path::new(ROOT).join("../shared/conformance/compatibility-kit")
}

fn package(sample: &str) -> Package {
    let package = Package::empty().env("SPECIMEN", &format!("kit {sample}"));
    for entry in fs::read_dir(kit().join(sample)).unwrap().map(Result::unwrap) {
        let bytes = fs::read(entry.path()).unwrap();
        package.write(Path::new("features").join(entry.file_name()), bytes);
    }
    package
}

fn official(sample: &str) -> Stream {
    stream_at(&kit().join(format!("{sample}/{sample}.ndjson")))
}

/// The kit's failures have the names of JavaScript's classes, which a panic does not have.
fn stream_at(path: &Path) -> Stream {
    let text = fs::read_to_string(path).unwrap_or_default();
    Stream::parse(&text.replace(r#""type":"AssertionError""#, r#""type":"Error""#))
}

fn first_difference(sample: &str) -> Option<(Value, Value)> {
    let package = package(sample);
    package.run(&["--messages", "m.ndjson"]);
    let ours = stream_at(&package.path("m.ndjson"));
    let ignored = [&TIMES[..], &PLACES, &OF_THE_LANGUAGE].concat();
    let [ours, theirs] = [ours, official(sample)].map(|stream| stream.comparable(&ignored));
    let at = |all: &[Value], index: usize| all.get(index).cloned().unwrap_or_default();
    let mut pairs = (0..ours.len().max(theirs.len())).map(|it| (at(&ours, it), at(&theirs, it)));
    pairs.find(|(ours, theirs)| ours != theirs)
}

#[test]
#[ignore = "needs the Cucumber project's test data in ../shared"]
fn the_samples_that_differ_are_those_that_the_manual_explains() {
    let manual = fs::read_to_string(Path::new(ROOT).join("docs/reference.md")).unwrap();
    let (_, explained) = manual.split_once("| samples that differ |").unwrap();
    let explained = explained.split("\n\n").next().unwrap();
    let folders = fs::read_dir(kit()).unwrap().map(|entry| entry.unwrap().path());
    let (mut equal, mut all, mut mistakes) = (0, 0, String::new());
    for folder in folders.filter(|path| path.is_dir()) {
        let sample = folder.file_name().unwrap().to_str().unwrap();
        let difference = first_difference(sample);
        (equal, all) = (equal + usize::from(difference.is_none()), all + 1);
        match (difference, explained.contains(&format!("`{sample}`"))) {
            (Some((ours, theirs)), false) => mistakes += &format!("{sample}:\n{ours}\n{theirs}\n"),
            (None, true) => mistakes += &format!("{sample} does not differ\n"),
            _ => {}
        }
    }
    assert!(mistakes.is_empty(), "{mistakes}");
    assert!(manual.contains(&format!("{equal} of its {all} samples")), "{equal} of {all}");
}

#[test]
#[ignore = "needs the Cucumber project's test data in ../shared"]
fn retries_by_tag_give_the_attempts_of_the_kits_option() {
    let package = package("retry");
    package.edit("features/retry.feature", "Feature:", "@retry(3)\nFeature:");
    let attempts = |mut stream: Stream| {
        let kinds = ["testCaseStarted", "testStepStarted", "testStepFinished", "testCaseFinished"];
        stream.0.retain(|envelope| kinds.iter().any(|kind| envelope.get(kind).is_some()));
        stream.comparable(&[&TIMES[..], &PLACES, &OF_THE_LANGUAGE].concat())
    };
    package.run(&["--messages", "m.ndjson"]);
    assert_eq!(attempts(stream_at(&package.path("m.ndjson"))), attempts(official("retry")));
}
