//! What release 0.3 added for running a suite and finding out why it fails.

use std::fmt::Debug;

use gherkin_trials::{Current, Suite, current};

use crate::World;

const _: fn(Suite<u8>) -> Suite<u8> = Suite::show_world;

fn can_be_shared(_: &(impl Clone + Debug + Send + Sync + 'static)) {}

pub fn extend(suite: Suite<World>) -> Suite<World> {
    suite.capture_output().handle_signals(true).before_scenario(
        |_: &mut World, _: &gherkin_trials::Scenario| {
            let scenario: Current = current();
            can_be_shared(&scenario);
            scenario.note(1);
            scenario.attach("name", String::from("text/plain"), "bytes");
            let id: String = scenario.id();
            assert_eq!(id, current().id());
        },
    )
}
