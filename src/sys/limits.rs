//! Resource limits, and the room that is left on a disk.

use std::io;
use std::path::Path;

use super::{c_strings, checked};

#[derive(Clone, Copy)]
pub enum Resource {
    AddressSpace,
    CoreSize,
    CpuTime,
    DataSize,
    FileSize,
    OpenFiles,
    Stack,
}

impl Resource {
    /// The option of `ulimit` that sets it.
    pub fn option(self) -> char {
        self.names().0
    }

    fn names(self) -> (char, libc::c_int) {
        let (option, id) = match self {
            Self::AddressSpace => ('v', libc::RLIMIT_AS),
            Self::CoreSize => ('c', libc::RLIMIT_CORE),
            Self::CpuTime => ('t', libc::RLIMIT_CPU),
            Self::DataSize => ('d', libc::RLIMIT_DATA),
            Self::FileSize => ('f', libc::RLIMIT_FSIZE),
            Self::OpenFiles => ('n', libc::RLIMIT_NOFILE),
            Self::Stack => ('s', libc::RLIMIT_STACK),
        };
        (option, id as _)
    }

    /// The most that this process may ask for, if there is such a bound.
    pub fn hard_limit(self) -> Option<u64> {
        let mut now = libc::rlimit { rlim_cur: 0, rlim_max: libc::RLIM_INFINITY };
        // SAFETY: the call writes one `rlimit`.
        unsafe { libc::getrlimit(self.names().1 as _, &mut now) };
        (now.rlim_max != libc::RLIM_INFINITY).then_some(now.rlim_max)
    }

    /// Sets both the soft and the hard limit; with none, lifts it as far as we may. It is
    /// async-signal-safe.
    pub fn limit(self, value: Option<u64>) -> io::Result<()> {
        // macOS refuses a limit below what the process has mapped, and that is gigabytes.
        if cfg!(target_os = "macos") && matches!(self, Self::AddressSpace) {
            return Ok(());
        }
        let set = |value| {
            let limit = libc::rlimit { rlim_cur: value, rlim_max: value };
            // SAFETY: the call reads one `rlimit`.
            checked(unsafe { libc::setrlimit(self.names().1 as _, &limit) }).map(drop)
        };
        match value {
            Some(value) => set(value),
            None => set(libc::RLIM_INFINITY).or_else(|_| self.hard_limit().map_or(Ok(()), set)),
        }
    }
}

#[allow(clippy::useless_conversion, reason = "the fields' types differ among systems")]
pub fn free_bytes(folder: &Path) -> io::Result<u64> {
    // SAFETY: zeroes are a valid `statvfs`, and the call writes one.
    let disk = unsafe {
        let mut disk: libc::statvfs = std::mem::zeroed();
        checked(libc::statvfs(c_strings([folder])?[0].as_ptr(), &mut disk))?;
        disk
    };
    // Some file systems state no size at all.
    Ok(if disk.f_blocks == 0 {
        u64::MAX
    } else {
        u64::from(disk.f_bavail).saturating_mul(disk.f_frsize.into())
    })
}
