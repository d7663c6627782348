//! Changes to a sample that need more than chance: another sample, or what the code compared.

use super::Sampler;
use crate::property::generate::domain::{Domain, Ints, Sample, Spelling, Value};

/// The two sides of a comparison that the code under test made.
#[derive(Clone, Debug)]
pub(crate) enum Operands {
    Ints(i128, i128),
    Texts(String, String),
}

impl Sampler<'_> {
    /// `sample` with one operand put in the place of the other, where a value holds that.
    ///
    /// If none does, any number moves by their difference, or any text gets one of them.
    pub fn steer(&mut self, sample: &Sample, operands: &Operands) -> Option<Sample> {
        let mut nodes = self.space.root.nodes(&sample.0, |domain| !domain.is_text());
        self.rng.shuffle(&mut nodes);
        [true, false].into_iter().find_map(|must_hold| {
            nodes.iter().find_map(|(path, domain)| {
                let value = self.steered(domain, sample.0.at(path)?, operands, must_hold)?;
                let mut steered = sample.clone();
                *steered.0.at_mut(path)? = value;
                (self.space.fit(&mut steered) && steered != *sample).then_some(steered)
            })
        })
    }

    fn steered(
        &mut self,
        domain: &Domain,
        value: &Value,
        operands: &Operands,
        must_hold: bool,
    ) -> Option<Value> {
        match (operands, domain, value) {
            (&Operands::Ints(a, b), Domain::Int(ints), &Value::Int(int)) if ints.is_number() => {
                let (seen, wanted) = match int {
                    _ if int == a => (a, b),
                    _ if int == b => (b, a),
                    _ if must_hold => return None,
                    _ => self.rng.pick(&[(a, b), (b, a)]),
                };
                let apart = self.rng.pick(&[0, 0, 0, 0, 1, -1]);
                Some(Value::Int(int.checked_add(wanted.checked_sub(seen)?)?.checked_add(apart)?))
            }
            (&Operands::Ints(a, b), ..) if domain.is_text() => {
                let as_char = |int: i128| Some(char::from_u32(int.try_into().ok()?)?.to_string());
                let chars = as_char(a).zip(as_char(b)).filter(|_| !self.rng.one_in(3));
                let (a, b) = chars.unwrap_or_else(|| (a.to_string(), b.to_string()));
                self.rewritten(domain, value, (&a, &b), must_hold)
            }
            (Operands::Texts(a, b), ..) if domain.is_text() => {
                self.rewritten(domain, value, (a, b), must_hold)
            }
            (
                Operands::Texts(a, b),
                Domain::Int(Ints { spelling: Spelling::Words { .. }, .. }),
                _,
            ) => self.rewritten(domain, value, (a, b), true),
            _ => None,
        }
    }

    fn rewritten(
        &mut self,
        domain: &Domain,
        value: &Value,
        (a, b): (&str, &str),
        must_hold: bool,
    ) -> Option<Value> {
        let mut text = domain.text(value);
        let mut places = Vec::new();
        for (seen, wanted) in [(a, b), (b, a)].into_iter().filter(|(seen, _)| !seen.is_empty()) {
            places.extend(text.match_indices(seen).map(|(at, _)| (at..at + seen.len(), wanted)));
        }
        if !must_hold {
            let (end, wanted) = (text.len(), self.rng.pick(&[a, b]));
            places.extend([(0..end, wanted), (0..0, wanted), (end..end, wanted)]);
        }
        let (place, wanted) = self.rng.choose(&places)?.clone();
        text.replace_range(place, wanted);
        domain.read(&text)
    }

    /// `sample` with one value of `other`, or with the end of one of its lists.
    pub fn cross(&mut self, sample: &Sample, other: &Sample) -> Option<Sample> {
        let column = [self.rng.below(sample.values().len())];
        let mut crossed = sample.clone();
        match (crossed.0.at_mut(&column)?, other.0.at(&column)?) {
            (Value::List(own), Value::List(others)) if !self.rng.one_in(4) => {
                own.truncate(self.rng.below(own.len() + 1));
                own.extend_from_slice(&others[self.rng.below(others.len())..]);
                if let Domain::List(lists) = &self.space.fields()[column[0]].domain {
                    own.truncate(lists.longest(self.space.max_size));
                }
            }
            (own, others) => own.clone_from(others),
        }
        (self.space.fit(&mut crossed) && crossed != *sample).then_some(crossed)
    }

    /// A sample that an earlier run stored, if the generators can still give it.
    pub fn revive(&mut self, mut sample: Sample) -> Option<Sample> {
        if !self.space.fit(&mut sample) {
            return None;
        }
        for (path, domain) in self.space.root.nodes(&sample.0, |domain| !domain.is_text()) {
            if let (Domain::Opaque(generator), Value::Opaque(drawn)) = (domain, sample.0.at(&path)?)
            {
                let tree = self.tree(generator, drawn.seed, drawn.size).ok()?;
                super::guarded(|| Ok(tree.current())).ok().filter(|text| *text == drawn.text)?;
            }
        }
        Some(sample)
    }
}
