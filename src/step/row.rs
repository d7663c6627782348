//! A serde deserializer for one table row.

use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Expected};
use serde::de::{IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::forward_to_deserialize_any;

use super::cell::{Cell, CellError, Reading};
use crate::diagnostic::nearest;

/// Reads `cells` as a `T`.
///
/// `#[serde(flatten)]` takes every cell before it says what type each should have. So a cell that
/// is refused is given again in its next reading: `80331` as a number, then as text.
pub(super) fn deserialize<T: DeserializeOwned>(
    header: &[String],
    cells: &[String],
) -> Result<T, CellError> {
    let attempt = &|readings: &mut [Option<Reading>]| {
        T::deserialize(RowDeserializer { header, cells, readings, next: 0 })
    };
    let mut readings = vec![None; cells.len()];
    loop {
        let error = match attempt(&mut readings) {
            Ok(row) => return Ok(row),
            Err(error) => error,
        };
        let blamed = |readings: &mut [_]| attempt(readings).err().and_then(|error| error.column);
        let Some(column) = refused_column(&error, cells, &readings, &blamed) else {
            return Err(error);
        };
        let mut all = Reading::all_of(&cells[column]);
        let next = match readings[column] {
            Some(Reading::Nothing) => all.next(),
            Some(tried) => all.skip_while(|reading| *reading != tried).nth(1),
            None => all.nth(1),
        };
        readings[column] = Some(next.ok_or(CellError { column: Some(column), ..error })?);
    }
}

/// Of the cells that hold the refused value, the last that is reached when they are marked.
fn refused_column(
    error: &CellError,
    cells: &[String],
    readings: &[Option<Reading>],
    blamed: &dyn Fn(&mut [Option<Reading>]) -> Option<usize>,
) -> Option<usize> {
    let refused = error.refused.as_ref()?;
    if error.column.is_some() {
        return error.column;
    }
    let mut marked = readings.to_vec();
    for (column, text) in cells.iter().enumerate() {
        if (Cell { text, reading: readings[column] }).description().as_ref() == Some(refused) {
            marked[column] = Some(Reading::Mark(column));
        }
    }
    let mut last = None;
    while let Some(column) = blamed(&mut marked)
        && marked[column] != readings[column]
    {
        marked[column] = readings[column];
        last = Some(column);
    }
    last
}

/// A map by the header's names, or for a tuple, a sequence.
struct RowDeserializer<'a, 'de> {
    header: &'de [String],
    cells: &'de [String],
    readings: &'a mut [Option<Reading>],
    next: usize,
}

impl<'de> Deserializer<'de> for RowDeserializer<'_, 'de> {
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
                let cause = format!("no field has this name; did you mean `{field}`?");
                return Err(CellError { column: Some(column), cause, refused: None });
            }
        }
        visitor.visit_map(self)
    }

    /// A struct asks for a map when it has a flattened field, for which an empty cell is `None`.
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, CellError> {
        if (&visitor as &dyn Expected).to_string().starts_with("struct ") {
            let cells = self.cells.iter().zip(self.readings.iter_mut());
            for (_, reading) in cells.filter(|(text, _)| text.is_empty()) {
                reading.get_or_insert(Reading::Nothing);
            }
        }
        visitor.visit_map(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, CellError> {
        visitor.visit_newtype_struct(self)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct enum identifier ignored_any
    }
}

impl<'de> MapAccess<'de> for RowDeserializer<'_, 'de> {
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
        let value =
            seed.deserialize(Cell { text: &self.cells[column], reading: self.readings[column] });
        value.map_err(|error| CellError { column: Some(column), ..error })
    }
}

impl<'de> SeqAccess<'de> for RowDeserializer<'_, 'de> {
    type Error = CellError;

    fn next_element_seed<V: DeserializeSeed<'de>>(
        &mut self,
        seed: V,
    ) -> Result<Option<V::Value>, CellError> {
        (self.next < self.cells.len()).then(|| self.next_value_seed(seed)).transpose()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde::Deserialize;

    use super::*;

    #[derive(Debug, Deserialize, PartialEq)]
    struct Flat<T> {
        #[serde(flatten)]
        inner: T,
    }

    #[derive(Debug, Deserialize, PartialEq)]
    struct Pair<A, B> {
        a: A,
        b: B,
    }

    fn row<T: DeserializeOwned>(a: &str, b: &str) -> Result<T, CellError> {
        deserialize(&["a".into(), "b".into()], &[a.into(), b.into()])
    }

    fn flat<A: DeserializeOwned, B: DeserializeOwned>(a: &str, b: &str) -> (A, B) {
        let Pair { a, b } = row::<Flat<Pair<A, B>>>(a, b).unwrap().inner;
        (a, b)
    }

    #[test]
    fn flattened_fields_read_as_plain_ones_do() {
        let text = String::from;
        assert_eq!(flat("2", "2"), (text("2"), 2_u8));
        assert_eq!(flat("2", "2"), (2_u8, text("2")));
        assert_eq!(flat("", ""), (None::<String>, text("")));
        assert_eq!(flat("", ""), (text(""), None::<String>));
        assert_eq!(flat("007", "1.50"), (7_u8, Some(text("1.50"))));
        assert_eq!(flat("true", "7"), (text("true"), '7'));
        assert_eq!(flat("[1]", "[1]"), (text("[1]"), vec![1]));
        assert_eq!(flat("-inf", "-3"), (f64::NEG_INFINITY, -3.0));
        let rest = row::<Flat<BTreeMap<String, String>>>("1", "").unwrap().inner;
        assert_eq!(Vec::from_iter(rest.values()), ["1", ""]);
    }

    #[test]
    fn a_flattened_cell_that_fits_no_reading_is_named() {
        let error = row::<Flat<Pair<String, u8>>>("old", "old").unwrap_err();
        assert_eq!((error.column, &*error.cause), (Some(1), "expected u8, found string \"old\""));
        assert_eq!(row::<Flat<Pair<u8, u8>>>("1", "300").unwrap_err().column, Some(1));
    }

    #[test]
    fn a_newtype_reads_as_what_it_wraps() {
        #[derive(Deserialize)]
        struct Wrapped(Pair<u8, String>);
        assert_eq!(row::<Wrapped>("1", "2").unwrap().0, Pair { a: 1, b: "2".into() });
    }

    #[test]
    fn numbers_arrive_exactly() {
        let mut random = fastrand::Rng::with_seed(1);
        for number in std::iter::repeat_with(|| random.f64() * 1000.0).take(2000) {
            let (text, list) = (number.to_string(), format!("[{number}]"));
            assert_eq!(flat(&text, &list), (number, [number]));
            assert_eq!(text.parse().ok(), Some(crate::Json(number)));
        }
        // By way of an `f64`, this one is rounded to the next `f32`.
        let read = row("[7.038531e-26]", &format!("[{}]", u128::MAX));
        assert_eq!(read.ok(), Some(([7.038531e-26_f32], [u128::MAX])));
    }
}
