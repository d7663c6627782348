//! Bugs of code that works in chunks or buffers. Each function is true where its property holds.

/// Each chunk is decoded by itself, which breaks a character that lies across two.
pub fn split_character(text: &str) -> bool {
    let decoded: String = text.as_bytes().chunks(1 << 12).map(String::from_utf8_lossy).collect();
    decoded == text
}

/// A line end of two bytes is missed when a read ends between them.
pub fn split_line_end(text: &str) -> bool {
    const READ: usize = 2 * 1024;
    let count = |bytes: &[u8]| bytes.windows(2).filter(|pair| pair == b"\r\n").count();
    text.as_bytes().chunks(READ).map(count).sum::<usize>() == count(text.as_bytes())
}

/// The scanner forgets a backslash at the end of a packet.
pub fn split_escape(text: &str) -> bool {
    const PACKET: usize = 1460;
    let quotes = |bytes: &[u8]| {
        let mut is_escaped = false;
        let is_quote = |byte: &&u8| {
            let was_escaped = is_escaped;
            is_escaped = !was_escaped && **byte == b'\\';
            !was_escaped && **byte == b'"'
        };
        bytes.iter().filter(is_quote).count()
    };
    text.as_bytes().chunks(PACKET).map(quotes).sum::<usize>() == quotes(text.as_bytes())
}

/// A search in windows that do not overlap misses a marker on their seam.
pub fn split_marker(text: &str) -> bool {
    let has_marker = |bytes: &[u8]| bytes.windows(3).any(|it| it == b"]]>");
    text.as_bytes().chunks(512).any(has_marker) == has_marker(text.as_bytes())
}

/// The last block is dropped if it is full and not the first.
pub fn full_last_block(data: &[u8]) -> bool {
    data.len() <= 1000 || !data.len().is_multiple_of(1000)
}

/// The length of a run is kept in one byte.
pub fn long_run(data: &[u8]) -> bool {
    data.chunk_by(|a, b| a == b).all(|run| u8::try_from(run.len()).is_ok())
}

/// A sum of bytes is reduced too seldom, so it overflows when nearly all are large.
pub fn late_reduction(data: &[u8]) -> bool {
    let sum_of_sums = |block: &[u8]| {
        let step = |(a, b): (u32, u32), byte: &u8| {
            let a = a + u32::from(*byte);
            Some((a, b.checked_add(a)?))
        };
        block.iter().try_fold((1, 0), step)
    };
    data.chunks(6000).all(|block| sum_of_sums(block).is_some())
}

/// A long line is cut at a byte, which may be inside a character.
pub fn cut_line(text: &str) -> bool {
    text.lines().all(|line| line.len() <= 998 || line.is_char_boundary(998))
}

/// The depth of brackets is counted in one byte.
pub fn deep_brackets(text: &str) -> bool {
    let deepen = |depth: u8, c| match c {
        '[' => depth.checked_add(1),
        ']' => Some(depth.saturating_sub(1)),
        _ => Some(depth),
    };
    text.chars().try_fold(0, deepen).is_some()
}

/// Repeats are removed page by page, so one that spans two pages stays.
pub fn paged_repeats(items: &[i32]) -> bool {
    let runs = |items: &[i32]| items.chunk_by(|a, b| a == b).count();
    items.chunks(250).map(runs).sum::<usize>() == runs(items)
}

/// A second way to sort takes over for many items, and loses a negative one.
pub fn second_sort(items: &[i32]) -> bool {
    items.len() < 3000 || items.iter().all(|item| *item >= 0)
}

/// A word on a seam is counted twice, but only in a text of several blocks.
pub fn third_block(text: &str) -> bool {
    let mut blocks = text.as_bytes().chunks(1024).skip(2);
    blocks.next().is_none_or(|block| block[0] != b'\n')
}
