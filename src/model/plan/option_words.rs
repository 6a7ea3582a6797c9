//! Splits build and link options into words.

use regex::Match;

use crate::text::pattern;

/// Returns each word with its position. White space ends a word, unless it is inside quotes.
///
/// A word keeps its quotes. An escaped quote, or one that is never closed, is an ordinary
/// character.
pub fn split_words(options: &str) -> impl Iterator<Item = Match<'_>> {
    let word = pattern!(
        r#"(?x)
        (?: \\"                     # an escaped quote
          | " (?: \\" | [^"] )* "   # text in double quotes
          | ' [^']* '               # text in single quotes
          | \S
        )+"#
    );
    word.find_iter(options)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_pair_of_unescaped_quotes_holds_a_word_together() {
        let cases: [(&str, &[&str]); 5] = [
            (" -w \t-g\n", &["-w", "-g"]),
            (r#"-I"a b" -I'c d'"#, &[r#"-I"a b""#, "-I'c d'"]),
            (r#"-DA="x\" y" -w"#, &[r#"-DA="x\" y""#, "-w"]),
            (r#"-DA=\" -w -DB=\""#, &[r#"-DA=\""#, "-w", r#"-DB=\""#]),
            (r#"-DA="x -w"#, &[r#"-DA="x"#, "-w"]),
        ];
        for (options, expected) in cases {
            let words: Vec<_> = split_words(options).map(|word| word.as_str()).collect();
            assert_eq!(words, expected);
        }
    }
}
