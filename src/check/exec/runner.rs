//! Runs programs in a fixed world, within limits, and leaves nothing of them behind.

use std::ffi::CString;
use std::io::{self, PipeReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::host::HostError;
use super::parallel::Jobs;
use super::run::{End, Job, Limits, MEMORY_MIB, MIB, MOST_THREADS, Run, STACK_MIB};
use super::sandbox::{Policy, Sandbox};
use super::scratch::Scratch;
use super::stopwatch::Stopwatch;
use crate::check::Settings;
use crate::sys::activity::Activity;
use crate::sys::c_strings;
use crate::sys::janitor::Janitor;
use crate::sys::limits::{self, Resource};
use crate::sys::poll::{Watch, poll};
use crate::sys::process::{self, Group, Launch, NoStart};
use crate::sys::signals::{self, Signal, Signals};
use crate::text;

/// All that a program sees, whatever the teacher's shell has.
const ENVIRONMENT: [&str; 4] =
    ["PATH=/usr/local/bin:/usr/bin:/bin", "LC_ALL=C", "HOME=.", "TMPDIR=."];
const OPEN_FILES: u64 = 256;
/// With less room than this, a write may have failed through no fault of the program.
const LEAST_FREE_MIB: u64 = 4;
/// How often to look whether a program has ended, where the system will not tell.
const TICK: Duration = Duration::from_millis(1);

pub struct Runner<'a> {
    pub jobs: Jobs,
    pub policy: Policy,
    pub scratch: &'a Scratch,
    janitor: &'a Janitor,
    signals: &'a Signals,
    altered_signals: Vec<Signal>,
    environment: Vec<CString>,
}

impl Runner<'_> {
    /// Lends a runner to `work`. A signal stops every run, and takes effect once all is tidied.
    /// For the `tools`, see [`Policy::adopt`].
    pub fn with<T: Send, E: From<HostError> + Send>(
        settings: &Settings,
        tools: &[PathBuf],
        work: impl FnOnce(&Runner) -> Result<T, E> + Send,
    ) -> Result<T, E> {
        process::adopt_orphans();
        signals::survive_file_size_limit();
        Resource::OpenFiles.limit(None).map_err(cannot_run)?;
        // Under `nohup`, a class goes on being graded after the teacher logs out.
        let is_heeded = |&signal: &Signal| signal != Signal::HANG_UP || !signal.is_ignored();
        let heeded = Signal::ENDING.into_iter().filter(is_heeded);
        let signals = Signals::catch(heeded).map_err(cannot_run)?;
        let scratch = Scratch::new()?;
        let janitor = Janitor::start(scratch.path()).map_err(cannot_run)?;

        // The policy binds a thread for good, and the caller's has reports to write.
        let result = std::thread::scope(|scope| {
            let bound = std::thread::Builder::new().spawn_scoped(scope, || {
                work(&Runner {
                    jobs: Jobs::new(settings.jobs),
                    policy: Policy::adopt(settings.is_sandboxed, tools),
                    scratch: &scratch,
                    janitor: &janitor,
                    signals: &signals,
                    altered_signals: signals::altered(),
                    environment: c_strings(ENVIRONMENT).map_err(cannot_run)?,
                })
            });
            bound
                .map_err(cannot_run)?
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        drop((scratch, janitor));
        if let Some(signal) = signals.take() {
            signal.act_by_default();
        }
        result
    }

    /// Fails, unless this is the second attempt, in which the program runs alone.
    pub fn confirm_alone(&self, doubt: &str) -> Result<(), HostError> {
        if self.jobs.is_alone() { Ok(()) } else { Err(HostError(doubt.into())) }
    }

    pub fn is_interrupted(&self) -> bool {
        poll([Watch::readable(Some(self.signals))], Some(Duration::ZERO)).is_ok_and(|[is]| is)
    }

    /// An empty folder, from which programs can also read the `readable` paths.
    pub fn sandbox(&self, readable: &[&Path]) -> Result<Sandbox, HostError> {
        self.policy.sandbox(self.scratch.inner()?, readable)
    }

    pub fn ensure_free_space(&self, sandbox: &Sandbox) -> Result<(), HostError> {
        let free = limits::free_bytes(self.scratch.path()).map_err(cannot_run)?;
        if free >= LEAST_FREE_MIB * MIB || sandbox.folder.size() >= 4 * LEAST_FREE_MIB * MIB {
            return Ok(());
        }
        let folder = text::path(&std::env::temp_dir());
        let cause = format!("No space left on device (under {LEAST_FREE_MIB} MiB are free)");
        Err(HostError::cannot(format_args!("write in the temporary folder {folder}"), cause))
    }

    /// Fails unless a known good program can run.
    pub fn prove(&self) -> Result<(), HostError> {
        let words = &["/bin/sh", "-c", "exit 0"].map(Into::into);
        let limits = Limits::new(Duration::from_secs(60), Some(MEMORY_MIB), MIB);
        let sandbox = self.sandbox(&[])?;
        self.ensure_free_space(&sandbox)?;
        match self.run(&sandbox, &Job { words, environment: &[], input: "", limits })?.end {
            End::Exited(0) => Ok(()),
            end => Err(HostError::cannot("run /bin/sh", format_args!("it {end}"))),
        }
    }

    /// Whatever the program does is in the [`Run`].
    pub fn run(&self, sandbox: &Sandbox, job: &Job) -> Result<Run, HostError> {
        let (started, mut streams) = self.start(sandbox, job).map_err(cannot_run)?;
        let mut watch = Stopwatch::start(job.limits.time, Instant::now());
        let end = match started {
            Ok(group) => self.supervise(group, &mut streams, &mut watch, sandbox, job.limits)?,
            Err(NoStart::Program(cause)) => End::NotStarted(cause.to_string()),
            Err(NoStart::Host(cause)) => return Err(cannot_run(cause)),
            Err(NoStart::Limit(resource)) => {
                let cause =
                    format!("the hard limit of \"ulimit -{}\" is too low", resource.option());
                return Err(HostError::cannot("give a program its usual limits", cause));
            }
        };
        let [stdout, stderr] = streams.map(|stream| stream.bytes);
        Ok(Run { end, stdout, stderr, time: watch.own_time() })
    }

    fn start(
        &self,
        sandbox: &Sandbox,
        job: &Job,
    ) -> io::Result<(Result<Group<'_>, NoStart>, [Stream; 2])> {
        let (stdin, mut feed) = io::pipe()?;
        feed.write_all(job.input.as_bytes())?;
        drop(feed);
        let ((out_pipe, stdout), (err_pipe, stderr)) = (io::pipe()?, io::pipe()?);
        let settings = c_strings(job.environment)?;
        fn name(setting: &CString) -> Option<&[u8]> {
            setting.as_bytes().split(|&byte| byte == b'=').next()
        }
        let defaults = self
            .environment
            .iter()
            .filter(|ours| settings.iter().all(|own| name(own) != name(ours)));
        let launch = Launch {
            words: &c_strings(job.words)?,
            environment: &Vec::from_iter(settings.iter().chain(defaults)),
            folder: &c_strings([sandbox.folder.path()])?[0],
            streams: [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()],
            limits: &[
                (Resource::CoreSize, Some(0)),
                (Resource::CpuTime, None),
                (Resource::DataSize, None),
                (Resource::FileSize, Some(job.limits.disk / 2)),
                (Resource::OpenFiles, Some(OPEN_FILES)),
                (Resource::Stack, Some(STACK_MIB * MIB)),
                (Resource::AddressSpace, job.limits.memory.map(within_own_limit)),
            ],
            altered_signals: &self.altered_signals,
            drops_privileges: self.policy.is_on,
            rules: sandbox.rules.as_ref(),
        };
        let streams = [out_pipe, err_pipe].map(|pipe| Stream {
            pipe: Some(pipe),
            bytes: Vec::new(),
            short_reads: 0,
        });
        Ok((Group::start(&launch, self.janitor), streams))
    }

    fn supervise(
        &self,
        mut group: Group,
        streams: &mut [Stream; 2],
        watch: &mut Stopwatch,
        sandbox: &Sandbox,
        limits: Limits,
    ) -> Result<End, HostError> {
        let mut next_weighing = watch.next_look();
        let notice = group.exit_notice();
        // Most runs end within a moment and with less than a pipe holds, and need wake us only once.
        let mut exited = match &notice {
            Some(notice) => {
                poll([Watch::readable(Some(notice))], Some(2 * TICK)).map_err(cannot_run)?[0]
            }
            None => false,
        };
        loop {
            // Waking for each of a thousand short lines would cost more than the program does.
            if streams.iter().any(Stream::is_trickling) && !exited {
                std::thread::sleep(TICK / 2);
            }
            let until_look = watch.next_look().saturating_duration_since(Instant::now());
            let timeout = match (exited, &notice) {
                // Only what is in the pipes already counts: a stray descendant may hold them open.
                (true, _) => Duration::ZERO,
                (false, Some(_)) => until_look,
                (false, None) => until_look.min(TICK),
            };
            let watches = [
                Watch::readable(streams[0].pipe.as_ref()),
                Watch::readable(streams[1].pipe.as_ref()),
                Watch::readable(notice.as_ref()),
                Watch::readable(Some(self.signals)),
            ];
            let [out, err, noticed, interrupted] =
                poll(watches, Some(timeout)).map_err(cannot_run)?;
            if interrupted {
                return Err(cannot_run(io::ErrorKind::Interrupted.into()));
            }
            for (stream, _) in streams.iter_mut().zip([out, err]).filter(|&(_, ready)| ready) {
                stream.read_some().map_err(cannot_run)?;
            }
            if streams.iter().map(|stream| stream.bytes.len() as u64).sum::<u64>() > limits.output {
                return Ok(End::Flooded);
            }
            let is_drained = streams.iter().all(|stream| stream.pipe.is_none());
            if exited && (is_drained || (!out && !err)) {
                return self.end_of(group, watch, limits);
            }
            exited = exited || noticed || (notice.is_none() && group.has_exited());
            let now = Instant::now();
            if exited {
                group.end();
            } else if now >= watch.next_look() {
                let activity = Activity::of(group.id(), MOST_THREADS);
                watch.look(&activity, now);
                if watch.is_over_backstop() {
                    self.confirm_alone("a run took far longer than its own time explains")?;
                }
                if watch.is_over_limit() || watch.is_over_backstop() {
                    return Ok(End::TimedOut(limits.time));
                } else if activity.threads > MOST_THREADS {
                    return Ok(End::TooManyProcesses);
                } else if now >= next_weighing {
                    if sandbox.folder.size() + activity.nameless_bytes > limits.disk {
                        return Ok(End::FilledDisk);
                    }
                    // A large folder is weighed less often.
                    next_weighing = now + (4 * now.elapsed()).min(Duration::from_millis(200));
                }
            }
        }
    }

    fn end_of(
        &self,
        mut group: Group,
        watch: &mut Stopwatch,
        limits: Limits,
    ) -> Result<End, HostError> {
        let (status, cpu_time) = group.end();
        watch.computed(cpu_time);
        if matches!(status.signal(), Some(libc::SIGKILL | libc::SIGXCPU)) {
            self.confirm_alone("the system killed a run, perhaps for lack of memory")?;
        }
        Ok(match status.signal() {
            _ if watch.is_over_limit() => End::TimedOut(limits.time),
            Some(signal) => End::Signalled(signal),
            None => End::Exited(status.code().unwrap_or(0)),
        })
    }
}

struct Stream {
    pipe: Option<PipeReader>,
    bytes: Vec<u8>,
    /// How many reads in a row have brought little.
    short_reads: u32,
}

impl Stream {
    fn read_some(&mut self) -> io::Result<()> {
        let Some(pipe) = &mut self.pipe else { return Ok(()) };
        let mut buffer = [0; 16 << 10];
        match pipe.read(&mut buffer)? {
            0 => self.pipe = None,
            count => {
                self.bytes.extend(&buffer[..count]);
                self.short_reads = if count < buffer.len() { self.short_reads + 1 } else { 0 };
            }
        }
        Ok(())
    }

    fn is_trickling(&self) -> bool {
        self.short_reads > 100
    }
}

fn cannot_run(cause: io::Error) -> HostError {
    HostError::cannot("run a program", cause)
}

/// A student's program must get all of its memory. A tool's limit is only a guard, and may be lower.
fn within_own_limit(bytes: u64) -> u64 {
    bytes.min(Resource::AddressSpace.hard_limit().unwrap_or(bytes).max(MEMORY_MIB * MIB))
}
