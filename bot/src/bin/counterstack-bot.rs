//! The `counterstack-bot` command.

fn main() -> std::process::ExitCode {
    counterstack_bot::run_command()
}
