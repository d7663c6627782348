//! Steps that say which arguments they got.

use std::fmt;
use std::str::FromStr;

use gherkin_trials::{DocString, Json, Rows, Steps, Table, regex};

use crate::general::{World, say};

#[derive(Clone, Debug)]
pub struct Cents(pub u32);

impl FromStr for Cents {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.trim_end_matches('c').parse().map(Self).map_err(|_| "not an amount".into())
    }
}

impl fmt::Display for Cents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}c", self.0)
    }
}

#[derive(serde::Deserialize)]
struct Guest {
    name: String,
    age: Option<u8>,
}

fn say_guests(guests: Vec<Guest>) {
    guests.iter().for_each(|guest| say(format!("{} {:?}", guest.name, guest.age)));
}

// These two are as a cucumber-rs suite has them.
fn eats(_: &mut World, name: String, count: i32) {
    say(format!("{name} eats {count}"));
}

async fn drinks(_: &mut World, name: String, count: i32) {
    say(format!("{name} drinks {count}"));
}

fn waves(_: &mut World) {
    say("a wave");
}

pub fn steps() -> Steps<World> {
    Steps::new()
        .given("a wave", waves)
        .then("a wave", waves)
        .given("a nod", |_: &mut World| {})
        .then("a nod", |_: &mut World| {})
        .parameter_type("side", "left|left hand")
        .step("I look {side} {}", |_: &mut World, side: String, rest: String| {
            say(format!("{side}/{rest}"));
        })
        .step("{word} eats {int}", eats)
        .step("{word} drinks {int}", drinks)
        .step("the byte {int}", |_: &mut World, byte: u8| say(byte))
        .step(
            "the values {bool} {uuid} {json}",
            |_: &mut World, a: bool, b: uuid::Uuid, c: Json<Vec<u8>>| {
                say(format!("{a} {b} {c}"));
            },
        )
        .step("the list {json}", |_: &mut World, Json(list): Json<Vec<i64>>| say(list.len()))
        .step("the address {word}", |_: &mut World, address: std::net::Ipv4Addr| say(address))
        .parameter_type("cents", r"(\d)+(c)")
        .step("I pay {cents} for {int}", |_: &mut World, Cents(cents): Cents, count: u8| {
            say(format!("{cents} {count}"))
        })
        .step(
            regex(r"the word (\w+)(?: and (\d+))?"),
            |_: &mut World, word: String, number: Option<u8>| {
                say(format!("{word} {number:?}"));
            },
        )
        .step(regex(r"the digits (\d+)"), |_: &mut World, digits: u16| say(digits))
        .step("the table:", |_: &mut World, table: Table| say(format!("{:?}", table.rows())))
        .step("the table by header:", |_: &mut World, table: Table| {
            say(format!("{:?}", table.by_header()))
        })
        .step("the guests:", |_: &mut World, Rows(guests): Rows<Guest>| say_guests(guests))
        .step("the guests by column:", |_: &mut World, table: Table| {
            table.transposed().deserialize().map(say_guests)
        })
        .step("the text:", |_: &mut World, doc: DocString| {
            say(format!("{:?} {:?}", doc.media_type(), &*doc))
        })
}
