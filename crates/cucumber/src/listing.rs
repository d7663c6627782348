//! Keeps what `main` prints out of nextest's listing, which one stray line would abort.
//!
//! A `main` written for cucumber-rs may print before it gets to the run, so this has to act before
//! `main`: it lists in a child process, and passes on only the lines that name tests.

use std::env;
use std::io::{self, Write};
use std::process::{self, Command, Stdio};

const IS_CHILD: &str = "GHERKIN_TRIALS_LISTING";

// The marker acknowledges that this runs before `main`, where it uses no thread and cannot panic.
ctor::declarative::ctor! {
    #[ctor(unsafe)]
    fn before_main() {
        // Without a child, the process lists for itself.
        if is_nextests_listing() && let Ok(status) = list_in_a_child() {
            process::exit(status);
        }
    }
}

fn is_nextests_listing() -> bool {
    env::var_os("NEXTEST").is_some()
        && env::var_os(IS_CHILD).is_none()
        && env::args_os().skip(1).take(3).eq(["--list", "--format", "terse"])
}

fn list_in_a_child() -> io::Result<i32> {
    let mut child = Command::new(env::current_exe()?);
    child.args(env::args_os().skip(1)).env(IS_CHILD, "1").stderr(Stdio::inherit());
    let output = child.output()?;
    let lines = output.stdout.split_inclusive(|&byte| byte == b'\n');
    let (tests, strays): (Vec<_>, Vec<_>) = lines.partition(|line| {
        let line = line.trim_ascii_end();
        line.ends_with(b": test") || line.ends_with(b": benchmark")
    });
    io::stderr().write_all(&strays.concat())?;
    io::stdout().write_all(&tests.concat())?;
    io::stdout().flush()?;
    Ok(output.status.code().unwrap_or(1))
}
