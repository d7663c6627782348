//! A suite with flags of its own.

use cucumber::cli;
use cucumber::gherkin::tagexpr::TagOperation;

use crate::in_order;
use crate::steps::{Shop, say};
use crate::writers;

#[derive(Debug, cli::Args)]
struct Own {
    /// The engine has a flag of this name too.
    #[arg(long)]
    seed: Option<String>,
    #[arg(long)]
    test_threads: Option<usize>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    Smoke {
        #[arg(long)]
        quick: bool,
    },
}

pub async fn own_flags() {
    let mut options = cli::Opts::<_, cucumber::runner::basic::Cli, _, Own>::parsed();
    say(format!("{:?} {:?} {:?}", options.custom, options.tags_filter, options.runner.concurrency));
    let not_a = TagOperation::Not(TagOperation::Tag("a".into()).into());
    options.tags_filter = options.tags_filter.or(Some(not_a));
    let run = in_order!(Shop).with_writer(writers::diary()).with_cli(options);
    writers::tell(&run.run("features/choice.feature").await);
}

pub async fn made_in_code() {
    let options =
        cli::Opts::<_, _, _, cli::Empty> { re_filter: "^B".parse().ok(), ..Default::default() };
    let run = in_order!(Shop).with_writer(writers::diary()).with_cli(options);
    writers::tell(&run.run("features/choice.feature").await);
}
