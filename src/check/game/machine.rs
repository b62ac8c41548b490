//! The tools that this machine has, each proved on a known good program before any grading.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::calls::driver;
use crate::check::exec::compiler::{self, Compiler};
use crate::check::exec::host::HostError;
use crate::check::exec::run::MIB;
use crate::check::exec::runner::Runner;
use crate::check::exec::sandbox::Sandbox;
use crate::check::exec::tool::{Output, Tool};
use crate::check::memory::sanitizers::{self, DEBUG_FLAGS};
use crate::check::memory::valgrind;
use crate::sys::sandbox::set_mode;

pub const COURSE_FLAGS: [&str; 4] = ["-std=c11", "-Werror", "-Wall", "-Wconversion"];
/// A folder beside our driver, with the commands that `make` finds first.
pub const STAND_INS: &str = "stand-ins";

pub struct Machine {
    gcc: Option<Tool>,
    pub make: Option<Tool>,
    pub nm: Option<Tool>,
    pub cppcheck: Option<Tool>,
    pub valgrind: Option<Tool>,
    /// The compiler, and a sandbox with our driver's objects. None without gcc.
    pub compiler: Option<(Compiler, Sandbox)>,
    /// The flag that links curses, if one does.
    pub curses: Option<&'static str>,
    /// Why the sanitizers cannot be used.
    pub obstacle: Option<String>,
    /// The functions of the system that our driver uses.
    pub driver_calls: BTreeSet<String>,
    pub versions: Vec<String>,
}

impl Machine {
    pub fn find() -> Self {
        let [gcc, make, nm, cppcheck, valgrind] =
            ["gcc", "make", "nm", "cppcheck", "valgrind"].map(Tool::find);
        Self {
            gcc,
            make,
            nm,
            cppcheck,
            valgrind,
            compiler: None,
            curses: None,
            obstacle: None,
            driver_calls: BTreeSet::new(),
            versions: Vec::new(),
        }
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        let helpers = ["cc", "addr2line", "unzip"].map(Tool::find);
        let all = [&self.gcc, &self.make, &self.nm, &self.cppcheck, &self.valgrind]
            .into_iter()
            .chain(&helpers);
        all.flatten().map(Tool::path).collect()
    }

    /// Whether a compiler or a linker stopped at the curses that this machine does not have. A machine
    /// with only `-lncurses` lacks it for a Makefile that asks for `-lcurses`.
    pub fn lacks_curses_for(&self, output: &Output) -> bool {
        const SIGNS: [&str; 6] = [
            "error: curses.h: No such file",
            "error: ncurses.h: No such file",
            "'curses.h' file not found",
            "'ncurses.h' file not found",
            "cannot find -lcurses",
            "cannot find -lncurses",
        ];
        self.curses != Some("-lcurses")
            && output.lines.iter().any(|line| SIGNS.iter().any(|sign| line.contains(sign)))
    }

    pub fn prove(mut self, runner: &Runner) -> Result<Self, HostError> {
        runner.prove()?;
        if let Some(gcc) = self.gcc.clone() {
            let compiler = Compiler::identify(runner, gcc)?;
            let (own, ()) = runner.jobs.join(
                || sanitizers::compile_own(runner, &compiler, &driver::FILES),
                || self.prove_on_known_program(runner, &compiler),
            )?;
            own.folder.write("curses.c", "#include <curses.h>\nint main(void) { endwin(); }\n")?;
            for flag in ["-lcurses", "-lncurses"] {
                if compiler.tool.with(["curses.c", flag]).run(runner, &own)?.succeeded() {
                    self.curses = Some(flag);
                    break;
                }
            }
            own.folder.write("ui.h", include_str!("../../capi/ui.h"))?;
            write_stand_in(&own.folder.join(STAND_INS).join("cppcheck"))?;
            self.obstacle = sanitizers::obstacle(runner, &compiler, &compiler.tool, &own);
            if let Some(nm) = &self.nm {
                let command =
                    nm.with(["-P", "-u", "driver.o", "k_driver.o", "hof_driver.o", "probe.o"]);
                let lines = command.prove(runner, &own, "run nm")?.lines;
                // The course's functions are weak there, and have another letter.
                self.driver_calls =
                    lines.iter().filter_map(|line| Some(line.split_once(" U")?.0.into())).collect();
            }
            self.versions.push(compiler.version());
            self.compiler = Some((compiler, own));
        }
        for (tool, name) in
            [(&self.make, "make"), (&self.cppcheck, "cppcheck"), (&self.valgrind, "valgrind")]
        {
            self.versions.extend(tool.as_ref().map(|tool| tool.version(runner, name)).transpose()?);
        }
        Ok(self)
    }

    fn prove_on_known_program(
        &self,
        runner: &Runner,
        compiler: &Compiler,
    ) -> Result<(), HostError> {
        let good =
            compiler::prove(runner, &compiler.tool.with(COURSE_FLAGS).with(DEBUG_FLAGS), &[], &[])?;
        if let Some(cppcheck) = &self.cppcheck {
            cppcheck.with(["--quiet", "good.c"]).prove(
                runner,
                &good,
                "run cppcheck on a known good program",
            )?;
        }
        if let Some(valgrind) = &self.valgrind {
            let mut command = valgrind.with(["-q", "--vgdb=no", "--read-inline-info=no", "./good"]);
            command.limits.memory = Some(valgrind::MEMORY_MIB * MIB);
            command.prove(runner, &good, "run valgrind on a known good program")?;
        }
        Ok(())
    }
}

/// A command that does nothing. What cppcheck finds depends on its version, and has a check of its own.
fn write_stand_in(path: &Path) -> Result<(), HostError> {
    fs::create_dir_all(path.with_file_name(""))
        .and_then(|()| fs::write(path, "#!/bin/sh\n"))
        .and_then(|()| set_mode(path, 0o755))
        .map_err(|cause| HostError::file("write", path, cause))
}
