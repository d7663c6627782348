//! Walks a domain and puts one sample together, from the choices that the leanings make.

use super::chooser::Chooser;
use super::{Drawing, Obstacle, Theme, Undrawn, commands, floats, ints, lists, texts};
use crate::sample::domain::{
    Copied, Domain, Field, Form, ListForm, Lists, Sample, Scope, Value, Variants,
};
use crate::sample::generator::Generator;
use crate::sample::space::Space;
use crate::sample::strategies::Strategies;

/// A command or a table's row in which a range is empty is drawn again, up to this many times.
pub(super) const MAX_REDRAWS_OF_A_ROW: u32 = 20;
/// Users' strategies may give this much text for one sample.
const MAX_BYTES_OF_STRATEGIES: usize = 16_000_000;

pub(super) struct Composer<'s, 'a> {
    pub space: &'a Space,
    pub chooser: Chooser<'s>,
    /// The value that is being drawn may grow to this size by the end of the run.
    pub size: usize,
    strategies: &'s mut Strategies,
    bytes_of_strategies: usize,
    scope: Scope,
    /// These are the fields of earlier commands and rows, which later ones may repeat.
    earlier: Vec<(&'a Domain, Value)>,
}

impl<'s, 'a> Composer<'s, 'a> {
    pub fn new(space: &'a Space, chooser: Chooser<'s>, strategies: &'s mut Strategies) -> Self {
        Self {
            space,
            chooser,
            size: space.max_size,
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
        if theme == Theme::Edges && fields.iter().all(|it| matches!(it.domain, Domain::Int(_))) {
            self.chooser.corner = ints::corner(ordinal, fields.len());
        }
        let mut values = Vec::with_capacity(fields.len());
        for field in fields {
            if theme == Theme::Ranked {
                let has_turn = ordinal % fields.len() == values.len();
                self.chooser.rank = has_turn.then_some(ordinal / fields.len());
            }
            self.chooser.column = field.slot;
            let value = self.value(&field.domain)?;
            self.scope.remember(field, &value);
            values.push(value);
        }
        Ok(Sample::of(values))
    }

    pub fn value(&mut self, domain: &'a Domain) -> Drawing<Value> {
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
                let list = Value::List(self.list(lists)?);
                if domain.is_text() { self.perhaps_spliced(domain, list) } else { list }
            }
            Domain::Variant(variants) if variants.form == Form::Regex => {
                // The ranked hint is for the whole text, and not for the length of a repetition.
                let rank = self.chooser.rank.take();
                let matched = self.row(variants, 0)?;
                self.chooser.rank = rank;
                self.perhaps_spliced(domain, matched)
            }
            Domain::Variant(variants) => {
                let row = self.alternative(variants);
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
        })
    }

    fn undrawn(&self, cause: Obstacle) -> Box<Undrawn> {
        Box::new(Undrawn { column: self.chooser.column, cause })
    }

    fn empty_range(&self) -> Box<Undrawn> {
        self.undrawn(Obstacle::EmptyRange)
    }

    fn perhaps_spliced(&mut self, domain: &Domain, value: Value) -> Value {
        texts::perhaps_spliced(&mut self.chooser, texts::Target { domain, size: self.size }, value)
    }

    fn list(&mut self, lists: &'a Lists) -> Drawing<Vec<Value>> {
        let (min_len, max_len) = self.scope.lengths(lists).ok_or_else(|| self.empty_range())?;
        let longest = max_len.unwrap_or_else(|| lists.longest(self.size));
        if let (ListForm::Commands, Domain::Variant(commands)) = (lists.form, &lists.item) {
            return commands::sequence(self, commands, longest);
        }
        let length = lists::length(&mut self.chooser, lists, min_len, longest);
        let is_leaning = self.chooser.theme != Theme::Plain;
        // A shape should also be seen with nothing else that is special.
        let has_plain_items = is_leaning && !lists.is_text() && self.chooser.rng.one_in(2);
        let theme = if has_plain_items { Theme::Plain } else { self.chooser.theme };
        let mut items = self.inside(lists, theme, |composer| {
            (0..length).map(|_| composer.value(&lists.item)).collect::<Drawing<Vec<_>>>()
        })?;
        let odds_of_a_shape = if lists.is_text() { 5 } else { 2 };
        if is_leaning && length > 1 && self.chooser.rng.one_in(odds_of_a_shape) {
            lists::shape(self.chooser.rng, &lists.item, &mut items);
        }
        Ok(items)
    }

    /// Calls `draw` with the size and the theme of the items of `lists`.
    fn inside<T>(&mut self, lists: &Lists, theme: Theme, draw: impl FnOnce(&mut Self) -> T) -> T {
        let outer_theme = std::mem::replace(&mut self.chooser.theme, theme);
        let outer_rank = self.chooser.rank.take();
        let outer_size = self.size;
        self.size = lists.inner_size(outer_size);
        let drawn = draw(self);
        self.chooser.theme = outer_theme;
        self.chooser.rank = outer_rank;
        self.size = outer_size;
        drawn
    }

    fn alternative(&mut self, variants: &Variants) -> usize {
        match variants.rows.len() {
            1 => 0,
            // An optional value is mostly there.
            _ if variants.is_optional() => usize::from(self.chooser.in_swarm(4) > 0),
            count => self.chooser.in_swarm(count),
        }
    }

    /// Draws the fields of one of the rows of `variants`.
    pub fn row(&mut self, variants: &'a Variants, row: usize) -> Drawing<Value> {
        let fields = &variants.rows[row];
        if !matches!(variants.form, Form::Columns | Form::Object) {
            let values = fields.iter().map(|field| self.value(&field.domain));
            return Ok(Value::Variant(row, values.collect::<Drawing<_>>()?));
        }
        let mut redraws = 0;
        loop {
            let values = fields.iter().map(|field| {
                if variants.form == Form::Columns {
                    self.chooser.column = field.slot;
                }
                self.named_field(field)
            });
            match values.collect::<Drawing<_>>() {
                Err(undrawn) if undrawn.is_by_chance() && redraws < MAX_REDRAWS_OF_A_ROW => {}
                values => return Ok(Value::Variant(row, values?)),
            }
            redraws += 1;
            // A theme such as `Least` would give the same empty range again.
            if self.chooser.theme != Theme::Plain {
                self.chooser.theme = Theme::Mixed;
            }
        }
    }

    /// Draws a column of a command, or a cell of a table. It is often one that an earlier command
    /// or row had, since a key that is never used twice tests little.
    fn named_field(&mut self, field: &'a Field) -> Drawing<Value> {
        let is_narrow = matches!(&field.domain, Domain::Int(it) if ints::is_narrow(it));
        let is_reused = !is_narrow && self.chooser.rng.below(4) < self.chooser.reuse;
        let alike = |_| {
            let (domain, value) = self.chooser.rng.choose(&self.earlier)?;
            (**domain == field.domain).then(|| value.clone())
        };
        let value = match (0..if is_reused { 8 } else { 0 }).find_map(alike) {
            Some(value) => value,
            None => self.value(&field.domain)?,
        };
        if self.chooser.reuse > 0 {
            self.earlier.push((&field.domain, value.clone()));
        }
        self.scope.remember(field, &value);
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
