//! Draws and edits the values of recursive rules.
//!
//! A tree gets *fuel* from the size of its sample. Each node burns one, and shares out the rest
//! among its children. A node with no fuel takes an alternative that ends soonest, so a tree is
//! bounded by the size, whatever its weights say.

use super::chooser::Chooser;
use super::composer::Composer;
use super::{Drawing, Theme, ints};
use crate::sample::domain::{Domain, Ints, MAX_NESTING, Rule, Sample, Value, Variants};
use crate::sample::parts::Part;
use crate::sample::rng::Weighted;

/// A tree stops growing at this nesting, which leaves room for its leaves.
const MAX_NESTING_OF_GROWTH: usize = MAX_NESTING * 3 / 4;

pub(super) fn of_rule<'a>(composer: &mut Composer<'_, 'a>, rule: &'a Rule) -> Drawing<Value> {
    let body = rule.body().ok_or_else(|| composer.empty_range())?;
    // The fields of a nested object must not hide those of the object around it.
    let outer_scope = composer.scope.clone();
    let value = match composer.fuel {
        _ if !rule.is_recursive() => composer.value(body),
        Some(fuel) => {
            let may_grow = composer.nesting.depth < MAX_NESTING_OF_GROWTH;
            composer.fuel = Some(if may_grow { fuel.saturating_sub(1) } else { 0 });
            composer.value(body)
        }
        None => {
            let fuel = fuel(&mut composer.chooser, composer.size);
            with_fuel(composer, body, fuel)
        }
    };
    composer.scope = outer_scope;
    value
}

fn fuel(chooser: &mut Chooser, size: usize) -> usize {
    let max = chooser.progress.grown(size);
    match chooser.theme {
        Theme::Least => 0,
        Theme::Plain | Theme::Greatest | Theme::Long => max,
        _ => ints::of_any_length(chooser.rng, &Ints::between(1, max.max(1) as i128)) as usize,
    }
}

/// Draws a whole tree. Its lists and texts are as small as those inside a list.
pub(super) fn with_fuel<'a>(
    composer: &mut Composer<'_, 'a>,
    domain: &'a Domain,
    fuel: usize,
) -> Drawing<Value> {
    let outer_size = composer.size;
    composer.size = outer_size.min(2 * outer_size.isqrt());
    composer.fuel = Some(fuel);
    let value = composer.value(domain);
    composer.fuel = None;
    composer.size = outer_size;
    value
}

/// Calls `draw` with a share of the fuel, and keeps the rest for `later` siblings.
pub(super) fn with_a_share<'s, 'a, T>(
    composer: &mut Composer<'s, 'a>,
    later: usize,
    draw: impl FnOnce(&mut Composer<'s, 'a>) -> T,
) -> T {
    let Some(fuel) = composer.fuel.filter(|_| later > 0) else { return draw(composer) };
    let share = composer.chooser.rng.below(2 * fuel / (later + 1) + 1);
    composer.fuel = Some(share);
    let drawn = draw(composer);
    composer.fuel = composer.fuel.map(|unburnt| fuel - share + unburnt);
    drawn
}

/// Chooses the row of a node that has `fuel`.
pub(super) fn alternative(chooser: &mut Chooser, variants: &Variants, fuel: usize) -> usize {
    if fuel == 0 {
        let rows = variants.lowest_rows();
        let weight = |row: &usize| variants.weights.get(*row).copied().unwrap_or(1);
        return rows[chooser.rng.index_by_weight(&rows, weight)];
    }
    // Without a preference for recursive rows, most trees would be a single leaf.
    let tries = if chooser.theme == Theme::Plain || chooser.rng.one_in(8) { 0 } else { 6 };
    let mut row = chooser.alternative(variants);
    for _ in 0..tries {
        if variants.rows[row].iter().any(|field| field.domain.is_recursive()) {
            break;
        }
        row = chooser.alternative(variants);
    }
    row
}

/// Edits a node, given all nodes of its rule in the sample.
type TreeEdit =
    for<'a> fn(&mut Composer<'_, 'a>, &Part<'a>, &[Part<'a>], &mut Sample) -> Option<()>;

const TREE_EDITS: Weighted<TreeEdit> = &[(3, grow), (2, swap), (2, copy_another)];

pub(super) fn edit(composer: &mut Composer, sample: &mut Sample) -> Option<()> {
    let mut nodes = Part::root(composer.space).outside_text(sample);
    nodes.retain(Part::is_recursive);
    let node = composer.chooser.rng.choose(&nodes)?.clone();
    nodes.retain(|other| other.is_kin_of(&node));
    let mut edited = sample.clone();
    composer.chooser.rng.weighted(TREE_EDITS)(composer, &node, &nodes, &mut edited)?;
    let column = Part::root(composer.space).child(&edited, *node.path.first()?)?;
    let count = column.outside_text(&edited).iter().filter(|it| it.is_kin_of(&node)).count();
    // A binary tree with as many inner nodes as the size allows has this many in all.
    (count <= nodes.len().max(2 * composer.space.max_size + 1)).then(|| *sample = edited)
}

/// Makes the node a part of a new one that takes its place.
fn grow<'a>(
    composer: &mut Composer<'_, 'a>,
    node: &Part<'a>,
    _: &[Part<'a>],
    sample: &mut Sample,
) -> Option<()> {
    let old = node.value(sample)?.clone();
    node.set_value(sample, composer.fresh(node.domain)?)?;
    let mut places = node.outside_text(sample).split_off(1);
    places.retain(|place| place.is_kin_of(node));
    composer.chooser.rng.choose(&places)?.set_value(sample, old)
}

fn swap(composer: &mut Composer, node: &Part, kin: &[Part], sample: &mut Sample) -> Option<()> {
    node.swap(composer.chooser.rng.choose(kin)?, sample)
}

/// Replaces the node with a copy of another. A descendant prunes the tree, and an ancestor repeats
/// a pattern.
fn copy_another(
    composer: &mut Composer,
    node: &Part,
    kin: &[Part],
    sample: &mut Sample,
) -> Option<()> {
    let other = composer.chooser.rng.choose(kin)?.value(sample)?.clone();
    node.set_value(sample, other)
}

#[test]
fn each_edit_of_a_tree_is_what_it_names() {
    use super::chooser::Progress;
    use crate::sample::{Guide, Sampler};
    let space = crate::sample::testing::space(&[r#"either(0..=9, concat("(", nn, "+", nn, ")"))"#]);
    let space = space.unwrap();
    let domain = &space.fields()[1].domain;
    let sample = Sample::of(vec![Value::Int(1), domain.read("(1+(2+3))").unwrap()]);
    let mut nodes = Part::root(&space).all(&sample);
    nodes.retain(|node| std::ptr::eq(node.domain, domain.resolved()));
    let mut sampler = Sampler::new(&space, Guide::default());
    let mut edited = |edit: TreeEdit| {
        let texts = (0..100).filter_map(|_| {
            let mut sample = sample.clone();
            let mut composer = sampler.composer(Theme::Mixed, Progress::END);
            edit(&mut composer, &nodes[2], &nodes, &mut sample)?;
            Some(domain.text(&sample.values()[1]))
        });
        Vec::from_iter(std::collections::BTreeSet::from_iter(texts))
    };
    assert_eq!(edited(swap), ["((2+3)+1)"]);
    let copies = ["(1+(1+(2+3)))", "(1+(2+3))", "(1+1)", "(1+2)", "(1+3)"];
    assert_eq!(edited(copy_another), copies);
    let grown = edited(grow);
    assert!(grown.len() > 20 && grown.iter().all(|it| it.len() > 9 && it.contains("(2+3)")));
}
