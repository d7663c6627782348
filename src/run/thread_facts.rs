//! What the system can tell about a thread that the code under test started.
//!
//! Rust does not record who started a thread. But on Linux a thread without a name of its own
//! inherits the system's name of its parent. So each trial names its thread with a tag, and every
//! unnamed thread that descends from it carries that tag. Other systems tell us nothing.

#![allow(unsafe_code)]

use std::sync::atomic::{AtomicU64, Ordering};

/// Identifies one trial among all those of the process.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct TrialTag(pub u64);

/// The system keeps 15 bytes of a name, which leaves nine digits for the tag.
const PREFIX: &str = "trial-";

impl TrialTag {
    pub(super) fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }

    /// It does not allocate, so a signal handler may call it.
    pub fn of_this_thread() -> Option<Self> {
        let name = system::thread_name();
        let name = std::ffi::CStr::from_bytes_until_nul(&name).ok()?.to_str().ok()?;
        name.strip_prefix(PREFIX)?.parse().ok().map(Self)
    }
}

/// Runs `work` with the thread tagged as that of a trial, or else as shared between trials.
pub(super) fn with_tag<T>(tag: Option<TrialTag>, work: impl FnOnce() -> T) -> T {
    let outer = system::thread_name();
    let name = tag.map_or("shared".into(), |TrialTag(number)| format!("{PREFIX}{number}"));
    let mut padded = Name::default();
    padded.iter_mut().zip(name.bytes()).for_each(|(slot, byte)| *slot = byte);
    system::set_thread_name(&padded);
    let output = work();
    system::set_thread_name(&outer);
    output
}

/// Says whether some code still holds this thread's `JoinHandle`, and so can learn how it ends.
pub(super) fn can_be_joined() -> bool {
    system::can_be_joined()
}

type Name = [u8; 16];

#[cfg(target_os = "linux")]
mod system {
    use std::ffi::c_int;
    use std::mem::MaybeUninit;

    use super::Name;

    unsafe extern "C" {
        fn pthread_attr_getdetachstate(of: *const libc::pthread_attr_t, state: *mut c_int)
        -> c_int;
    }

    pub fn thread_name() -> Name {
        let mut name = Name::default();
        // SAFETY: The kernel writes at most 16 bytes, which is the size of `name`.
        unsafe { libc::prctl(libc::PR_GET_NAME, name.as_mut_ptr()) };
        name
    }

    pub fn set_thread_name(name: &Name) {
        // SAFETY: The kernel reads at most 16 bytes, which is the size of `name`.
        unsafe { libc::prctl(libc::PR_SET_NAME, name.as_ptr()) };
    }

    pub fn can_be_joined() -> bool {
        let mut attributes = MaybeUninit::uninit();
        let mut state = libc::PTHREAD_CREATE_DETACHED;
        // SAFETY: The calling thread is alive. `attributes` is read and destroyed only after
        // `pthread_getattr_np` has initialised it.
        unsafe {
            if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
                pthread_attr_getdetachstate(attributes.as_ptr(), &mut state);
                libc::pthread_attr_destroy(attributes.as_mut_ptr());
            }
        }
        state == libc::PTHREAD_CREATE_JOINABLE
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use super::Name;

    pub fn thread_name() -> Name {
        Name::default()
    }

    pub fn set_thread_name(_: &Name) {}

    pub fn can_be_joined() -> bool {
        false
    }
}
