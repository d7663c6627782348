//! Finds the parts of a sample, reads them and edits them.
//!
//! A sample is a tree of values, and a [`Part`] is the address of one of them, with its domain.
//! Drawing, shrinking and fuzzing all change a sample in the same three steps: they find parts,
//! set some of them in a copy, and let [`Space::edited`] decide whether the copy is still a sample.
//!
//! A part does not borrow its sample, so it can be used on an edited copy or on another sample.
//! Its value may be gone there, which is why every access returns an `Option`.

use super::domain::{Domain, Floats, Ints, Lists, Sample, Value};
use super::space::Space;

/// The indexes that lead from a sample to one of its values.
pub(crate) type Path = Vec<usize>;

/// One value of a sample. `D` is the kind of its domain, where that is known.
#[derive(Debug)]
pub(crate) struct Part<'a, D = Domain> {
    pub path: Path,
    pub domain: &'a D,
}

impl<D> Clone for Part<'_, D> {
    fn clone(&self) -> Self {
        Self { path: self.path.clone(), domain: self.domain }
    }
}

impl<'a, D> Part<'a, D> {
    pub fn value<'s>(&self, sample: &'s Sample) -> Option<&'s Value> {
        sample.0.at(&self.path)
    }

    pub fn set_value(&self, sample: &mut Sample, value: Value) -> Option<()> {
        *sample.0.at_mut(&self.path)? = value;
        Some(())
    }

    /// Says whether it is `outer`, or lies inside that.
    pub fn is_within<O>(&self, outer: &Part<O>) -> bool {
        self.path.starts_with(&outer.path)
    }

    /// Says whether it is an item of a list, and not a field.
    pub fn is_item(&self, sample: &Sample) -> bool {
        let outer = self.path.split_last().and_then(|(_, outer)| sample.0.at(outer));
        matches!(outer, Some(Value::List(_)))
    }

    /// Removes it from the list that it is an item of.
    pub fn remove(&self, sample: &mut Sample) -> Option<Value> {
        let (&index, list) = self.path.split_last()?;
        match sample.0.at_mut(list)? {
            Value::List(items) if index < items.len() => Some(items.remove(index)),
            _ => None,
        }
    }

    fn of_kind<K>(self, domain: &'a K) -> Part<'a, K> {
        Part { path: self.path, domain }
    }
}

impl<'a> Part<'a> {
    /// Returns the part that is a whole sample of `space`.
    pub fn root(space: &'a Space) -> Self {
        Self { path: Path::new(), domain: &space.root }
    }

    /// Returns the item or the field at `index`.
    pub fn child(&self, sample: &Sample, index: usize) -> Option<Self> {
        let value = self.value(sample).filter(|value| index < value.children().len())?;
        Some(self.below(index, self.domain.child(value, index)?))
    }

    fn below(&self, index: usize, domain: &'a Domain) -> Self {
        let mut path = Path::with_capacity(self.path.len() + 1);
        path.extend_from_slice(&self.path);
        path.push(index);
        Self { path, domain }
    }

    /// Returns it and every part inside it, in the order in which they are written.
    pub fn all(&self, sample: &Sample) -> Vec<Self> {
        self.search(sample, |_, _, _| true)
    }

    /// Does what [`all`](Self::all) does, but takes each text as one part.
    pub fn outside_text(&self, sample: &Sample) -> Vec<Self> {
        self.search(sample, |domain, _, _| !domain.is_text())
    }

    /// Does what [`all`](Self::all) does, but enters only the children that `is_wanted`. That gets
    /// the domain and the value of the parent, and the index of the child.
    pub fn search(
        &self,
        sample: &Sample,
        is_wanted: impl Fn(&Domain, &Value, usize) -> bool,
    ) -> Vec<Self> {
        let mut found = Vec::new();
        let mut pending = Vec::from_iter(self.value(sample).map(|value| (self.clone(), value)));
        while let Some((part, value)) = pending.pop() {
            for (index, child) in value.children().iter().enumerate().rev() {
                if is_wanted(part.domain, value, index)
                    && let Some(domain) = part.domain.child(value, index)
                {
                    pending.push((part.below(index, domain), child));
                }
            }
            found.push(part);
        }
        found
    }

    /// Narrows it to an integer, which may also stand for a word or a character.
    pub fn into_int(self) -> Option<Part<'a, Ints>> {
        let Domain::Int(ints) = self.domain else { return None };
        Some(self.of_kind(ints))
    }

    /// Narrows it to an integer on which arithmetic makes sense.
    pub fn into_number(self) -> Option<Part<'a, Ints>> {
        self.into_int().filter(|part| part.domain.is_number())
    }

    pub fn into_float(self) -> Option<Part<'a, Floats>> {
        let Domain::Float(floats) = self.domain else { return None };
        Some(self.of_kind(floats))
    }

    pub fn into_list(self) -> Option<Part<'a, Lists>> {
        let Domain::List(lists) = self.domain else { return None };
        Some(self.of_kind(&**lists))
    }

    /// Returns what the code under test reads, if the part is a text or a list of bytes.
    pub fn bytes(&self, sample: &Sample) -> Option<Vec<u8>> {
        self.domain.bytes(self.value(sample).filter(|value| self.domain.contains(value))?)
    }

    /// Makes `bytes` its content, if its domain has such a value within the size of `space`.
    pub fn set_bytes(&self, sample: &mut Sample, bytes: &[u8], space: &Space) -> Option<()> {
        self.set_value(sample, self.domain.of_bytes(bytes, space.max_size)?)
    }

    /// Says whether it is a node of a tree: a value of a recursive rule, or one that holds such.
    pub fn is_recursive(&self) -> bool {
        !self.path.is_empty() && self.domain.is_recursive()
    }

    /// Says whether `other` comes from the same place in a header, as two nodes of one rule do.
    /// Each can then stand for the other.
    pub fn is_kin_of(&self, other: &Part) -> bool {
        std::ptr::eq(self.domain, other.domain)
    }

    /// Exchanges its value with that of `other`, which must lie neither inside it nor around it.
    pub fn swap(&self, other: &Part, sample: &mut Sample) -> Option<()> {
        if self.is_within(other) || other.is_within(self) {
            return None;
        }
        let own = self.value(sample)?.clone();
        self.set_value(sample, other.value(sample)?.clone())?;
        other.set_value(sample, own)
    }
}

impl Part<'_, Ints> {
    pub fn get(&self, sample: &Sample) -> Option<i128> {
        match self.value(sample)? {
            Value::Int(int) => Some(*int),
            _ => None,
        }
    }

    /// Fails if `int` is out of its range.
    pub fn set(&self, sample: &mut Sample, int: i128) -> Option<()> {
        self.domain.contains(int).then(|| self.set_value(sample, Value::Int(int)))?
    }
}

impl Part<'_, Floats> {
    pub fn get(&self, sample: &Sample) -> Option<f64> {
        match self.value(sample)? {
            Value::Float(float) => Some(*float),
            _ => None,
        }
    }

    /// Rounds `float` to the precision of the column, and fails if it is out of range then.
    pub fn set(&self, sample: &mut Sample, float: f64) -> Option<()> {
        let float = self.domain.narrow(float);
        self.domain.contains(float).then(|| self.set_value(sample, Value::Float(float)))?
    }
}

impl Part<'_, Lists> {
    pub fn items<'s>(&self, sample: &'s Sample) -> Option<&'s [Value]> {
        match self.value(sample)? {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn items_mut<'s>(&self, sample: &'s mut Sample) -> Option<&'s mut Vec<Value>> {
        match sample.0.at_mut(&self.path)? {
            Value::List(items) => Some(items),
            _ => None,
        }
    }
}
