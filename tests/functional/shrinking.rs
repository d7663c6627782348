//! A few seeds of each problem of the Shrinking Challenge. `benches/shrinking.rs` runs a hundred.

use crate::business_data::generated;
use crate::support::{Package, cells};

#[test]
fn the_challenge_shrinks_to_its_minima() {
    let challenge = include_str!("../../fixtures/shrinking/challenge.feature");
    let package =
        Package::empty().file("features/x.feature", challenge).env("SPECIMEN", "shrinking");
    for seed in ["1", "2", "3"] {
        let run = |problem: &str| {
            package.run(&["--exact", &format!("x::{problem} [property]"), "--seed", seed]).fails()
        };
        for (problem, minimum) in [
            ("reverse", "[0,1]"),
            ("distinct", "[0,1,-1]"),
            ("union", "[[0,1,-1,2,-2]]"),
            ("nested", "[[0,0,0,0,0,0,0,0,0,0,0]]"),
            ("length list", "1 | [900]"),
            ("coupling", "[1,0]"),
            ("deletion", "[0,0] | 0"),
            ("difference 0", "10 | 10"),
            ("difference small", "10 | 6"),
            ("difference 1", "10 | 9"),
        ] {
            assert_eq!(run(problem).minimal(), cells(minimum), "{problem}, seed {seed}");
        }
        let bound5 = run("bound5");
        let mut lists = bound5.minimal();
        lists.sort_unstable();
        assert_eq!(lists, ["[-1]", "[-32768]", "[]", "[]", "[]"]);
        let numbers =
            |problem| run(problem).minimal()[0].replace(|c: char| !c.is_ascii_digit(), "");
        assert!(matches!(&*numbers("calculator"), "000" | "001"), "seed {seed}");
        assert!(matches!(&*numbers("binheap"), "0001" | "0010" | "0100"), "seed {seed}");
    }
}

#[test]
fn a_failure_keeps_to_its_assertion_and_the_report_names_the_others() {
    let package = generated(
        "@property(replay=false)",
        "* <n> trips either of two assertions",
        "n: 0..=999999",
    );
    let runs = (0..10).map(|seed| package.run(&[&format!("--seed={seed}")]).fails());
    let large: Vec<_> = runs.filter(|ran| ran.minimal() != ["0"]).collect();
    assert!(large.len() > 3);
    for ran in large {
        assert_eq!(ran.minimal(), ["500000"]);
        ran.shows("Shrinking met another failure, with n=0:\n      too small (at tests/specimen");
    }
}

#[test]
fn long_values_and_related_numbers_reach_their_minima() {
    let total = format!("[{}]", ["1000"; 50].join(","));
    let seam = format!("{}¡", "a".repeat(1023));
    for (steps, header, minimum) in [
        ("* <a> sums to under 50000", "a: list(0..=1000, len=0..=200)", &[&*total][..]),
        ("* \"<a>\" can be cut every 1024 bytes", "a: text(len=0..)", &[&seam]),
        ("* <a> has few digits, or not <b>", "a: u64 | b: 0..=19", &["1000000000", "10"]),
    ] {
        let package = generated("@property(replay=false, samples=1000)", steps, header);
        for seed in 0..3 {
            let ran = package.run(&[&format!("--seed={seed}")]).fails().shows("Minimal counter");
            assert_eq!(ran.minimal(), minimum, "`{header}` with seed {seed}");
        }
    }
}
