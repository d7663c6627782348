//! A few seeds of each problem of the Shrinking Challenge. `benches/shrinking.rs` runs a hundred.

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
            ("length list", "[900]"),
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
        // A user's own strategy shrinks only as far as its tree goes.
        run("calculator").shows("Minimal counterexample");
        run("binheap").shows("Minimal counterexample");
    }
}
