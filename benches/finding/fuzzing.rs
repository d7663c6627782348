//! Sampling beside `--fuzz`: on needles, and on the coverage of a real parser.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;
use walkdir::WalkDir;

#[path = "../../tests/functional/needles.rs"]
mod needles;

use needles::Needles;

const SEEDS: u32 = 10;
const SAMPLES: &str = "--samples=20000";
const TIME: Duration = Duration::from_secs(20);
const PARSER: (&str, &str) = ("roxmltree", "0.21.3");

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
}

fn number_after(label: &str, text: &str) -> Option<u64> {
    let (_, rest) = text.rsplit_once(label)?;
    rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

pub fn needles() {
    let package = Needles::new("needles");
    let fuzz = format!("--fuzz={TIME:?}");
    let listed = output(&mut package.test(&["--list", "--format=terse"]));
    println!("| needle | sampling finds, of {SEEDS} | `{fuzz}` finds | its median runs |");
    println!("|---|---|---|---|");
    for name in listed.lines().filter_map(|line| line.strip_suffix(": test")) {
        let runs_to_find = |way: &str| {
            let run = |seed| {
                fs::remove_dir_all(package.path(".gherkin-trials")).ok();
                let seed = format!("--seed={seed}");
                let text = output(&mut package.test(&["--exact", name, &seed, way]));
                let runs = number_after("Falsified after ", &text);
                assert!(runs.is_some() || text.contains("1 passed"), "{text}");
                runs
            };
            (1..=SEEDS).filter_map(run).collect::<Vec<_>>()
        };
        let (sampled, mut fuzzed) = (runs_to_find(SAMPLES), runs_to_find(&fuzz));
        fuzzed.sort_unstable();
        let median = fuzzed.get(fuzzed.len() / 2).map_or_else(String::new, u64::to_string);
        let name = name.trim_start_matches("needles::").trim_end_matches(" [property]");
        println!("| {name} | {} | {} | {median} |", sampled.len(), fuzzed.len());
    }
}

/// The edges that the inputs of each way take, counted by one instrumented binary.
pub fn parser() {
    let package = parser_package();
    let fuzzed = output(&mut package.test(&["--seed=1", &format!("--fuzz={TIME:?}")]));
    let runs = number_after("s: ", fuzzed.rsplit_once(" runs, ").expect(&fuzzed).0).unwrap();
    let corpus = WalkDir::new(package.path(".gherkin-trials/corpus")).into_iter().flatten();
    let entries =
        corpus.filter_map(|file| serde_json::from_slice(&fs::read(file.path()).ok()?).ok());
    let texts: Vec<Value> = entries.map(|entry: Value| entry["values"]["text"].clone()).collect();
    fs::remove_dir_all(package.path(".gherkin-trials")).unwrap();
    package.write("inputs.json", &Value::from(texts).to_string());

    // The ordinary binary sets the number of samples, since it is the quicker.
    let started = Instant::now();
    output(&mut package.test(&["--seed=1", SAMPLES]));
    let rate = number_after("=", SAMPLES).unwrap() as f64 / started.elapsed().as_secs_f64();
    let samples = (rate * TIME.as_secs_f64()) as u64;
    let copy = newest_instrumented_copy();
    let edges = |measured: &str, samples: u64| {
        let mut copy = Command::new(&copy);
        copy.args(["--seed=1", &format!("--samples={samples}")]).current_dir(package.path(""));
        let text =
            output(copy.env("CARGO_MANIFEST_DIR", package.path("")).env("MEASURED", measured));
        number_after("edges: ", &text).expect(&text)
    };
    println!("\n| {} {}, {TIME:?} | runs | edges |\n|---|---|---|", PARSER.0, PARSER.1);
    println!("| sampling | {samples} | {} |", edges("samples", samples));
    println!("| `--fuzz` | {runs} | {} |", edges("inputs.json", 1));
}

/// The copy lies beside the ordinary binary, and the search has built it after that.
fn newest_instrumented_copy() -> PathBuf {
    let files = WalkDir::new(Needles::target_folder().join("debug/deps"));
    let files = files.into_iter().flatten().map(|file| file.into_path());
    let is_copy =
        |path: &PathBuf| path.extension().is_none() && path.to_string_lossy().contains("/bdd-");
    files.filter(is_copy).max_by_key(|path| path.metadata().unwrap().modified().unwrap()).unwrap()
}

/// The parser is copied in, since only a workspace's own code is instrumented.
fn parser_package() -> Needles {
    let (package, (name, version)) = (Needles::new("parser"), PARSER);
    let manifest = fs::read_to_string(package.path("Cargo.toml")).unwrap();
    package.write("Cargo.toml", &format!("{manifest}{name} = '={version}'\n"));
    let metadata = package.cargo().args(["metadata", "--format-version=1"]).output().unwrap();
    let metadata: Value = serde_json::from_slice(&metadata.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let found = packages.iter().find(|it| it["name"] == name && it["version"] == version).unwrap();
    let source = PathBuf::from(found["manifest_path"].as_str().unwrap()).with_file_name("");
    for file in WalkDir::new(&source).into_iter().flatten().filter(|it| it.file_type().is_file()) {
        let copy = package.path(name).join(file.path().strip_prefix(&source).unwrap());
        fs::create_dir_all(copy.parent().unwrap())
            .and_then(|()| fs::copy(file.path(), copy))
            .unwrap();
    }
    let coverage = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/coverage");
    let paths = format!(
        "serde_json = '1'\n{name}.path = '{name}'\ngherkin-trials-coverage.path = {coverage:?}\n"
    );
    package.write("Cargo.toml", &(manifest + &paths));
    package.write("src/lib.rs", "");
    package.write("tests/bdd.rs", include_str!("../../fixtures/needles/parser.rs"));
    package
        .write("features/needles.feature", include_str!("../../fixtures/needles/parser.feature"));
    package
}
