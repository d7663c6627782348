//! The thirteen problems of the public Shrinking Challenge, as steps.
//!
//! Each predicate gives `None` for a sample that its assumption discards, and else whether the
//! property holds.

use std::collections::HashSet;

use gherkin_trials::{Json, Suite, assume};
use serde::{Deserialize, Serialize};

pub fn reverse(list: &[i32]) -> Option<bool> {
    Some(list.iter().eq(list.iter().rev()))
}

pub fn distinct(list: &[i32]) -> Option<bool> {
    Some(list.iter().collect::<HashSet<_>>().len() < 3)
}

pub fn union(lists: &[Vec<i32>]) -> Option<bool> {
    Some(lists.iter().flatten().collect::<HashSet<_>>().len() < 5)
}

pub fn nested(lists: &[Vec<i32>]) -> Option<bool> {
    Some(lists.iter().map(Vec::len).sum::<usize>() <= 10)
}

pub fn length_list(list: &[i32]) -> Option<bool> {
    Some(list.iter().all(|&item| item < 900))
}

pub fn coupling(list: &[usize]) -> Option<bool> {
    let is_valid = list.iter().all(|&index| index < list.len());
    is_valid.then(|| list.iter().enumerate().all(|(at, &to)| at == to || list[to] != at))
}

pub fn deletion(list: &[i32], index: usize) -> Option<bool> {
    list.get(index).map(|value| list.iter().filter(|item| *item == value).count() < 2)
}

pub fn difference(a: i32, b: i32, least: u32, most: u32) -> Option<bool> {
    Some(a < 10 || !(least..=most).contains(&a.abs_diff(b)))
}

pub fn bound5(lists: &[Vec<i16>]) -> Option<bool> {
    let sum = |items: &[i16]| items.iter().fold(0_i16, |sum, item| sum.wrapping_add(*item));
    lists.iter().all(|list| sum(list) < 256).then(|| sum(&lists.concat()) < 1280)
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Expr {
    Int(i32),
    Add(Box<Expr>, Box<Expr>),
    Div(Box<Expr>, Box<Expr>),
}

pub fn calculator(expr: &Expr) -> Option<bool> {
    fn is_plainly_wrong(expr: &Expr) -> bool {
        match expr {
            Expr::Int(_) => false,
            Expr::Div(_, b) if matches!(**b, Expr::Int(0)) => true,
            Expr::Add(a, b) | Expr::Div(a, b) => is_plainly_wrong(a) || is_plainly_wrong(b),
        }
    }
    fn value(expr: &Expr) -> Option<i32> {
        match expr {
            Expr::Int(int) => Some(*int),
            Expr::Add(a, b) => Some(value(a)?.wrapping_add(value(b)?)),
            Expr::Div(a, b) => Some(value(a)?.wrapping_div(value(b).filter(|it| *it != 0)?)),
        }
    }
    (!is_plainly_wrong(expr)).then(|| value(expr).is_some())
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Node(pub u64, pub Heap, pub Heap);
pub type Heap = Option<Box<Node>>;

/// Takes each number of a tree for the rise over its parent, so that every tree gives a heap.
pub fn heap_of(rises: Heap, floor: u64) -> Heap {
    let Node(rise, left, right) = *rises?;
    let own = floor.saturating_add(rise);
    Some(Box::new(Node(own, heap_of(left, own), heap_of(right, own))))
}

pub fn binheap(rises: &Heap) -> Option<bool> {
    fn merge(a: Heap, b: Heap) -> Heap {
        let (a, b) = match (a, b) {
            (Some(a), Some(b)) => {
                if a.0 <= b.0 {
                    (a, b)
                } else {
                    (b, a)
                }
            }
            (a, b) => return a.or(b),
        };
        Some(Box::new(Node(a.0, merge(a.2, Some(b)), a.1)))
    }
    let Some(heap) = heap_of(rises.clone(), 0) else { return Some(true) };
    let Node(top, left, right) = *heap;
    // The fault: below the top it walks the tree, where it should go on merging.
    let (mut list, mut stack) = (vec![top], vec![merge(left, right)]);
    while let Some(heap) = stack.pop() {
        if let Some(node) = heap {
            list.push(node.0);
            stack.extend([node.1, node.2]);
        }
    }
    Some(list.is_sorted())
}

fn check(holds: Option<bool>) {
    assume(holds.is_some());
    assert_eq!(holds, Some(true));
}

pub fn suite(features: impl AsRef<std::path::Path>) -> Suite<()> {
    type List = Json<Vec<i32>>;
    type Lists = Json<Vec<Vec<i32>>>;
    type Shorts = Json<Vec<i16>>;
    Suite::new(features)
        .then("reverse {json}", |_: &mut (), list: List| check(reverse(&list.0)))
        .then("distinct {json}", |_: &mut (), list: List| check(distinct(&list.0)))
        .then("union {json}", |_: &mut (), lists: Lists| check(union(&lists.0)))
        .then("nested {json}", |_: &mut (), lists: Lists| check(nested(&lists.0)))
        .then("length list {json}", |_: &mut (), list: List| check(length_list(&list.0)))
        .then("coupling {json}", |_: &mut (), list: Json<Vec<usize>>| check(coupling(&list.0)))
        .then("deletion {json} at {int}", |_: &mut (), list: List, index: usize| {
            check(deletion(&list.0, index))
        })
        .then(
            "{int} and {int} are not {int} to {int} apart",
            |_: &mut (), a: i32, b: i32, least: u32, most: u32| {
                check(difference(a, b, least, most));
            },
        )
        .then(
            "bound5 {word} {word} {word} {word} {word}",
            |_: &mut (), a: Shorts, b: Shorts, c: Shorts, d: Shorts, e: Shorts| {
                check(bound5(&[a.0, b.0, c.0, d.0, e.0]));
            },
        )
        .then("calculator {json}", |_: &mut (), expr: Json<Expr>| check(calculator(&expr.0)))
        .then("binheap {json}", |_: &mut (), heap: Json<Heap>| check(binheap(&heap.0)))
}
