//! A serde deserializer for one table cell.

use std::fmt::{self, Display};

use serde::de::{self, Deserializer, Expected, IntoDeserializer, Unexpected, Visitor};
use serde::forward_to_deserialize_any;
use serde_json::Value;

use super::exact_json;

#[derive(Debug)]
pub(super) struct CellError {
    pub column: Option<usize>,
    pub cause: String,
    /// The value that had the wrong type, as serde describes it.
    pub refused: Option<String>,
}

impl Display for CellError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for CellError {}

impl de::Error for CellError {
    fn custom<T: Display>(cause: T) -> Self {
        Self { column: None, cause: cause.to_string(), refused: None }
    }

    fn missing_field(field: &'static str) -> Self {
        Self::custom(format!("the table has no column `{field}`"))
    }

    fn invalid_type(found: Unexpected, wanted: &dyn Expected) -> Self {
        let column = match found {
            Unexpected::Bytes([MARK, column @ ..]) => column.try_into().ok(),
            _ => None,
        };
        Self {
            column: column.map(usize::from_le_bytes),
            cause: format!("expected {wanted}, found {found}"),
            refused: Some(found.to_string()),
        }
    }

    fn invalid_value(found: Unexpected, wanted: &dyn Expected) -> Self {
        Self::invalid_type(found, wanted)
    }
}

/// No UTF-8 text holds this byte.
const MARK: u8 = 0xff;

/// What a cell is given as to a type that does not say what it wants.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reading {
    Nothing,
    JsonScalar,
    Text,
    /// A number as Rust reads it, such as `007` or `inf`.
    Number,
    JsonCollection,
    /// A value that every type refuses, with an error that names this column.
    Mark(usize),
}

impl Reading {
    /// Those that `text` has, the likeliest first.
    pub fn all_of(text: &str) -> impl Iterator<Item = Self> {
        let json = text.parse::<Value>().unwrap_or_default();
        let is_scalar = json.is_number() || json.is_boolean();
        let readings = [
            (Self::JsonScalar, is_scalar),
            (Self::Text, true),
            (Self::Number, !is_scalar && text.parse::<f64>().is_ok()),
            (Self::JsonCollection, json.is_array() || json.is_object()),
        ];
        readings.into_iter().filter_map(|(reading, applies)| applies.then_some(reading))
    }
}

pub(super) struct Cell<'a> {
    pub text: &'a str,
    /// `None` for the likeliest.
    pub reading: Option<Reading>,
}

impl Cell<'_> {
    fn unfit(&self, wanted: &str, cause: impl Display) -> CellError {
        de::Error::custom(format!("`{}` is not valid as {wanted}: {cause}", self.text))
    }

    /// How serde describes this cell when a type refuses it.
    pub fn description(self) -> Option<String> {
        struct Refusal;

        impl Visitor<'_> for Refusal {
            type Value = ();

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("nothing")
            }
        }
        self.deserialize_any(Refusal).err()?.refused
    }
}

type Visited<'de, V> = Result<<V as Visitor<'de>>::Value, CellError>;

macro_rules! through_from_str {
    ($($method:ident $visit:ident $type:ty,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Visited<'de, V> {
            let wanted = concat!("`", stringify!($type), "`");
            visitor.$visit(self.text.parse::<$type>().map_err(|cause| self.unfit(wanted, cause))?)
        }
    )*};
}

// Not by way of `Value`, which would round an `f32` twice and an `i128` once.
macro_rules! through_json {
    ($($method:ident($($name:ident: $type:ty),*),)*) => {$(
        fn $method<V: Visitor<'de>>(self, $($name: $type,)* visitor: V) -> Visited<'de, V> {
            let value = exact_json::read(self.text, |json| json.$method($($name,)* visitor));
            value.map_err(|cause| self.unfit("JSON", cause))
        }
    )*};
}

impl<'de> Deserializer<'de> for Cell<'de> {
    type Error = CellError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Visited<'de, V> {
        let text = self.text;
        match self.reading.or_else(|| Reading::all_of(text).next()) {
            Some(Reading::Nothing) => visitor.visit_none(),
            Some(Reading::Text) | None => visitor.visit_str(text),
            Some(Reading::JsonScalar | Reading::Number) => {
                match (text.parse(), text.parse(), text.parse()) {
                    (Ok(truth), ..) => visitor.visit_bool(truth),
                    (_, Ok(whole), _) => visitor.visit_u64(whole),
                    (.., Ok(negative @ ..0)) => visitor.visit_i64(negative),
                    _ => self.deserialize_f64(visitor),
                }
            }
            Some(Reading::JsonCollection) if text.starts_with('[') => self.deserialize_seq(visitor),
            Some(Reading::JsonCollection) => self.deserialize_map(visitor),
            Some(Reading::Mark(column)) => {
                visitor.visit_bytes(&[&[MARK][..], &column.to_le_bytes()].concat())
            }
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Visited<'de, V> {
        if self.text.is_empty() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Visited<'de, V> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Visited<'de, V> {
        // A variant that holds something is written as JSON.
        if self.text.starts_with('{') && !variants.contains(&self.text) {
            let read =
                exact_json::read(self.text, |it| it.deserialize_enum(name, variants, visitor));
            return read.map_err(|cause| self.unfit("JSON", cause));
        }
        visitor.visit_enum(self.text.into_deserializer())
    }

    through_from_str! {
        deserialize_bool visit_bool bool, deserialize_char visit_char char,
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16, deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64, deserialize_i128 visit_i128 i128,
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64, deserialize_u128 visit_u128 u128,
        deserialize_f32 visit_f32 f32, deserialize_f64 visit_f64 f64,
        deserialize_str visit_string String, deserialize_string visit_string String,
    }

    through_json! {
        deserialize_seq(), deserialize_map(), deserialize_tuple(len: usize),
        deserialize_tuple_struct(name: &'static str, len: usize),
        deserialize_struct(name: &'static str, fields: &'static [&'static str]),
    }

    forward_to_deserialize_any! { bytes byte_buf unit unit_struct identifier ignored_any }
}
