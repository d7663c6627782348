//! A suite's step definitions, compiled on first need.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::argument::{ArgumentKind, short_type_name};
use super::lazy_regex::Spans;
use super::matcher::Matcher;
use super::parameter::{Holes, Parameter, built_in_names};
use super::pattern::Pattern;
use super::pattern::PatternSyntax;
use super::set::{Definition, Definitions, ParameterType};
use super::snippet::StepStyle;
use super::words::Words;
use crate::diagnostic::Problem;
use crate::feature::Conventions;
use crate::plan::Role;

pub(crate) struct Registry {
    pub definitions: Vec<Definition>,
    /// For each [`Role`] of a step, the definitions that it may match, each with its index and the
    /// words that it requires.
    by_role: [OnceLock<Vec<(usize, Words)>>; 4],
    pub(super) parameter_types: Vec<ParameterType>,
    world_type: &'static str,
    /// Suggested definitions are written in this style.
    pub(super) style: StepStyle,
}

/// A definition that matches a step.
pub(super) struct Candidate {
    pub definition: usize,
    pub spans: Spans,
}

impl Registry {
    pub fn new(
        definitions: Definitions,
        world_type: &'static str,
        conventions: Conventions,
    ) -> Self {
        let Definitions { steps, parameter_types, from_attributes } = definitions;
        let style = if conventions.passes_whole_steps {
            StepStyle::CucumberRs
        } else if cfg!(feature = "macros") && from_attributes * 2 >= steps.len() {
            StepStyle::Attributes
        } else {
            StepStyle::Builder
        };
        Self { by_role: Default::default(), definitions: steps, parameter_types, world_type, style }
    }

    pub(super) fn world_name(&self) -> String {
        short_type_name(self.world_type)
    }

    /// Returns everything that is wrong with any definition.
    pub fn check(&self) -> Vec<Problem> {
        let mut problems: Vec<_> = self
            .parameter_types
            .iter()
            .filter_map(|kind| self.check_parameter_type(kind))
            .collect();
        let mut by_pattern: HashMap<_, Vec<&Definition>> = HashMap::new();
        for (index, definition) in self.definitions.iter().enumerate() {
            // Its attribute has checked it, and cucumber-rs minds only duplicates in use.
            if definition.pattern.syntax == PatternSyntax::CucumberRs {
                continue;
            }
            problems.extend(self.matcher(index).err());
            let alike = by_pattern.entry(&definition.pattern).or_default();
            if let Some(first) = alike.iter().find(|other| other.role.overlaps(definition.role)) {
                let message = format!("a step is defined twice:\n  {first}\n  {definition}");
                problems.push(Problem::new(message).help("remove one of the two"));
            }
            alike.push(definition);
        }
        problems
    }

    fn check_parameter_type(&self, kind: &ParameterType) -> Option<Problem> {
        let ParameterType { name, place, .. } = kind;
        let first = self.parameter_types.iter().find(|other| other.name == *name)?;
        let (cause, help) = if built_in_names(PatternSyntax::Native).any(|known| known == name) {
            ("has the name of a built-in one".to_owned(), "give it another name")
        } else if name.contains(['{', '}', '(', ')', '\\', '/']) {
            ("has one of `{}()\\/` in its name".to_owned(), "give the bare name")
        } else if first.source != kind.source {
            (format!("differs from the one at {}", first.place), "rename one of the two")
        } else {
            (format!("is not valid: {}", kind.compiled().err()?), "mend its regular expression")
        };
        Some(Problem::new(format!("the parameter type `{name}` at {place} {cause}")).help(help))
    }

    pub(super) fn matcher(&self, index: usize) -> Result<&Matcher, Problem> {
        let definition = &self.definitions[index];
        definition.matcher.get_or_init(|| self.compile(definition)).as_ref().map_err(Clone::clone)
    }

    pub(super) fn matcher_of(&self, pattern: &Pattern) -> Result<Matcher, String> {
        if pattern.is_regex {
            Matcher::of_regex(&pattern.source, pattern.is_anchored())
        } else {
            Matcher::of_expression(&pattern.source, |name| self.parameter(name, pattern))
        }
    }

    fn compile(&self, definition: &Definition) -> Result<Matcher, Problem> {
        let matcher = self.matcher_of(&definition.pattern).map_err(|cause| {
            let problem =
                Problem::new(format!("the pattern of {definition} is not valid: {cause}"));
            with_regex_hint(problem, definition)
        })?;
        check_arguments(definition, matcher.arguments())?;
        Ok(matcher)
    }

    fn parameter(&self, name: &str, pattern: &Pattern) -> Result<Arc<Parameter>, String> {
        if let Some((_, source)) = pattern.parameter_types.iter().find(|(own, _)| *own == name) {
            return Parameter::custom(source, pattern.syntax);
        }
        if let Some(built_in) = Parameter::built_in(name, pattern.syntax) {
            return Ok(built_in);
        }
        let custom =
            self.parameter_types.iter().find(|kind| kind.name == name).ok_or_else(|| {
                let custom = self.parameter_types.iter().map(|kind| kind.name.as_str());
                let names =
                    built_in_names(pattern.syntax).map(|name| -> &str { name }).chain(custom);
                let names = names.map(|name| format!("{{{name}}}")).collect::<Vec<_>>().join(" ");
                format!(
                    "`{{{name}}}` is unknown; add it with `.parameter_type`, or use one of {names}"
                )
            })?;
        custom.compiled()
    }

    /// Returns the definitions that match `text`.
    pub(super) fn candidates(
        &self,
        role: Role,
        text: &str,
        holes: Holes,
    ) -> Result<Vec<Candidate>, Problem> {
        let words = Words::of(text);
        let mut candidates = Vec::new();
        for &(definition, required) in self.definitions_for(role) {
            if words.include(required)
                && let Some(spans) = self.matcher(definition)?.spans(text, holes)
            {
                let candidate = Candidate { definition, spans };
                if !candidates.iter().any(|other| self.is_same_call(other, &candidate)) {
                    candidates.push(candidate);
                }
            }
        }
        Ok(candidates)
    }

    fn definitions_for(&self, role: Role) -> &[(usize, Words)] {
        self.by_role[role as usize].get_or_init(|| {
            let all = self.definitions.iter().enumerate();
            let fitting = all.filter(|(_, definition)| definition.role.overlaps(role));
            fitting.map(|(index, it)| (index, it.pattern.required_words())).collect()
        })
    }

    /// Whether both are one function with the same arguments, defined for different keywords.
    fn is_same_call(&self, a: &Candidate, b: &Candidate) -> bool {
        let [first, second] = [a, b].map(|candidate| &self.definitions[candidate.definition]);
        first.function.identity.is_some()
            && first.function.identity == second.function.identity
            && first.role != second.role
            && a.spans == b.spans
    }
}

impl ParameterType {
    fn compiled(&self) -> Result<Arc<Parameter>, String> {
        self.checked.get_or_init(|| Parameter::custom(&self.source, PatternSyntax::Native)).clone()
    }
}

fn check_arguments(definition: &Definition, parameters: usize) -> Result<(), Problem> {
    let arguments = &definition.function.arguments;
    let is_parameter = |kind| matches!(kind, ArgumentKind::Parameter(_));
    let taken = arguments.iter().filter(|argument| is_parameter(argument.kind)).count();
    if taken != parameters {
        let message = format!(
            "{definition} has {parameters} parameter(s), but its function takes {taken} after \
             the world"
        );
        let mut help = String::from("give the function one argument for each parameter");
        if taken > parameters {
            help += "; a table is a `Table` or `Rows<T>`, and a doc string is a `DocString`";
        }
        return Err(with_regex_hint(Problem::new(message).help(help), definition));
    }
    if arguments[..taken].iter().any(|argument| !is_parameter(argument.kind)) {
        let message = format!("{definition} takes its table or doc string before a parameter");
        return Err(Problem::new(message).help("move it to the end of the arguments"));
    }
    Ok(())
}

fn with_regex_hint(problem: Problem, definition: &Definition) -> Problem {
    let source = &definition.pattern.source;
    let looks_like_one = source.starts_with('^')
        || ["\\d", "\\w", "(.", "(["].iter().any(|sign| source.contains(sign));
    if looks_like_one && !definition.pattern.is_regex {
        return problem.help("if it is a regular expression, pass it as `regex(r\"...\")`");
    }
    problem
}
