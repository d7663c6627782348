//! Tag expressions, such as `@smoke and not (@slow or @wip)`.
//!
//! Correction: the `gherkin` crate needs an `@` before each tag, and refuses an empty expression and
//! outer spaces. So it gets the operators as they are, and each tag as its number: `@0 and not @1`.

use gherkin::tagexpr::TagOperation;

use super::document::Tag;
use super::line::split_arguments;
use crate::diagnostic::Problem;

/// The crate's parser and our evaluation recurse; these bound their depth.
const MAX_NESTING: usize = 32;
const MAX_WORDS: usize = 1_000;

#[derive(Clone, Debug)]
pub(crate) struct TagExpression {
    /// This is `None` for the empty expression, which everything matches.
    operation: Option<TagOperation>,
    operands: Vec<String>,
    pub text: String,
}

impl TagExpression {
    pub fn parse(text: &str) -> Result<Self, Problem> {
        if let Some(meant) = in_words(text) {
            let message =
                format!("the tag expression `{text}` has signs for operators: write `{meant}`");
            return Err(Problem::new(message));
        }
        Self::read(text).map_err(|cause| {
            Problem::new(format!("the tag expression `{text}` {cause}"))
                .help("join tags with `and`, `or`, `not` and parentheses: `@smoke and not @slow`")
        })
    }

    fn read(text: &str) -> Result<Self, String> {
        let mut words = Vec::new();
        let mut operands = Vec::new();
        let mut depth = 0_usize;
        let mut negations = 0;
        let mut rest = text.trim();
        while !rest.is_empty() {
            let (word, after) = next_word(rest)?;
            match &rest[..rest.len() - after.len()] {
                "(" => depth += 1,
                ")" => depth = depth.checked_sub(1).ok_or("has a `)` without its `(`")?,
                "not" => negations += 1,
                "and" | "or" => {}
                _ => {
                    negations = 0;
                    operands.push(word.strip_prefix('@').unwrap_or(&word).to_owned());
                }
            }
            let is_operator = matches!(word.as_str(), "(" | ")" | "not" | "and" | "or")
                && !rest.starts_with('\\');
            words.push(if is_operator { word } else { format!("@{}", operands.len() - 1) });
            if depth + negations > MAX_NESTING || words.len() > MAX_WORDS {
                return Err(format!(
                    "is past the limit of {MAX_NESTING} levels or {MAX_WORDS} words"
                ));
            }
            rest = after.trim_start();
        }
        if depth > 0 {
            return Err("has a `(` without its `)`".into());
        }
        let operation = (!words.is_empty()).then(|| words.join(" ").parse()).transpose();
        let operation = operation.map_err(|_| "lacks a tag or an operator")?;
        Ok(Self { operation, operands, text: text.trim().to_owned() })
    }

    /// Returns the tags that it names, without their `@`, as [`Tag::answers_to`] takes them.
    pub fn tag_names(&self) -> impl Iterator<Item = &str> {
        self.operands.iter().map(String::as_str)
    }

    /// Returns the crate's tree with the tags' names in it, unless the expression is empty.
    #[cfg(feature = "__drop-in")]
    pub fn with_names(&self) -> Option<TagOperation> {
        fn named(operation: &TagOperation, names: &[String]) -> Option<TagOperation> {
            let inner = |operation| named(operation, names).map(Box::new);
            Some(match operation {
                TagOperation::And(a, b) => TagOperation::And(inner(a)?, inner(b)?),
                TagOperation::Or(a, b) => TagOperation::Or(inner(a)?, inner(b)?),
                TagOperation::Not(a) => TagOperation::Not(inner(a)?),
                TagOperation::Tag(it) => {
                    TagOperation::Tag(names.get(it.parse::<usize>().ok()?)?.clone())
                }
            })
        }
        named(self.operation.as_ref()?, &self.operands)
    }

    pub fn matches(&self, tags: &[&Tag]) -> bool {
        self.operation.as_ref().is_none_or(|operation| self.evaluate(operation, tags))
    }

    fn evaluate(&self, operation: &TagOperation, tags: &[&Tag]) -> bool {
        match operation {
            TagOperation::And(a, b) => self.evaluate(a, tags) && self.evaluate(b, tags),
            TagOperation::Or(a, b) => self.evaluate(a, tags) || self.evaluate(b, tags),
            TagOperation::Not(inner) => !self.evaluate(inner, tags),
            TagOperation::Tag(number) => {
                let operand = number.parse().ok().and_then(|index: usize| self.operands.get(index));
                operand.is_some_and(|operand| tags.iter().any(|tag| tag.answers_to(operand)))
            }
        }
    }
}

impl Tag {
    /// Whether `wanted`, with or without its `@`, is this tag or its name. Spaces do not count.
    pub fn answers_to(&self, wanted: &str) -> bool {
        fn letters(text: &str) -> impl Iterator<Item = char> {
            text.trim_start_matches('@').chars().filter(|c| !c.is_whitespace())
        }
        letters(wanted).eq(letters(self.name())) || letters(wanted).eq(letters(&self.text))
    }
}

/// Rewrites the signs of older Cucumbers and of code, as in `~@a,@b`, to words. Returns `None` if
/// `text` has no such sign.
fn in_words(text: &str) -> Option<String> {
    const SIGNS: [(&str, &str); 7] = [
        ("~", "not"),
        ("!", "not"),
        (",", "or"),
        ("||", "or"),
        ("|", "or"),
        ("&&", "and"),
        ("&", "and"),
    ];
    let mut meant = String::new();
    let mut has_signs = false;
    let mut rest = text.trim();
    while let Some(c) = rest.chars().next() {
        let is_in_word = meant.ends_with(|c: char| !c.is_whitespace() && c != '(');
        let sign = SIGNS.iter().find_map(|(sign, word)| Some((rest.strip_prefix(sign)?, *word)));
        let sign = sign.map(|(after, word)| (after.trim_start(), word));
        // A sign may also be a part of a tag, as in `@R&D` or `@now!`.
        let sign = sign.filter(|(after, word)| {
            !is_in_word || (*word != "not" && after.starts_with(['@', '~', '!', '(']))
        });
        if let Some((after, word)) = sign {
            let space = if is_in_word { " " } else { "" };
            meant.push_str(&format!("{space}{word} "));
            rest = after;
            has_signs = true;
        } else {
            let may_have_arguments = is_in_word && !meant.ends_with("not");
            let arguments = may_have_arguments.then(|| split_arguments(rest)).flatten();
            let (kept, after) = arguments.unwrap_or(rest.split_at(c.len_utf8()));
            meant.push_str(kept);
            rest = after;
        }
    }
    has_signs.then_some(meant)
}

/// Returns the first word of `text` with its escapes undone, and the text after it.
fn next_word(text: &str) -> Result<(String, &str), String> {
    if text.starts_with(['(', ')']) {
        return Ok((text[..1].to_owned(), &text[1..]));
    }
    let mut word = String::new();
    let mut chars = text.char_indices();
    while let Some((index, c)) = chars.next() {
        match c {
            '\\' => match chars.next() {
                Some((_, c)) if matches!(c, '\\' | '(' | ')') || c.is_whitespace() => word.push(c),
                _ => {
                    return Err(
                        "has a `\\` before something other than `(`, `)`, `\\` or a space".into()
                    );
                }
            },
            '(' if word.starts_with('@') => {
                let (arguments, after) =
                    split_arguments(&text[index..]).ok_or("has a `(` without its `)`")?;
                return Ok((word + arguments, after));
            }
            c if c == '(' || c == ')' || c.is_whitespace() => return Ok((word, &text[index..])),
            c => word.push(c),
        }
    }
    Ok((word, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_are_refused_with_the_words_for_them() {
        for (typed, meant) in [
            ("~@old", "not @old"),
            ("@a,@b", "@a or @b"),
            ("@a, ~@b", "@a or not @b"),
            ("!(@a || @b)&&@c", "not (@a or @b) and @c"),
            ("@a and ~wip", "@a and not wip"),
        ] {
            let message = TagExpression::parse(typed).unwrap_err().message;
            assert!(message.ends_with(&format!("write `{meant}`")), "{message}");
        }
    }

    #[test]
    fn signs_inside_a_tag_are_part_of_it() {
        let expression = TagExpression::parse("@R&D or @now! or @flags(a, @b) or @v1,2").unwrap();
        assert!(expression.tag_names().eq(["R&D", "now!", "flags(a, @b)", "v1,2"]));
    }
}
