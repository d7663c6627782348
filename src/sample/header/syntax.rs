//! The grammar of a generator. It knows no names but those that change how to read on.
//!
//! ```text
//! generator = regex | quoted | call | word
//! regex     = "/" ... "/"
//! quoted    = '"' ... '"' | "'" ... "'"
//! call      = name "(" [ argument { "," argument } [ "," ] ] ")"
//! argument  = [ "len" "=" | field ":" ] generator        fields only in `rows`
//! word      = a name, a number, a range or a `<column>`
//! ```
//!
//! The arguments of `one_of` are not generators but words, taken as they are typed.

use crate::plan::split_at_commas;

const MAX_DEPTH: usize = 16;
/// A `/` inside a regular expression may look like its end; this many are tried.
const MOST_REGEX_ENDS: usize = 32;

#[derive(Debug, PartialEq)]
pub(super) struct Node<'a> {
    /// All of it, as typed.
    pub text: &'a str,
    pub kind: Kind<'a>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Kind<'a> {
    Word,
    Quoted(&'a str),
    Regex(&'a str),
    OneOf(Vec<&'a str>),
    Call { name: &'a str, arguments: Vec<Argument<'a>>, len: Option<&'a str> },
}

#[derive(Debug, PartialEq)]
pub(super) struct Argument<'a> {
    pub field: Option<&'a str>,
    pub node: Node<'a>,
}

pub(super) fn parse(text: &str) -> Result<Node<'_>, String> {
    let text = text.trim();
    // On its own, a regular expression or a `one_of` needs no balance inside it.
    if let Some(regex) = text.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
        return Ok(Node { text, kind: Kind::Regex(regex) });
    }
    let words = text.strip_prefix("one_of").and_then(|rest| rest.trim_start().strip_prefix('('));
    if let Some(words) = words.and_then(|words| words.strip_suffix(')')) {
        return Ok(Node { text, kind: one_of(words) });
    }
    let mut parser = Parser { rest: text };
    let node = parser.generator(0)?;
    match parser.rest.trim() {
        "" => Ok(node),
        rest => Err(format!("`{rest}` is left over after `{}`", node.text)),
    }
}

fn one_of(words: &str) -> Kind<'_> {
    Kind::OneOf(split_at_commas(words).map(str::trim).collect())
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
        let kind = match start.chars().next() {
            Some('/') => Kind::Regex(self.regex()?),
            Some(quote @ ('"' | '\'')) => Kind::Quoted(self.quoted(quote)?),
            _ if !name.is_empty() && after_name.trim_start().starts_with('(') => {
                self.rest = &after_name.trim_start()[1..];
                self.call(name, depth)?
            }
            _ => self.word().map(|_| Kind::Word)?,
        };
        Ok(Node { text: start[..start.len() - self.rest.len()].trim_end(), kind })
    }

    fn regex(&mut self) -> Result<&'a str, String> {
        let inside = &self.rest[1..];
        let ends_argument = |&end: &usize| {
            matches!(inside[end + 1..].trim_start().chars().next(), None | Some(',' | ')'))
        };
        let ends = inside.match_indices('/').map(|(end, _)| end).filter(ends_argument);
        let is_whole = |&end: &usize| regex_syntax::parse(&inside[..end]).is_ok();
        let end = ends.clone().take(MOST_REGEX_ENDS).find(is_whole).or_else(|| ends.clone().next());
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

    /// Up to a comma or a parenthesis that is not inside a `<column>` or a type's name.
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

    fn call(&mut self, name: &'a str, depth: usize) -> Result<Kind<'a>, String> {
        let unclosed = || format!("`{name}(` has no closing `)`");
        if name == "one_of" {
            let end = closing_parenthesis(self.rest).ok_or_else(unclosed)?;
            return Ok(one_of(&self.take(end + 1)[..end]));
        }
        let (mut arguments, mut len) = (Vec::new(), None);
        while !self.eat(")") {
            if self.rest.is_empty() {
                return Err(unclosed());
            }
            match self.label('=') {
                Some("len") if len.is_some() => return Err(format!("`{name}` has `len` twice")),
                Some("len") => len = Some(self.word()?),
                Some(label) => return Err(format!("`{label}=` is not `len=MIN..=MAX`")),
                None => {
                    let field = if name == "rows" { self.label(':') } else { None };
                    arguments.push(Argument { field, node: self.generator(depth + 1)? });
                }
            }
            if !self.eat(",") && !self.rest.starts_with(')') && !self.rest.is_empty() {
                return Err(format!("a comma is missing before `{}`", self.rest));
            }
        }
        Ok(Kind::Call { name, arguments, len })
    }

    /// Takes a name and `mark`, if they come next.
    fn label(&mut self, mark: char) -> Option<&'a str> {
        let end = self.rest.find([mark, '(', ')', ',', '/', '"', '\'', '<', '.', ':'])?;
        let (label, rest) = (self.rest[..end].trim(), self.rest[end..].strip_prefix(mark)?);
        if label.is_empty() || rest.starts_with(':') {
            return None;
        }
        self.rest = rest;
        Some(label)
    }
}

fn closing_parenthesis(text: &str) -> Option<usize> {
    let (mut depth, mut is_quoted) = (1, false);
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
