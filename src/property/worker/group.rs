//! Each worker leads a process group, so that what its steps started can be ended with it.
//!
//! That also keeps it out of the terminal's group, where Ctrl-C would look like a crash of its
//! sample. Systems other than Unix have no such groups, and there only the worker itself is ended.

use std::process::{Child, Command};

#[cfg(unix)]
pub(super) fn lead_a_group(command: &mut Command) {
    std::os::unix::process::CommandExt::process_group(command, 0);
}

#[cfg(not(unix))]
pub(super) fn lead_a_group(_: &mut Command) {}

/// Kills a worker and all that it started.
pub(super) fn kill(worker: &mut Child) {
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        kill_process_group(Pid::from_child(worker), Signal::KILL).ok();
    }
    worker.kill().and_then(|()| worker.wait()).ok();
}

/// Kills this process, which is a worker, and all that it started.
pub(super) fn kill_own() -> ! {
    #[cfg(unix)]
    {
        use rustix::process::{Signal, getpid, kill_process_group};
        kill_process_group(getpid(), Signal::KILL).ok();
    }
    std::process::exit(1)
}

/// Says whether the parent of this process is no longer the one with this id.
#[cfg(unix)]
pub(super) fn has_lost_parent(id: u32) -> bool {
    std::os::unix::process::parent_id() != id
}

#[cfg(not(unix))]
pub(super) fn has_lost_parent(_: u32) -> bool {
    false
}
