//! An example suite for a real service: a server as the global fixture, a bucket of data for each
//! feature, a client for each scenario, and behaviour switched by `@flags`.
//!
//! `cargo test --test service --features tracing -- --ignored` shows how a failure explains itself,
//! with a table of differences, captured output, the server's logs and the world.

mod client;
mod server;

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt;
use std::io;
use std::net::SocketAddr;
use std::process::ExitCode;
use std::sync::Arc;

use client::Client;
use gherkin_trials::{DocString, Feature, Scenario, Suite, Table, current, defer, note};
use serde_json::json;
use smol::lock::Mutex;

struct Server {
    address: SocketAddr,
    connection: Mutex<Client>,
}

struct Bucket {
    name: String,
    server: Arc<Server>,
}

struct Session {
    client: Client,
    bucket: Arc<Bucket>,
    written: Vec<String>,
}

/// A failure shows this text of its world.
impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the client of the bucket {:?} wrote to {:?}", self.bucket.name, self.written)
    }
}

fn main() -> ExitCode {
    Suite::<Session>::with_world("fixtures/service", connect)
        .capture_output()
        .show_world()
        .global_fixture(start_server)
        .feature_fixture(fill_bucket)
        .teardown(empty_bucket)
        .when("I write {string} to {string}", write)
        .then(
            "{string} reads {string}",
            async |session: &mut Session, key: String, value: String| {
                let found = session.read(&key).await;
                assert!(found.as_ref() == Some(&value), "{key:?} reads {found:?}, not {value:?}");
            },
        )
        .then("{string} is missing", async |session: &mut Session, key: String| {
            let found = session.read(&key).await;
            assert!(found.is_none(), "{key:?} still reads {found:?}");
        })
        .then("the connection that the server's fixture made sees {string} at {string}", sees)
        .then("the bucket holds:", holds)
        .then("the bucket is exported as:", is_exported_as)
        .run()
}

async fn start_server() -> io::Result<Server> {
    let address = server::start()?;
    Ok(Server {
        address,
        connection: Mutex::new(Client::connect(address, "fixture".into()).await?),
    })
}

async fn fill_bucket(feature: &Feature) -> Result<Bucket, Box<dyn Error>> {
    let bucket = Bucket { name: feature.name().to_owned(), server: feature.fixture()? };
    bucket.ask("put", &["feature", feature.name()]).await?;
    Ok(bucket)
}

async fn empty_bucket(bucket: &Bucket) -> io::Result<()> {
    bucket.ask("delete", &["feature"]).await?;
    let left = bucket.ask("export", &[]).await?;
    assert_eq!(left.as_deref(), Some("{}"), "the scenarios must delete what they write");
    Ok(())
}

async fn connect(scenario: &Scenario) -> Result<Session, Box<dyn Error>> {
    let bucket = scenario.fixture::<Bucket>()?;
    let mut client = Client::connect(bucket.server.address, current().id()).await?;
    if scenario.flag("keys") == Some("folded") {
        client.ask(&["fold"]).await?;
    }
    Ok(Session { client, bucket, written: Vec::new() })
}

async fn write(session: &mut Session, value: String, key: String) -> io::Result<()> {
    let answer = session.client.ask(&["put", &session.bucket.name, &key, &value]).await?;
    note(format!("the server answered {answer:?}"));
    session.written.push(key.clone());
    let bucket = Arc::clone(&session.bucket);
    defer(async move || {
        bucket.ask("delete", &[&key]).await?;
        bucket.ask("delete", &[&key.to_lowercase()]).await.map(drop)
    });
    Ok(())
}

async fn sees(session: &mut Session, value: String, key: String) -> io::Result<()> {
    assert_eq!(session.bucket.ask("get", &[&key]).await?, Some(value));
    Ok(())
}

async fn holds(session: &mut Session, expected: Table) -> Result<(), Box<dyn Error>> {
    let entries: BTreeMap<String, String> = serde_json::from_str(&session.export().await?)?;
    let rows = entries.iter().map(|(key, value)| json!({ "key": key, "value": value }));
    Ok(expected.compare_unordered(rows.collect::<Vec<_>>())?)
}

async fn is_exported_as(session: &mut Session, expected: DocString) -> Result<(), Box<dyn Error>> {
    Ok(expected.compare(&session.export().await?)?)
}

impl Bucket {
    async fn ask(&self, verb: &str, rest: &[&str]) -> io::Result<Option<String>> {
        self.server.connection.lock().await.ask(&[&[verb, &self.name], rest].concat()).await
    }
}

impl Session {
    async fn export(&mut self) -> io::Result<String> {
        let json = self.client.ask(&["export", &self.bucket.name]).await?.unwrap_or_default();
        println!("the export has {} bytes", json.len());
        // The handle lets another thread, here that of a blocking task, add to the step's report.
        let scenario = current();
        let copy = json.clone();
        smol::unblock(move || scenario.attach("export", "application/json", copy)).await;
        Ok(json)
    }

    async fn read(&mut self, key: &str) -> Option<String> {
        self.client.ask(&["get", &self.bucket.name, key]).await.expect("the server answers")
    }
}
