//! The grammar of a generator.
//!
//! ```text
//! generator = regex | quoted | call | word
//! regex     = "/" ... "/"
//! quoted    = '"' ... '"' | "'" ... "'"
//! call      = name "(" [ argument { "," argument } [ "," ] ] ")"
//! argument  = option "=" word | [ label ":" ] generator
//! word      = a name, a number, a range or a `<column>`
//! ```
//!
//! A colon is also part of a time, so only some functions take labels. The arguments of `one_of`
//! are not generators but words, which are taken as they are typed.

use crate::plan::split_at_commas;
use crate::sample::kinds::{self, Takes};

pub(in crate::sample) const MAX_DEPTH: usize = 16;
/// A `/` inside a regular expression may look like its end. This many such places are tried.
const MAX_REGEX_ENDS: usize = 32;

#[derive(Debug, PartialEq)]
pub(in crate::sample) struct Node<'a> {
    /// This is all of the generator, as it was typed.
    pub text: &'a str,
    pub syntax: Syntax<'a>,
}

#[derive(Debug, PartialEq)]
pub(in crate::sample) enum Syntax<'a> {
    Word,
    Quoted(&'a str),
    Regex(&'a str),
    Call(Call<'a>),
}

#[derive(Debug, PartialEq)]
pub(in crate::sample) struct Call<'a> {
    pub name: &'a str,
    pub arguments: Vec<Argument<'a>>,
    /// Each option has its name and its value, as in `len=1..=5`.
    pub options: Vec<(&'a str, &'a str)>,
}

#[derive(Debug, PartialEq)]
pub(in crate::sample) struct Argument<'a> {
    pub label: Option<&'a str>,
    pub node: Node<'a>,
}

impl<'a> Call<'a> {
    pub fn option(&self, name: &str) -> Option<&'a str> {
        self.options.iter().find(|(known, _)| *known == name).map(|(_, value)| *value)
    }

    /// Returns whether the option `name` is `true`. It is off unless it is there.
    pub fn is_on(&self, name: &str) -> Result<bool, String> {
        let value = self.option(name).unwrap_or("false");
        value.parse().map_err(|_| format!("`{name}=` is `true` or `false`, not `{value}`"))
    }

    /// Returns its arguments, if it has exactly `N`.
    pub fn exactly<const N: usize>(&self) -> Result<[&Node<'a>; N], String> {
        let nodes: Vec<_> = self.arguments.iter().map(|argument| &argument.node).collect();
        nodes.try_into().map_err(|_| self.misused())
    }

    /// Returns its arguments, if it has any.
    pub fn some(&self) -> Result<&[Argument<'a>], String> {
        if self.arguments.is_empty() { Err(self.misused()) } else { Ok(&self.arguments) }
    }

    /// Returns its only argument, if that is a range, a name or a `<column>`.
    pub fn word(&self) -> Result<&'a str, String> {
        match self.exactly()? {
            [Node { text, syntax: Syntax::Word }] => Ok(text),
            _ => Err(self.misused()),
        }
    }

    pub fn misused(&self) -> String {
        format!("`{}` does not take these arguments", self.name)
    }
}

pub(super) fn parse(text: &str) -> Result<Node<'_>, String> {
    let text = text.trim();
    // A regular expression or a word list that is the whole text may have unbalanced brackets.
    if let Some(regex) = text.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
        return Ok(Node { text, syntax: Syntax::Regex(regex) });
    }
    if let Some((name, words)) = text.strip_suffix(')').and_then(|open| open.split_once('('))
        && takes(name.trim_end()) == Takes::Words
    {
        return Ok(Node { text, syntax: call_with_words(name.trim_end(), words) });
    }
    let mut parser = Parser { rest: text };
    let node = parser.generator(0)?;
    match parser.rest.trim() {
        "" => Ok(node),
        rest => Err(format!("`{rest}` is left over after `{}`", node.text)),
    }
}

fn takes(function: &str) -> Takes {
    kinds::function(function).map_or(Takes::Generators, |function| function.takes)
}

fn call_with_words<'a>(name: &'a str, words: &'a str) -> Syntax<'a> {
    let word = |text| Argument { label: None, node: Node { text, syntax: Syntax::Word } };
    let arguments = split_at_commas(words).map(str::trim).map(word).collect();
    Syntax::Call(Call { name, arguments, options: Vec::new() })
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        taken
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn generator(&mut self, depth: usize) -> Result<Node<'a>, String> {
        if depth > MAX_DEPTH {
            return Err(format!("generators may nest {MAX_DEPTH} deep"));
        }
        self.rest = self.rest.trim_start();
        let start = self.rest;
        let name_end = start.find(|c: char| !(c.is_alphanumeric() || c == '_'));
        let (name, after_name) = start.split_at(name_end.unwrap_or(start.len()));
        let syntax = match start.chars().next() {
            Some('/') => Syntax::Regex(self.regex()?),
            Some(quote @ ('"' | '\'')) => Syntax::Quoted(self.quoted(quote)?),
            _ if !name.is_empty() && after_name.trim_start().starts_with('(') => {
                self.rest = &after_name.trim_start()[1..];
                self.call(name, depth)?
            }
            _ => self.word().map(|_| Syntax::Word)?,
        };
        Ok(Node { text: start[..start.len() - self.rest.len()].trim_end(), syntax })
    }

    fn regex(&mut self) -> Result<&'a str, String> {
        let inside = &self.rest[1..];
        let ends_argument = |&end: &usize| {
            matches!(inside[end + 1..].trim_start().chars().next(), None | Some(',' | ')'))
        };
        let ends = inside.match_indices('/').map(|(end, _)| end).filter(ends_argument);
        let is_whole = |&end: &usize| regex_syntax::parse(&inside[..end]).is_ok();
        let end = ends.clone().take(MAX_REGEX_ENDS).find(is_whole).or_else(|| ends.clone().next());
        let end = end.ok_or_else(|| {
            format!("`{}` has no closing `/`; in a table, a bar is written `\\|`", self.rest)
        })?;
        Ok(&self.take(end + 2)[1..=end])
    }

    fn quoted(&mut self, quote: char) -> Result<&'a str, String> {
        let end = self.rest[1..].find(quote);
        let end = end.ok_or_else(|| format!("`{}` has no closing quote", self.rest))?;
        Ok(&self.take(end + 2)[1..=end])
    }

    /// Reads up to a comma or a parenthesis that is not inside a `<column>` or a type's name.
    fn word(&mut self) -> Result<&'a str, String> {
        let mut depth = 0_usize;
        let end = self.rest.find(|c| {
            match c {
                '<' => depth += 1,
                '>' => depth = depth.saturating_sub(1),
                _ => {}
            }
            depth == 0 && matches!(c, ',' | ')')
        });
        match self.take(end.unwrap_or(self.rest.len())).trim() {
            "" if self.rest.is_empty() => Err("a generator is missing at the end".into()),
            "" => Err(format!("a generator is missing before `{}`", self.rest)),
            word if depth > 0 => Err(format!("a `<` in `{word}` has no `>`")),
            word => Ok(word),
        }
    }

    /// Reads what follows the opening parenthesis.
    fn call(&mut self, name: &'a str, depth: usize) -> Result<Syntax<'a>, String> {
        let unclosed = || format!("`{name}(` has no closing `)`");
        let takes = takes(name);
        if takes == Takes::Words {
            let end = closing_parenthesis(self.rest).ok_or_else(unclosed)?;
            return Ok(call_with_words(name, &self.take(end + 1)[..end]));
        }
        let mut call = Call { name, arguments: Vec::new(), options: Vec::new() };
        while !self.eat(")") {
            if self.rest.is_empty() {
                return Err(unclosed());
            }
            match self.name_before('=') {
                Some(option) if call.option(option).is_some() => {
                    return Err(format!("`{name}` has `{option}` twice"));
                }
                Some(option) => call.options.push((option, self.word()?)),
                None => {
                    let label = (takes == Takes::Labelled).then(|| self.name_before(':')).flatten();
                    call.arguments.push(Argument { label, node: self.generator(depth + 1)? });
                }
            }
            if !self.eat(",") && !self.rest.starts_with(')') && !self.rest.is_empty() {
                return Err(format!("a comma is missing before `{}`", self.rest));
            }
        }
        Ok(Syntax::Call(call))
    }

    /// Takes a name and `mark`, if they come next. A label may stand in quotes.
    fn name_before(&mut self, mark: char) -> Option<&'a str> {
        self.rest = self.rest.trim_start();
        if let Some(quote @ ('"' | '\'')) = self.rest.chars().next().filter(|_| mark == ':') {
            let (name, rest) = self.rest[1..].split_once(quote)?;
            self.rest = rest.trim_start().strip_prefix(mark)?;
            return Some(name);
        }
        let end = self.rest.find([mark, '(', ')', ',', '/', '"', '\'', '<', '.', ':'])?;
        let name = self.rest[..end].trim();
        let rest = self.rest[end..].strip_prefix(mark)?;
        // Two colons are part of a path, as in `u8::MAX`.
        if name.is_empty() || rest.starts_with(':') {
            return None;
        }
        self.rest = rest;
        Some(name)
    }
}

fn closing_parenthesis(text: &str) -> Option<usize> {
    let mut depth = 1;
    let mut is_quoted = false;
    text.find(|c| {
        match c {
            '"' => is_quoted = !is_quoted,
            '(' if !is_quoted => depth += 1,
            ')' if !is_quoted => depth -= 1,
            _ => {}
        }
        depth == 0
    })
}

/// Returns `name` if `word` is `<name>`.
pub(in crate::sample) fn placeholder(word: &str) -> Option<&str> {
    word.strip_prefix('<')?.strip_suffix('>').filter(|name| !name.contains('<'))
}
