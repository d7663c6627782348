//! The exit statuses of a test binary.

pub(super) const SUCCESS: u8 = 0;
/// libtest exits with this after a failure or a bad option.
pub(super) const FAILURE: u8 = 101;

pub(super) fn of_verdict(has_passed: bool) -> u8 {
    if has_passed { SUCCESS } else { FAILURE }
}
