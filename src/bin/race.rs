//! Quantum Racing: numbers on stdin, the log of a race on stdout.

fn main() -> std::process::ExitCode {
    race_and_k::cli::race()
}
