//! A process that outlives us by a moment, to tidy up if we are killed outright.

use std::io::{self, PipeWriter, Read};
use std::path::Path;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};

use super::activity::Activity;
use super::checked;

/// More than the most runs at once: seven for each of 1024 jobs.
const SLOTS: usize = 8192;

pub struct Janitor {
    /// The process groups that are running, in memory that both processes share.
    groups: &'static [AtomicI32; SLOTS],
    /// The janitor waits for this to close, which our death does too.
    lifeline: Option<PipeWriter>,
    pid: libc::pid_t,
}

impl Janitor {
    /// In the end it kills the groups that are left, and removes `folder`. It fails if another thread is
    /// running, since the janitor could then inherit a lock that nobody will release.
    pub fn start(folder: &Path) -> io::Result<Self> {
        if Activity::threads_here() > 1 {
            return Err(io::Error::other("grading must start before any other thread"));
        }
        let (mut ours, lifeline) = io::pipe()?;
        let (access, kind) =
            (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_ANON);
        // SAFETY: the mapping is zeroed, large enough and never unmapped. With no other thread, the
        // child of `fork` may run any code, and it leaves through `_exit`.
        unsafe {
            let memory = libc::mmap(std::ptr::null_mut(), 4 * SLOTS, access, kind, -1, 0);
            if memory == libc::MAP_FAILED {
                return Err(io::Error::last_os_error());
            }
            let groups = &*memory.cast::<[AtomicI32; SLOTS]>();
            if let pid @ 1.. = checked(libc::fork())? {
                return Ok(Self { groups, lifeline: Some(lifeline), pid });
            }
            // A signal to our process group or to our name must miss it.
            libc::setsid();
            #[cfg(target_os = "linux")]
            libc::prctl(libc::PR_SET_NAME, c"janitor".as_ptr());
            drop(lifeline);
            let _ = ours.read_to_end(&mut Vec::new());
            for group in groups.iter().map(|slot| slot.load(SeqCst)).filter(|&group| group > 0) {
                libc::kill(-group, libc::SIGKILL);
            }
            let _ = std::fs::remove_dir_all(folder);
            libc::_exit(0)
        }
    }

    /// A place for a group's id. Storing 0 frees it.
    pub fn reserve(&self) -> &AtomicI32 {
        let is_taken = |slot: &&AtomicI32| slot.compare_exchange(0, -1, SeqCst, SeqCst).is_ok();
        self.groups.iter().find(is_taken).expect("there are more slots than jobs")
    }
}

impl Drop for Janitor {
    fn drop(&mut self) {
        self.lifeline = None;
        // SAFETY: it touches no memory.
        unsafe { libc::waitpid(self.pid, std::ptr::null_mut(), 0) };
    }
}
