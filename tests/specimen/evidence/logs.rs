//! Steps that log, from their own threads and from others.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread;

use gherkin_trials::{Scenario, Suite, tracing_layer};
use tracing::{Event, Subscriber, debug, info, info_span, trace, warn};
use tracing_log::log;
use tracing_subscriber::Layer;
use tracing_subscriber::layer::{Context, SubscriberExt};

use crate::general::{self, World, say};

/// A server on a thread of its own, which logs each request before it answers.
struct Server(Sender<(String, Sender<()>)>);

impl Server {
    fn start() -> Self {
        let (server, requests) = mpsc::channel::<(String, Sender<()>)>();
        thread::spawn(move || {
            for (request, _answer) in requests {
                info!(target: "server", "served {request}");
            }
        });
        Self(server)
    }

    fn ask(&self, request: String) {
        let (answer, answered) = mpsc::channel();
        self.0.send((request, answer)).unwrap();
        answered.recv().ok();
    }
}

/// A layer of the user's, which says the level of all that it gets.
struct Own;

impl<S: Subscriber> Layer<S> for Own {
    fn on_event(&self, event: &Event, _: Context<S>) {
        say(event.metadata().level());
    }
}

pub fn suite(set_up: &str) -> Suite<World> {
    let own = tracing_subscriber::registry().with(Own);
    let suite = steps();
    match set_up {
        "with our layer" => {
            tracing::subscriber::set_global_default(own.with(tracing_layer())).unwrap();
            suite
        }
        "without our layer" => {
            tracing::subscriber::set_global_default(own).unwrap();
            suite
        }
        "off" => suite.log_level("off").before_all(|| {
            tracing::subscriber::set_global_default(tracing_subscriber::registry().with(Own))
        }),
        "at warn" => suite.log_level("warn"),
        "in hooks" => suite
            .before_all(|| info!("all start"))
            .before_scenario(|_: &mut World, _: &Scenario| info!("one starts")),
        _ => suite,
    }
}

fn steps() -> Suite<World> {
    static RUNS: AtomicU32 = AtomicU32::new(1);
    let server = Server::start();
    let suite = general::suite()
        .step("I log {word}", |_: &mut World, text: String| info!(target: "shop", "{text}"))
        .step("I log my run", |_: &mut World| info!("run {}", RUNS.fetch_add(1, Ordering::SeqCst)))
        .step("I log at each level", |_: &mut World| {
            trace!(target: "shop", "at trace");
            debug!(target: "shop", "at debug");
            info!(target: "shop", "at info");
            warn!(target: "shop", "at warn");
            log::debug!(target: "old", "by log at debug");
            log::warn!(target: "old", "by log at warn");
        })
        .step("I log {int} lines of {int} bytes", |_: &mut World, lines: u32, bytes: usize| {
            (1..=lines).for_each(|line| info!("line {line} {}", "x".repeat(bytes)));
        })
        .step("a thread logs in my span", |_: &mut World| {
            let span = info_span!("order", id = 7);
            let work = move || span.in_scope(|| info!(target: "shop", cents = 5, "paid"));
            thread::spawn(work).join().unwrap();
        })
        .step("I ask the server for {word}", move |_: &mut World, text: String| server.ask(text));
    #[cfg(feature = "tokio")]
    let suite = tasks::steps(suite);
    suite
}

#[cfg(feature = "tokio")]
mod tasks {
    use std::sync::{LazyLock, Mutex};

    use gherkin_trials::Suite;
    use tokio::sync::{mpsc, oneshot};
    use tokio::task::{JoinHandle, spawn, spawn_blocking};
    use tracing::info;

    use crate::general::World;

    type Request = (String, oneshot::Sender<()>);

    /// Started by the first step that needs it. It spawns a task for each request.
    static SERVER: LazyLock<mpsc::UnboundedSender<Request>> = LazyLock::new(|| {
        let (server, mut requests) = mpsc::unbounded_channel::<Request>();
        spawn(async move {
            while let Some((request, answer)) = requests.recv().await {
                spawn(async move {
                    info!("served {request}");
                    answer.send(())
                });
            }
        });
        server
    });

    static LEFT: Mutex<Vec<(oneshot::Sender<()>, JoinHandle<()>)>> = Mutex::new(Vec::new());

    pub fn steps(suite: Suite<World>) -> Suite<World> {
        suite
            .step("my tasks log {word}", async |_: &mut World, text: String| {
                let task = spawn(async move {
                    info!("task of {text}");
                    let theirs = text.clone();
                    spawn(async move { info!("inner task of {theirs}") }).await.unwrap();
                    spawn_blocking(move || info!("blocking task of {text}")).await.unwrap();
                });
                task.await
            })
            .step("I ask the lazy server for {word}", async |_: &mut World, text: String| {
                let (answer, answered) = oneshot::channel();
                SERVER.send((text, answer)).unwrap();
                answered.await
            })
            .step("I leave a task behind", |_: &mut World| {
                let (wake, woken) = oneshot::channel();
                let task = spawn(async { info!("left behind, {:?}", woken.await) });
                LEFT.lock().unwrap().push((wake, task));
            })
            .step("the tasks that were left end", async |_: &mut World| {
                let left = std::mem::take(&mut *LEFT.lock().unwrap());
                for (wake, task) in left {
                    wake.send(()).unwrap();
                    task.await.unwrap();
                }
            })
    }
}
