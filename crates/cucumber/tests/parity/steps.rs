use std::collections::BTreeMap;
use std::fmt::Display;
use std::rc::Rc;
use std::str::FromStr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use cucumber::gherkin::Step;
use cucumber::{Parameter, World, given, then, when};
use futures_lite::future::yield_now;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

pub fn say(line: impl Display) {
    println!("\nsaid: {line}");
}

#[derive(Debug, World)]
#[world(init = Self::open)]
pub struct Shop {
    /// A world need not be `Send`.
    total: Rc<i64>,
}

impl Shop {
    async fn open() -> Result<Self, std::io::Error> {
        Ok(Self { total: Rc::new(0) })
    }
}

#[derive(Debug, Default, World)]
pub struct Plain;

#[derive(Debug, World)]
#[world(init = refuse)]
pub struct Broken;

fn refuse() -> Result<Broken, std::fmt::Error> {
    Err(std::fmt::Error)
}

#[given("a step passes")]
fn never(_: &mut Broken) {}

#[derive(Debug, Parameter)]
#[param(name = "amount", regex = r"(\d+) euros?|EUR (\d+)")]
struct Euros(u32);

#[derive(Debug, Parameter)]
#[param(regex = "red|green")]
struct Colour(String);

impl FromStr for Euros {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}

impl FromStr for Colour {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(Self(text.to_uppercase()))
    }
}

#[given(expr = "plain {word}")]
fn plain(_: &mut Plain, word: String) {
    say(format!("plain {word}"));
}

#[given("a literal with (brackets), {braces} and/or a \\")]
#[given("a step passes")]
#[when("a step passes")]
#[then(regex = "^a step passes$")]
fn world(_: &mut Shop) {}

#[given(expr = "I add {int}")]
#[when(regex = r"add exactly (-?\d+)")]
fn add(shop: &mut Shop, number: i64) {
    shop.total = Rc::new(*shop.total + number);
}

#[then(expr = "the total is {int}")]
async fn has_total(shop: &mut Shop, total: i64) {
    assert_eq!(*shop.total, total);
}

#[given(expr = "{float} and {word} and {string} cup(s) of tea/coffee {}")]
fn kinds(_: &mut Shop, float: f64, word: String, string: String, rest: String) {
    say(format!("{float} {word} {string} {rest}"));
}

#[given(expr = "{amount} in {colour}")]
fn custom(_: &mut Shop, euros: Euros, colour: Colour) {
    say(format!("{} {}", euros.0, colour.0));
}

#[given(regex = r"^captures (\w+)(?: and (\w+))?(?<end>!)?$")]
fn all_captures(_: &mut Shop, captures: &[String]) {
    say(format!("{captures:?}"));
}

#[given(regex = r"^numbers (\d+) (\d+)$")]
fn numbers(_: &mut Shop, step: &Step, numbers: &[u8]) {
    say(format!("{numbers:?} {}", step.value));
}

#[given(regex = r"^only the first of (\d+) (\d+)$")]
fn fewer(_: &mut Shop, first: u8) {
    say(first);
}

#[given(regex = r"^shown (\w+)")]
#[when(regex = r"^shown (\w+)")]
fn shown(_: &mut Shop, step: String, #[step] whole: &Step) {
    let Step { keyword, ty, value, docstring, position, .. } = whole;
    let rows = whole.table().map(|table| &table.rows);
    say(format!("{step}: {keyword:?} {ty:?} {value} {docstring:?} {rows:?} {position:?}"));
}

#[given(regex = "^it returns (ok|err)$")]
async fn returns(_: &mut Shop, kind: String) -> Result<u8, String> {
    if kind == "ok" { Ok(1) } else { Err("it is an error".into()) }
}

#[given(regex = "vague")]
#[given(regex = "unclear")]
fn vague(_: &mut Shop) {}

#[given(expr = "{word} fails {int} time(s)")]
fn flaky(_: &mut Shop, name: String, times: usize) {
    static CALLS: Mutex<BTreeMap<String, usize>> = Mutex::new(BTreeMap::new());
    let calls = *CALLS.lock().unwrap().entry(name).and_modify(|calls| *calls += 1).or_insert(1);
    assert!(calls > times);
}

static UNDER_WAY: AtomicUsize = AtomicUsize::new(0);

#[given(expr = "{word} is alone")]
async fn alone(_: &mut Shop, name: String) {
    static TURN: AtomicUsize = AtomicUsize::new(1);
    assert_eq!(UNDER_WAY.fetch_add(1, SeqCst), 0);
    for _ in 0..100 {
        yield_now().await;
    }
    assert_eq!(UNDER_WAY.fetch_sub(1, SeqCst), 1);
    say(format!("{name} has turn {}", TURN.fetch_add(1, SeqCst)));
}

#[given(expr = "{int} scenarios meet")]
async fn meet(_: &mut Shop, count: usize) {
    static ARRIVED: AtomicUsize = AtomicUsize::new(0);
    let started = Instant::now();
    UNDER_WAY.fetch_add(1, SeqCst);
    ARRIVED.fetch_add(1, SeqCst);
    while ARRIVED.load(SeqCst) < count {
        assert!(started.elapsed() < Duration::from_secs(60));
        yield_now().await;
    }
    UNDER_WAY.fetch_sub(1, SeqCst);
}

#[then(expr = "no other step changes a static from {int}")]
fn keeps_static(_: &mut Shop, number: usize) {
    static SHARED: AtomicUsize = AtomicUsize::new(0);
    assert_eq!(SHARED.swap(number, SeqCst), 0);
    std::thread::sleep(Duration::from_millis(5));
    assert_eq!(SHARED.swap(0, SeqCst), number);
}

#[given("a timer, a task and a socket work")]
async fn with_tokio(_: &mut Shop) -> std::io::Result<()> {
    tokio::time::sleep(Duration::from_millis(5)).await;
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let address = listener.local_addr()?;
    let server = tokio::spawn(async move { listener.accept().await?.0.write_u8(7).await });
    assert_eq!(TcpStream::connect(address).await?.read_u8().await?, 7);
    server.await?
}

#[given("a sync step spawns")]
fn spawns(_: &mut Shop) {
    tokio::spawn(async {});
}

#[given(expr = "the digits {int} and {int}")]
#[given(expr = "the measure {float}{word}")]
#[given(expr = "anything {word} {} goes")]
fn two_texts(_: &mut Shop, first: String, second: String) {
    say(format!("{first:?} {second:?}"));
}
