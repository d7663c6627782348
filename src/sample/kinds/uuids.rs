//! Random UUIDs of version 4: `Uuid`.

use std::sync::LazyLock;

use proptest::prelude::{Strategy, any};

use super::{Kind, Name};
use crate::sample::domain::Domain;
use crate::sample::generator::Generator;

pub(super) const KIND: Kind = Kind {
    names: &[Name::of_type::<uuid::Uuid>("Uuid", || Domain::Opaque(UUIDS.clone()))],
    functions: &[],
};

/// All columns share this generator, so that drawing can give two of them the same value.
static UUIDS: LazyLock<Generator> = LazyLock::new(|| {
    let version_4 = |bits: u128| uuid::Builder::from_random_bytes(bits.to_be_bytes()).into_uuid();
    Generator::new(move || any::<u128>().prop_map(version_4))
});
