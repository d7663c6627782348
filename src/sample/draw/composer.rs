//! Builds one sample by walking the domains of its columns and drawing a value for each part.

use super::chooser::Chooser;
use super::{Drawing, Obstacle, Theme, Undrawn, collections, floats, ints, splices, trees};
use crate::sample::domain::{
    Copied, Domain, Field, Form, MAX_NESTING, MAX_WEIGHT, Nesting, Sample, Scope, Value, Variants,
};
use crate::sample::generator::Generator;
use crate::sample::space::Space;
use crate::sample::strategies::Strategies;

/// A command or a table's row in which a range is empty is drawn again, up to this many times.
pub(super) const MAX_REDRAWS_OF_A_ROW: u32 = 20;
/// An excluded value is drawn again, up to this many times.
const MAX_REDRAWS_OF_AN_EXCLUDED_VALUE: usize = 200;
/// One sample may draw this many of its parts again, in all. Without that bound, nested parts
/// that can never be drawn would multiply their tries.
pub(super) const MAX_RETRIES: u32 = 50_000;
/// Users' strategies may give this much text for one sample.
const MAX_BYTES_OF_STRATEGIES: usize = 16_000_000;

pub(super) struct Composer<'s, 'a> {
    pub space: &'a Space,
    pub chooser: Chooser<'s>,
    /// The value that is being drawn may grow to this size by the end of the run.
    pub size: usize,
    pub scope: Scope,
    /// Inside a tree, this many more of its nodes may have children. See [`trees`].
    pub fuel: Option<usize>,
    pub nesting: Nesting,
    /// The column holds this many values and characters so far.
    pub weight: usize,
    pub retries_left: u32,
    strategies: &'s mut Strategies,
    bytes_of_strategies: usize,
    /// These are the fields of earlier commands and rows, which later ones may repeat.
    earlier: Vec<(&'a Domain, Value)>,
}

impl<'s, 'a> Composer<'s, 'a> {
    pub fn new(space: &'a Space, chooser: Chooser<'s>, strategies: &'s mut Strategies) -> Self {
        Self {
            space,
            chooser,
            size: space.max_size,
            fuel: None,
            nesting: Nesting::default(),
            weight: 0,
            retries_left: MAX_RETRIES,
            strategies,
            bytes_of_strategies: 0,
            scope: Scope::default(),
            earlier: Vec::new(),
        }
    }

    /// Draws every column. `ordinal` counts the earlier samples of the theme.
    pub fn sample(&mut self, ordinal: usize) -> Drawing<Sample> {
        let fields = self.space.fields();
        let theme = self.chooser.theme;
        let mut values = Vec::with_capacity(fields.len());
        for field in fields {
            if theme == Theme::Ranked {
                let has_turn = ordinal % fields.len() == values.len();
                self.chooser.rank = has_turn.then_some(ordinal / fields.len());
            }
            self.chooser.column = field.slot;
            self.weight = 0;
            let value = self.value(&field.domain)?;
            self.scope.remember(field, &value);
            values.push(value);
        }
        Ok(Sample::of(values))
    }

    /// Draws a part for an edit. If that is a tree, it is a small one.
    pub fn fresh(&mut self, domain: &'a Domain) -> Option<Value> {
        if !domain.is_recursive() {
            return self.value(domain).ok();
        }
        let fuel = self.chooser.rng.pick(&[0, 1, 1, 1, 2, 3, 5, 8]);
        trees::with_fuel(self, domain, fuel).ok()
    }

    pub fn value(&mut self, domain: &'a Domain) -> Drawing<Value> {
        if !self.space.is_elastic() {
            return self.unmeasured(domain);
        }
        let outer = self.nesting;
        self.nesting = outer.inside(domain);
        let value = self.unmeasured(domain);
        self.nesting = outer;
        let value = value?;
        self.weight += domain.own_weight(&value);
        if self.weight > MAX_WEIGHT || outer.depth > MAX_NESTING {
            return Err(self.undrawn(Obstacle::TooLarge));
        }
        Ok(value)
    }

    fn unmeasured(&mut self, domain: &'a Domain) -> Drawing<Value> {
        Ok(match domain {
            Domain::Int(ints) if ints.bounds.is_none() => {
                Value::Int(ints::draw(&mut self.chooser, ints))
            }
            Domain::Int(ints) => {
                let ints = self.scope.ints(ints).ok_or_else(|| self.empty_range())?;
                Value::Int(ints::draw(&mut self.chooser, &ints))
            }
            Domain::Float(floats) => {
                let floats = self.scope.floats(floats).ok_or_else(|| self.empty_range())?;
                Value::Float(floats::draw(&mut self.chooser, &floats))
            }
            Domain::List(lists) => {
                let list = Value::List(collections::draw(self, lists)?);
                self.perhaps_spliced(domain, list)
            }
            Domain::Variant(variants) if variants.form == Form::Regex => {
                // The ranked hint is for the whole text, and not for the length of a repetition.
                let rank = self.chooser.rank.take();
                let matched = self.row(variants, 0)?;
                self.chooser.rank = rank;
                self.perhaps_spliced(domain, matched)
            }
            Domain::Variant(variants) => {
                let row = match self.fuel.filter(|_| domain.is_recursive()) {
                    Some(fuel) => trees::alternative(&mut self.chooser, variants, fuel),
                    None => self.chooser.alternative(variants),
                };
                self.row(variants, row)?
            }
            Domain::Copy(reference) => {
                let mut copied = Box::<Copied>::default();
                let found =
                    self.scope.copy(reference, &mut copied, |it| self.chooser.rng.below(it));
                found.ok_or_else(|| self.empty_range())?;
                Value::Copy(copied)
            }
            Domain::Opaque(generator) => self.of_strategy(generator)?,
            Domain::Rule(rule) => trees::of_rule(self, rule)?,
            Domain::Except(except) => {
                let tries = MAX_REDRAWS_OF_AN_EXCLUDED_VALUE;
                let free =
                    self.accepted(&except.of, tries, |it, scope| !except.excludes(it, scope));
                free?.ok_or_else(|| self.undrawn(Obstacle::AllExcluded))?
            }
        })
    }

    pub fn undrawn(&self, cause: Obstacle) -> Box<Undrawn> {
        Box::new(Undrawn { column: self.chooser.column, cause })
    }

    pub fn empty_range(&self) -> Box<Undrawn> {
        self.undrawn(Obstacle::EmptyRange)
    }

    fn perhaps_spliced(&mut self, domain: &Domain, value: Value) -> Value {
        match splices::Target::new(domain, self.size) {
            Some(target) => splices::perhaps_spliced(&mut self.chooser, target, value),
            None => value,
        }
    }

    /// Calls `draw` with the size and the theme of the items of a list.
    pub fn inside<T>(&mut self, size: usize, theme: Theme, draw: impl FnOnce(&mut Self) -> T) -> T {
        let outer_theme = std::mem::replace(&mut self.chooser.theme, theme);
        let outer_size = std::mem::replace(&mut self.size, size);
        let outer_rank = self.chooser.rank.take();
        let drawn = draw(self);
        self.chooser.theme = outer_theme;
        self.chooser.rank = outer_rank;
        self.size = outer_size;
        drawn
    }

    /// Draws values until `accepts` takes one, up to `tries` more times. It may change the value.
    pub fn accepted(
        &mut self,
        domain: &'a Domain,
        tries: usize,
        mut accepts: impl FnMut(&mut Value, &mut Scope) -> bool,
    ) -> Drawing<Option<Value>> {
        let (weight, fuel) = (self.weight, self.fuel);
        let mut value = self.value(domain)?;
        let mut tried = 0;
        while !accepts(&mut value, &mut self.scope) {
            if tried == tries || !self.may_retry() {
                return Ok(None);
            }
            tried += 1;
            (self.weight, self.fuel) = (weight, fuel);
            // The sample's biases have just given a rejected value and may do so again, so most
            // retries are uniform. Some stay biased, in case only a boundary value is acceptable.
            let theme = if tried % 4 == 0 { Theme::Mixed } else { Theme::Plain };
            let swarm = std::mem::replace(&mut self.chooser.swarm, u64::MAX);
            let reuse = std::mem::take(&mut self.chooser.reuse);
            let redrawn = self.inside(self.size, theme, |composer| composer.value(domain));
            self.chooser.swarm = swarm;
            self.chooser.reuse = reuse;
            value = redrawn?;
        }
        Ok(Some(value))
    }

    fn may_retry(&mut self) -> bool {
        self.retries_left.checked_sub(1).map(|left| self.retries_left = left).is_some()
    }

    /// Draws the fields of one of the rows of `variants`.
    pub fn row(&mut self, variants: &'a Variants, row: usize) -> Drawing<Value> {
        let is_record = matches!(variants.form, Form::Columns | Form::Object);
        let mut redraws = 0;
        loop {
            match self.fields(variants.form, &variants.rows[row]) {
                Err(undrawn)
                    if is_record
                        && undrawn.is_by_chance()
                        && redraws < MAX_REDRAWS_OF_A_ROW
                        && self.may_retry() => {}
                values => return Ok(Value::Variant(row, values?)),
            }
            redraws += 1;
            // A theme such as `Least` would give the same empty range again.
            if self.chooser.theme != Theme::Plain {
                self.chooser.theme = Theme::Mixed;
            }
        }
    }

    fn fields(&mut self, form: Form, fields: &'a [Field]) -> Drawing<Vec<Value>> {
        let is_in_a_tree = self.fuel.is_some();
        let is_node = |field: &&Field| is_in_a_tree && field.domain.is_recursive();
        let mut nodes_left = fields.iter().filter(is_node).count();
        let mut values = Vec::with_capacity(fields.len());
        for field in fields {
            if form == Form::Columns {
                self.chooser.column = field.slot;
            }
            let value = if is_node(&field) {
                nodes_left -= 1;
                trees::with_a_share(self, nodes_left, |composer| composer.value(&field.domain))?
            } else if matches!(form, Form::Columns | Form::Object | Form::Laid(_)) {
                self.perhaps_repeated(&field.domain)?
            } else {
                self.value(&field.domain)?
            };
            self.scope.remember(field, &value);
            values.push(value);
        }
        Ok(values)
    }

    /// Draws a column of a command, or a field of an object or a tuple. It is often one that an
    /// earlier one had, since a key that is never used twice tests little.
    fn perhaps_repeated(&mut self, domain: &'a Domain) -> Drawing<Value> {
        let is_worth_it = match domain {
            Domain::Int(ints) => !ints::is_narrow(ints),
            // The fields of a record are repeated one by one.
            Domain::Variant(_) => !domain.is_json() && !domain.is_recursive(),
            _ => !domain.is_recursive(),
        };
        let is_reused = is_worth_it && self.chooser.rng.below(4) < self.chooser.reuse;
        let alike = |_| {
            let (its_domain, value) = self.chooser.rng.choose(&self.earlier)?;
            (*its_domain == domain).then(|| value.clone())
        };
        let value = match (0..if is_reused { 8 } else { 0 }).find_map(alike) {
            Some(value) => value,
            None => self.value(domain)?,
        };
        if is_worth_it && self.chooser.reuse > 0 {
            self.earlier.push((domain, value.clone()));
        }
        Ok(value)
    }

    fn of_strategy(&mut self, generator: &Generator) -> Drawing<Value> {
        let size = self.chooser.progress.share_of(self.size);
        let drawn = self.strategies.draw(generator, self.chooser.rng.next(), size);
        let drawn = drawn.map_err(|cause| self.undrawn(Obstacle::Strategy(cause)))?;
        self.bytes_of_strategies += drawn.text.len();
        if self.bytes_of_strategies > MAX_BYTES_OF_STRATEGIES {
            let cause = format!("it gave more than {MAX_BYTES_OF_STRATEGIES} bytes for one sample");
            return Err(self.undrawn(Obstacle::Strategy(cause)));
        }
        Ok(Value::Opaque(Box::new(drawn)))
    }
}
