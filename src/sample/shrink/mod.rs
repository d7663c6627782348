//! Shrinks a failing sample to one that fails in the same way and is as simple as we can find.
//!
//! Samples have a total [`order`]: fewer items first, then values nearer to their origins. A *pass*
//! proposes edits of one kind, such as deleting a run of items or lowering two numbers together. It
//! only proposes. [`Shrinker::check`] alone decides whether a proposal lies in the space, is
//! simpler, and still fails. So a pass may propose anything, it cannot make the sample worse, and
//! shrinking terminates, since the order is well-founded.
//!
//! Running the steps is the main cost. Passes that gain much for few runs come first, and a later
//! [stage](STAGES) runs only when all before it are stuck. Shrinking has finished when no stage
//! gains anything, which makes the result a local minimum under every pass.

mod bulk;
mod choices;
mod floats;
mod ints;
mod lists;
mod order;
mod pairs;
mod sequences;
mod shrinker;
mod strategies;
mod trees;
mod twins;

use std::ops::ControlFlow;

use self::shrinker::Shrinker;
use crate::result::Shrinking;
use crate::sample::domain::Sample;
use crate::sample::space::Space;

/// Runs a candidate and says whether it fails as the original did, or why shrinking must stop.
///
/// The flag says whether the candidate becomes the best so far if it fails.
pub(crate) type Test<'a> = dyn FnMut(&Sample, bool) -> ControlFlow<Shrinking, bool> + 'a;

type Pass = fn(&mut Shrinker);

const STAGES: [&[Pass]; 6] = [
    // These make a long or a deep sample small in few runs.
    &[
        trees::hoist_children,
        bulk::cut_ends,
        lists::delete_long_runs,
        bulk::simplify_runs,
        bulk::concentrate,
    ],
    // These remove parts, which makes every later pass cheaper.
    &[
        lists::delete_runs,
        lists::join_neighbours,
        lists::delete_and_renumber,
        choices::simplest_rows,
    ],
    // These simplify one value at a time.
    &[
        twins::shrink_together,
        ints::lower_each,
        floats::shorten,
        choices::earlier_elements,
        strategies::walk_again,
    ],
    // These change two values at once, for a failure that depends on both.
    &[
        pairs::merge_items,
        pairs::lower_both,
        pairs::move_amounts,
        pairs::scale_both,
        trees::swap_nodes,
        lists::sort_neighbours,
    ],
    // These find failing values that do not form a contiguous range, which bisection misses.
    &[
        ints::try_the_smallest,
        ints::lower_in_strides,
        lists::delete_pairs,
        sequences::delete_a_producer,
        pairs::exchange_values,
        choices::shorten_matches,
        bulk::narrow_on_a_seam,
        choices::earlier_rows,
        trees::hoist_descendants,
    ],
    // These are speculative, so using up the budget in one of them is not reported as hitting the
    // cap.
    &[
        ints::earlier_in_the_cycle,
        choices::earlier_choices,
        choices::earlier_matches,
        choices::redraw_rows,
        sequences::shorten_and_vary,
        trees::reshape_and_prune,
        strategies::redraw,
    ],
];

/// Passes over all pairs or groups look at this many values, to bound their time.
const MAX_COMPARED: usize = 48;
/// A list up to this length is short: passes may try each of its items, or each pair.
const SHORT: usize = 12;

pub(crate) fn shrink(space: &Space, sample: Sample, max_runs: u64, test: &mut Test) -> Shrinking {
    let mut shrinker = Shrinker::new(space, sample, max_runs, test);
    strategies::walk_columns(&mut shrinker);
    let mut previous = None;
    while let Some(stage) = STAGES.iter().position(|passes| shrinker.improves(passes)) {
        // Two numbers that must stay close can take tiny steps in turn, so the next stage gets a
        // try.
        if previous == Some(stage)
            && let Some(next) = STAGES.get(stage + 1)
        {
            shrinker.improves(next);
        }
        previous = Some(stage);
    }
    shrinker.ending()
}
