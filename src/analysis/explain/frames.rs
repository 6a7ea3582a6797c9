//! Compares backtraces, as the C library or a debugger prints them.

use itertools::Itertools;

use super::words::function_name;
use crate::text::pattern;

/// This many frames in a row, from the top of the driver's own, tell one crash from another.
const TELLING_FRAME_COUNT: usize = 3;
/// A library is loaded at the start of a page, so an address keeps its place in the page.
const PAGE_BYTES: u64 = 4096;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Frame {
    /// This is the file's name up to its first dot.
    library: Option<String>,
    function: Option<String>,
    place_in_page: Option<u64>,
}

impl Frame {
    fn is_of_a_driver(&self) -> bool {
        let system_library = pattern!(r"^lib(?:c|c-\d+|pthread|stdc\+\+|gcc_s|OpenCL|ffi)$");
        let library = self.library.as_deref();
        library.is_some_and(|name| !system_library.is_match(name))
    }

    /// Another build has other addresses, and a stripped one has no names.
    fn is_same_as(&self, other: &Self) -> bool {
        if let (Some(ours), Some(theirs)) = (&self.function, &other.function) {
            return ours == theirs;
        }
        let may_be_same_library = other.library.is_none() || other.library == self.library;
        may_be_same_library
            && self.place_in_page.is_some()
            && self.place_in_page == other.place_in_page
    }
}

pub fn parse(text: &str) -> Vec<Frame> {
    text.lines().filter_map(parse_line).collect()
}

fn parse_line(line: &str) -> Option<Frame> {
    let of_c_library =
        pattern!(r"\S\((?<function>[\w.$]*)\+0x[[:xdigit:]]+\) ?\[0x(?<address>[[:xdigit:]]+)\]");
    let of_debugger = pattern!(
        r"#\d+\s+(?:0x(?<address>[[:xdigit:]]+) (?:in )?)?(?:[^(]*?(?<function>[\w~]+)(?:<[^(]*>)? ?\()?"
    );
    let found = of_c_library.captures(line).or(of_debugger.captures(line))?;

    let function = found.name("function").map(|name| name.as_str());
    let function = function.map(|symbol| function_name(symbol).unwrap_or(symbol));
    let address = found.name("address").map(|digits| digits.as_str());
    let address = address.and_then(|digits| u64::from_str_radix(digits, 16).ok());
    let library = pattern!(r"(?<name>[\w+-]+)(?:\.\d+)*\.(?:so|dll)\b").captures(line);
    Some(Frame {
        library: library.map(|found| found["name"].to_owned()),
        // systemd-coredump writes `n/a` for a function without a name.
        function: function.filter(|name| name.len() > 1).map(String::from),
        place_in_page: address.map(|address| address % PAGE_BYTES),
    })
}

/// Returns the top frames of a recorded backtrace, below those of any signal handlers.
pub fn telling_frames(backtrace: &str) -> Option<Vec<Frame>> {
    let frames = parse(backtrace);
    let mut windows = frames.windows(TELLING_FRAME_COUNT);
    let top = windows.find(|window| window.iter().all(Frame::is_of_a_driver))?;
    Some(top.to_vec())
}

pub fn are_among(telling: &[Frame], pasted: &[Frame]) -> bool {
    let are_same = |window: &[Frame]| {
        let mut pairs = telling.iter().zip(window);
        pairs.all(|(ours, theirs)| ours.is_same_as(theirs))
    };
    pasted.windows(telling.len()).any(are_same)
}

pub fn describe(frames: &[Frame]) -> String {
    let names = frames
        .iter()
        .filter_map(|frame| frame.function.as_ref().or(frame.library.as_ref()));
    names.dedup().join(", ")
}
