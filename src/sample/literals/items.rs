//! Cuts Rust source into its functions, constants and step definitions, each with its literals.
//!
//! It looks only at tokens, so that it reads macros too, and any file in little time. A literal
//! that it misjudges costs no more than a few samples.

use std::collections::HashMap;

use rustc_lexer::TokenKind;
use serde::{Deserialize, Serialize};

use super::Literal;
use super::arithmetic::Arithmetic;
use super::tokens::{Token, tokens};

/// A large table says little about any one of its entries.
const MAX_LITERALS: usize = 64;
const STEP_KINDS: [&str; 4] = ["given", "when", "then", "step"];
/// These calls compare their arguments with something.
const COMPARING: [&str; 16] = [
    "starts_with",
    "ends_with",
    "contains",
    "strip_prefix",
    "strip_suffix",
    "split",
    "split_once",
    "find",
    "replace",
    "eq_ignore_ascii_case",
    "is_multiple_of",
    "min",
    "max",
    "clamp",
    "chunks",
    "take",
];
/// The texts in these calls are for people.
const TELLING: [&str; 9] =
    ["assert", "panic", "expect", "println", "eprintln", "unreachable", "todo", "bail", "note"];

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Item {
    /// It mentions these functions and constants.
    #[serde(rename = "n")]
    pub names: Vec<String>,
    /// These literals stand in a comparison, a pattern or a constant.
    #[serde(rename = "c")]
    pub compared: Vec<Literal>,
    #[serde(rename = "o")]
    pub others: Vec<Literal>,
}

impl Item {
    fn has_room(&self) -> bool {
        self.compared.len() + self.others.len() < MAX_LITERALS
    }
}

/// What an item is looked up by.
#[derive(Debug, PartialEq)]
pub(super) enum ItemKey<'a> {
    Name(&'a str),
    /// This is the line of a call such as `.given(...)`, or of such an attribute.
    Step(usize),
}

pub(super) fn items(source: &str) -> Vec<(ItemKey<'_>, Item)> {
    let tokens = Tokens::of(source);
    let mut items = Vec::new();
    for (at, token) in tokens.all.iter().enumerate() {
        let (before, next) = (tokens.text(at.wrapping_sub(1)), tokens.text(at + 1));
        match token.text {
            "fn" if next != "(" => {
                items.push((ItemKey::Name(next), tokens.item(at + 2, "}", false)))
            }
            "const" | "static" if tokens.text(at + 2) == ":" && !matches!(before, "<" | ",") => {
                let mut item = tokens.item(at + 2, ";", true);
                let value = tokens.constants.get(next).copied().map(Literal::Int);
                if let Some(value) = value.filter(|it| !item.compared.contains(it)) {
                    item.compared.insert(0, value);
                }
                items.push((ItemKey::Name(next), item));
            }
            kind if next == "(" && before != "fn" && STEP_KINDS.contains(&kind) => {
                let item = match before {
                    "." => tokens.definition(at + 1),
                    _ => tokens.attribute(at),
                };
                items.push((ItemKey::Step(token.line), item));
            }
            _ => {}
        }
    }
    items.retain(|(_, item)| *item != Item::default());
    items
}

struct Tokens<'a> {
    all: Vec<Token<'a>>,
    /// These are the file's whole-number constants that follow from literals and from those above them.
    constants: HashMap<&'a str, i128>,
}

impl<'a> Tokens<'a> {
    fn of(source: &'a str) -> Self {
        let mut tokens = Self { all: tokens(source), constants: HashMap::new() };
        for at in 0..tokens.all.len() {
            // `const NAME: TYPE = ...;`
            if tokens.all[at].text == "const"
                && tokens.text(at + 4) == "="
                && let Some((value, next)) = tokens.evaluate(at + 5)
                && tokens.text(next) == ";"
            {
                tokens.constants.insert(tokens.text(at + 1), value);
            }
        }
        tokens
    }

    fn evaluate(&self, first: usize) -> Option<(i128, usize)> {
        let token = &|at| match self.all.get(at).and_then(Token::literal) {
            Some(Literal::Int(int)) => (self.text(at), Some(int)),
            _ => (self.text(at), None),
        };
        Arithmetic { token, constants: &self.constants }.evaluate(first)
    }

    fn text(&self, at: usize) -> &'a str {
        if at < self.all.len() { self.all[at].text } else { "" }
    }

    /// Reads the arguments of `.given(...)` after its pattern.
    fn definition(&self, open: usize) -> Item {
        let is_comma = |at: &usize| self.text(*at) == ",";
        let comma = (open..open + 8).find(is_comma).filter(|_| self.text(open + 2) != ")");
        comma.map_or_else(Item::default, |comma| self.item(comma, "", false))
    }

    /// `#[given(...)]` stands for the function under it.
    fn attribute(&self, at: usize) -> Item {
        let is_attribute = (1..6).any(|back| self.text(at.wrapping_sub(back)) == "#");
        let function = (at..at + 64).find(|at| is_attribute && self.text(*at) == "fn");
        Item {
            names: function.map(|at| self.text(at + 1).into()).into_iter().collect(),
            ..Item::default()
        }
    }

    /// Reads from `at` up to `last` or a `;` at the same depth, or to the bracket that closes
    /// around it.
    fn item(&self, mut at: usize, last: &str, is_constant: bool) -> Item {
        let mut item = Item::default();
        // This has the name before each bracket that is open.
        let mut calls = Vec::new();
        let mut end_of_expression = 0;
        while at < self.all.len() {
            let Token { kind, text, .. } = self.all[at];
            match kind {
                TokenKind::OpenParen | TokenKind::OpenBrace | TokenKind::OpenBracket => {
                    item.compared.extend(self.array_of_bytes(at).filter(|_| item.has_room()));
                    calls.push(self.text(at - if self.text(at - 1) == "!" { 2 } else { 1 }));
                }
                TokenKind::CloseParen | TokenKind::CloseBrace | TokenKind::CloseBracket => {
                    let is_unopened = calls.pop().is_none();
                    if is_unopened || (calls.is_empty() && text == last) {
                        break;
                    }
                }
                TokenKind::Semi if calls.is_empty() => break,
                TokenKind::Ident
                    if self.is_mention(at) && !item.names.iter().any(|it| it == text) =>
                {
                    item.names.push(text.to_owned());
                }
                _ => {}
            }
            if self.is_operand(at) && item.has_room() {
                if at < end_of_expression {
                    item.others.extend(self.all[at].literal());
                } else {
                    let call = calls.last().unwrap_or(&"");
                    end_of_expression = self.add_literal(at, call, is_constant, &mut item);
                }
            }
            at += 1;
        }
        item
    }

    /// Reads `[0xca, 0xfe, b'!']` as the bytes that it holds, as it may be a magic number.
    fn array_of_bytes(&self, open: usize) -> Option<Literal> {
        const MAX_BYTES_OF_A_MAGIC_NUMBER: usize = 16;
        let mut bytes = Vec::new();
        let mut at = open;
        while self.text(at) == if bytes.is_empty() { "[" } else { "," }
            && bytes.len() < MAX_BYTES_OF_A_MAGIC_NUMBER
        {
            let item = self
                .all
                .get(at + 1)
                .filter(|it| it.text.starts_with("0x") || it.text.starts_with("b'"));
            match item.and_then(Token::literal) {
                Some(Literal::Int(int)) => bytes.push(int.try_into().ok()?),
                Some(Literal::Text(text)) => bytes.extend(text.bytes()),
                Some(Literal::Bytes(more)) => bytes.extend(more),
                _ => break,
            }
            at += 2;
        }
        (bytes.len() > 1).then(|| Literal::of_bytes(bytes))
    }

    /// Says whether a name is that of a call, a constant, the end of a path, or a step's function.
    fn is_mention(&self, at: usize) -> bool {
        let (before, name, next) = (self.text(at - 1), self.text(at), self.text(at + 1));
        let is_capital = name.as_bytes()[0].is_ascii_uppercase();
        match (before, next) {
            _ if is_capital => name.len() > 1 && !name.bytes().any(|it| it.is_ascii_lowercase()),
            (_, "(") | ("," | ":", ")") => true,
            (",", ",") => self.text(at + 2) == ")",
            _ => next == ":" && self.text(at + 3) == "<",
        }
    }

    /// Says whether a token is a literal, or a constant that an operator follows.
    fn is_operand(&self, at: usize) -> bool {
        match self.all[at].kind {
            TokenKind::Literal { .. } => true,
            TokenKind::Ident => {
                matches!(self.text(at + 1), "*" | "/" | "+" | "-")
                    && self.constants.contains_key(self.text(at))
            }
            _ => false,
        }
    }

    /// Adds the operand at `first`, or the value of the expression that it starts. Returns the
    /// index after that.
    fn add_literal(&self, first: usize, call: &str, is_constant: bool, item: &mut Item) -> usize {
        let alone = self.all[first].literal();
        let is_operation = matches!(self.text(first + 1), "*" | "/" | "+" | "-" | "<");
        let worked_out = if is_operation { self.evaluate(first) } else { None };
        let (literal, last) = match (worked_out, alone) {
            (Some((value, next)), alone) if next > first + 1 => {
                item.others.extend(alone);
                (Literal::Int(value), next - 1)
            }
            (_, Some(alone)) => (alone, first),
            (_, None) => return first + 1,
        };
        // `x - 1` is taken for a negative number too, which costs little.
        let is_negative = self.text(first - 1) == "-";
        let negated = match literal {
            Literal::Int(int) if is_negative => int.checked_neg().map(Literal::Int),
            Literal::Float(float) if is_negative => Some(Literal::Float(-float)),
            _ => None,
        };
        let is_compared = is_constant
            || COMPARING.contains(&call)
            || self.is_beside_a_comparison(first - usize::from(is_negative), last);
        let is_message = match &literal {
            Literal::Text(text) => {
                TELLING.contains(&call) || text.contains('{') || text.matches(' ').count() > 1
            }
            _ => false,
        };
        let kept = if is_compared { &mut item.compared } else { &mut item.others };
        if is_compared || !is_message {
            kept.extend(negated.into_iter().chain([literal]));
        }
        last + 1
    }

    fn is_beside_a_comparison(&self, first: usize, last: usize) -> bool {
        let before = (self.text(first.wrapping_sub(2)), self.text(first - 1));
        matches!(before, ("=" | "!" | "<" | ">" | ".", "=") | (".", ".") | (_, "<" | "%" | "|"))
            || (before.1 == ">" && !matches!(before.0, "=" | ">"))
            || matches!(self.text(last + 1), "=" | "!" | "<" | ">" | "|")
            || (self.text(last + 1), self.text(last + 2)) == (".", ".")
    }
}

#[cfg(test)]
mod tests {
    use super::Literal::{Float, Int, Text};
    use super::*;

    #[test]
    fn literals_are_read_as_the_compiler_reads_them() {
        let source = r#"
            const DAY: u32 = 24 * 60; // 999
            fn check(n: i64, s: &str) -> bool {
                assert!(n != -0x10, "never shown");
                s.starts_with("a\tb") || n > 1 << 20 || scale(2.5e1, DAY)
            }
            fn main() { suite.then("a step", check) }"#;
        let items = items(source);
        let of = |key| &items.iter().find(|(known, _)| *known == key).unwrap().1;
        assert_eq!(of(ItemKey::Name("DAY")).compared, [Int(1440)]);
        let check = of(ItemKey::Name("check"));
        assert_eq!(check.compared, [Int(-16), Int(16), Text("a\tb".into()), Int(1 << 20)]);
        assert_eq!(check.others, [Int(1), Int(20), Float(25.0)]);
        assert_eq!(check.names, ["starts_with", "scale", "DAY"]);
        assert_eq!(of(ItemKey::Step(7)).names, ["check"]);
    }

    #[test]
    fn arithmetic_on_literals_and_constants_is_worked_out() {
        let source = "
            const HOUR: u64 = 60 * 60;
            const WEEK: u64 = (6 + 1) * 24 * HOUR;
            const LAST: u16 = 65_534 / 2 - 7 * 100;
            fn check(age: u64) -> bool { age == WEEK * 2 + 1 || age * 3 < 9 / 0 }";
        let items = items(source);
        let of = |name| &items.iter().find(|(key, _)| *key == ItemKey::Name(name)).unwrap().1;
        assert_eq!(of("LAST").compared, [Int(32_067)]);
        assert_eq!(of("WEEK").compared[0], Int(604_800));
        assert_eq!(of("check").compared[..3], [Int(1_209_601), Int(3), Int(9)]);
    }

    #[test]
    fn arithmetic_that_overflows_is_left_alone() {
        let source = "
            const MAX: i128 = 170141183460469231731687303715884105727;
            const MIN: i128 = 0 - MAX - 1;
            const WIDE: u128 = MAX * 2 + (1 << 127) + (1 << 4000000000);
            fn check(n: i128) -> bool { n == -MIN + 0 || n == -0 - MAX - 1 || n < MIN / (0 - 1) }";
        let items = items(source);
        assert_eq!(items.len(), 4);
        assert!(items[3].1.compared.contains(&Int(i128::MIN)));
    }

    #[test]
    fn an_array_of_bytes_is_one_literal_too() {
        let items = items("const MAGIC: [u8; 3] = [0x89, b'P', 0xff,];");
        assert_eq!(items[0].1.compared[1], Literal::Bytes(vec![0x89, b'P', 0xff]));
    }

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn any_text_can_be_read(
            source in
                r##"(fn |const |\.then\(|#\[when\(|[aZé0-9]|0x|b|c|r#|\[|[-+/=(){}<*!:;,.'"\\ ])*"##,
        ) {
            for (_, item) in items(&source) {
                proptest::prop_assert!(item.names.iter().all(|name| source.contains(name)));
            }
        }
    }
}
