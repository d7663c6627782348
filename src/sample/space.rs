//! All the samples that a property can have.

use super::domain::{Domain, Field, Form, ListForm, Sample, Scope};

pub(crate) struct Space {
    /// This is one row of fields, each after those that it depends on.
    pub(super) root: Domain,
    /// Lists, texts and `sized` strategies grow to this size.
    pub max_size: usize,
    pub(super) has_dependencies: bool,
    pub(super) has_recursion: bool,
    pub(super) has_long_lists: bool,
    /// It has free text or bytes.
    pub(super) has_strings: bool,
    /// A sample has up to this many numbers outside its lists.
    pub(super) numbers: usize,
}

impl Space {
    pub fn new(fields: Vec<Field>, max_size: usize) -> Self {
        let root = Domain::variant(Form::Columns, vec![fields]);
        Self {
            has_dependencies: root.has_dependencies(),
            has_recursion: root.is_recursive(),
            has_long_lists: root.has(&|it| matches!(it, Domain::List(it) if it.may_be_long())),
            has_strings: root.has(&is_string),
            numbers: numbers_in(&root),
            root,
            max_size,
        }
    }

    /// Returns a field for each value of a sample.
    pub fn fields(&self) -> &[Field] {
        match &self.root {
            Domain::Variant(variants) => &variants.rows[0],
            _ => &[],
        }
    }

    /// Says whether a sample is only one text or one list of bytes, which may stand in JSON.
    pub(super) fn is_one_string(&self) -> bool {
        let mut domain = &self.root;
        while let Domain::Variant(variants) = domain
            && let [row] = &variants.rows[..]
            && let [field] = &row[..]
        {
            domain = &field.domain;
        }
        is_string(domain)
    }

    /// Says whether any domain in it passes `test`.
    #[cfg(all(feature = "fuzz", target_os = "linux"))]
    pub fn has(&self, test: &impl Fn(&Domain) -> bool) -> bool {
        self.root.has(test)
    }

    /// Returns the lengths of the lists and texts that only the size keeps from growing, each after
    /// the slot of its column. A text has one in characters and one in bytes.
    #[cfg(all(feature = "fuzz", target_os = "linux"))]
    pub fn full_lengths(&self, sample: &Sample) -> Vec<(usize, usize)> {
        let outside_lists = |domain: &Domain, _: &_, _| !matches!(domain, Domain::List(_));
        let mut lengths = Vec::new();
        for part in super::Part::root(self).search(sample, outside_lists) {
            if let (Domain::List(lists), Some(value)) = (part.domain, part.value(sample))
                && matches!(lists.form, ListForm::Text | ListForm::Json)
                && lists.max_len.is_none()
                && value.children().len() >= self.max_size
            {
                let slot = self.fields()[part.path[0]].slot;
                lengths.push((slot, value.children().len()));
                lengths.extend(lists.is_text().then(|| (slot, part.domain.text(value).len())));
            }
        }
        lengths
    }

    /// Returns a copy of `sample` that `edit` has changed, if that still lies in the space.
    pub fn edited(
        &self,
        sample: &Sample,
        edit: impl FnOnce(&mut Sample) -> Option<()>,
    ) -> Option<Sample> {
        let mut copy = sample.clone();
        edit(&mut copy)?;
        self.fit(&mut copy).then_some(copy)
    }

    /// Makes the dependent values of an edited `sample` follow, and says whether it lies in the
    /// space then.
    pub fn fit(&self, sample: &mut Sample) -> bool {
        self.root.contains(&sample.0)
            && self.is_within_limits(sample)
            && (!self.has_dependencies
                || Scope::default().settle(&self.root, &mut sample.0).is_some())
    }

    /// Says whether its values can outgrow what was checked when its header was built.
    pub(super) fn is_elastic(&self) -> bool {
        self.has_recursion || self.has_long_lists
    }

    fn is_within_limits(&self, sample: &Sample) -> bool {
        let mut columns = self.fields().iter().zip(sample.values());
        !self.is_elastic() || columns.all(|(field, value)| field.domain.is_within_limits(value))
    }
}

fn is_string(domain: &Domain) -> bool {
    matches!(domain, Domain::List(lists) if lists.form == ListForm::Text || lists.is_bytes())
}

fn numbers_in(domain: &Domain) -> usize {
    let in_row = |row: &Vec<Field>| row.iter().map(|field| numbers_in(&field.domain)).sum();
    match domain {
        Domain::Variant(variants) => variants.rows.iter().map(in_row).max().unwrap_or(0),
        Domain::Except(except) => numbers_in(&except.of),
        _ => domain.is_number().into(),
    }
}
