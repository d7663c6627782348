//! What users stored stays: records, corpora and feature files.

use std::fs;

use super::package;
use crate::support::{Package, Ran, property};

const FEATURE: &str = "features/x.feature";
const REFUSED: &str = "* <n> is refused from 500 on";

fn recorded() -> Package {
    let package = package("@property", REFUSED, "n: 0..=1000");
    package.run(&[]).fails();
    package
}

fn edit_record(package: &Package, old: &str, new: &str) {
    let [record] = package.records().try_into().unwrap();
    package.edit(record, old, new);
}

fn with_targets(package: &Package, names: &[&str]) {
    let target = |name: &&str| format!("[[test]]\nname = '{name}'\nharness = false\n");
    package.write("Cargo.toml", names.iter().map(target).collect::<String>());
}

#[test]
fn a_record_that_is_now_discarded_is_kept() {
    let package = recorded().env("DISCARD", "1");
    package.run(&[]).passes().shows("`assume` now discards n=500").lacks("now passes");
    assert_eq!(package.records().len(), 1);
}

#[test]
fn a_record_follows_a_renamed_target_and_leaves_another_targets_alone() {
    let package = recorded();
    edit_record(&package, "specimen::", "earlier::");
    with_targets(&package, &["specimen"]);
    package.run(&[]).fails().shows("[replayed from");
    let package = package.env("MENDED", "1");
    with_targets(&package, &["specimen", "earlier"]);
    package.run(&["--strict"]).passes().lacks("dropped");
    fs::remove_file(package.path("Cargo.toml")).unwrap();
    package.run(&["--strict"]).passes().lacks("dropped");
    with_targets(&package, &["specimen"]);
    package.run(&[]).passes().shows("which now passes");
}

#[test]
fn a_title_that_looks_like_a_part_of_a_trials_name_keeps_its_record() {
    let outline = property("@property", REFUSED, "n: 0..=1000");
    let package = Package::with(&outline.replace(": P", ": P [run 2] [property] (3)"));
    let package = package.env("SPECIMEN", "findings");
    package.run(&[]).fails();
    package.run(&[]).fails().shows("[replayed from");
    package.edit(FEATURE, "from 500", "from 5000");
    package.run(&[]).passes().shows("fits no trial");
}

#[test]
fn a_record_with_an_absurd_index_is_a_warning() {
    let package = recorded();
    edit_record(&package, "\"sampleIndex\":", &format!("\"sampleIndex\": {}, \"was\":", u64::MAX));
    package.run(&[]).fails().shows("`sampleIndex` is out of range").lacks("overflow");
}

#[test]
fn a_corpus_whose_trial_has_a_new_title_is_named_with_its_mend() {
    let package = package("@property", "* I see <n>", "n: u64");
    let entry = r#"{"version":1,"values":{"n":"987654321987"}}"#;
    package.write(".gherkin-trials/corpus/specimen-x-old-property-1/a.json", entry);
    let ran = package.run(&[]).passes().shows("specimen-x-old-property-1 belongs to no trial");
    let (_, name) =
        ran.all().split_once("rename it to ").map(|(a, b)| (a.len(), b.to_owned())).unwrap();
    let corpus = package.path(".gherkin-trials/corpus");
    let name = name.lines().next().unwrap();
    fs::rename(corpus.join("specimen-x-old-property-1"), corpus.join(name)).unwrap();
    assert!(package.run(&["--strict"]).passes().said().contains(&"987654321987"));
}

#[test]
fn any_number_of_workers_draws_the_same_samples_from_a_corpus() {
    let package = package("@property(workers=1)", "* I see <n>", "n: u64");
    let folder = ".gherkin-trials/corpus/specimen-x-p-property-c6d101f755fa84d7";
    for number in 0..50 {
        let entry = format!(r#"{{"version":1,"values":{{"n":"98765432{number:02}"}}}}"#);
        package.write(format!("{folder}/{number}.json"), entry);
    }
    let samples = |seed: u32| {
        let ran = package.run(&[&format!("--seed={seed}")]).passes().shows("said: 98765432");
        let mut said: Vec<_> = ran.said().into_iter().map(String::from).collect();
        said.sort();
        said
    };
    let of_one: Vec<_> = (1..=5).map(samples).collect();
    package.edit(FEATURE, "workers=1", "workers=16");
    assert_eq!(Vec::from_iter((1..=5).map(samples)), of_one);
}

#[test]
fn no_scenario_is_blessed_where_it_would_inherit_the_propertys_tags() {
    let text = "@property @commands\nFeature: X\nScenario: S\nWhen I take at most 2 steps\n";
    let package = Package::empty().file(FEATURE, text);
    package.run(&["--bless"]).fails().shows("would inherit `@property`");
    assert_eq!(package.read(FEATURE), text);
}

#[test]
fn a_protected_file_is_not_blessed() {
    let package = recorded();
    let before = package.read(FEATURE);
    #[cfg(unix)]
    {
        fs::hard_link(package.path(FEATURE), package.path("link")).unwrap();
        package.run(&["--bless"]).fails().shows("another hard link");
        fs::remove_file(package.path("link")).unwrap();
    }
    let mut permissions = fs::metadata(package.path(FEATURE)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(package.path(FEATURE), permissions).unwrap();
    package.run(&["--bless"]).fails().shows("the file is read-only");
    assert_eq!(package.read(FEATURE), before);
}

#[test]
fn processes_with_different_temporary_folders_lose_no_blessed_row() {
    let outline = |number: usize| {
        let steps = format!("* <n> is refused from {} on", 500 + number);
        property("@property", &steps, "n: 0..=1000").replace(": P", &format!(": P{number}"))
    };
    let package =
        Package::with(&(0..10).map(outline).collect::<String>()).env("SPECIMEN", "findings");
    let start = |number| {
        let own = package.path(format!("tmp{number}"));
        fs::create_dir(&own).unwrap();
        let mut command = package.command(&["--bless", &format!("P{number} [property]")]);
        command.env("TMPDIR", own);
        std::thread::spawn(move || Ran::from(command.output().unwrap()))
    };
    for run in Vec::from_iter((0..10).map(start)) {
        run.join().unwrap().fails().shows("It is kept as a regression");
    }
    assert_eq!(package.list(&[]).len(), 20);
    assert_eq!(package.files_in("features").len(), 1);
}
