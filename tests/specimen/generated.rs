//! Steps for generated business data, pools, records and threads.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::{Duration, Instant};
use std::{env, process, thread};

use gherkin_trials::proptest::prelude::*;
use gherkin_trials::{DocString, Json, Rows, Suite, Table, assume, observe, produce};
use rust_decimal::Decimal;
use time::format_description::well_known::{Iso8601, Rfc3339};

use crate::general::say;

#[derive(Default)]
pub struct World {
    stock: AtomicU32,
    made: AtomicU32,
    open: Mutex<Vec<String>>,
}

#[derive(Debug, serde::Deserialize)]
struct Range {
    low: u32,
    high: u32,
    note: Option<String>,
}

#[derive(serde::Deserialize)]
struct Prices {
    exact: Decimal,
}

pub fn suite() -> Suite<World> {
    let suite = Suite::<World>::new("features")
        .step("I get {}", |_: &World, text: String| say(format!("{text:?}")))
        .step("I quote {string}", |_: &World, text: String| say(format!("{text:?}")))
        .step("{string} is {}", |_: &World, quoted: String, bare: String| assert_eq!(quoted, bare))
        .step("{string} lacks code {int}", |_: &World, text: String, code: u32| {
            assert!(!text.chars().any(|c| u32::from(c) == code), "it is {text:?}");
        })
        .step("{word} is ASCII text", |_: &World, word: String| assert!(word.is_ascii()))
        .step("{word} is shorter than {int}", |_: &World, word: String, most: usize| {
            assert!(word.len() < most);
        })
        .step("{int} is under {int} or not {int}", |_: &World, a: i64, limit: i64, b: i64| {
            assert!(a < limit || a != b);
        })
        .step("{int} is below {int}", |_: &World, a: i64, b: i64| assert!(a < b, "too large"))
        .step("{json} sums to under {int}", |_: &World, Json(all): Json<Vec<u32>>, limit: u32| {
            assert!(all.iter().sum::<u32>() < limit);
        })
        .step("{string} can be cut every {int} bytes", |_: &World, text: String, chunk: usize| {
            assert!((0..text.len()).step_by(chunk).all(|at| text.is_char_boundary(at)));
        })
        .step("{int} has few digits, or not {int}", |_: &World, number: u64, digits: usize| {
            assert!(digits < 10 || number.to_string().len() != digits);
        })
        .step("{int} is odd", |_: &World, n: u8| assert!(n % 2 == 1))
        .step("{int} is in {json}", |_: &World, n: i64, Json(all): Json<Vec<i64>>| {
            assert!(all.contains(&n));
        })
        .step("maybe {int} and {string}", |_: &World, n: Option<u8>, text: Option<String>| {
            say(format!("{n:?} {text:?}"));
        })
        .step("{int} is there", |_: &World, n: Option<u8>| assert!(n.is_some(), "it is not there"))
        .step("each of {json} is under 0.7", |_: &World, Json(all): Json<Vec<f32>>| {
            assert!(all.iter().all(|it| *it < 0.7));
        })
        .step("the ranges:", |_: &World, Rows(rows): Rows<Range>, table: Table| {
            assert_eq!(table.rows()[0], ["low", "high", "note"]);
            assert!(rows.iter().all(|row| row.low <= row.high && row.note.as_deref() != Some("")));
            say(rows.len());
        })
        .step("no range is wider than {int}:", |_: &World, most: u32, Rows(rows): Rows<Range>| {
            assert!(rows.iter().all(|row| row.high - row.low <= most), "{rows:?}");
        })
        .step("the exact prices {json}", |_: &World, Json(all): Json<Vec<Prices>>| {
            assert!(all.iter().all(|price| price.exact.scale() == 20));
        })
        .step("the rough prices {json}", |_: &World, _: Json<Vec<f64>>| {})
        .step("{int} trips either of two assertions", |_: &World, n: u32| {
            assert!(n < 500_000, "too large");
            assert!(n % 1_000_000 >= 7, "too small");
        })
        .step("{word} does not match {word}", |_: &World, text: String, pattern: String| {
            assert!(!regex::Regex::new(&pattern).unwrap().is_match(&text));
        })
        .before_scenario_tagged("@broken", |world: &mut World, _: &gherkin_trials::Scenario| {
            if env::var_os("MENDED").is_none() {
                world.open.lock().unwrap().push("a door".into());
            }
        })
        .step("{int} finds nothing open", |world: &World, _: u8| {
            assert!(world.open.lock().unwrap().is_empty());
        })
        .step("fastrand is seeded", |_: &World| fastrand::seed(7))
        .named_generator("text", || Just("the user's own"))
        .named_generator("tree", || prop::collection::vec(any::<u8>(), 0..9).prop_map(Json))
        .named_generator("late panic", || (0..1000_u32).prop_map(|n| 1000 / (n % 200)));
    commands(endings(library_types(suite)))
}

fn library_types(suite: Suite<World>) -> Suite<World> {
    suite
        .step("the decimal {word}", |_: &World, text: String| {
            assert_eq!(Decimal::from_str_exact(&text).unwrap().to_string(), text);
        })
        .step("the date {word}", |_: &World, text: String| {
            assert_eq!(text.parse::<chrono::NaiveDate>().unwrap().to_string(), text);
            assert_eq!(text.parse::<jiff::civil::Date>().unwrap().to_string(), text);
            assert_eq!(time::Date::parse(&text, &Iso8601::DATE).unwrap().to_string(), text);
            say(text);
        })
        .step("the time {word}", |_: &World, text: String| {
            let seconds = text.parse::<chrono::DateTime<chrono::Utc>>().unwrap().timestamp();
            assert_eq!(text.parse::<jiff::Timestamp>().unwrap().as_second(), seconds);
            assert_eq!(
                time::OffsetDateTime::parse(&text, &Rfc3339).unwrap().unix_timestamp(),
                seconds
            );
            say(text);
        })
}

/// Each goes wrong past 700, unless the variable `MENDED` is set.
fn endings(suite: Suite<World>) -> Suite<World> {
    fn is_wrong(n: u32) -> bool {
        n > 700 && env::var_os("MENDED").is_none()
    }
    fn recurse(depth: u64) -> u64 {
        if depth == u64::MAX { 0 } else { std::hint::black_box(recurse(depth + 1)) + 1 }
    }
    suite
        .step("{int} overflows the stack", |_: &World, n: u32| {
            assert!(!is_wrong(n) || recurse(0) == 0)
        })
        .step("{int} aborts", |_: &World, n: u32| {
            if is_wrong(n) {
                process::abort();
            }
        })
        .step("{int} hangs", |_: &World, n: u32| {
            if is_wrong(n) {
                say(format!("hanging on {n}"));
                thread::sleep(Duration::from_secs(600));
            }
        })
        .step("{int} fails after its good calls", |_: &World, n: u32| {
            static CALLS: AtomicU32 = AtomicU32::new(0);
            let good = env::var("GOOD_CALLS").map_or(0, |calls| calls.parse().unwrap());
            assert!(!is_wrong(n) || CALLS.fetch_add(1, SeqCst) < good);
        })
        .step("I wait for the file {word}", |_: &World, path: PathBuf| {
            while !path.exists() {
                thread::sleep(Duration::from_millis(5));
            }
        })
        .step("all workers have come here", |_: &World| {
            let count = env::var("WORKERS").unwrap().parse().unwrap();
            static THREADS: AtomicU32 = AtomicU32::new(0);
            thread_local!(static ARRIVAL: u32 = THREADS.fetch_add(1, SeqCst));
            let started = ARRIVAL.with(|_| Instant::now());
            while THREADS.load(SeqCst) < count {
                assert!(started.elapsed() < Duration::from_secs(60), "too few threads run");
                thread::sleep(Duration::from_millis(1));
            }
        })
}

fn commands(suite: Suite<World>) -> Suite<World> {
    suite
        .step("I open a {word}", |world: &World, pool: String| {
            let id = format!("{pool}{}", world.made.fetch_add(1, SeqCst));
            world.open.lock().unwrap().push(id.clone());
            produce(&pool, id);
        })
        .step("I produce {string} as {word}", |_: &World, value: String, pool: String| {
            produce(&pool, value);
        })
        .step("I repeat {string}", |_: &World, text: String| say(text))
        .step("I repeat all of this:", |_: &World, table: Table| {
            say(table.rows().concat().concat())
        })
        .step("I repeat this text:", |_: &World, text: DocString| say(text.to_string()))
        .step("I use {word}", |world: &World, id: String| {
            assert!(world.open.lock().unwrap().contains(&id), "{id} is not open");
            say(id);
        })
        .step("I use all of {json}", |world: &World, Json(ids): Json<Vec<String>>| {
            assert!(ids.iter().all(|id| world.open.lock().unwrap().contains(id)));
        })
        .step("I close {word}", |world: &World, id: String| {
            let mut open = world.open.lock().unwrap();
            let place = open.iter().position(|it| *it == id).expect("it is open");
            open.remove(place);
        })
        .step("I never close {word}", |_: &World, _: String| assume(false))
        .step("{word} is not {word}", |_: &World, a: String, b: String| assert_ne!(a, b))
        .step("I restock", |world: &World| observe(world.stock.fetch_add(1, SeqCst)))
        .step("I restock in silence", |world: &World| {
            world.stock.fetch_add(1, SeqCst);
        })
        .step("I restock slowly", |world: &World| {
            let stock = world.stock.load(SeqCst);
            thread::sleep(Duration::from_millis(2));
            world.stock.store(stock + 1, SeqCst);
            observe(stock);
        })
        .step("I sell one", |world: &World| {
            assume(world.stock.load(SeqCst) > 0);
            thread::yield_now();
            observe(world.stock.fetch_update(SeqCst, SeqCst, |n| n.checked_sub(1)).is_ok());
        })
        .step("I look at the clock", |_: &World| observe(Instant::now()))
}
