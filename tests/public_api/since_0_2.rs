//! What release 0.2 added.

use gherkin_trials::{DocString, GlobalFixtures, Json, Outcome, Rows, Scenario, Suite};
use gherkin_trials::{attach, pending, produce, skip};

use crate::{Global, Row, World};

struct Dependent(u8);

const _: fn(Suite<World>) -> ! = Suite::run_and_exit;

pub fn extend(suite: Suite<World>) -> Suite<World> {
    #[cfg(feature = "tracing")]
    let suite = with_logs(suite);
    suite
        .features("fixtures/public_api/since_0_2.feature")
        .test_threads(2)
        .ignore_if(|scenario: &Scenario| {
            let lacks_attributes = scenario.has_tag("attributes") && !cfg!(feature = "macros");
            (lacks_attributes || scenario.has_tag("by_predicate")).then(|| "not here".to_owned())
        })
        .global_fixture(|others: &GlobalFixtures| {
            others.fixture::<Global>().map(|it| Dependent(it.0))
        })
        .after_scenario(|_: &mut World, scenario: &Scenario, outcome: &Outcome| {
            if let Outcome::Skipped { reason, .. } = outcome {
                attach("reason", "text/plain", reason.as_str());
            }
            scenario.fixture::<Dependent>().map(|dependent| assert_eq!(dependent.0, 7))
        })
        .given("an attachment", |_: &mut World| attach(String::from("a"), "image/png", vec![0_u8]))
        .given("a skip", |_: &mut World| skip("why"))
        .given("a pending step", |_: &mut World| pending(1))
        .when("I open an account", |_: &mut World| produce("account", 7))
        .when("I use account {int}", |_: &mut World, account: u8| assert_eq!(account, 7))
        .given("the numbers {int} and {int}", |_: &mut World, a: u8, b: u8| assert!(b <= a))
        .given("the list {json} with {int}", |_: &mut World, list: Json<Vec<u8>>, item: u8| {
            assert!(list.0.contains(&item));
        })
        // In a doc string, since any text may hold the `<` that a hook forbids in a step's line.
        .given("the text:", |_: &mut World, text: DocString| assert!(text.chars().count() < 99))
        .given("generated rows:", |_: &mut World, Rows(rows): Rows<Row>| assert!(rows.len() <= 3))
}

#[cfg(feature = "tracing")]
fn with_logs(suite: Suite<World>) -> Suite<World> {
    use tracing_subscriber::layer::SubscriberExt;
    let subscriber = tracing_subscriber::registry().with(gherkin_trials::tracing_layer());
    tracing::subscriber::set_global_default(subscriber).unwrap();
    suite.log_level("debug")
}

#[cfg(feature = "macros")]
mod attributes {
    use gherkin_trials::{given, step, then, when};

    use crate::World;

    #[given("an attribute with {int}")]
    #[when(expr = "an expression with {int}")]
    #[then(regex = r"^a regular expression with (\d)$")]
    #[step("any keyword with {int}")]
    async fn with_one(_: &mut World, number: u8) {
        assert_eq!(number, 1);
    }
}
