//! All the samples that a property can have.

use super::domain::{Domain, Field, Form, Sample, Scope};

pub(crate) struct Space {
    /// One row of fields, each after those that it depends on.
    pub root: Domain,
    /// What lists, text and `sized` grow to.
    pub max_size: usize,
    pub has_dependencies: bool,
}

impl Space {
    pub fn new(fields: Vec<Field>, max_size: usize) -> Self {
        let root = Domain::variant(Form::Columns, vec![fields]);
        Self { has_dependencies: root.has_dependencies(), root, max_size }
    }

    /// One for each value of a sample.
    pub fn fields(&self) -> &[Field] {
        match &self.root {
            Domain::Variant(variants) => &variants.rows[0],
            _ => &[],
        }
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

    /// Whether an edited `sample` lies in the space, once its dependent values have followed.
    pub fn fit(&self, sample: &mut Sample) -> bool {
        self.root.contains(&sample.0)
            && (!self.has_dependencies
                || Scope::default().settle(&self.root, &mut sample.0).is_some())
    }
}
