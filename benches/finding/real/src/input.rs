//! Gives one property to all three tools, each with its own default generator for the same types.

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

use hegel::generators::DefaultGenerator;
use hegel::{HealthCheck, Hegel, Phase, Settings, Verbosity};
use proptest::prelude::{Arbitrary, any};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde::de::DeserializeOwned;

pub const SAMPLES: u32 = 1_000;

pub struct Bug {
    pub name: &'static str,
    /// An input that shows the bug, as JSON.
    pub example: String,
    /// The generator of each of our columns.
    pub columns: Vec<String>,
    /// Runs the property on an input that is given as JSON.
    pub check: Box<dyn Fn(&str) + Send + Sync>,
    /// These two say whether the tool finds the bug with a seed.
    pub proptest: Box<dyn Fn(u64) -> bool + Send + Sync>,
    pub hegel: Box<dyn Fn(u64) -> bool + Send + Sync>,
}

pub fn bug<T>(name: &'static str, example: &str, property: fn(T)) -> Bug
where
    T: Columns + Arbitrary + DefaultGenerator + DeserializeOwned + Debug + 'static,
{
    let proptest = move |seed| {
        let config = Config {
            cases: SAMPLES,
            max_shrink_iters: 0,
            failure_persistence: None,
            rng_seed: RngSeed::Fixed(seed),
            ..Config::default()
        };
        let test = |input| {
            property(input);
            Ok(())
        };
        TestRunner::new(config).run(&any::<T>(), test).is_err()
    };
    let hegel = move |seed| {
        let settings = Settings::new()
            .test_cases(SAMPLES.into())
            .seed(Some(seed))
            .database(None)
            .verbosity(Verbosity::Quiet)
            .print_blob(false)
            .phases([Phase::Generate])
            .suppress_health_check(HealthCheck::all());
        let test = |case: hegel::TestCase| property(case.draw_silent(T::default_generator()));
        catch_unwind(AssertUnwindSafe(|| Hegel::new(test).settings(settings).run())).is_err()
    };
    Bug {
        name,
        example: example.to_owned(),
        columns: T::columns(),
        check: Box::new(move |json| property(read(json))),
        proptest: Box::new(proptest),
        hegel: Box::new(hegel),
    }
}

/// An input that cannot be read must not count as a find, so it ends the process and does not panic.
fn read<T: DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(json).unwrap_or_else(|error| {
        eprintln!("cannot read the input `{json}`: {error}");
        std::process::exit(2)
    })
}

/// A type, with the bare generator for it in our headers.
pub trait Header {
    fn header() -> String;

    fn header_of_list() -> String {
        format!("list({}, len=0..)", Self::header())
    }
}

/// A tuple, each of whose types is a column.
pub trait Columns {
    fn columns() -> Vec<String>;
}

macro_rules! named {
    ($($name:ty)*) => {$(
        impl Header for $name {
            fn header() -> String {
                stringify!($name).into()
            }
        }
    )*};
}
named!(bool i8 u32 i64 u64 i128);

impl Header for u8 {
    fn header() -> String {
        "u8".into()
    }

    fn header_of_list() -> String {
        "bytes".into()
    }
}

impl Header for String {
    fn header() -> String {
        "json(text(len=0..))".into()
    }
}

impl<T: Header> Header for Vec<T> {
    fn header() -> String {
        T::header_of_list()
    }
}

macro_rules! tuples {
    ($(($($item:ident)*))*) => {$(
        impl<$($item: Header),*> Columns for ($($item,)*) {
            fn columns() -> Vec<String> {
                vec![$($item::header()),*]
            }
        }

        impl<$($item: Header),*> Header for ($($item,)*) {
            fn header() -> String {
                format!("tuple({})", Self::columns().join(", "))
            }
        }
    )*};
}
tuples!((A)(A B)(A B C));
