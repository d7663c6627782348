//! Asks a type's `Deserialize` what it wants, without knowing the type.
//!
//! A [`Reflection`] runs `T::deserialize` on a deserializer of our own, which leads it along a path
//! of [`Hop`]s to one place inside `T` and stops it there. At that place it either notes which
//! method of the deserializer is called, or hands over some JSON and notes whether that is taken.
//! No whole `T` is ever made, so recursive types and types that validate need no special care.

use std::any::type_name;
use std::cell::{Cell, RefCell};
use std::fmt::{self, Display};
use std::marker::PhantomData;

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

/// One step from a value to a value inside it.
#[derive(Clone, Debug)]
pub(crate) enum Hop {
    /// It leads into an `Option` or a newtype.
    Inner,
    /// It leads to the item of a sequence that comes after these, which are JSON.
    Item {
        after: Vec<String>,
    },
    Key,
    /// It leads to the value of a map under this key, which is JSON.
    Value {
        key: String,
    },
    Field(&'static str),
    /// It gives a field this JSON, and then gives the field again.
    FieldTwice(&'static str, String),
    /// It leads to what a variant holds.
    Variant(&'static str),
}

/// What a type asks its deserializer for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Request {
    /// It takes whatever the data holds, so it tells us nothing.
    Any,
    /// It wants a value of the primitive type of this name.
    Primitive(&'static str),
    Char,
    Text,
    Bytes,
    Unit,
    /// It wants the name of a field, as the key of a struct with a flattened part does.
    Identifier,
    Optional,
    Newtype,
    Sequence,
    Tuple(usize),
    Map,
    Struct(&'static [&'static str]),
    Enum(&'static [&'static str]),
    /// It is a variant that holds nothing.
    NoContent,
}

#[derive(Debug)]
pub(crate) enum Answer {
    Asks {
        request: Request,
        /// This is the full name of the type at the place, unless serde does not show it.
        declared: Option<&'static str>,
        /// This is the full name of the type that is read first, to be converted.
        visited: &'static str,
    },
    Takes,
    Refuses(String),
    /// A field that was given twice has this name, of which the given one may be an alias.
    Duplicate(&'static str),
    /// The path leads nowhere.
    Nothing,
}

/// Stands for a type that is `Deserialize`.
#[derive(Clone, Copy, Debug)]
pub struct Reflection(fn(Probe) -> Halt);

thread_local! {
    /// `Json<T>` leaves the reflection of `T` here whenever it parses a text.
    static LAST_PARSED: Cell<Option<Reflection>> = const { Cell::new(None) };
}

impl Reflection {
    pub(crate) const fn of<T: DeserializeOwned>() -> Self {
        Self(|probe| probe.enter(PhantomData::<T>, true))
    }

    pub(super) fn note_parsing<T: DeserializeOwned>() {
        LAST_PARSED.set(Some(Self::of::<T>()));
    }

    /// Returns the reflection of `T`, if `parse` parses a `Json<T>`.
    ///
    /// A step takes any `FromStr` type, and Rust has no way to ask whether that is a `Json<T>`.
    pub(super) fn of_parser(parse: fn(&str)) -> Option<Self> {
        LAST_PARSED.set(None);
        parse("");
        LAST_PARSED.take()
    }

    /// Goes to the end of `path`. There it offers `json`, or else sees what is asked for.
    pub(crate) fn probe(self, path: &[Hop], json: Option<&str>) -> Answer {
        let answer = RefCell::new(None);
        let halt = (self.0)(Probe { path, json, declared: None, answer: &answer });
        match (answer.into_inner(), halt) {
            (Some(answer), _) => answer,
            (None, Halt::Duplicate(field)) => Answer::Duplicate(field),
            (None, Halt::Other) => Answer::Nothing,
        }
    }
}

/// Every probe ends as an error, since that is the one way to return without a value.
#[derive(Debug)]
enum Halt {
    Duplicate(&'static str),
    Other,
}

impl Display for Halt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the probe has ended")
    }
}

impl std::error::Error for Halt {}

impl de::Error for Halt {
    fn custom<T: Display>(_: T) -> Self {
        Self::Other
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self::Duplicate(field)
    }
}

#[derive(Clone, Copy)]
struct Probe<'de> {
    /// This is what is left of the path.
    path: &'de [Hop],
    json: Option<&'de str>,
    declared: Option<&'static str>,
    /// The answer is kept here, since a type may catch an error and carry on.
    answer: &'de RefCell<Option<Answer>>,
}

impl<'de> Probe<'de> {
    fn enter<S: DeserializeSeed<'de>>(self, seed: S, shows_its_type: bool) -> Halt {
        if let ([], Some(json)) = (self.path, self.json) {
            let read = seed.deserialize(&mut serde_json::Deserializer::from_str(json));
            return self
                .end(read.map_or_else(|it| Answer::Refuses(it.to_string()), |_| Answer::Takes));
        }
        let declared = shows_its_type.then(type_name::<S::Value>);
        seed.deserialize(Self { declared, ..self }).err().unwrap_or(Halt::Other)
    }

    fn end(self, answer: Answer) -> Halt {
        self.answer.borrow_mut().get_or_insert(answer);
        Halt::Other
    }

    fn ask<V: Visitor<'de>>(self, request: Request, visitor: V) -> Result<V::Value, Halt> {
        let Some((hop, path)) = self.path.split_first() else {
            let (declared, visited) = (self.declared, type_name::<V::Value>());
            return Err(self.end(Answer::Asks { request, declared, visited }));
        };
        let probe = Self { path, ..self };
        let access = Access { probe, hop, done: 0 };
        match hop {
            Hop::Inner => Err(probe.enter(Inside { visitor, request }, false)),
            Hop::Item { .. } => visitor.visit_seq(access),
            Hop::Variant(_) => visitor.visit_enum(access),
            _ => visitor.visit_map(access),
        }
    }
}

macro_rules! asks {
    ($($method:ident($($name:tt: $type:ty),*) $request:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(self, $($name: $type,)* visitor: V) -> Result<V::Value, Halt> {
            use Request::*;
            self.ask($request, visitor)
        }
    )*};
}

type Names = &'static [&'static str];

impl<'de> Deserializer<'de> for Probe<'de> {
    type Error = Halt;

    asks! {
        deserialize_any() Any; deserialize_ignored_any() Any;
        deserialize_bool() Primitive("bool");
        deserialize_f32() Primitive("f32"); deserialize_f64() Primitive("f64");
        deserialize_i8() Primitive("i8"); deserialize_u8() Primitive("u8");
        deserialize_i16() Primitive("i16"); deserialize_u16() Primitive("u16");
        deserialize_i32() Primitive("i32"); deserialize_u32() Primitive("u32");
        deserialize_i64() Primitive("i64"); deserialize_u64() Primitive("u64");
        deserialize_i128() Primitive("i128"); deserialize_u128() Primitive("u128");
        deserialize_char() Char; deserialize_str() Text; deserialize_string() Text;
        deserialize_bytes() Bytes; deserialize_byte_buf() Bytes;
        deserialize_unit() Unit; deserialize_unit_struct(_: &'static str) Unit;
        deserialize_identifier() Identifier;
        deserialize_option() Optional;
        deserialize_newtype_struct(_: &'static str) Newtype;
        deserialize_seq() Sequence;
        deserialize_tuple(len: usize) Tuple(len);
        deserialize_tuple_struct(_: &'static str, len: usize) Tuple(len);
        deserialize_map() Map;
        deserialize_struct(_: &'static str, fields: Names) Struct(fields);
        deserialize_enum(_: &'static str, variants: Names) Enum(variants);
    }
}

/// A seed for the places at which serde has only a visitor.
struct Inside<V> {
    visitor: V,
    request: Request,
}

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for Inside<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        match self.request {
            Request::Optional => self.visitor.visit_some(deserializer),
            Request::Tuple(len) => deserializer.deserialize_tuple(len, self.visitor),
            Request::Struct(fields) => deserializer.deserialize_struct("", fields, self.visitor),
            _ => self.visitor.visit_newtype_struct(deserializer),
        }
    }
}

/// A sequence, a map or an enum that holds just what `hop` needs.
struct Access<'de> {
    probe: Probe<'de>,
    hop: &'de Hop,
    /// This many items or values have been given.
    done: usize,
}

fn of_json<'de, S: DeserializeSeed<'de>>(seed: S, json: &'de str) -> Result<S::Value, Halt> {
    seed.deserialize(&mut serde_json::Deserializer::from_str(json)).map_err(|_| Halt::Other)
}

impl<'de> SeqAccess<'de> for Access<'de> {
    type Error = Halt;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Halt> {
        self.done += 1;
        match self.hop {
            Hop::Item { after } if self.done <= after.len() => {
                of_json(seed, &after[self.done - 1]).map(Some)
            }
            _ => Err(self.probe.enter(seed, true)),
        }
    }
}

impl<'de> MapAccess<'de> for Access<'de> {
    type Error = Halt;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Halt> {
        match self.hop {
            Hop::Value { key } => of_json(seed, key).map(Some),
            Hop::Field(name) | Hop::FieldTwice(name, _) => {
                seed.deserialize(BorrowedStrDeserializer::new(name)).map(Some)
            }
            _ => Err(self.probe.enter(seed, true)),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Halt> {
        self.done += 1;
        match self.hop {
            Hop::FieldTwice(_, json) if self.done == 1 => of_json(seed, json),
            Hop::FieldTwice(..) => Err(Halt::Other),
            _ => Err(self.probe.enter(seed, true)),
        }
    }
}

impl<'de> EnumAccess<'de> for Access<'de> {
    type Error = Halt;
    type Variant = Probe<'de>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Probe<'de>), Halt> {
        let Hop::Variant(name) = self.hop else { return Err(Halt::Other) };
        Ok((seed.deserialize(BorrowedStrDeserializer::new(name))?, self.probe))
    }
}

impl<'de> VariantAccess<'de> for Probe<'de> {
    type Error = Halt;

    fn unit_variant(self) -> Result<(), Halt> {
        let visited = type_name::<()>();
        Err(self.end(Answer::Asks { request: Request::NoContent, declared: None, visited }))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Halt> {
        Err(self.enter(seed, true))
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Halt> {
        Err(self.enter(Inside { visitor, request: Request::Tuple(len) }, false))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value, Halt> {
        Err(self.enter(Inside { visitor, request: Request::Struct(fields) }, false))
    }
}
