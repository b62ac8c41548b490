//! Takes times and peaks of memory, and holds them against targets.

use std::fs;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
}

impl Target {
    /// The figure is the first time divided by the second.
    pub fn times(self, what: &str, [first, second]: [Duration; 2]) -> bool {
        self.figure(
            &format!("{what}: {first:.2?} and {second:.2?}"),
            first.div_duration_f64(second),
        )
    }

    /// Prints the figure, and returns whether it meets the target.
    pub fn figure(self, what: &str, figure: f64) -> bool {
        let (is_met, target) = match self {
            Self::AtLeast(least) => (figure >= least, format!("at least {least}")),
            Self::AtMost(most) => (figure <= most, format!("at most {most}")),
        };
        println!(
            "  {what:<56}{figure:>7.2}  {target:<14}{}",
            if is_met { "met" } else { "MISSED" }
        );
        is_met
    }
}

/// The two take turns at going first, so that neither drift nor a warm cache favours one.
pub fn medians(rounds: usize, work: [&dyn Fn(); 2]) -> [Duration; 2] {
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..rounds {
        for side in [round % 2, 1 - round % 2] {
            times[side].push(timed(work[side]));
        }
    }
    times.map(|mut times| *times.select_nth_unstable(rounds / 2).1)
}

pub fn timed(work: &dyn Fn()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

pub struct Usage {
    pub time: Duration,
    /// Not a number on a system without `/proc`, which meets no target.
    pub peak_mib: f64,
}

/// Runs a command that must end with this `status`. The peak is read while it runs, because
/// `getrusage` would count this process's pages in.
pub fn watch(command: &mut Command, status: i32) -> Usage {
    let (start, mut peak_kib) = (Instant::now(), f64::NAN);
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        let facts = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kib = facts.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        peak_kib = kib.and_then(|kib| kib.trim().parse().ok()).unwrap_or(peak_kib);
        std::thread::sleep((start.elapsed() / 100).min(Duration::from_millis(20)));
    }
    assert_eq!(child.wait().unwrap().code(), Some(status), "{command:?}");
    Usage { time: start.elapsed(), peak_mib: peak_kib / 1024.0 }
}
