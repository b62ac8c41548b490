//! Turns signals into bytes on a socket, so that ordinary code handles them in its own time.

use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, IntoRawFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicI32, Ordering};

#[cfg(target_os = "linux")]
use libc::__errno_location as errno_location;
#[cfg(not(target_os = "linux"))]
use libc::__error as errno_location;
use libc::{c_int, sighandler_t};

static WRITE_END: AtomicI32 = AtomicI32::new(-1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signal(pub c_int);

impl Signal {
    pub const HANG_UP: Self = Self(libc::SIGHUP);
    pub const SUSPEND: Self = Self(libc::SIGTSTP);
    pub const CONTINUE: Self = Self(libc::SIGCONT);
    pub const RESIZE: Self = Self(libc::SIGWINCH);
    /// The polite requests to end.
    pub const ENDING: [Self; 4] =
        [Self(libc::SIGINT), Self(libc::SIGTERM), Self(libc::SIGQUIT), Self::HANG_UP];

    /// Does what the signal would have done, had it not been caught: the shell sees it too.
    pub fn act_by_default(self) {
        let ours = self.set_handler(libc::SIG_DFL);
        // SAFETY: `raise` has no preconditions.
        unsafe { libc::raise(self.0) };
        self.set_handler(ours);
    }

    pub fn is_ignored(self) -> bool {
        self.handler() == libc::SIG_IGN
    }

    fn handler(self) -> sighandler_t {
        // SAFETY: zeroes are a valid `sigaction`, and with no new action the call only writes one.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(self.0, std::ptr::null(), &mut action);
            action.sa_sigaction
        }
    }

    fn set_handler(self, handler: sighandler_t) -> sighandler_t {
        // SAFETY: the handler is a default, `forward`, or one that this call returned before.
        unsafe { libc::signal(self.0, handler) }
    }
}

/// Makes a write beyond `ulimit -f` fail like one to a full disk, instead of killing the process.
pub fn survive_file_size_limit() {
    Signal(libc::SIGXFSZ).set_handler(libc::SIG_IGN);
}

/// Runs `work` with every signal blocked in this thread.
pub fn blocked<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: zeroes are a valid set, and the calls touch only the two sets.
    unsafe {
        let [mut all, mut before] = std::mem::zeroed();
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_SETMASK, &all, &mut before);
        let result = work();
        libc::pthread_sigmask(libc::SIG_SETMASK, &before, std::ptr::null_mut());
        result
    }
}

/// The signals that are ignored or caught now.
pub fn altered() -> Vec<Signal> {
    (1..32).map(Signal).filter(|signal| signal.handler() != libc::SIG_DFL).collect()
}

/// Gives the signals their default action, and unblocks all. It is async-signal-safe.
pub fn reset(signals: &[Signal]) {
    signals.iter().for_each(|signal| _ = signal.set_handler(libc::SIG_DFL));
    // SAFETY: zeroes are the empty set.
    unsafe { libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), std::ptr::null_mut()) };
}

/// The signals caught so far. It is readable while any is waiting.
pub struct Signals {
    read_end: UnixStream,
    previous: Vec<(Signal, sighandler_t)>,
}

impl Signals {
    pub fn catch(signals: impl IntoIterator<Item = Signal>) -> io::Result<Self> {
        let (read_end, write_end) = UnixStream::pair()?;
        read_end.set_nonblocking(true)?;
        write_end.set_nonblocking(true)?;
        // Never closed, since the handler may run at any time.
        WRITE_END.store(write_end.into_raw_fd(), Ordering::SeqCst);
        let handler = forward as extern "C" fn(c_int) as sighandler_t;
        let previous = signals.into_iter().map(|signal| (signal, signal.set_handler(handler)));
        Ok(Self { read_end, previous: previous.collect() })
    }

    pub fn take(&self) -> Option<Signal> {
        let mut byte = [0];
        (&self.read_end).read_exact(&mut byte).ok().map(|()| Signal(byte[0].into()))
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        for &(signal, handler) in &self.previous {
            signal.set_handler(handler);
        }
    }
}

impl AsFd for Signals {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.read_end.as_fd()
    }
}

extern "C" fn forward(signal: c_int) {
    let byte = signal as u8;
    // SAFETY: `write` is async-signal-safe, and the buffer is the one byte of `byte`. The
    // interrupted code may be about to read `errno`, which is this thread's own.
    unsafe {
        let errno = *errno_location();
        libc::write(WRITE_END.load(Ordering::SeqCst), (&raw const byte).cast(), 1);
        *errno_location() = errno;
    }
}
