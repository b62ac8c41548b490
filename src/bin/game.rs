//! K: 2048 with letters.

fn main() -> std::process::ExitCode {
    race_and_k::cli::game()
}
