//! Reads JSON with serde_json, and gives each float exactly the value that its digits spell.
//!
//! serde_json reads some floats one bit off, unless its feature `float_roundtrip` is on. Cargo
//! would turn that on for the code under test too, so we leave it off. Instead, [`Exact`] stands
//! between serde_json and the type that is read. When a float passes, it finds the digits in the
//! text and has the standard library read them again.

use std::cell::Cell;
use std::fmt;

use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};
use serde_json::de::StrRead;

pub(super) type JsonDeserializer<'a, 'de> =
    Exact<'a, &'a mut serde_json::Deserializer<StrRead<'de>>>;

pub(super) fn from_str<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    read(text, |json| T::deserialize(json))
}

/// Calls `deserialize` with a deserializer of `text`, and fails if any of that is left over.
pub(super) fn read<'de, T>(
    text: &'de str,
    deserialize: impl FnOnce(JsonDeserializer<'_, 'de>) -> serde_json::Result<T>,
) -> serde_json::Result<T> {
    let numbers = Numbers { text, done: Cell::new(0) };
    let mut json = serde_json::Deserializer::from_str(text);
    let value = deserialize(Exact { inner: &mut json, numbers: &numbers, is_single: false })?;
    json.end().map(|()| value)
}

/// The numbers of a JSON text, which are read in the order in which they are written.
struct Numbers<'a> {
    text: &'a str,
    /// The numbers before this byte have been read.
    done: Cell<usize>,
}

impl Numbers<'_> {
    /// Returns the digits of the next number that `is_it`, and moves past them.
    fn next(&self, is_it: impl Fn(&str) -> bool) -> Option<&str> {
        let mut rest = &self.text[self.done.get()..];
        loop {
            rest = &rest[rest.find(|c: char| c == '"' || c == '-' || c.is_ascii_digit())?..];
            let token;
            (token, rest) = rest.split_at(token_length(rest));
            if is_it(token) {
                self.done.set(self.text.len() - rest.len());
                return Some(token);
            }
        }
    }

    /// Returns the digits of the next float that serde_json reads as `rough`.
    fn next_float(&self, rough: f64) -> Option<&str> {
        let is_integer = |token: &str| {
            token.parse::<u64>().is_ok() || token.parse::<i64>().is_ok_and(|int| int != 0)
        };
        self.next(|token| !is_integer(token) && serde_json::from_str(token).ok() == Some(rough))
    }
}

/// Returns the length of the string or the number that `text` starts with.
fn token_length(text: &str) -> usize {
    let Some(string) = text.strip_prefix('"') else {
        let is_of_number = |c: char| c.is_ascii_digit() || "+-.eE".contains(c);
        return text.find(|c| !is_of_number(c)).unwrap_or(text.len());
    };
    let mut is_escaped = false;
    let closing = string.find(|c| {
        let closes = c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        closes
    });
    closing.map_or(text.len(), |closing| closing + 2)
}

/// Wraps each of serde's roles, so that every value below it passes through a wrapped visitor.
pub(super) struct Exact<'a, T> {
    inner: T,
    numbers: &'a Numbers<'a>,
    /// The visitor asked for an `f32`, which going by way of an `f64` would round twice.
    is_single: bool,
}

impl<'a, T> Exact<'a, T> {
    fn wrap<U>(&self, inner: U) -> Exact<'a, U> {
        Exact { inner, numbers: self.numbers, is_single: false }
    }
}

macro_rules! wrap_the_visitor {
    ($($method:ident($($name:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($name: $type,)* visitor: V) -> Result<V::Value, Self::Error> {
            let visitor = self.wrap(visitor);
            self.inner.$method($($name,)* visitor)
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Exact<'_, D> {
    type Error = D::Error;

    wrap_the_visitor! {
        deserialize_any() deserialize_bool() deserialize_char() deserialize_f64()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_str() deserialize_string() deserialize_identifier()
        deserialize_bytes() deserialize_byte_buf()
        deserialize_option() deserialize_unit() deserialize_seq() deserialize_map()
        deserialize_unit_struct(name: &'static str)
        deserialize_newtype_struct(name: &'static str)
        deserialize_tuple(len: usize)
        deserialize_tuple_struct(name: &'static str, len: usize)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        let visitor = Exact { is_single: true, ..self.wrap(visitor) };
        self.inner.deserialize_f32(visitor)
    }

    /// An ignored float has to pass too, or a later one could be taken for it.
    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.deserialize_any(visitor)
    }
}

macro_rules! pass_on {
    ($($method:ident($($name:ident: $type:ty)?))*) => {$(
        fn $method<E: Error>(self, $($name: $type)?) -> Result<V::Value, E> {
            self.inner.$method($($name)?)
        }
    )*};
}

macro_rules! wrap_the_source {
    ($($method:ident($role:ident))*) => {$(
        fn $method<S: $role<'de>>(self, source: S) -> Result<V::Value, S::Error> {
            let source = self.wrap(source);
            self.inner.$method(source)
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Exact<'_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.inner.expecting(f)
    }

    fn visit_f64<E: Error>(self, rough: f64) -> Result<V::Value, E> {
        let digits = self.numbers.next_float(rough);
        let exact = match self.is_single {
            true => digits.and_then(|digits| digits.parse::<f32>().ok()).map(f64::from),
            false => digits.and_then(|digits| digits.parse().ok()),
        };
        self.inner.visit_f64(exact.filter(|exact| exact.is_finite()).unwrap_or(rough))
    }

    // The digits of a very large integer could be taken for those of a later float.
    fn visit_i128<E: Error>(self, int: i128) -> Result<V::Value, E> {
        self.numbers.next(|token| token.parse() == Ok(int));
        self.inner.visit_i128(int)
    }

    fn visit_u128<E: Error>(self, int: u128) -> Result<V::Value, E> {
        self.numbers.next(|token| token.parse() == Ok(int));
        self.inner.visit_u128(int)
    }

    pass_on! {
        visit_unit() visit_none() visit_bool(truth: bool) visit_i64(int: i64) visit_u64(int: u64)
        visit_str(text: &str) visit_borrowed_str(text: &'de str)
        visit_bytes(bytes: &[u8]) visit_borrowed_bytes(bytes: &'de [u8])
    }

    wrap_the_source! {
        visit_some(Deserializer) visit_newtype_struct(Deserializer)
        visit_seq(SeqAccess) visit_map(MapAccess) visit_enum(EnumAccess)
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Exact<'_, S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<S::Value, D::Error> {
        let deserializer = self.wrap(deserializer);
        self.inner.deserialize(deserializer)
    }
}

type Next<'de, S, E> = Result<Option<<S as DeserializeSeed<'de>>::Value>, E>;

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Exact<'_, A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Next<'de, S, A::Error> {
        self.inner.next_element_seed(self.wrap(seed))
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Exact<'_, A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Next<'de, S, A::Error> {
        self.inner.next_key_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.inner.next_value_seed(self.wrap(seed))
    }
}

impl<'a, 'de, A: EnumAccess<'de>> EnumAccess<'de> for Exact<'a, A> {
    type Error = A::Error;
    type Variant = Exact<'a, A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), A::Error> {
        let (name, inner) = self.inner.variant_seed(seed)?;
        Ok((name, Exact { inner, numbers: self.numbers, is_single: false }))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Exact<'_, A> {
    type Error = A::Error;

    fn unit_variant(self) -> Result<(), A::Error> {
        self.inner.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        let seed = self.wrap(seed);
        self.inner.newtype_variant_seed(seed)
    }

    wrap_the_visitor! {
        tuple_variant(len: usize)
        struct_variant(fields: &'static [&'static str])
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde::Deserialize;

    use super::from_str;

    #[derive(Debug, Deserialize, PartialEq)]
    enum Nest {
        Fields { wide: u128, double: Option<f64>, single: f32, loose: Loose },
    }

    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(untagged)]
    enum Loose {
        Floats(Vec<f64>),
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(5_000))]

        #[test]
        fn floats_arrive_exactly_wherever_they_stand(a: f64, single: f32, wide: u128) {
            let b = a.next_up().min(f64::MAX);
            let text = format!(
                r#"{{"Fields": {{"ignored": [{b:?}, "{b:?}\" 1.5\\"], "wide": {wide},
                    "double": {a:?}, "single": {single:?}, "loose": [7, {b:e}, {a:e}]}}}}"#
            );
            let loose = Loose::Floats(vec![7.0, b, a]);
            let sent = Nest::Fields { wide, double: Some(a), single, loose };
            prop_assert_eq!(from_str::<Nest>(&text).unwrap(), sent);
        }
    }

    #[test]
    fn the_largest_floats_arrive_too() {
        for float in (0..500).map(|less| f64::from_bits(f64::MAX.to_bits() - less)) {
            assert_eq!(from_str(&format!("[{float:?}, -{float:?}]")).ok(), Some([float, -float]));
        }
    }

    #[test]
    fn serde_json_itself_is_as_it_ships() {
        let (text, seventh) = ("90.28571428571429", 632.0 / 7.0);
        assert_ne!(serde_json::from_str(text).ok(), Some(seventh));
        assert_eq!(from_str(text).ok(), Some(seventh));
    }
}
