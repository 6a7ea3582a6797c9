//! The sizes, in bytes, past which input is refused or shortened. `docs/limits.md` states them.

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

/// This limits a case file, and each file that it includes or names.
pub const CASE_FILE: usize = 16 * MIB;
/// This limits all sources of one case together, once generated text is expanded.
pub const CASE_SOURCES: usize = 32 * MIB;
/// This limits the values that a case takes from data files. A file counts each time that it is named.
pub const DATA_FROM_FILES: usize = 64 * MIB;
/// This limits the values that the host holds whole. A larger buffer or image is written and
/// compared in pieces.
pub const BUFFER: usize = 256 * MIB;
/// Such a piece has at most this size, or else is one row of an image.
pub const PIECE: usize = 8 * MIB;
/// This limits one buffer or image, far beyond what a device allows, so that no size overflows.
pub const LARGE_BUFFER: usize = (1024 * MIB).saturating_mul(1024);
/// This limits all buffers and images of a case that exist at one time, of those within [`BUFFER`].
pub const CASE_MEMORY: usize = 2048 * MIB;
/// A worker that cannot allocate this much more is short of memory, so a failure in it proves
/// nothing about the driver.
pub const SPARE_MEMORY: usize = BUFFER;
/// This limits one stored log, such as a build log, stdout or stderr. A longer one loses its
/// middle.
pub const LOG: usize = 256 * KIB;
/// This limits a name in a run document, such as that of a case, a machine, a device or a version.
pub const NAME: usize = KIB;
/// This limits a result's message and a note on a fault. A longer message loses its end.
pub const MESSAGE: usize = 4 * KIB;
/// This limits what one launch may be expected to print.
pub const EXPECTED_OUTPUT: usize = 4 * MIB;
/// This limits one run document, uploaded or in a file, after decompression.
pub const RUN_DOCUMENT: usize = 64 * MIB;
/// A run that is larger than this is split into several documents.
pub const RUN_PART: usize = 8 * MIB;
/// This limits one JSON value of an imported file after decompression, which is another tool's
/// results or a list of runs.
pub const IMPORTED_DOCUMENT: usize = 128 * MIB;
/// `explain` takes a text of at most this size.
pub const PASTED_TEXT: usize = MIB;

/// This text takes the place of the middle of a log that was too long.
pub const CLIP_MARKER: &str = "\n[... the middle of this log is left out ...]\n";

pub fn describe_too_large_a_paste() -> String {
    let limit = describe_size(PASTED_TEXT);
    format!("the text is larger than the limit of {limit}. The lines around the error are enough")
}

/// Returns a size as error messages name it: `16 MiB`.
pub fn describe_size(bytes: usize) -> String {
    const TIB: u64 = 1 << 40;

    if bytes > 0 && (bytes as u64).is_multiple_of(TIB) {
        format!("{} TiB", bytes as u64 / TIB)
    } else if bytes.is_multiple_of(MIB) {
        format!("{} MiB", bytes / MIB)
    } else if bytes.is_multiple_of(KIB) {
        format!("{} KiB", bytes / KIB)
    } else {
        format!("{bytes} bytes")
    }
}

/// This limits a timeout, in seconds.
pub const TIMEOUT_SECONDS: f64 = 24.0 * 60.0 * 60.0;

/// Returns the seconds unchanged if they are a valid timeout.
pub fn check_timeout(seconds: f64) -> Result<f64, String> {
    if seconds > 0.0 && seconds <= TIMEOUT_SECONDS {
        Ok(seconds)
    } else {
        Err(format!(
            "a timeout must be more than 0 and at most {TIMEOUT_SECONDS} seconds"
        ))
    }
}

/// Rounds seconds to whole microseconds, which is how times are recorded.
pub fn round_to_microseconds(seconds: f64) -> f64 {
    (seconds * 1e6).round() / 1e6
}

/// Returns a log as text of at most [`LOG`] bytes. A longer log keeps its start and its end.
pub fn clip_log(log: &[u8]) -> String {
    /// Each half gives up this many bytes, which leaves room for the marker between them.
    const MARGIN: usize = 64;
    const KEPT_AT_EACH_END: usize = LOG / 2 - MARGIN;

    let text = String::from_utf8_lossy(log);
    if text.len() <= LOG {
        return text.into_owned();
    }

    let head = &text[..text.floor_char_boundary(KEPT_AT_EACH_END)];
    let tail = &text[text.ceil_char_boundary(text.len() - KEPT_AT_EACH_END)..];
    [head, CLIP_MARKER, tail].concat()
}

/// Returns as much of a message as is stored.
pub fn clip_message(message: &str) -> String {
    message[..message.floor_char_boundary(MESSAGE)].to_owned()
}

/// Returns as much of a text from the input as an error message should quote.
pub fn excerpt(text: &str) -> &str {
    const QUOTED_BYTES: usize = 100;

    &text[..text.floor_char_boundary(QUOTED_BYTES)]
}

/// Refuses a name that is blank or longer than [`NAME`]. The error names its `field`.
pub fn check_name(field: &str, name: &str) -> Result<(), String> {
    if name.trim().is_empty() {
        return Err(format!("`{field}` is empty"));
    }
    if name.len() > NAME {
        let limit = describe_size(NAME);
        return Err(format!("`{field}` is longer than the limit of {limit}"));
    }
    Ok(())
}

/// Refuses a text that is longer than [`NAME`]. The error quotes its start, after `subject`.
pub(super) fn check_length(subject: &str, text: &str) -> Result<(), String> {
    if text.len() > NAME {
        let start = excerpt(text);
        let limit = describe_size(NAME);
        return Err(format!(
            "{subject} `{start}...` is longer than the limit of {limit}"
        ));
    }
    Ok(())
}
