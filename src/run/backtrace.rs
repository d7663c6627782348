//! Trims a backtrace to the user's own frames. Stable Rust gives its frames only as text.

use std::backtrace::Backtrace;

/// The standard library's frames that stand between a `panic!` and the panic hook.
const PANICKING: [&str; 3] = ["rust_begin_unwind", "core::panicking::", "panicking::begin_panic"];
/// The frames that call a step: ours, and those that the attributes generate.
const CALLING: [&str; 2] = ["gherkin_trials::", "__INVENTORY"];

/// Returns the frames between the panic and the runner, or all for `RUST_BACKTRACE=full`.
pub(super) fn users_frames(backtrace: &Backtrace) -> String {
    let text = backtrace.to_string();
    if std::env::var_os("RUST_BACKTRACE").is_some_and(|style| style == "full") {
        return text.trim_end().to_owned();
    }
    let lines = text.lines().skip_while(|line| !is_frame_of(&PANICKING, line));
    let lines = lines.skip_while(|line| is_place(line) || is_frame_of(&PANICKING, line));
    lines.take_while(|line| !is_frame_of(&CALLING, line)).collect::<Vec<_>>().join("\n")
}

/// A frame's line has the function's name, and may be followed by a line with its place.
fn is_place(line: &str) -> bool {
    line.trim_start().starts_with("at ")
}

fn is_frame_of(functions: &[&str], line: &str) -> bool {
    !is_place(line) && functions.iter().any(|function| line.contains(function))
}
