//! Writes one crate for each contender, all with the same features and steps.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const FILES: usize = 200;
const NOUNS: &str = "clerk buyer seller driver owner guest admin agent vendor auditor baker porter \
                     tenant broker courier manager student teacher doctor farmer";
const VERBS: &str = "holds orders returns counts stores ships prices checks packs lists";

pub struct Crate(pub PathBuf);

impl Crate {
    fn new(name: &str, dependencies: &str, targets: &[(&str, bool, String)]) -> Self {
        let made = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers").join(name));
        let mut manifest = format!(
            "[package]\nname = \"{name}\"\nedition = \"2024\"\n[workspace]\n[dev-dependencies]\n{dependencies}\n"
        );
        for (target, has_harness, source) in targets {
            manifest += &format!("[[test]]\nname = \"{target}\"\nharness = {has_harness}\n");
            made.write(&format!("tests/{target}.rs"), source);
        }
        made.write("Cargo.toml", &manifest);
        made.write("src/lib.rs", "");
        made.write("minimal/a.feature", "Feature: A\n  Scenario: B\n    Given 1 item\n");
        made.write_features("features", FILES);
        assert!(made.cargo(&["fetch"]).output().unwrap().status.success());
        made
    }

    /// Leaves a file that is right as it is, so that cargo need not build again.
    pub fn write(&self, path: &str, text: &str) {
        let path = self.0.join(path);
        if fs::read_to_string(&path).ok().as_deref() != Some(text) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
    }

    fn write_features(&self, folder: &str, files: usize) {
        (0..files)
            .for_each(|file| self.write(&format!("{folder}/f{file}.feature"), &feature(file)));
    }

    /// Runs `program` here, without the variables that cargo set for the benchmark.
    fn command(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.0);
        for name in ["CARGO_MANIFEST_DIR", "CARGO_TARGET_DIR", "LD_LIBRARY_PATH"] {
            command.env_remove(name);
        }
        command
    }

    pub fn cargo(&self, arguments: &[&str]) -> Command {
        self.command(env!("CARGO"), arguments)
    }

    /// Builds a test target, and gives a function that makes commands of it.
    pub fn build(&self, target: &str, profile: &str) -> impl Fn(&[&str]) -> Command {
        let arguments =
            ["test", "--no-run", "--message-format=json", "--profile", profile, "--test", target];
        let built = self.cargo(&arguments).output().unwrap();
        let text = String::from_utf8(built.stdout).unwrap();
        assert!(built.status.success(), "{text}{}", String::from_utf8_lossy(&built.stderr));
        let mut messages = text.lines().map(|line| line.parse::<serde_json::Value>().unwrap());
        let binary = messages.find_map(|it| it["executable"].as_str().map(PathBuf::from)).unwrap();
        move |arguments| self.command(&binary, arguments)
    }
}

/// The keyword and the first words of each of the 200 definitions.
fn definitions() -> Vec<(&'static str, String)> {
    let starts = NOUNS
        .split(' ')
        .flat_map(|noun| VERBS.split(' ').map(move |verb| format!("the {noun} {verb}")));
    ["given", "given", "when", "then", "then"].into_iter().cycle().zip(starts).collect()
}

pub fn feature(file: usize) -> String {
    let definitions = definitions();
    let mut text = format!("Feature: Feature {file}\n");
    for scenario in 0..10 {
        text += &format!("\n  Scenario: Case {scenario} of file {file} works\n");
        for (step, keyword) in ["Given", "And", "When", "Then", "And"].iter().enumerate() {
            let (_, start) = &definitions[(file * 7 + scenario * 3 + step * 11) % 40 * 5 + step];
            text += &format!(
                "    {keyword} {start} {scenario} items named \"item {file}\" in bay{step}\n"
            );
        }
    }
    text
}

fn each_definition(write: impl Fn(usize, &str, &str) -> String) -> String {
    let definitions = definitions().into_iter().enumerate();
    definitions.map(|(index, (keyword, start))| write(index, keyword, &start) + "\n").collect()
}

const PARAMETERS: &str = "{int} items named {string} in {word}";
const ARGUMENTS: &str = "n: i64, _a: String, _b: String";

pub fn ours() -> Crate {
    let suite = |folder: &str, steps: &str| {
        format!(
            "fn main() -> std::process::ExitCode {{ gherkin_trials::Suite::<i64>::new({folder:?})\n{steps}.run() }}"
        )
    };
    let steps = each_definition(|_, keyword, start| {
        format!(".{keyword}(\"{start} {PARAMETERS}\", |w: &mut i64, {ARGUMENTS}| *w += n)")
    });
    let property_steps = r#"
        .given("a balance of {int}", |w: &mut i64, n: i32| *w = n.into())
        .when("I add {int}", |w: &mut i64, n: i32| *w += i64::from(n))
        .then("it is not far below {int}", |w: &mut i64, n: i32| assert!(*w - i64::from(n) > i64::MIN))
        .when("I work on {int}", |w: &mut i64, n: i32| {
            *w = (0..1_000_000).fold(n.into(), |sum: i64, i| std::hint::black_box(sum ^ i));
        })"#;
    let plain = r#"
        use gherkin_trials::proptest::prelude::*;
        fn main() {
            let cases = std::env::args().nth(1).unwrap().parse().unwrap();
            proptest!(ProptestConfig { cases, failure_persistence: None, ..Default::default() }, |(a: i32, b: i32, c: i32)| {
                let balance = std::hint::black_box(i64::from(a) + i64::from(b));
                prop_assert!(balance - i64::from(c) > i64::MIN);
            });
        }"#;
    let made = Crate::new(
        "ours",
        &format!("gherkin-trials = {{ path = {:?} }}", env!("CARGO_MANIFEST_DIR")),
        &[
            (
                "minimal",
                false,
                suite("minimal", r#".given("{int} item", |w: &mut i64, n: i64| *w += n)"#),
            ),
            ("suite", false, suite("features", &steps)),
            ("property", false, suite("property", property_steps)),
            ("plain", false, plain.into()),
        ],
    );
    made.write_features("large", 10 * FILES);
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
    let suite = |folder: &str, steps: &str| {
        format!(
            "use cucumber::*;\n#[derive(Debug, Default, World)] struct W(i64);\n{steps}\n\
             fn main() {{ futures::executor::block_on(W::run({folder:?})); }}"
        )
    };
    let steps = each_definition(|index, keyword, start| {
        format!(
            "#[{keyword}(expr = \"{start} {PARAMETERS}\")] fn s{index}(w: &mut W, {ARGUMENTS}) {{ w.0 += n }}"
        )
    });
    let one = r#"#[given(expr = "{int} item")] fn s(w: &mut W, n: i64) { w.0 += n }"#;
    let targets =
        [("minimal", false, suite("minimal", one)), ("suite", false, suite("features", &steps))];
    Crate::new("of-cucumber", "cucumber = \"0.23\"\nfutures = \"0.3\"", &targets)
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
    Crate::new("of-rstest-bdd", dependencies, &[("suite", true, source)])
}

/// The crates that gherkin-trials is built on, with none of its own code or lesser dependencies.
pub fn foundations() -> Crate {
    let dependencies = r#"
        libtest-mimic = "0.8"
        gherkin = "0.16"
        cucumber-expressions = "0.5"
        proptest = { version = "1", default-features = false, features = ["std", "bit-set"] }
        smol = "2"
        serde_json = "1"
        junit-report = "0.9"
        walkdir = "3""#;
    Crate::new("foundations", dependencies, &[("minimal", false, "fn main() {}".into())])
}

pub fn floor() -> Crate {
    let source = r#"
        use libtest_mimic::*;
        fn main() {
            let trials = (0..2000).map(|n| Trial::test(format!("f{}::Case {} works", n / 10, n % 10), || Ok(())));
            run(&Arguments::from_args(), trials.collect()).exit();
        }"#;
    Crate::new("floor", "libtest-mimic = \"0.8\"", &[("suite", false, source.into())])
}
