//! An example suite of generated command sequences, each checked against a simple model.

mod structures;

use std::collections::VecDeque;
use std::process::ExitCode;

use gherkin_trials::{Scenario, Steps, Suite, assume, observe};
use structures::{Cache, Counter, Ring};

struct Bench {
    has_bug: bool,
    ring: Ring,
    queue_model: VecDeque<u8>,
    /// What the structure gave, and what its model did.
    popped: (Option<u8>, Option<u8>),
    cache: Cache,
    /// The keys in the order of their use; the cache must hold the last `cache_capacity`.
    cache_model: Vec<char>,
    cache_capacity: usize,
    hits: (bool, bool),
    counter: Counter,
}

fn main() -> ExitCode {
    Suite::<Bench>::with_world("fixtures/stateful", Bench::new)
        .steps(queue_steps())
        .steps(cache_steps())
        .when("I add {int} to the counter", |bench: &Bench, amount: u32| {
            observe(bench.counter.add(amount));
        })
        .when("I read the counter", |bench: &Bench| observe(bench.counter.read()))
        .run()
}

impl Bench {
    fn new(scenario: &Scenario) -> Self {
        let has_bug = scenario.flag("bug").is_some();
        Self {
            has_bug,
            ring: Ring::new(0, has_bug),
            queue_model: VecDeque::new(),
            popped: (None, None),
            cache: Cache::new(0, has_bug),
            cache_model: Vec::new(),
            cache_capacity: 0,
            hits: (false, false),
            counter: Counter::new(has_bug),
        }
    }

    fn model_holds(&self, key: char) -> bool {
        self.cache_model.iter().rev().take(self.cache_capacity).any(|used| *used == key)
    }

    fn model_uses(&mut self, key: char) {
        self.cache_model.retain(|used| *used != key);
        self.cache_model.push(key);
    }
}

fn queue_steps() -> Steps<Bench> {
    Steps::new()
        .given("a queue of capacity {int}", |bench: &mut Bench, capacity: usize| {
            bench.ring = Ring::new(capacity, bench.has_bug);
        })
        .when("I push {int}", |bench: &mut Bench, item: u8| {
            assume(!bench.ring.is_full());
            bench.ring.push(item);
            bench.queue_model.push_back(item);
        })
        .when("I pop", |bench: &mut Bench| {
            assume(bench.ring.len > 0);
            bench.popped = (Some(bench.ring.pop()), bench.queue_model.pop_front());
        })
        .then("its length matches the model", |bench: &mut Bench| {
            let (real, model) = (bench.ring.len, bench.queue_model.len());
            assert!(real == model, "the queue holds {real} items, and the model {model}");
        })
        .then("the popped item matches the model", |bench: &mut Bench| {
            let (real, model) = bench.popped;
            assert!(real == model, "the queue gave {real:?}, and the model {model:?}");
        })
}

fn cache_steps() -> Steps<Bench> {
    Steps::new()
        .given("a cache of capacity {int}", |bench: &mut Bench, capacity: usize| {
            (bench.cache, bench.cache_capacity) = (Cache::new(capacity, bench.has_bug), capacity);
        })
        .when("I store {word}", |bench: &mut Bench, key: char| {
            bench.cache.store(key);
            bench.model_uses(key);
        })
        .when("I look up {word}", |bench: &mut Bench, key: char| {
            bench.hits = (bench.cache.look_up(key), bench.model_holds(key));
            if bench.hits.1 {
                bench.model_uses(key);
            }
        })
        .then("the cache hits as the model does", |bench: &mut Bench| {
            let [real, model] =
                <[bool; 2]>::from(bench.hits).map(|hit| if hit { "hit" } else { "miss" });
            assert!(real == model, "the cache had a {real}, and the model a {model}");
        })
}
