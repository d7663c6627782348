//! The references of one step, such as `<order#2>`.
//!
//! A reference is bound like a property's placeholder, as a further column that only this step has.
//! So it may fill any parameter, and its value arrives unchanged whatever quotes it holds.

use crate::feature::Step;
use crate::plan::PoolReference;

#[derive(Clone, Debug)]
pub(super) struct StepReferences {
    pub all: Vec<PoolReference>,
    /// The names of the outline's columns, and after them those of the references.
    pub placeholders: Vec<String>,
}

impl StepReferences {
    /// Returns `None` if the step has none. A column that is named `order#2` stays a column.
    pub fn of(step: &Step, columns: &[String]) -> Option<Box<Self>> {
        let mut all = PoolReference::all_in(step);
        all.retain(|reference| !columns.contains(&reference.name()));
        if all.is_empty() {
            return None;
        }
        let names = all.iter().map(PoolReference::name);
        let placeholders = columns.iter().cloned().chain(names).collect();
        Some(Box::new(Self { all, placeholders }))
    }

    /// Returns a value for each placeholder. A reference that has none stays as it is typed.
    pub fn values(
        &self,
        of_columns: &[String],
        produced: impl Fn(&PoolReference) -> Option<String>,
    ) -> Vec<String> {
        let columns = self.placeholders.len() - self.all.len();
        let value = |reference| produced(reference).unwrap_or_else(|| reference.to_string());
        of_columns.iter().take(columns).cloned().chain(self.all.iter().map(value)).collect()
    }
}
