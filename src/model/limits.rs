//! The sizes past which input is refused, or cut. `docs/limits.md` states them.

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

/// A case file, and each file that it includes or names.
pub const CASE_FILE: usize = 16 * MIB;
/// All sources of one case, once generated text is expanded.
pub const CASE_SOURCES: usize = 32 * MIB;
/// One buffer or image.
pub const BUFFER: usize = 256 * MIB;
/// All buffers and images of a case that exist at one time.
pub const CASE_MEMORY: usize = 2048 * MIB;
/// A worker that cannot get this much more is short of memory, and what fails in it proves nothing.
pub const SPARE_MEMORY: usize = BUFFER;
/// One log as it is stored: a build log, stdout or stderr. A longer one loses its middle.
pub const LOG: usize = 256 * KIB;
/// A name in a run document: of a case, a machine, a device, a driver version.
pub const NAME: usize = KIB;
/// A result's message, of which a longer one loses its end; a note on a fault.
pub const LINE: usize = 4 * KIB;
/// What one launch may be expected to print.
pub const EXPECTED_OUTPUT: usize = 4 * MIB;
/// One run document, uploaded or in a file, after decompression.
pub const RUN_DOCUMENT: usize = 64 * MIB;
/// The size at which a run is cut into several documents.
pub const RUN_PART: usize = 8 * MIB;
/// One JSON value of an imported file, after decompression: another tool's results, or a list of runs.
pub const IMPORTED_DOCUMENT: usize = 128 * MIB;

/// A size as error messages name it.
pub fn describe(bytes: usize) -> String {
    match bytes {
        _ if bytes.is_multiple_of(MIB) => format!("{} MiB", bytes / MIB),
        _ if bytes.is_multiple_of(KIB) => format!("{} KiB", bytes / KIB),
        _ => format!("{bytes} bytes"),
    }
}

/// The seconds of a deadline, if they can be one.
pub fn timeout(seconds: f64) -> Result<f64, String> {
    if seconds > 0.0 && seconds <= 86_400.0 {
        Ok(seconds)
    } else {
        Err("a timeout must be more than 0 and at most 86400 seconds".to_owned())
    }
}

/// Seconds as they are recorded.
pub fn to_microseconds(seconds: f64) -> f64 {
    (seconds * 1e6).round() / 1e6
}

/// A log as text of at most [`LOG`] bytes, with its start and its end.
pub fn clip(log: &[u8]) -> String {
    let text = String::from_utf8_lossy(log);
    if text.len() <= LOG {
        return text.into_owned();
    }
    let keep = LOG / 2 - 64;
    let (head, tail) = (
        text.floor_char_boundary(keep),
        text.ceil_char_boundary(text.len() - keep),
    );
    format!("{}{CUT}{}", &text[..head], &text[tail..])
}

/// Stands for the middle of a log that was too long.
pub const CUT: &str = "\n[... the middle of this log is left out ...]\n";

/// A message of at most [`LINE`] bytes.
pub fn line(text: &str) -> String {
    text[..text.floor_char_boundary(LINE)].to_owned()
}

/// As much of a name as an error should quote.
pub fn name(text: &str) -> &str {
    &text[..text.floor_char_boundary(100)]
}

pub fn check_name(what: &str, text: &str) -> Result<(), String> {
    match text.len() {
        _ if text.trim().is_empty() => Err(format!("`{what}` is empty")),
        0..=NAME => Ok(()),
        _ => Err(format!(
            "`{what}` is longer than the limit of {}",
            describe(NAME)
        )),
    }
}
