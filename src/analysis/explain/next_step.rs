//! Says what to try when a text matches no known fault.

use crate::text::{pattern, shortened, valid_in_xml};

const MAX_QUOTE_BYTES: usize = 120;

const DIAGNOSE: &str = "`clmatrix diagnose -- COMMAND` runs your application, finds the kernel, \
                        and proves whose fault it is.";
const PASTE_CLINFO: &str = "The output of `clinfo` shows what is known of your driver. Most faults \
                            give wrong values, and no message at all.";

/// Returns whole sentences, the most useful first.
pub fn for_text(text: &str, has_clinfo: bool) -> Vec<String> {
    let diagnostic = pattern!(
        r"(?m):\d+:\d+: (?:fatal )?error: (.*)|^error: \S+:\d+:\d+: (.*)|line \d+: error: (.*)"
    );
    let crash = pattern!(
        r"(?i)segmentation fault|sigsegv|assertion|panicked|llvm error|internal compiler error"
    );
    let error_code =
        pattern!(r"\bCL_[A-Z_]*(?:INVALID|FAILURE|OUT_OF|NOT_FOUND|NOT_AVAILABLE)[A-Z_]*");

    let mut steps = Vec::new();
    if crash.is_match(text) {
        steps.push(
            "It looks like a crash that has not been recorded, and it may be a new fault.".into(),
        );
    } else if let Some(found) = diagnostic.captures(text) {
        let (_, [message]) = found.extract();
        let message = shortened(valid_in_xml(message).trim(), MAX_QUOTE_BYTES);
        steps.push(format!(
            "The compiler's error \"{message}\" usually means a mistake in the kernel or in its \
             build options. Look at the line that it names."
        ));
    } else if let Some(code) = error_code.find(text) {
        let mut step = format!(
            "{} has many causes, and alone it points to no fault.",
            code.as_str()
        );
        if code.as_str().contains("PROGRAM_FAILURE") {
            step += " The build log says more: ask `clGetProgramBuildInfo` for it.";
        }
        steps.push(step);
    }

    steps.push(DIAGNOSE.into());
    if !has_clinfo {
        steps.push(PASTE_CLINFO.into());
    }
    steps
}
