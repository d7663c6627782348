//! The text of `--help`.

use super::table::{Declaration, OPTIONS, Section};

pub(crate) fn help() -> String {
    let mut text = String::from(
        "Runs Gherkin scenarios as tests.\n\n\
         Usage: cargo test --test TARGET -- [OPTIONS] [FILTER]...\n\n\
         A FILTER is part of a trial's name, or path/to/x.feature[:LINE].\n\n\
         Options, each also a variable, for nextest (set a switch to 1):\n",
    );
    for Declaration { usage, variables, meaning, .. } in of_section(Section::Ours) {
        let variable = variables.first().unwrap_or(&"");
        text.push_str(&format!("  {usage:<22}{variable:<23}{meaning}\n"));
    }
    text.push_str("\nOptions of Rust's own test harness:");
    for Declaration { usage, variables, meaning, .. } in of_section(Section::Libtest) {
        text.push_str(&format!("\n  {usage:<27}{meaning}"));
        text.extend(variables.iter().map(|variable| format!(" [{variable}]")));
    }
    text
}

fn of_section(section: Section) -> impl Iterator<Item = &'static Declaration> {
    OPTIONS.iter().filter(move |option| option.section == section)
}
