//! Makes a small edit to a sample, as a typed value within its generator.
//!
//! An edit walks down from the whole sample to one part, and changes that. It may leave a
//! dependent column out of its range, which [`Space::fit`](crate::sample::Space::fit) mends.

use std::ops::Range;

use super::chooser::Chooser;
use super::composer::Composer;
use super::{floats, ints, lists, long, relations, splices, trees};
use crate::sample::domain::{Domain, Floats, Ints, Lists, Sample, Value};
use crate::sample::parts::Part;
use crate::sample::rng::Weighted;

pub(super) fn edit(composer: &mut Composer, sample: &mut Sample) {
    if composer.space.has_recursion && composer.chooser.rng.one_in(3) {
        trees::edit(composer, sample);
    } else if composer.chooser.rng.one_in(10) {
        relations::relate(&mut composer.chooser, composer.space, sample);
    } else {
        edit_part(composer, Part::root(composer.space), sample);
    }
}

fn edit_part<'a>(
    composer: &mut Composer<'_, 'a>,
    part: Part<'a>,
    sample: &mut Sample,
) -> Option<()> {
    let chooser = &mut composer.chooser;
    let value = part.value(sample)?;
    if let Some(target) = splices::Target::new(part.domain, composer.size)
        && chooser.rng.one_in(3)
    {
        let spliced = splices::spliced(chooser, target, value.clone());
        return part.set_value(sample, spliced);
    }
    let edited = match (part.domain, value) {
        (Domain::Int(ints), &Value::Int(int)) => Value::Int(edited_int(chooser, ints, int)),
        (Domain::Float(floats), &Value::Float(it)) => {
            Value::Float(edited_float(chooser, floats, it))
        }
        (Domain::List(_), _) => return edit_list(composer, part, sample),
        (Domain::Variant(variants), Value::Variant(_, values))
            if !values.is_empty() && (variants.rows.len() == 1 || !chooser.rng.one_in(3)) =>
        {
            let child = part.child(sample, chooser.rng.below(values.len()))?;
            return edit_part(composer, child, sample);
        }
        (Domain::Copy(_), Value::Copy(copied)) => {
            Value::item_of_a_column(chooser.rng.below(2 * copied.index + 4))
        }
        (domain, _) => composer.fresh(domain)?,
    };
    part.set_value(sample, edited)
}

/// Edits the given integer. With `None`, or a value out of range, a new one is drawn.
type IntEdit = fn(&mut Chooser, &Ints, i128) -> Option<i128>;

const NUMBER_EDITS: Weighted<IntEdit> = &[
    (2, add_one),
    (1, add_a_few),
    (1, add_a_whole),
    (1, scale),
    (1, flip_a_bit),
    (3, |chooser, ints, _| ints::hinted(chooser, ints)),
    (1, |_, _, _| None),
];
/// Arithmetic on a word or a character means little.
const INDEX_EDITS: Weighted<IntEdit> = &[(2, add_one), (1, add_a_few), (7, |_, _, _| None)];

fn edited_int(chooser: &mut Chooser, ints: &Ints, int: i128) -> i128 {
    let edit = chooser.rng.weighted(if ints.is_number() { NUMBER_EDITS } else { INDEX_EDITS });
    let edited = edit(chooser, ints, int).filter(|edited| ints.contains(*edited));
    edited.unwrap_or_else(|| ints::draw(chooser, ints))
}

fn add_one(chooser: &mut Chooser, _: &Ints, int: i128) -> Option<i128> {
    int.checked_add(chooser.rng.sign())
}

fn add_a_few(chooser: &mut Chooser, _: &Ints, int: i128) -> Option<i128> {
    int.checked_add(chooser.rng.sign() * chooser.rng.between(1, 16))
}

/// Adds or subtracts one unit: 1 for a decimal, a day for an instant, and ten for anything else.
fn add_a_whole(chooser: &mut Chooser, ints: &Ints, int: i128) -> Option<i128> {
    int.checked_add(chooser.rng.sign() * ints.notation().unit().max(10))
}

fn scale(chooser: &mut Chooser, _: &Ints, int: i128) -> Option<i128> {
    chooser.rng.pick(&[int.checked_mul(2), Some(int / 2), int.checked_neg()])
}

fn flip_a_bit(chooser: &mut Chooser, ints: &Ints, int: i128) -> Option<i128> {
    let width = 128 - ints.max.abs_diff(ints.min).leading_zeros() as usize;
    Some(int ^ 1 << chooser.rng.below(width))
}

fn edited_float(chooser: &mut Chooser, floats: &Floats, float: f64) -> f64 {
    let rng = &mut *chooser.rng;
    let next = floats.next(float, rng.one_in(2));
    let step = rng.sign() as f64;
    let edits = [next, float + step, float + step / 100.0, float * 2.0, float / 2.0, -float];
    let edited = floats.narrow(rng.pick(&edits));
    if floats.contains(edited) && rng.one_in(2) { edited } else { floats::draw(chooser, floats) }
}

/// A list that is being edited, and a place in it that was drawn for that.
struct EditedList<'l, 'a> {
    lists: &'a Lists,
    items: &'l mut Vec<Value>,
    /// The list may grow by this many items.
    room: usize,
    here: usize,
}

impl EditedList<'_, '_> {
    /// Draws a stretch of items from its place on.
    fn stretch(&self, chooser: &mut Chooser) -> Range<usize> {
        self.here..(self.here + chooser.rng.pick(&[1, 1, 2, 4, 16])).min(self.items.len())
    }
}

/// Edits a list as a whole. With `None`, one of its items is edited instead.
type ListEdit = for<'a> fn(&mut Composer<'_, 'a>, EditedList<'_, 'a>) -> Option<()>;

const LIST_EDITS: Weighted<ListEdit> = &[
    (2, append),
    (1, insert),
    (1, repeat_a_stretch),
    (2, remove_a_stretch),
    (1, swap_two),
    (1, reshape),
    (1, grow_to_a_seam),
    (4, |_, _| None),
];

fn edit_list<'a>(
    composer: &mut Composer<'_, 'a>,
    part: Part<'a>,
    sample: &mut Sample,
) -> Option<()> {
    let list = part.clone().into_list()?;
    let lists = list.domain;
    let items = list.items_mut(sample)?;
    let room = lists.longest(composer.size).saturating_sub(items.len());
    composer.size = lists.inner_size(composer.size);
    let here = composer.chooser.rng.below(items.len());
    let edit = if items.is_empty() { append } else { composer.chooser.rng.weighted(LIST_EDITS) };
    edit(composer, EditedList { lists, items, room, here })
        .or_else(|| edit_part(composer, part.child(sample, here)?, sample))
}

fn append<'a>(composer: &mut Composer<'_, 'a>, list: EditedList<'_, 'a>) -> Option<()> {
    insert(composer, EditedList { here: list.items.len(), ..list })
}

fn insert<'a>(composer: &mut Composer<'_, 'a>, list: EditedList<'_, 'a>) -> Option<()> {
    let item = (list.room > 0).then(|| composer.fresh(&list.lists.item))??;
    list.items.insert(list.here, item);
    Some(())
}

fn repeat_a_stretch(composer: &mut Composer, list: EditedList) -> Option<()> {
    let copy = list.items[list.stretch(&mut composer.chooser)].to_vec();
    let there = composer.chooser.rng.below(list.items.len());
    (copy.len() <= list.room).then(|| drop(list.items.splice(there..there, copy)))
}

/// Repeats an item until the rest of the list starts at a likely buffer boundary.
fn grow_to_a_seam(composer: &mut Composer, list: EditedList) -> Option<()> {
    // Long samples run slowly, so few are made.
    let is_wanted = list.lists.may_be_long() && composer.chooser.rng.one_in(4);
    let max_len = is_wanted.then_some(list.items.len() + list.room)?;
    let buffer = long::Seams::draw(&mut composer.chooser, max_len).buffer;
    let next = list.here + 1;
    let missing = (next + 1).next_multiple_of(buffer) - next - composer.chooser.rng.below(2);
    let run = vec![list.items[list.here].clone(); missing];
    (missing <= list.room).then(|| drop(list.items.splice(next..next, run)))
}

fn remove_a_stretch(composer: &mut Composer, list: EditedList) -> Option<()> {
    let stretch = list.stretch(&mut composer.chooser);
    let is_allowed = list.items.len() - stretch.len() >= list.lists.min_len;
    is_allowed.then(|| drop(list.items.drain(stretch)))
}

fn swap_two(composer: &mut Composer, list: EditedList) -> Option<()> {
    let there = composer.chooser.rng.below(list.items.len());
    (there != list.here).then(|| list.items.swap(list.here, there))
}

fn reshape(composer: &mut Composer, list: EditedList) -> Option<()> {
    (list.items.len() > 1).then(|| lists::shape(composer.chooser.rng, &list.lists.item, list.items))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::super::chooser::draws;
    use super::*;
    use crate::sample::testing::space;
    use crate::sample::{Guide, Sampler};

    #[test]
    fn each_edit_of_a_number_is_what_it_names() {
        let edited = |edit: IntEdit| {
            let all = draws(|chooser| edit(chooser, &Ints::between(0, 31), 20));
            Vec::from_iter(BTreeSet::from_iter(all))
        };
        assert_eq!(edited(add_one), [19, 21]);
        assert_eq!(edited(add_a_few), Vec::from_iter((4..=36).filter(|int| *int != 20)));
        assert_eq!(edited(add_a_whole), [10, 30]);
        assert_eq!(edited(scale), [-20, 10, 40]);
        assert_eq!(edited(flip_a_bit), [4, 16, 21, 22, 28]);
    }

    #[test]
    fn each_edit_of_a_list_is_what_it_names() {
        let space = space(&["list(0..=0, len=0..)"]).unwrap();
        let domain = &space.fields()[1].domain;
        let Domain::List(lists) = domain else { unreachable!() };
        let mut sampler = Sampler::new(&space, Guide::default());
        let mut edited_within = |room, edit: ListEdit| {
            let texts = (0..200).filter_map(|_| {
                let mut items = [1, 2, 3].map(Value::Int).to_vec();
                let list = EditedList { lists, items: &mut items, room, here: 1 };
                let progress = super::super::Progress::END;
                edit(&mut sampler.composer(super::super::Theme::Mixed, progress), list)?;
                Some(domain.text(&Value::List(items)))
            });
            Vec::from_iter(BTreeSet::from_iter(texts))
        };
        let grown = edited_within(200, grow_to_a_seam);
        assert!(grown.contains(&format!("[1,{}3]", "2,".repeat(127))));
        let mut edited = |edit| edited_within(1, edit);
        assert_eq!(edited(append), ["[1,2,3,0]"]);
        assert_eq!(edited(insert), ["[1,0,2,3]"]);
        assert_eq!(edited(repeat_a_stretch), ["[1,2,2,3]", "[2,1,2,3]"]);
        assert_eq!(edited(remove_a_stretch), ["[1,3]", "[1]"]);
        assert_eq!(edited(swap_two), ["[1,3,2]", "[2,1,3]"]);
        assert!(edited(reshape).contains(&"[3,2,1]".to_owned()));
    }
}
