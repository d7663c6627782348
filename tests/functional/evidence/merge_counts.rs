//! What counts in a merge: every result, unless a retry replaces it.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::merge::{list, merge, process};
use super::with_evidence;
use crate::support::{Package, Ran, property};

const SHOP: &str = "@api\nScenario: Orders\n* it acts\n\
                    @api @ui\nScenario: Logs in\n* a step passes\n\
                    @ui\nScenario: Browses\n* a step passes\n";

/// Runs a command line such as `ACT=fail --tags @api`, in which variables come first.
fn run(package: &Package, line: &str) -> Ran {
    let words: Vec<_> = line.split_whitespace().collect();
    let first_option = words.iter().position(|word| word.starts_with('-')).unwrap_or(words.len());
    let (variables, arguments) = words.split_at(first_option);
    let variables = variables.iter().map(|variable| variable.split_once('=').unwrap());
    package.command(arguments).envs(variables).output().unwrap().into()
}

/// Runs each line as a shard, which writes `in/1.ndjson` and so on.
fn shards(lines: &[&str]) -> Package {
    let package = with_evidence(SHOP);
    for (line, number) in lines.iter().zip(1..) {
        run(&package, &format!("{line} --messages in/{number}.ndjson"));
    }
    package
}

#[test]
fn overlapping_shards_count_a_trial_once_by_its_worst() {
    let package = shards(&["ACT=fail --tags @api", "--tags @ui"]);
    merge(&package).fails().shows("2 passed; 1 failed; 0 ignored").shows("from: 1.ndjson (run at");
    let package = shards(&["ACT=fail", "ACT=skip"]);
    merge(&package).fails().shows("2 passed; 1 failed");
    run(&package, "--merge in --strict").fails().shows("broken on purpose");
    merge(&shards(&["ACT=skip", ""])).passes().shows("3 passed; 0 failed");
}

#[test]
fn a_later_pass_that_is_no_retry_leaves_the_failure_and_names_both_files() {
    let package = shards(&["GITHUB_RUN_ID=7 ACT=fail", "GITHUB_RUN_ID=7"]);
    let ran = merge(&package).fails().shows("a failure may be old").shows("2 passed; 1 failed");
    ran.shows("`x::Orders` failed in 1.ndjson").shows("passed in 2.ndjson");
    assert!(package.read("p.html").contains("a failure may be old"));
}

#[test]
fn a_shard_that_read_another_text_still_counts() {
    let package = shards(&["ACT=fail --tags @api"]);
    package.edit("features/x.feature", "Feature: X\n", "Feature: X\n\n\n");
    run(&package, "--tags @ui --messages in/2.ndjson");
    let ran = merge(&package).fails().shows("2 different texts of features/x.feature");
    ran.shows("one is in 1.ndjson").shows("one is in 2.ndjson").shows("2 passed; 1 failed");
    let page = package.read("p.html");
    assert!(["Orders", "Logs in", "Browses"].iter().all(|it| page.contains(&format!("</b>{it}"))));
}

#[test]
fn a_shard_that_blessed_its_counterexample_still_counts() {
    let small = property("@api @property", "* <n> is less than 6", "n: 0..=99");
    let package = with_evidence(&format!("{small}{SHOP}"));
    run(&package, "--tags @api --bless --messages in/1.ndjson").fails();
    run(&package, "--tags @ui --messages in/2.ndjson").passes();
    merge(&package).fails().shows("2 different texts").shows("3 passed; 1 failed");
}

#[test]
fn other_line_ends_are_no_other_text() {
    let package = shards(&["--tags @api"]);
    package.edit("features/x.feature", "\n", "\r\n");
    run(&package, "--tags @ui --messages in/2.ndjson");
    run(&package, "--merge in --strict").passes().shows("3 passed");
}

#[test]
fn scenarios_of_one_name_in_two_files_stay_apart() {
    let package = with_evidence(SHOP).file("more/x.feature", format!("Feature: Y\n{SHOP}"));
    run(&package, "ACT=fail --messages in/1.ndjson");
    run(&package, "--features more --messages in/2.ndjson");
    merge(&package).fails().shows("5 passed; 1 failed").shows("x::Orders [features/x.feature]");
}

#[test]
fn what_tags_left_out_of_every_shard_is_counted() {
    merge(&shards(&["--tags @ui"])).passes().shows("1 ignored, of which 1 left out by tags");
    merge(&shards(&["--tags @ui", "--tags @api"])).passes().lacks("left out");
}

#[test]
fn a_ci_systems_next_attempt_makes_a_failure_flaky() {
    for [first, second] in [
        ["GITHUB_RUN_ID=7 GITHUB_RUN_ATTEMPT=9", "GITHUB_RUN_ID=7 GITHUB_RUN_ATTEMPT=10"],
        [
            "CI_PIPELINE_ID=7 CI_JOB_NAME=a CI_JOB_ID=1",
            "CI_PIPELINE_ID=7 CI_JOB_NAME=a CI_JOB_ID=2",
        ],
        [
            "CIRCLE_WORKFLOW_WORKSPACE_ID=w CIRCLE_WORKFLOW_ID=w",
            "CIRCLE_WORKFLOW_WORKSPACE_ID=w CIRCLE_WORKFLOW_ID=a",
        ],
    ] {
        let package = shards(&[&format!("{first} ACT=fail"), second]);
        let ran = run(&package, &format!("{second} --merge in --strict")).passes();
        ran.shows("3 passed; 0 failed; 0 ignored; 1 flaky");
    }
}

#[test]
fn a_retry_replaces_only_what_it_tried_again() {
    let first = "GITHUB_RUN_ID=7 GITHUB_RUN_ATTEMPT=1 ACT=fail";
    let second = "GITHUB_RUN_ID=7 GITHUB_RUN_ATTEMPT=2";
    for lines in [
        &[first, &format!("{second} ACT=skip")][..],
        &[first, &format!("{second} --tags @ui")],
        &[first, &format!("{second} GITHUB_JOB=other")],
        &[first, &format!("{second} --meta browser=other")],
        // Two jobs of a matrix failed, and one was run again.
        &[first, first, second],
        &["CI_PIPELINE_ID=7 CI_JOB_ID=1 ACT=fail", "CI_PIPELINE_ID=7 CI_JOB_ID=2"],
    ] {
        merge(&shards(lines)).fails().shows("broken on purpose");
    }
    merge(&shards(&[first, first, second, second])).passes();
}

#[test]
fn nextests_next_attempt_does_not_replace_a_failure_with_a_skip() {
    let package = with_evidence(SHOP);
    for (attempt, act) in [("1", "fail"), ("2", "skip")] {
        process(&package, "run", attempt, "x::Orders").env("ACT", act).output().unwrap();
    }
    merge(&package).fails().shows("0 passed; 1 failed");
}

#[test]
fn an_error_at_start_up_goes_when_its_job_is_run_again() {
    let broken = "GITHUB_RUN_ID=7 GITHUB_RUN_ATTEMPT=1 SPECIMEN=mistakes --tags @api";
    let second = "GITHUB_RUN_ID=7 GITHUB_RUN_ATTEMPT=2";
    let package = shards(&[broken, &format!("{second} --tags @api")]);
    merge(&package).passes().shows("2.ndjson is a retry of 1.ndjson").shows("2 passed; 0 failed");
    merge(&shards(&[broken, &format!("{second} --tags @ui")])).fails().shows("[start-up]");
    let again = format!("{second} SPECIMEN=mistakes --tags @api");
    merge(&shards(&[broken, &again])).fails().shows("0 passed; 1 failed");
}

#[test]
fn only_the_merging_jobs_own_build_says_which_files_are_of_another() {
    let package = shards(&["GITHUB_RUN_ID=1 ACT=fail", "GITHUB_RUN_ID=2"]);
    let ran = run(&package, "GITHUB_RUN_ID=2 --merge in --strict").passes();
    ran.shows("left out 1.ndjson, since it is of the CI build 1, not 2");
    run(&package, "GITHUB_RUN_ID=1 --merge in").fails().shows("left out 2.ndjson");
    run(&package, "GITHUB_RUN_ID=3 --merge in").fails().shows("holds no run of this CI build");
    merge(&package).fails().shows("the files are of 2 CI builds");
}

#[test]
fn without_a_listing_it_cannot_be_known_that_every_shard_arrived() {
    let package = with_evidence(SHOP);
    process(&package, "run", "1", "x::Orders").output().unwrap();
    merge(&package).passes().shows("cannot know whether all of nextest's shards");
    run(&package, "--merge in --strict").fails();
    list(&package, "run", "");
    merge(&package).passes().lacks("cannot know").shows("only 1 of the 3 trials");
}

#[test]
fn a_failure_in_a_file_of_version_1_counts_beside_a_newer_file() {
    let package = with_evidence(SHOP);
    package.write("in/old.ndjson", include_str!("../../../fixtures/messages/v1.ndjson"));
    run(&package, "--messages in/new.ndjson").passes();
    merge(&package).fails().shows("; 2 failed").shows("from: old.ndjson");
}

#[test]
fn results_whose_meta_differs_stand_side_by_side() {
    let package = shards(&["ACT=fail --meta browser=firefox --meta os=linux"]);
    run(&package, "GHERKIN_META=browser=chromium,os=linux --messages in/2.ndjson");
    let ran = merge(&package).fails().shows("5 passed; 1 failed").lacks("warning");
    ran.shows("---- x::Orders [browser=firefox] ----");
    let page = package.read("p.html");
    assert!(page.contains("<dt>browser</dt><dd>chromium, firefox</dd>") && page.contains("<dt>os"));
    assert!(page.contains(r#"browser=chromium</th><th class="ui">browser=firefox</th>"#));
    // A merged file beside the files that it was made of adds nothing.
    fs::rename(package.path("m.ndjson"), package.path("in/merged.ndjson")).unwrap();
    merge(&package).fails().shows("5 passed; 1 failed");
}

#[test]
fn however_a_failing_run_is_cut_ordered_and_duplicated_the_merge_is_red() {
    let selection = "(--tags @api|--tags @ui|--skip Orders|--skip Browses|--exact x::Orders|)";
    let other = format!("(GITHUB_RUN_ID=7 )?(ACT=fail |ACT=skip |){selection}( --dry-run)?");
    let failing = "(GITHUB_RUN_ID=7 )?ACT=fail (--tags @api|--skip Browses|--exact x::Orders|)";
    let others = prop::collection::vec(prop::string::string_regex(&other).unwrap(), 1..5);
    let lines = (others, failing).prop_map(|(others, failing)| [others, vec![failing]].concat());
    // Each shard has its line, the names of its copies, and whether the feature is edited after it.
    let with_files = |lines: Vec<String>| {
        let shard = |line| (Just(line), prop::collection::vec("[a-c]/[a-z]", 1..3), any::<bool>());
        lines.into_iter().map(shard).collect::<Vec<_>>()
    };
    let config = Config { cases: 24, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::XorShift));
    let outcome = runner.run(&lines.prop_shuffle().prop_flat_map(with_files), |shards| {
        let package = with_evidence(SHOP);
        for (number, (line, copies, is_edited)) in shards.iter().enumerate() {
            run(&package, &format!("{line} --messages shard.ndjson"));
            for copy in copies {
                package.write(format!("in/{copy}{number}.ndjson"), package.read("shard.ndjson"));
            }
            if *is_edited {
                package.edit("features/x.feature", "Feature: X\n", "Feature: X\n# edited\n");
            }
        }
        run(&package, "GITHUB_RUN_ID=7 --merge in").fails().shows("; 1 failed");
        Ok(())
    });
    outcome.unwrap();
}
