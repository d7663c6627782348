//! Steps that print, handle signals, start threads and tasks, and break the process.

use std::io::{Write, stdout};
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, fs, panic, thread};

use gherkin_trials::{Outcome, Suite, current, note, skip};

use crate::general::say;

#[derive(Debug, Default)]
pub struct World {
    items: Vec<String>,
}

fn is_set(name: &str) -> bool {
    env::var_os(name).is_some()
}

pub fn run() -> ExitCode {
    let mut suite = printing(threads(Suite::<World>::new("features")))
        .step("a step passes", |_: &mut World| {})
        .step("a step panics with {string}", |_: &mut World, text: String| panic!("{text}"))
        .step("I add {word}", |world: &mut World, item: String| world.items.push(item))
        .step("{word} acts", |_: &mut World, name: String| match env::var(&name).as_deref() {
            Ok("fail") => panic!("{name} broke"),
            Ok("skip") => skip("not here"),
            _ => say(name),
        })
        .step("it fails once and then skips", |_: &mut World| {
            static HAS_FAILED: AtomicBool = AtomicBool::new(false);
            assert!(HAS_FAILED.swap(true, Ordering::SeqCst), "out of paper");
            skip("no printer")
        })
        .step("I create the file {word}", |_: &mut World, path: String| fs::write(path, ""))
        .step("I wait for the file {word}", |_: &mut World, path: String| wait_for(&path))
        .before_all(|| {
            if is_set("HOOKS_SPEAK") {
                println!("printed before all");
                note("noted before all");
            }
        })
        .after_all(|_: &Outcome| assert!(!is_set("HOOKS_SPEAK"), "the last hook broke"));
    #[cfg(unix)]
    {
        suite = unix::steps(suite);
    }
    #[cfg(feature = "tokio")]
    {
        suite = tasks::steps(suite);
    }
    #[cfg(feature = "tracing")]
    {
        suite = spans::steps(suite);
    }
    if is_set("CAPTURES") {
        suite = suite.capture_output();
    }
    if is_set("SHOWS_WORLD") {
        suite = suite.show_world();
    }
    panic::set_hook(Box::new(|info| say(format!("own hook: {}", info.location().unwrap().line()))));
    let code = suite.handle_signals(!is_set("OWN_SIGNALS")).run();
    if is_set("PRINTS_AFTER_RUN") {
        println!("printed after the run");
    }
    #[cfg(unix)]
    if is_set("SIGNAL_AFTER_RUN") {
        unix::raise(libc::SIGTERM);
    }
    code
}

fn wait_for(path: &str) {
    while fs::metadata(path).is_err() {
        thread::sleep(Duration::from_millis(2));
    }
}

fn printing(suite: Suite<World>) -> Suite<World> {
    suite
        .step("I print {string}", |_: &mut World, text: String| println!("<{text}>"))
        .step("I print {string} as an error", |_: &mut World, text: String| eprintln!("<{text}>"))
        .step("I print {string} with no end", |_: &mut World, text: String| print!("<{text}>"))
        .step("a child prints {string}", |_: &mut World, text: String| {
            Command::new("/bin/echo").arg(format!("<{text}>")).status().map(drop)
        })
        .step("I print {int} lines", |_: &mut World, count: u32| {
            (1..=count).for_each(|line| println!("<line {line}>"));
        })
        .step("I print {int} bytes that are no text", |_: &mut World, count: usize| {
            stdout().write_all(&vec![0xff; count])
        })
        .step("I print {int} and need it under {int}", |_: &mut World, n: u32, limit: u32| {
            println!("<{n}>");
            assert!(n < limit);
        })
        .step("a thread keeps standard output", |_: &mut World| {
            let (has_lock, locked) = std::sync::mpsc::channel();
            thread::spawn(move || {
                let _lock = stdout().lock();
                has_lock.send(()).unwrap();
                thread::sleep(Duration::from_secs(600));
            });
            locked.recv()
        })
}

fn threads(suite: Suite<World>) -> Suite<World> {
    suite
        .step("a thread panics and I check that it did", |_: &mut World| {
            assert!(thread::spawn(|| panic!("expected")).join().is_err());
        })
        .step("a thread notes and attaches", |_: &mut World| {
            let scenario = current();
            let report = move || {
                scenario.note("from a thread");
                scenario.attach("dump", "application/zip", [1, 2, 3]);
            };
            thread::spawn(report).join().unwrap();
        })
        .step("the shared server panics", |_: &mut World| {
            let (alive, ended) = std::sync::mpsc::channel::<()>();
            let serve = move || {
                let _alive = alive;
                wait_for("detached");
                panic!("in the server");
            };
            drop(thread::Builder::new().name("server".into()).spawn(serve));
            fs::write("detached", "").unwrap();
            ended.recv().unwrap_err();
        })
}

#[cfg(unix)]
mod unix {
    use std::hint::black_box;
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

    use super::*;

    pub fn raise(signal: i32) {
        // SAFETY: Raising a signal touches no memory.
        unsafe { libc::raise(signal) };
    }

    pub fn steps(suite: Suite<World>) -> Suite<World> {
        suite
            .step("I raise SIGTERM", |_: &mut World| raise(libc::SIGTERM))
            .step("my server handles SIGTERM", |_: &mut World| {
                static HANDLED: AtomicBool = AtomicBool::new(false);
                extern "C" fn handle(_: i32) {
                    HANDLED.store(true, SeqCst);
                }
                // SAFETY: The handler only sets an atomic.
                let before = unsafe { libc::signal(libc::SIGTERM, handle as *const () as usize) };
                say(if before == libc::SIG_DFL { "it was free" } else { "it was taken" });
                raise(libc::SIGTERM);
                assert!(HANDLED.load(SeqCst));
            })
            // SAFETY: None. This is the bug that the step stands for.
            .step("I free a block twice", |_: &mut World| unsafe {
                let block = libc::malloc(5000);
                let _neighbour = black_box(libc::malloc(5000));
                libc::free(black_box(block));
                libc::free(black_box(block));
            })
            .step("I abort", |_: &mut World| std::process::abort())
    }
}

#[cfg(feature = "tokio")]
mod tasks {
    use super::*;

    pub fn steps(suite: Suite<World>) -> Suite<World> {
        suite
            .step("a task panics and I check that it did", async |_: &mut World| {
                assert!(tokio::spawn(async { panic!("expected") }).await.is_err());
                assert!(tokio::task::spawn_blocking(|| panic!("expected")).await.is_err());
                let mut tasks = tokio::task::JoinSet::new();
                tasks.spawn(async { panic!("expected") });
                assert!(tasks.join_next().await.unwrap().is_err());
            })
            .step("a task panics unseen", async |_: &mut World| {
                let task = tokio::spawn(async { panic!("unseen") });
                while !task.is_finished() {
                    smol::Timer::after(Duration::from_millis(2)).await;
                }
            })
    }
}

#[cfg(feature = "tracing")]
mod spans {
    use std::sync::mpsc::{Sender, channel};
    use std::sync::{LazyLock, Mutex};

    use super::*;

    /// A request has the id of its scenario, a word, and a channel that closes when it is served.
    type Request = (String, String, Sender<()>);

    static SERVER: LazyLock<Mutex<Sender<Request>>> = LazyLock::new(|| {
        let (requests, received) = channel::<Request>();
        let serve = |(id, word, _alive): Request| {
            let _span = tracing::info_span!("request", scenario_id = id).entered();
            tracing::warn!("serving {word}");
            wait_for("detached");
            assert_ne!(word, "poison");
        };
        let accept = move || {
            for request in received {
                drop(thread::Builder::new().name("handler".into()).spawn(move || serve(request)));
                fs::write("detached", "").unwrap();
            }
        };
        thread::Builder::new().name("server".into()).spawn(accept).unwrap();
        Mutex::new(requests)
    });

    pub fn steps(suite: Suite<World>) -> Suite<World> {
        suite.step("I ask the shared server for {word}", |_: &mut World, word: String| {
            let (alive, served) = channel();
            SERVER.lock().unwrap().send((current().id(), word, alive)).unwrap();
            served.recv().unwrap_err();
        })
    }
}
