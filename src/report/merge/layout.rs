//! Puts merged trials in the order of a single run, and gives trials and files distinct names.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use super::folder::{Folder, Shard, TextId};
use super::verdict::{ShardResult, Verdict};
use crate::result::{Meta, SourceInfo, TrialInfo, meta_label};

pub(super) struct Layout<'a> {
    folder: &'a Folder,
    /// The keys are the name of a shard and the path of a feature file.
    texts_of_shards: HashMap<(&'a str, &'a str), TextId>,
    /// The texts that some trial is of, in the order of the reports.
    shown_texts: Vec<TextId>,
    /// The path that reports give each of those texts.
    paths: HashMap<TextId, String>,
    /// The `--meta` pairs that every trial has.
    pub common_meta: Meta,
    /// The trial names that several test targets have.
    shared_by_owners: HashSet<&'a str>,
    /// The trial names that one test target has in several feature files.
    shared_by_files: HashSet<&'a str>,
}

impl<'a> Layout<'a> {
    /// Sorts `verdicts` by test target, feature file and line.
    pub fn sort(verdicts: &mut [Verdict<'a>], folder: &'a Folder) -> Self {
        let texts_of = |shard: &'a Shard| {
            shard
                .texts
                .iter()
                .map(|&id| ((shard.name.as_str(), folder.texts[id].file.as_str()), id))
        };
        let mut layout = Self {
            folder,
            texts_of_shards: folder.shards.iter().flat_map(texts_of).collect(),
            shown_texts: Vec::new(),
            paths: HashMap::new(),
            common_meta: common_meta(verdicts, folder),
            shared_by_owners: HashSet::new(),
            shared_by_files: HashSet::new(),
        };
        layout.find_shared_names(verdicts);
        let ranks = file_ranks(folder);
        // The sort is stable, so trials at one position stay in the order of their names.
        verdicts.sort_by_cached_key(|&Verdict { decisive, .. }| {
            let stored = decisive.stored;
            let rank = stored.file.as_deref().and_then(|file| ranks.get(&(&*stored.owner, file)));
            let rank = rank.copied().unwrap_or(usize::MAX);
            (&stored.owner, rank, layout.text_of(decisive), stored.position)
        });
        layout.name_texts(verdicts);
        layout
    }

    pub fn sources(&self) -> Vec<SourceInfo> {
        let source = |id: &TextId| SourceInfo {
            file: self.paths[id].clone(),
            ..self.folder.texts[*id].clone()
        };
        self.shown_texts.iter().map(source).collect()
    }

    /// Gives a trial its number, name, file and `--meta` in the merged run.
    pub fn label(&self, info: &mut TrialInfo, number: usize, result: &ShardResult) {
        let stored = result.stored;
        info.number = number;
        info.meta = result.meta().into_owned();
        info.meta.retain(|key, _| !self.common_meta.contains_key(key));
        let path = self.text_of(*result).and_then(|id| self.paths.get(&id));
        info.file = path.or(stored.file.as_ref()).cloned();
        let mut name = stored.name.clone();
        if self.shared_by_owners.contains(&*stored.name) && !stored.owner.is_empty() {
            name = format!("{}::{name}", stored.owner);
        }
        if let (true, Some(file)) = (self.shared_by_files.contains(&*stored.name), &stored.file) {
            name = format!("{name} [{file}]");
        }
        if !info.meta.is_empty() {
            name = format!("{name} [{}]", meta_label(&info.meta));
        }
        info.name_in_suite = (name != stored.name).then(|| stored.name.clone());
        info.name = name;
    }

    fn text_of(&self, result: ShardResult) -> Option<TextId> {
        let file = result.stored.file.as_deref()?;
        self.texts_of_shards.get(&(result.shard.name.as_str(), file)).copied()
    }

    /// `verdicts` are still in the order of their names, then of their test targets.
    fn find_shared_names(&mut self, verdicts: &[Verdict<'a>]) {
        for pair in verdicts.windows(2) {
            let [a, b] = [pair[0].decisive.stored, pair[1].decisive.stored];
            if a.name == b.name && a.owner != b.owner {
                self.shared_by_owners.insert(&a.name);
            } else if a.name == b.name && a.file != b.file {
                self.shared_by_files.insert(&a.name);
            }
        }
    }

    /// Two packages may each have their own file at one path, and one file may have changed
    /// between two shards. The first text keeps the path. Another package's text gets that
    /// package's name in front, and a further text of the same package gets a number.
    fn name_texts(&mut self, verdicts: &[Verdict<'a>]) {
        let mut packages_of_paths = HashMap::<String, &str>::new();
        for &Verdict { decisive, .. } in verdicts {
            let Some(id) = self.text_of(decisive).filter(|id| !self.paths.contains_key(id)) else {
                continue;
            };
            let package = decisive.shard.origin.package.as_str();
            let mut base = self.folder.texts[id].file.clone();
            if packages_of_paths.get(&base).is_some_and(|first| *first != package) {
                base = format!("{package}/{base}").trim_start_matches('/').to_owned();
            }
            let numbered = (2..).map(|number| format!("{base} ({number})"));
            let mut paths = [base.clone()].into_iter().chain(numbered);
            let path = paths.find(|path| !packages_of_paths.contains_key(path)).unwrap_or_default();
            packages_of_paths.insert(path.clone(), package);
            self.paths.insert(id, path);
            self.shown_texts.push(id);
        }
    }
}

fn common_meta(verdicts: &[Verdict], folder: &Folder) -> Meta {
    let mut all = verdicts.iter().map(|verdict| verdict.decisive.meta());
    let first = all.next().map(|meta| meta.into_owned());
    let first = first.or_else(|| Some(folder.shards.first()?.origin.meta.clone()));
    let mut common = first.unwrap_or_default();
    all.for_each(|meta| common.retain(|key, value| meta.get(key) == Some(value)));
    common
}

/// Ranks the feature files of each test target. They are in the order of a process that read them
/// all, such as nextest's listing, or else in the order of their paths.
fn file_ranks(folder: &Folder) -> HashMap<(&str, &str), usize> {
    let mut shards_of_owners = BTreeMap::<&str, Vec<&Shard>>::new();
    for shard in &folder.shards {
        let owners: HashSet<_> = shard.results.iter().map(|result| &*result.owner).collect();
        owners.into_iter().for_each(|it| shards_of_owners.entry(it).or_default().push(shard));
    }
    let mut ranks = HashMap::new();
    for (owner, mut shards) in shards_of_owners {
        shards.extend(
            folder.shards.iter().filter(|it| it.is_listing() && it.origin.owner() == owner),
        );
        let path = |id: &TextId| folder.texts[*id].file.as_str();
        let mut all: Vec<_> = shards.iter().flat_map(|shard| &shard.texts).map(path).collect();
        all.sort_by_key(|path| Path::new(*path));
        all.dedup();
        if let Some(whole) = shards.iter().find(|shard| shard.texts.len() == all.len()) {
            all = whole.texts.iter().map(path).collect();
        }
        ranks.extend(all.into_iter().enumerate().map(|(rank, path)| ((owner, path), rank)));
    }
    ranks
}
