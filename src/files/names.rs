//! What a file's name says about it.

use std::path::{Component, Path};

/// What systems, editors and build tools leave behind. CMake's folders hold test programs of its own.
const LITTER: [&str; 12] = [
    "__MACOSX",
    ".cache",
    ".ccls-cache",
    ".DS_Store",
    ".git",
    ".idea",
    ".vs",
    ".vscode",
    "CMakeFiles",
    "desktop.ini",
    "node_modules",
    "Thumbs.db",
];

/// Whether no build could want anything at this path.
pub fn is_litter(path: impl AsRef<Path>) -> bool {
    any_part(path.as_ref(), |name| {
        LITTER.contains(&name)
            || name.ends_with("Zone.Identifier")
            || (name.contains('.')
                && ["._", "~", "CMakeC"].iter().any(|start| name.starts_with(start)))
    })
}

/// A hidden file is no student and no source, but a build may read it.
pub fn is_hidden(path: impl AsRef<Path>) -> bool {
    is_litter(&path) || any_part(path.as_ref(), |name| name.starts_with('.'))
}

fn any_part(path: &Path, is_such: impl Fn(&str) -> bool) -> bool {
    path.components()
        .any(|part| matches!(part, Component::Normal(name) if is_such(&name.to_string_lossy())))
}

/// Letter case does not count.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub fn is_zip(path: &Path) -> bool {
    has_extension(path, "zip")
}

/// Whether a file's name says that it is C, however Windows or an IDE has named it.
pub fn is_c(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let name = name.strip_suffix(".txt").unwrap_or(&name);
    [".c", ".cpp", ".cc"].iter().any(|extension| name.ends_with(extension))
}

/// Whether it is one of the two sources by which a K project is known.
pub fn is_k_module(path: &Path) -> bool {
    path.ends_with("k.c") || path.ends_with("hof.c")
}

/// Whether a file's name says that it is for people or for a compiler, and so holds no test data.
pub fn is_readme_or_source(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_ascii_lowercase();
    ["readme", "readme.txt", "makefile"].iter().any(|known| name == *known)
        || ["md", "h", "py", "rs", "sh"].iter().any(|extension| has_extension(path, extension))
        || is_c(path)
}
