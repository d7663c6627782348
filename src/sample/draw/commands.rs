//! Draws a sequence of commands, or a list of the operations of an enum.
//!
//! Evenly mixed commands keep a system near its starting state, since they undo each other. So
//! most sequences favour some commands, and some have them in bursts or in phases: fill it up,
//! then empty it.

use super::chooser::Chooser;
use super::composer::Composer;
use super::{Drawing, Theme};
use crate::sample::domain::{Value, Variants};
use crate::sample::rng::{Rng, Weighted};

/// How the commands of a sequence follow each other.
#[derive(Debug, PartialEq)]
struct Rhythm {
    /// On average, one command comes this many times in a row.
    burst: usize,
    /// The sequence has this many stretches, each with its own mix of commands.
    phases: usize,
}

/// Draws the rhythm of a sequence of the given length.
type DrawRhythm = fn(&mut Rng, usize) -> Rhythm;

const RHYTHMS: Weighted<DrawRhythm> = &[(1, in_bursts), (2, in_phases), (5, steady)];

fn in_bursts(_: &mut Rng, length: usize) -> Rhythm {
    Rhythm { burst: 2 + length / 4, phases: 1 }
}

fn in_phases(rng: &mut Rng, _: usize) -> Rhythm {
    Rhythm { burst: 1, phases: rng.pick(&[2, 2, 2, 3, 4]) }
}

fn steady(_: &mut Rng, _: usize) -> Rhythm {
    Rhythm { burst: 1, phases: 1 }
}

/// Draws a length near the current maximum, since a long sequence also tests its prefixes.
pub(super) fn length(chooser: &mut Chooser, max_len: usize) -> usize {
    let longest = chooser.progress.grown(max_len);
    longest - chooser.rng.below(longest.div_ceil(2)) * chooser.rng.pick(&[0, 1, 1])
}

pub(super) fn sequence<'a>(
    composer: &mut Composer<'_, 'a>,
    commands: &'a Variants,
    length: usize,
) -> Drawing<Vec<Value>> {
    let chooser = &mut composer.chooser;
    let is_plain = chooser.theme == Theme::Plain || chooser.progress.is_first_sample();
    let rhythm = chooser.rng.weighted(RHYTHMS);
    let Rhythm { burst, phases } = if is_plain { steady } else { rhythm }(chooser.rng, length);
    let mut sequence = Vec::with_capacity(length);
    for phase in 1..=phases {
        let mix = if phases > 1 { mix_of_a_phase } else { mix_of_the_swarm };
        let mix = mix(&mut composer.chooser, commands.rows.len());
        let mut command = composer.chooser.rng.pick(&mix);
        while sequence.len() < length * phase / phases {
            sequence.push(composer.row(commands, command)?);
            if composer.chooser.rng.one_in(burst) {
                command = composer.chooser.rng.pick(&mix);
            }
        }
    }
    if composer.chooser.theme.follows_hints() && composer.chooser.rng.one_in(2) {
        add_streak(composer, commands, &mut sequence)?;
    }
    Ok(sequence)
}

/// Repeats one command as many times as a hint says, to reach limits such as a count of retries.
fn add_streak<'a>(
    composer: &mut Composer<'_, 'a>,
    commands: &'a Variants,
    sequence: &mut [Value],
) -> Drawing<()> {
    let room = sequence.len() as i128 - 1;
    let Some(hint) = composer.chooser.hints().int_between(3, room) else { return Ok(()) };
    let rng = &mut *composer.chooser.rng;
    let length = hint as usize + rng.below(2);
    let command = rng.below(commands.rows.len());
    let start = rng.below(sequence.len() - length + 1) / rng.pick(&[1, 4]);
    for place in &mut sequence[start..start + length] {
        *place = composer.row(commands, command)?;
    }
    Ok(())
}

/// Returns one or two of `count` commands, each as often as its weight.
fn mix_of_a_phase(chooser: &mut Chooser, count: usize) -> Vec<usize> {
    let main = chooser.rng.below(count);
    let other = chooser.rng.below(count);
    vec![main, main, main, chooser.rng.pick(&[main, main, other])]
}

/// Returns those of `count` commands that the swarm has, each as often as its weight.
fn mix_of_the_swarm(chooser: &mut Chooser, count: usize) -> Vec<usize> {
    let is_even = chooser.rng.one_in(2);
    let mut mix = Vec::new();
    for command in 0..count {
        if chooser.swarm_has(command) {
            let weight = if is_even { 1 } else { chooser.rng.pick(&[1, 1, 2, 3, 6]) };
            mix.extend(std::iter::repeat_n(command, weight));
        }
    }
    if mix.is_empty() { (0..count).collect() } else { mix }
}

#[test]
fn each_rhythm_and_mix_is_what_it_names() {
    use super::chooser::draws;
    let rhythms = |rhythm: DrawRhythm| draws(|chooser| Some(rhythm(chooser.rng, 40)));
    assert!(rhythms(steady).iter().all(|it| *it == Rhythm { burst: 1, phases: 1 }));
    assert!(rhythms(in_bursts).iter().all(|it| *it == Rhythm { burst: 12, phases: 1 }));
    assert!(rhythms(in_phases).iter().all(|it| (2..=4).contains(&it.phases)));
    let distinct = |mix: fn(&mut Chooser, usize) -> Vec<usize>| {
        let counts = draws(|it| Some(std::collections::BTreeSet::from_iter(mix(it, 5)).len()));
        Vec::from_iter(std::collections::BTreeSet::from_iter(counts))
    };
    assert_eq!(distinct(mix_of_a_phase), [1, 2]);
    assert_eq!(distinct(mix_of_the_swarm), [1, 2, 3, 4, 5]);
}
