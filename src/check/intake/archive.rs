//! Unpacks a zip with the system's `unzip`.
//!
//! `unzip` never sees the zip itself. It gets a new one that holds only the entries that we want,
//! each with a number for its name, and the files get their true names afterwards.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter};
use std::path::{Path, PathBuf};

use super::directory::{self, Entry};
use super::tree::{LARGEST_SOURCE_MIB, MOST_DEPTH};
use crate::check::exec::host::HostError;
use crate::check::exec::run::MIB;
use crate::check::exec::runner::Runner;
use crate::check::exec::sandbox::Sandbox;
use crate::check::exec::tool::{Tool, install};
use crate::check::zip::{self, Contents, STORED};
use crate::files::names::{is_c, is_hidden, is_litter, is_zip};
use crate::{files, text};

#[derive(Clone, Copy)]
pub struct Allowance {
    mib: u64,
    entries: usize,
}

pub const CLASS: Allowance = Allowance { mib: 1024, entries: 50_000 };
pub const STUDENT: Allowance = Allowance { mib: 128, entries: 5_000 };
/// In bytes, on the usual file systems.
const LONGEST_NAME: usize = 255;
const LARGEST_HIDDEN_FILE: u64 = MIB;
const DEFLATED: u16 = 8;
const NUMBERED: &str = "numbered.zip";

pub struct Unpacked {
    pub folder: PathBuf,
    /// Says which entries were skipped, apart from litter.
    pub skipped: Vec<String>,
    _sandbox: Sandbox,
}

pub fn unzip() -> Option<Tool> {
    Tool::find("unzip")
}

/// The inner error says why the archive is refused.
pub fn unpack(
    runner: &Runner,
    archive: &Path,
    allowance: Allowance,
) -> Result<Result<Unpacked, String>, HostError> {
    let name = text::path(Path::new(archive.file_name().unwrap_or_default()));
    let mut unzip = unzip()
        .ok_or_else(|| HostError::cannot(format_args!("unpack {name}"), install("unzip")))?;
    if let Err(cause) = files::ensure_regular(archive) {
        return Ok(Err(cause.to_string()));
    }
    let zip = File::open(archive).map_err(|cause| HostError::file("read", archive, cause))?;
    let Some(entries) = directory::entries(&zip) else {
        return Ok(Err("it is damaged, or no zip archive".into()));
    };
    let wanted = match choose(&entries, allowance) {
        Ok(wanted) => wanted,
        Err(reason) => return Ok(Err(reason)),
    };
    let folders = folders(&entries, &wanted);
    if folders.len() > allowance.entries {
        return Ok(Err(format!("it has more than {} folders", allowance.entries)));
    }
    let files = Vec::from_iter(wanted.into_iter().filter(|entry| !entry.name.ends_with('/')));

    let sandbox = runner.sandbox(&[])?;
    let cannot = |cause| HostError::file("write in", sandbox.folder.path(), cause);
    number(&zip, &files, &sandbox.folder.join(NUMBERED)).map_err(cannot)?;
    // As little as will do, since the teacher's own limit on a file's size may be low.
    let room = |entry: &&Entry| entry.contents.bytes + entry.contents.packed_bytes + 8192;
    unzip.limits.disk = 2 * (files.iter().map(room).sum::<u64>() + MIB);
    unzip.limits.output = 64 * MIB;
    // Its status says little: in the sandbox it cannot set a file's mode, and warns of each.
    unzip.with(["-qq", "-n", NUMBERED]).run(runner, &sandbox)?;

    let folder = sandbox.folder.join("contents");
    fs::create_dir(&folder).map_err(cannot)?;
    for inner in folders {
        let _ = fs::create_dir_all(folder.join(inner));
    }
    let mut skipped = Vec::from_iter(
        entries
            .iter()
            .filter(|entry| !is_hidden(&entry.name))
            .filter_map(|entry| Some(about(entry, &oddity(entry)?))),
    );
    for (number, entry) in files.into_iter().enumerate() {
        let path = sandbox.folder.join(&number.to_string());
        if !is_whole(&path, entry.contents) {
            runner.ensure_free_space(&runner.sandbox(&[])?)?;
            match entry.contents.method {
                _ if is_hidden(&entry.name) => {}
                STORED | DEFLATED => return Ok(Err(about(entry, "is damaged"))),
                method => {
                    return Ok(Err(about(
                        entry,
                        &format!("is packed by method {method}, which this unzip does not support"),
                    )));
                }
            }
        } else if let Err(cause) = fs::rename(path, folder.join(&entry.name)) {
            skipped.push(about(entry, &format!("cannot be written: {cause}")));
        }
    }
    Ok(Ok(Unpacked { folder, skipped, _sandbox: sandbox }))
}

/// The entries to unpack, or why there are none.
fn choose(
    entries: &[Entry],
    Allowance { mib, entries: most }: Allowance,
) -> Result<Vec<&Entry>, String> {
    if let Some(entry) = entries.iter().find(|entry| points_outside(entry)) {
        return Err(about(entry, "points outside the archive"));
    }
    let usable = entries.iter().filter(|entry| !is_litter(&entry.name) && oddity(entry).is_none());
    let (hidden, mut wanted): (Vec<_>, Vec<_>) = usable.partition(|entry| is_hidden(&entry.name));
    let (mut names, mut bytes) = (BTreeSet::new(), 0_u64);
    let size = |entry: &Entry| entry.contents.bytes.max(entry.contents.packed_bytes);
    for entry in &wanted {
        bytes = bytes.saturating_add(size(entry));
        if entry.is_link {
            return Err(about(entry, "is a link"));
        } else if entry.is_encrypted {
            return Err(about(entry, "needs a password"));
        } else if !names.insert(&entry.name) && !entry.name.ends_with('/') {
            return Err(format!("it has two entries named {:?}", entry.name));
        } else if names.len() > most {
            return Err(format!("it has more than {most} entries"));
        } else if bytes > mib * MIB {
            return Err(about(entry, &format!("makes it unpack to more than {mib} MiB")));
        }
    }
    // A Makefile may read a hidden file, but no hidden file is worth a refusal. Each of its
    // folders takes room too.
    let mut room = most.saturating_sub(wanted.len());
    for entry in hidden {
        let is_plain = !entry.is_link && !entry.is_encrypted && size(entry) <= LARGEST_HIDDEN_FILE;
        let parts = entry.name.split_terminator('/').count();
        if is_plain && parts <= room && bytes + size(entry) <= mib * MIB {
            (bytes, room) = (bytes + size(entry), room - parts);
            wanted.push(entry);
        }
    }
    Ok(wanted)
}

/// Those of the `wanted` entries, and every visible one: a student keeps their row even if their
/// only file is skipped.
fn folders<'a>(all: &'a [Entry], wanted: &[&'a Entry]) -> BTreeSet<&'a str> {
    let parents = |entry: &'a Entry| {
        let parents = entry.name.match_indices('/').map(|(end, _)| &entry.name[..end]);
        parents.filter(|parent| !parent.is_empty()).take(MOST_DEPTH - 1)
    };
    let visible = all.iter().flat_map(parents).filter(|parent| !is_hidden(parent));
    visible.chain(wanted.iter().copied().flat_map(parents)).collect()
}

fn points_outside(entry: &Entry) -> bool {
    let parts = Vec::from_iter(entry.name.split('/'));
    let is_absolute = parts[0].is_empty() || (parts[0].len() == 2 && parts[0].ends_with(':'));
    // Dropbox writes an entry for the root itself.
    (is_absolute && entry.name != "/") || parts.contains(&"..")
}

/// Why the grading would never use an entry.
fn oddity(entry: &Entry) -> Option<String> {
    let path = Path::new(&entry.name);
    let is_source = is_c(path)
        || is_zip(path)
        || path.extension().is_some_and(|end| end == "h")
        || path.ends_with("Makefile");
    if entry.name.split('/').any(|part| part.len() > LONGEST_NAME) {
        Some("has a name that is too long for the disk".into())
    } else if entry.name.split('/').count() > MOST_DEPTH {
        Some(format!("lies more than {MOST_DEPTH} folders deep"))
    } else if entry.is_link && !is_source {
        Some("is a link".into())
    } else {
        (entry.contents.bytes > LARGEST_SOURCE_MIB * MIB && !is_source)
            .then(|| "is too large to be a source".into())
    }
}

fn about(entry: &Entry, fault: &str) -> String {
    format!("its entry \"{}\" {fault}", text::cut(&entry.name, 120))
}

/// Writes the new zip. An entry that cannot be found is left out, and so turns out damaged.
fn number(zip: &File, entries: &[&Entry], path: &Path) -> io::Result<()> {
    let mut writer = zip::Writer::new(BufWriter::new(File::create_new(path)?));
    for (number, entry) in entries.iter().enumerate() {
        if let Some(packed) = entry.packed(zip) {
            writer.add(&number.to_string(), entry.contents, packed)?;
        }
    }
    writer.finish().map(drop)
}

fn is_whole(path: &Path, contents: Contents) -> bool {
    let Ok(mut file) = File::open(path).map(BufReader::new) else { return false };
    let (mut crc, mut bytes) = (0, 0);
    while let Ok(piece @ [_, ..]) = file.fill_buf() {
        let length = piece.len();
        (crc, bytes) = (zip::crc32(crc, piece), bytes + length as u64);
        file.consume(length);
    }
    (crc, bytes) == (contents.crc, contents.bytes)
}
