//! Lists the generators for types that have no parts to explore.
//!
//! A date or a UUID only asks for a string, so it is recognised by its behaviour: it accepts valid
//! values of its format, and rejects ones that are nearly valid. A name that is merely checked for
//! its length accepts both, and so is not mistaken for one. This needs none of their crates.

use std::any::type_name;
use std::num::NonZero;
use std::time::{Duration, SystemTime};

use crate::step::Request;

/// A generator in the syntax of a header, with JSON that a type of this format takes and refuses.
#[derive(Clone, Copy)]
pub(super) struct Format {
    pub generator: &'static str,
    pub taken: &'static [&'static str],
    pub refused: &'static [&'static str],
}

const fn plain(generator: &'static str, taken: &'static [&'static str]) -> Format {
    Format { generator, taken, refused: &[] }
}

/// Returns the format of all the values that `request` allows, if it asks for no parts.
pub(super) fn leaf(request: Request) -> Option<Format> {
    Some(match request {
        Request::Any => plain(
            "json",
            &["null", "true", "-1", "0.5", r#""a""#, "[]", "[1]", "{}", r#"{"a":[]}"#],
        ),
        Request::Primitive(name) => plain(name, primitives(name)),
        Request::Char => plain("text(len=1)", &[r#""a""#, r#"" ""#, r#""é""#]),
        Request::Text => plain("text", &[r#""a""#, r#""""#, r#"" A\"é\n1-""#, LONG_TEXT]),
        Request::Bytes => plain("bytes", &["[]", "[255,0,1]"]),
        Request::Unit => plain("null", &["null"]),
        _ => return None,
    })
}

const LONG_TEXT: &str = "\"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\
    aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\"";

fn primitives(name: &str) -> &'static [&'static str] {
    macro_rules! edges {
        ($($type:ident $min:literal $max:literal,)*) => {
            [$((stringify!($type), &["0", "1", stringify!($min), stringify!($max)][..])),*]
        };
    }
    let edges = edges! {
        i8 -128 127, i16 -32768 32767, i32 -2147483648 2147483647,
        i64 -9223372036854775808 9223372036854775807,
        u8 2 255, u16 2 65535, u32 2 4294967295, u64 2 18446744073709551615,
        f32 -0.5 3e38, f64 -0.5 1e308,
    };
    let others = if name == "bool" { &["false", "true"] } else { &["0", "1"] };
    edges.iter().find(|(of, _)| *of == name).map_or(others, |(_, edges)| edges)
}

/// Returns the format of a type of the standard library that refuses some of what it asks for.
pub(super) fn of_the_standard_library(name: &str) -> Option<Format> {
    macro_rules! non_zero {
        ($($type:ident)*) => {[$(
            (type_name::<NonZero<$type>>(), plain(concat!("except(", stringify!($type), ", 0)"), &["1"]))
        ),*]};
    }
    let duration = plain("object(secs: u64, nanos: 0..=999_999_999)", &[r#"{"secs":0,"nanos":0}"#]);
    let time = plain(
        "object(secs_since_epoch: 0..=4_133_980_799, nanos_since_epoch: 0..=999_999_999)",
        &[r#"{"secs_since_epoch":0,"nanos_since_epoch":0}"#],
    );
    let times = [(type_name::<Duration>(), duration), (type_name::<SystemTime>(), time)];
    let all =
        non_zero!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize).into_iter().chain(times);
    all.into_iter().find(|(own, _)| *own == name).map(|(_, format)| format)
}

/// The first format that fits is used, so specific formats come before general ones.
pub(super) const KNOWN: &[Format] = &[
    Format {
        generator: "Uuid",
        taken: &[r#""67e55044-10b1-426f-9247-bb680e5fe0c8""#],
        refused: &[r#""67e55044-10b1-426f-9247-bb680e5fe0cg""#],
    },
    Format {
        generator: "datetime(1900-01-01..=2100-12-31, offsets=true)",
        taken: &[r#""2024-02-29T12:00:00Z""#, r#""2024-02-29T12:00:00-05:30""#],
        refused: &[r#""2023-02-29T12:00:00Z""#],
    },
    Format {
        generator: r#"concat(date(1900-01-01..=2100-12-31), "T", time(00:00..=23:59:59))"#,
        taken: &[r#""2024-02-29T12:00:00""#],
        refused: &[r#""2023-02-29T12:00:00""#, r#""12:00:00""#],
    },
    Format {
        generator: "date(1900-01-01..=2100-12-31)",
        taken: &[r#""2024-02-29""#],
        refused: &[r#""2023-02-29""#],
    },
    Format {
        generator: "time(00:00..=23:59:59)",
        taken: &[r#""23:59:59""#],
        refused: &[r#""25:61:00""#],
    },
    // This is an instant with the name of its zone.
    Format {
        generator: r#"concat(datetime(1900-01-01..=2100-12-31), "[UTC]")"#,
        taken: &[r#""2024-02-29T12:00:00Z[UTC]""#],
        refused: &[r#""2023-02-29T12:00:00Z[UTC]""#],
    },
    // The crate `time` has these forms with its feature `serde-human-readable`.
    Format {
        generator: r#"concat(date(1900-01-01..=2100-12-31), " ", time(00:00..=23:59:59), ".0 +00:00:00")"#,
        taken: &[r#""2024-02-29 12:00:00.0 +00:00:00""#],
        refused: &[r#""2023-02-29 12:00:00.0 +00:00:00""#],
    },
    Format {
        generator: r#"concat(date(1900-01-01..=2100-12-31), " ", time(00:00..=23:59:59), ".0")"#,
        taken: &[r#""2024-02-29 12:00:00.0""#],
        refused: &[r#""2023-02-29 12:00:00.0""#],
    },
    Format {
        generator: r#"concat(time(00:00..=23:59:59), ".0")"#,
        taken: &[r#""23:59:59.0""#],
        refused: &[r#""25:61:00.0""#],
    },
    // Without that feature it uses a tuple: year, day of the year, time to the nanosecond, and
    // offset.
    Format {
        generator: "tuple(1900..=2100, 1..=365, 0..=23, 0..=59, 0..=59, 0, -12..=14, 0, 0)",
        taken: &["[2024,366,23,59,59,0,-12,0,0]"],
        refused: &["[2023,366,23,59,59,0,0,0,0]"],
    },
    Format {
        generator: "tuple(1900..=2100, 1..=365, 0..=23, 0..=59, 0..=59, 0)",
        taken: &["[2024,366,23,59,59,0]"],
        refused: &["[2023,366,23,59,59,0]"],
    },
    Format {
        generator: "tuple(0..=23, 0..=59, 0..=59, 0)",
        taken: &["[23,59,59,0]"],
        refused: &["[24,0,0,0]", "[0,60,0,0]"],
    },
    Format {
        generator: "tuple(1900..=2100, 1..=365)",
        taken: &["[2024,366]"],
        refused: &["[2023,366]"],
    },
    // These are the seconds since 1970 of the same two centuries.
    Format {
        generator: "-2_208_988_800..=4_133_980_799",
        taken: &["0", "-2208988800", "4133980799"],
        refused: &["9223372036854775807", "-9223372036854775807", "0.5", r#""0""#],
    },
    Format {
        generator: "decimal(-1_000_000_000.00..=1_000_000_000.00)",
        taken: &[r#""0.00""#, r#""-1000000000.00""#, r#""999999999.99""#],
        refused: &[r#""1.2.3""#, r#""1.5x""#],
    },
    Format {
        generator: r#"join(".", list(0..=255, len=4))"#,
        taken: &[r#""0.0.0.0""#, r#""255.255.255.255""#],
        refused: &[r#""1.2.3.256""#],
    },
    Format {
        generator: r#"concat(join(".", list(0..=255, len=4)), ":", 0..=65535)"#,
        taken: &[r#""0.0.0.0:0""#],
        refused: &[r#""1.2.3.4:65536""#],
    },
    Format {
        generator: r#"join(":", list(/[0-9a-f]{1,4}/, len=8))"#,
        taken: &[r#""0:0:0:0:0:0:0:ffff""#],
        refused: &[r#""0:0:0:0:0:0:0:fffg""#],
    },
];
