//! Tells the workspace's own code from the generic code of libraries, which is compiled with it.
//!
//! Without optimisation most instrumented code is the standard library's. A search that took all
//! of it for progress would spend its time on odd blanks and on the growth of vectors.

use std::collections::BTreeMap;
use std::fs::File;

use object::read::elf::ElfFile64;
use object::{NativeEndian, Object, ObjectSection, ObjectSymbol, ReadCache};

/// Functions start at multiples of this many bytes.
const GRAIN: u64 = if cfg!(target_arch = "x86_64") { 16 } else { 4 };

// Each of these names has its length in front, as it has in a mangled symbol.
const PLUMBING_CRATES: [&str; 7] =
    ["5alloc", "3std", "9hashbrown", "5serde", "10serde_core", "10serde_json", "14gherkin_trials"];
const PLUMBING_OF_CORE: [&str; 7] =
    ["3ptr", "3mem", "3fmt", "4hash", "5alloc", "9core_arch", "9ub_checks"];
const SAFETY_CHECK: &str = "18precondition_check";
const OPERATORS: [&str; 3] = ["9PartialEq", "10PartialOrd", "11RangeBounds"];

/// Whose a function is, which decides how much its edges and comparisons count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Code {
    /// The workspace defines it.
    Own,
    /// A library's `==`, `<` or `contains` of a range, which many callers share.
    Operator,
    /// Other code of a library that may decide what the workspace's code does, as `split` and `checked_sub` do.
    Library,
    /// Code that never counts: memory, collections, and the reading of a step's arguments.
    Plumbing,
}

/// A function whose address is known, which shows where the program lies in memory.
#[derive(Clone, Copy)]
pub struct Anchor {
    pub symbol: &'static str,
    pub address: usize,
}

#[derive(Default)]
pub struct CodeMap {
    start: usize,
    /// Whose each [`GRAIN`] of the program is, from the address `start` on.
    grains: Vec<Code>,
    /// The symbols of the functions that the workspace defines, by their offsets from `start`.
    own_symbols: BTreeMap<usize, String>,
}

impl CodeMap {
    /// Returns `None` if the program has no symbols.
    pub fn of_this_program(anchor: Anchor, own_crates: &[String]) -> Option<Self> {
        let own: Vec<_> = own_crates.iter().map(|name| format!("{}{name}", name.len())).collect();
        let file = ReadCache::new(File::open(std::env::current_exe().ok()?).ok()?);
        let program = ElfFile64::<NativeEndian, _>::parse(&file).ok()?;
        let text = program.section_by_name(".text")?;
        let mut grains = vec![Code::Own; text.size().div_ceil(GRAIN) as usize];
        let mut own_symbols = BTreeMap::new();
        for symbol in program.symbols().filter(|it| it.section_index() == Some(text.index())) {
            let offset = symbol.address().checked_sub(text.address())?;
            let covered =
                (offset / GRAIN) as usize..(offset + symbol.size()).div_ceil(GRAIN) as usize;
            let name = symbol.name().ok()?;
            grains.get_mut(covered)?.fill(Code::of(name, &own));
            if own.iter().any(|own| path_of(name).starts_with(own)) {
                own_symbols.insert(offset as usize, name.to_owned());
            }
        }
        let offset =
            program.symbol_by_name(anchor.symbol)?.address().checked_sub(text.address())?;
        Some(Self { start: anchor.address.checked_sub(offset as usize)?, grains, own_symbols })
    }

    /// Returns the path of the function that starts at `address`, if the workspace defines it.
    pub fn own_function_at(&self, address: usize) -> Option<String> {
        let symbol = self.own_symbols.get(&address.checked_sub(self.start)?)?;
        Some(format!("{:#}", rustc_demangle::demangle(symbol)))
    }

    pub fn at(&self, address: usize) -> Code {
        let grain = address.wrapping_sub(self.start) / GRAIN as usize;
        self.grains.get(grain).copied().unwrap_or(Code::Own)
    }
}

/// Returns a symbol from the name of its first crate on, which is the crate that defines it.
///
/// A crate is written `Cs<hash>_<length><name>`.
fn path_of(symbol: &str) -> &str {
    let path = symbol.split_once("Cs").and_then(|(_, rest)| rest.split_once('_'));
    path.map_or("", |(_, path)| path)
}

impl Code {
    fn of(symbol: &str, own_crates: &[String]) -> Self {
        let path = path_of(symbol);
        let starts_with_any =
            |path: &str, names: &[&str]| names.iter().any(|it| path.starts_with(it));
        let is_operator = OPERATORS.iter().any(|operator| path.contains(operator));
        match path.strip_prefix("4core") {
            _ if own_crates.iter().any(|name| path.starts_with(name)) => Self::Own,
            Some(path) if starts_with_any(path, &PLUMBING_OF_CORE) => Self::Plumbing,
            None if !starts_with_any(path, &PLUMBING_CRATES) => Self::Own,
            _ if is_operator => Self::Operator,
            Some(path) if !path.contains(SAFETY_CHECK) => Self::Library,
            _ => Self::Plumbing,
        }
    }
}

#[test]
fn generic_code_is_of_the_crate_that_defines_it() {
    for (symbol, code) in [
        ("_RINvCs25q_4shop5parseNtNtCsgEm_4core3net2IpEB2_", Code::Own),
        ("_RNvCs25q_9core_shop5parse", Code::Own),
        (
            "_RNvXs1r_NtCs7a_5alloc6stringNtB6_6StringINtNtCsgEm_4core3cmp9PartialEqeE2eq",
            Code::Operator,
        ),
        ("_RINvMNtCsgEm_4core3stre5splitcECs25q_4shop", Code::Library),
        ("_RINvNtCsgEm_4core3ptr13drop_in_placeNtCs25q_4shop4TillEBI_", Code::Plumbing),
        (
            "_RNvNvMs3_NtCsgEm_4core3numi13unchecked_neg18precondition_checkCs25q_4shop",
            Code::Plumbing,
        ),
        ("_RINvNtCs9z_10serde_json2de8from_strNtCs25q_4shop4TillEBH_", Code::Plumbing),
        ("a_function_of_c", Code::Own),
    ] {
        assert_eq!(Code::of(symbol, &[]), code, "{symbol}");
    }
    assert_eq!(Code::of("_RNvCs9z_5serde4read", &["5serde".into()]), Code::Own);
}
