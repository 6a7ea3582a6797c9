//! Writes text into Markdown so that it stays text.

use itertools::Itertools;

use crate::text::pattern;

/// Prose, on one line. It also cannot mention a user or an issue where a tracker renders it.
pub fn text(text: &str) -> String {
    let escaped = |c: char| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => format!("\\{c}"),
        '<' => "&lt;".into(),
        '&' => "&amp;".into(),
        c => c.into(),
    };
    let spaced = text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|it| !it.is_empty())
        .join(" ");
    pattern!(r"@\b")
        .replace_all(&spaced.chars().map(escaped).collect::<String>(), "@&#8203;")
        .into_owned()
}

fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

/// A span of code, which may also stand in a table.
pub fn code(text: &str) -> String {
    let text = text
        .trim()
        .replace(char::is_control, " ")
        .replace('|', "\\|");
    let (fence, pad) = (
        fence(&text, 1),
        if text.contains('`') || text.is_empty() {
            " "
        } else {
            ""
        },
    );
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// A block of at most `lines` lines.
pub fn block(language: &str, text: &str, lines: usize) -> String {
    let shown = text
        .trim_matches('\n')
        .lines()
        .take(lines)
        .map(|line| &line[..line.floor_char_boundary(400)])
        .join("\n");
    let cut = if text.trim_matches('\n').lines().count() > lines {
        "\n[... the rest is in the bundle]"
    } else {
        ""
    };
    let fence = fence(&shown, 3);
    format!("{fence}{language}\n{shown}{cut}\n{fence}")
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
