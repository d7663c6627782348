//! An example suite: types that generate themselves, and a grammar in a header.

mod booking;
mod formula;
mod history;

use std::process::ExitCode;

use booking::{Booking, Hotel};
use gherkin_trials::{Json, Scenario, Suite};
use history::History;
use serde::Deserialize;

#[derive(Default)]
struct World {
    has_bug: bool,
    hotel: Hotel,
    requested: Option<Booking>,
}

/// A column that fills a `Json<Vec<Operation>>` needs no generator.
#[derive(Deserialize)]
enum Operation {
    Visit(u8),
    Back,
    Forward,
}

fn main() -> ExitCode {
    let world = |scenario: &Scenario| {
        Ok::<_, String>(World { has_bug: scenario.flag("bug").is_some(), ..World::default() })
    };
    Suite::with_world("fixtures/data", world)
        .when("I request the booking {json}", request)
        .then("the hotel has that booking", |world: &mut World| {
            assert_eq!(world.hotel.last_booking(), world.requested);
        })
        .then("the history agrees with its model after {json}", follow_the_model)
        .then("{string} has the same value without its needless brackets", keep_the_value)
        .run()
}

fn request(world: &mut World, Json(booking): Json<Booking>) {
    world.hotel.store(&booking, world.has_bug);
    world.requested = Some(booking);
}

/// The model is a list of pages, and a place in it.
fn follow_the_model(world: &mut World, Json(operations): Json<Vec<Operation>>) {
    let mut history = History::new(world.has_bug);
    let (mut pages, mut place) = (vec![history::HOME], 0);
    for operation in operations {
        match operation {
            Operation::Visit(page) => {
                history.visit(page);
                place += 1;
                pages.splice(place.., [page]);
            }
            Operation::Back => {
                history.back();
                place = place.saturating_sub(1);
            }
            Operation::Forward => {
                history.forward();
                place = (place + 1).min(pages.len() - 1);
            }
        }
        assert_eq!(history.current(), pages[place], "the history shows another page");
    }
}

fn keep_the_value(world: &mut World, typed: String) {
    let tidied = formula::tidy(&typed, world.has_bug);
    assert_eq!(formula::value(&tidied), formula::value(&typed), "it became {tidied}");
}
