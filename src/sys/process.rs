//! Starts a program under limits in a process group of its own, and ends the whole group.

use std::ffi::CString;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::time::Duration;

use libc::{c_char, pid_t};

use super::janitor::Janitor;
use super::limits::Resource;
use super::sandbox::{self, Ruleset};
use super::{checked, signals};

pub struct Launch<'a> {
    /// The program's path, then its arguments.
    pub words: &'a [CString],
    pub environment: &'a [&'a CString],
    pub folder: &'a CString,
    pub streams: [BorrowedFd<'a>; 3],
    pub limits: &'a [(Resource, Option<u64>)],
    pub altered_signals: &'a [signals::Signal],
    pub drops_privileges: bool,
    pub rules: Option<&'a Ruleset>,
}

pub enum NoStart {
    /// The file is no program.
    Program(io::Error),
    /// Our own hard limit is below the one asked for.
    Limit(Resource),
    Host(io::Error),
}

impl From<io::Error> for NoStart {
    fn from(cause: io::Error) -> Self {
        Self::Host(cause)
    }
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
pub struct Group<'a> {
    leader: pid_t,
    slot: &'a AtomicI32,
    ending: Option<(ExitStatus, Duration)>,
}

impl<'a> Group<'a> {
    pub fn start(launch: &Launch, janitor: &'a Janitor) -> Result<Self, NoStart> {
        let slot = janitor.reserve();
        let pointers = |strings: &mut dyn Iterator<Item = &CString>| {
            strings.map(|string| string.as_ptr()).chain([std::ptr::null()]).collect()
        };
        let mut child = Child {
            launch,
            slot,
            words: pointers(&mut launch.words.iter()),
            environment: pointers(&mut launch.environment.iter().copied()),
            error: None,
        };
        // The child shares our memory, so none of our handlers may run in it.
        let leader = signals::blocked(|| child.spawn()).inspect_err(|_| slot.store(0, SeqCst))?;
        let group = Self { leader, slot, ending: None };
        child.error.map_or(Ok(group), Err)
    }

    pub fn id(&self) -> u32 {
        self.leader as u32
    }

    /// A descriptor that turns readable when the program ends, where the system has such a thing.
    pub fn exit_notice(&self) -> Option<OwnedFd> {
        #[cfg(target_os = "linux")]
        // SAFETY: on success the descriptor is new, and nothing else owns it.
        unsafe {
            let fd =
                checked(libc::syscall(libc::SYS_pidfd_open, self.leader, 0) as libc::c_int).ok()?;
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

    /// Kills and reaps every member. Returns how the program itself ended, and its CPU time.
    pub fn end(&mut self) -> (ExitStatus, Duration) {
        *self.ending.get_or_insert_with(|| {
            let (mut status, mut other) = (0, 0);
            // SAFETY: the leader is unreaped, so both ids are still ours. It may have left its
            // group, hence two kills. Our handlers restart an interrupted wait. Zeroes are a valid
            // `rusage`.
            let usage = unsafe {
                let mut usage: libc::rusage = std::mem::zeroed();
                libc::kill(-self.leader, libc::SIGKILL);
                libc::kill(self.leader, libc::SIGKILL);
                self.slot.store(0, SeqCst);
                libc::wait4(self.leader, &mut status, 0, &mut usage);
                while libc::waitpid(-self.leader, &mut other, 0) > 0 {}
                usage
            };
            let duration =
                |time: libc::timeval| Duration::new(time.tv_sec as _, 1000 * time.tv_usec as u32);
            (ExitStatus::from_raw(status), duration(usage.ru_utime) + duration(usage.ru_stime))
        })
    }
}

impl Drop for Group<'_> {
    fn drop(&mut self) {
        self.end();
    }
}

/// All that the child needs before `execve`, prepared ahead because it may not allocate.
struct Child<'a> {
    launch: &'a Launch<'a>,
    words: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    slot: &'a AtomicI32,
    error: Option<NoStart>,
}

impl Child<'_> {
    /// As `posix_spawn` does it, which cannot set limits. `fork` can, but copying the page tables
    /// costs about as much as a whole race.
    #[cfg(target_os = "linux")]
    fn spawn(&mut self) -> io::Result<pid_t> {
        extern "C" fn enter(child: *mut libc::c_void) -> libc::c_int {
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
        let Err(error) = self.execute();
        self.error = Some(error);
        // SAFETY: `_exit` runs nothing of the parent's.
        unsafe { libc::_exit(127) }
    }

    fn execute(&self) -> Result<std::convert::Infallible, NoStart> {
        let launch = self.launch;
        sandbox::own_process_group()?;
        self.slot.store(std::process::id() as pid_t, SeqCst);
        // SAFETY: plain system calls, on a string that outlives them.
        unsafe {
            for (target, stream) in (0..).zip(launch.streams) {
                checked(libc::dup2(stream.as_raw_fd(), target))?;
            }
            checked(libc::chdir(launch.folder.as_ptr()))?;
            libc::umask(0o022);
        }
        for &(resource, limit) in launch.limits {
            resource.limit(limit).map_err(|_| NoStart::Limit(resource))?;
        }
        if launch.drops_privileges {
            sandbox::drop_privileges()?;
        }
        launch.rules.map_or(Ok(()), Ruleset::enforce)?;
        sandbox::detach();
        signals::reset(launch.altered_signals);
        signals::survive_file_size_limit();

        // SAFETY: the strings and the null-ended lists outlive the call.
        unsafe { libc::execve(self.words[0], self.words.as_ptr(), self.environment.as_ptr()) };
        let cause = io::Error::last_os_error();
        Err(match cause.raw_os_error() {
            Some(libc::ENOENT | libc::ENOEXEC | libc::EACCES | libc::ELOOP) => {
                NoStart::Program(cause)
            }
            _ => NoStart::Host(cause),
        })
    }
}
