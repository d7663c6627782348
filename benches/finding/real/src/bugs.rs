//! One property for each bug, over bare types. The comment names the release that mended the bug.
//!
//! No property knows where its bug lies. Each states a rule of the crate's documentation, compares
//! with a plain model or with the mended release, or only asks for no panic.

use std::collections::BTreeSet;
use std::net::Ipv4Addr;

use rust_decimal::Decimal;
use rust_decimal::prelude::{FromPrimitive, ToPrimitive};

use crate::input::{Bug, bug};

/// Comparing two inputs takes quadratic time, so only this much of each is compared.
const MAX_COMPARED: usize = 100;

/// Each bug comes with an input that shows it, as JSON, so that none is only hearsay.
pub fn all() -> Vec<Bug> {
    vec![
        // bytesize 2.4.1: a size just below a unit was shown in that unit.
        bug("bytesize_unit", "[999999999999999]", |(bytes,): (u64,)| {
            let shown = bytesize::ByteSize(bytes).display().si().to_string();
            let unit = bytes.max(1).ilog(1000) as usize;
            let is_exact_as_float = bytes as f64 as u64 == bytes;
            let expected = [" B", " kB", " MB", " GB", " TB", " PB", " EB"][unit];
            assert!(shown.ends_with(expected) || !is_exact_as_float);
        }),
        // bytesize 2.8.0: fractions were parsed one byte short.
        bug("bytesize_fraction", "[201]", |(hundredths,): (u32,)| {
            let text = format!("{}.{:02} KB", hundredths / 100, hundredths % 100);
            assert_eq!(text.parse::<bytesize::ByteSize>().unwrap().0, 10 * u64::from(hundredths));
        }),
        // cobs 0.3.0: the encoded length was wrong for a multiple of 254 bytes.
        bug("cobs_full_block", &format!("[{:?}]", [1; 254]), |(data,): (Vec<u8>,)| {
            let length = cobs::encode(&data, &mut vec![0; 2 * data.len() + 2]);
            assert!(data.is_empty() || length <= cobs::max_encoding_length(data.len()));
        }),
        // diffy 0.2.1: a merge indexed with the wrong range.
        bug(
            "diffy_merge_panic",
            "[[3],[1,3,2],[3,2]]",
            |(base, ours, theirs): (Vec<u8>, Vec<u8>, Vec<u8>)| {
                diffy_0_2::merge(&lines(&base), &lines(&ours), &lines(&theirs)).ok();
            },
        ),
        // diffy 0.4.0: a merge left out conflicts.
        bug(
            "diffy_lost_conflict",
            "[[1],[],[1,0]]",
            |(base, ours, theirs): (Vec<u8>, Vec<u8>, Vec<u8>)| {
                let [base, ours, theirs] = [base, ours, theirs].map(|file| lines(&file));
                let mended = diffy_0_4::merge(&base, &ours, &theirs);
                assert_eq!(diffy_0_3::merge(&base, &ours, &theirs).is_ok(), mended.is_ok());
            },
        ),
        // diffy 0.5.0: the ranges of a hunk's header overflowed.
        bug("diffy_hunk_header", "[18446744073709551615,1]", |(old, new): (u64, u64)| {
            let hunk = |start| format!("@@ -{start},1 +{start},1 @@\n-a\n+b\n");
            diffy_0_4::Patch::from_str(&format!("--- a\n+++ b\n{}{}", hunk(old), hunk(new))).ok();
        }),
        // fixedbitset 0.5.8: a difference was miscounted when the left set was longer.
        bug("fixedbitset_difference", "[[200],[]]", |(left, right): (Vec<u8>, Vec<u8>)| {
            let set = |bits: Vec<u8>| bits.into_iter().map(usize::from).collect();
            let [left, right]: [fixedbitset::FixedBitSet; 2] = [set(left), set(right)];
            assert_eq!(left.difference_count(&right), left.difference(&right).count());
        }),
        // go-parse-duration, not mended: a unit that is not ASCII is sliced in the middle.
        bug("go_duration_unit", r#"["1µs"]"#, |(text,): (String,)| {
            // Nineteen digits after a point never return, which no tool could count.
            if text
                .split('.')
                .skip(1)
                .all(|it| it.bytes().take_while(u8::is_ascii_digit).count() < 19)
            {
                go_parse_duration::parse_duration(&text).ok();
            }
        }),
        // go-parse-duration, not mended: half of the durations that fit are refused.
        bug("go_duration_limit", "[4611686018427387905]", |(nanos,): (i64,)| {
            if nanos != i64::MIN {
                assert_eq!(go_parse_duration::parse_duration(&format!("{nanos}ns")), Ok(nanos));
            }
        }),
        // ipnet 2.12.1: subnets up to the last address but one took in the last.
        bug("ipnet_subnets", "[0,4294967294]", |(start, end): (u32, u32)| {
            let subnets = ipnet::Ipv4Subnets::new(start.into(), end.into(), 0);
            assert!(subnets.take(64).all(|net| net.broadcast() <= Ipv4Addr::from(end)));
        }),
        // ipnet 2.12.2: aggregating added the last address.
        bug("ipnet_aggregate", "[[4294967294]]", |(hosts,): (Vec<u32>,)| {
            let nets = hosts.iter().map(|host| Ipv4Addr::from(*host).into()).collect();
            let sizes =
                ipnet::Ipv4Net::aggregate(&nets).into_iter().map(|it| 1 << (32 - it.prefix_len()));
            assert_eq!(sizes.sum::<usize>(), BTreeSet::from_iter(hosts).len());
        }),
        // lfu_cache, not mended: a bounded cache does not count what `entry` adds.
        bug("lfu_cache_length", "[[[1,0]]]", |(operations,): (Vec<(u8, u8)>,)| {
            let mut cache = lfu_cache::LfuCache::with_capacity(1_000);
            for (operation, key) in operations {
                match operation % 4 {
                    0 => _ = cache.insert(key, ()),
                    1 => _ = cache.entry(key).or_insert(()),
                    2 => _ = cache.get(&key),
                    _ => _ = cache.remove(&key),
                }
                assert_eq!(cache.len(), cache.keys().count());
            }
        }),
        // range-set, not mended: the length of a range across zero overflows.
        bug("range_set_length", "[[[-1,0]]]", |(ranges,): (Vec<(i8, i8)>,)| {
            let ranges: Vec<_> = ranges.into_iter().map(|(start, end)| start..=end).collect();
            let mut set = range_set::RangeSet::<[std::ops::RangeInclusive<i8>; 1]>::new();
            ranges.iter().for_each(|range| drop(set.insert_range(range.clone())));
            assert_eq!(set.len(), BTreeSet::from_iter(ranges.into_iter().flatten()).len());
        }),
        // rangemap 0.1.9: ranges that touch and have one value were left apart.
        bug(
            "rangemap_coalescing",
            "[[[0,1,false],[1,2,true],[1,2,false]]]",
            |(inserts,): (Vec<(u8, u8, bool)>,)| {
                let mut map = rangemap_0_1::RangeMap::new();
                for (start, end, value) in inserts.into_iter().filter(|(start, end, _)| start < end)
                {
                    map.insert(start..end, value);
                    let mut neighbours = map.iter().zip(map.iter().skip(1));
                    assert!(neighbours.all(|(a, b)| a.0.end < b.0.start || a.1 != b.1));
                }
            },
        ),
        // rangemap 1.0.1: there was an empty gap between ranges that touch.
        bug(
            "rangemap_empty_gap",
            "[[[0,1,true],[1,2,false]]]",
            |(inserts,): (Vec<(u32, u32, bool)>,)| {
                let inserts = inserts.into_iter().filter(|(start, end, _)| start < end);
                let mut map = rangemap_1::RangeMap::new();
                inserts.for_each(|(start, end, value)| map.insert(start..end, value));
                assert!(map.gaps(&(0..u32::MAX)).all(|gap| !gap.is_empty()));
            },
        ),
        // rangemap 1.0.1 and 1.0.2: the gaps between inclusive ranges were wrong.
        bug(
            "rangemap_inclusive_gaps",
            "[[[0,0,true],[1,1,false]]]",
            |(inserts,): (Vec<(u8, u8, bool)>,)| {
                let inserts = inserts.into_iter().filter(|(start, end, _)| start <= end);
                let mut map = rangemap_1::RangeInclusiveMap::new();
                inserts.for_each(|(start, end, value)| map.insert(start..=end, value));
                assert!(map.gaps(&(0..=u8::MAX)).all(|gap| !gap.is_empty()));
            },
        ),
        // rust_decimal 1.23.0: the least `i64` did not come back.
        bug("decimal_to_i64", "[-9223372036854775808]", |(number,): (i64,)| {
            assert_eq!(Decimal::from(number).to_i64(), Some(number));
        }),
        // rust_decimal 1.36.0: the least `i128` overflowed.
        bug("decimal_from_i128", &format!("[{}]", i128::MIN), |(number,): (i128,)| {
            Decimal::from_i128(number);
        }),
        // rust_decimal 1.28.0: zero could be given a scale that no decimal may have.
        bug("decimal_rescale", "[0,29]", |(number, scale): (i64, u8)| {
            let mut decimal = Decimal::from(number);
            decimal.rescale(scale.into());
            assert!(decimal.scale() <= 28);
        }),
        // shlex 1.0.0: a backslash between single quotes escaped.
        bug("shlex_single_quotes", r#"["'\\\\'"]"#, |(line,): (String,)| {
            assert_eq!(shlex_0_1::split(&line), shlex_1::split(&line));
        }),
        // similar 2.2.1 and 2.4.0: LCS panicked when the common start and end overlapped.
        bug("similar_lcs", "[[1],[1]]", |(old, new): (Vec<u8>, Vec<u8>)| {
            let [old, new] =
                [old, new].map(|all| Vec::from_iter(all.into_iter().take(MAX_COMPARED)));
            similar_1::capture_diff_slices(similar_1::Algorithm::Lcs, &old, &new);
        }),
        // similar 3.1.0 and 3.1.1: compacting left operations at stale positions.
        bug("similar_positions", "[[0,1],[1,1]]", |(old, new): (Vec<u8>, Vec<u8>)| {
            let [old, new] =
                [old, new].map(|all| Vec::from_iter(all.into_iter().take(MAX_COMPARED)));
            let mut position = (0, 0);
            for it in similar_3::capture_diff_slices(similar_3::Algorithm::Myers, &old, &new) {
                assert_eq!((it.old_range().start, it.new_range().start), position);
                position = (it.old_range().end, it.new_range().end);
            }
        }),
        // strsim 0.4.1: distances counted bytes.
        bug("strsim_multibyte", r#"["é",""]"#, |(a, b): (String, String)| {
            let [a, b] = [a, b].map(|text| String::from_iter(text.chars().take(MAX_COMPARED)));
            assert_eq!(strsim_0_4::levenshtein(&a, &b), strsim_0_11::levenshtein(&a, &b));
        }),
        // strsim 0.5.1: Jaro panicked on two texts of one character.
        bug("strsim_jaro_panic", r#"["a","b"]"#, |(a, b): (String, String)| {
            let [a, b] = [a, b].map(|text| String::from_iter(text.chars().take(MAX_COMPARED)));
            strsim_0_5::jaro(&a, &b);
        }),
        // strsim 0.6.0: Damerau-Levenshtein never edited between two swapped characters.
        bug("strsim_damerau", r#"["ca","abc"]"#, |(a, b): (String, String)| {
            let [a, b] = [a, b].map(|text| String::from_iter(text.chars().take(MAX_COMPARED)));
            let mended = strsim_0_11::damerau_levenshtein(&a, &b);
            assert_eq!(strsim_0_5::damerau_levenshtein(&a, &b), mended);
        }),
        // strsim 0.9.3: two equal texts of one character were wholly unlike.
        bug("strsim_jaro_equal", r#"["a","a"]"#, |(a, b): (String, String)| {
            let [a, b] = [a, b].map(|text| String::from_iter(text.chars().take(MAX_COMPARED)));
            assert!(a != b || strsim_0_9::jaro(&a, &b) == 1.0);
        }),
        // strsim 0.11.0: Jaro miscounted transpositions.
        bug("strsim_transpositions", r#"["aaaabca","aaaaacb"]"#, |(a, b): (String, String)| {
            let [a, b] = [a, b].map(|text| String::from_iter(text.chars().take(MAX_COMPARED)));
            assert!((strsim_0_10::jaro(&a, &b) - strsim_0_11::jaro(&a, &b)).abs() < 1e-9);
        }),
        // textwrap 0.13.3: indenting added a line end.
        bug("textwrap_indent", r#"["a"]"#, |(text,): (String,)| {
            let count = |text: &str| text.matches('\n').count();
            assert_eq!(count(&textwrap_0_13::indent(&text, "> ")), count(&text));
        }),
        // textwrap 0.14.1: finding words sliced a character after an escape sequence.
        bug("textwrap_words", r#"["\u001ba¡",0]"#, |(text, width): (String, u8)| {
            textwrap_0_14::wrap(&text, usize::from(width));
        }),
        // textwrap 0.15.0: the best fit overflowed for a very long line.
        bug("textwrap_width", r#"["a b",100000]"#, |(text, width): (String, u64)| {
            let ascii: String = text.chars().filter(|c| c.is_ascii() && *c != '\x1b').collect();
            textwrap_0_14::wrap(&ascii, width as usize);
        }),
    ]
}

/// Returns a file with one line for each byte.
fn lines(bytes: &[u8]) -> String {
    bytes.iter().take(MAX_COMPARED).map(|byte| format!("{byte}\n")).collect()
}
