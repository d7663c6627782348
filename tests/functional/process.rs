//! Runs that end early: by an exit, a signal, a closed pipe or an abort.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, ChildStderr, Command, Stdio};

use crate::junit::verdicts;
use crate::support::{Package, Ran};

const TEARDOWN: [&str; 3] = ["after_all", "end_client", "end_server"];

pub fn faults(body: &str) -> Package {
    Package::with(body).env("SPECIMEN", "faults")
}

fn one(steps: &str) -> Package {
    faults(&format!("Scenario: S\n* {steps}"))
}

fn three(step: &str) -> Package {
    let passes = "* a step passes";
    faults(&format!(
        "Scenario: A\n{passes}\nScenario: B\n* I defer\n* {step}\nScenario: C\n{passes}"
    ))
}

#[test]
#[cfg(unix)]
fn an_exit_in_a_step_or_its_thread_fails_and_names_the_step() {
    for step in ["I exit with 0", "I exit with 256", "a thread exits"] {
        let package = three(step);
        let ran =
            package.run(&["--junit=r.xml"]).fails().shows("`process::exit").shows("x.feature:6");
        assert_eq!(verdicts(&package.read("r.xml")), ["passed", "error", "error"]);
        assert!(ran.said().ends_with(&[&["deferred"], &TEARDOWN[..]].concat()), "{}", ran.all());
        package.run(&["--test-threads=3"]).fails().shows("---- x::B ----");
        package.env("NEXTEST", "1").run(&["--exact", "x::B"]).fails();
    }
}

#[test]
#[cfg(unix)]
fn an_exit_in_a_hook_or_a_sample_fails_too() {
    for (point, name) in [
        ("before_all", "in the before_all hook at"),
        ("server", "in the world factory"),
        ("after", "in the after_scenario hook at"),
        ("deferred", "in the deferred clean-up at"),
        ("end_server", "in the fixture teardown at"),
    ] {
        one("I defer").env("FAULT_AT", &format!("{point} exits")).run(&[]).fails().shows(name);
    }
    let property = Package::with_property("@property", "* I exit with <a>", "a: 0..=0");
    property.env("SPECIMEN", "faults").run(&[]).fails().shows("* I exit with <a>");
}

#[test]
fn a_main_that_drops_the_code_still_fails_under_nextest_and_run_and_exit_always() {
    let package = |main| Package::with("Scenario: S\n* a step panics").env("SPECIMEN", main);
    package("dropped code").run(&[]).passes().shows("said: after the run");
    package("dropped code")
        .env("NEXTEST", "1")
        .run(&["--exact", "x::S"])
        .fails()
        .shows("after the run");
    package("run and exit").run(&[]).fails();
    package("run and exit").run(&["--list"]).passes();
}

/// A run that is in its step `I wait` or `I await`.
struct Waiting {
    child: Child,
    stderr: BufReader<ChildStderr>,
}

impl Waiting {
    fn start(package: &Package) -> Self {
        let mut command = package.command(&["--junit=r.xml"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let stderr = BufReader::new(child.stderr.take().unwrap());
        Self { child, stderr }.until("said: waiting")
    }

    fn until(mut self, text: &str) -> Self {
        assert!(self.stderr.by_ref().lines().any(|line| line.unwrap().contains(text)));
        self
    }

    fn signal(self, name: &str) -> Self {
        let command = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
        self
    }

    fn end(mut self) -> Ran {
        let mut stderr = String::new();
        self.stderr.read_to_string(&mut stderr).unwrap();
        Ran { stderr, ..self.child.wait_with_output().unwrap().into() }
    }
}

#[test]
#[cfg(unix)]
fn a_signal_starts_nothing_new_tears_down_and_reports() {
    for (step, signal, code, first) in [
        ("I wait", "TERM", 143, &["deferred"][..]),
        ("I await", "INT", 130, &["after", "deferred"]),
    ] {
        let package = three(step);
        let ran = Waiting::start(&package).signal(signal).end();
        assert_eq!((ran.code, ran.said()), (Some(code), [first, &TEARDOWN].concat()));
        ran.shows(&format!("received SIG{signal}")).shows("1 passed; 1 failed; 1 never started");
        assert_eq!(verdicts(&package.read("r.xml")), ["passed", "error", "error"]);
    }
}

#[test]
#[cfg(unix)]
fn teardown_after_a_signal_is_bounded_and_a_second_signal_ends_it() {
    let package = three("I await").env("FAULT_AT", "after_all hangs");
    let stuck = || Waiting::start(&package).signal("TERM").until("said: after_all");
    stuck().end().shows("teardown was given up");
    assert_eq!(verdicts(&package.read("r.xml")), ["passed", "error", "error"]);
    assert_eq!(stuck().signal("TERM").end().lacks("given up").code, None);
}

#[test]
fn a_closed_pipe_tears_down_and_reports() {
    for format in ["--format=pretty", "--format=json"] {
        let package = faults(
            "Scenario: A\n* I say waiting\n* I wait for the file go\nScenario: B\n* I say B",
        );
        let mut command = package.command(&["--junit=r.xml", format]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let stderr = BufReader::new(child.stderr.take().unwrap());
        let mut waiting = Waiting { child, stderr }.until("said: waiting");
        drop(waiting.child.stdout.take());
        package.write("go", "");
        let ran = waiting.end().fails().shows("standard output was closed").lacks("said: B");
        assert!(ran.said().ends_with(&TEARDOWN));
        assert_eq!(verdicts(&package.read("r.xml")), ["passed", "error"]);
    }
}

#[test]
fn a_double_panic_shows_the_first_with_its_step_and_is_reported() {
    let package = three("a drop panics while unwinding");
    let ran = package.run(&["--junit=r.xml"]).shows("the first panic").shows("---- x::B ----");
    assert_ne!(ran.shows("x.feature:6").shows("said: after_all").code, Some(0));
    assert_eq!(verdicts(&package.read("r.xml")), ["passed", "error", "error"]);
}

#[test]
fn a_payload_that_panics_when_dropped_fails_its_trial_alone() {
    for arguments in [&["--junit=r.xml"][..], &["--junit=r.xml", "--timeout=60s"]] {
        let package = three("a payload panics when dropped");
        package.run(arguments).fails().shows("said: deferred").shows("said: after_all");
        assert_eq!(verdicts(&package.read("r.xml")), ["passed", "failure", "passed"]);
    }
}

#[test]
fn a_timeout_ends_a_loop_that_is_always_ready() {
    for step in ["I loop and never wait", "I loop and yield"] {
        let package = faults(&format!("@timeout(200ms)\nScenario: S\n* {step}"));
        package.run(&[]).fails().shows("timed out after 200ms").shows("said: after_all");
    }
}

#[test]
fn a_step_that_hangs_with_standard_output_locked_ends_the_run_with_the_cause() {
    let package = faults("@timeout(500ms)\nScenario: S\n* I hang with standard output locked");
    let ran = package.run(&["--junit=r.xml"]).fails().shows("timed out after 500ms");
    ran.shows("held the lock of standard output").shows("said: after_all");
    assert_eq!(verdicts(&package.read("r.xml")), ["failure"]);
}

#[test]
fn a_leftover_tokio_main_does_not_hang_a_single_trial() {
    let ran = one("tokio's timer fires").env("SPECIMEN", "inside tokio").run(&[]);
    if cfg!(feature = "tokio") {
        ran.passes();
    } else {
        ran.fails().shows("Tokio 1.x runtime").shows("cargo feature `tokio`");
    }
}

#[test]
fn a_step_has_the_same_stack_in_every_mode() {
    let deep = "When I use 3000 KiB of stack";
    let package = faults(&format!(
        "Scenario: Plain\n{deep}\n@timeout(60s)\nScenario: Timed\n{deep}\n\
         @property(samples=8, workers=4) @commands\nScenario: Workers\n{deep}\n\
         @property(samples=4) @commands(threads=2, max=2)\nScenario: Race\n{deep}"
    ));
    for threads in ["--test-threads=1", "--test-threads=4"] {
        package.run(&[threads]).passes().shows("4 passed");
    }
}
