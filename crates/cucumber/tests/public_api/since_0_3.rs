//! The writers, the events and the command line.

use std::collections::HashSet;
use std::io::{self, Stdout};
use std::path::PathBuf;
use std::sync::Arc;

use cucumber::cli::{self, Args, Colored, Compose, Empty, Opts, Parser as _};
use cucumber::codegen::IntoWorldResult;
use cucumber::event::{self, Hook, HookType, Metadata, Retries, RetryableScenario, Source};
use cucumber::feature::{ExpandExamplesError, Ext as _};
use cucumber::runner::basic::{AfterHookFn, BeforeHookFn, RetryOptions, WhichScenarioFn};
use cucumber::writer::out::{WritableString, WriteStrExt as _};
use cucumber::writer::{self, AssertNormalized, Basic, Coloring, FailOnSkipped, JUnit, Json};
use cucumber::writer::{Libtest, NonTransforming, Normalize, Normalized, Or, Repeat, Stats};
use cucumber::writer::{Summarizable, Summarize, Tee, Verbosity, discard, libtest};
use cucumber::{ArbitraryWriter, Builder, Cucumber, Event, World, Writer, WriterExt};
use cucumber::{gherkin, parser, runner};

use crate::{FEATURES, Plain, any};

type Told = parser::Result<Event<event::Cucumber<Plain>>>;

#[derive(Default)]
struct Own {
    scenarios: HashSet<Source<gherkin::Scenario>>,
    summary: String,
}

#[derive(Args, Default)]
struct OwnFlags {
    #[arg(long)]
    loud: bool,
}

impl Colored for OwnFlags {}
impl Normalized for Own {}
impl NonTransforming for Own {}

impl Writer<Plain> for Own {
    type Cli = OwnFlags;

    async fn handle_event(&mut self, event: Told, _: &OwnFlags) {
        let (event, metadata): (_, Metadata) = match event {
            Ok(event) => event.split(),
            Err(error @ (parser::Error::Parsing(_) | parser::Error::ExampleExpansion(_))) => {
                panic!("{error}")
            }
        };
        assert_eq!(metadata.wrap(1).map(|one| one + 1).replace(()).1.insert(3).at, metadata.at);
        match event {
            event::Cucumber::Started | event::Cucumber::Finished => {}
            event::Cucumber::ParsingFinished {
                features,
                rules,
                scenarios,
                steps,
                parser_errors,
            } => {
                assert!(features <= scenarios && rules + parser_errors == 0 && steps == scenarios);
            }
            event::Cucumber::Feature(_, event) => match event {
                event::Feature::Started | event::Feature::Finished => {}
                event::Feature::Rule(_, event::Rule::Started | event::Rule::Finished) => {}
                event::Feature::Rule(_, event::Rule::Scenario(scenario, event))
                | event::Feature::Scenario(scenario, event) => {
                    assert!(is_fine(event.clone()));
                    self.scenarios.insert(scenario);
                }
            },
        }
    }
}

fn is_fine(RetryableScenario { event, retries }: RetryableScenario<Plain>) -> bool {
    let is_fine = match event {
        event::Scenario::Started | event::Scenario::Finished | event::Scenario::Log(_) => true,
        event::Scenario::Hook(HookType::Before | HookType::After, hook) => match hook {
            Hook::Started | Hook::Passed => true,
            Hook::Failed(_world, _info) => false,
        },
        event::Scenario::Background(_, step) | event::Scenario::Step(_, step) => match step {
            event::Step::Started | event::Step::Passed(_, _) => true,
            event::Step::Skipped | event::Step::Failed(_, _, _, _) => false,
        },
    };
    is_fine && retries.is_none_or(|Retries { current, left: _ }| current == 0)
}

impl ArbitraryWriter<Plain, String> for Own {
    async fn write(&mut self, summary: String) {
        self.summary = summary;
    }
}

type Spelled<Wr> = Cucumber<Plain, parser::Basic, PathBuf, runner::Basic<Plain>, Wr, Empty>;

fn spelled() -> Spelled<Summarize<Normalize<Plain, Basic<Stdout>>>> {
    let builder: Builder<Plain, PathBuf> = Plain::cucumber();
    builder
}

fn is_a_writer<Wr: Stats<Plain> + Normalized>(_: Wr) {}

fn is_summarizable(_: impl Summarizable) {}

fn writers() {
    let basic = || Basic::raw(io::sink(), Coloring::Never, Verbosity::ShowWorldAndDocString);
    let counted = || Summarize::new(Basic::new::<Plain>(io::sink(), Coloring::Always, 1));
    let skips: writer::fail_on_skipped::SkipFn = any;
    let all: writer::repeat::FilterEvent<Plain> = |_| true;
    is_a_writer(Summarize::from(Normalize::new(basic())));
    is_a_writer(AssertNormalized::new(basic().summarized()));
    is_a_writer(basic().summarized().assert_normalized().fail_on_skipped_with(skips));
    is_a_writer(FailOnSkipped::with(counted(), skips).fail_on_skipped());
    is_a_writer(FailOnSkipped::new(Repeat::new(counted(), all)));
    is_a_writer(Tee::new(Repeat::skipped(counted()), Repeat::failed(counted())));
    is_a_writer(counted().repeat_failed().repeat_skipped().repeat_if(all));
    is_a_writer(counted().tee::<Plain, _>(JUnit::for_tee(io::sink(), 0)).normalized());
    is_a_writer(discard::Arbitrary::wrap(discard::Stats::wrap(JUnit::new(io::sink(), 0))));
    is_a_writer(Json::new(io::sink()).discard_stats_writes().discard_arbitrary_writes());
    is_a_writer(Json::for_tee(io::sink()).normalized());
    is_a_writer(Libtest::new(io::sink()));
    is_a_writer(Libtest::stdout());
    is_a_writer::<libtest::OrBasic<Plain>>(Libtest::or_basic());
    is_a_writer::<libtest::Or<Plain, _>>(Libtest::or(counted()));
    is_summarizable(Repeat::<Plain, _>::failed(Json::raw(io::sink())));
    is_summarizable(Libtest::<Plain, _>::raw(io::sink()));
    let or = Or::new(1, 2, ());
    assert_eq!(or.left_writer() + or.right_writer(), 3);

    basic().apply_cli(writer::basic::Cli { verbose: 1, color: Coloring::Auto });
    JUnit::<Plain, _>::raw(io::sink(), 0).apply_cli(writer::junit::Cli { verbose: Some(1) });
    let libtest::Cli { format, show_output, report_time, nightly } = Default::default();
    assert!(format != Some(libtest::Format::Json) && !show_output && nightly.is_none());
    assert!(
        ![libtest::ReportTime::Plain, libtest::ReportTime::Colored]
            .map(Some)
            .contains(&report_time)
    );
    assert!(Verbosity::ShowWorld.shows_world() && !Verbosity::Default.shows_docstring());
    assert_eq!(u8::from(Verbosity::from(9)), 2);
    let mut text = WritableString(String::new());
    text.write_str("a").and_then(|()| text.write_line("b")).unwrap();
    assert_eq!(String::from(text), "ab\n");
}

fn options() -> Result<(), Box<dyn std::error::Error>> {
    type Mine =
        Opts<parser::basic::Cli, runner::basic::Cli, Compose<Empty, writer::basic::Cli>, OwnFlags>;
    let Opts { re_filter, tags_filter, parser, runner, writer, custom } =
        Mine::try_parse_from(["suite", "-n", "a", "-t", "@a", "--loud", "--color=never"])?;
    assert!(re_filter.is_some() && tags_filter.is_some() && custom.loud);
    let _: Option<parser::basic::Walker> = parser.features;
    let runner::basic::Cli { concurrency, fail_fast, retry, retry_after, retry_tag_filter } =
        runner;
    assert!(concurrency.or(retry).is_none() && !fail_fast);
    assert!(retry_after.is_none() && retry_tag_filter.is_none());
    assert_eq!(writer.coloring(), writer.into_inner().1.color);
    Ok(())
}

fn trees() -> Result<(), ExpandExamplesError> {
    let feature = gherkin::Feature::parse_path(FEATURES, Default::default()).unwrap();
    let feature = feature.expand_examples()?;
    assert_eq!([feature.count_scenarios(), feature.count_steps()], [2, 2]);
    let scenario = Source::new(feature.scenarios[0].clone());
    let started = event::Scenario::Started.with_retries(Retries::initial(1).next_try());
    let rule = None::<Source<gherkin::Rule>>;
    let event = event::Cucumber::<Plain>::scenario(Arc::new(feature), rule, scenario, started);
    assert!(matches!(Event::new(event).into_inner(), event::Cucumber::Feature(..)));
    Ok(())
}

pub async fn check() -> Result<(), Box<dyn std::error::Error>> {
    writers();
    options()?;
    trees()
        .map_err(|ExpandExamplesError { pos, name, path }| format!("{pos:?} {name} {path:?}"))?;
    Plain.into_world_result()?;
    let _: Option<(BeforeHookFn<Plain>, AfterHookFn<Plain>, WhichScenarioFn)> = None;
    let _: Option<(parser::basic::UnsupportedLanguageError, runner::basic::ScenarioType)> = None;

    let run = spelled().retry_options(|feature, rule, scenario, flags| {
        let of_tags = RetryOptions::parse_from_tags(feature, rule, scenario, flags);
        of_tags.map(|RetryOptions { retries, after: _ }| RetryOptions { retries, after: None })
    });
    let run = run.with_writer(Own::default().summarized()).repeat_skipped().repeat_if(|_| false);
    let writer = run.with_cli(cli::Opts::<_, _, _, Empty>::parsed()).run(FEATURES.into()).await;
    let counts: &writer::summarize::Stats = writer.scenarios_stats();
    let own: &Own = writer.inner_writer();
    assert_eq!(own.scenarios.len(), counts.total());
    assert!(own.scenarios.is_empty() || own.summary.contains("passed"));
    Ok(())
}

#[cfg(feature = "tracing")]
pub fn log_in_own_format(run: Builder<Plain, &str>) -> Builder<Plain, &str> {
    use tracing_subscriber::fmt::{Layer, format};
    use tracing_subscriber::layer::SubscriberExt as _;

    run.configure_and_init_tracing(
        format::DefaultFields::new(),
        format::Format::default(),
        |layer: Layer<_, _, _, cucumber::tracing::CollectorWriter>| {
            tracing_subscriber::registry().with(layer)
        },
    )
}
