//! Splits OpenCL C into coloured pieces. The template escapes them, so no markup is made here.

use regex::Regex;

use crate::text::pattern;

/// Each group is named after the class of its style.
const CLASSES: [&str; 6] = [
    "comment",
    "string",
    "directive",
    "keyword",
    "type",
    "literal",
];

fn token() -> &'static Regex {
    pattern!(
        r#"(?xm-u)
          (?<comment> //(?u:.)* | /\*(?su:.)*?(?:\*/|\z) )
        | (?<string> "(?u:\\.|[^"\\\n])*" | '(?u:\\.|[^'\\\n])*' )
        | (?<directive> ^[\ \t]*\#[\ \t]*[a-z]+ )
        | (?<keyword> \b(?:
            (?:__)?(?:kernel|global|local|constant|private|generic|read_only|write_only|read_write)
            |__attribute__|break|case|const|continue|default|do|else|enum|extern|for|goto|if|inline
            |pipe|restrict|return|sizeof|static|struct|switch|typedef|union|volatile|while )\b )
        | (?<type> \b(?:
            (?:u?(?:char|short|int|long)|float|double|half)(?:2|3|4|8|16)?
            |void|bool|signed|unsigned|atomic_(?:u?int|u?long|float|double|flag)|\w+_t )\b )
        | (?<literal> \b(?:true|false|NULL|CLK_\w+)\b | (?:\b|\.)\d(?:[eEpP][+-]|[\w.])* )
        "#
    )
}

#[derive(Debug, PartialEq)]
pub struct Piece {
    pub class: Option<&'static str>,
    pub text: String,
}

/// The pieces of each line. A comment over several lines is cut at their ends.
pub fn highlight(source: &str) -> Vec<Vec<Piece>> {
    let source = source.trim_end();
    let mut lines = vec![Vec::new()];
    let mut add = |class, text: &str| {
        for (index, part) in text.split('\n').enumerate() {
            if index > 0 {
                lines.push(Vec::new());
            }
            let text = part.trim_end_matches('\r');
            if let Some(line) = lines.last_mut().filter(|_| !text.is_empty()) {
                line.push(Piece {
                    class,
                    text: text.to_owned(),
                });
            }
        }
    };
    let mut done = 0;
    for found in token().captures_iter(source) {
        let token = found.get_match();
        add(None, &source[done..token.start()]);
        add(
            CLASSES
                .into_iter()
                .find(|class| found.name(class).is_some()),
            token.as_str(),
        );
        done = token.end();
    }
    add(None, &source[done..]);
    lines
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn coloured(source: &str) -> String {
        let pieces = highlight(source).into_iter().flatten();
        pieces
            .filter_map(|piece| Some(format!("{}:{}", piece.class?, piece.text)))
            .join(" ")
    }

    #[test]
    fn words_are_coloured_only_when_whole() {
        assert_eq!(
            coloured("__kernel void interior(float4 x2) { x2 = 1.5e-3f; }"),
            "keyword:__kernel type:void type:float4 literal:1.5e-3f"
        );
    }

    #[test]
    fn strings_and_comments_hide_what_is_inside_them() {
        assert_eq!(
            coloured("#define A \"/* \\\" if\" /* int\r\nfor */ // 'é"),
            "directive:#define string:\"/* \\\" if\" comment:/* int comment:for */ comment:// 'é"
        );
    }

    #[test]
    fn no_text_is_lost() {
        let source = "é \"open\n\n\tint x; /* never closed\n<b>";
        let lines = highlight(source);
        let mut lines = lines
            .iter()
            .map(|line| line.iter().map(|piece| &piece.text).join(""));
        assert_eq!(lines.join("\n"), source);
    }
}
