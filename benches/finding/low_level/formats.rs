//! Bugs of code that reads binary formats. Each function is true where its property holds.

/// The header is read without a check that the file is long enough.
pub fn short_header(data: &[u8]) -> bool {
    data.strip_prefix(b"\x89PNG\r\n\x1a\n").is_none_or(|rest| rest.len() >= 8)
}

/// One flag after the signature is mishandled.
pub fn flag_after_magic(data: &[u8]) -> bool {
    !matches!(data, [0x1f, 0x8b, flags, ..] if flags & 0x80 != 0)
}

/// The signature is compared as a number, and a count of zero after it divides.
pub fn zero_after_magic(data: &[u8]) -> bool {
    let Some((magic, rest)) = data.split_first_chunk() else { return true };
    u32::from_be_bytes(*magic) != 0xcafe_babe || rest.first() != Some(&0)
}

/// A frame needs its two markers to be looked at at all.
pub fn both_markers(data: &[u8]) -> bool {
    !(data.starts_with(b"\xff\xd8") && data.ends_with(b"\xff\xd9"))
}

/// A varint of too many bytes shifts too far.
pub fn long_varint(data: &[u8]) -> bool {
    data.iter().take_while(|byte| **byte & 0x80 != 0).count() < 10
}

/// The length after a tag is added to an offset in 16 bits.
pub fn greatest_length(data: &[u8]) -> bool {
    let Some([high, low, ..]) = data.strip_prefix(b"TLV") else { return true };
    u16::from_be_bytes([*high, *low]).checked_add(5).is_some()
}

/// A decoder takes an encoded surrogate.
pub fn surrogate(data: &[u8]) -> bool {
    let Err(error) = str::from_utf8(data) else { return true };
    let rest = &data[error.valid_up_to()..];
    !(rest.len() > 2 && rest[0] & 0x0f == 13 && rest[0] >> 4 == 14 && rest[1] >> 5 == 5)
}

/// Text that is whole but for its last character is read past its end.
pub fn cut_character(data: &[u8]) -> bool {
    str::from_utf8(data).err().is_none_or(|it| it.error_len().is_some() || it.valid_up_to() < 8)
}

/// Text in UTF-16 is taken to have an even length.
pub fn odd_utf16(data: &[u8]) -> bool {
    !data.starts_with(&[0xfe, 0xff]) || data.len().is_multiple_of(2)
}

/// A request with a header of no name is not refused.
pub fn request(data: &[u8]) -> bool {
    !(data.starts_with(b"GET ") && data.windows(4).any(|it| it == b"\r\n\r\n"))
}

/// An escape byte before an end byte is unescaped twice.
pub fn two_control_bytes(data: &[u8]) -> bool {
    const ESCAPE: u8 = 0xdb;
    const END: u8 = 0xc0;
    !data.windows(2).any(|pair| pair[0] == ESCAPE && pair[1] == END)
}

/// A version after the signature has a reader that was never finished.
pub fn version_after_magic(data: &[u8]) -> bool {
    !(data.starts_with(b"\x7fELF") && data.len() > 8 && data[4] == 2)
}
