fn main() -> std::process::ExitCode {
    clmatrix::main()
}
