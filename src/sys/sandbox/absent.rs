//! Stands in for the sandbox on systems that lack it.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::{fs, io};

pub enum Ruleset {}

impl Ruleset {
    pub fn new<'a>(_: u32, _: &Path, _: impl Iterator<Item = &'a Path>) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn enforce(&self) -> io::Result<()> {
        match *self {}
    }
}

pub fn landlock_version() -> u32 {
    0
}

pub fn deny_calls() -> bool {
    false
}

pub fn own_process_group() -> io::Result<()> {
    // SAFETY: it touches no memory.
    super::checked(unsafe { libc::setpgid(0, 0) }).map(drop)
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(mode))
}

pub fn detach() {}

pub fn drop_privileges() -> io::Result<()> {
    Ok(())
}

pub fn fix_addresses() -> bool {
    false
}

pub fn bound_privileges() {}
