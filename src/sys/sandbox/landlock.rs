//! Landlock: which files a program may open, and whom it may signal.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use crate::sys::checked;

const EXECUTE: u64 = 1 << 0;
const WRITE_FILE: u64 = 1 << 1;
const READ_FILE: u64 = 1 << 2;
const READ_FOLDER: u64 = 1 << 3;
const MAKE_DEVICES: u64 = 1 << 6 | 1 << 11;
const SIGNALS_AND_SOCKETS: u64 = 0b11;
const PATH_BENEATH: libc::c_int = 1;

/// Zero where the kernel has none. Version 6 is the first that governs signals.
pub fn landlock_version() -> u32 {
    // SAFETY: with this flag the call only returns a number.
    let version = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, 1) };
    version.try_into().unwrap_or(0)
}

pub struct Ruleset(OwnedFd);

impl Ruleset {
    /// Denies all but the use of one folder, and reading and running what is below `readable`. It
    /// uses nothing that came after `version`.
    pub fn new<'a>(
        version: u32,
        own: &Path,
        readable: impl Iterator<Item = &'a Path>,
    ) -> io::Result<Self> {
        let known_rights = match version {
            ..=1 => 13,
            2 => 14,
            3 | 4 => 15,
            _ => 16,
        };
        let all_rights: u64 = (1 << known_rights) - 1;
        let handled = [all_rights, 0, if version >= 6 { SIGNALS_AND_SOCKETS } else { 0 }];
        // SAFETY: the pointer and the size describe `handled`, and the descriptor is new.
        let rules = Self(unsafe {
            let call = libc::SYS_landlock_create_ruleset;
            let fd = libc::syscall(call, &raw const handled, size_of_val(&handled), 0);
            OwnedFd::from_raw_fd(checked(fd as _)?)
        });
        rules.allow(own, all_rights & !MAKE_DEVICES)?;
        rules.allow(Path::new("/dev/null"), READ_FILE | WRITE_FILE)?;
        for path in readable {
            let listing = if path.is_dir() { READ_FOLDER } else { 0 };
            rules.allow(path, EXECUTE | READ_FILE | listing)?;
        }
        Ok(rules)
    }

    fn allow(&self, path: &Path, rights: u64) -> io::Result<()> {
        #[repr(C, packed)]
        struct Rule(u64, libc::c_int);
        let place = File::options().read(true).custom_flags(libc::O_PATH).open(path)?;
        let rule = Rule(rights, place.as_raw_fd());
        let (call, rules) = (libc::SYS_landlock_add_rule, self.0.as_raw_fd());
        // SAFETY: `rule` has the layout of `landlock_path_beneath_attr`.
        checked(unsafe { libc::syscall(call, rules, PATH_BENEATH, &raw const rule, 0) } as _)
            .map(drop)
    }

    /// Binds the calling thread and its descendants for good. It is async-signal-safe.
    pub fn enforce(&self) -> io::Result<()> {
        // SAFETY: it touches no memory.
        let result =
            unsafe { libc::syscall(libc::SYS_landlock_restrict_self, self.0.as_raw_fd(), 0) };
        checked(result as _).map(drop)
    }
}
