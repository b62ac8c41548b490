//! The standard streams, and a file in place of stdin.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use crate::failure::Failure;
use crate::sys;

/// The status of a comparison or a check that found something wrong.
const FAILED_STATUS: u8 = 1;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// The file, or stdin for none and for `-`.
pub fn input(path: Option<&Path>) -> Result<File, Failure> {
    let Some(path) = path.filter(|path| !is_stdin(path)) else {
        return sys::unbuffered(libc::STDIN_FILENO).map_err(Failure::stdin);
    };
    let file = match path.is_dir() {
        true => Err(std::io::ErrorKind::IsADirectory.into()),
        false => File::open(path),
    };
    file.map_err(|cause| Failure::file("read", path, cause))
}

pub fn stdout() -> Result<File, Failure> {
    sys::unbuffered(libc::STDOUT_FILENO).map_err(Failure::stdout)
}

pub fn print(text: &str) -> Result<(), Failure> {
    stdout()?.write_all(text.as_bytes()).map_err(Failure::stdout)
}

/// Goes on after a closed pipe, so that the exit status still tells the result.
pub fn print_result(text: &str) -> Result<(), Failure> {
    print(text).or_else(|failure| if failure.status == 0 { Ok(()) } else { Err(failure) })
}

/// A file that was opened as `/dev/stdout` or `/dev/stderr` has an offset of its own. Without this, our
/// next line would overwrite what was written there.
#[cfg(feature = "graders")]
pub fn skip_to_end() {
    use std::io::{Seek, SeekFrom};

    for stream in [libc::STDOUT_FILENO, libc::STDERR_FILENO] {
        // A pipe or a terminal cannot seek, and need not.
        let _ = sys::unbuffered(stream).and_then(|mut file| file.seek(SeekFrom::End(0)));
    }
}

pub fn status_of(passed: bool) -> Result<(), Failure> {
    if passed { Ok(()) } else { Err(Failure::silent(FAILED_STATUS)) }
}
