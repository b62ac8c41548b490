//! `make bench`: `./race` against the C solution. The method is in `docs/performance.md`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

const RACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/race");
const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures");
const TYPICAL_RACE: &str = "2027 2 45\n9 20\n30 12\n";
const MEMORY_TARGET_MIB: f64 = 16.0;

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
        // The grader does not look for leaks either, which would double the baseline's time.
        std::env::set_var("ASAN_OPTIONS", "detect_leaks=0");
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
    // A suite has the edges besides, and the rows are for round numbers.
    for path in [&few, &many].into_iter().flat_map(|folder| fs::read_dir(folder).unwrap()) {
        let path = path.unwrap().path();
        if path.file_name().unwrap().to_string_lossy().contains("-edge-") {
            fs::remove_file(path).unwrap();
        }
    }
    let inputs = inputs_in(&few);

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

    let classes = [12, 30, 300].map(|size| class(scratch.path(), size));
    let grade = |class: &Path| {
        let mut command = Command::new(RACE);
        command.args(["check", "--jobs", "2", "--class"]).arg(class);
        for report in ["--xlsx", "--json", "--html"] {
            command.arg(report).arg(class.with_extension(&report[2..]));
        }
        command
    };
    let suite = scratch.path().join("suite");
    succeed(Command::new(RACE).arg("cases").arg(&suite));
    let build_and_spawn_all =
        || build_and_spawn(&classes[0], &inputs_in(&suite), &scratch.path().join("built"));

    println!("{:<28}{:>12}{:>12}{:>9}{:>9}", "median of", "baseline", "ours", "ratio", "target");
    let met = [
        versus(
            "3001 typical races",
            1.1,
            medians(3001, [&|| play(&c, &typical), &|| play(ours, &typical)]),
        ),
        versus("11 long races", 12.0, medians(11, [&|| play(&c, &long), &|| play(ours, &long)])),
        versus("15 checks of 1,000 cases", 1.4, medians(15, [&spawn_all, &|| check(&few)])),
        versus("3 times verify 10,000", 20.0, medians(3, [&compare_all, &verify])),
        versus(
            "1 check of 12 sources",
            3.0,
            medians(1, [&build_and_spawn_all, &|| succeed(&mut grade(&classes[0]))]),
        ),
    ];

    println!("\n{:<28}{:>12}{:>12}{:>9}", "at ten times the work", "before", "after", "growth");
    growth("the long race", medians(21, [&|| play(ours, &tenth), &|| play(ours, &long)]));
    growth("race check --cases", medians(5, [&|| check(&few), &|| check(&many)]));
    let [(few_time, few_peak), (many_time, many_peak)] =
        [1, 2].map(|size| watch(&mut grade(&classes[size])));
    growth("a class, from 30", [few_time, many_time]);
    memory_growth("its peak memory", few_peak.zip(many_peak));
    let [before, after] = [&tenth, &long].map(|input| watch(Command::new(RACE).arg(input)).1);
    memory_growth("the race's peak memory", before.zip(after));

    if met.contains(&false) || after.is_some_and(|peak| peak >= MEMORY_TARGET_MIB) {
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

fn memory_growth(what: &str, peaks: Option<(f64, f64)>) {
    match peaks {
        Some((before, after)) => {
            println!("{what:<28}{before:>8.2} MiB{after:>8.2} MiB{:>9.2}", after / before)
        }
        None => println!("{what} is not measured: there is no /proc"),
    }
}

/// The time and the peak MiB, read while it runs: `getrusage` would count this process's pages in.
fn watch(command: &mut Command) -> (Duration, Option<f64>) {
    let (start, mut peak) = (Instant::now(), None);
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        peak = kib.and_then(|kib| kib.trim().parse::<f64>().ok()).or(peak);
        std::thread::sleep((start.elapsed() / 100).min(Duration::from_millis(20)));
    }
    assert!(child.wait().unwrap().success(), "{command:?}");
    (start.elapsed(), peak.map(|kib| kib / 1024.0))
}

fn inputs_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "in")).collect()
}

/// A folder of correct sources, no two of which compile to the same program.
fn class(parent: &Path, size: usize) -> PathBuf {
    let (folder, source) = (
        parent.join(format!("class{size}")),
        fs::read_to_string(format!("{FIXTURES}/c/race.c")).unwrap(),
    );
    fs::create_dir(&folder).unwrap();
    for student in 0..size {
        let own = source.replace("2 * N_MAX", &format!("{}", 200 + student));
        fs::write(folder.join(format!("{student}.c")), own).unwrap();
    }
    folder
}

/// What a script would do for the memory pass, without checking anything.
fn build_and_spawn(class: &Path, inputs: &[PathBuf], program: &Path) {
    for source in fs::read_dir(class).unwrap().map(|entry| entry.unwrap().path()) {
        for flags in [&[][..], &["-g", "-fsanitize=address,undefined"]] {
            succeed(Command::new("cc").args(flags).arg(&source).args(["-lm", "-o"]).arg(program));
            inputs.iter().for_each(|input| play(program, input));
        }
    }
}
