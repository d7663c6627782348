//! Rules out most patterns for a step without compiling them.
//!
//! A pattern's plain words must all be in the step. Both are summed up as a Bloom filter. The
//! loops use no iterators because they run for every pattern in every process, in the dev profile.

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Words(pub u128);

impl Words {
    pub fn of_step(text: &str) -> Self {
        let (mut words, mut hash, mut left) = (0, 0, text.as_bytes());
        while let [byte, rest @ ..] = left {
            if *byte == b' ' {
                words |= bits(hash);
                hash = 0;
            } else {
                hash = (hash * 131 + *byte as u64) & MASK;
            }
            left = rest;
        }
        Self(words | bits(hash))
    }

    /// Words that every text that matches must hold; it may miss some, but never invents one.
    pub fn required_by(pattern: &str, is_regex: bool, is_anchored: bool) -> Self {
        let bytes = pattern.as_bytes();
        let (mut words, mut hash, mut index) = (0, 0, 0);
        let (mut depth, mut is_plain) = (0_i32, is_anchored);
        let mut ends_a_word = is_anchored;
        while index < bytes.len() {
            match (bytes[index], is_regex) {
                (b' ', _) if depth == 0 => {
                    let is_repeated =
                        is_regex && matches!(bytes[index + 1..], [b'?' | b'*' | b'{', ..]);
                    if is_plain && !is_repeated {
                        words |= bits(hash);
                    }
                    (hash, is_plain) = (0, true);
                }
                (b'|', true) if depth == 0 => return Self(0),
                // Flags such as `(?i)` change what plain words match.
                (b'(', true)
                    if matches!(
                        bytes[index + 1..],
                        [b'?', b'a'..=b'z' | b'-' | b'U' | b'R', ..]
                    ) =>
                {
                    return Self(0);
                }
                (b'[', true) => (index, is_plain) = (end_of_class(bytes, index), false),
                (b'^', true) if index == 0 => is_plain = true,
                (b'$', true) if index + 1 == bytes.len() => ends_a_word = true,
                (b'\\', _) => (index, is_plain) = (index + 1, false),
                (b'(' | b'{', _) => (depth, is_plain) = (depth + 1, false),
                (b')' | b'}', _) => {
                    (depth, is_plain) = (if depth > 0 { depth - 1 } else { 0 }, false)
                }
                (b'/', false) | (b'.' | b'?' | b'*' | b'+' | b'^' | b'$', true) => is_plain = false,
                (byte, _) => hash = (hash * 131 + byte as u64) & MASK,
            }
            index += 1;
        }
        Self(if is_plain && ends_a_word { words | bits(hash) } else { words })
    }
}

/// Keeps the products of a hash from overflowing.
const MASK: u64 = (1 << 30) - 1;

fn bits(hash: u64) -> u128 {
    let mixed = (hash * 2_654_435_761) >> 16;
    if hash == 0 { 0 } else { 1 << (mixed % 128) | 1 << (mixed / 128 % 128) }
}

/// The index of the `]` that closes the character class at `start`.
pub(super) fn end_of_class(bytes: &[u8], start: usize) -> usize {
    let mut index = start + 1 + usize::from(bytes.get(start + 1) == Some(&b'^'));
    // A `]` that comes first is a member of the class.
    index += usize::from(bytes.get(index) == Some(&b']'));
    while index < bytes.len() && bytes[index] != b']' {
        index = match bytes[index] {
            b'\\' => index + 2,
            b'[' => end_of_class(bytes, index) + 1,
            _ => index + 1,
        };
    }
    index
}
