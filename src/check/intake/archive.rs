//! Unpacks a zip with the system's `unzip`, once its listing has shown it to be safe.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::check::exec::host::HostError;
use crate::check::exec::run::{End, MIB};
use crate::check::exec::runner::Runner;
use crate::check::exec::sandbox::Sandbox;
use crate::check::exec::tool::{Output, Tool, install};
use crate::files;
use crate::text::{self, quoted};

#[derive(Clone, Copy)]
pub struct Allowance {
    mib: u64,
    entries: usize,
}

pub const CLASS: Allowance = Allowance { mib: 1024, entries: 50_000 };
pub const STUDENT: Allowance = Allowance { mib: 128, entries: 5_000 };
const MOST_DEPTH: usize = 16;
/// `unzip` takes an archive's name for a pattern, so it gets a link with a plain name.
const LINK: &str = "archive.zip";
const CONTENTS: &str = "contents";
const DISK_FULL_STATUS: i32 = 50;

pub fn unzip() -> Option<Tool> {
    Tool::find("unzip")
}

pub fn contents(unpacked: &Sandbox) -> PathBuf {
    unpacked.folder.join(CONTENTS)
}

/// The inner error says why the archive is refused.
pub fn unpack(
    runner: &Runner,
    archive: &Path,
    allowance: Allowance,
) -> Result<Result<Sandbox, String>, HostError> {
    let name = text::path(Path::new(archive.file_name().unwrap_or_default()));
    let mut unzip = unzip()
        .ok_or_else(|| HostError::cannot(format_args!("unpack {name}"), install("unzip")))?;
    // In the C locale, it would spell out each letter with an accent.
    unzip.environment.push("LC_ALL=C.UTF-8".into());
    unzip.limits.disk = 2 * allowance.mib * MIB;
    let real = match files::ensure_regular(archive).and_then(|()| archive.canonicalize()) {
        Ok(real) => real,
        Err(cause) => return Ok(Err(cause.to_string())),
    };
    let sandbox = runner.sandbox(&[&real])?;
    let prepared = std::os::unix::fs::symlink(&real, sandbox.folder.join(LINK))
        .and_then(|()| std::fs::create_dir(contents(&sandbox)));
    prepared.map_err(|cause| HostError::file("write in", sandbox.folder.path(), cause))?;

    let listing = unzip.with(["-Z", "-s", "-T", "--h", "--t", LINK]).run(runner, &sandbox)?;
    let entries = Vec::from_iter(listing.lines.iter().filter_map(|line| Entry::parse(line)));
    if let Some(reason) = refusal(&entries, allowance).or_else(|| damage(&listing)) {
        return Ok(Err(reason));
    }
    if entries.is_empty() {
        return Ok(Ok(sandbox));
    }
    let unpacked = unzip.with(["-qq", "-n", "-DD", LINK, "-d", CONTENTS]).run(runner, &sandbox)?;
    if unpacked.end == End::Exited(DISK_FULL_STATUS) {
        runner.ensure_free_space(&runner.sandbox(&[])?)?;
    }
    Ok(damage(&unpacked).map_or(Ok(sandbox), Err))
}

/// Status 1 is a mere warning, such as that a file's mode could not be set.
fn damage(output: &Output) -> Option<String> {
    match output.end {
        End::Exited(0 | 1) => None,
        End::Exited(_) => Some("it is damaged, or no zip archive".into()),
        ref end => Some(format!("it is damaged or too large: unzip {end}")),
    }
}

/// A line of `unzip -Z`.
struct Entry<'a> {
    is_link: bool,
    is_encrypted: bool,
    bytes: u64,
    name: &'a str,
}

impl<'a> Entry<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let mut rest = line;
        let mut field = || {
            let (word, after) = rest.trim_start().split_once(' ')?;
            rest = after;
            Some(word)
        };
        let [mode, _version, _system, bytes, flags, _method, _time] = [(); 7].map(|()| field());
        let (is_link, is_encrypted) = (mode?.starts_with('l'), flags?.starts_with(['T', 'B']));
        Some(Self { is_link, is_encrypted, bytes: bytes?.parse().ok()?, name: rest })
    }

    fn fault(&self) -> Option<String> {
        let parts = Vec::from_iter(self.name.split(['/', '\\']));
        let is_drive = parts[0].len() == 2 && parts[0].ends_with(':');
        let fault = if self.is_link {
            "is a link".into()
        } else if parts[0].is_empty() || is_drive || parts.contains(&"..") {
            "points outside the archive".into()
        } else if self.is_encrypted {
            "needs a password".into()
        } else if parts.len() > MOST_DEPTH {
            format!("lies more than {MOST_DEPTH} folders deep")
        } else {
            return None;
        };
        Some(format!("its entry {} {fault}", quoted(self.name)))
    }
}

fn refusal(entries: &[Entry], Allowance { mib, entries: most }: Allowance) -> Option<String> {
    let mut names = BTreeSet::new();
    if entries.len() > most {
        Some(format!("it has more than {most} entries"))
    } else if entries.iter().fold(0_u64, |sum, entry| sum.saturating_add(entry.bytes)) > mib * MIB {
        Some(format!("it unpacks to more than {mib} MiB"))
    } else if let Some(twice) =
        entries.iter().find(|entry| !entry.name.ends_with('/') && !names.insert(entry.name))
    {
        Some(format!("it has two entries named {}", quoted(twice.name)))
    } else {
        entries.iter().find_map(Entry::fault)
    }
}
