//! Shrinks equal values together, for a failure that needs `a == b` and so survives no single edit.

use super::{MAX_COMPARED, Pass, Shrinker, choices, floats, ints, lists};
use crate::sample::domain::Domain;
use crate::sample::parts::Part;

pub(super) fn shrink_together(shrinker: &mut Shrinker) {
    let passes: [Pass; _] = [
        lists::delete_runs,
        choices::simplest_rows,
        ints::lower_each,
        floats::shorten,
        ints::try_the_smallest,
    ];
    on_twins(shrinker, &passes);
}

/// Runs `passes` on each group of equal values as if it were one value.
pub(super) fn on_twins(shrinker: &mut Shrinker, passes: &[Pass]) {
    let mut parts = shrinker.parts();
    parts.retain(|part| {
        (part.domain.is_text() || !matches!(part.domain, Domain::Variant(_)))
            && shrinker.value(part) != part.domain.simplest().as_ref()
    });
    parts.sort_by_key(|part| part.path.len());
    parts.truncate(MAX_COMPARED);
    let is_number = |part: &Part| matches!(part.domain, Domain::Int(ints) if ints.is_number());
    for part in &parts {
        // Numbers of different domains may be equal by chance, so they join in a second try.
        for joins_all_numbers in [false, true] {
            let value = shrinker.value(part);
            let is_twin = |other: &&Part| {
                let are_numbers = joins_all_numbers && is_number(part) && is_number(other);
                value.is_some()
                    && shrinker.value(other) == value
                    && (are_numbers || other.domain == part.domain)
            };
            let group: Vec<_> = parts.iter().filter(is_twin).cloned().collect();
            if group.len() > 1 && group[0].path == part.path {
                shrinker.twins = group;
                shrinker.improves(passes);
                shrinker.twins.clear();
            }
        }
    }
}
