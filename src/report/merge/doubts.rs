//! The warnings of a merge: what may be missing from the folder, and what may not belong in it.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::folder::{Folder, Shard, some_of};
use super::verdict::{ShardResult, Verdict};
use crate::diagnostic::Problem;
use crate::report::messages::Severity;
use crate::result::{Meta, Origin, OriginKind, meta_label};

/// A warning gives at most this many examples.
const MAX_EXAMPLES: usize = 5;
const IF_OLD: &str = "every file counts, so remove those of earlier runs";

pub(super) fn warnings(folder: &Folder, verdicts: &[Verdict]) -> Vec<Problem> {
    let mut warnings = missing_shards(&folder.shards);
    warnings.extend(mixed("CI builds", &folder.shards, |origin| origin.build.as_deref()));
    warnings.extend(mixed("commits", &folder.shards, Origin::commit));
    warnings.extend(mixed_texts(folder));
    warnings.extend(failures_that_may_be_old(verdicts));
    warnings
}

/// One test target under one `--meta` on one system. nextest's shards must add up to all of it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Partitioned<'a> {
    owner: String,
    meta: Meta,
    system: &'a str,
}

impl<'a> Partitioned<'a> {
    fn of(origin: &'a Origin) -> Self {
        Self { owner: origin.owner(), meta: origin.meta.clone(), system: &origin.system }
    }

    fn name(&self) -> String {
        match self.meta.is_empty() {
            true => self.owner.clone(),
            false => format!("{} [{}]", self.owner, meta_label(&self.meta)),
        }
    }
}

/// Compares the trials that ran with the counts that nextest's listings left.
fn missing_shards(shards: &[Shard]) -> Vec<Problem> {
    let mut listings = BTreeMap::<_, Vec<_>>::new();
    for shard in shards {
        if let OriginKind::Listing { runnable } = shard.origin.kind {
            listings.entry(Partitioned::of(&shard.origin)).or_default().push((shard, runnable));
        }
    }
    let is_a_share = |origin: &Origin| origin.attempt > 0 && !origin.is_inside_test;
    let shares = shards.iter().filter(|shard| !shard.is_listing() && is_a_share(&shard.origin));
    let unlisted = shares.map(|shard| Partitioned::of(&shard.origin));
    let unlisted: BTreeSet<_> = unlisted.filter(|it| !listings.contains_key(it)).collect();
    let mut warnings: Vec<_> = unlisted.iter().map(cannot_know).collect();
    for (target, listings) in listings {
        let ran = names_that_ran(&target, shards);
        // A trial that a listing ignores may have run all the same, and stands in for no other.
        let counts = listings.into_iter().map(|(listing, runnable)| {
            let ignored = listing.results.iter().filter(|it| ran.contains(&*it.name)).count();
            (ran.len().saturating_sub(ignored), runnable)
        });
        let shortest = counts.filter(|(ran, all)| ran < all).max_by_key(|(ran, all)| all - ran);
        warnings.extend(shortest.map(|(ran, runnable)| missing(&target, ran, runnable)));
    }
    warnings
}

fn names_that_ran<'a>(target: &Partitioned, shards: &'a [Shard]) -> HashSet<&'a str> {
    let mut names = HashSet::new();
    for shard in shards.iter().filter(|shard| shard.origin.system == target.system) {
        let ran = shard.results.iter().filter(|stored| {
            stored.severity > Severity::Ignored
                && stored.owner == target.owner
                && *ShardResult { shard, stored }.meta() == target.meta
        });
        names.extend(ran.map(|stored| stored.name.as_str()));
    }
    names
}

fn missing(target: &Partitioned, ran: usize, runnable: usize) -> Problem {
    let name = target.name();
    Problem::new(format!("the files hold only {ran} of the {runnable} trials of {name}"))
        .help("copy in every shard's files, and pass `--no-fail-fast` to nextest")
        .help("each call of nextest clears its messages folder, so give each shard its own")
}

fn cannot_know(target: &Partitioned) -> Problem {
    let name = target.name();
    Problem::new(format!("cannot know whether all of nextest's shards of {name} have arrived"))
        .help("no shard has left the file of its listing, which counts the trials")
        .help("use nextest 0.9.138 or later, and copy in every file of each shard")
}

/// Warns if the files give different answers to `which`.
fn mixed(what: &str, shards: &[Shard], which: fn(&Origin) -> Option<&str>) -> Option<Problem> {
    let mut files = BTreeMap::<&str, Vec<&str>>::new();
    for shard in shards {
        which(&shard.origin)
            .into_iter()
            .for_each(|it| files.entry(it).or_default().push(&shard.name));
    }
    let examples = files.iter().map(|(answer, files)| format!("{answer}: {}", some_of(files)));
    let message = format!("the files are of {} {what}", files.len());
    (files.len() > 1).then(|| with_examples(message, examples).help(IF_OLD))
}

fn mixed_texts(folder: &Folder) -> Vec<Problem> {
    // Two packages may each have their own file at one path.
    let mut texts_of_files = BTreeMap::<_, BTreeMap<_, Vec<&str>>>::new();
    for shard in &folder.shards {
        for &id in &shard.texts {
            let texts = texts_of_files.entry((&folder.texts[id].file, &shard.origin.package));
            texts.or_default().entry(id).or_default().push(&shard.name);
        }
    }
    texts_of_files.retain(|_, texts| texts.len() > 1);
    let mut warnings = Vec::new();
    for ((file, _), texts) in texts_of_files.iter().take(MAX_EXAMPLES) {
        let message = format!("the files hold {} different texts of {file}", texts.len());
        let examples = texts.values().map(|files| format!("one is in {}", some_of(files)));
        warnings.push(with_examples(message, examples).help(IF_OLD));
    }
    if let more @ 1.. = texts_of_files.len().saturating_sub(MAX_EXAMPLES) {
        warnings.push(Problem::new(format!("the texts of {more} more feature files differ too")));
    }
    warnings
}

fn failures_that_may_be_old(verdicts: &[Verdict]) -> Option<Problem> {
    let doubtful: Vec<_> =
        verdicts.iter().filter_map(|it| Some((it.decisive, it.later_pass?))).collect();
    let examples = doubtful.iter().map(|(failure, pass)| {
        format!("`{}` failed in {}, and passed in {pass}", failure.stored.name, failure.shard)
    });
    let message = match doubtful.len() {
        0 => return None,
        1 => "a failure may be old: it passed later, in a run that is not a retry".into(),
        count => format!("{count} failures may be old: they passed later, but not in a retry"),
    };
    let systems = "if the runs are of two systems, tell them apart with `--meta`";
    Some(with_examples(message, examples).help(IF_OLD).help(systems))
}

fn with_examples(message: String, examples: impl Iterator<Item = String>) -> Problem {
    examples.take(MAX_EXAMPLES).fold(Problem::new(message), Problem::help)
}
