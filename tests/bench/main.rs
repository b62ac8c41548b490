//! `make bench`: `./race` against a plain C solution. Each row has its floor here, and its figure in
//! `docs/performance.md`.

mod measure;
mod sources;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

use self::measure::{Target, medians, timed, watch};
use self::sources::Kind;

const RACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/race");
const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures");
const TYPICAL_RACE: &str = "2027 2 45\n9 20\n30 12\n";
const TIME_LIMIT: Duration = Duration::from_secs(2);

/// Measures in an empty folder, prints its figures, and returns whether they meet their targets.
type Row = fn(&Path) -> bool;

const ROWS: [(&str, Row); 9] = [
    ("typical", typical_race),
    ("long", long_race),
    ("cases", case_folder),
    ("verify", verify),
    ("correct", correct_class),
    ("realistic", realistic_class),
    ("one", one_realistic_program),
    ("hang", hanging_program),
    ("memory", memory_of_a_class),
];
/// It takes longer than all the others together, so it runs only when it is named.
const LARGE_ROW: (&str, Row) = ("300", class_of_300);

fn main() -> ExitCode {
    let (flags, names): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with('-'));
    // `cargo test --all-targets` runs this too, but without the flag.
    if !flags.contains(&"--bench".into()) {
        return ExitCode::SUCCESS;
    }
    #[allow(unsafe_code)]
    // SAFETY: there is no other thread.
    unsafe {
        // Cargo sets it, and its extra folders would slow down only the dynamically linked baseline.
        std::env::remove_var("LD_LIBRARY_PATH");
        // The grader looks for no leaks and resolves no trace in each run, so the script need not.
        std::env::set_var("ASAN_OPTIONS", "detect_leaks=0:symbolize=0");
    }
    let all = Vec::from_iter(ROWS.into_iter().chain([LARGE_ROW]));
    let named = |name: &String| all.iter().copied().find(|row| row.0 == name);
    let Some(rows) = names.iter().map(named).collect::<Option<Vec<_>>>() else {
        eprintln!("The rows are: {}", Vec::from_iter(all.iter().map(|row| row.0)).join(" "));
        return ExitCode::FAILURE;
    };
    let mut missed = Vec::new();
    for (name, row) in if rows.is_empty() { ROWS.into() } else { rows } {
        println!("{name}");
        if !row(tempfile::tempdir().unwrap().path()) {
            missed.push(name);
        }
    }
    if missed.is_empty() {
        return ExitCode::SUCCESS;
    }
    println!("\nMissed: {}", missed.join(", "));
    ExitCode::FAILURE
}

fn typical_race(folder: &Path) -> bool {
    let (c, input) = (c_solution(folder), folder.join("typical.in"));
    fs::write(&input, TYPICAL_RACE).unwrap();
    let times = medians(3001, [&|| play(&c, &input), &|| play(RACE.as_ref(), &input)]);
    Target::AtLeast(1.0).times("C, and race", times)
}

fn long_race(folder: &Path) -> bool {
    let (c, input) = (c_solution(folder), Path::new(FIXTURES).join("long/3566786-turns.in"));
    let times = medians(21, [&|| play(&c, &input), &|| play(RACE.as_ref(), &input)]);
    let peak = watch(Command::new(RACE).arg(&input), 0).peak_mib;
    Target::AtLeast(8.0).times("C, and race", times)
        & Target::AtMost(16.0).figure("peak memory in MiB", peak)
}

fn case_folder(folder: &Path) -> bool {
    let (c, inputs) = (c_solution(folder), seeded_cases(folder, 1000));
    let spawn_all = || inputs.iter().for_each(|input| play(&c, input));
    let check = || run(grader().arg("--cases").arg(folder.join("cases")).arg(&c), 0);
    Target::AtLeast(1.4).times("spawning, and race check", medians(5, [&spawn_all, &check]))
}

fn verify(folder: &Path) -> bool {
    seeded_cases(folder, 2000);
    let cases = folder.join("cases");
    let script = r#"for f in "$1"/*.in; do "$0" < "$f" | cmp - "${f%.in}.out" || exit; done"#;
    let compare_all = || run(Command::new("sh").args(["-c", script, RACE]).arg(&cases), 0);
    let verify = || run(Command::new(RACE).arg("verify").arg(&cases), 0);
    Target::AtLeast(15.0).times("cmp in a loop, and verify", medians(5, [&compare_all, &verify]))
}

fn correct_class(folder: &Path) -> bool {
    Target::AtLeast(4.0)
        .times("the script, and race check", against_script(folder, Kind::Correct, 12, 3))
}

fn realistic_class(folder: &Path) -> bool {
    Target::AtLeast(3.0)
        .times("the script, and race check", against_script(folder, Kind::Realistic, 6, 1))
}

/// Each realistic program is graded once, and the mean of their times counts.
fn one_realistic_program(folder: &Path) -> bool {
    let mean = |kind: Kind, size: u32, status| {
        let sources = files_in(&kind.class(folder, size as usize), "c");
        let times = sources.iter().map(|source| watch(grader().arg(source), status).time);
        times.sum::<Duration>() / size
    };
    let times = [mean(Kind::Realistic, 6, 1), mean(Kind::Correct, 3, 0)];
    Target::AtMost(2.0).times("a realistic one, and a correct one", times)
}

fn hanging_program(folder: &Path) -> bool {
    let sources = files_in(&Kind::Hanging.class(folder, 2), "c");
    let slowest = sources.iter().map(|source| watch(grader().arg(source), 1).time).max().unwrap();
    Target::AtMost(5.0).times("the slower of two, and the limit", [slowest, TIME_LIMIT])
}

fn memory_of_a_class(folder: &Path) -> bool {
    let [few, many] =
        [3, 12].map(|size| watch(&mut grade(&Kind::Realistic.class(folder, size)), 1));
    let what = format!("{:.1} MiB for 12, and {:.1} for 3", many.peak_mib, few.peak_mib);
    Target::AtMost(1.5).figure(&what, many.peak_mib / few.peak_mib)
}

fn class_of_300(folder: &Path) -> bool {
    let usage = watch(&mut grade(&Kind::Realistic.class(folder, 300)), 1);
    println!("  {:.0?}, with a peak of {:.1} MiB", usage.time, usage.peak_mib);
    true
}

/// The script builds each source plain and sanitized, and runs both on the suite. It checks nothing.
/// It runs once, and the grader, whose shorter time varies more, runs for some `rounds`.
fn against_script(folder: &Path, kind: Kind, size: usize, rounds: usize) -> [Duration; 2] {
    let (class, suite, program) =
        (kind.class(folder, size), folder.join("suite"), folder.join("a"));
    run(Command::new(RACE).arg("cases").arg(&suite), 0);
    let inputs = files_in(&suite, "in");
    let script = || {
        for source in files_in(&class, "c") {
            for flags in [&[][..], &["-g", "-fsanitize=address,undefined"]] {
                run(
                    Command::new("cc").args(flags).arg(&source).args(["-lm", "-o"]).arg(&program),
                    0,
                );
                inputs.iter().for_each(|input| _ = spawn(&program, input));
            }
        }
    };
    let status = (kind != Kind::Correct).into();
    let mut graded = Vec::from_iter((0..rounds).map(|_| watch(&mut grade(&class), status).time));
    graded.sort();
    [timed(&script), graded[rounds / 2]]
}

fn grader() -> Command {
    let mut command = Command::new(RACE);
    command.args(["check", "--jobs", "2", "--timeout", &TIME_LIMIT.as_secs().to_string()]);
    command
}

fn grade(class: &Path) -> Command {
    let mut command = grader();
    command.arg("--class").arg(class);
    for report in ["xlsx", "json", "html"] {
        command.arg(format!("--{report}")).arg(class.with_extension(report));
    }
    command
}

fn c_solution(folder: &Path) -> PathBuf {
    let program = folder.join("c");
    run(
        Command::new("gcc").arg("-O2").arg(format!("{FIXTURES}/c/race.c")).arg("-o").arg(&program),
        0,
    );
    program
}

/// Writes just `count` cases to `cases/`, without the edges, and returns their inputs.
fn seeded_cases(folder: &Path, count: usize) -> Vec<PathBuf> {
    let cases = folder.join("cases");
    run(Command::new(RACE).args(["cases", "--count", &count.to_string()]).arg(&cases), 0);
    for entry in fs::read_dir(&cases).unwrap().map(Result::unwrap) {
        if entry.file_name().to_string_lossy().contains("-edge-") {
            fs::remove_file(entry.path()).unwrap();
        }
    }
    files_in(&cases, "in")
}

fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}

fn run(command: &mut Command, status: i32) {
    assert_eq!(command.stdout(Stdio::null()).status().unwrap().code(), Some(status), "{command:?}");
}

/// For a correct program.
fn play(program: &Path, input: &Path) {
    assert!(matches!(spawn(program, input), Some(0..=2)));
}

fn spawn(program: &Path, input: &Path) -> Option<i32> {
    let mut command = Command::new(program);
    command.stdin(File::open(input).unwrap()).stdout(Stdio::null()).stderr(Stdio::null());
    command.status().unwrap().code()
}
