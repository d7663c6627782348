//! Hands the suite's trials to libtest-mimic, which runs them and prints their verdicts.

use std::sync::Arc;

use libtest_mimic::{Arguments, ColorSetting, Completion, Failed, FormatSetting, Trial};

#[cfg(unix)]
use super::relay::Relay;
use super::{Dispatcher, Verdict};
use crate::cli::Format;

const NOWHERE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };

pub(super) fn run(dispatcher: &Arc<Dispatcher>) {
    let invocation = &dispatcher.executor.invocation;
    let format = invocation.options.format;
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut arguments = Arguments {
        test_threads: Some(dispatcher.schedule.threads),
        // libtest-mimic takes only one filter, and knows no tags or lines. So we flag the trials
        // that we have selected, and use its option that filters out all without the flag.
        ignored: true,
        format: (format != Format::Pretty).then_some(FormatSetting::Terse),
        // Our reporters write the machine-readable formats, since a step's `print!` would corrupt
        // libtest-mimic's.
        logfile: (!format.is_for_people()).then(|| NOWHERE.into()),
        color: Some(match invocation.terminal.colors_stdout() {
            true => ColorSetting::Always,
            false => ColorSetting::Never,
        }),
        ..Arguments::default()
    };
    #[cfg(unix)]
    let relay = Relay::attach(&mut arguments, dispatcher);

    let selected = dispatcher.jobs.iter().enumerate().map(|(index, job)| {
        let dispatcher = Arc::clone(dispatcher);
        #[cfg(unix)]
        let relay = relay.clone();
        let run = move || {
            #[cfg(unix)]
            relay.as_ref().inspect(|relay| relay.catch_up());
            let verdict = dispatcher.run_trial(index);
            #[cfg(unix)]
            relay.inspect(|relay| relay.count_ended_trial());
            completion(verdict)
        };
        Trial::ignorable_test(job.entry.name.clone(), run).with_ignored_flag(true)
    });
    let others = dispatcher.filtered_out.iter().map(|name| {
        Trial::test(name, || Err("this trial was filtered out, and should not have run".into()))
    });
    // The reporters count the same results, and also those of a run that is cut short.
    let _conclusion = libtest_mimic::run(&arguments, selected.chain(others).collect());
    #[cfg(unix)]
    relay.inspect(|relay| relay.finish());
}

fn completion(verdict: Verdict) -> Result<Completion, Failed> {
    match verdict {
        Verdict::Passed => Ok(Completion::Completed),
        Verdict::Ignored { reason } => Ok(Completion::Ignored { reason }),
        Verdict::Failed { report } => Err(report.into()),
    }
}
