//! Reads Rust source as tokens, and a literal as its value, with the compiler's own lexer.

use rustc_lexer::unescape::{self, MixedUnit, Mode};
use rustc_lexer::{LiteralKind, TokenKind};

use super::Literal;

/// A longer literal is a message or a document, and no value that the code compares.
const MAX_BYTES_OF_A_LITERAL: usize = 64;

pub(super) struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub line: usize,
}

/// Returns the tokens of `source`, without its blanks and comments.
pub(super) fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = source;
    let mut line = 1;
    for rustc_lexer::Token { kind, len } in rustc_lexer::tokenize(source) {
        let text;
        (text, rest) = rest.split_at(len as usize);
        match kind {
            TokenKind::Whitespace
            | TokenKind::LineComment { .. }
            | TokenKind::BlockComment { .. } => {}
            _ => tokens.push(Token { kind, text, line }),
        }
        line += text.bytes().filter(|byte| *byte == b'\n').count();
    }
    tokens
}

impl Token<'_> {
    /// Returns its value, if it is a literal.
    pub fn literal(&self) -> Option<Literal> {
        let TokenKind::Literal { kind, suffix_start } = self.kind else { return None };
        let text = self.text.get(..suffix_start as usize)?;
        let inside = |quote: char| Some(text.split_once(quote)?.1.rsplit_once(quote)?.0);
        let bytes = match kind {
            LiteralKind::Int { base, .. } => {
                let digits = if base as u32 == 10 { text } else { &text[2..] };
                let int = i128::from_str_radix(&digits.replace('_', ""), base as u32);
                return int.ok().map(Literal::Int);
            }
            LiteralKind::Float { .. } => {
                return Some(Literal::of_text(&text.replace('_', ""))).filter(Literal::is_number);
            }
            LiteralKind::RawStr { .. }
            | LiteralKind::RawByteStr { .. }
            | LiteralKind::RawCStr { .. } => inside('"')?.into(),
            LiteralKind::Char { .. } => {
                String::from(unescape::unescape_char(inside('\'')?).ok()?).into()
            }
            LiteralKind::Byte { .. } => vec![unescape::unescape_byte(inside('\'')?).ok()?],
            LiteralKind::Str { .. } => {
                unescaped(inside('"')?, Mode::Str).into_iter().collect::<String>().into()
            }
            LiteralKind::ByteStr { .. } => unescaped(inside('"')?, Mode::ByteStr)
                .into_iter()
                .map(unescape::byte_from_char)
                .collect(),
            LiteralKind::CStr { .. } => unescaped_c_string(inside('"')?),
        };
        (bytes.len() <= MAX_BYTES_OF_A_LITERAL).then(|| Literal::of_bytes(bytes))
    }
}

fn unescaped(inside: &str, mode: Mode) -> Vec<char> {
    let mut chars = Vec::new();
    unescape::unescape_unicode(inside, mode, &mut |_, c| chars.extend(c));
    chars
}

/// A C string may hold both characters and bytes that are none.
fn unescaped_c_string(inside: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    unescape::unescape_mixed(inside, Mode::CStr, &mut |_, unit| match unit {
        Ok(MixedUnit::Char(c)) => bytes.extend(String::from(c).bytes()),
        Ok(MixedUnit::HighByte(byte)) => bytes.push(byte),
        Err(_) => {}
    });
    bytes
}

#[test]
fn every_kind_of_literal_has_the_value_that_the_compiler_gives_it() {
    macro_rules! assert_read {
        ($($literal:literal as $bytes:expr,)*) => {
            let read: Vec<_> = tokens(stringify!($($literal)*)).iter().map(Token::literal).collect();
            assert_eq!(read, [$(Some(Literal::of_bytes($bytes(&$literal)))),*]);
        };
    }
    let of_c = |text: &&std::ffi::CStr| text.to_bytes().to_vec();
    let of_text = |text: &dyn ToString| text.to_string().into_bytes();
    let of_bytes = |bytes: &dyn AsRef<[u8]>| bytes.as_ref().to_vec();
    assert_read! {
        b"\x89PNG\r\n" as of_bytes,
        b'\xff' as |byte: &u8| vec![*byte],
        cr"C:\" as of_c,
        c"\xfe\u{e9}" as of_c,
        br#"a"\n"# as of_bytes,
        "\u{1f600}\t" as of_text,
        '\'' as of_text,
    }
}
