//! gherkin-trials beside cucumber, rstest-bdd, plain proptest and an empty libtest-mimic binary.
//!
//! `cargo bench --bench peers [-- dev|release|build]`. The peers are built in crates of their own
//! under `target/tmp/peers`. It needs cargo-nextest.

mod measure;
mod workload;

use measure::{confirmed, medians, medians_of, once};
use workload::Crate;

struct Contenders {
    ours: Crate,
    cucumber: Crate,
    rstest_bdd: Crate,
    floor: Crate,
}

fn main() {
    let parts: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let is_wanted = |part: &str| parts.is_empty() || parts.iter().any(|wanted| wanted == part);
    let all = Contenders {
        ours: workload::ours(),
        cucumber: workload::cucumber(),
        rstest_bdd: workload::rstest_bdd(),
        floor: workload::floor(),
    };
    if is_wanted("build") {
        println!("\nbuilding, dev profile");
        all.builds();
    }
    for profile in ["dev", "release"].into_iter().filter(|profile| is_wanted(profile)) {
        println!("\nrunning, {profile} profile");
        all.scenarios(profile);
        all.under_nextest(profile);
        all.properties(profile);
    }
}

fn ratio(what: &str, above: f64, below: f64, unit: &str) {
    let scale = if unit == "ms" { 1000.0 } else { 1.0 };
    println!(
        "  {what:<56}{:>8.2}   ({:.1} / {:.1} {unit})",
        above / below,
        above * scale,
        below * scale
    );
}

impl Contenders {
    fn builds(&self) {
        let clean_build = |of: &Crate| {
            once(&mut of.cargo(&["clean", "--profile", "dev"]));
            once(&mut of.cargo(&["test", "--no-run", "--test", "minimal"]))
        };
        let crates = [&self.ours, &self.cucumber, &workload::foundations()];
        let [ours, theirs, foundations] = medians_of(3, || crates.map(clean_build));
        ratio("clean build of a minimal suite: ours / cucumber", ours.cpu, theirs.cpu, "s");
        ratio("  by the clock", ours.clock, theirs.clock, "s");
        ratio("  our eight main dependencies alone / cucumber", foundations.cpu, theirs.cpu, "s");
        for (name, of) in [("ours", &self.ours), ("rstest-bdd", &self.rstest_bdd)] {
            let mut build = of.cargo(&["test", "--no-run", "--test", "suite"]);
            once(&mut build);
            of.write("features/f0.feature", &workload::feature(0).replace("bay0", "bay9"));
            let started = std::time::Instant::now();
            let log = build.stderr(std::process::Stdio::piped()).output().unwrap().stderr;
            let crates = String::from_utf8_lossy(&log).matches("Compiling").count();
            println!(
                "  after a feature edit, {name} compiles {crates} crate(s) in {:.1?}",
                started.elapsed()
            );
        }
    }

    fn scenarios(&self, profile: &str) {
        let [ours, cucumber, rstest_bdd] =
            [&self.ours, &self.cucumber, &self.rstest_bdd].map(|of| of.build("suite", profile));
        let [whole, large, theirs, compiled] = medians(
            11,
            [
                confirmed(ours(&[]), " 2000 passed"),
                confirmed(ours(&["--features", "large"]), " 20000 passed"),
                confirmed(cucumber(&[]), "2000 scenarios (2000 passed)"),
                confirmed(rstest_bdd(&[]), " 2000 passed"),
            ],
        );
        ratio("whole suite: cucumber / ours", theirs.cpu, whole.cpu, "ms");
        ratio("  memory", theirs.mebibytes, whole.mebibytes, "MiB");
        ratio("whole suite: rstest-bdd / ours", compiled.cpu, whole.cpu, "ms");
        ratio("20,000 scenarios / 2,000", large.cpu, whole.cpu, "ms");
        ratio("  memory", large.mebibytes, whole.mebibytes, "MiB");
        let name = "f100::Case 5 of file 100 works";
        let [theirs, compiled] = medians(
            11,
            [
                confirmed(cucumber(&["--name", &name[6..]]), "1 scenario (1 passed)"),
                confirmed(rstest_bdd(&["case_5_of_file_100_works"]), " 1 passed"),
            ],
        );
        let [one, of_large] = medians(
            201,
            [
                confirmed(ours(&["--exact", name]), " 1 passed"),
                confirmed(ours(&["--exact", name, "--features", "large"]), " 1 passed"),
            ],
        );
        ratio("one scenario: cucumber / ours", theirs.cpu, one.cpu, "ms");
        ratio("one scenario: rstest-bdd / ours", compiled.cpu, one.cpu, "ms");
        ratio("one scenario: of 20,000 / of 2,000", of_large.cpu, one.cpu, "ms");
    }

    fn under_nextest(&self, profile: &str) {
        let nextest = |of: &Crate| {
            confirmed(
                of.cargo(&["nextest", "run", "--cargo-profile", profile, "--test", "suite"]),
                " 2000 passed",
            )
        };
        let [ours, floor] = medians(7, [nextest(&self.ours), nextest(&self.floor)]);
        ratio("cargo nextest run: ours / the floor", ours.cpu, floor.cpu, "s");
    }

    fn properties(&self, profile: &str) {
        let (ours, plain) =
            (self.ours.build("property", profile), self.ours.build("plain", profile));
        let sample = |name: &str, samples: &str| {
            confirmed(ours(&[name, "--samples", samples]), &format!("{samples} samples passed"))
        };
        let light = |samples| sample("light", samples);
        let [sampled, theirs] = medians(15, [light("200000"), plain(&["200000"])]);
        ratio(
            "samples a second: ours / proptest!",
            200.0 / sampled.cpu,
            200.0 / theirs.cpu,
            "thousand",
        );
        let [many, few] = medians(1, [light("1000000"), light("1000")]);
        ratio("memory: 1,000,000 samples / 1,000", many.mebibytes, few.mebibytes, "MiB");
        // Seconds of work in either profile.
        let samples = if profile == "dev" { "400" } else { "10000" };
        let [one, two] = medians(5, ["one worker", "two workers"].map(|it| sample(it, samples)));
        ratio("one worker / two, by the clock", one.clock, two.clock, "ms");
    }
}
