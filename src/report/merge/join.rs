//! Makes one run of several: each trial, feature and definition once, in the order of the files.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::time::SystemTime;

use super::runs::{RunFiles, TargetFiles, as_one, error};
use crate::diagnostic::Problem;
use crate::result::{HookKind, Origin, OriginKind, SourceInfo, Status, SuiteInfo};
use crate::result::{TestStepResult, Timing, TrialInfo, TrialResult, WARNINGS_TRIAL, strictly};
use crate::text::StableHash;

pub(super) struct Joined {
    pub suite: SuiteInfo,
    pub trials: Vec<TrialResult>,
    pub timing: Timing,
    pub warnings: Vec<Problem>,
}

/// `runs` are the latest first, and `errors` stand for files that belong to none of them.
pub(super) fn join(
    runs: Vec<RunFiles>,
    mut errors: Vec<TrialResult>,
    mut warnings: Vec<Problem>,
    is_strict: bool,
) -> Joined {
    let mut suite = SuiteInfo::empty(origin(&runs));
    let mut shards: BTreeMap<String, Vec<TargetFiles>> = BTreeMap::new();
    for run in runs {
        errors.extend(run.faults);
        for (owner, target) in run.targets {
            shards.entry(owner).or_default().push(target);
        }
    }
    let mut trials = Vec::new();
    let mut texts: HashMap<String, String> = HashMap::new();
    for (owner, targets) in shards {
        targets.iter().for_each(|target| add_code(&mut suite, &target.suite));
        let runnable = targets.iter().map(|target| target.runnable).max().unwrap_or(0);
        let (sources, mut own, ran) = of_one_owner(targets);
        warnings.extend((ran < runnable).then(|| missing(&owner, ran, runnable)));
        add_sources(&mut suite, &mut texts, sources, &mut own, &owner);
        drop_repeated_hooks(&mut own);
        trials.extend(own);
    }
    let ends = trials.iter().map(|trial| trial.timing.start + trial.timing.duration);
    let start = suite.origin.start;
    let duration = ends.max().and_then(|end| end.duration_since(start).ok()).unwrap_or_default();
    if is_strict && !warnings.is_empty() {
        errors.push(error(WARNINGS_TRIAL.into(), warnings.drain(..).map(strictly).collect()));
    }
    trials.extend(errors);
    name_and_number(&mut trials);
    Joined { suite, trials, timing: Timing { start, duration }, warnings }
}

fn origin(runs: &[RunFiles]) -> Origin {
    Origin {
        package: String::new(),
        target: String::new(),
        kind: OriginKind::Merge,
        run: StableHash::of(runs.iter().map(|run| &run.origin.run)).hex(),
        build: runs.iter().find_map(|run| run.origin.build.clone()),
        iteration: 0,
        attempt: 0,
        start: runs.iter().map(|run| run.origin.start).min().unwrap_or_else(SystemTime::now),
    }
}

fn add_code(all: &mut SuiteInfo, suite: &SuiteInfo) {
    fn add_new<T: Clone + Eq + std::hash::Hash>(all: &mut Vec<T>, more: &[T]) {
        let known: HashSet<&T> = all.iter().collect();
        let new: Vec<_> = more.iter().filter(|item| !known.contains(item)).cloned().collect();
        all.extend(new);
    }
    add_new(&mut all.definitions, &suite.definitions);
    add_new(&mut all.parameter_types, &suite.parameter_types);
    add_new(&mut all.hooks, &suite.hooks);
}

/// The files and the trials in their order, and how many that are not ignored had a process.
fn of_one_owner(targets: Vec<TargetFiles>) -> (Vec<SourceInfo>, Vec<TrialResult>, usize) {
    let (mut sources, mut by_name) = (BTreeMap::new(), BTreeMap::<String, TrialResult>::new());
    let (mut order, mut ignored) = (Vec::new(), Vec::new());
    for target in targets {
        order = std::cmp::max_by_key(target.order, order, Vec::len);
        sources.extend(target.suite.sources.into_iter().map(|it| (PathBuf::from(&it.file), it)));
        ignored.extend(target.ignored);
        for trial in target.trials.into_values().filter_map(as_one) {
            let gives_way = |known: &TrialResult| known.status == Status::Skipped;
            if by_name.get(&trial.info.name).is_none_or(gives_way) {
                by_name.insert(trial.info.name.clone(), trial);
            }
        }
    }
    // `--run-ignored` runs trials that the listing did not count.
    let ran_ignored: HashSet<_> =
        ignored.iter().map(|it| &it.info.name).filter(|name| by_name.contains_key(*name)).collect();
    let ran = by_name.len() - ran_ignored.len();
    for trial in ignored {
        by_name.entry(trial.info.name.clone()).or_insert(trial);
    }
    let mut sources: Vec<_> = sources.into_values().collect();
    if order.len() == sources.len() {
        let ranks: HashMap<_, _> = order.iter().zip(0..).collect();
        sources.sort_by_key(|source| ranks.get(&source.file).copied());
    }
    let ranks: HashMap<_, _> = sources.iter().map(|source| &source.file).zip(0..).collect();
    let mut trials: Vec<_> = by_name.into_values().collect();
    trials.sort_by_cached_key(|TrialResult { info, .. }| {
        let rank = info.file.as_ref().and_then(|file| ranks.get(file));
        (rank.copied().unwrap_or(usize::MAX), info.pickle.as_ref().map(|pickle| pickle.position))
    });
    (sources, trials, ran)
}

/// Two packages may each have their own file at one path. The later one's gets its owner's name.
fn add_sources(
    suite: &mut SuiteInfo,
    texts: &mut HashMap<String, String>,
    sources: Vec<SourceInfo>,
    trials: &mut [TrialResult],
    owner: &str,
) {
    let package = owner.split("::").next().unwrap_or(owner);
    let mut renamed = HashMap::new();
    for source in sources {
        let (file, text) = (source.file.clone(), &source.text);
        let names = [file.clone(), format!("{package}/{file}"), format!("{owner}/{file}")];
        let is_free = |name: &String| texts.get(name).is_none_or(|known| known == text);
        let name = names.into_iter().find(is_free).unwrap_or_else(|| file.clone());
        if texts.insert(name.clone(), text.clone()).is_none() {
            suite.sources.push(SourceInfo { file: name.clone(), ..source });
        }
        renamed.insert(file, name);
    }
    for trial in trials {
        trial.info.file = trial.info.file.take().map(|it| renamed.get(&it).cloned().unwrap_or(it));
    }
}

/// Each process ran the hooks of the process and the feature, which a single run runs once.
fn drop_repeated_hooks(trials: &mut [TrialResult]) {
    let mut seen = HashSet::new();
    let mut keep_new = |hooks: &mut Vec<TestStepResult>, info: &TrialInfo| {
        hooks.retain(|result| {
            let kind = result.hook().map(|hook| hook.kind);
            let is_global = matches!(kind, Some(HookKind::BeforeAll | HookKind::AfterAll));
            let file = info.file.clone().filter(|_| !is_global);
            result.failure.is_some() || seen.insert((file, result.fingerprint()))
        });
    };
    trials.iter_mut().for_each(|trial| keep_new(&mut trial.set_up, &trial.info));
    trials.iter_mut().rev().for_each(|trial| keep_new(&mut trial.teardown, &trial.info));
}

pub(super) fn missing(owner: &str, ran: usize, runnable: usize) -> Problem {
    Problem::new(format!("the files hold only {ran} of the {runnable} trials of {owner}"))
        .help("copy in every shard's files, and pass `--no-fail-fast` to nextest")
        .help("each call of nextest clears its messages folder, so give each shard its own")
}

/// A name that several test targets have starts with its owner's.
fn name_and_number(trials: &mut [TrialResult]) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    trials.iter().for_each(|trial| *counts.entry(trial.info.name.clone()).or_default() += 1);
    for (number, TrialResult { info, .. }) in trials.iter_mut().enumerate() {
        info.number = number;
        if counts[&info.name] > 1 && !info.owner.is_empty() {
            info.name = format!("{}::{}", info.owner, info.name);
        }
    }
}
