//! Steps and hooks for each sample of Cucumber's compatibility kit.

use std::sync::atomic::{AtomicU32, Ordering};

use gherkin_trials::{DocString, Outcome, Pattern, Scenario, Suite, Table};
use gherkin_trials::{attach, note, pending, regex, skip};

#[derive(Default)]
pub struct World {
    cucumbers: i32,
    friends: i32,
    cents: i32,
    bars: i32,
    is_sold: bool,
    table: Vec<Vec<String>>,
}

type Kit = Suite<World>;
type Text = Option<String>;

/// Steps and hooks that always end the same way.
trait Plain: Sized {
    fn doing(self, pattern: impl Into<Pattern>, work: fn()) -> Self;
    fn before(self, tags: &str, work: fn()) -> Self;
    fn after(self, tags: &str, work: fn()) -> Self;

    #[track_caller]
    fn passing(self, pattern: impl Into<Pattern>) -> Self {
        self.doing(pattern, pass)
    }
}

impl Plain for Kit {
    #[track_caller]
    fn doing(self, pattern: impl Into<Pattern>, work: fn()) -> Self {
        self.step(pattern, move |_: &mut World| work())
    }

    #[track_caller]
    fn before(self, tags: &str, work: fn()) -> Self {
        self.before_scenario_tagged(tags, move |_: &mut World, _: &Scenario| work())
    }

    #[track_caller]
    fn after(self, tags: &str, work: fn()) -> Self {
        self.after_scenario_tagged(tags, move |_: &mut World, _: &Scenario, _: &Outcome| work())
    }
}

fn pass() {}

fn whoops() {
    panic!("whoops");
}

fn fail() {
    panic!("Exception in step");
}

fn take_text(_: &mut World, _: String) {}

fn attach_file(name: &str, media_type: &str, file: &str) {
    attach(name, media_type, std::fs::read(format!("features/{file}")).unwrap());
}

pub fn suite(sample: &str) -> Kit {
    let kit = Kit::new("features");
    let orders = |kit: Kit| kit.step("an order for {string}", take_text);
    match sample {
        "attachments" => attachments(kit),
        "backgrounds" | "rules-backgrounds" => {
            orders(kit).passing("an action").passing("an outcome")
        }
        "cdata" => {
            kit.step("I have {int} <![CDATA[cukes]]> in my belly", |_: &mut World, _: u8| {})
        }
        "data-tables" => kit
            .step("the following table is transposed:", |world: &mut World, table: Table| {
                world.table = table.transposed().rows().to_vec();
            })
            .step("it should be:", |world: &mut World, table: Table| {
                assert_eq!(world.table, table.rows());
            }),
        "doc-strings" => kit.step("a doc string:", |_: &mut World, _: DocString| {}),
        "examples-tables-attachment" => kit
            .doing("a JPEG image is attached", || attach_file("", "image/jpeg", "cucumber.jpeg"))
            .doing("a PNG image is attached", || attach_file("", "image/png", "cucumber.png")),
        "minimal" => kit.step("I have {int} cukes in my belly", |_: &mut World, _: u8| {}),
        "multiple-features" | "multiple-features-reversed" => orders(kit),
        "parameter-types" => kit
            .parameter_type("flight", "([A-Z]{3})-([A-Z]{3})")
            .step("{flight} has been delayed", take_text),
        "regular-expression" => kit.step(
            regex("^a (.*?)(?: and a (.*?))?(?: and a (.*?))?$"),
            |_: &mut World, _: String, _: Text, _: Text| {},
        ),
        "retry" => retries(kit),
        "rules" => chocolate(kit),
        "test-run-exception" => kit.passing("a step"),
        "unknown-parameter-type" => kit.step("{airport} is closed because of a strike", take_text),
        "unused-steps" => kit.passing("a step that is used").passing("a step that is not used"),
        _ if sample.starts_with("examples-tables") => cucumbers(kit, sample == "examples-tables"),
        _ if sample.starts_with("global-hooks") => global_hooks(kit, sample),
        _ if sample.starts_with("hooks") => hooks(kit, sample),
        _ => statuses(kit, sample),
    }
}

fn statuses(kit: Kit, sample: &str) -> Kit {
    let ambiguous = |kit: Kit| {
        kit.step(regex("^an ambiguous (.*?)$"), take_text)
            .step(regex("^(.*?) ambiguous step$"), take_text)
    };
    match sample {
        "all-statuses" => ambiguous(
            kit.passing(regex("^a step$"))
                .doing(regex("^a failing step$"), whoops)
                .doing(regex("^a pending step$"), || pending(""))
                .doing(regex("^a skipped step$"), || skip("")),
        ),
        "ambiguous" => kit
            .step(regex("^a (.*?) with (.*?)$"), |_: &mut World, _: String, _: String| {})
            .step(regex("^a step with (.*?)$"), take_text),
        "failedish-combinations" => ambiguous(
            kit.passing(regex("^a step$"))
                .doing(regex("^a skipped step$"), || skip(""))
                .doing(regex("^a pending step$"), || pending("")),
        )
        .doing(regex("^a failing step$"), whoops),
        "pending" => kit
            .passing("an implemented non-pending step")
            .passing("an implemented step that is skipped")
            .doing("an unimplemented pending step", || pending("")),
        "pending-exception" => kit.doing("an unimplemented pending step", || pending("TODO")),
        "retry-ambiguous" => kit.passing("an ambiguous step").passing("an ambiguous step"),
        "retry-pending" => kit.doing("a pending step", || pending("")),
        "skipped" => kit
            .passing("a step that does not skip")
            .passing("a step that is skipped")
            .doing("I skip a step", || skip("")),
        "skipped-exception" => kit.doing("I skip a step", || skip("skipping")),
        "skipped-failing-hook" => kit.doing("a step that skips", || skip("")).after("", whoops),
        "stack-traces" => kit.doing("a step throws an exception", || panic!("BOOM")),
        "undefined" | "undefined-multiple" => {
            kit.passing("an implemented step").passing("a step that will be skipped")
        }
        _ => kit,
    }
}

fn hooks(kit: Kit, sample: &str) -> Kit {
    let svg = || attach_file("", "image/svg+xml", "cucumber.svg");
    let conditional = || panic!("Exception in conditional hook");
    match sample {
        "hooks" => kit
            .before("", pass)
            .passing("a step passes")
            .doing("a step fails", fail)
            .after("", pass),
        "hooks-attachment" => kit.before("", svg).passing("a step passes").after("", svg),
        "hooks-conditional" => kit
            .before("@passing-hook", pass)
            .before("@fail-before", conditional)
            .passing("a step passes")
            .after("@fail-after", conditional)
            .after("@passing-hook", pass),
        "hooks-named" => kit.before("", pass).passing("a step passes").after("", pass),
        "hooks-skipped" => kit
            .before("", pass)
            .before("@skip-before", || skip(""))
            .before("", pass)
            .passing("a normal step")
            .doing("a step that skips", || skip(""))
            .after("", pass)
            .after("@skip-after", || skip(""))
            .after("", pass),
        _ => kit.before("", pass).after("", pass),
    }
}

fn global_hooks(kit: Kit, sample: &str) -> Kit {
    let (kit, end) = (kit.passing("a step passes"), |_: &Outcome| {});
    match sample {
        "global-hooks-afterall-error" => kit
            .before_all(pass)
            .before_all(pass)
            .after_all(end)
            .after_all(|_: &Outcome| Err("AfterAll hook went wrong"))
            .after_all(end),
        "global-hooks-beforeall-error" => kit
            .before_all(pass)
            .before_all(|| Err("BeforeAll hook went wrong"))
            .before_all(pass)
            .after_all(end)
            .after_all(end),
        "global-hooks-attachments" => kit
            .before_all(|| attach("", "text/plain", "Attachment from BeforeAll hook"))
            .after_all(|_: &Outcome| attach("", "text/plain", "Attachment from AfterAll hook")),
        _ => {
            let kit = kit.doing("a step fails", fail);
            kit.before_all(pass).before_all(pass).after_all(end).after_all(end)
        }
    }
}

fn attachments(kit: Kit) -> Kit {
    let attach_text = |_: &mut World, text: String, kind: String| attach("", kind, text);
    kit.step("the string {string} is attached as {string}", attach_text)
        .step("the string {string} is logged", |_: &mut World, text: String| note(text))
        .doing("text with ANSI escapes is logged", || {
            let letters = "rainbow".chars().zip([31, 91, 33, 32, 34, 95, 35]);
            let painted = letters.map(|(letter, colour)| format!("\x1b[{colour}m{letter}\x1b[0m"));
            note(format!("This displays a {}", painted.collect::<String>()));
        })
        .step(
            "the following string is attached as {string}:",
            |_: &mut World, kind: String, text: DocString| attach("", kind, text.to_string()),
        )
        .step(
            "an array with {int} bytes is attached as {string}",
            |_: &mut World, count: u8, kind: String| attach("", kind, Vec::from_iter(0..count)),
        )
        .doing("a PDF document is attached and renamed", || {
            attach_file("renamed.pdf", "application/pdf", "document.pdf");
        })
        .step("a link to {string} is attached", |_: &mut World, link: String| {
            attach("", "text/uri-list", link);
        })
        .step(
            "the string {string} is attached as {string} before a failure",
            |_: &mut World, text: String, kind: String| {
                attach("", kind, text);
                whoops();
            },
        )
}

fn cucumbers(kit: Kit, has_friends: bool) -> Kit {
    let mut kit = kit.step("there are {int} cucumbers", |it: &mut World, n: i32| it.cucumbers = n);
    if has_friends {
        kit = kit.step("there are {int} friends", |it: &mut World, n: i32| it.friends = n);
    }
    kit = kit
        .step("I eat {int} cucumbers", |it: &mut World, n: i32| it.cucumbers -= n)
        .step("I should have {int} cucumbers", |it: &mut World, n: i32| {
            assert_eq!(it.cucumbers, n)
        });
    if has_friends {
        kit = kit.step("each person can eat {int} cucumbers", |it: &mut World, n: i32| {
            assert_eq!(it.cucumbers / (it.friends + 1), n);
        });
    }
    kit
}

fn chocolate(kit: Kit) -> Kit {
    kit.step("the customer has {int} cents", |it: &mut World, cents: i32| it.cents = cents)
        .step("there are chocolate bars in stock", |it: &mut World| it.bars = 1)
        .step("there are no chocolate bars in stock", |it: &mut World| it.bars = 0)
        .step("the customer tries to buy a {int} cent chocolate bar", |it: &mut World, n: i32| {
            it.is_sold = it.bars > 0 && it.cents >= n;
        })
        .step("the sale should not happen", |it: &mut World| assert!(!it.is_sold))
        .step("the sale should happen", |it: &mut World| assert!(it.is_sold))
}

fn retries(kit: Kit) -> Kit {
    let passing_on = |run: u32| {
        let runs = AtomicU32::new(1);
        move |_: &mut World| {
            if runs.fetch_add(1, Ordering::SeqCst) < run {
                fail();
            }
        }
    };
    kit.passing("a step that always passes")
        .step("a step that passes the second time", passing_on(2))
        .step("a step that passes the third time", passing_on(3))
        .doing("a step that always fails", fail)
}
