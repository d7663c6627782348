//! A suite for what goes beyond cucumber-rs. `SPECIMEN` picks a way to run `features/`.

use std::fmt::Display;
use std::sync::{Condvar, Mutex};
use std::time::Duration;
use std::{env, fs};

use cucumber::gherkin::Step;
use cucumber::writer::{Basic, Coloring, JUnit, Json, Libtest};
use cucumber::{World, WriterExt, assume, cli, given, then, when};

#[derive(Debug, Default, World)]
struct Till {
    cents: u64,
}

fn say(line: impl Display) {
    eprintln!("said: {line}");
}

#[when(regex = r"I take (\d+) cents")]
fn take(till: &mut Till, cents: u8) {
    till.cents += u64::from(cents);
}

#[given(expr = "{int} is even")]
fn even(_: &mut Till, number: u8) {
    assume(number.is_multiple_of(2));
}

#[then(expr = "it holds less than {int}")]
async fn holds(till: &mut Till, limit: u64) {
    assert!(till.cents < limit, "it holds {}", till.cents);
}

#[then(expr = "the step with {int} is told so:")]
fn told(_: &mut Till, number: i16, step: &Step) {
    assert_eq!(step.value, format!("the step with {number} is told so:"));
    assert_eq!(step.table().unwrap().rows, [[number.to_string()]]);
}

#[then("the flag is told")]
fn flagged(_: &mut Till) {
    say(format!("{:?}", cucumber::flag("mode")));
}

#[given("a clean-up needs tokio")]
fn deferred(_: &mut Till) {
    cucumber::defer(async || {
        tokio::time::sleep(Duration::from_millis(1)).await;
        say("cleaned up");
    });
}

#[given("a warning is logged")]
fn logs(_: &mut Till) {
    tracing::warn!("the drawer is open");
}

#[given("nothing else has the drawer")]
async fn drawer(_: &mut Till) -> std::io::Result<()> {
    fs::File::create_new("drawer")?;
    tokio::time::sleep(Duration::from_millis(100)).await;
    fs::remove_file("drawer")
}

#[given("another step comes")]
fn meets(_: &mut Till) {
    static ARRIVED: (Mutex<u8>, Condvar) = (Mutex::new(0), Condvar::new());
    let (mut count, changed) = (ARRIVED.0.lock().unwrap(), &ARRIVED.1);
    *count += 1;
    changed.notify_all();
    let waited = changed.wait_timeout_while(count, Duration::from_secs(60), |count| *count < 2);
    assert!(!waited.unwrap().1.timed_out());
}

#[given("the suite installs its own subscriber")]
fn subscribes(_: &mut Till) -> Result<(), tracing::subscriber::SetGlobalDefaultError> {
    tracing::subscriber::set_global_default(tracing::subscriber::NoSubscriber::new())
}

#[derive(cli::Args)]
struct Own {
    /// Where the till stands.
    #[arg(long, default_value = "here")]
    shop: String,
}

fn file(name: &str) -> fs::File {
    fs::File::create(name).unwrap()
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    eprintln!("main starts");
    let run = Till::cucumber();
    match env::var("SPECIMEN").unwrap_or_default().as_str() {
        "two runs" => {
            Till::filter_run("features", |_, _, it| it.tags.is_empty()).await;
            if env::var("STOP").is_err() {
                Till::filter_run("features", |_, _, it| !it.tags.is_empty()).await;
            }
        }
        "two folders" => {
            Till::run("features").await;
            Till::run("more").await;
        }
        "result unread" => drop(run.run("features").await),
        "one at a time" => run.max_concurrent_scenarios(1).run_and_exit("features").await,
        "default cli" => run.with_default_cli().run_and_exit("features").await,
        #[cfg(feature = "tracing")]
        "tracing" => run.init_tracing().run_and_exit("features").await,
        #[cfg(feature = "tracing")]
        "own log format" => {
            use tracing_subscriber::filter::LevelFilter;
            use tracing_subscriber::fmt::format::{DefaultFields, Format};
            use tracing_subscriber::layer::{Layer, SubscriberExt};

            let format = Format::default().without_time().with_target(false);
            let run = run.configure_and_init_tracing(DefaultFields::new(), format, |layer| {
                tracing_subscriber::registry().with(LevelFilter::WARN.and_then(layer))
            });
            run.run_and_exit("features").await;
        }
        "many runs" => {
            for _ in 0..20 {
                Till::run("features").await;
            }
            Till::run("more").await;
        }
        "joined" => {
            let one = || Till::cucumber().max_concurrent_scenarios(1).run_and_exit("features");
            futures_lite::future::zip(one(), one()).await;
        }
        "files" => {
            let text = Basic::raw(file("run.txt"), Coloring::Never, 1).summarized();
            let reports =
                JUnit::for_tee(file("run.xml"), 0).tee::<Till, _>(Json::for_tee(file("run.json")));
            let events = Libtest::new(file("run.events"));
            let all = text.tee::<Till, _>(reports).tee::<Till, _>(events).fail_on_skipped();
            run.with_writer(all).run_and_exit("features").await;
        }
        "two consoles" => {
            let log = Basic::raw(file("run.txt"), Coloring::Never, 0).discard_stats_writes();
            let both = Basic::stdout().summarized().tee::<Till, _>(log);
            run.with_writer(both).with_default_cli().run_and_exit("features").await;
        }
        "json" => {
            run.with_writer(Json::new(std::io::stdout())).run("features").await;
            return;
        }
        "repeat skipped" => run.repeat_skipped().run_and_exit("features").await,
        "own flags" => {
            let options = cli::Opts::<_, _, _, Own>::parsed();
            say(&options.custom.shop);
            run.with_writer(Libtest::or_basic()).with_cli(options).run_and_exit("features").await;
        }
        _ => run.run_and_exit("features").await,
    }
    println!("main ends");
}
