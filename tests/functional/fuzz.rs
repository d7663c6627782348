//! `--fuzz`, and the corpus that it leaves.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use crate::needles::Needles;
use crate::support::{Package, ROOT, Ran, property, stop_ignoring_signals};

const KEY: &str = "11779659895722921";

fn run(package: &Needles, arguments: &[&str]) -> Ran {
    package.test(arguments).output().unwrap().into()
}

fn with_feature(name: &str, body: &str) -> Needles {
    let package = Needles::new(name);
    package.write("features/needles.feature", &format!("Feature: X\n{body}"));
    package
}

fn number_after(label: &str, text: &str) -> u64 {
    let (_, rest) = text.rsplit_once(label).expect(text);
    rest.split(|c: char| !c.is_ascii_digit()).next().unwrap().parse().unwrap()
}

#[test]
fn a_search_that_cannot_happen_fails_and_says_why() {
    let package = || Package::with_property("@property", "* the byte <a>", "a: u8");
    let without = match (cfg!(feature = "fuzz"), cfg!(target_os = "linux")) {
        (_, false) => "only on Linux",
        (false, true) => "needs the cargo feature `fuzz`",
        (true, true) => "the cargo that started the tests",
    };
    package().run(&["--fuzz", "1s"]).fails().shows(without).lacks("said:");
    package().env("GHERKIN_FUZZ", "1s").env("NEXTEST", "1").run(&[]).fails().shows("nextest");
    package().run(&["--fuzz", "0s"]).fails().shows("cannot use `--fuzz`");
    for other in ["--list", "--dry-run", "--steps"] {
        package().run(&["--fuzz=1s", other]).fails().shows("would search nothing");
    }
    if cfg!(all(feature = "fuzz", target_os = "linux")) {
        package().run(&["--fuzz=1s", "no such name"]).fails().shows("no property to search");
        package().run(&["--fuzz=1s", "--tags=@other"]).fails().shows("no property to search");
        Package::numbered(1).run(&["--fuzz=1s"]).fails().shows("no property to search");
    }
}

#[test]
fn an_ordinary_run_draws_from_a_corpus_of_format_1_and_skips_what_does_not_fit() {
    let package = Package::empty();
    let fixture = format!("{ROOT}/fixtures/corpus/v1");
    for entry in walkdir::WalkDir::new(&fixture).into_iter().map(Result::unwrap) {
        if let (true, Ok(path)) = (entry.file_type().is_file(), entry.path().strip_prefix(&fixture))
        {
            package.write(path, fs::read(entry.path()).unwrap());
        }
    }
    let ran = package.run(&["--seed=1"]).passes();
    for expected in package.read("expected.txt").lines() {
        assert!(ran.said().contains(&expected), "`{expected}` was not drawn: {}", ran.stderr);
    }
    ran.lacks("unfit").lacks("warning");
}

#[test]
#[ignore = "builds a package outside the checkout"]
fn a_needle_is_found_shrunk_stored_and_replayed_by_an_ordinary_run() {
    let package = Needles::new("found");
    // Both link the instrumented library, and no fuzzer.
    package.write("src/main.rs", "fn main() { assert!(!needles::grants_access(\"a=b\")) }");
    package.write("build.rs", r#"fn main() { println!("cargo::rerun-if-changed=build.rs") }"#);
    run(&package, &["computed", "--seed=1"]).passes();
    let found = run(&package, &["computed", "--seed=1", "--fuzz", "10m", "--junit=r.xml"]).fails();
    let compiled = found.stderr.lines().filter_map(|line| line.trim().strip_prefix("Compiling "));
    for name in compiled.filter_map(|line| line.split(' ').next()) {
        assert!(["found", "gherkin-trials", "gherkin-trials-coverage"].contains(&name), "{name}");
    }
    let found = found.shows("Compiling found").shows("# needs its record");
    assert_eq!(found.minimal(), [KEY]);
    assert!(fs::read_to_string(package.path("r.xml")).unwrap().contains("<failure"));
    run(&package, &["computed"]).fails().shows("replayed").shows(KEY).lacks("Compiling");
    let found = run(&package, &["nested", "--seed=1", "--fuzz", "10m", "--bless"]).fails();
    found.shows("([{66023}])");
    assert!(
        fs::read_to_string(package.path("features/needles.feature")).unwrap().contains("66023")
    );
}

#[test]
#[ignore = "builds a package outside the checkout"]
fn comparisons_are_seen_at_the_end_of_a_loop_and_inside_a_library() {
    let package = Needles::new("seen");
    let find = |name| run(&package, &[name, "--seed=1", "--fuzz=10m"]).fails();
    assert_eq!(find("bytes in a loop").minimal(), ["[171,230,189,236,253,255,247,184]"]);
    find("two settings").shows("order=strict").shows("slots=");
}

#[test]
#[ignore = "builds a package outside the checkout"]
fn a_sample_that_ends_or_hangs_the_process_is_a_find() {
    let outline = |fault: &str| {
        let steps = format!("Then the master key <key> makes it {fault}\nAnd <other> is labelled");
        property("@property(seed=1)", &steps, "key: u64 | other: 5..=999")
            .replace(": P", &format!(": {fault}"))
    };
    let package = with_feature("crashes", &["abort", "exit", "hang", "free"].map(outline).concat());
    let minimal = format!("With key={KEY}, other=5\n");
    run(&package, &["abort", "--fuzz=10m"])
        .fails()
        .shows("SIGABRT")
        .shows("last words")
        .shows(&minimal);
    run(&package, &["abort", "--fuzz=10m"]).fails().shows("replayed").shows(&minimal);
    run(&package, &["abort"]).fails().shows(KEY);
    if cfg!(target_env = "gnu") {
        run(&package, &["free", "--fuzz=10m", "--no-replay"])
            .fails()
            .shows("SIGABRT")
            .lacks("hung");
    }
    run(&package, &["exit", "--fuzz=10m"]).fails().shows("process::exit(0)").shows(&minimal);
    run(&package, &["hang", "--fuzz=10m"]).fails().shows("hung for 10s").shows(KEY);
    run(&package, &["hang"]).fails().shows("timed out after 10s").shows(KEY);
    assert_eq!(fs::read_dir(package.path(".gherkin-trials/failures")).unwrap().count(), 3);
}

#[test]
#[ignore = "builds a package outside the checkout"]
fn a_search_shares_its_time_ends_on_ctrl_c_and_is_resumed() {
    let labelled = property("@property(seed=1)", "Then <key> is labelled", "key: u64");
    let plain = "Scenario: Plain\nThen 1 is labelled\n";
    let package =
        with_feature("resumed", &[&labelled, &labelled.replace(": P", ": Q"), plain].concat());
    run(&package, &["::P ["]).passes().lacks("master");
    let shared = run(&package, &["--fuzz=2s", "--test-threads=2"]).passes().shows("fuzzing for 1s");
    shared.shows("2 passed; 0 failed; 0 ignored; 0 measured; 1 filtered out").shows("last gain");
    fs::remove_dir_all(package.path(".gherkin-trials")).unwrap();

    stop_ignoring_signals();
    let mut command = package.test(&["::P [", "--fuzz=10m"]);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut cargo = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stderr = BufReader::new(cargo.stderr.take().unwrap());
    let lines = stderr.by_ref().lines().map(Result::unwrap);
    let mut progress = lines.filter(|line| line.contains(" runs, "));
    assert!(progress.any(|line| number_after("s: ", &line) > 5_000));
    let group = format!("kill -INT -{}", cargo.id());
    assert!(Command::new("sh").args(["-c", &group]).status().unwrap().success());
    let mut rest = String::new();
    stderr.read_to_string(&mut rest).unwrap();
    assert!(rest.contains("received SIGINT") && !cargo.wait().unwrap().success(), "{rest}");
    assert!(!package.path(".gherkin-trials/failures").exists());

    run(&package, &["::P [", "--samples=2000"]).passes().shows("master");
    let corpus = fs::read_dir(package.path(".gherkin-trials/corpus")).unwrap().next().unwrap();
    let corpus = corpus.unwrap().path();
    let unfit = r#"{"version":1,"values":{"key":"-1"}}"#;
    (0..1100).for_each(|number| fs::write(corpus.join(format!("{number}.json")), unfit).unwrap());
    run(&package, &["::P [", "--fuzz=1s"]).passes();
    assert_eq!(fs::read_dir(&corpus).unwrap().count(), 1000);
}

#[test]
#[ignore = "builds a package outside the checkout"]
fn a_search_runs_under_an_alias_and_a_wrapped_cargo_and_names_what_it_covered_least() {
    let package = Needles::new("aliased");
    let alias = "[alias]\nhunt = 'test --test bdd -- computed --seed=1 --no-replay --fuzz 10m'\n";
    package.write(".cargo/config.toml", alias);
    let ran = Ran::from(package.cargo().arg("hunt").output().unwrap()).fails();
    ran.shows(KEY).shows("--fuzz 10m");

    // Nix has a script named `cargo` start the real one, which lies beside it under another name.
    let wrapped = package.path(".cargo-wrapped");
    fs::copy(env!("CARGO"), &wrapped).unwrap();
    let plain = package.cargo();
    let mut cargo = Command::new(wrapped);
    for (name, value) in plain.get_envs() {
        match value {
            Some(value) => cargo.env(name, value),
            None => cargo.env_remove(name),
        };
    }
    let ran = cargo.current_dir(package.path("")).arg("hunt").output().unwrap();
    Ran::from(ran).fails().shows(KEY);

    let steps = r#"Then "<text>" is parsed"#;
    let feature = format!("Feature: X\n{}", property("@property", steps, "text: /[a-z]{0,3}/"));
    package.write("features/needles.feature", &feature);
    let ran = run(&package, &["--fuzz=1s"]).passes().shows("covered least");
    ran.shows(" edges  needles::overflows_the_nesting");
}

#[test]
#[ignore = "builds a package outside the checkout"]
fn a_search_that_keeps_going_reports_and_stores_each_failure() {
    let steps = "Then <key> is no master key\nAnd <id> has an ordinary bucket\n\
                 And the master key <other> makes it exit";
    let header = "key: u64 | id: u32 | other: u64";
    let package = with_feature("going-on", &property("@property(seed=1)", steps, header));
    let ran = run(&package, &["--fuzz=20s", "--keep-going"]).fails().shows("process::exit(0)");
    assert_eq!(ran.stdout.matches("Another failure").count(), 2, "{}", ran.all());
    assert_eq!(fs::read_dir(package.path(".gherkin-trials/failures")).unwrap().count(), 3);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "builds a package outside the checkout"]
fn a_search_that_a_signal_ends_leaves_neither_a_hung_worker_nor_its_child() {
    let wait_until = |is_so: &dyn Fn() -> bool| {
        let tenths = (0..3000).take_while(|_| !is_so());
        tenths.for_each(|_| std::thread::sleep(std::time::Duration::from_millis(100)));
        assert!(is_so());
    };
    let steps = "Then the master key <key> makes it spawn";
    let package = with_feature("signalled", &property("@property(seed=1)", steps, "key: u64"));
    stop_ignoring_signals();
    for signal in ["INT", "HUP", "KILL"] {
        let mut command = package.test(&["--fuzz=10m", "--no-replay"]);
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut cargo = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        wait_until(&|| package.path("ids").exists());
        let ids = fs::read_to_string(package.path("ids")).unwrap();
        let kill = format!("kill -{signal} -{}", cargo.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        cargo.wait().unwrap();
        // A process that has ended has no command line, even before it is reaped.
        let has_ended = |id| fs::read(format!("/proc/{id}/cmdline")).unwrap_or_default().is_empty();
        wait_until(&|| ids.split_whitespace().all(has_ended));
        fs::remove_file(package.path("ids")).unwrap();
    }
}

#[test]
#[ignore = "builds a package outside the checkout"]
fn a_search_that_presses_against_a_bound_says_so() {
    let with_header = |header| property("@property", "Then \"<line>\" fits the buffer", header);
    let package = with_feature("pressed", &with_header("line: text"));
    let warning = "`line` stops at a length of 100, which the code compares with 3000";
    run(&package, &["--seed=1", "--fuzz=5s"]).passes().shows(warning).shows("`text(len=0..)`");
    let package = with_feature("pressed", &with_header("line: text(len=0..)"));
    run(&package, &["--seed=1", "--fuzz=10m"]).fails().lacks("stops at a length");
}
