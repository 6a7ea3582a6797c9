//! Picks the phrases of a failure's log by which the fault can be recognised in another log.
//!
//! A phrase that a mistake in a kernel prints just as well is left out. It would accuse a driver.

use super::words::Words;
use crate::text::{pattern, shortened};

/// A shorter message could stand in any text.
const MIN_WORDS: usize = 4;
const MAX_LINES: usize = 400;
const MAX_LINE_BYTES: usize = 1000;
const MAX_QUOTE_BYTES: usize = 160;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Phrase {
    /// A text has the phrase if it has all of these.
    pub parts: Vec<Words>,
    pub quote: String,
    /// It is an error about a line of the source, which can be right of another source.
    pub is_about_source: bool,
}

impl Phrase {
    fn new(message: &str) -> Self {
        Self {
            parts: vec![Words::of(message)],
            quote: shortened(message.trim(), MAX_QUOTE_BYTES),
            is_about_source: false,
        }
    }

    fn with_detail(mut self, preposition: &str, detail: &str) -> Self {
        self.parts.push(Words::of(detail));
        self.quote = format!("{} ({preposition} {detail})", self.quote);
        self
    }

    pub fn word_count(&self) -> usize {
        self.parts.iter().map(Words::count).sum()
    }

    pub fn is_in(&self, text: &Words) -> bool {
        self.parts.iter().all(|part| text.contains(part))
    }
}

/// What stands around a line of a log.
struct Context<'a> {
    later_lines: &'a [&'a str],
    /// A later error may only follow from the first.
    is_first_error: bool,
}

/// Returns the phrases of a build log, or of what a driver has printed.
pub fn of_log(log: &str) -> Vec<Phrase> {
    let log = console::strip_ansi_codes(log);
    let lines = log.lines().take(MAX_LINES);
    let lines = Vec::from_iter(lines.map(|line| &line[..line.floor_char_boundary(MAX_LINE_BYTES)]));
    let first_error = lines.iter().position(|line| line.contains("error:"));
    let phrases = (0..lines.len()).flat_map(|index| {
        let context = Context {
            later_lines: &lines[index + 1..],
            is_first_error: Some(index) == first_error,
        };
        of_line(lines[index], &context)
    });
    phrases.filter(is_long_enough).collect()
}

/// Returns the phrases of what the operating system has logged about a GPU.
pub fn of_kernel_log(log: &str) -> Vec<Phrase> {
    let margin = pattern!(
        r"(?x) ^ (?: \[ [^\]]* \] \s* )?
          (?: NVRM:\ Xid\ \( [^)]* \):\ \d+,\ (?: pid=[^,]*,\ )? (?: name=[^,]*,\ )? | \w+\ [[:xdigit:]:.]+:\ )?"
    );
    let process = pattern!(r"(?i)\b(?:pid|process|signaled seq)\b.*");
    let phrase = |line| Phrase::new(&process.replace(&margin.replace(line, ""), ""));
    let lines = log.lines().take(MAX_LINES);
    lines.map(phrase).filter(is_long_enough).collect()
}

fn is_long_enough(phrase: &Phrase) -> bool {
    phrase.word_count() >= MIN_WORDS
}

fn of_line(line: &str, context: &Context) -> Vec<Phrase> {
    let next_line = context.later_lines.first().copied().unwrap_or_default();
    let assertion = pattern!(r"(?:(?<file>[\w.-]+):\d+: .*)?(?<text>Assertion [`'].*' failed)");
    let diagnostic = pattern!(
        r"(?x) ^ error:\ \S+:\d+:\d+ (?: \ <Spelling= (?<spelling> .*? ) :\d+:\d+ > )? :\ (?<pocl> .* )
             | :\d+:\d+:\ (?: fatal\ )? error:\ (?<clang> .* )"
    );

    if let Some(found) = assertion.captures(line) {
        let phrase = Phrase::new(&found["text"]);
        // Every bad cast in LLVM fails the same assertion, in a function that names the type.
        if let Some(cast) = pattern!(r"\[(?:with )?To = (?:\w+::)*(?<type>\w+)").captures(line) {
            return vec![phrase.with_detail("to", &cast["type"])];
        }
        // Much code asserts `i < n`.
        return match found.name("file") {
            Some(file) if phrase.word_count() < 2 * MIN_WORDS => {
                vec![phrase.with_detail("in", file.as_str())]
            }
            _ => vec![phrase],
        };
    }
    if let Some(found) = diagnostic.captures(line) {
        let message = found.name("pocl").or(found.name("clang"));
        let spelling = found.name("spelling").map(|path| path.as_str());
        let phrase = message.and_then(|text| of_diagnostic(text.as_str(), spelling, context));
        return Vec::from_iter(phrase.map(|phrase| Phrase {
            is_about_source: true,
            ..phrase
        }));
    }
    if line.starts_with("OCLGRIND FATAL ERROR") {
        return vec![Phrase::new(next_line)];
    }
    let phrase = of_panic(line, next_line)
        .or_else(|| of_instruction_selection(line))
        .or_else(|| of_complaint(line));
    Vec::from_iter(phrase)
}

/// Rust prints the message between quotes up to 1.72, and on the next line from then on.
fn of_panic(line: &str, next_line: &str) -> Option<Phrase> {
    let panic = pattern!(r"panicked at (?:'(?<message>.*)', )?(?:\S*/)?(?<file>\w+\.rs):\d+");
    let found = panic.captures(line)?;
    let message = found
        .name("message")
        .map_or(next_line, |text| text.as_str());

    // Any Rust program can fail to unwrap something, so the file's folder must be the same too.
    let phrase = Phrase::new(message).with_detail("in", &found["file"]);
    Some(if line.contains("rusticl") {
        phrase.with_detail("of", "rusticl")
    } else {
        phrase
    })
}

/// LLVM names the node that it cannot select after its address and its type, which vary.
fn of_instruction_selection(line: &str) -> Option<Phrase> {
    let found = pattern!(r"Cannot select: (?:.*?= |intrinsic %)(?<node>\S+)").captures(line)?;
    Some(Phrase::new("Cannot select").with_detail("the node", &found["node"]))
}

/// An error about a line of the source looks like a mistake in it. It counts only with something
/// that points to the driver: a macro of the driver's header, or a name that the driver must know.
fn of_diagnostic(message: &str, spelling: Option<&str>, context: &Context) -> Option<Phrase> {
    let header_macro = pattern!(r"\.h:\d+:\d+: note: (?<note>expanded from macro '\w+')");
    let mut own_notes = context
        .later_lines
        .iter()
        .take_while(|line| !line.contains("error"));
    if let Some(found) = own_notes.find_map(|line| header_macro.captures(line)) {
        return Some(Phrase::new(message).with_detail("in code", &found["note"]));
    }
    if let Some(header) = spelling.and_then(|path| path.rsplit('/').next())
        && header.ends_with(".h")
    {
        return Some(Phrase::new(message).with_detail("with a macro of", header));
    }

    let is_common_mistake = pattern!(
        r"undeclared|implicit declaration|no matching function|is ambiguous|file not found|unknown type|incompatible|^expected|requires .* support"
    );
    let names_what_the_driver_defines = pattern!(r"'(?:__[A-Z]|__opencl|_?cl_|CL_|CLK_)");
    let is_telling = if is_common_mistake.is_match(message) {
        names_what_the_driver_defines.is_match(message)
    } else {
        message.contains('\'')
    };
    (is_telling && context.is_first_error).then(|| Phrase::new(message))
}

fn of_complaint(line: &str) -> Option<Phrase> {
    let complaint = pattern!(
        r"(?ix) error | fatal | failed | unsupported | undefined | unresolved | unrecognized | unreachable
              | can(?:'t|not) | couldn't | conflicting | mismatch | \binvalid[a-z]"
    );
    // Every failed build or abort of a driver says one of these, whoever's fault it is. A line that
    // ends in a colon is only a heading.
    let boilerplate = pattern!(
        r"(?ix) warning | note: | remark: | errors?\ generated | fatal\ runtime\ error | aborted\ due\ to
              | failed\ to\ build | (?: compilation | linking | link | build | parsing )\ failed
              | error\ executing\ llvm | unimplemented\ function | for\ kernel\ .*\ failed
              | multiply\ defined | failed\ to\ materialize | clang\ invocation
              | bug\ report | running\ pass | failed\ to\ (?: parse\ ir | lookup\ symbol )
              | :\s*$ | ^\s*\d+\ \|"
    );
    let error_code = pattern!(r"\bCL_[A-Z_]+\b");
    if !complaint.is_match(line) || boilerplate.is_match(line) || error_code.is_match(line) {
        return None;
    }

    // People quote a message without the label before it.
    let label = pattern!(
        r"(?ix) ^ .* (?: \b (?: error | fatal ) \s* : | error\*\* | index=\d+\): | word\ No\.\d+: | CompilerException ) \s*"
    );
    // The SPIR-V translator adds the value in question, and the place in its own source.
    let message = pattern!(r"(?:: \[[^\]]*\])? \[Src: .*").replace(line, "");
    Some(Phrase::new(&label.replace(&message, "")))
}
