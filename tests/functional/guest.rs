//! The code under test keeps its signals, its threads and its panics.

use crate::junit::verdicts;
use crate::support::Package;

pub fn guest(body: &str) -> Package {
    Package::with(body).env("SPECIMEN", "guest")
}

fn before_a_pass(step: &str) -> Package {
    guest(&format!("Scenario: A\n* {step}\nScenario: B\n* a step passes"))
}

#[test]
fn a_panic_that_has_the_words_of_an_abort_is_an_ordinary_failure() {
    for words in ["null pointer dereference in the guest", "panic in a destructor", "BrokenPipe"] {
        let package = before_a_pass(&format!("a step panics with \"{words}\""));
        package.run(&[]).fails().shows("1 passed; 1 failed").lacks("cut short");
    }
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_corrupt_heap_ends_the_run_and_names_the_scenario_and_the_step() {
    for arguments in [&[][..], &["--capture", "--junit=r.xml"]] {
        let ran = before_a_pass("I free a block twice").run(arguments);
        let named = "aborted during `x::A`, at features/x.feature:3: * I free a block twice";
        assert_eq!(ran.shows(named).code, None);
    }
}

#[test]
#[cfg(unix)]
fn a_suite_can_leave_the_signals_to_its_code() {
    let package = before_a_pass("my server handles SIGTERM");
    package.run(&[]).passes().shows("said: it was taken");
    let package = package.env("OWN_SIGNALS", "1");
    package.run(&[]).passes().shows("said: it was free").shows("2 passed");
    // The handler that the code installed is still there after the run.
    package.env("OWN_SIGNALS", "").env("SIGNAL_AFTER_RUN", "1").run(&[]).passes();
    assert_eq!(before_a_pass("I raise SIGTERM").env("OWN_SIGNALS", "1").run(&[]).code, None);
}

#[test]
#[cfg(unix)]
fn an_ignored_signal_stays_ignored_and_none_is_handled_after_the_run() {
    use std::os::unix::process::{CommandExt, ExitStatusExt};

    let package = before_a_pass("I raise SIGTERM");
    assert_eq!(package.run(&[]).code, Some(143));
    let mut command = package.command(&[]);
    // SAFETY: `signal` may be called between `fork` and `exec`.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGTERM, libc::SIG_IGN);
            Ok(())
        })
    };
    crate::support::Ran::from(command.output().unwrap()).passes().shows("2 passed");

    let package = before_a_pass("a step passes").env("SIGNAL_AFTER_RUN", "1");
    assert_eq!(package.command(&[]).output().unwrap().status.signal(), Some(libc::SIGTERM));
}

#[test]
fn a_thread_that_keeps_standard_output_ends_the_run_with_the_cause() {
    for arguments in [&["--timeout=1s"][..], &["--test-threads=2", "--capture"]] {
        let ran = before_a_pass("a thread keeps standard output").run(arguments);
        ran.fails().shows("held the lock of standard output");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_panic_that_the_step_joined_is_no_stray() {
    let package = before_a_pass("a thread panics and I check that it did");
    package.run(&["--strict"]).passes().lacks("warning").shows("said: own hook");
}

#[test]
#[cfg(feature = "tokio")]
fn a_task_is_a_stray_only_if_no_step_awaited_it() {
    let awaited = "Scenario: S\n* a task panics and I check that it did\n".repeat(20);
    guest(&awaited).run(&["--strict", "--test-threads=4"]).passes().lacks("warning");
    let package = before_a_pass("a task panics unseen");
    package.run(&[]).passes().shows("warning: a task that").shows("panicked: unseen");
    package.run(&["--strict"]).fails();
}

#[test]
fn the_panic_of_a_shared_server_fails_no_bystander() {
    let bystander = "Scenario: B\n* I wait for the file over\n";
    let package = guest(&format!(
        "{bystander}{bystander}Scenario: A\n* the shared server panics\n* I create the file over"
    ));
    let arguments = ["--test-threads=3", "--junit=r.xml", "--strict"];
    let ran = package.run(&arguments).fails().shows("3 passed; 0 failed");
    ran.shows("a thread that belongs to no known scenario panicked: in the server");
    let mut verdicts = verdicts(&package.read("r.xml"));
    verdicts.sort_unstable();
    assert_eq!(verdicts, ["error", "passed", "passed", "passed"]);
}

#[test]
fn another_thread_adds_notes_and_attachments_to_the_running_step() {
    let package = guest("Scenario: S\n* a thread notes and attaches\n* a step panics with \"x\"");
    let expected = "✓ * a thread notes and attaches\n        note: from a thread\n        \
                    attached: dump (application/zip, 3 bytes)";
    package.run(&[]).fails().shows(expected);
}

#[test]
#[cfg(feature = "tracing")]
fn a_request_that_carries_its_scenarios_id_brings_back_logs_and_panics() {
    let scenario = |name: &str, word: &str| {
        format!(
            "Scenario: {name}\n* I create the file {name}\n* I wait for the file A\n\
             * I wait for the file B\n* I ask the shared server for {word}\n\
             * I create the file {name}2\n* I wait for the file A2\n* I wait for the file B2\n"
        )
    };
    let package = guest(&(scenario("A", "tea") + &scenario("B", "poison")));
    let arguments = ["--test-threads=2", "--strict", "--junit=r.xml", "--log-level=warn"];
    let ran = package.run(&[&arguments[..], &["--verbose"]].concat()).fails().lacks("meanwhile");
    assert_eq!(verdicts(&package.read("r.xml")), ["passed", "error"]);
    for word in ["tea", "poison"] {
        let mut lines = ran.stdout.lines();
        lines.find(|line| line.contains(&format!("I ask the shared server for {word}"))).unwrap();
        let mut under_the_step = lines.take_while(|line| !line.contains("I create"));
        assert!(under_the_step.any(|line| line.ends_with(&format!("serving {word}"))));
    }
    ran.shows("note: a thread panicked: assertion `left != right` failed");
}

#[test]
fn a_retry_that_is_skipped_leaves_the_failure_standing() {
    let package = guest("@retry(3)\nScenario: S\n* it fails once and then skips");
    let ran = package.run(&[]).fails().shows("out of paper");
    ran.shows("the retry was skipped, so this failure stands: no printer");
}
