//! Picks out what a compiler, a crashing driver or Oclgrind says about a kernel.

use serde::Serialize;

use super::diff::without_noise;
use crate::{model::Outcome, text::pattern};

/// A line that is quoted in a verdict's message is cut after this many characters.
const MAX_QUOTE_CHARS: usize = 200;

/// One error, warning or report of undefined behaviour.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Diagnostic {
    /// Names the included file that `line` is in. It is `None` for the kernel's own source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub line: Option<usize>,
    pub message: String,
}

impl Diagnostic {
    /// Returns the message without the paths, addresses and numbers that change as a kernel shrinks.
    pub fn normalized_message(&self) -> String {
        let varying = pattern!(r"\S*/\S*|0x[[:xdigit:]]+|\d+");
        varying.replace_all(&self.message, "").into_owned()
    }

    /// Returns whether the message says only that the device lacks an optional feature.
    pub fn names_a_missing_feature(&self) -> bool {
        let missing_feature = pattern!(
            r"requires .*(support|extension)|unsupported OpenCL extension|without __opencl_c_"
        );
        missing_feature.is_match(&self.message)
    }
}

/// Returns the first error of the compiler or the linker, without the file that it names.
pub fn first_error(outcome: &Outcome) -> Option<String> {
    if let Some(error) = errors(outcome).first() {
        return Some(shorten(&error.message));
    }

    // An error without a line number, such as a linker's, is recognised by its words.
    let complaint = pattern!(r"(?i)error|undefined|unresolved|not found|cannot|multiply");
    let log = outcome.log.as_deref()?;
    let line = log.lines().find(|line| complaint.is_match(line))?;
    Some(shorten(&without_noise(line.trim())))
}

/// Returns what a driver printed as it aborted, which tells one crash from another.
pub fn abort_message(outcome: &Outcome) -> Option<String> {
    // The line of an assertion begins with our program's name and a path on the machine that built
    // the driver, so only the rest of it is matched.
    let assertion = pattern!(r"Assertion .* failed|UNREACHABLE executed.*|panicked at .*");
    let complaint = pattern!(r"(?i)error|what\(\)|\binvalid[A-Z]|failed|unsupported|unexpected");

    let stderr = outcome.stderr.as_deref()?;
    let message = match assertion.find(stderr) {
        Some(found) => found.as_str(),
        None => {
            let is_warning = |line: &str| line.starts_with("warning:");
            let mut lines = stderr.lines();
            lines.find(|line| complaint.is_match(line) && !is_warning(line))?
        }
    };
    let message = without_noise(message.trim());

    // The numbers of a compiler's nodes and registers differ from one kernel to the next.
    let cannot_select = pattern!(r"(?s)(Cannot select): .*?= (\S+).*");
    Some(shorten(&cannot_select.replace(&message, "$1: $2")))
}

fn shorten(text: &str) -> String {
    text.chars().take(MAX_QUOTE_CHARS).collect()
}

/// Returns the compiler's errors that name a line.
pub fn errors(outcome: &Outcome) -> Vec<Diagnostic> {
    compiler_diagnostics(outcome, "error")
}

/// Returns the compiler's warnings that name a line.
pub fn warnings(outcome: &Outcome) -> Vec<Diagnostic> {
    compiler_diagnostics(outcome, "warning")
}

fn compiler_diagnostics(outcome: &Outcome, severity: &str) -> Vec<Diagnostic> {
    // NVIDIA's compiler writes to stderr.
    let outputs = [&outcome.log, &outcome.stderr].into_iter().flatten();
    outputs
        .flat_map(|output| output.lines())
        .filter_map(|line| parse_compiler_line(line, severity))
        .collect()
}

/// Reads a line of this severity. Clang writes `file:3:5: error: text`, and PoCL moves the severity
/// to the front.
fn parse_compiler_line(line: &str, severity: &str) -> Option<Diagnostic> {
    let diagnostic = pattern!(
        r"(?x) ^
          (?: (?<pocl_severity> error|warning ) :\x20 )?
          (?<path> .*? ) : (?<line> \d+ ) : \d+ (?: \x20<[^>]*> )? :\x20
          (?: (?: fatal\x20 )? (?<clang_severity> error|warning ) :\x20 )?
          (?<message> .* )"
    );
    let found = diagnostic.captures(line)?;

    let found_severity = found
        .name("pocl_severity")
        .or(found.name("clang_severity"))?;
    if found_severity.as_str() != severity {
        return None;
    }
    Some(Diagnostic {
        file: included_file(&found["path"]),
        line: found["line"].parse().ok(),
        message: found["message"].trim().to_owned(),
    })
}

/// Returns the name of the file, unless it is the kernel's own source. Drivers call that
/// `<kernel>`, a number, or a temporary `.cl` file.
fn included_file(path: &str) -> Option<String> {
    let name = path.rsplit(['/', '\\']).next()?;
    let is_own_source = !name.contains('.') || name.ends_with(".cl");
    if is_own_source {
        return None;
    }
    Some(name.to_owned())
}

/// Returns Oclgrind's reports of undefined behaviour.
pub fn undefined_behaviour(outcome: &Outcome) -> Vec<Diagnostic> {
    // A report is a heading with indented details under it, of which the first names the kernel.
    let report = pattern!(r"(?m)^(?<heading>\S.*)\n(?<details>\tKernel: .*\n(?:\t.*\n)*)");
    let stderr = outcome.stderr.as_deref().unwrap_or_default();
    let stderr = oclgrind_failure().replace_all(stderr, "");
    report
        .captures_iter(&stderr)
        .map(|found| parse_oclgrind_report(&found["heading"], &found["details"]))
        .collect()
}

/// Returns why Oclgrind has left out a part of a launch. It gives the host no error for that.
pub fn why_oclgrind_gave_up(outcome: &Outcome) -> Option<&str> {
    let found = oclgrind_failure().captures(outcome.stderr.as_deref()?)?;
    Some(found.name("why")?.as_str())
}

/// Oclgrind lays out its own failures like its reports, with one more line on top.
fn oclgrind_failure() -> &'static regex::Regex {
    pattern!(r"OCLGRIND FATAL ERROR.*\n(?<why>.*)\n(?:\t.*\n)*")
}

fn parse_oclgrind_report(heading: &str, details: &str) -> Diagnostic {
    let mut diagnostic = Diagnostic {
        file: None,
        line: None,
        message: heading.to_owned(),
    };
    if let Some(location) = pattern!(r"At line (?<line>\d+).* of (?<path>\S+):").captures(details) {
        diagnostic.file = included_file(&location["path"]);
        diagnostic.line = location["line"].parse().ok();
    }
    diagnostic
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Status;

    #[test]
    fn each_compilers_way_of_naming_a_line_is_understood() {
        let log = "error: /tmp/pocl/tempfile_ab.cl:3:5: no a\n\
                   1:4:9: error: no b\n\
                   <kernel>:5:1: warning: odd\n\
                   /tmp/x/table.h:6:2: fatal error: no c\n\
                   Link failed";
        let outcome = Outcome {
            log: Some(log.into()),
            ..Outcome::from_status(Status::Fail)
        };
        let diagnostic = |file: Option<&str>, line, message: &str| Diagnostic {
            file: file.map(String::from),
            line: Some(line),
            message: message.into(),
        };

        assert_eq!(
            errors(&outcome),
            [
                diagnostic(None, 3, "no a"),
                diagnostic(None, 4, "no b"),
                diagnostic(Some("table.h"), 6, "no c"),
            ]
        );
        assert_eq!(warnings(&outcome).len(), 1);
    }

    #[test]
    fn a_warning_is_not_why_a_driver_has_aborted() {
        let stderr = "warning: an unsupported ordering\nLLVM ERROR: cannot split\n";
        let outcome = Outcome {
            stderr: Some(stderr.into()),
            ..Outcome::from_status(Status::Crash)
        };
        assert_eq!(abort_message(&outcome).unwrap(), "LLVM ERROR: cannot split");
    }

    #[test]
    fn a_failure_of_oclgrind_itself_is_no_undefined_behaviour() {
        let stderr = "
OCLGRIND FATAL ERROR (./src/core/WorkItem.cpp:262)
\
                      Unsupported instruction: freeze
	Kernel: k
	At line 9 of input.cl:
";
        let outcome = Outcome {
            stderr: Some(stderr.into()),
            ..Outcome::from_status(Status::Pass)
        };
        assert_eq!(undefined_behaviour(&outcome), []);
        let why = why_oclgrind_gave_up(&outcome);
        assert_eq!(why, Some("Unsupported instruction: freeze"));
    }
}
