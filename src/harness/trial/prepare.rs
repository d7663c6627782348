//! Checks a case and binds its steps, without running any of them.

use std::sync::Arc;

use crate::diagnostic::Problem;
use crate::plan::{Case, Directives, Shape};
use crate::property::PreparedProperty;
use crate::run::BoundScenario;
use crate::sample::Generators;
use crate::step::Registry;

pub(super) struct Prepared<'a> {
    pub directives: &'a Directives,
    pub bound: Arc<BoundScenario>,
    pub property: Option<Arc<PreparedProperty>>,
}

impl<'a> Prepared<'a> {
    /// With `checks_arguments`, it also makes each step's arguments from their texts.
    pub fn new(
        case: &'a Case,
        registry: &Registry,
        generators: &Generators,
        checks_arguments: bool,
    ) -> Result<Self, Vec<Problem>> {
        let directives = (*case.directives).as_ref().map_err(|problem| vec![problem.clone()])?;
        if let Some(problem) = case.emptiness() {
            return Err(vec![problem]);
        }
        if let Shape::Property { .. } = case.shape {
            let property = PreparedProperty::prepare(case, directives, registry, generators)?;
            let bound = Arc::clone(&property.bound);
            return Ok(Self { directives, bound, property: Some(property.into()) });
        }
        #[cfg(feature = "__drop-in")]
        if let Some(bound) = super::unbound::bind(case, registry).filter(|_| !checks_arguments) {
            return Ok(Self { directives, bound, property: None });
        }
        let bound = BoundScenario::literal(case, registry)?;
        if checks_arguments {
            let checks = (0..bound.steps.len()).map(|step| bound.check(step, &[], registry));
            let problems: Vec<_> = checks.filter_map(Result::err).collect();
            if !problems.is_empty() {
                return Err(problems);
            }
        }
        Ok(Self { directives, bound, property: None })
    }
}
