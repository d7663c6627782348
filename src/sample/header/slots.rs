//! Resolves the names that a generator can refer to: columns, and earlier fields of its object.
//!
//! Each of those has a *slot*, which is the number under which a sample's value for it is looked
//! up. The columns have the first slots, in the order of the header.

use super::Unbuilt;
use crate::diagnostic::nearest;
use crate::sample::domain::{Domain, Field, Form, Reference, Rule, Weights};
use crate::sample::kinds;

pub(in crate::sample) struct Slots<'a> {
    pub(super) columns: &'a [String],
    pub(super) max_size: usize,
    /// A column has `None` until it is built.
    all: Vec<Option<Slot>>,
    /// These are the slots of the fields that are in scope, for each enclosing object.
    open_objects: Vec<Vec<usize>>,
    /// The generator that is being built refers to these columns.
    pub(super) needs: Vec<usize>,
}

struct Slot {
    field: Field,
    weight: usize,
}

impl<'a> Slots<'a> {
    pub(super) fn new(columns: &'a [String], max_size: usize) -> Self {
        let all = columns.iter().map(|_| None).collect();
        Self { columns, max_size, all, open_objects: Vec::new(), needs: Vec::new() }
    }

    /// Clears the scope and the dependencies of the previous column.
    pub(super) fn start_column(&mut self) {
        self.open_objects.clear();
        self.needs.clear();
    }

    pub(super) fn column_named(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column == name)
    }

    pub(super) fn define_column(&mut self, column: usize, domain: Domain) {
        self.all[column] = Some(self.slot(column, &self.columns[column], domain));
    }

    fn slot(&self, slot: usize, name: &str, domain: Domain) -> Slot {
        let weight = self.weight(&domain);
        Slot { field: Field { domain, name: name.to_owned(), slot, is_referred_to: false }, weight }
    }

    /// Returns the most values and characters that `domain` can give.
    pub(super) fn weight(&self, domain: &Domain) -> usize {
        domain.weight(self.max_size, self)
    }

    /// Returns `None` for a column that is not built yet.
    pub fn field(&self, slot: usize) -> Option<&Field> {
        self.all[slot].as_ref().map(|slot| &slot.field)
    }

    pub fn open_object(&mut self) {
        self.open_objects.push(Vec::new());
    }

    /// Adds a field to the innermost open object, so that later fields can refer to it.
    pub fn add_field(&mut self, name: &str, domain: Domain) -> Result<(), String> {
        let siblings = self.open_objects.last().into_iter().flatten();
        if siblings.filter_map(|slot| self.field(*slot)).any(|field| field.name == name) {
            return Err(format!("the field `{name}` is there twice"));
        }
        let slot = self.all.len();
        self.all.push(Some(self.slot(slot, name, domain)));
        self.open_objects.last_mut().into_iter().for_each(|fields| fields.push(slot));
        Ok(())
    }

    pub fn close_object(&mut self) -> Vec<Field> {
        let slots = self.open_objects.pop().unwrap_or_default();
        slots.into_iter().filter_map(|slot| self.field(slot).cloned()).collect()
    }

    fn fields_in_sight(&self) -> impl DoubleEndedIterator<Item = &Field> {
        self.open_objects.iter().flatten().filter_map(|slot| self.field(*slot))
    }

    /// Returns the field or the column whose name is `name`, or nearly so.
    pub fn nearest_name(&self, name: &str) -> Option<&str> {
        let names = self.fields_in_sight().map(|field| &field.name).chain(self.columns);
        nearest(name, names.map(String::as_str))
    }

    /// Returns the slot of the field or the column `name`.
    fn slot_named(&self, name: &str) -> Option<usize> {
        let field = self.fields_in_sight().rfind(|field| field.name == name);
        field.map(|field| field.slot).or_else(|| self.column_named(name))
    }

    /// Says whether `<name>` is in scope, is close to a name that is, or is a field of one.
    pub fn may_name(&self, name: &str) -> bool {
        self.nearest_name(name).is_some() || self.owner_of(name).is_some()
    }

    /// Splits `line.sku` into the slot of `line` and the keys after that.
    fn owner_of(&self, name: &str) -> Option<(usize, Vec<String>)> {
        name.match_indices('.').find_map(|(dot, _)| {
            let keys = name[dot + 1..].split('.').map(String::from);
            Some((self.slot_named(&name[..dot])?, keys.collect()))
        })
    }

    /// Returns the generator that gives the value of `<name>` again.
    pub(super) fn copy_of(&mut self, name: &str) -> Result<Domain, Unbuilt> {
        let column = self.slot_named(name).filter(|slot| *slot < self.columns.len());
        match column.and_then(|slot| self.field(slot)).filter(|it| it.domain.has(&Domain::is_pool))
        {
            Some(pooled) => {
                let copy = kinds::repeating(pooled);
                self.needs.extend(column);
                Ok(copy)
            }
            None => self.refer_to(name).map(Domain::Copy),
        }
    }

    /// Returns what `<name>` stands for, and notes that something depends on it.
    pub fn refer_to(&mut self, name: &str) -> Result<Reference, Unbuilt> {
        match self.slot_named(name) {
            Some(slot) => self.depend_on(slot, Vec::new()),
            None => self.refer_to_field(name),
        }
    }

    /// Does what [`refer_to`](Self::refer_to) does, for a name such as `line.sku`.
    pub(super) fn refer_to_field(&mut self, name: &str) -> Result<Reference, Unbuilt> {
        let (slot, keys) = self.owner_of(name).ok_or_else(|| self.unknown(name))?;
        let reference = self.depend_on(slot, keys)?;
        self.follow(&reference).map_err(|cause| format!("`<{name}>` names no field: {cause}"))?;
        Ok(reference)
    }

    fn depend_on(&mut self, slot: usize, keys: Vec<String>) -> Result<Reference, Unbuilt> {
        let field = &mut self.all[slot].as_mut().ok_or(Unbuilt::Needs(slot))?.field;
        if field.domain.has(&Domain::is_pool) {
            return Err(from_a_pool(&field.name).into());
        }
        field.is_referred_to = true;
        if slot < self.columns.len() {
            self.needs.push(slot);
        }
        Ok(Reference { slot, keys, is_element: false })
    }

    /// Returns the domain of what `reference` names, if the header shows it.
    pub fn domain_of(&self, reference: &Reference) -> Option<&Domain> {
        self.follow(reference).ok().flatten()
    }

    /// Fails if the header shows that a key of `reference` names nothing.
    fn follow(&self, reference: &Reference) -> Result<Option<&Domain>, String> {
        let mut domain = self.field(reference.slot).and_then(|it| self.behind(&it.domain));
        for key in &reference.keys {
            let Some(outer) = domain else { break };
            domain = self.field_of(outer, key)?.and_then(|field| self.behind(field));
        }
        Ok(match domain {
            Some(Domain::List(lists)) if reference.is_element => self.behind(&lists.item),
            domain => domain.filter(|_| !reference.is_element),
        })
    }

    /// Looks through a copy, and through an `except`.
    fn behind<'d>(&'d self, domain: &'d Domain) -> Option<&'d Domain> {
        match domain.resolved() {
            Domain::Copy(reference) => self.domain_of(reference),
            Domain::Opaque(_) | Domain::Rule(_) => None,
            domain => Some(domain),
        }
    }

    fn field_of<'d>(&'d self, outer: &'d Domain, key: &str) -> Result<Option<&'d Domain>, String> {
        if let Some(items) = kinds::items_of_a_tuple(outer) {
            let item = key.parse().ok().and_then(|index: usize| items.get(index));
            let item =
                item.ok_or_else(|| format!("its tuple has {} items, from 0", items.len()))?;
            return Ok(Some(&item.domain));
        }
        match outer {
            Domain::Variant(object) if object.form == Form::Object => {
                let fields = &object.rows[0];
                let field = fields.iter().find(|field| field.name == key).ok_or_else(|| {
                    let names: Vec<_> = fields.iter().map(|it| format!("`{}`", it.name)).collect();
                    format!("its object has {}", names.join(", "))
                })?;
                Ok(Some(&field.domain))
            }
            Domain::Variant(optional) if optional.is_optional() => self
                .behind(&optional.rows[1][0].domain)
                .map_or(Ok(None), |it| self.field_of(it, key)),
            Domain::List(lists) if !lists.is_text() && key.parse::<usize>().is_err() => {
                Err("a list has none, but its `element_of(...)` may".into())
            }
            Domain::List(lists) if !lists.is_text() => Ok(Some(&lists.item)),
            Domain::Variant(it) if it.form == Form::Either || outer.is_json() => Ok(None),
            _ => Err("only an object or a tuple has fields".into()),
        }
    }

    fn unknown(&self, name: &str) -> String {
        let is_in_object = !self.open_objects.is_empty();
        let what = if is_in_object { "no column and no earlier field" } else { "no column" };
        let near = self.nearest_name(name).map(|near| format!("; did you mean `<{near}>`?"));
        format!("`<{name}>` names {what}{}", near.unwrap_or_default())
    }
}

pub(super) fn from_a_pool(name: &str) -> String {
    format!(
        "`<{name}>` comes from a pool, and has no value yet when a sample is drawn; only such a \
         column as a whole can be used, as in `concat(\"/orders/\", <{name}>)`"
    )
}

impl Weights for Slots<'_> {
    fn of_slot(&self, slot: usize) -> usize {
        self.all[slot].as_ref().map_or(0, |slot| slot.weight)
    }

    /// A rule's weight is known only when all columns are built, and is checked then.
    fn of_rule(&self, _: &Rule, _: usize) -> usize {
        1
    }
}
