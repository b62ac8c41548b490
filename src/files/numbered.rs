//! New files under the first name that is free, so that two runs never share one.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::{Path, PathBuf};

use super::discard;

/// `PATH.SUFFIX`, `PATH.SUFFIX2`, `PATH.SUFFIX3` and so on.
pub fn with_suffix(path: &Path, suffix: &str) -> impl Iterator<Item = PathBuf> {
    (1..).map(move |number| {
        let mut name = path.as_os_str().to_owned();
        name.push(if number == 1 { format!(".{suffix}") } else { format!(".{suffix}{number}") });
        name.into()
    })
}

/// Creates the first of the `names` that is free, with no more permissions than the `original` has.
pub fn create(
    names: impl Iterator<Item = PathBuf>,
    original: Option<&Metadata>,
) -> io::Result<(File, PathBuf)> {
    let mode = original.map_or(0o666, Metadata::mode);
    for path in names {
        match File::options().write(true).create_new(true).mode(mode).open(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            created => return Ok((created?, path)),
        }
    }
    Err(ErrorKind::AlreadyExists.into())
}

/// Writes the first of the `names` that is free, with the permissions of the `original`.
pub fn write(
    names: impl Iterator<Item = PathBuf>,
    original: Option<&Metadata>,
    contents: &[u8],
) -> io::Result<PathBuf> {
    let (file, path) = create(names, original)?;
    fill(file, original, contents).inspect_err(|_| discard(&path))?;
    Ok(path)
}

fn fill(mut file: File, original: Option<&Metadata>, contents: &[u8]) -> io::Result<()> {
    if let Some(original) = original {
        // Only root may give a file away, but a member of its group may keep the group.
        let _ = fchown(&file, Some(original.uid()), Some(original.gid()))
            .or_else(|_| fchown(&file, None, Some(original.gid())));
        file.set_permissions(original.permissions())?;
    }
    file.write_all(contents)?;
    file.sync_all()
}
