//! Works out whole-number expressions of literals and constants, such as `14 * DAY - 1`.

use std::collections::HashMap;

/// These are the operators, from the loosest to the tightest. The lexer gives `<<` as two tokens.
const LEVELS: [&[&str]; 3] = [&["<"], &["+", "-"], &["*", "/"]];
const MAX_DEPTH: usize = 8;

pub(super) struct Arithmetic<'a, 't> {
    /// This returns the text of the token at an index, and its value if it is a whole number.
    pub token: &'t dyn Fn(usize) -> (&'a str, Option<i128>),
    pub constants: &'t HashMap<&'a str, i128>,
}

impl Arithmetic<'_, '_> {
    /// Returns the value of the longest expression that starts at `first`, and the index after it.
    pub fn evaluate(&self, first: usize) -> Option<(i128, usize)> {
        self.operation(first, 0, 0)
    }

    fn operation(&self, first: usize, level: usize, depth: usize) -> Option<(i128, usize)> {
        let Some(operators) = LEVELS.get(level) else { return self.operand(first, depth) };
        let (mut value, mut next) = self.operation(first, level + 1, depth)?;
        loop {
            let (operator, _) = (self.token)(next);
            let width = if operator == "<" { 2 } else { 1 };
            let is_whole = (self.token)(next + width - 1).0 == operator;
            if !is_whole || !operators.contains(&operator) {
                return Some((value, next));
            }
            let right = self.operation(next + width, level + 1, depth);
            match right.and_then(|(right, after)| Some((apply(value, operator, right)?, after))) {
                Some(longer) => (value, next) = longer,
                None => return Some((value, next)),
            }
        }
    }

    fn operand(&self, at: usize, depth: usize) -> Option<(i128, usize)> {
        match (self.token)(at) {
            (_, Some(int)) => Some((int, at + 1)),
            ("(", _) if depth < MAX_DEPTH => {
                let (value, next) = self.operation(at + 1, 0, depth + 1)?;
                ((self.token)(next).0 == ")").then_some((value, next + 1))
            }
            (name, _) => Some((*self.constants.get(name)?, at + 1)),
        }
    }
}

fn apply(left: i128, operator: &str, right: i128) -> Option<i128> {
    match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        _ => left.checked_mul(2_i128.checked_pow(right.try_into().ok()?)?),
    }
}
