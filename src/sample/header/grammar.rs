//! Links the columns of a header into a grammar once each is built.
//!
//! A column's bare name in a generator is a [`Rule`]: a fresh draw of that column's generator.
//! Rules may be mutually recursive, so only now can we tell whether they terminate, how large their
//! values can be, and which columns must be drawn before which.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};

use super::slots::{Slots, from_a_pool};
use super::{Remark, too_heavy};
use crate::sample::domain::{Domain, Field, MAX_WEIGHT, Rule, Weights};

/// A rule may lead through this many others before it comes back to one of them or ends.
const MAX_CHAIN_OF_RULES: usize = 100;

pub(crate) struct Header {
    pub columns: Vec<TiedColumn>,
    /// This has each column after those that it needs.
    pub order: Vec<usize>,
}

pub(crate) struct TiedColumn {
    pub field: Field,
    /// Its generator, or a rule that this names, refers to the values of these columns.
    pub needs: Vec<usize>,
    /// A generator names it as a rule.
    pub is_rule: bool,
}

/// Links the columns. `defined` lists each column with its dependencies, in dependency order.
pub(super) fn tie(
    slots: &Slots,
    rules: &[Option<Rule>],
    defined: Vec<(usize, Vec<usize>)>,
) -> Result<Header, (usize, Remark)> {
    let fields = (0..rules.len()).filter_map(|column| slots.field(column).cloned());
    let column =
        |field: Field| TiedColumn { is_rule: rules[field.slot].is_some(), field, needs: vec![] };
    let mut columns: Vec<_> = fields.map(column).collect();
    let mut pending = Vec::new();
    for (column, needs) in defined {
        columns[column].needs = needs;
        pending.push(column);
    }
    if rules.iter().any(Option::is_some) {
        inherit_needs(&mut columns, rules);
        define_rules(&mut columns, rules)?;
        columns.iter().try_for_each(|column| check(&column.field, slots))?;
    }
    Ok(Header { order: ordered(&columns, pending)?, columns })
}

/// Makes each column need what the rules that it names need.
fn inherit_needs(columns: &mut [TiedColumn], rules: &[Option<Rule>]) {
    let column_of = |rule: &Rule| rules.iter().position(|known| known.as_ref() == Some(rule));
    let named = |column: &TiedColumn| column.field.domain.rules().filter_map(column_of).collect();
    let named: Vec<Vec<_>> = columns.iter().map(named).collect();
    for column in 0..columns.len() {
        let mut reached = BTreeSet::new();
        let mut pending = vec![column];
        while let Some(next) = pending.pop() {
            pending.extend(named[next].iter().filter(|rule| reached.insert(**rule)));
        }
        let needs = reached.into_iter().chain([column]).flat_map(|it| columns[it].needs.clone());
        columns[column].needs = BTreeSet::from_iter(needs).into_iter().collect();
    }
}

fn define_rules(columns: &mut [TiedColumn], rules: &[Option<Rule>]) -> Result<(), (usize, Remark)> {
    let named =
        rules.iter().enumerate().filter_map(|(column, rule)| Some((column, rule.as_ref()?)));
    let named: Vec<_> = named.collect();
    let bodies = named.iter().map(|&(at, rule)| (rule.clone(), columns[at].field.domain.clone()));
    Rule::define_all(bodies.collect()).map_err(|endless| {
        let (column, _) = named[endless];
        let name = &columns[column].field.name;
        let help = format!("give it a way to end, as in `either(0..=9, list({name}))`");
        (column, Remark::new("can never end: each of its values would hold another", help))
    })?;
    for (column, rule) in named.into_iter().filter(|(_, rule)| rule.is_recursive()) {
        // The column's value is then a node of the same rule as its parts are.
        columns[column].field.domain = Domain::Rule(rule.clone());
    }
    Ok(())
}

/// Checks what could not be seen while the rules had no bodies.
fn check(field: &Field, slots: &Slots) -> Result<(), (usize, Remark)> {
    let scale =
        Scale { slots, known: RefCell::default(), depth: Cell::new(0), deepest: Cell::new(0) };
    let weight = field.domain.weight(slots.max_size, &scale);
    let cause = if scale.deepest.get() > MAX_CHAIN_OF_RULES {
        format!("its rules lead through more than {MAX_CHAIN_OF_RULES} others")
    } else if weight > MAX_WEIGHT {
        too_heavy("it")
    } else if field.is_referred_to && field.domain.has(&Domain::is_pool) {
        from_a_pool(&field.name)
    } else {
        return Ok(());
    };
    let cause = format!("has a generator that cannot be used: {cause}");
    Err((field.slot, Remark { cause, help: None }))
}

/// Computes the largest size, or *weight*, of each rule. A recursive reference counts as one, since
/// drawing bounds the recursion.
struct Scale<'a> {
    slots: &'a Slots<'a>,
    /// This has the weight of each rule at each size.
    known: RefCell<HashMap<(usize, usize), usize>>,
    depth: Cell<usize>,
    deepest: Cell<usize>,
}

impl Weights for Scale<'_> {
    fn of_slot(&self, slot: usize) -> usize {
        self.slots.of_slot(slot)
    }

    fn of_rule(&self, rule: &Rule, size: usize) -> usize {
        // Drawing keeps a tree within the limit, so only its stated lengths can make it too large.
        let size = if rule.is_recursive() { 1 } else { size };
        if let Some(weight) = self.known.borrow().get(&(rule.id(), size)) {
            return *weight;
        }
        self.known.borrow_mut().insert((rule.id(), size), 1);
        self.depth.set(self.depth.get() + 1);
        self.deepest.set(self.deepest.get().max(self.depth.get()));
        let body = rule.body().filter(|_| self.depth.get() <= MAX_CHAIN_OF_RULES);
        let weight = body.map_or(1, |body| body.weight(size, self));
        self.depth.set(self.depth.get() - 1);
        self.known.borrow_mut().insert((rule.id(), size), weight);
        weight
    }
}

/// Puts each of the `pending` columns after those that it needs, and otherwise keeps their order.
fn ordered(columns: &[TiedColumn], mut pending: Vec<usize>) -> Result<Vec<usize>, (usize, Remark)> {
    let mut order = Vec::new();
    let mut is_placed = vec![false; columns.len()];
    while let Some(&first) = pending.first() {
        let before = order.len();
        pending.retain(|&column| {
            is_placed[column] = columns[column].needs.iter().all(|needed| is_placed[*needed]);
            order.extend(is_placed[column].then_some(column));
            !is_placed[column]
        });
        if order.len() == before {
            let cause = "depends on itself: a rule that it draws from refers to its value";
            return Err((first, Remark::new(cause, "give that rule bounds of its own")));
        }
    }
    Ok(order)
}
