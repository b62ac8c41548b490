//! What a program may touch: its own folder, and the system's files.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::host::HostError;
use super::scratch::Scratch;
use crate::sys::sandbox::{self, Ruleset};

/// Software is installed in these folders of a prefix. Others, such as `/usr/src`, may hold a class.
const INSTALLED: [&str; 8] =
    ["bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share"];
const PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
const SYSTEM_FILES: [&str; 10] = [
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/etc/clang",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/etc/localtime",
    "/gnu/store",
    "/nix/store",
];

/// Makes the sandbox act as under an older kernel, so that the tests can try each. The report says so.
const OLDER_LANDLOCK: &str = "CHECK_LANDLOCK_ABI";

/// A folder for runs to start in, and the rules that keep them there.
pub struct Sandbox {
    pub folder: Scratch,
    pub rules: Option<Ruleset>,
}

pub struct Policy {
    pub is_on: bool,
    landlock_version: u32,
    is_held_back: bool,
    has_seccomp: bool,
    has_fixed_addresses: bool,
    system: Vec<PathBuf>,
}

impl Policy {
    /// Binds this thread and all that it starts. The `tools` are files and folders that compilers
    /// and analysers need, and each program among them brings its prefix.
    pub fn adopt(is_on: bool, tools: &[PathBuf]) -> Self {
        let real = |path: &PathBuf| path.canonicalize().ok();
        let tools = Vec::from_iter(tools.iter().filter_map(real));
        let prefixes = tools.iter().filter_map(|tool| tool.parent().filter(|p| p.ends_with("bin")));
        let prefixes = prefixes.filter_map(Path::parent).chain(PREFIXES.map(Path::new));
        let all =
            Vec::from_iter(prefixes.flat_map(installed).chain(SYSTEM_FILES.map(PathBuf::from)));
        let mut system = Vec::from_iter(all.iter().filter_map(real).chain(tools.iter().cloned()));
        system.sort();
        system.dedup_by(|inner, outer| inner.starts_with(outer));
        if is_on {
            sandbox::bound_privileges();
        }
        let newest = if is_on { sandbox::landlock_version() } else { 0 };
        let older = env::var(OLDER_LANDLOCK)
            .ok()
            .and_then(|version| version.parse().ok())
            .filter(|&version| version < newest);
        Self {
            is_on,
            landlock_version: older.unwrap_or(newest),
            is_held_back: older.is_some(),
            has_fixed_addresses: sandbox::fix_addresses(),
            has_seccomp: is_on && sandbox::deny_calls(),
            system,
        }
    }

    pub fn sandbox(&self, folder: Scratch, readable: &[&Path]) -> Result<Sandbox, HostError> {
        // Each rule adds to the cost of starting a program.
        let system = self
            .system
            .iter()
            .map(PathBuf::as_path)
            .filter(|path| !readable.iter().any(|wider| path.starts_with(wider)));
        let readable = system.chain(readable.iter().copied().filter(|path| path.exists()));
        let rules = (self.landlock_version > 0)
            .then(|| Ruleset::new(self.landlock_version, folder.path(), readable));
        let rules =
            rules.transpose().map_err(|cause| HostError::cannot("set up a sandbox", cause))?;
        Ok(Sandbox { folder, rules })
    }

    /// For the report.
    pub fn describe(&self) -> String {
        let gaps = [
            (self.landlock_version == 0, "reading and writing files (the kernel has no Landlock)"),
            (self.landlock_version < 6, "signals (that takes Landlock of Linux 6.12)"),
            (!self.has_seccomp, "the network, file modes and stray processes (no seccomp)"),
        ];
        let gaps = Vec::from_iter(gaps.iter().filter(|gap| gap.0).map(|gap| gap.1));
        let mut text: String = match gaps.is_empty() {
            true => "Sandbox: on".into(),
            false if self.is_on => format!("Sandbox: partial. Not contained: {}", gaps.join("; ")),
            false => "Sandbox: off (--no-sandbox), so submissions are not contained".into(),
        };
        if self.is_held_back {
            text +=
                &format!(". {OLDER_LANDLOCK} holds Landlock at version {}", self.landlock_version);
        }
        if !self.has_fixed_addresses {
            text += ". This system refuses fixed addresses, so a memory error may act differently in each run";
        }
        text
    }
}

/// A cross compiler also has a folder that is named after its target.
fn installed(prefix: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_installed = |name: &str| INSTALLED.contains(&name) || name.ends_with("-linux-gnu");
    let entries = fs::read_dir(prefix).into_iter().flatten().flatten();
    entries
        .filter(move |entry| entry.file_name().to_str().is_some_and(is_installed))
        .map(|e| e.path())
}
