//! The `mutility` program.

fn main() -> std::process::ExitCode {
    mutility::cli::main()
}
