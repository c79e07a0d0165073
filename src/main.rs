fn main() -> std::process::ExitCode {
    tabane::main()
}
