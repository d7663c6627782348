//! Runs the solver, and each of its methods alone, on programs that are plain functions.

use gherkin_trials_coverage::{Comparison, ComparisonId, Trace};

use super::guess::Slope;
use super::model::Model;
use super::narrow::{bisect, match_bits, scan, share_remainder, solve_congruence};
use super::repair::repair;
use super::{Point, Setbacks, Solver, solve};
use crate::fuzz::tester::{Searching, Traced, Tracer};
use crate::sample::testing::space;
use crate::sample::{Rng, Sample, Space};

/// Returns the pairs of numbers that must all be equal, from the texts of a sample's columns.
type Equations = fn(&[String]) -> Vec<(u64, u64)>;

/// A program that checks its equations in order, and stops at the first that does not hold.
struct Program<'a> {
    space: &'a Space,
    equations: Equations,
    runs: u64,
    /// The texts of the last sample that satisfied them all.
    solution: Option<Vec<String>>,
}

impl<'a> Program<'a> {
    fn new(space: &'a Space, equations: Equations) -> Self {
        Self { space, equations, runs: 0, solution: None }
    }
}

impl Tracer for Program<'_> {
    fn trace(&mut self, sample: Sample) -> Searching<Traced> {
        self.runs += 1;
        let texts = texts(self.space, &sample);
        let mut trace = Trace::default();
        let holds =
            (self.equations)(&texts).into_iter().enumerate().all(|(site, (left, right))| {
                let id = ComparisonId::first_at(site);
                trace.add_numbers(Comparison {
                    id,
                    left,
                    right,
                    bits: 64,
                    is_constant: false,
                    is_own: true,
                });
                left == right
            });
        if holds {
            self.solution = Some(texts);
        }
        Ok(Traced { sample, trace: trace.into() })
    }

    fn runs(&self) -> u64 {
        self.runs
    }

    fn discoveries(&self) -> usize {
        0
    }
}

/// A test's space starts with a column of its own, which these programs do not read.
fn texts(space: &Space, sample: &Sample) -> Vec<String> {
    let columns = space.fields().iter().zip(sample.values()).skip(1);
    columns.map(|(field, value)| field.domain.text(value)).collect()
}

fn sample(space: &Space, texts: &[&str]) -> Sample {
    let columns = space.fields().iter().zip(["1"].iter().chain(texts));
    Sample::of(columns.map(|(field, text)| field.domain.read(text).unwrap()).collect())
}

fn number(texts: &[String], column: usize) -> u64 {
    texts[column].parse().unwrap()
}

/// Calls `method` at the last comparison of `start`, and returns the solution that it ran.
fn solved_by(
    start: &[&str],
    equations: Equations,
    method: impl FnOnce(&mut Solver, Point, &[(usize, Slope)]),
) -> Option<Vec<String>> {
    let space = space(&vec!["u32"; start.len()]).unwrap();
    let mut program = Program::new(&space, equations);
    let model = Model::measure(&space, &mut program, sample(&space, start), &mut Rng::new(1, 0));
    let model = model.ok().unwrap();
    let comparison = *model.base.trace.numbers.last().unwrap();
    let point = Point { run: model.base.clone(), comparison };
    let variables = model.variables_of(comparison.id);
    assert_eq!(program.solution, None, "measuring must not be what solves it");
    method(&mut Solver { model, tracer: &mut program }, point, &variables);
    program.solution
}

fn solved(headers: &[&str], start: &[&str], equations: Equations) -> Option<Vec<String>> {
    let space = space(headers).unwrap();
    let mut program = Program::new(&space, equations);
    let start = sample(&space, start);
    solve(&space, &mut program, start, &mut Setbacks::default(), &mut Rng::new(1, 0)).ok()?;
    program.solution
}

#[test]
fn a_line_is_solved_also_where_it_wraps_and_where_a_text_spells_its_variable() {
    let line: Equations = |it| vec![(3 * number(it, 0) + 7, 904_114)];
    assert_eq!(solved(&["u32"], &["5"], line).unwrap(), ["301369"]);
    const FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;
    let hash: Equations =
        |it| vec![(number(it, 0).wrapping_mul(FACTOR), FACTOR.wrapping_mul(123_456_789_012))];
    assert_eq!(solved(&["u64"], &["5"], hash).unwrap(), ["123456789012"]);
    let spelled: Equations = |it| {
        let port = it[0].strip_prefix("port").and_then(|digits| digits.parse::<u32>().ok());
        vec![(2 * u64::from(port.unwrap_or(0)), 16_160)]
    };
    assert_eq!(solved(&["text"], &["port7"], spelled).unwrap(), ["port8080"]);
}

#[test]
fn an_equation_without_a_solution_costs_a_bounded_number_of_runs() {
    let space = space(&["u32"]).unwrap();
    let mut program = Program::new(&space, |it| vec![(2 * number(it, 0), 1_001)]);
    let start = sample(&space, &["5"]);
    let ended = solve(&space, &mut program, start, &mut Setbacks::default(), &mut Rng::new(1, 0));
    assert!(ended.is_ok() && program.solution.is_none() && program.runs < 400, "{}", program.runs);
}

#[test]
fn bisection_solves_a_curve() {
    let square: Equations = |it| vec![(number(it, 0).pow(2), 54_321 * 54_321)];
    let solution = solved_by(&["2"], square, |solver, near, variables| {
        let far = solver.set(&near, variables[0].0, 1_000_000).ok().flatten().unwrap();
        bisect(solver, near, far, variables[0].0).ok();
    });
    assert_eq!(solution.unwrap(), ["54321"]);
}

#[test]
fn two_variables_share_a_gap_that_neither_can_close() {
    let coins: Equations = |it| vec![(700 * number(it, 0) + 500 * number(it, 1), 120_100)];
    let solution = solved_by(&["100", "100"], coins, |solver, point, variables| {
        share_remainder(solver, &point, variables[0], variables[1]).ok();
    });
    assert_eq!(solution.unwrap(), ["98", "103"]);
}

#[test]
fn a_congruence_is_solved_without_knowing_its_modulus() {
    let remainder: Equations = |it| vec![((31 * number(it, 0) + 5) % 65_521, 12_345)];
    let solution = solved_by(&["9"], remainder, |solver, point, variables| {
        solve_congruence(solver, &point, variables[0].0).ok();
    });
    assert_eq!((31 * number(&solution.unwrap(), 0) + 5) % 65_521, 12_345);
}

#[test]
fn matching_bits_sees_through_a_rotation() {
    let rotated: Equations =
        |it| vec![((number(it, 0) as u32).rotate_left(13).into(), 0xdead_beef)];
    let solution = solved_by(&["0"], rotated, |solver, point, variables| {
        match_bits(solver, &point, variables[0].0).ok();
    });
    assert_eq!(solution.unwrap(), [0xdead_beef_u32.rotate_right(13).to_string()]);
}

#[test]
fn a_variable_that_an_equation_holds_is_scanned_in_its_stride() {
    let held: Equations = |it| {
        let [a, b] = [number(it, 0), number(it, 1)];
        vec![(2 * a + 7 * b, 9_000), (a * a % 101, 1_070 * 1_070 % 101)]
    };
    let solution = solved_by(&["1000", "1000"], held, |solver, point, _| {
        let (&variable, &stride) = solver.model.strides.iter().max_by_key(|(_, it)| **it).unwrap();
        assert_eq!(stride, 7);
        scan(solver, &point, variable, stride).ok();
    });
    assert_eq!(solution.unwrap(), ["1070", "980"]);
}

#[test]
fn a_repair_restores_a_checksum_and_keeps_the_change() {
    let space = space(&["u32", "u32"]).unwrap();
    let checked: Equations = |it| vec![(number(it, 0) * 17 % 9_973, number(it, 1)), (0, 1)];
    let mut program = Program::new(&space, checked);
    let base = sample(&space, &["100", "1700"]);
    let model = Model::measure(&space, &mut program, base, &mut Rng::new(1, 0)).ok().unwrap();
    let changed = program.trace(sample(&space, &["5000", "1700"])).ok().unwrap();
    let repaired = repair(&model, &mut program, changed, None).ok().unwrap();
    assert_eq!(texts(&space, &repaired.sample), ["5000", "5216"]);
}

#[test]
fn a_comparison_behind_a_balance_is_solved_with_the_balance_kept() {
    let ledger: Equations =
        |it| vec![(number(it, 0) + number(it, 1), 500_000), (3 * number(it, 0), 370_371)];
    assert_eq!(solved(&["u32", "u32"], &["1000", "499000"], ledger).unwrap(), ["123457", "376543"]);
}
