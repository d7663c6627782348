//! A writer of the suite's own, and the ways to combine writers.

use std::io;

use cucumber::event::{self, Hook, RetryableScenario, Step, StepError};
use cucumber::writer::{self, Coloring, Stats as _, Verbosity};
use cucumber::{Event, WriterExt as _, cli, parser};

use crate::in_order;
use crate::steps::{Shop, say};

/// Says its events when the run has ended, so that they do not mix with what steps say.
#[derive(Default)]
pub struct Diary {
    /// There is one line for each attempt.
    lines: Vec<String>,
    census: String,
}

impl Diary {
    pub fn tell(&self) {
        say(&self.census);
        self.lines.iter().for_each(say);
    }

    fn add(&mut self, text: impl AsRef<str>) {
        let line = self.lines.last_mut().unwrap();
        line.push_str(", ");
        line.push_str(text.as_ref());
    }

    fn scenario<W>(
        &mut self,
        name: &str,
        RetryableScenario { event, retries }: RetryableScenario<W>,
    ) {
        match event {
            event::Scenario::Started => {
                self.lines.push(format!("{name} {:?}", retries.map(|it| (it.current, it.left))));
            }
            event::Scenario::Hook(_, Hook::Started) | event::Scenario::Log(_) => {}
            event::Scenario::Hook(hook, Hook::Passed) => self.add(format!("{hook} passed")),
            event::Scenario::Hook(hook, Hook::Failed(..)) => self.add(format!("{hook} failed")),
            event::Scenario::Background(step, event) => {
                self.step("background ", &step.value, event)
            }
            event::Scenario::Step(step, event) => self.step("", &step.value, event),
            event::Scenario::Finished => self.add("finished"),
        }
    }

    fn step<W>(&mut self, kind: &str, text: &str, event: Step<W>) {
        self.add(match event {
            Step::Started => format!("{kind}{text}"),
            Step::Skipped => "skipped".into(),
            Step::Passed(_, place) => {
                format!("passed in {}", place.unwrap().path.ends_with("steps.rs"))
            }
            Step::Failed(.., StepError::NotFound) => "not found".into(),
            Step::Failed(.., StepError::AmbiguousMatch(_)) => "ambiguous".into(),
            Step::Failed(.., StepError::Panic(_)) => "failed".into(),
        });
    }
}

impl<W> cucumber::Writer<W> for Diary {
    type Cli = cli::Empty;

    async fn handle_event(
        &mut self,
        event: parser::Result<Event<event::Cucumber<W>>>,
        _: &cli::Empty,
    ) {
        use event::{Cucumber, Feature, Rule};
        let line = match event.map(Event::into_inner) {
            // cucumber-rs reads files while it runs, so these two have no fixed place.
            Err(_) => return self.census.push_str("an error; "),
            Ok(Cucumber::ParsingFinished { features, rules, scenarios, steps, parser_errors }) => {
                let counts = [features, rules, scenarios, steps, parser_errors];
                return self.census.insert_str(0, &format!("{counts:?} "));
            }
            Ok(Cucumber::Started) => "started".into(),
            Ok(Cucumber::Finished) => "finished".into(),
            Ok(Cucumber::Feature(feature, event)) => match event {
                Feature::Started => format!("feature {}", feature.name),
                Feature::Finished => "end of the feature".into(),
                Feature::Rule(rule, Rule::Started) => format!("rule {}", rule.name),
                Feature::Rule(_, Rule::Finished) => "end of the rule".into(),
                Feature::Scenario(scenario, event)
                | Feature::Rule(_, Rule::Scenario(scenario, event)) => {
                    return self.scenario(&scenario.name, event);
                }
            },
        };
        self.lines.push(line);
    }
}

impl writer::NonTransforming for Diary {}

type Counted<W> = writer::Summarize<writer::discard::Arbitrary<writer::Normalize<W, Diary>>>;

pub fn diary<W>() -> Counted<W> {
    Diary::default().normalized().discard_arbitrary_writes().summarized()
}

pub fn tell<W: cucumber::World>(writer: &Counted<W>) {
    writer.tell();
    say(format!("{:?}", writer.steps_stats()));
    say(format!(
        "{:?}",
        (writer.hook_errors(), writer.parsing_errors(), writer.execution_has_failed())
    ));
}

/// The reports are the engine's own, so only what their readers rely on is compared.
pub async fn reports() {
    let (mut text, mut xml, mut json) = (Vec::new(), Vec::new(), Vec::new());
    let all = writer::Basic::raw(&mut text, Coloring::Never, Verbosity::Default)
        .summarized()
        .tee::<Shop, _>(writer::JUnit::for_tee(&mut xml, 0))
        .tee::<Shop, _>(writer::Json::for_tee(&mut json))
        .normalized();
    let writer = in_order!(Shop).with_writer(all).run("features/undefined.feature").await;
    say(format!("{} {}", writer.failed_steps(), writer.skipped_steps()));
    drop(writer);

    let [text, xml] = [text, xml].map(|bytes| String::from_utf8(bytes).unwrap());
    say(text.contains("Fails first") && text.contains("it is an error") && !text.contains('\x1b'));
    say(format!("{:?}", ["<testcase ", "<skipped"].map(|tag| xml.matches(tag).count())));
    let features: serde_json::Value = serde_json::from_slice(&json).unwrap();
    for scenario in features[0]["elements"].as_array().unwrap() {
        let first = &scenario["steps"][0];
        let has_passed = first["result"]["status"] == "passed";
        say(format!("{} {} {} {has_passed}", scenario["name"], scenario["line"], first["name"]));
    }
}

pub async fn libtest_or_basic() {
    let writer = writer::Libtest::or_basic();
    let writer = in_order!(Shop).with_writer(writer).run("features/undefined.feature").await;
    say(format!("{} {}", writer.passed_steps(), writer.execution_has_failed()));
}

/// A new writer drops what the builder had wrapped around the old one.
pub async fn replaced() {
    let console =
        writer::Basic::raw(io::stdout(), Coloring::Never, 0).summarized().assert_normalized();
    let run = in_order!(Shop).fail_on_skipped().with_writer(console);
    run.filter_run_and_exit("features/undefined.feature", |_, _, it| it.name == "Missing").await;
}
