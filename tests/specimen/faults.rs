//! Steps and hooks that end, stall or outlive their run. `FAULT_AT` names the hook that does.

use std::hint::black_box;
use std::io::stdout;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Duration;
use std::{env, fs, process, thread};

use gherkin_trials::{Error, GlobalFixtures, Outcome, Scenario, Suite};
use gherkin_trials::{attach, defer, observe, pending, skip};

use crate::general::{panic_on_detached_thread, say};

#[derive(Default)]
pub struct World;

struct Server;
struct Client;
struct Hen;
struct Egg;

/// Panics when it is dropped.
struct Fuse;

impl Drop for Fuse {
    fn drop(&mut self) {
        panic!("the second panic");
    }
}

fn reach(point: &str) {
    say(point);
    match env::var("FAULT_AT").unwrap_or_default().strip_prefix(point) {
        Some(" exits") => process::exit(0),
        Some(" hangs") => thread::sleep(Duration::from_secs(600)),
        Some(" skips") => skip("no database"),
        _ => {}
    }
}

/// Uses about a kibibyte of stack a level.
fn recurse(levels: u32) -> u8 {
    let frame = black_box([1_u8; 1000]);
    if levels == 0 { 0 } else { recurse(levels - 1) ^ black_box(&frame)[0] }
}

fn world(scenario: &Scenario) -> Result<World, Error> {
    scenario.fixture::<Client>()?;
    if scenario.has_tag("circle") {
        scenario.fixture::<Hen>()?;
    }
    Ok(World)
}

pub fn suite() -> Suite<World> {
    steps(Suite::<World>::with_world("features", world))
        .global_fixture(|others: &GlobalFixtures| others.fixture::<Server>().map(|_| Client))
        .global_fixture(async || {
            reach("server");
            Ok::<_, Error>(Server)
        })
        .global_fixture(|others: &GlobalFixtures| others.fixture::<Egg>().map(|_| Hen))
        .global_fixture(async |others: &GlobalFixtures| others.fixture::<Hen>().map(|_| Egg))
        .teardown(|_: &Client| reach("end_client"))
        .teardown(|_: &Server| reach("end_server"))
        .before_all(|| reach("before_all"))
        .after_scenario(async |_: &mut World, _: &Scenario, outcome: &Outcome| {
            smol::Timer::after(Duration::from_millis(1)).await;
            if let Outcome::Skipped { reason, .. } = outcome {
                say(reason);
            }
            reach("after");
        })
        .after_all(|_: &Outcome| reach("after_all"))
        .ignore_if(|scenario: &Scenario| scenario.has_tag("db").then(|| "no database".into()))
}

fn steps(suite: Suite<World>) -> Suite<World> {
    static RUNNING: AtomicU32 = AtomicU32::new(0);
    suite
        .step("a step passes", |_: &mut World| {})
        .step("a step panics", |_: &mut World| panic!("it broke"))
        .step("I say {}", |_: &mut World, text: String| say(text))
        .step("I defer", |_: &mut World| defer(|| reach("deferred")))
        .step("I exit with {int}", |_: &mut World, code: i32| process::exit(code))
        .step("a thread exits", |_: &mut World| drop(thread::spawn(|| process::exit(0)).join()))
        .step("a thread panics", |_: &mut World| panic_on_detached_thread("aside"))
        .step("a drop panics while unwinding", |_: &mut World| {
            let _fuse = Fuse;
            panic!("the first panic");
        })
        .step("a payload panics when dropped", |_: &mut World| std::panic::panic_any(Fuse))
        .step("I wait", |_: &mut World| {
            say("waiting");
            thread::sleep(Duration::from_secs(600));
        })
        .step("I await", async |_: &mut World| {
            say("waiting");
            smol::future::pending::<()>().await;
        })
        .step("I wait for the file {word}", |_: &mut World, path: String| {
            while fs::metadata(&path).is_err() {
                thread::sleep(Duration::from_millis(5));
            }
        })
        .step("I hang with standard output locked", |_: &mut World| {
            let _lock = stdout().lock();
            thread::sleep(Duration::from_secs(600));
        })
        .step("I loop and never wait", async |_: &mut World| {
            while black_box(true) {
                std::future::ready(()).await;
            }
        })
        .step("I loop and yield", async |_: &mut World| {
            while black_box(true) {
                smol::future::yield_now().await;
                smol::Timer::after(Duration::ZERO).await;
            }
        })
        .step("I use {int} KiB of stack", |_: &World, levels: u32| observe(recurse(levels)))
        .step("I create the folder {word}", |_: &mut World, path: String| fs::create_dir(path))
        .step("I enter another folder", |_: &mut World| {
            fs::create_dir_all("other").and_then(|()| env::set_current_dir("other"))
        })
        .step("I run as {word} for {int} ms", |_: &mut World, name: String, millis: u64| {
            say(format!("{name} beside {}", RUNNING.fetch_add(1, SeqCst)));
            thread::sleep(Duration::from_millis(millis));
            RUNNING.fetch_sub(1, SeqCst);
        })
        .step("I skip", |_: &mut World| skip("no printer"))
        .step("I am pending", |_: &mut World| pending("write it"))
        .step("I attach a file", |_: &mut World| attach("reply", "text/plain", "hello"))
        .step("tokio's timer fires", async |_: &mut World| {
            for _ in 0..200 {
                tokio::time::sleep(Duration::ZERO).await;
            }
        })
}
