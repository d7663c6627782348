//! A generator less some of its values: `except(G, <from>, "root")`.

use super::{Function, Kind};
use crate::sample::domain::{Domain, Except, Scope, Value};
use crate::sample::header::{Builder, Building, Call};

pub(super) const KIND: Kind =
    Kind { names: &[], functions: &[Function::new("except", "except(0..=9, <from>, 7)", except)] };

/// A range up to this size is searched for a value that is left. Drawing finds out for others.
const MAX_SEARCHED: u128 = 10_000;

fn except(builder: &mut Builder, call: &Call) -> Building {
    let [of, others @ ..] = call.some()? else { return Err(call.misused().into()) };
    if others.is_empty() {
        return Err("`except` needs the values to leave out".to_owned().into());
    }
    let except = Except { of: builder.domain(&of.node)?, others: builder.domains(others)? };
    for (other, argument) in except.others.iter().zip(others) {
        if other.has(&|it| matches!(it, Domain::Opaque(_) | Domain::Rule(_))) {
            let text = argument.node.text;
            return Err(format!(
                "the values of `{text}` are not known, so they cannot be left out; for a \
                 column's value, write `<{text}>`"
            )
            .into());
        }
    }
    if except.others.iter().chain([&except.of]).any(|domain| domain.has(&Domain::is_pool)) {
        let cause = "values of a pool are not known when they are drawn, so none can be left out";
        return Err(cause.to_owned().into());
    }
    if let Domain::Int(ints) = &except.of
        && except.of.count() <= MAX_SEARCHED
        && !except.others.iter().any(Domain::has_dependencies)
        && (ints.min..=ints.max).all(|int| except.excludes(&Value::Int(int), &Scope::default()))
    {
        return Err(format!("`except` leaves out every value of `{}`", of.node.text).into());
    }
    Ok(Domain::Except(Box::new(except)))
}
