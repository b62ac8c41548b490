//! Starts a program under limits in a process group of its own, and ends the whole group.

use std::ffi::{CString, OsStr};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use libc::{c_char, c_int, pid_t};

use super::{checked, signals};

/// Strings in the form that `execve` takes.
pub fn c_strings(words: impl IntoIterator<Item: AsRef<OsStr>>) -> io::Result<Vec<CString>> {
    words.into_iter().map(|word| Ok(CString::new(word.as_ref().as_bytes())?)).collect()
}

pub struct Launch<'a> {
    /// The program's path, then its arguments.
    pub words: &'a [CString],
    /// Of two settings of one variable, `getenv` finds the one in the first list.
    pub environment: [&'a [CString]; 2],
    pub folder: &'a CString,
    pub streams: [BorrowedFd<'a>; 3],
    pub address_space: Option<u64>,
    pub file_size: u64,
}

/// Makes this process the one that reaps whatever its children leave behind.
pub fn adopt_orphans() {
    // SAFETY: neither call touches memory. An inherited SIG_IGN would discard exit statuses.
    unsafe {
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        #[cfg(target_os = "linux")]
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1);
    }
}

/// A running program and its descendants. Dropping it kills and reaps them all.
pub struct Group {
    leader: pid_t,
    status: Option<ExitStatus>,
}

impl Group {
    pub fn start(launch: &Launch) -> io::Result<Self> {
        let pointers = |lists: &[&[CString]]| {
            let strings = lists.iter().copied().flatten();
            strings.map(|string| string.as_ptr()).chain([std::ptr::null()]).collect()
        };
        let mut child = Child {
            launch,
            words: pointers(&[launch.words]),
            environment: pointers(&launch.environment),
            error: None,
        };
        // The child shares our memory, so none of our handlers may run in it.
        let group = Self { leader: signals::blocked(|| child.spawn())?, status: None };
        child.error.map_or(Ok(group), Err)
    }

    /// A descriptor that turns readable when the program ends, where the system has such a thing.
    pub fn exit_notice(&self) -> Option<OwnedFd> {
        #[cfg(target_os = "linux")]
        // SAFETY: on success the descriptor is new, and nothing else owns it.
        unsafe {
            let fd = checked(libc::syscall(libc::SYS_pidfd_open, self.leader, 0) as c_int).ok()?;
            Some(std::os::fd::FromRawFd::from_raw_fd(fd))
        }
        #[cfg(not(target_os = "linux"))]
        None
    }

    /// Does not reap, so the group's id cannot pass to a stranger before [`Self::end`].
    pub fn has_exited(&self) -> bool {
        let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        // SAFETY: zeroes are a valid `siginfo_t`, and `waitid` writes one.
        unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            libc::waitid(libc::P_PID, self.leader as _, &mut info, flags) != 0 || info.si_signo != 0
        }
    }

    /// Kills and reaps every member, and returns how the program itself ended.
    pub fn end(&mut self) -> ExitStatus {
        *self.status.get_or_insert_with(|| {
            let (mut status, mut other) = (0, 0);
            // SAFETY: the leader is unreaped, so both ids are still ours. It may have left its
            // group, hence two kills. Our handlers restart an interrupted `waitpid`.
            unsafe {
                libc::kill(-self.leader, libc::SIGKILL);
                libc::kill(self.leader, libc::SIGKILL);
                libc::waitpid(self.leader, &mut status, 0);
                while libc::waitpid(-self.leader, &mut other, 0) > 0 {}
            }
            ExitStatus::from_raw(status)
        })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.end();
    }
}

/// All that the child needs before `execve`, prepared ahead because it may not allocate.
struct Child<'a> {
    launch: &'a Launch<'a>,
    words: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    error: Option<io::Error>,
}

impl Child<'_> {
    /// As `posix_spawn` does it, which cannot set limits. `fork` can, but copying the page tables
    /// costs about as much as a whole race.
    #[cfg(target_os = "linux")]
    fn spawn(&mut self) -> io::Result<pid_t> {
        extern "C" fn enter(child: *mut libc::c_void) -> c_int {
            // SAFETY: this is the `self` below, whose thread sleeps until `execve` or `_exit`.
            unsafe { (*child.cast::<Child>()).become_program() }
        }
        let mut stack = [std::mem::MaybeUninit::<u128>::uninit(); 4096];
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: the child has `stack` to itself, and is done with it when the call returns.
        checked(unsafe {
            libc::clone(enter, stack.as_mut_ptr_range().end.cast(), flags, (&raw mut *self).cast())
        })
    }

    /// Memory is not shared here, so a failure to start shows only as status 127.
    #[cfg(not(target_os = "linux"))]
    fn spawn(&mut self) -> io::Result<pid_t> {
        // SAFETY: the child makes only async-signal-safe calls, and `setpgid` touches no memory.
        unsafe {
            match checked(libc::fork())? {
                0 => self.become_program(),
                child => {
                    libc::setpgid(child, child);
                    Ok(child)
                }
            }
        }
    }

    fn become_program(&mut self) -> ! {
        self.error = self.execute().err();
        // SAFETY: `_exit` runs nothing of the parent's.
        unsafe { libc::_exit(127) }
    }

    fn execute(&self) -> io::Result<c_int> {
        let launch = self.launch;
        let limits = [
            (libc::RLIMIT_CORE, Some(0)),
            (libc::RLIMIT_FSIZE, Some(launch.file_size)),
            (libc::RLIMIT_AS, launch.address_space),
        ];
        // SAFETY: plain system calls, on strings and null-ended lists that outlive them.
        unsafe {
            checked(libc::setpgid(0, 0))?;
            // Should we be killed outright, the program goes with us.
            #[cfg(target_os = "linux")]
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            signals::reset_all();
            for (resource, limit) in limits {
                let Some(limit) = limit else { continue };
                // This fails only where a tighter limit is in force already.
                libc::setrlimit(
                    resource,
                    &libc::rlimit { rlim_cur: limit as _, rlim_max: limit as _ },
                );
            }
            for (target, stream) in (0..).zip(launch.streams) {
                checked(libc::dup2(stream.as_raw_fd(), target))?;
            }
            checked(libc::chdir(launch.folder.as_ptr()))?;
            checked(libc::execve(self.words[0], self.words.as_ptr(), self.environment.as_ptr()))
        }
    }
}
