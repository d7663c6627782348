//! The Shrinking Challenge on 100 seeds: gherkin-trials beside plain proptest.
//!
//! `cargo bench --bench shrinking`. Each side gets 1,000 samples and 1,000 shrink runs a seed.

#[path = "../tests/specimen/shrinking.rs"]
mod problems;

use std::env;
use std::process::{Command, ExitCode};

use gherkin_trials::proptest::collection::vec;
use gherkin_trials::proptest::prelude::*;
use gherkin_trials::proptest::test_runner::{Config, RngSeed, TestError, TestRunner};
use problems::*;
use serde_json::{Value, json};

const SEEDS: u64 = 100;
const ENOUGH: usize = 95;
const SMALLEST_FIVES: [[u64; 5]; 3] = [[0, 1, 1, 2, 2], [0, 1, 1, 2, 3], [0, 1, 2, 3, 4]];

fn main() -> ExitCode {
    if env::args().any(|argument| argument == "--seed") {
        return suite("fixtures/shrinking").run();
    }
    let ints = || vec(any::<i32>(), 0..100);
    let pair = || (1..=i32::MAX, 1..=i32::MAX);
    let of_length = (1..=100_usize).prop_flat_map(|length| (Just(length), vec(0..=1000, length)));
    let rows = [
        ("reverse", plain((ints(),), |(list,)| reverse(list))),
        ("distinct", plain((ints(),), |(list,)| distinct(list))),
        ("union", plain((vec(ints(), 0..100),), |(lists,)| union(lists))),
        ("nested", plain((vec(vec(Just(0), 0..100), 0..100),), |(lists,)| nested(lists))),
        ("length list", plain(of_length, |(_, list)| length_list(list))),
        ("coupling", plain((vec(0..=10_usize, 0..100),), |(list,)| coupling(list))),
        ("deletion", plain((ints(), 0..=10_usize), |(list, at)| deletion(list, *at))),
        ("difference 0", plain(pair(), |&(a, b)| difference(a, b, 0, 0))),
        ("difference small", plain(pair(), |&(a, b)| difference(a, b, 1, 4))),
        ("difference 1", plain(pair(), |&(a, b)| difference(a, b, 1, 1))),
        ("bound5", plain(vec(vec(any::<i16>(), 0..=10), 5), |lists| bound5(lists))),
        ("calculator", plain((expressions(),), |(expr,)| calculator(expr))),
        ("binheap", plain((heaps(),), |(heap,)| binheap(heap))),
    ];
    println!(
        "seeds of {SEEDS} that reach the minimum\n{:<18}{:>6}{:>10}{:>18}",
        "", "ours", "proptest", "our mean runs"
    );
    let mut solved = [0, 0];
    for (problem, theirs) in rows {
        let (found, runs): (Vec<_>, Vec<_>) =
            (0..SEEDS).filter_map(|seed| ours(problem, seed)).unzip();
        let mean_runs = runs.iter().sum::<usize>() / runs.len().max(1);
        let minimal =
            [found, theirs].map(|found| found.iter().filter(|it| is_minimal(problem, it)).count());
        println!("{problem:<18}{:>6}{:>10}{mean_runs:>18}", minimal[0], minimal[1]);
        solved = [0, 1].map(|side| solved[side] + usize::from(minimal[side] >= ENOUGH));
    }
    println!("{:<18}{:>6}{:>10}", "problems solved", solved[0], solved[1]);
    ExitCode::SUCCESS
}

fn expressions() -> impl Strategy<Value = Expr> {
    (-10..=10).prop_map(Expr::Int).prop_recursive(8, 64, 2, |inner| {
        (any::<bool>(), inner.clone(), inner).prop_map(
            |(divides, a, b)| if divides { Expr::Div } else { Expr::Add }(a.into(), b.into()),
        )
    })
}

fn heaps() -> impl Strategy<Value = Heap> {
    Just(None).prop_recursive(6, 40, 2, |inner| {
        (0..100_u64, inner.clone(), inner).prop_map(|(rise, a, b)| Some(Box::new(Node(rise, a, b))))
    })
}

/// The counterexample as a JSON list of its columns, and the runs that shrinking took.
fn ours(problem: &str, seed: u64) -> Option<(Value, usize)> {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args([
        "--exact",
        &format!("challenge::{problem} [property]"),
        "--seed",
        &seed.to_string(),
    ]);
    let report =
        String::from_utf8(command.env("RUST_BACKTRACE", "0").output().unwrap().stdout).unwrap();
    let row = report.lines().map(str::trim).rfind(|line| line.starts_with('|'))?;
    let cells = row.trim_matches('|').split('|').map(|cell| cell.parse::<Value>().unwrap());
    let heading = report.lines().skip_while(|line| !line.contains("Falsified")).nth(1)?;
    Some((cells.collect(), heading.split(' ').find_map(|word| word.parse().ok())?))
}

fn plain<S: Strategy<Value: serde::Serialize>>(
    strategy: S,
    holds: impl Fn(&S::Value) -> Option<bool>,
) -> Vec<Value> {
    let counterexample = |seed| {
        let mut runner = TestRunner::new(Config {
            cases: 1000,
            max_shrink_iters: 1000,
            max_global_rejects: 100_000,
            rng_seed: RngSeed::Fixed(seed),
            failure_persistence: None,
            ..Config::default()
        });
        let result = runner.run(&strategy, |value| match holds(&value) {
            Some(true) => Ok(()),
            Some(false) => Err(TestCaseError::fail("falsified")),
            None => Err(TestCaseError::reject("discarded")),
        });
        let Err(TestError::Fail(_, value)) = result else { return None };
        Some(json!(value))
    };
    (0..SEEDS).filter_map(counterexample).collect()
}

/// An equally small result in another order or sign counts.
fn is_minimal(problem: &str, found: &Value) -> bool {
    let text = match problem {
        "binheap" => json!(heap_of(serde_json::from_value(found[0].clone()).unwrap(), 0)),
        _ => found.clone(),
    };
    let text = text.to_string();
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok());
    let mut sizes: Vec<u64> = numbers.collect();
    sizes.sort_unstable();
    let is_one_list = found[0].as_array().is_some_and(|lists| lists.len() == 1);
    match problem {
        "reverse" | "coupling" => sizes == [0, 1],
        "distinct" => sizes == [0, 1, 1] || sizes == [0, 1, 2],
        // As in `distinct`, a run up from 0 on either side counts.
        "union" => is_one_list && SMALLEST_FIVES.iter().any(|five| sizes == five),
        "nested" => is_one_list && sizes == [0; 11],
        "length list" => sizes == [1, 900],
        "deletion" => sizes == [0, 0, 0],
        "difference 0" => sizes == [10, 10],
        "difference small" => sizes == [6, 10],
        "difference 1" => sizes == [9, 10],
        "bound5" => sizes == [1, 32768],
        // Five nodes have three leaves.
        "calculator" => sizes == [0, 0, 0] || sizes == [0, 0, 1],
        "binheap" => sizes == [0, 0, 0, 1],
        _ => unreachable!("{problem} has no known minimum"),
    }
}
