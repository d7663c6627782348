//! `@commands`: divides a scenario's steps into set-up, invariants and commands.

pub(crate) mod serial_orders;

use std::sync::Arc;

use self::serial_orders::{MAX_ORDERS, count_orders};
use super::columns::Columns;
use crate::diagnostic::Problem;
use crate::feature::Keyword;
use crate::plan::{Case, Commands, Role};
use crate::run::{BoundScenario, Race, Script, StepGroup};
use crate::sample::{Domain, Field, Form, ListForm, Value};
use crate::step::{Registry, ShareWorld};

const MAX_COMMANDS_OF_A_THREAD: usize = 3;

pub(crate) struct Command {
    pub steps: Arc<[usize]>,
    /// Its steps, followed by the invariants.
    checked: Arc<[usize]>,
    /// The columns that are drawn afresh each time.
    pub fields: Vec<Field>,
}

/// Describes the state machine of a stateful property. Its indexes are into the scenario's steps.
pub(crate) struct Machine {
    /// The steps of the set-up, followed by the invariants.
    opening: Arc<[usize]>,
    pub invariants: Arc<[usize]>,
    /// The columns that are drawn once for a sample.
    pub setup: Vec<Field>,
    pub commands: Vec<Command>,
    settings: Commands,
    /// This lends the world to several threads. It is set if the commands are to race.
    share: Option<ShareWorld>,
}

impl Machine {
    pub fn new(
        case: &Case,
        scenario: &BoundScenario,
        columns: &Columns,
        settings: Commands,
        registry: &Registry,
    ) -> Result<Self, Problem> {
        let mut setup = Vec::new();
        let mut invariants = Vec::new();
        let mut commands: Vec<Vec<usize>> = Vec::new();
        let mut is_invariant = false;
        for (index, step) in scenario.steps.iter().enumerate() {
            let planned = &step.planned;
            if !planned.is_background && planned.step.keyword == Keyword::When {
                commands.push(Vec::new());
            }
            if !planned.is_background && planned.role != Role::Any {
                is_invariant = planned.role == Role::Then;
            }
            let before_commands = if is_invariant { &mut invariants } else { &mut setup };
            commands.last_mut().unwrap_or(before_commands).push(index);
        }
        if commands.is_empty() {
            let problem =
                case.document.source.problem(case.line(), "`@commands` finds no command here");
            return Err(problem.help("start each command with a `When` step"));
        }
        let share = (settings.threads > 1)
            .then(|| shared_world(scenario, &commands, registry))
            .transpose()?;
        let opening = [setup, invariants.clone()].concat();
        let are_of_setup = columns.needed_by(&opening);
        let fields = |steps: &[usize]| {
            let are_needed = columns.needed_by(steps);
            columns.fields(|column| are_needed[column] && !are_of_setup[column])
        };
        let command = |steps: Vec<usize>| Command {
            fields: fields(&steps),
            checked: [&steps[..], &invariants].concat().into(),
            steps: steps.into(),
        };
        let commands = commands.into_iter().map(command).collect();
        let share = share.flatten();
        Ok(Self {
            opening: opening.into(),
            invariants: invariants.into(),
            setup: columns.fields(|column| are_of_setup[column]),
            commands,
            settings,
            share,
        })
    }

    pub fn threads(&self) -> usize {
        if self.share.is_some() { self.settings.threads } else { 0 }
    }

    /// Returns a field for the serial sequence of commands, and then one for that of each thread.
    pub fn sequences(&self) -> impl Iterator<Item = Field> {
        let rows = self.commands.iter().map(|command| command.fields.clone()).collect();
        let command = Domain::variant(Form::Columns, rows);
        let max = self.settings.max;
        let of_threads = std::iter::repeat_n(max.min(MAX_COMMANDS_OF_A_THREAD), self.threads());
        let sequence = move |max| Domain::list(ListForm::Commands, command.clone(), 0, Some(max));
        std::iter::once(max).chain(of_threads).map(sequence).map(Field::from)
    }

    /// Returns the commands of a sequence, each with the values of its fields.
    pub fn calls(sequence: &Value) -> Vec<(usize, &[Value])> {
        let calls = sequence.children().iter().filter_map(|call| match call {
            Value::Variant(command, values) => Some((*command, &values[..])),
            _ => None,
        });
        calls.collect()
    }

    /// Makes the script of a sample, whose `values` are the set-up's and then the sequences.
    ///
    /// `width` is the number of the outline's columns.
    pub fn script(&self, values: &[Value], width: usize) -> Script {
        let mut texts = vec![String::new(); width];
        for (field, value) in self.setup.iter().zip(values) {
            texts[field.slot] = field.domain.text(value);
        }
        let plain = |steps: &Arc<[usize]>| StepGroup {
            steps: Arc::clone(steps),
            values: texts.clone(),
            picks: Vec::new(),
            command: None,
        };
        let group = |steps: &Arc<[usize]>, &(command, values): &(usize, &[Value])| {
            let mut group = StepGroup { command: Some(command), ..plain(steps) };
            for (field, value) in self.commands[command].fields.iter().zip(values) {
                let written = field.domain.written(value);
                group.values[field.slot] = written.text;
                group.picks.extend(written.picks.into_iter().map(|pick| (field.slot, pick)));
            }
            group
        };
        let mut sequences = values[self.setup.len()..].iter().map(Self::calls);
        let mut groups = vec![plain(&self.opening)];
        let serial = sequences.next().unwrap_or_default();
        groups.extend(serial.iter().map(|call| group(&self.commands[call.0].checked, call)));
        let mut sequences: Vec<_> = sequences.collect();
        let steps = |calls: &Vec<(usize, _)>| {
            calls.iter().map(|(command, _)| self.commands[*command].steps.len()).sum()
        };
        // Every serial order may have to be tried, so the longest thread loses commands until few
        // remain.
        while count_orders(sequences.iter().map(steps)) > MAX_ORDERS {
            sequences.iter_mut().max_by_key(|calls| steps(calls)).and_then(Vec::pop);
        }
        let mut lanes = Vec::new();
        for calls in sequences.iter().filter(|calls| !calls.is_empty()) {
            lanes.push(groups.len()..groups.len() + calls.len());
            groups.extend(calls.iter().map(|call| group(&self.commands[call.0].steps, call)));
        }
        let share = self.share.filter(|_| !lanes.is_empty());
        groups.extend(share.map(|_| plain(&self.invariants)));
        Script {
            groups,
            race: share.map(|share| Box::new(Race { lanes, serial_order: None, share })),
        }
    }
}

fn shared_world(
    scenario: &BoundScenario,
    commands: &[Vec<usize>],
    registry: &Registry,
) -> Result<Option<ShareWorld>, Problem> {
    commands.iter().flatten().try_fold(None, |_, &step| {
        let step = &scenario.steps[step];
        step.shares_world(registry).map(Some).ok_or_else(|| {
            let message =
                "with `threads`, each step of a command needs one definition that takes `&World`";
            let problem = scenario.document.source.problem(step.planned.step.line, message);
            problem.help(
                "change `&mut World` to `&World`, and keep what changes behind the type under test",
            )
        })
    })
}
