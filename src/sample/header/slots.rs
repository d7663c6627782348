//! What a generator can refer to: the columns, and the earlier fields of an object that it is in.
//!
//! Each of those has a *slot*, which is the number under which a sample's value for it is looked
//! up. The columns have the first slots, in the order of the header.

use super::Unbuilt;
use crate::diagnostic::nearest;
use crate::sample::domain::{Domain, Field};

pub(in crate::sample) struct Slots<'a> {
    columns: &'a [String],
    max_size: usize,
    /// A column has `None` until it is built.
    all: Vec<Option<Slot>>,
    /// These are the slots of the fields that are in sight, for each object that is open.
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

    /// Forgets what was in sight of the last generator.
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
        domain.weight(self.max_size, &|slot| self.all[slot].as_ref().map_or(0, |it| it.weight))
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

    /// Returns the slot that `<name>` stands for, and notes that something depends on it.
    pub fn refer_to(&mut self, name: &str) -> Result<usize, Unbuilt> {
        let field = self.fields_in_sight().rfind(|field| field.name == name);
        let slot = field.map(|field| field.slot).or_else(|| self.column_named(name));
        let slot = slot.ok_or_else(|| self.unknown(name))?;
        let field = &mut self.all[slot].as_mut().ok_or(Unbuilt::Needs(slot))?.field;
        if field.domain.has(&Domain::is_pool) {
            return Err(format!("`<{name}>` comes from a pool, so nothing can depend on it").into());
        }
        field.is_referred_to = true;
        if slot < self.columns.len() {
            self.needs.push(slot);
        }
        Ok(slot)
    }

    fn unknown(&self, name: &str) -> String {
        let is_in_object = !self.open_objects.is_empty();
        let what = if is_in_object { "no column and no earlier field" } else { "no column" };
        let near = self.nearest_name(name).map(|near| format!("; did you mean `<{near}>`?"));
        format!("`<{name}>` names {what}{}", near.unwrap_or_default())
    }
}
