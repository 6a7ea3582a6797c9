//! The pieces of a kernel's source that the reducer tries to do without.

use std::{collections::BTreeMap, iter, ops::Range};

use bstr::ByteSlice;
use itertools::Itertools;

use super::declarations::is_kernel;
use crate::opencl_c::{
    lexer::{self, Token},
    statements::{Statement, Syntax},
};

/// The ranges of bytes to take out together, in the order of the source.
pub type Cut = Vec<Range<usize>>;

/// Takes all comments, and all blank lines.
pub fn comments_and_blank_lines(source: &[u8]) -> Vec<Cut> {
    vec![all_comments(source), all_blank_lines(source)]
}

/// Takes runs of neighbouring functions or statements, of every length that is a power of two.
pub fn statements(source: &[u8]) -> Vec<Cut> {
    let syntax = Syntax::parse(source);
    let mut cuts = Vec::new();
    for block in syntax.blocks() {
        cuts.extend(runs(block).map(|run| vec![span_of_run(&syntax, run)]));
    }
    cuts
}

/// Takes runs of kernels, and leaves what stands between them.
pub fn kernels(source: &[u8]) -> Vec<Cut> {
    let syntax = Syntax::parse(source);
    let kernels = syntax
        .functions()
        .filter(|function| is_kernel(&syntax, function));
    let spans = Vec::from_iter(kernels.map(|kernel| syntax.span(kernel.tokens.clone())));
    runs(&spans).map(Vec::from).collect()
}

/// Returns the whole, then its halves, and so on. Later items come first, since a use must go
/// before its declaration can.
pub fn runs<Item>(items: &[Item]) -> impl Iterator<Item = &[Item]> {
    let lengths = iter::successors(Some(items.len().next_power_of_two()), |length| {
        Some(length / 2)
    });
    lengths.take_while(|length| *length > 0).flat_map(|length| {
        // A run of half the length or less comes again with the next length.
        items
            .rchunks(length)
            .filter(move |run| run.len() * 2 > length)
    })
}

fn all_comments(source: &[u8]) -> Cut {
    lexer::tokens(source)
        .filter(Token::is_comment)
        .map(|comment| comment.span)
        .collect()
}

fn all_blank_lines(source: &[u8]) -> Cut {
    let mut cut = Cut::new();
    let mut start = 0;
    for line in source.lines_with_terminator() {
        let end = start + line.len();
        if line.trim_ascii().is_empty() {
            cut.push(start..end);
        }
        start = end;
    }
    cut
}

/// Takes every statement that mentions one name.
pub fn statements_that_share_a_name(source: &[u8]) -> Vec<Cut> {
    let syntax = Syntax::parse(source);
    let simple_statements = syntax
        .blocks()
        .into_iter()
        .flatten()
        .filter(|statement| statement.blocks.is_empty())
        .sorted_by_key(|statement| statement.tokens.start);

    let mut cuts_by_name = BTreeMap::<&[u8], Cut>::new();
    for statement in simple_statements {
        let span = syntax.span(statement.tokens.clone());
        let names = syntax
            .tokens_of(statement)
            .iter()
            .filter(|token| token.is_word())
            .map(|token| token.text);
        for name in names.unique() {
            cuts_by_name.entry(name).or_default().push(span.clone());
        }
    }
    cuts_by_name
        .into_values()
        .filter(|cut| cut.len() > 1)
        .collect()
}

/// Takes a loop, a condition or a block, and leaves what it encloses.
pub fn wrappers(source: &[u8]) -> Vec<Cut> {
    let syntax = Syntax::parse(source);
    let mut cuts = Vec::new();
    // The first block is the top level, where a function's body cannot stand alone.
    for block in syntax.blocks().into_iter().skip(1) {
        for wrapper in block.iter().rev() {
            let whole = syntax.span(wrapper.tokens.clone());
            for inner in wrapper.blocks.iter().filter(|inner| !inner.is_empty()) {
                let kept = span_of_run(&syntax, inner);
                cuts.push(vec![whole.start..kept.start, kept.end..whole.end]);
            }
        }
    }
    cuts
}

fn span_of_run(syntax: &Syntax, run: &[Statement]) -> Range<usize> {
    let first = &run[0];
    let last = &run[run.len() - 1];
    syntax.span(first.tokens.start..last.tokens.end)
}

/// Returns the source without the cut, and without the lines that it leaves empty.
pub fn apply(source: &[u8], cut: &[Range<usize>]) -> Vec<u8> {
    let mut kept = Vec::new();
    let mut position = 0;
    for range in cut.iter().filter(|range| !range.is_empty()) {
        kept.extend_from_slice(&source[position..range.start.max(position)]);
        position = position.max(range.end);

        let rest_of_line = source[position..]
            .lines_with_terminator()
            .next()
            .unwrap_or_default();
        let ends_inside_a_line = source[position - 1] != b'\n';
        if ends_inside_a_line && rest_of_line.trim_ascii().is_empty() {
            kept.truncate(kept.trim_end_with(|c| c == ' ' || c == '\t').len());
            let line_is_empty = kept.is_empty() || kept.ends_with(b"\n");
            if line_is_empty {
                position += rest_of_line.len();
            }
        }
    }
    kept.extend_from_slice(&source[position..]);
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn results(cuts_of: fn(&[u8]) -> Vec<Cut>, source: &str) -> Vec<String> {
        let cuts = cuts_of(source.as_bytes());
        cuts.iter()
            .map(|cut| String::from_utf8(apply(source.as_bytes(), cut)).unwrap())
            .collect()
    }

    #[test]
    fn a_statement_takes_its_line_with_it() {
        let shorter = results(statements, "void f() {\n  a;\n  b; // why\n}\n");
        assert_eq!(
            shorter,
            [
                "",
                "void f() {\n   // why\n}\n",
                "void f() {\n  a;\n   // why\n}\n",
                "void f() {\n  b; // why\n}\n"
            ]
        );
    }

    #[test]
    fn either_arm_can_replace_a_condition() {
        let shorter = results(wrappers, "void f() { if (a) { b; } else c; }");
        assert_eq!(shorter, ["void f() { b; }", "void f() { c; }"]);
    }
}
