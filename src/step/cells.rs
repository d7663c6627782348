//! A serde deserializer for one table row.

use std::fmt::{self, Display};

use serde::de::{
    self, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor,
};
use serde::forward_to_deserialize_any;

use crate::diagnostic::nearest;

#[derive(Debug)]
pub(super) struct CellError {
    pub column: Option<usize>,
    pub cause: String,
}

impl Display for CellError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for CellError {}

impl de::Error for CellError {
    fn custom<T: Display>(cause: T) -> Self {
        Self { column: None, cause: cause.to_string() }
    }

    fn missing_field(field: &'static str) -> Self {
        Self::custom(format!("the table has no column `{field}`"))
    }
}

/// A map by the header's names, or for a tuple, a sequence.
pub(super) struct RowDeserializer<'a> {
    header: &'a [String],
    cells: &'a [String],
    next: usize,
}

impl<'a> RowDeserializer<'a> {
    pub fn new(header: &'a [String], cells: &'a [String]) -> Self {
        Self { header, cells, next: 0 }
    }
}

impl<'de> Deserializer<'de> for RowDeserializer<'de> {
    type Error = CellError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, CellError> {
        visitor.visit_map(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, CellError> {
        visitor.visit_seq(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, CellError> {
        if len != self.cells.len() {
            let cells = self.cells.len();
            return Err(de::Error::custom(format!("it has {cells} cells for a tuple of {len}")));
        }
        visitor.visit_seq(self)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, CellError> {
        self.deserialize_tuple(len, visitor)
    }

    /// serde skips unknown columns, which would make a misspelt optional one `None` in silence.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, CellError> {
        let absent =
            || fields.iter().copied().filter(|field| !self.header.iter().any(|name| name == field));
        let unknown =
            self.header.iter().enumerate().filter(|(_, name)| !fields.contains(&name.as_str()));
        for (column, name) in unknown {
            if let Some(field) = nearest(name, absent()) {
                return Err(CellError {
                    column: Some(column),
                    cause: format!("no field has this name; did you mean `{field}`?"),
                });
            }
        }
        visitor.visit_map(self)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct map enum identifier ignored_any
    }
}

impl<'de> MapAccess<'de> for RowDeserializer<'de> {
    type Error = CellError;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, CellError> {
        self.header
            .get(self.next)
            .map(|name| seed.deserialize(name.as_str().into_deserializer()))
            .transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, CellError> {
        let column = self.next;
        self.next += 1;
        let value = seed.deserialize(Cell(&self.cells[column]));
        value.map_err(|error| CellError { column: Some(column), ..error })
    }
}

impl<'de> SeqAccess<'de> for RowDeserializer<'de> {
    type Error = CellError;

    fn next_element_seed<V: DeserializeSeed<'de>>(
        &mut self,
        seed: V,
    ) -> Result<Option<V::Value>, CellError> {
        (self.next < self.cells.len()).then(|| self.next_value_seed(seed)).transpose()
    }
}

struct Cell<'a>(&'a str);

impl Cell<'_> {
    fn unfit(&self, wanted: &str, cause: impl Display) -> CellError {
        de::Error::custom(format!("`{}` is not valid as {wanted}: {cause}", self.0))
    }
}

macro_rules! through_from_str {
    ($($method:ident $visit:ident $type:ty,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, CellError> {
            let wanted = concat!("`", stringify!($type), "`");
            visitor.$visit(self.0.parse::<$type>().map_err(|cause| self.unfit(wanted, cause))?)
        }
    )*};
}

macro_rules! through_json {
    ($($method:ident($($unused:ty),*),)*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $unused,)* visitor: V) -> Result<V::Value, CellError> {
            let json = self.0.parse::<serde_json::Value>();
            json.and_then(|json| json.deserialize_any(visitor)).map_err(|cause| self.unfit("JSON", cause))
        }
    )*};
}

impl<'de> Deserializer<'de> for Cell<'de> {
    type Error = CellError;

    /// For `#[serde(flatten)]` and its kin, which do not say what they want.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, CellError> {
        match self.0.parse::<serde_json::Value>() {
            Ok(json) if json.is_number() || json.is_boolean() => {
                json.deserialize_any(visitor).map_err(de::Error::custom)
            }
            _ => visitor.visit_str(self.0),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, CellError> {
        if self.0.is_empty() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, CellError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, CellError> {
        visitor.visit_enum(self.0.into_deserializer())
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
        deserialize_seq(), deserialize_map(), deserialize_tuple(usize),
        deserialize_tuple_struct(&'static str, usize),
        deserialize_struct(&'static str, &'static [&'static str]),
    }

    forward_to_deserialize_any! { bytes byte_buf unit unit_struct identifier ignored_any }
}
