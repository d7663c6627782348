//! Floats: `f64`, `any_f64` and `0.0..1.0`.

use super::{Kind, Name};
use crate::sample::domain::{Domain, Floats};
use crate::sample::header::{End, Precision, Range};

pub(super) const KIND: Kind = Kind {
    names: &[
        Name::of_type::<f32>("f32", || Domain::Float(Floats::finite(true))),
        Name::of_type::<f64>("f64", || Domain::Float(Floats::finite(false))),
        Name::new("any_f32", || with_nan_and_infinities(Floats::finite(true))),
        Name::new("any_f64", || with_nan_and_infinities(Floats::finite(false))),
    ],
    functions: &[],
};

fn with_nan_and_infinities(floats: Floats) -> Domain {
    Domain::Float(Floats { has_nan_and_infinities: true, ..floats })
}

/// Returns the text of a constant such as `EPSILON`, of the type that has `floats`.
pub(super) fn constant(name: &str, floats: &Floats) -> Option<String> {
    let (single, double) = match name {
        "EPSILON" => (f32::EPSILON, f64::EPSILON),
        "MIN_POSITIVE" => (f32::MIN_POSITIVE, f64::MIN_POSITIVE),
        _ => return None,
    };
    Some(floats.text(if floats.is_single { single.into() } else { double }))
}

pub(super) fn of_range(range: &Range, precision: Precision) -> Result<Domain, String> {
    let widest = Floats::finite(precision == Precision::Single);
    let end = |side: usize| match &range.ends[side] {
        End::Typed(typed) => {
            let number = widest.read(typed).filter(|number| number.is_finite());
            number.ok_or_else(|| format!("the bound `{typed}` is not a finite number"))
        }
        End::Column { numbers, .. } => {
            let extreme = numbers.as_ref().and_then(|it| it.extremes()[side].parse().ok());
            let distance = range.bound(side).and_then(|bound| bound.amount()).unwrap_or(0.0);
            let extreme = extreme.map_or([widest.min, widest.max][side], |it: f64| it + distance);
            Ok(widest.narrow(extreme.clamp(widest.min, widest.max)))
        }
    };
    let (min, end) = (end(0)?, end(1)?);
    let mut max = if range.is_inclusive { end } else { widest.next(end, false) };
    // The last double below the end would round up to it, if the step reads an `f32`.
    let below_as_single = f64::from((end as f32).next_down());
    let may_round_up = precision == Precision::Unknown && (end as f32).is_normal();
    if may_round_up && !range.is_inclusive && min <= below_as_single {
        max = max.min(below_as_single);
    }
    if min > max {
        return Err(range.empty());
    }
    Ok(Domain::Float(Floats { min, max, bounds: range.bounds(), ..widest }))
}
