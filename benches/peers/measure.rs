//! Times child processes.

use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Cost {
    /// In seconds, with that of the process's own children.
    pub cpu: f64,
    pub clock: f64,
    pub mebibytes: f64,
}

pub fn once(command: &mut Command) -> Cost {
    let started = Instant::now();
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let ended = child.wait4().unwrap();
    assert!(ended.status.success(), "{command:?} failed");
    Cost {
        cpu: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        clock: started.elapsed().as_secs_f64(),
        mebibytes: ended.rusage.maxrss as f64 / f64::from(1 << 20),
    }
}

/// The median cost of each command. They take turns, so that a busy moment hits all alike.
pub fn medians<const N: usize>(rounds: usize, mut commands: [Command; N]) -> [Cost; N] {
    medians_of(rounds, || commands.each_mut().map(once))
}

pub fn medians_of<const N: usize>(rounds: usize, round: impl FnMut() -> [Cost; N]) -> [Cost; N] {
    let costs: Vec<_> = std::iter::repeat_with(round).take(rounds).collect();
    let median = |index: usize, of: fn(&Cost) -> f64| {
        let mut values: Vec<_> = costs.iter().map(|round| of(&round[index])).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    };
    std::array::from_fn(|index| Cost {
        cpu: median(index, |cost| cost.cpu),
        clock: median(index, |cost| cost.clock),
        mebibytes: median(index, |cost| cost.mebibytes),
    })
}

/// Makes sure that a command does the work that it is timed for.
pub fn confirmed(mut command: Command, expected: &str) -> Command {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(text.contains(expected), "{command:?} did not print `{expected}`:\n{text}");
    command
}
