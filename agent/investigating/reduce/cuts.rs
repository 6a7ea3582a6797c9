//! The pieces of a kernel's source that the reducer tries to do without.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use bstr::ByteSlice;

use super::syntax::{self, Statement, Syntax, Token};

/// Bytes to take out together, in order.
pub type Cut = Vec<Range<usize>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    Comments,
    BlankLines,
    /// That many neighbouring functions or statements.
    Statements(usize),
    /// Every statement that mentions one name.
    Names,
    /// A loop, a condition or a block, leaving what it encloses.
    Wrappers,
}

impl Pass {
    /// Coarse to fine.
    pub fn all(source: &[u8], guarded: bool) -> Vec<Self> {
        let longest = Syntax::parse(source)
            .blocks()
            .iter()
            .map(|block| block.len())
            .max();
        let runs = (0..=longest.unwrap_or(1).ilog2())
            .rev()
            .map(|bit| Self::Statements(1 << bit));
        let wrappers = guarded.then_some(Self::Wrappers);
        [Self::Comments, Self::BlankLines]
            .into_iter()
            .chain(runs)
            .chain([Self::Names])
            .chain(wrappers)
            .collect()
    }

    /// Later statements come first, since a use must go before its declaration can.
    pub fn cuts(self, source: &[u8]) -> Vec<Cut> {
        let syntax = Syntax::parse(source);
        let blocks = syntax.blocks();
        let span =
            |run: &[Statement]| syntax.span(run[0].tokens.start..run[run.len() - 1].tokens.end);
        match self {
            Self::Comments => {
                vec![
                    syntax::tokens(source)
                        .into_iter()
                        .filter(Token::is_comment)
                        .map(|it| it.span)
                        .collect(),
                ]
            }
            Self::BlankLines => {
                let mut end = 0;
                let lines = source.lines_with_terminator().filter_map(|line| {
                    end += line.len();
                    line.trim_ascii().is_empty().then(|| end - line.len()..end)
                });
                vec![lines.collect()]
            }
            Self::Statements(count) => {
                let runs = blocks.iter().flat_map(|block| block.rchunks(count));
                runs.filter(|run| run.len() * 2 > count)
                    .map(|run| vec![span(run)])
                    .collect()
            }
            Self::Names => {
                let mut mentions = BTreeMap::<_, BTreeSet<_>>::new();
                for statement in blocks
                    .iter()
                    .flat_map(|block| *block)
                    .filter(|it| it.blocks.is_empty())
                {
                    let span = syntax.span(statement.tokens.clone());
                    for token in syntax.tokens[statement.tokens.clone()]
                        .iter()
                        .filter(|it| it.is_word())
                    {
                        mentions
                            .entry(token.text)
                            .or_default()
                            .insert((span.start, span.end));
                    }
                }
                let shared = mentions.into_values().filter(|spans| spans.len() > 1);
                shared
                    .map(|spans| spans.into_iter().map(|(start, end)| start..end).collect())
                    .collect()
            }
            Self::Wrappers => {
                let in_functions = blocks.iter().skip(1).flat_map(|block| block.iter().rev());
                let unwrapped = in_functions.flat_map(|outer| {
                    let whole = syntax.span(outer.tokens.clone());
                    let kept = outer
                        .blocks
                        .iter()
                        .filter(|inner| !inner.is_empty())
                        .map(|inner| span(inner));
                    kept.map(move |kept| vec![whole.start..kept.start, kept.end..whole.end])
                });
                unwrapped.collect()
            }
        }
    }
}

/// The source without the cut, nor the lines that it leaves empty.
pub fn apply(source: &[u8], cut: &[Range<usize>]) -> Vec<u8> {
    let mut kept = Vec::new();
    let mut at = 0;
    for range in cut.iter().filter(|range| !range.is_empty()) {
        kept.extend_from_slice(&source[at..range.start.max(at)]);
        at = at.max(range.end);
        let rest = source[at..]
            .lines_with_terminator()
            .next()
            .unwrap_or_default();
        if source[at - 1] != b'\n' && rest.trim_ascii().is_empty() {
            kept.truncate(kept.trim_end_with(|c| c == ' ' || c == '\t').len());
            if kept.last().is_none_or(|last| *last == b'\n') {
                at += rest.len();
            }
        }
    }
    [&kept, &source[at..]].concat()
}

/// Whether a cut is unlikely to bring undefined behaviour, for when nothing can watch the kernel
/// run: it takes no barrier, no jump and no write away from code that stays.
pub fn is_cautious(source: &[u8], cut: &[Range<usize>]) -> bool {
    const ORDERING: &[&str] = &[
        "barrier",
        "work_group_barrier",
        "sub_group_barrier",
        "mem_fence",
        "wait_group_events",
        "return",
        "break",
        "continue",
        "goto",
    ];
    let syntax = Syntax::parse(source);
    let is_cut = |token: &Token| cut.iter().any(|range| range.contains(&token.span.start));
    let functions = syntax.top.iter().filter(|it| !it.blocks.is_empty());
    let helpers: BTreeSet<_> = functions
        .clone()
        .filter_map(|it| name_of(&syntax, it))
        .collect();
    functions.into_iter().all(|function| {
        let body = function
            .tokens
            .clone()
            .skip_while(|at| !syntax.tokens[*at].is("{"));
        let (gone, stays): (Vec<usize>, Vec<usize>) =
            body.partition(|at| is_cut(&syntax.tokens[*at]));
        let names: BTreeSet<_> = stays.iter().map(|at| syntax.tokens[*at].text).collect();
        let in_order = |at: &usize| !syntax.tokens[*at].is_any(ORDERING);
        // What stays can only be disturbed through memory that it touches.
        let indexes = stays
            .iter()
            .any(|at| syntax.tokens[*at].is_any(&["[", "*"]));
        let returns = gone.iter().any(|at| syntax.tokens[*at].is("return"))
            && !syntax.tokens[function.tokens.clone()]
                .iter()
                .any(|it| it.is_any(&["kernel", "__kernel"]));
        stays.is_empty()
            || !returns
                && (!indexes || gone.iter().all(in_order))
                && gone.iter().all(|at| {
                    let token = &syntax.tokens[*at];
                    let calls_helper = indexes && helpers.contains(token.text);
                    !(calls_helper || names.contains(token.text) && may_be_written(&syntax, *at))
                })
    })
}

fn name_of<'a>(syntax: &Syntax<'a>, function: &Statement) -> Option<&'a [u8]> {
    let tokens = &syntax.tokens[function.tokens.clone()];
    let named = tokens
        .windows(2)
        .find(|pair| pair[1].is("(") && !pair[0].text.starts_with(b"__"));
    let is_void = tokens
        .iter()
        .take_while(|it| !it.is("("))
        .any(|it| it.is("void"));
    named.filter(|_| is_void).map(|pair| pair[0].text)
}

/// Whether the name at this token is assigned to, stepped, or has its address taken.
fn may_be_written(syntax: &Syntax, name: usize) -> bool {
    let tokens = &syntax.tokens;
    let mut after = name + 1;
    while let Some(token) = tokens.get(after).filter(|token| token.is_any(&["[", "."])) {
        after = if token.is(".") {
            after + 2
        } else {
            syntax.after(after, tokens.len())
        };
    }
    let assigns =
        |token: &Token| token.text.ends_with(b"=") && !token.is_any(&["==", "!=", "<=", ">="]);
    tokens[name].is_word()
        && (tokens[name - 1].is_any(&["++", "--"])
            || tokens[name - 1].is("&") && tokens[name - 2].is_any(&["(", ",", "="])
            || tokens
                .get(after)
                .is_some_and(|next| assigns(next) || next.is_any(&["++", "--"])))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn results(pass: Pass, source: &str) -> Vec<String> {
        let cuts = pass.cuts(source.as_bytes());
        cuts.iter()
            .map(|cut| String::from_utf8(apply(source.as_bytes(), cut)).unwrap())
            .collect()
    }

    #[test]
    fn a_statement_takes_its_line_with_it() {
        let shorter = results(Pass::Statements(1), "void f() {\n  a;\n  b; // why\n}\n");
        assert_eq!(
            shorter,
            [
                "",
                "void f() {\n  a;\n   // why\n}\n",
                "void f() {\n  b; // why\n}\n"
            ]
        );
    }

    #[test]
    fn either_arm_can_replace_a_condition() {
        let shorter = results(Pass::Wrappers, "void f() { if (a) { b; } else c; }");
        assert_eq!(shorter, ["void f() { b; }", "void f() { c; }"]);
    }

    #[test]
    fn caution_keeps_what_the_remaining_code_relies_on() {
        let source = "kernel void k(global int *o) { int x; int y = 1; x = 2; if (o[1]) return; \
                      barrier(1); printf(\"%d\", x); o[0] = x; }";
        let allowed = |piece: &str| {
            let start = source.find(piece).unwrap();
            is_cautious(
                source.as_bytes(),
                std::slice::from_ref(&(start..start + piece.len())),
            )
        };
        assert!(allowed("int y = 1;") && allowed("printf(\"%d\", x);") && allowed(source));
        assert!(!allowed("x = 2;") && !allowed("barrier(1);") && !allowed("if (o[1]) return;"));
    }
}
