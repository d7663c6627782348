//! `@commands`: divides a scenario's steps into set-up, invariants and commands.

pub(super) mod serial_orders;

use std::sync::Arc;

use self::serial_orders::{MAX_ORDERS, count_orders};
use crate::diagnostic::Problem;
use crate::feature::Keyword;
use crate::plan::{Case, Commands, Role};
use crate::property::generate::columns::Column;
use crate::property::generate::domain::{Domain, Value};
use crate::property::prepared::{Call, Sample};
use crate::run::{BoundScenario, Race, Script, StepGroup};
use crate::step::{Registry, ShareWorld};

const MAX_COMMANDS_OF_A_THREAD: usize = 3;

pub(super) struct Command {
    pub steps: Arc<[usize]>,
    /// Its steps, then the invariants.
    checked: Arc<[usize]>,
    /// The columns that are drawn afresh each time.
    pub columns: Vec<usize>,
}

pub(super) struct Machine {
    /// The set-up, then the invariants.
    opening: Arc<[usize]>,
    pub invariants: Arc<[usize]>,
    /// The columns that are drawn once for a sample.
    pub setup_columns: Vec<usize>,
    pub commands: Vec<Command>,
    settings: Commands,
    share: Option<ShareWorld>,
}

impl Machine {
    pub fn new(
        case: &Case,
        scenario: &BoundScenario,
        settings: Commands,
        registry: &Registry,
    ) -> Result<Self, Problem> {
        let (mut setup, mut invariants) = (Vec::new(), Vec::new());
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
        let uses = |steps: &[usize], column| {
            steps
                .iter()
                .any(|&step| scenario.steps[step].uses.iter().any(|used| used.column == column))
        };
        let opening = [setup, invariants.clone()].concat();
        let (setup_columns, others): (Vec<_>, Vec<_>) =
            (0..scenario.columns.len()).partition(|&column| uses(&opening, column));
        let command = |steps: Vec<usize>| Command {
            columns: others.iter().copied().filter(|&column| uses(&steps, column)).collect(),
            checked: [&steps[..], &invariants].concat().into(),
            steps: steps.into(),
        };
        let commands = commands.into_iter().map(command).collect();
        let share = share.flatten();
        Ok(Self {
            opening: opening.into(),
            invariants: invariants.into(),
            setup_columns,
            commands,
            settings,
            share,
        })
    }

    pub fn threads(&self) -> usize {
        if self.share.is_some() { self.settings.threads } else { 0 }
    }

    /// The set-up columns, the serial sequence, then a sequence for each thread.
    pub fn domains(&self, columns: &[Column]) -> Vec<Domain> {
        let of = |indexes: &[usize]| -> Vec<_> {
            indexes.iter().map(|&index| columns[index].domain.clone()).collect()
        };
        let command =
            Domain::Variant(self.commands.iter().map(|command| of(&command.columns)).collect());
        let sequence =
            |max: usize| Domain::list(command.clone(), 0, Some(max.min(self.settings.max)));
        let mut domains = of(&self.setup_columns);
        domains.push(sequence(self.settings.max));
        domains.extend((0..self.threads()).map(|_| sequence(MAX_COMMANDS_OF_A_THREAD)));
        domains
    }

    /// `values` are of [`domains`](Self::domains).
    pub fn sample(&self, columns: &[Column], values: &[Value]) -> Sample {
        let texts = |indexes: &[usize], values: &[Value]| -> Vec<_> {
            indexes
                .iter()
                .zip(values)
                .map(|(&index, value)| (index, columns[index].domain.text(value)))
                .collect()
        };
        let call = |value: &Value| {
            let Value::Variant(command, values) = value else { return None };
            Some(Call {
                command: *command,
                values: texts(&self.commands[*command].columns, values),
            })
        };
        let sequences = values[self.setup_columns.len()..].iter();
        let mut sequences: Vec<Vec<_>> =
            sequences.map(|calls| calls.children().iter().filter_map(call).collect()).collect();
        let steps = |calls: &Vec<Call>| {
            calls.iter().map(|call| self.commands[call.command].steps.len()).sum()
        };
        while count_orders(sequences[1..].iter().map(steps)) > MAX_ORDERS {
            sequences[1..].iter_mut().max_by_key(|calls| steps(calls)).and_then(Vec::pop);
        }
        Sample { values: texts(&self.setup_columns, values), sequences }
    }

    pub fn script(&self, sample: &Sample, width: usize) -> Script {
        let group = |steps: &Arc<[usize]>, call: Option<&Call>| {
            let mut values = vec![String::new(); width];
            for (column, text) in
                sample.values.iter().chain(call.iter().flat_map(|call| &call.values))
            {
                values[*column].clone_from(text);
            }
            StepGroup { steps: Arc::clone(steps), values, is_command: call.is_some() }
        };
        let mut groups = vec![group(&self.opening, None)];
        let mut sequences = sample.sequences.iter();
        let serial = sequences.next().into_iter().flatten();
        groups.extend(serial.map(|call| group(&self.commands[call.command].checked, Some(call))));
        let mut lanes = Vec::new();
        for calls in sequences.filter(|calls| !calls.is_empty()) {
            lanes.push(groups.len()..groups.len() + calls.len());
            groups.extend(
                calls.iter().map(|call| group(&self.commands[call.command].steps, Some(call))),
            );
        }
        let share = self.share.filter(|_| !lanes.is_empty());
        groups.extend(share.map(|_| group(&self.invariants, None)));
        Script {
            groups,
            race: share.map(|share| Box::new(Race { lanes, serial_order: None, share })),
        }
    }

    /// The commands of `script` whose precondition held.
    pub fn commands_run<'a>(
        &'a self,
        script: &'a Script,
        skipped: &'a [usize],
    ) -> impl Iterator<Item = usize> + 'a {
        let groups = script.groups.iter().enumerate();
        groups.filter(|(index, group)| group.is_command && !skipped.contains(index)).filter_map(
            |(_, group)| {
                self.commands.iter().position(|command| command.steps[0] == group.steps[0])
            },
        )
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
