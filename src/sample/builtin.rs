//! The generators that need no registration.

use std::any::TypeId;
use std::sync::LazyLock;

use proptest::prelude::{Strategy, any};

use super::domain::{Alphabet, Domain, Floats, Ints, ListForm, Spelling};
use super::generator::Generator;

const ALPHANUMERIC: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

/// Every UTF-8 length, case maps that change length, combining marks, invisible and right-to-left
/// characters. No space, quote or backslash, so that any step and any table cell can hold them.
pub(crate) const AWKWARD: &str = "aZ0-_%<&é\u{df}\u{130}\u{1c5}\u{3c2}\u{fb03}\u{301}\u{200b}\
    \u{200d}\u{200f}\u{feff}\u{5d0}\u{663}\u{4e2d}\u{ff21}\u{fffd}\u{1f600}\u{1f1f3}\u{10ffff}";

struct BuiltIn {
    name: &'static str,
    /// The type whose default generator it is.
    rust_type: Option<TypeId>,
    domain: fn() -> Domain,
}

macro_rules! of_type {
    ($name:expr, $type:ty, $domain:expr) => {
        BuiltIn { name: $name, rust_type: Some(TypeId::of::<$type>()), domain: || $domain }
    };
}

macro_rules! integers {
    ($($type:ident)*) => {
        [$(of_type!(stringify!($type), $type, {
            Domain::Int(Ints::between($type::MIN as i128, $type::MAX as i128))
        })),*]
    };
}

fn all() -> impl Iterator<Item = BuiltIn> {
    let named = |name, domain| BuiltIn { name, rust_type: None, domain };
    integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 usize).into_iter().chain([
        of_type!(
            "u128",
            u128,
            Domain::Int(Ints::spelled(Spelling::Unsigned, i128::MIN, i128::MAX))
        ),
        of_type!("f32", f32, floats(true, false)),
        of_type!("f64", f64, floats(false, false)),
        of_type!("bool", bool, Domain::Int(Ints::words(vec!["false".into(), "true".into()], true))),
        of_type!("char", char, chars(ALPHANUMERIC)),
        of_type!("String", String, strings(ALPHANUMERIC)),
        of_type!("Uuid", uuid::Uuid, uuids()),
        named("any_f32", || floats(true, true)),
        named("any_f64", || floats(false, true)),
        named("text", || Domain::list(ListForm::Text, any_char(), 0, None)),
        named("unicode", || strings(AWKWARD)),
        named("unicode_char", || chars(AWKWARD)),
    ])
}

pub(crate) fn named(name: &str) -> Option<Domain> {
    all().find(|built_in| built_in.name == name).map(|built_in| (built_in.domain)())
}

pub(crate) fn of_type(id: TypeId) -> Option<Domain> {
    all().find(|built_in| built_in.rust_type == Some(id)).map(|built_in| (built_in.domain)())
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    all().map(|built_in| built_in.name)
}

fn floats(is_single: bool, has_nan_and_infinities: bool) -> Domain {
    let max = if is_single { f32::MAX.into() } else { f64::MAX };
    Domain::Float(Floats { has_nan_and_infinities, ..Floats::between(-max, max, is_single) })
}

fn chars(alphabet: &str) -> Domain {
    Domain::chars(Alphabet::of_chars(alphabet))
}

fn strings(alphabet: &str) -> Domain {
    Domain::list(ListForm::Text, chars(alphabet), 0, None)
}

pub(crate) fn any_char() -> Domain {
    Domain::chars(Alphabet::any())
}

fn uuids() -> Domain {
    // One generator for all columns, so that they can be equal.
    static UUIDS: LazyLock<Generator> = LazyLock::new(|| {
        let version_4 =
            |bits: u128| uuid::Builder::from_random_bytes(bits.to_be_bytes()).into_uuid();
        Generator::new(move || any::<u128>().prop_map(version_4))
    });
    Domain::Opaque(UUIDS.clone())
}
