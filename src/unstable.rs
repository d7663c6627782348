//! What the attributes and `gherkin-trials-cucumber` need of this crate.
//!
//! **Unstable.** Nothing here is public API, and any release may change it. Those two crates
//! depend on this one's exact version.
