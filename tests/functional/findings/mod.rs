//! What becomes of a property's failure once it is found.

mod going_on;
#[cfg(unix)]
mod rerun;
mod stored;
mod timeouts;
mod what_matters;

use crate::support::Package;

fn package(tags: &str, steps: &str, header: &str) -> Package {
    Package::with_property(tags, steps, header).env("SPECIMEN", "findings")
}
