//! Starts a thread for a few milliseconds of work beside this one.

use std::io;
use std::thread::{self, Scope, ScopedJoinHandle};

/// In a virtual machine, Linux often starts a thread on its parent's core, and takes milliseconds to
/// move it. So the parent lets it run at once, and it moves itself.
pub fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> io::Result<ScopedJoinHandle<'scope, T>> {
    #[cfg(target_os = "linux")]
    let work = {
        // SAFETY: it has no arguments.
        let parents_core = unsafe { libc::sched_getcpu() };
        move || {
            leave(parents_core);
            work()
        }
    };
    thread::Builder::new().spawn_scoped(scope, work).inspect(|_| thread::yield_now())
}

/// Moves this thread off a `core`, and leaves it free to return. With no other core, nothing happens.
#[cfg(target_os = "linux")]
fn leave(core: i32) {
    let size = size_of::<libc::cpu_set_t>();
    // SAFETY: a set of zeroes is valid, each call gets one of `size` bytes, and `core` is within it.
    unsafe {
        let mut allowed = std::mem::zeroed();
        let is_in_a_set = (0..libc::CPU_SETSIZE).contains(&core);
        if is_in_a_set && libc::sched_getaffinity(0, size, &mut allowed) == 0 {
            let mut others = allowed;
            libc::CPU_CLR(core as usize, &mut others);
            libc::sched_setaffinity(0, size, &others);
            libc::sched_setaffinity(0, size, &allowed);
        }
    }
}
