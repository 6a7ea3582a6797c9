//! Finds the code that a kernel may run. In doubt, code is taken to be reachable.

use std::collections::HashSet;

use super::{
    lexer::{self, Token, TokenKind},
    statements::{Syntax, after_brackets},
};
use crate::model::plan::Build;

/// A function, a macro or anything else at the top level of a source.
pub struct Item<'a> {
    /// The item is in this header, if it is not in the program's own source.
    pub file: Option<&'a str>,
    /// The spans of the tokens count in this text.
    pub source: &'a [u8],
    /// These include the tokens inside preprocessor lines.
    pub tokens: Vec<Token<'a>>,
    /// The item counts only where this name is used. Without one, it always counts.
    name: Option<&'a [u8]>,
}

/// Leaves out the functions and macros that the kernel never names. The options count as an item.
pub fn items_of_kernel<'a>(build: &'a Build, kernel: &'a str) -> Vec<Item<'a>> {
    let items = all_items(build);
    let is_defined = items
        .iter()
        .any(|item| item.name == Some(kernel.as_bytes()));
    if !is_defined {
        return items;
    }

    let mut used_names = HashSet::from([kernel.as_bytes()]);
    let mut reached = Vec::new();
    let mut others = items;
    loop {
        let is_used =
            |item: &mut Item| item.name.is_none_or(|name| may_be_named(name, &used_names));
        let newly_reached: Vec<Item> = others.extract_if(.., is_used).collect();
        if newly_reached.is_empty() {
            return reached;
        }
        for item in &newly_reached {
            used_names.extend(item.tokens.iter().map(|token| token.text));
        }
        reached.extend(newly_reached);
    }
}

/// A macro that pastes tokens can make a name of any that are in use.
fn may_be_named(name: &[u8], used_names: &HashSet<&[u8]>) -> bool {
    let has_used_start = || (1..name.len()).any(|end| used_names.contains(&name[..end]));
    let has_used_end = || (1..name.len()).any(|start| used_names.contains(&name[start..]));
    let is_pasting = used_names.contains(b"##".as_slice());
    used_names.contains(name) || (is_pasting && has_used_start() && has_used_end())
}

fn all_items(build: &Build) -> Vec<Item<'_>> {
    let options = build.options.as_bytes();
    let mut items = vec![Item {
        file: Some("the build options"),
        source: options,
        tokens: lexer::raw_tokens(options).collect(),
        name: None,
    }];
    items.extend(items_in(None, &build.source));
    for unit in build.units.iter().chain(&build.library) {
        items.extend(items_in(Some("a linked source"), unit));
    }
    for (path, header) in build.headers.iter().chain(&build.includes) {
        items.extend(items_in(Some(path), header));
    }
    items
}

fn items_in<'a>(file: Option<&'a str>, source: &'a [u8]) -> Vec<Item<'a>> {
    let syntax = Syntax::parse(source);
    let mut raw_tokens = lexer::raw_tokens(source)
        .filter(|token| !token.is_comment() && token.kind != TokenKind::LineEnd)
        .peekable();

    let mut items = Vec::new();
    for statement in &syntax.top_level {
        let end = syntax.span(statement.tokens.clone()).end;
        let take_next = || raw_tokens.next_if(|token| token.span.end <= end);
        let tokens: Vec<Token> = std::iter::from_fn(take_next).collect();
        let name = match tokens.as_slice() {
            [hash, keyword, name, ..] if hash.is("#") && keyword.is("define") => Some(name.text),
            _ if statement.blocks.is_empty() => None,
            _ => function_name(&tokens),
        };
        items.push(Item {
            file,
            source,
            tokens,
            name,
        });
    }
    items
}

/// Returns `None` unless the head has just one name before parentheses, attributes aside.
fn function_name<'a>(tokens: &[Token<'a>]) -> Option<&'a [u8]> {
    let mut names = Vec::new();
    let mut index = 1;
    while index < tokens.len() && !tokens[index].is("{") {
        let before = &tokens[index - 1];
        if tokens[index].is("(") && !before.is("__attribute__") {
            names.push(before.text);
        }
        index = after_brackets(tokens, index);
    }
    match names.as_slice() {
        [name] => Some(name),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reaches(source: &str, word: &str) -> bool {
        let build = Build {
            source: source.into(),
            ..Build::default()
        };
        let items = items_of_kernel(&build, "k");
        let mut tokens = items.iter().flat_map(|item| &item.tokens);
        tokens.any(|token| token.is(word))
    }

    #[test]
    fn calls_are_followed_through_functions_and_macros() {
        let source = "#define STEP(x) helper(x)\n#define UNUSED lost\nint helper(int x) { return found(x); }\n\
                      kernel void other() { elsewhere(); }\nkernel void k() { STEP(1); }";
        assert!(reaches(source, "found"));
        assert!(!reaches(source, "lost"));
        assert!(!reaches(source, "elsewhere"));
    }

    #[test]
    fn a_name_that_a_macro_makes_may_be_any() {
        let helper = "void get_a() { found(); }\n";
        let pasted = "#define GET(x) get_##x()\nkernel void k() { GET(a); }";
        assert!(reaches(&format!("{helper}{pasted}"), "found"));
        assert!(reaches(&format!("{helper}KERNEL(k) {{}}"), "found"));
    }
}
