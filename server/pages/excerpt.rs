//! Shortens a log, so that a page stays small whatever the log holds.

use crate::model::limits::CLIP_MARKER;

/// The template writes each of these characters as an entity, such as `&#60;`.
const ESCAPED_CHARACTERS: &str = "<>&\"'";
const ENTITY_BYTES: usize = 5;

pub struct Excerpt {
    pub text: String,
    pub is_cut: bool,
}

impl Excerpt {
    /// Keeps the start and the end of a text, in so many bytes of HTML. Colour codes are dropped.
    pub fn new(whole: &str, max_bytes: usize) -> Self {
        let text = console::strip_ansi_codes(whole).into_owned();
        if html_size(&text) <= max_bytes {
            return Self {
                text,
                is_cut: false,
            };
        }
        let start = &text[..bytes_that_fit(text.chars(), max_bytes / 2)];
        let end = &text[text.len() - bytes_that_fit(text.chars().rev(), max_bytes / 2)..];
        Self {
            text: format!("{start}{CLIP_MARKER}{end}"),
            is_cut: true,
        }
    }
}

/// Returns the size of a text once the template has escaped it.
pub fn html_size(text: &str) -> usize {
    text.chars().map(size_of_character).sum()
}

fn size_of_character(character: char) -> usize {
    if ESCAPED_CHARACTERS.contains(character) {
        ENTITY_BYTES
    } else {
        character.len_utf8()
    }
}

fn bytes_that_fit(characters: impl Iterator<Item = char>, max_html_bytes: usize) -> usize {
    let mut html_bytes = 0;
    let fitting = characters.take_while(|&character| {
        html_bytes += size_of_character(character);
        html_bytes <= max_html_bytes
    });
    fitting.map(char::len_utf8).sum()
}
