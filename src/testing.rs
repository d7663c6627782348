//! What the unit tests share.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};
use yaml_rust2::{Yaml, YamlLoader};

use crate::diagnostic::Problem;
use crate::feature::{Conventions, Document, Source, parse};
use crate::plan::{Case, expand};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn document_of(text: &str) -> Result<Document, Problem> {
    parse(Source::new("x.feature".into(), "x.feature".into(), text.into(), Conventions::NATIVE))
}

pub fn cases_of(text: &str) -> Result<Vec<Case>, Problem> {
    expand(&Arc::new(document_of(text)?))
}

/// A path in the Cucumber project's public test data, which is kept beside the checkout.
pub fn official(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/conformance").join(path)
}

pub fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect()
}

pub fn yaml(path: &Path) -> Yaml {
    YamlLoader::load_from_str(&fs::read_to_string(path).unwrap()).unwrap().remove(0)
}
