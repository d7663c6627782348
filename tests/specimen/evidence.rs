//! Suites that attach and log.

mod kit;
#[cfg(feature = "tracing")]
mod logs;
mod showcase;

use std::process::ExitCode;

use gherkin_trials::{DocString, Json, Outcome, Scenario, Suite, attach, note, pending, skip};
use serde_json::Value;

use crate::general::{self, World};

/// `None` if no suite here has this name.
pub fn run(name: &str) -> Option<ExitCode> {
    match name.split_once(' ').unwrap_or((name, "")) {
        ("evidence", _) => Some(suite().run()),
        ("showcase", _) => Some(showcase::suite().run()),
        ("kit", sample) => Some(kit::suite(sample).run()),
        #[cfg(feature = "tracing")]
        ("logs", set_up) => Some(logs::suite(set_up).run()),
        _ => None,
    }
}

fn suite() -> Suite<World> {
    general::suite()
        .before_all(|| {
            attach("start", "text/plain", "the run starts");
            std::env::var("HOOK_NOTE").into_iter().for_each(note);
        })
        .after_all(|_: &Outcome| attach("end", "text/plain", "the run ends"))
        .after_scenario_tagged("@screenshot", |_: &mut World, _: &Scenario, _: &Outcome| {
            attach("screen", "image/png", *b"\x89PNG\r\n\x1a\n");
        })
        .step("I attach {string} as {word}", attach_text)
        .step("I attach {int} bytes as {word}", |_: &mut World, count: usize, kind: String| {
            attach("bytes", kind, vec![b'x'; count]);
        })
        .step("this text:", |_: &mut World, _: DocString| {})
        .step("this table:", |_: &mut World, _: gherkin_trials::Table| {})
        .step("I skip", |_: &mut World| -> () { skip("no printer") })
        .step("it acts", |_: &mut World| match std::env::var("ACT").as_deref() {
            Ok("fail") => panic!("broken on purpose"),
            Ok("skip") => skip("not here"),
            _ => {}
        })
        .step("it panics with {int} characters", |_: &mut World, count: usize| {
            assert!(count == 0, "<{}>", "z".repeat(count));
        })
        .step(
            "I attach the file {string} as {word}",
            |_: &mut World, name: String, kind: String| {
                attach(&name, kind, std::fs::read(&name).unwrap());
            },
        )
        .step("the cart {json} is empty", |_: &mut World, Json(cart): Json<Vec<Value>>| {
            assert!(cart.is_empty(), "the cart has {} line(s)", cart.len());
        })
        .step("I am pending", |_: &mut World| -> () { pending("refunds") })
        .step("the first attempt at the job is stopped", async |_: &mut World| {
            if std::env::var("GITHUB_RUN_ATTEMPT").is_ok_and(|attempt| attempt == "1") {
                std::process::Command::new("sh").args(["-c", "kill -TERM $PPID"]).status().unwrap();
                std::future::pending::<()>().await;
            }
        })
        .step("nextest's first attempt {word}", |_: &mut World, how: String| {
            if std::env::var("NEXTEST_ATTEMPT").is_ok_and(|attempt| attempt == "1") {
                assert!(how == "dies", "the first attempt");
                // An abort would still be reported.
                std::process::Command::new("sh").args(["-c", "kill -KILL $PPID"]).status().unwrap();
            }
        })
}

fn attach_text(_: &mut World, name: String, media_type: String, text: DocString) {
    attach(name, media_type, text.to_string());
}
