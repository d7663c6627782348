//! Draws the items of a list: distinct ones, a run of operations, the children of a node.

use super::composer::Composer;
use super::{Drawing, Obstacle, Theme, bytes, commands, lists, long, trees};
use crate::sample::domain::{Domain, ListForm, Lists, Taken, Value};

/// A long list ends early once its column holds this many values and characters.
const MAX_WEIGHT_OF_A_LONG_LIST: usize = 100_000;
/// The items of a long list have this size.
const SIZE_IN_A_LONG_LIST: usize = 4;

pub(super) fn draw<'a>(composer: &mut Composer<'_, 'a>, lists: &'a Lists) -> Drawing<Vec<Value>> {
    let (min_len, max_len) = composer.scope.lengths(lists).ok_or_else(|| composer.empty_range())?;
    let max_len = max_len.unwrap_or_else(|| lists.longest(composer.size));
    let chooser = &mut composer.chooser;
    if let (ListForm::Commands, Domain::Variant(commands)) = (lists.form, &lists.item) {
        let length = commands::length(chooser, max_len);
        return commands::sequence(composer, commands, length);
    }
    let has_nodes = composer.fuel.is_some() && lists.item.is_recursive();
    if lists.may_be_long() && !has_nodes && long::has_its_turn(chooser) {
        return long_list(composer, lists, min_len, max_len);
    }
    let mut longest = if lists.is_open { max_len.min(min_len + composer.size) } else { max_len };
    if let Some(fuel) = composer.fuel.filter(|_| has_nodes) {
        longest = longest.min(fuel).max(min_len);
    }
    let length = lists::length(chooser, lists, min_len, longest);
    if has_nodes {
        composer.fuel = composer.fuel.map(|fuel| fuel.saturating_sub(length / 2));
    }
    let size = lists.inner_size(composer.size);
    let mut items = items(composer, lists, Wanted { length, min_len, size, is_long: false })?;
    if lists.is_bytes() && lists.unique.is_none() {
        bytes::perhaps_refill(&mut composer.chooser, &mut items);
    }
    Ok(items)
}

fn long_list<'a>(
    composer: &mut Composer<'_, 'a>,
    lists: &'a Lists,
    min_len: usize,
    max_len: usize,
) -> Drawing<Vec<Value>> {
    let seams = long::Seams::draw(&mut composer.chooser, max_len);
    let length = seams.length.clamp(min_len, max_len);
    let Some(mut items) = long::string(&mut composer.chooser, lists, &seams) else {
        let size = composer.size.min(SIZE_IN_A_LONG_LIST);
        return items(composer, lists, Wanted { length, min_len, size, is_long: true });
    };
    let filler = lists.item.simplest().ok_or_else(|| composer.empty_range())?;
    items.resize(items.len().clamp(min_len, max_len), filler);
    Ok(items)
}

/// How many items a list is to have, how many it must have, and their size.
#[derive(Clone, Copy)]
struct Wanted {
    length: usize,
    min_len: usize,
    size: usize,
    is_long: bool,
}

fn items<'a>(
    composer: &mut Composer<'_, 'a>,
    lists: &'a Lists,
    wanted: Wanted,
) -> Drawing<Vec<Value>> {
    let chooser = &mut composer.chooser;
    let is_leaning = chooser.theme != Theme::Plain;
    if let Some(operations) = lists.operations().filter(|_| is_leaning && chooser.rng.one_in(2)) {
        let draw = |it: &mut Composer<'_, 'a>| commands::sequence(it, operations, wanted.length);
        return composer.inside(wanted.size, composer.chooser.theme, draw);
    }
    // Items are sometimes uniform, so that a shape such as sorted order is also tested on its own.
    let may_be_plain = is_leaning && chooser.theme != Theme::Special && !lists.is_text();
    let theme = if may_be_plain && chooser.rng.one_in(2) { Theme::Plain } else { chooser.theme };
    let mut items = composer.inside(wanted.size, theme, |it| each_item(it, lists, wanted))?;
    let odds_of_a_shape = if lists.is_text() { 5 } else { 2 };
    // A shape copies items, which would make a tree exceed its size budget.
    let may_have_a_shape = is_leaning && items.len() > 1 && composer.fuel.is_none();
    if may_have_a_shape && composer.chooser.rng.one_in(odds_of_a_shape) {
        let unshaped = Taken::of(lists).map(|taken| (taken, items.clone()));
        lists::shape(composer.chooser.rng, &lists.item, &mut items);
        if let Some((mut taken, unshaped)) = unshaped
            && !items.iter().all(|item| taken.take(item))
        {
            return Ok(unshaped);
        }
    }
    Ok(items)
}

fn each_item<'a>(
    composer: &mut Composer<'_, 'a>,
    lists: &'a Lists,
    wanted: Wanted,
) -> Drawing<Vec<Value>> {
    let has_nodes = composer.fuel.is_some() && lists.item.is_recursive();
    let mut taken = Taken::of(lists);
    let mut items = Vec::with_capacity(wanted.length);
    while items.len() < wanted.length {
        let is_needed = items.len() < wanted.min_len;
        if wanted.is_long && !is_needed && composer.weight > MAX_WEIGHT_OF_A_LONG_LIST {
            break;
        }
        let later = if has_nodes { wanted.length - items.len() - 1 } else { 0 };
        let item = trees::with_a_share(composer, later, |composer| match &mut taken {
            None => composer.value(&lists.item).map(Some),
            // Finding the last unused value among n takes about n tries.
            Some(taken) if is_needed => distinct(composer, lists, taken, 30 + 10 * items.len()),
            Some(taken) => distinct(composer, lists, taken, 8),
        })?;
        match item {
            Some(item) => items.push(item),
            None if is_needed => return Err(composer.undrawn(Obstacle::TooFewDistinct)),
            None => break,
        }
    }
    Ok(items)
}

/// Draws an item that is not `taken`, in up to `tries` more draws.
fn distinct<'a>(
    composer: &mut Composer<'_, 'a>,
    lists: &'a Lists,
    taken: &mut Taken,
    tries: usize,
) -> Drawing<Option<Value>> {
    composer.accepted(&lists.item, tries, |item, scope| {
        taken.take(item) || taken.take_nearest(item, scope).is_some()
    })
}
