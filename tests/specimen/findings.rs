//! Steps for what becomes of a property's failure: what matters, going on, and what is stored.

use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Duration;
use std::{env, process, thread};

use gherkin_trials::{Json, Suite, assume};

use crate::general::say;

fn is_mended() -> bool {
    env::var_os("MENDED").is_some()
}

pub fn suite() -> Suite<()> {
    Suite::<()>::new("features")
        .step(
            "{int} at {int} with {string} is priced",
            |_: &mut (), price: u32, age: u8, _: String| {
                assert!(price < 500 || !(60..70).contains(&age), "no discount");
            },
        )
        .step("{int} is not {int} modulo {int}", |_: &mut (), n: u64, rest: u64, modulus: u64| {
            assert_ne!(n % modulus, rest);
        })
        .step("{float} is under {float}", |_: &mut (), a: f64, b: f64| assert!(a < b))
        .step("{word} sorts before {word}", |_: &mut (), a: String, b: String| assert!(a < b))
        .step(
            "{json} does not start with {string}",
            |_: &mut (), bytes: Json<Vec<u8>>, start: String| {
                assert!(!bytes.0.starts_with(start.as_bytes()));
            },
        )
        .step("{string} is shorter than {int}", |_: &mut (), text: String, length: usize| {
            assert!(text.chars().count() < length);
        })
        .step("I see {}", |_: &mut (), text: String| say(text))
        .step("I name the thread of {int}", |_: &mut (), _: u32| {
            say(format!("{:?}", thread::current().id()));
        })
        .step("the 40th call hangs", |_: &mut ()| {
            static CALLS: AtomicU32 = AtomicU32::new(1);
            if CALLS.fetch_add(1, SeqCst) == 40 {
                thread::sleep(Duration::from_secs(600));
            }
        })
        .step("{int} never returns if it is {int}", |_: &mut (), n: u32, fatal: u32| {
            while n == fatal && env::var_os("HANG").is_some() {
                thread::park();
            }
        })
        .step("{int} meets three bugs", |_: &mut (), n: u32| {
            assert!(is_mended() || !(100..300).contains(&n), "the first bug");
            assert!(!(400..600).contains(&n), "the second bug");
            assert!(!(700..900).contains(&n), "the third bug");
        })
        .step("{int} is refused from {int} on", |_: &mut (), n: u32, limit: u32| {
            assume(n < limit || env::var_os("DISCARD").is_none());
            assert!(n < limit || is_mended());
        })
        .step("{int} exits from {int} on", |_: &mut (), n: u32, limit: u32| {
            if n >= limit {
                process::exit(3);
            }
        })
        .step("{int} is killed from {int} on", |_: &mut (), n: u32, limit: u32| {
            if n >= limit {
                process::Command::new("sh").args(["-c", "kill -9 $PPID"]).status().unwrap();
                thread::park();
            }
        })
        // Each run waits for as long as `WAIT` says, which a test makes longer than it allows.
        .step(
            "{json} sums to under {int}, slowly",
            |_: &mut (), all: Json<Vec<u32>>, limit: u32| {
                let millis = env::var("WAIT").map_or(0, |millis| millis.parse().unwrap());
                let is_under = all.0.iter().sum::<u32>() < limit;
                thread::sleep(Duration::from_millis(if is_under { 0 } else { millis }));
                assert!(is_under);
            },
        )
}
