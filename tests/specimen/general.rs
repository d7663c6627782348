//! Steps that pass, fail, hang and talk on request.

use std::fs::{self, File};
use std::io::Write;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use gherkin_trials::proptest::collection::vec;
use gherkin_trials::proptest::prelude::*;
use gherkin_trials::{Json, Scenario, Suite, assume, classify, collect, cover, note, sized};

use crate::arguments::Cents;

#[derive(Default)]
pub struct World {
    /// In an `Rc`, since a world need not be `Send`.
    metadata: Rc<str>,
    steps: u32,
}

static RUNS: AtomicU32 = AtomicU32::new(0);

fn next_run() -> u32 {
    RUNS.fetch_add(1, Ordering::SeqCst) + 1
}

/// Tests read these lines back.
pub fn say(text: impl std::fmt::Display) {
    std::io::stderr().write_all(format!("said: {text}\n").as_bytes()).unwrap();
}

fn world(scenario: &Scenario) -> World {
    let (name, line, file) =
        (scenario.name(), scenario.line(), scenario.file().file_name().unwrap());
    let metadata = format!("{name} {file:?}:{line} {:?} {:?}", scenario.tags(), scenario.flags());
    World { metadata: metadata.into(), steps: 0 }
}

pub fn suite() -> Suite<World> {
    Suite::<World>::with_world("features", world)
        .step("a step passes", |_: &mut World| {})
        .step("a step panics", |_: &mut World| panic!("it broke"))
        .step("a step panics with {json}", |_: &mut World, Json(text): Json<String>| {
            panic!("{text}")
        })
        .step("a step returns an error", |_: &mut World| Err("it was refused"))
        .step("an async step passes", async |_: &mut World| smol::future::yield_now().await)
        .step("an async step panics", async |_: &mut World| panic!("it broke later"))
        .step("an async step returns an error", async |_: &mut World| Err("it was refused later"))
        .step("a step hangs", |_: &mut World| std::thread::sleep(Duration::from_secs(600)))
        .step("an async step hangs", async |_: &mut World| smol::future::pending::<()>().await)
        .step("another thread panics", |_: &mut World| panic_on_detached_thread("elsewhere"))
        .step("I say {string}", |_: &mut World, text: String| say(text))
        .step("I say the metadata", |world: &mut World| say(&world.metadata))
        .step("I count my steps", |world: &mut World| {
            world.steps += 1;
            say(world.steps);
        })
        .step("I print half a line", |_: &mut World| print!("{{ half"))
        .step("I note {string}", |_: &mut World, text: String| note(text))
        .step("the first {int} runs fail", |_: &mut World, runs: u32| {
            assert!(next_run() > runs, "not yet")
        })
        .step("run {int} fails", |_: &mut World, run: u32| assert!(next_run() != run, "this one"))
        .step("every other run fails", |_: &mut World| assert!(next_run().is_multiple_of(2)))
        .step("I hold {word} alone", hold)
        .step("I meet {int} trials", meet)
        .given("only a given", |_: &mut World| {})
        .step("a {word} step is ambiguous", |_: &mut World, _: String| {})
        .step("a vague step is {word}", |_: &mut World, _: String| {})
        .step("{int} is less than {int}", |_: &mut World, a: i64, b: i64| {
            assert!(a < b, "{a} is not less than {b}")
        })
        .step("{int} differs from {int}", |_: &mut World, a: i64, b: i64| {
            assert!(a != b || a < 1000)
        })
        .step("{int} has an absolute value", |_: &mut World, a: i32| {
            assert!(a.checked_abs().is_some())
        })
        .step("{float} is a number", |_: &mut World, a: f64| assert!(a.is_finite()))
        .step("{string} is ASCII", |_: &mut World, text: String| assert!(text.is_ascii()))
        .step("I assume {int} is a multiple of {int}", |_: &mut World, a: i64, b: i64| {
            assume(a % b == 0)
        })
        .step("I classify {int}", |_: &mut World, a: i64| {
            classify(a >= 0, "natural");
            collect(a.rem_euclid(2));
        })
        .step("{int}% of {int} must be {int}", |_: &mut World, percent: u8, a: i64, b: i64| {
            cover(percent, a == b, format!("is {b}"));
        })
        .step("I take at most {int} step(s)", |world: &mut World, most: u32| {
            world.steps += 1;
            assert!(world.steps <= most);
        })
        .step("a step hangs from {int} on {int}", |_: &mut World, least: i64, a: i64| {
            std::thread::sleep(Duration::from_secs(if a >= least { 600 } else { 0 }));
        })
        .step("the process dies if {int} is {int}", |_: &mut World, a: i64, b: i64| {
            if a == b {
                std::process::exit(9);
            }
        })
        .generator(|| (100..200_u32).prop_map(Cents))
        .named_generator("small", || 0..=5_u32)
        .named_generator("sized", || sized(|size| vec(Just(0), size).prop_map(Json)))
        .column_generator("seven", || Just(7))
}

/// Starts a thread, lets go of it, and returns once it has panicked.
pub fn panic_on_detached_thread(message: &'static str) {
    let (start, started) = mpsc::channel::<()>();
    let (alive, ended) = mpsc::channel::<()>();
    drop(std::thread::spawn(move || {
        let _alive = alive;
        started.recv().ok();
        panic!("{message}");
    }));
    drop(start);
    ended.recv().ok();
}

/// Fails if another thread or process holds the same name meanwhile.
fn hold(_: &mut World, name: String) -> std::io::Result<()> {
    let path = std::env::temp_dir().join(name);
    File::create_new(&path)?;
    std::thread::sleep(Duration::from_millis(40));
    fs::remove_file(path)
}

/// Ends only if `count` trials run at the same time.
fn meet(_: &mut World, count: u32) {
    next_run();
    while RUNS.load(Ordering::SeqCst) < count {
        std::thread::sleep(Duration::from_millis(1));
    }
}
