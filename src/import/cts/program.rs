//! Names programs by their paths, which may be those of Unix or of Windows.

/// Returns `basic` both for `./test_basic` and for `C:\CTS\Test_Basic.EXE`.
pub fn suite_name(command: &str) -> String {
    let program = file_name(command.trim());
    let lower_case = program.to_lowercase();

    // Windows ignores the case of a file's name, so one suite can be typed in many ways.
    let is_from_windows = command.contains('\\') || lower_case.ends_with(".exe");
    let program = if is_from_windows {
        &lower_case
    } else {
        program
    };

    program
        .trim_start_matches("test_")
        .trim_end_matches(".exe")
        .to_owned()
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}
