//! `make bench`: `./race` against the C solution. The method is in `docs/performance.md`.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

const RACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/race");
const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures");
const TYPICAL_RACE: &str = "2027 2 45\n9 20\n30 12\n";
const MEMORY_TARGET_MIB: f64 = 8.0;

fn main() -> ExitCode {
    // `cargo test --all-targets` runs this too, but without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    // Cargo sets it, and its extra folders would slow down only the dynamically linked baseline.
    #[allow(unsafe_code)]
    // SAFETY: there is no other thread.
    unsafe {
        std::env::remove_var("LD_LIBRARY_PATH");
    }
    let scratch = tempfile::tempdir().unwrap();
    let [c, typical, few, many] =
        ["c", "typical.in", "few", "many"].map(|name| scratch.path().join(name));
    let [long, tenth] = ["3566786", "354995"]
        .map(|turns| PathBuf::from(format!("{FIXTURES}/long/{turns}-turns.in")));
    succeed(Command::new("gcc").arg("-O2").arg(format!("{FIXTURES}/c/race.c")).arg("-o").arg(&c));
    fs::write(&typical, TYPICAL_RACE).unwrap();
    for (folder, count) in [(&few, "1000"), (&many, "10000")] {
        succeed(Command::new(RACE).args(["cases", "--count", count]).arg(folder));
    }
    let mut inputs: Vec<_> =
        fs::read_dir(&few).unwrap().map(|entry| entry.unwrap().path()).collect();
    inputs.retain(|path| path.extension().is_some_and(|extension| extension == "in"));

    let ours = Path::new(RACE);
    let check = |cases: &Path| {
        succeed(Command::new(RACE).args(["check", "--jobs", "2", "--cases"]).args([cases, &c]))
    };
    let spawn_all = || inputs.iter().for_each(|input| play(&c, input));

    let verify = || succeed(Command::new(RACE).arg("verify").arg(&many));
    let compare_all = || {
        let script = r#"for f in "$1"/*.in; do "$0" < "$f" | cmp - "${f%.in}.out" || exit; done"#;
        succeed(Command::new("sh").args(["-c", script, RACE]).arg(&many))
    };

    println!("{:<28}{:>12}{:>12}{:>9}{:>9}", "median of", "baseline", "ours", "ratio", "target");
    let met = [
        versus(
            "3001 typical races",
            1.1,
            medians(3001, [&|| play(&c, &typical), &|| play(ours, &typical)]),
        ),
        versus("11 long races", 10.0, medians(11, [&|| play(&c, &long), &|| play(ours, &long)])),
        versus("15 checks of 1,000 cases", 1.4, medians(15, [&spawn_all, &|| check(&few)])),
        versus("3 times verify 10,000", 20.0, medians(3, [&compare_all, &verify])),
    ];

    println!("\n{:<28}{:>12}{:>12}{:>9}", "at ten times the work", "before", "after", "growth");
    growth("the long race", medians(21, [&|| play(ours, &tenth), &|| play(ours, &long)]));
    growth("race check", medians(5, [&|| check(&few), &|| check(&many)]));
    let peaks = peak_mib(&tenth).zip(peak_mib(&long));
    match peaks {
        Some((before, after)) => {
            println!(
                "{:<28}{before:>8.2} MiB{after:>8.2} MiB{:>9.2}",
                "the race's peak memory",
                after / before
            );
        }
        None => println!("the race's peak memory is not measured: there is no /proc"),
    }

    if met.contains(&false) || peaks.is_some_and(|(_, peak)| peak >= MEMORY_TARGET_MIB) {
        println!("\nA target was missed.");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn succeed(command: &mut Command) {
    assert!(command.stdout(Stdio::null()).status().unwrap().success(), "{command:?}");
}

fn play(program: &Path, input: &Path) {
    let status =
        Command::new(program).stdin(File::open(input).unwrap()).stdout(Stdio::null()).status();
    assert!(matches!(status.unwrap().code(), Some(0..=2)));
}

/// The two take turns at going first, so that neither drift nor a warm cache favours one.
fn medians(rounds: usize, work: [&dyn Fn(); 2]) -> [Duration; 2] {
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..rounds {
        for side in [round % 2, 1 - round % 2] {
            let start = Instant::now();
            work[side]();
            times[side].push(start.elapsed());
        }
    }
    times.map(|mut times| *times.select_nth_unstable(rounds / 2).1)
}

/// Returns whether the target is met.
fn versus(what: &str, target: f64, [baseline, ours]: [Duration; 2]) -> bool {
    let ratio = baseline.div_duration_f64(ours);
    let verdict = if ratio >= target { "met" } else { "MISSED" };
    println!("{what:<28}{baseline:>12.1?}{ours:>12.1?}{ratio:>9.2}{target:>9.1}  {verdict}");
    ratio >= target
}

fn growth(what: &str, [before, after]: [Duration; 2]) {
    println!("{what:<28}{before:>12.1?}{after:>12.1?}{:>9.2}", after.div_duration_f64(before));
}

/// Read while the race writes its log: `getrusage` would count this process's own pages in.
fn peak_mib(input: &Path) -> Option<f64> {
    let mut command = Command::new(RACE);
    let mut child =
        command.stdin(File::open(input).unwrap()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut peak, mut buffer) = (None, vec![0; 1 << 16]);
    while child.stdout.as_mut().unwrap().read(&mut buffer).unwrap() > 0 {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        peak = kib.and_then(|kib| kib.trim().parse::<f64>().ok()).or(peak);
    }
    child.wait().unwrap();
    peak.map(|kib| kib / 1024.0)
}
