//! Escapes text for Markdown, so that what users and drivers wrote can never become markup.

use itertools::Itertools;

use crate::text::pattern;

const MIN_SPAN_BACKTICKS: usize = 1;
const MIN_BLOCK_BACKTICKS: usize = 3;

/// A longer line of a code block is cut off.
const MAX_BLOCK_LINE_BYTES: usize = 400;

/// Returns prose on one line.
pub fn text(text: &str) -> String {
    let one_line = text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .join(" ");

    let mut escaped = String::new();
    for c in one_line.chars() {
        match c {
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => escaped.extend(['\\', c]),
            '<' => escaped.push_str("&lt;"),
            '&' => escaped.push_str("&amp;"),
            _ => escaped.push(c),
        }
    }

    // A zero-width space keeps a bug tracker from reading `@name` as the mention of a user.
    pattern!(r"@\b")
        .replace_all(&escaped, "@&#8203;")
        .into_owned()
}

/// Returns a span of code, which may also stand in a table.
pub fn code(text: &str) -> String {
    let text = text
        .trim()
        .replace(char::is_control, " ")
        .replace('|', "\\|");
    let fence = fence_for(&text, MIN_SPAN_BACKTICKS);

    let needs_padding = text.contains('`') || text.is_empty();
    if needs_padding {
        format!("{fence} {text} {fence}")
    } else {
        format!("{fence}{text}{fence}")
    }
}

/// Returns a code block that shows at most `max_lines` lines of the text.
pub fn block(language: &str, text: &str, max_lines: usize) -> String {
    let text = text.trim_matches('\n');
    let mut shown = text
        .lines()
        .take(max_lines)
        .map(|line| &line[..line.floor_char_boundary(MAX_BLOCK_LINE_BYTES)])
        .join("\n");
    if text.lines().count() > max_lines {
        shown += "\n[... the rest is in the bundle]";
    }

    let fence = fence_for(&shown, MIN_BLOCK_BACKTICKS);
    format!("{fence}{language}\n{shown}\n{fence}")
}

/// Returns a row of backticks that is longer than any in the text, so the text cannot close it.
fn fence_for(text: &str, min_backticks: usize) -> String {
    let longest_in_text = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(min_backticks.max(longest_in_text + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_can_end_its_span_or_block() {
        assert_eq!(code("a`|b\n"), "`` a`\\|b ``");
        assert_eq!(block("", "```\n# x", 9), "````\n```\n# x\n````");
        assert_eq!(text("@all @ 2 GHz"), "@&#8203;all @ 2 GHz");
        assert_eq!(text("<b>[x](y)\n# z"), "&lt;b>\\[x\\](y) \\# z");
    }
}
