//! The contenders, all with the same features and steps.

use crate::scratch::Crate;
use crate::workload::{self, ARGUMENTS, FILES, PARAMETERS, each_definition, feature};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

pub fn ours() -> Crate {
    let suite = |folder: &str, steps: &str| {
        format!(
            "fn main() -> std::process::ExitCode {{
                gherkin_trials::Suite::<i64>::new({folder:?}){steps}.run()
            }}"
        )
    };
    let steps = |body: &str| {
        each_definition(|_, keyword, start| {
            format!(".{keyword}(\"{start} {PARAMETERS}\", |w: &mut i64, {ARGUMENTS}| {body})")
        })
    };
    let property_steps = r#"
        .given("a balance of {int}", |w: &mut i64, n: i32| *w = n.into())
        .when("I add {int}", |w: &mut i64, n: i32| *w += i64::from(n))
        .then("it is not far below {int}", |w: &mut i64, n: i32| {
            assert!(*w - i64::from(n) > i64::MIN)
        })
        .when("I work on {int}", |w: &mut i64, n: i32| {
            *w = (0..1_000_000).fold(n.into(), |sum: i64, i| std::hint::black_box(sum ^ i));
        })"#;
    let plain = r#"
        use gherkin_trials::proptest::prelude::*;
        fn main() {
            let cases = std::env::args().nth(1).unwrap().parse().unwrap();
            let config = ProptestConfig { cases, failure_persistence: None, ..Default::default() };
            proptest!(config, |(a: i32, b: i32, c: i32)| {
                let balance = std::hint::black_box(i64::from(a) + i64::from(b));
                prop_assert!(balance - i64::from(c) > i64::MIN);
            });
        }"#;
    let made = Crate::new(
        "ours",
        &format!("gherkin-trials = {{ path = {CHECKOUT:?} }}"),
        &[
            (
                "minimal",
                false,
                suite("minimal", r#".given("{int} item", |w: &mut i64, n: i64| *w += n)"#),
            ),
            ("suite", false, suite("features", &steps("*w += n"))),
            ("printing", false, suite("features", &steps(r#"println!("{w} and {n}")"#))),
            ("property", false, suite("property", property_steps)),
            ("plain", false, plain.into()),
        ],
    );
    made.write_features("features", FILES, feature);
    made.write_features("large", 10 * FILES, feature);
    let outline = |title: &str, tag: &str, steps: &str, header: &str| {
        format!("@property({tag})\nScenario Outline: {title}\n{steps}\nExamples:\n{header}\n")
    };
    let light = "Given a balance of <a>\nWhen I add <b>\nThen it is not far below <c>";
    let outlines = [
        outline("light", "", light, "| a | b | c |"),
        outline("one worker", "workers=1", "When I work on <a>", "| a |"),
        outline("two workers", "workers=2", "When I work on <a>", "| a |"),
    ];
    made.write("property/p.feature", &format!("Feature: P\n{}", outlines.concat()));
    made
}

pub fn cucumber() -> Crate {
    with_cucumbers_api("of-cucumber", r#""0.23""#)
}

pub fn drop_in() -> Crate {
    let path = format!("{CHECKOUT}/crates/cucumber");
    with_cucumbers_api(
        "drop-in",
        &format!(r#"{{ package = "gherkin-trials-cucumber", path = {path:?} }}"#),
    )
}

/// The two differ in their line for `cucumber` alone.
fn with_cucumbers_api(name: &str, cucumber: &str) -> Crate {
    let steps = each_definition(|index, keyword, start| {
        format!(
            r#"#[{keyword}(expr = "{start} {PARAMETERS}")]
               fn s{index}(w: &mut W, {ARGUMENTS}) {{ w.0 += n }}"#
        )
    });
    let one = r#"#[given(expr = "{int} item")] fn s(w: &mut W, n: i64) { w.0 += n }"#;
    let targets = [
        ("minimal", false, workload::cucumber_suite("minimal", one)),
        ("suite", false, workload::cucumber_suite("features", &steps)),
        ("regex", false, workload::regex_suite(0)),
        ("wait", false, workload::WAITING_SUITE.into()),
    ];
    let dependencies = format!(
        r#"cucumber = {cucumber}
           futures = "0.3"
           [dependencies]
           tokio = {{ version = "1", optional = true, features = ["rt-multi-thread", "time"] }}"#
    );
    let made = Crate::new(name, &dependencies, &targets);
    made.write_features("features", FILES, feature);
    made.write_features("regex", 30, workload::regex_feature);
    made.write_features("wait", 16, workload::waiting_feature);
    made
}

pub fn rstest_bdd() -> Crate {
    let steps = each_definition(|index, keyword, start| {
        format!(
            "#[{keyword}(\"{start} {{n:i64}} items named {{a}} in {{b}}\")] \
             fn s{index}(n: i64, a: String, b: String) {{ std::hint::black_box((n, a, b)); }}"
        )
    });
    let source = format!("use rstest_bdd_macros::*;\n{steps}\nscenarios!(\"features\");");
    let dependencies = "rstest = \"0.26\"\nrstest-bdd = \"0.6\"\nrstest-bdd-macros = \"0.6\"";
    let made = Crate::new("of-rstest-bdd", dependencies, &[("suite", true, source)]);
    made.write_features("features", FILES, feature);
    made
}

pub fn floor() -> Crate {
    let source = r#"
        use libtest_mimic::*;
        fn main() {
            let name = |n| format!("f{}::Case {} works", n / 10, n % 10);
            let trials = (0..2000).map(|n| Trial::test(name(n), || Ok(())));
            run(&Arguments::from_args(), trials.collect()).exit();
        }"#;
    Crate::new("floor", "libtest-mimic = \"0.8\"", &[("suite", false, source.into())])
}
