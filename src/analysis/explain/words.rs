//! Cuts a text down to what two reports of one fault have in common.

use itertools::Itertools;
use regex::Captures;

use crate::text::pattern;

/// The words of a text in lower case, with one space before and after each. Folders, addresses,
/// numbers and punctuation are gone, and so is the way in which the text was wrapped or quoted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Words(String);

impl Words {
    pub fn of(text: &str) -> Self {
        let text = console::strip_ansi_codes(text);
        let text = pattern!(r"&(?:apos|#39|#x27);|[‘’]").replace_all(&text, "'");
        // A log may have been printed as a string, or copied from the source of a page.
        let text = pattern!(r"\\[nrt]|&#?\w+;").replace_all(&text, " ");
        let text = pattern!(r"\(aka\s+'[^']*'\)").replace_all(&text, " ");
        let text = pattern!(r"'[\w\s]*\*[\w\s]*'").replace_all(&text, address_space_of_pointer);
        let text = pattern!(r"\b_Z\d\w+").replace_all(&text, |found: &Captures| {
            function_name(&found[0]).unwrap_or_default().to_owned()
        });
        let text = pattern!(r"\b0x[[:xdigit:]]+").replace_all(&text, " ");
        // Only its folder tells one of rusticl's panics from that of another Rust program.
        let text = pattern!(r"\S*/(rusticl)/(?:\S*/)?|\S*[/\\]").replace_all(&text, " $1 ");

        let words = text.split(|character: char| !character.is_ascii_alphabetic());
        let joined = words.filter(|word| !word.is_empty()).join(" ");
        Self(format!(" {} ", joined.to_ascii_lowercase()))
    }

    pub fn count(&self) -> usize {
        self.0.split_whitespace().count()
    }

    pub fn contains(&self, part: &Self) -> bool {
        self.0.contains(&part.0)
    }

    /// The name may be a part of a word, as `pocl` is of `libpocl`.
    pub fn mentions(&self, name: &str) -> bool {
        self.0.contains(name)
    }
}

/// What a pointer points to is the user's own choice, but its address space belongs to the message.
fn address_space_of_pointer(found: &Captures) -> String {
    let pointee = found[0].split('*').next().unwrap_or_default();
    let space = pattern!("generic|global|local|constant").find(pointee);
    format!(
        " {} pointer ",
        space.map_or("private", |space| space.as_str())
    )
}

/// Returns the last name of a symbol that is mangled as C++ or Rust does it: `run` for
/// `_ZN4pocl7Barrier3runEv`.
pub fn function_name(symbol: &str) -> Option<&str> {
    let start = pattern!(r"^_Z(?<nested>N[KV]*)?L?").captures(symbol)?;
    let mut rest = &symbol[start[0].len()..];

    let mut name = None;
    while let Some(digits) = pattern!(r"^[0-9]+").find(rest) {
        let length: usize = digits.as_str().parse().ok()?;
        let (part, after) = rest[digits.end()..].split_at_checked(length)?;
        let is_rust_hash = pattern!(r"^h[[:xdigit:]]{16}$").is_match(part);
        if !is_rust_hash {
            name = Some(part);
        }
        if start.name("nested").is_none() {
            break;
        }
        rest = after;
    }
    name
}
