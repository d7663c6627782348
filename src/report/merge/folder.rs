//! Reads the folder of a merge, and keeps once what its files repeat: feature files and code.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt;
use std::hash::Hash;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::error;
use crate::diagnostic::Problem;
use crate::report::messages::{ResultLoader, StoredResult};
use crate::report::{CiBuild, Stream, printable};
use crate::result::{CiJob, Meta, Origin, OriginKind, SourceInfo, SuiteInfo, TrialResult};
use crate::text::StableHash;

/// A message names at most this many files of a kind.
const MAX_NAMED_FILES: usize = 3;

/// An index into [`Folder::texts`].
pub(super) type TextId = usize;

/// The messages file of one process.
pub(super) struct Shard {
    /// Its path under the folder.
    pub name: String,
    pub origin: Origin,
    pub results: Vec<StoredResult>,
    pub loader: ResultLoader,
    /// The feature files that it read, in their order.
    pub texts: Vec<TextId>,
    /// As [`Stream::fault`].
    pub fault: Option<String>,
}

pub(super) struct Folder {
    pub shards: Vec<Shard>,
    /// Each text that some shard has of some feature file.
    pub texts: Vec<SourceInfo>,
    /// The definitions, parameter types and hooks of all shards.
    pub code: SuiteInfo,
    /// What was left out, and why.
    pub notes: Vec<String>,
    /// The names and faults of the files that do not say what wrote them.
    unreadable: Vec<(String, String)>,
    /// The ids of the other CI builds whose files were left out.
    other_builds: BTreeSet<String>,
    /// The ids of the texts that each path of a feature file has.
    texts_of_paths: HashMap<String, Vec<TextId>>,
}

impl Folder {
    pub fn read(path: &Path, build: &CiBuild) -> Result<Self, Problem> {
        let mut folder = Self::empty();
        let mut left_out = BTreeMap::<String, Vec<String>>::new();
        for file in messages_files(path)? {
            let name = name_under(path, &file);
            if let Some(reason) = folder.add_unless_left_out(&name, Stream::read(&file), build) {
                left_out.entry(reason).or_default().push(name);
            }
        }
        for (reason, files) in left_out {
            folder.notes.push(format!("left out {}, since {reason}", some_of(&files)));
        }
        Ok(folder)
    }

    fn empty() -> Self {
        Self {
            shards: Vec::new(),
            texts: Vec::new(),
            code: SuiteInfo::empty(Origin::new(OriginKind::Merge, String::new())),
            notes: Vec::new(),
            unreadable: Vec::new(),
            other_builds: BTreeSet::new(),
            texts_of_paths: HashMap::new(),
        }
    }

    /// Returns why the file is left out, if it is.
    fn add_unless_left_out(
        &mut self,
        name: &str,
        stream: Stream,
        build: &CiBuild,
    ) -> Option<String> {
        let Stream { suite, results, loader, fault } = stream;
        let Some(SuiteInfo { origin, sources, definitions, parameter_types, hooks }) = suite else {
            self.unreadable.extend(fault.map(|fault| (name.to_owned(), fault)));
            return None;
        };
        if origin.kind == OriginKind::DryRun {
            return Some("it is a dry run".into());
        }
        if let (Some(own), Some(other)) = (&build.id, &origin.build)
            && own != other
        {
            self.other_builds.insert(other.clone());
            return Some(format!("it is of the CI build {other}, not {own}"));
        }
        add_new(&mut self.code.definitions, definitions);
        add_new(&mut self.code.parameter_types, parameter_types);
        add_new(&mut self.code.hooks, hooks);
        let texts = sources.into_iter().map(|source| self.text_id(source)).collect();
        self.shards.push(Shard { name: name.to_owned(), origin, results, loader, texts, fault });
        None
    }

    fn text_id(&mut self, source: SourceInfo) -> TextId {
        let ids = self.texts_of_paths.entry(source.file.clone()).or_default();
        ids.iter().copied().find(|&id| self.texts[id].text == source.text).unwrap_or_else(|| {
            ids.push(self.texts.len());
            self.texts.push(source);
            self.texts.len() - 1
        })
    }

    /// A merge of nothing must not pass. nextest's listings alone are nothing.
    pub fn check_that_a_run_is_left(&self, path: &Path, build: &CiBuild) -> Result<(), Problem> {
        if !self.unreadable.is_empty() || self.shards.iter().any(|shard| !shard.is_listing()) {
            return Ok(());
        }
        let folder = shown(path);
        let help = "run the tests with GHERKIN_MESSAGES set to it, and copy every shard's files in";
        Err(match (self.other_builds.last(), &build.id) {
            (Some(other), Some(own)) => {
                Problem::new(format!("{folder} holds no run of this CI build, {own}"))
                    .help("copy in the files of this build's shards")
                    .help(format!("to merge the other build, set {}={other}", build.variable))
            }
            _ => Problem::new(format!("{folder} holds the messages of no run")).help(help),
        })
    }

    /// Returns an error for each file that is cut off, damaged or not ours.
    pub fn errors(&self) -> Vec<TrialResult> {
        let unreadable = self.unreadable.iter().map(|(name, fault)| (name, fault));
        let faulty = self.shards.iter().filter_map(|it| Some((&it.name, it.fault.as_ref()?)));
        let help = "run its trials again, or remove it if it is of no run that you mean to merge";
        let as_error = |(name, fault)| {
            error(format!("[{name}]"), vec![Problem::new(format!("{name} {fault}")).help(help)])
        };
        unreadable.chain(faulty).map(as_error).collect()
    }

    /// The merged run is of the merging job's CI build. Outside CI, it is of the one build and
    /// commit that the files name, if they agree.
    pub fn merged_origin(&self, build: CiBuild, meta: Meta) -> Origin {
        let origins = || self.shards.iter().map(|shard| &shard.origin);
        let runs: BTreeSet<_> = origins().map(|origin| &origin.run).collect();
        let mut merged =
            Origin { meta, ..Origin::new(OriginKind::Merge, StableHash::of(runs).hex()) };
        merged.start = origins().map(|origin| origin.start).min().unwrap_or(merged.start);
        let mut of_ci = origins().filter(|origin| origin.build.is_some() || origin.ci.is_some());
        let agreed = of_ci.next().filter(|first| {
            of_ci.all(|other| other.build == first.build && other.commit() == first.commit())
        });
        let of_files = agreed.and_then(|origin| origin.ci.clone());
        let of_files = of_files.map(|job| CiJob { name: String::new(), attempt: None, ..job });
        merged.build = build.id.or_else(|| agreed?.build.clone());
        merged.ci = match (build.job, of_files) {
            // The files know best which commit was tested.
            (Some(own), Some(of_files)) if of_files.commit.is_some() => {
                Some(CiJob { name: own.name, attempt: own.attempt, ..of_files })
            }
            (own, of_files) => own.or(of_files),
        };
        merged
    }
}

impl Shard {
    pub fn is_listing(&self) -> bool {
        matches!(self.origin.kind, OriginKind::Listing { .. })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = humantime::format_rfc3339_seconds(printable(self.origin.start));
        write!(f, "{} (run at {start})", self.name)
    }
}

/// Returns `a, b, c and 5 more`.
pub(super) fn some_of(names: &[impl AsRef<str>]) -> String {
    let named: Vec<_> = names.iter().take(MAX_NAMED_FILES).map(AsRef::as_ref).collect();
    match names.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

fn add_new<T: Clone + Eq + Hash>(all: &mut Vec<T>, mut more: Vec<T>) {
    // The processes of one test binary all have the same code.
    if all.ends_with(&more) {
        return;
    }
    let known: HashSet<&T> = all.iter().collect();
    more.retain(|item| !known.contains(item));
    all.append(&mut more);
}

fn messages_files(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(|error| {
            let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
            Problem::new(format!("cannot merge {}: {cause}", shown(error.path().unwrap_or(folder))))
                .help("name the folder that holds the files of `--messages`")
        })?;
        if entry.file_type().is_file() && Stream::may_be_in(entry.path()) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

fn name_under(folder: &Path, file: &Path) -> String {
    let name = file.strip_prefix(folder).ok().filter(|name| *name != Path::new(""));
    name.unwrap_or(file).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// A relative path starts at the package, which is not always where it was typed.
fn shown(folder: &Path) -> String {
    std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned()).display().to_string()
}
