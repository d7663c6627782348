//! The steps of `fixtures/finding/bugs.feature`.

#[path = "low_level/mod.rs"]
mod low_level;

use gherkin_trials::{Json, Suite};

use super::bugs::*;

#[derive(Default)]
pub struct World {
    length: u32,
    store: Store,
}

type List = Json<Vec<i32>>;

fn holds(holds: bool) {
    assert!(holds, "the planted bug shows");
}

pub fn suite(features: &str) -> Suite<World> {
    Suite::new(features)
        .steps(low_level::steps())
        .then("delivery {int}", |_: &mut World, n: u32| holds(delivery(n)))
        .then("port {int}", |_: &mut World, n: u16| holds(port(n)))
        .then("round {int}", |_: &mut World, n: u32| holds(round(n)))
        .then("buffer {int}", |_: &mut World, n: u32| holds(buffer(n)))
        .then("leap {int} {int} {int}", |_: &mut World, a: u32, b: u32, c: u32| {
            holds(leap(a, b, c))
        })
        .then("multiple {int} {int}", |_: &mut World, a: u32, b: u32| holds(multiple(a, b)))
        .then("shares {int} {int} {int}", |_: &mut World, a: u32, b: u32, c: u32| {
            holds(shares(a, b, c))
        })
        .then("reversal {int} {int}", |_: &mut World, a: i64, b: i64| holds(reversal(a, b)))
        .then("quarter {float}", |_: &mut World, x: f64| holds(quarter(x)))
        .then("reserved [{}]", |_: &mut World, s: String| holds(reserved(&s)))
        .then("parent [{}]", |_: &mut World, s: String| holds(parent(&s)))
        .then("quotes [{}]", |_: &mut World, s: String| holds(quotes(&s)))
        .then("line_end [{}]", |_: &mut World, s: String| holds(line_end(&s)))
        .then("capitals [{}]", |_: &mut World, s: String| holds(capitals(&s)))
        .then("rising {json}", |_: &mut World, xs: List| holds(rising(&xs.0)))
        .then("constant {json}", |_: &mut World, xs: List| holds(constant(&xs.0)))
        .then("batch {json}", |_: &mut World, xs: List| holds(batch(&xs.0)))
        .then("reordered {json} {json}", |_: &mut World, xs: List, ys: List| {
            holds(reordered(&xs.0, &ys.0))
        })
        .when("I push", |world: &mut World| {
            world.length += 1;
            holds(ring(world.length));
        })
        .when("I pop", |world: &mut World| world.length = world.length.saturating_sub(1))
        .when("I clear", |world: &mut World| world.length = 0)
        .when("I put {int}", |world: &mut World, key: u32| world.store.put(key))
        .when("I delete {int}", |world: &mut World, key: u32| world.store.delete(key))
        .when("I get {int}", |world: &mut World, key: u32| holds(world.store.reads(key)))
}
