fn main() -> std::process::ExitCode {
    ttt_server::main()
}
