//! Values that earlier commands have produced: `pick(account)` and `take(account)`.

use std::sync::Arc;

use super::{Function, Kind};
use crate::run::PoolUse;
use crate::sample::domain::{Domain, Ints, Spelling};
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
    let pool = Arc::new(PoolUse { pool: pool.to_owned(), takes });
    Ok(Domain::Int(Ints::spelled(Spelling::Pool(pool), NEWEST, MAX_INDEX)))
}
