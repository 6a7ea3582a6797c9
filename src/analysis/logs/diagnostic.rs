//! Reads what compilers and Oclgrind say about a kernel.

use serde::Serialize;

use crate::{model::Outcome, text::pattern};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Diagnostic {
    /// The included file that `line` is in; none for the kernel's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub line: Option<usize>,
    pub message: String,
}

impl Diagnostic {
    /// The message without the numbers and addresses that change as a kernel shrinks.
    pub fn gist(&self) -> String {
        let varying = pattern!(r"\S*/\S*|0x[[:xdigit:]]+|\d+");
        varying.replace_all(&self.message, "").into_owned()
    }

    /// Whether it says only that the device lacks an optional feature.
    pub fn names_a_missing_feature(&self) -> bool {
        let missing = pattern!(
            r"requires .*(support|extension)|unsupported OpenCL extension|without __opencl_c_"
        );
        missing.is_match(&self.message)
    }
}

/// The compiler's first complaint, or the linker's, without the file that it names.
pub fn first_error(outcome: &Outcome) -> Option<String> {
    let unlocated = || {
        let complaint = pattern!(r"(?i)error|undefined|unresolved|not found|cannot|multiply");
        let line = outcome
            .log
            .as_deref()?
            .lines()
            .find(|line| complaint.is_match(line))?;
        Some(super::diff::without_noise(line.trim()))
    };
    let first = errors(outcome)
        .into_iter()
        .next()
        .map(|first| first.message)
        .or_else(unlocated)?;
    Some(first.chars().take(200).collect())
}

/// What a driver said as it gave up, which tells one abort from another.
pub fn last_words(outcome: &Outcome) -> Option<String> {
    // An assertion begins with the name of our program and a path of the driver's builder.
    let assertion = pattern!(r"Assertion .* failed|UNREACHABLE executed.*|panicked at .*");
    let complaint = pattern!(r"(?i)error|what\(\)|\binvalid[A-Z]|failed|unsupported|unexpected");
    let stderr = outcome.stderr.as_deref()?;
    let words = assertion.find(stderr).map(|found| found.as_str());
    let words = words.or_else(|| stderr.lines().find(|line| complaint.is_match(line)))?;
    // The numbers of a compiler's nodes and registers differ from one kernel to the next.
    let words = super::diff::without_noise(words.trim());
    let words = pattern!(r"(?s)(Cannot select): .*?= (\S+).*").replace(&words, "$1: $2");
    Some(words.chars().take(200).collect())
}

pub fn errors(outcome: &Outcome) -> Vec<Diagnostic> {
    of_compiler(outcome, "error")
}

pub fn warnings(outcome: &Outcome) -> Vec<Diagnostic> {
    of_compiler(outcome, "warning")
}

/// Clang writes `file:3:5: error: text`; PoCL moves the severity to the front. NVIDIA writes to stderr.
fn of_compiler(outcome: &Outcome, severity: &str) -> Vec<Diagnostic> {
    let located = pattern!(
        r"^(?:(error|warning): )?(.*?):(\d+):\d+(?: <[^>]*>)?: (?:(?:fatal )?(error|warning): )?(.*)"
    );
    let lines = [&outcome.log, &outcome.stderr]
        .into_iter()
        .flatten()
        .flat_map(|text| text.lines());
    let found = lines.filter_map(|line| {
        let found = located.captures(line)?;
        (found.get(1).or(found.get(4))?.as_str() == severity).then(|| Diagnostic {
            file: included_file(&found[2]),
            line: found[3].parse().ok(),
            message: found[5].trim().to_owned(),
        })
    });
    found.collect()
}

/// Drivers name the source itself `<kernel>`, a number, or a temporary `.cl` file.
fn included_file(path: &str) -> Option<String> {
    let name = path.rsplit(['/', '\\']).next()?;
    (name.contains('.') && !name.ends_with(".cl")).then(|| name.to_owned())
}

/// Oclgrind's reports of undefined behaviour: a heading, and under it indented lines that name the kernel.
pub fn undefined_behaviour(outcome: &Outcome) -> Vec<Diagnostic> {
    let report = pattern!(r"(?m)^(\S.*)\n(\tKernel: .*\n(?:\t.*\n)*)");
    let place = pattern!(r"At line (\d+).* of (\S+):");
    let reports = report.captures_iter(outcome.stderr.as_deref().unwrap_or_default());
    let reports = reports.filter(|report| !report[1].starts_with("OCLGRIND FATAL ERROR"));
    let diagnostics = reports.map(|report| {
        let place = place.captures(&report[2]);
        Diagnostic {
            file: place.as_ref().and_then(|place| included_file(&place[2])),
            line: place.and_then(|place| place[1].parse().ok()),
            message: report[1].to_owned(),
        }
    });
    diagnostics.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Status;

    #[test]
    fn each_compilers_way_of_naming_a_line_is_understood() {
        let log = "error: /tmp/pocl/tempfile_ab.cl:3:5: no a\n1:4:9: error: no b\n\
                   <kernel>:5:1: warning: odd\n/tmp/x/table.h:6:2: fatal error: no c\nLink failed";
        let outcome = Outcome {
            log: Some(log.into()),
            ..Outcome::bare(Status::Fail)
        };
        let found: Vec<_> = errors(&outcome)
            .into_iter()
            .map(|it| (it.file, it.line, it.message))
            .collect();
        let expected = [
            (None, 3, "no a"),
            (None, 4, "no b"),
            (Some("table.h"), 6, "no c"),
        ];
        assert_eq!(
            found,
            expected.map(|(file, line, text)| (
                file.map(String::from),
                Some(line),
                text.to_owned()
            ))
        );
        assert_eq!(warnings(&outcome).len(), 1);
    }
}
