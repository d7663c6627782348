//! Values that earlier commands have produced: `pick(account)` and `take(account)`.

use std::sync::Arc;

use super::{Function, Kind};
use crate::run::PoolUse;
use crate::sample::domain::{Domain, Field, Ints, Spelling};
use crate::sample::header::{Building, Call, placeholder};

pub(super) const KIND: Kind = Kind {
    names: &[],
    functions: &[
        Function::new("pick", "pick(account)", |_, call| from_pool(call, false)),
        Function::new("take", "take(account)", |_, call| from_pool(call, true)),
    ],
};

/// An index into a pool wraps around, so this one is that of the newest value.
const NEWEST: i128 = -1;
const MAX_INDEX: i128 = 9_999;

fn from_pool(call: &Call, takes: bool) -> Building {
    let pool = call.word()?;
    if placeholder(pool).is_some() {
        return Err(call.misused().into());
    }
    Ok(from(PoolUse::Pool { pool: pool.to_owned(), takes }, NEWEST, MAX_INDEX))
}

/// Returns the generator of `<id>`, where the column `id` draws on a pool.
///
/// Such a column has no text until its command starts, so it cannot be copied as others are. It is
/// one more place that is filled then.
pub(in crate::sample) fn repeating(column: &Field) -> Domain {
    let holds_json = column.domain.is_json();
    from(PoolUse::Column { column: column.name.clone(), holds_json }, 0, 0)
}

fn from(source: PoolUse, min_index: i128, max_index: i128) -> Domain {
    Domain::Int(Ints::spelled(Spelling::Pool(Arc::new(source)), min_index, max_index))
}
