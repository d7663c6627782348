//! Draws a sequence of commands, or a list of the operations of an enum.
//!
//! Evenly mixed commands keep a system near its starting state, since they undo each other. So
//! most sequences favour some commands, and some have them in phases: fill it up, then empty it.

use super::chooser::Chooser;
use super::composer::Composer;
use super::{Drawing, Theme};
use crate::sample::domain::{Value, Variants};

/// A sequence has one of these numbers of phases, each with its own mix of commands.
const PHASES: [usize; 16] = [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 4];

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
    let phases = if is_plain { 1 } else { chooser.rng.pick(&PHASES) };
    let mut sequence = Vec::with_capacity(length);
    for phase in 1..=phases {
        let mix = if phases > 1 { mix_of_a_phase } else { mix_of_the_swarm };
        let mix = mix(&mut composer.chooser, commands.rows.len());
        while sequence.len() < length * phase / phases {
            let command = composer.chooser.rng.pick(&mix);
            sequence.push(composer.row(commands, command)?);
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
fn each_mix_is_what_it_names() {
    use super::chooser::draws;
    let distinct = |mix: fn(&mut Chooser, usize) -> Vec<usize>| {
        let counts = draws(|it| Some(std::collections::BTreeSet::from_iter(mix(it, 5)).len()));
        Vec::from_iter(std::collections::BTreeSet::from_iter(counts))
    };
    assert_eq!(distinct(mix_of_a_phase), [1, 2]);
    assert_eq!(distinct(mix_of_the_swarm), [1, 2, 3, 4, 5]);
}
