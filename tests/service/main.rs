//! An example suite for a real service: a server as the global fixture, a bucket of data for each
//! feature, a client for each scenario, and behaviour switched by `@flags`.

mod client;
mod server;

use std::error::Error;
use std::io;
use std::net::SocketAddr;
use std::process::ExitCode;
use std::sync::Arc;

use client::Client;
use gherkin_trials::{Feature, Scenario, Suite, defer, note};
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
}

fn main() -> ExitCode {
    Suite::<Session>::with_world("fixtures/service", connect)
        .global_fixture(start_server)
        .feature_fixture(fill_bucket)
        .teardown(empty_bucket)
        .when("I write {string} to {string}", write)
        .then(
            "{string} reads {string}",
            async |session: &mut Session, key: String, value: String| {
                assert_eq!(session.read(&key).await, Some(value));
            },
        )
        .then("{string} is missing", async |session: &mut Session, key: String| {
            assert_eq!(session.read(&key).await, None);
        })
        .then("the connection that the server's fixture made sees {string} at {string}", sees)
        .run()
}

async fn start_server() -> io::Result<Server> {
    let address = server::start()?;
    Ok(Server { address, connection: Mutex::new(Client::connect(address).await?) })
}

async fn fill_bucket(feature: &Feature) -> Result<Bucket, Box<dyn Error>> {
    let bucket = Bucket { name: feature.name().to_owned(), server: feature.fixture()? };
    bucket.ask("put", &["feature", feature.name()]).await?;
    Ok(bucket)
}

async fn empty_bucket(bucket: &Bucket) -> io::Result<()> {
    bucket.ask("delete", &["feature"]).await?;
    let left = bucket.ask("count", &[]).await?;
    assert_eq!(left.as_deref(), Some("0"), "the scenarios must delete what they write");
    Ok(())
}

async fn connect(scenario: &Scenario) -> Result<Session, Box<dyn Error>> {
    let bucket = scenario.fixture::<Bucket>()?;
    let mut client = Client::connect(bucket.server.address).await?;
    if scenario.flag("keys") == Some("folded") {
        client.ask(&["fold"]).await?;
    }
    Ok(Session { client, bucket })
}

async fn write(session: &mut Session, value: String, key: String) -> io::Result<()> {
    let answer = session.client.ask(&["put", &session.bucket.name, &key, &value]).await?;
    note(format!("the server answered {answer:?}"));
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

impl Bucket {
    async fn ask(&self, verb: &str, rest: &[&str]) -> io::Result<Option<String>> {
        self.server.connection.lock().await.ask(&[&[verb, &self.name], rest].concat()).await
    }
}

impl Session {
    async fn read(&mut self, key: &str) -> Option<String> {
        self.client.ask(&["get", &self.bucket.name, key]).await.expect("the server answers")
    }
}
