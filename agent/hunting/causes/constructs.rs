//! Finds the constructs of OpenCL C that a case uses.
//!
//! This reads the source and not the tree, so that it serves the corpus's cases too.

use std::{
    collections::{BTreeSet, HashSet},
    fmt,
};

use itertools::Itertools;
use strum::VariantArray;

use crate::{
    agent::hunting::kernel::Builtin,
    model::{Plan, plan::ValueType},
    opencl_c::lexer::{self, Token, TokenKind},
    text::pattern,
};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Construct {
    Barrier,
    BarrierInLoop,
    BarrierInBranch,
    Printf,
    /// A conversion of `printf` has this flag, or a precision.
    FormatPart(char),
    /// An `if` tests an id.
    Guard,
    /// The test of an `if` has `==` or `!=`.
    Equality,
    /// The launch has a global offset.
    Offset,
    Atomic,
    Function(String),
    Return,
    /// This is a `break` out of a loop, or a `continue`.
    Jump,
    Loop,
    Switch,
    LocalMemory,
    Array,
    Table,
    Union,
    Struct,
    Helper,
    Units,
    Operator(String),
    Vector,
    ThreeLanes,
    Float,
    NarrowInteger,
    Long,
    SignedInteger,
    NoOptimisation,
}

/// Writes the words that follow "a kernel with".
impl fmt::Display for Construct {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Barrier => "a barrier",
            Self::BarrierInLoop => "a barrier in a loop",
            Self::BarrierInBranch => "a barrier in a branch",
            Self::Printf => "printf",
            Self::FormatPart('.') => "a precision",
            Self::FormatPart(flag) => return write!(f, "the flag '{flag}'"),
            Self::Guard => "a guard on an id",
            Self::Equality => "a test for equality",
            Self::Offset => "a global offset",
            Self::ThreeLanes => "three lanes",
            Self::Atomic => "an atomic",
            Self::Function(name) => name,
            Self::Return => "a return",
            Self::Jump => "a break or continue",
            Self::Loop => "a loop",
            Self::Switch => "a switch",
            Self::LocalMemory => "local memory",
            Self::Array => "an array",
            Self::Table => "constant memory",
            Self::Union => "a union",
            Self::Struct => "a struct",
            Self::Helper => "a helper",
            Self::Units => "two units",
            Self::Operator(operator) => return write!(f, "the operator {operator}"),
            Self::Vector => "vectors",
            Self::Float => "floats",
            Self::NarrowInteger => "narrow integers",
            Self::Long => "longs",
            Self::SignedInteger => "signed integers",
            Self::NoOptimisation => "no optimisation",
        })
    }
}

pub fn constructs_of(plan: &Plan) -> BTreeSet<Construct> {
    let mut scanner = Scanner::default();
    for text in plan.build.texts() {
        let tokens =
            lexer::tokens(text).filter(|token| !token.is_comment() && !token.is_directive());
        let tokens = tokens.collect_vec();
        for position in 0..tokens.len() {
            scanner.note_construct(&tokens[..position], &tokens[position..]);
            scanner.follow_nesting(&tokens[position]);
        }
    }

    let mut found = scanner.found;
    if !plan.build.units.is_empty() {
        found.insert(Construct::Units);
    }
    if plan.launches().any(|launch| launch.offset.is_some()) {
        found.insert(Construct::Offset);
    }
    if plan
        .build
        .options_of_each_pass()
        .concat()
        .contains("-cl-opt-disable")
    {
        found.insert(Construct::NoOptimisation);
    }
    found
}

#[derive(Default)]
struct Scanner<'a> {
    found: BTreeSet<Construct>,
    scopes: Vec<Scope>,
    open_parentheses: usize,
    open_brackets: usize,
    /// These variables have been set to an id.
    id_variables: HashSet<&'a [u8]>,
}

struct Scope {
    kind: ScopeKind,
    /// Without braces, it ends with the next statement.
    has_braces: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ScopeKind {
    Plain,
    Branch,
    Switch,
    Loop,
}

impl<'a> Scanner<'a> {
    fn follow_nesting(&mut self, token: &Token) {
        let mut open = |kind| {
            self.scopes.push(Scope {
                kind,
                has_braces: false,
            })
        };
        match token.text {
            b"if" | b"else" => open(ScopeKind::Branch),
            b"switch" => open(ScopeKind::Switch),
            b"for" | b"while" | b"do" => open(ScopeKind::Loop),
            b"(" => self.open_parentheses += 1,
            b")" => self.open_parentheses = self.open_parentheses.saturating_sub(1),
            b"[" => self.open_brackets += 1,
            b"]" => self.open_brackets = self.open_brackets.saturating_sub(1),
            b"{" => match self.scopes.last_mut() {
                Some(scope) if !scope.has_braces => scope.has_braces = true,
                _ => self.scopes.push(Scope {
                    kind: ScopeKind::Plain,
                    has_braces: true,
                }),
            },
            b"}" => {
                self.scopes.pop();
                self.end_statement();
            }
            b";" if self.open_parentheses == 0 => self.end_statement(),
            _ => {}
        }
    }

    fn end_statement(&mut self) {
        while self.scopes.pop_if(|scope| !scope.has_braces).is_some() {}
    }

    /// Looks at the first token of `rest`.
    fn note_construct(&mut self, before: &[Token<'a>], rest: &[Token<'a>]) {
        let token = &rest[0];
        let text = String::from_utf8_lossy(token.text);
        let is_followed_by = |wanted| rest.get(1).is_some_and(|next| next.is(wanted));
        let is_id = matches!(&*text, "get_global_id" | "get_local_id");
        if is_id && self.open_brackets == 0 {
            self.id_variables.extend(assigned_name(before));
        }

        let construct = match &*text {
            "barrier" | "work_group_barrier" => self.barrier(),
            "printf" => Construct::Printf,
            "return" if is_followed_by(";") => Construct::Return,
            "break" if self.innermost_breakable() == Some(ScopeKind::Loop) => Construct::Jump,
            "continue" => Construct::Jump,
            "for" | "while" => Construct::Loop,
            "switch" => Construct::Switch,
            "constant" | "__constant" => Construct::Table,
            "local" | "__local" => Construct::LocalMemory,
            "union" => Construct::Union,
            "struct" => Construct::Struct,
            _ if is_id || self.id_variables.contains(token.text) => match self.is_in_test() {
                true => Construct::Guard,
                false => return,
            },
            "==" | "!=" if self.is_in_test() => Construct::Equality,
            "+" | "-" | "*" | "/" | "%" | "<<" | ">>" if self.is_binary_operator(before) => {
                Construct::Operator(text.into_owned())
            }
            "&&" | "||" if !self.is_in_test() => Construct::Operator(text.into_owned()),
            "[" if !self.scopes.is_empty() && ends_in_declaration(before) => Construct::Array,
            _ if token.kind == TokenKind::Quoted => return self.note_format(&text),
            _ if token.is_word() && is_followed_by("(") => match self.function(&text, before) {
                Some(function) => function,
                None => return,
            },
            _ => return self.note_type(&text),
        };
        self.found.insert(construct);
    }

    fn barrier(&mut self) -> Construct {
        let is_in = |kind| self.scopes.iter().any(|scope| scope.kind == kind);
        let is_in_branch = is_in(ScopeKind::Branch) || is_in(ScopeKind::Switch);
        let is_in_loop = is_in(ScopeKind::Loop);
        self.found
            .extend(is_in_branch.then_some(Construct::BarrierInBranch));
        self.found
            .extend(is_in_loop.then_some(Construct::BarrierInLoop));
        Construct::Barrier
    }

    fn innermost_breakable(&self) -> Option<ScopeKind> {
        let mut kinds = self.scopes.iter().map(|scope| scope.kind);
        kinds.rfind(|kind| matches!(kind, ScopeKind::Loop | ScopeKind::Switch))
    }

    fn is_in_test(&self) -> bool {
        let is_unopened_branch =
            |scope: &Scope| scope.kind == ScopeKind::Branch && !scope.has_braces;
        self.open_parentheses > 0
            && self.open_brackets == 0
            && self.scopes.last().is_some_and(is_unopened_branch)
    }

    /// The arithmetic of an index does not count, and nor does the star of a pointer.
    fn is_binary_operator(&self, before: &[Token]) -> bool {
        let follows_value = before.last().is_some_and(|token| {
            let is_type = String::from_utf8_lossy(token.text)
                .parse::<ValueType>()
                .is_ok();
            !is_type && (token.kind != TokenKind::Punctuation || token.is_any(&[")", "]"]))
        });
        follows_value && self.open_brackets == 0 && !self.scopes.is_empty()
    }

    fn function(&self, name: &str, before: &[Token]) -> Option<Construct> {
        if self.scopes.is_empty() && self.open_parentheses == 0 && name != "__attribute__" {
            let is_kernel = before
                .iter()
                .rev()
                .take(2)
                .any(|token| token.is_any(&["kernel", "__kernel"]));
            return (!is_kernel).then_some(Construct::Helper);
        }
        let family = match name {
            _ if name.starts_with("atomic_") => return Some(Construct::Atomic),
            _ if name.starts_with("vload") => "vload",
            _ if name.starts_with("vstore") => "vstore",
            _ if name.starts_with("convert_") && name.contains("_sat") => "a saturating conversion",
            _ if name.starts_with("convert_") && name.contains("_rt") => "a rounding conversion",
            _ if Builtin::VARIANTS
                .iter()
                .any(|builtin| builtin.to_string() == name) =>
            {
                name
            }
            _ => return None,
        };
        Some(Construct::Function(family.to_owned()))
    }

    fn note_format(&mut self, format: &str) {
        for found in pattern!(r"%%|%(?<flags>[-+ #0]*)\d*(?<dot>\.?)").captures_iter(format) {
            let parts = ["flags", "dot"]
                .into_iter()
                .filter_map(|name| found.name(name));
            let characters = parts.flat_map(|part| part.as_str().chars());
            self.found.extend(characters.map(Construct::FormatPart));
        }
    }

    fn note_type(&mut self, word: &str) {
        let Ok(ty) = word.parse::<ValueType>() else {
            return;
        };
        let element = ty.element();
        let classes = [
            (ty.width() > 1, Construct::Vector),
            (ty.width() == 3, Construct::ThreeLanes),
            (element.is_float(), Construct::Float),
            (element.is_signed(), Construct::SignedInteger),
            (
                !element.is_float() && element.size() < 4,
                Construct::NarrowInteger,
            ),
            (!element.is_float() && element.size() == 8, Construct::Long),
        ];
        self.found.extend(
            classes
                .into_iter()
                .filter_map(|(applies, class)| applies.then_some(class)),
        );
    }
}

/// Returns whether the tokens end as in `uint values`.
fn ends_in_declaration(before: &[Token]) -> bool {
    let [.., ty, name] = before else {
        return false;
    };
    name.is_word()
        && String::from_utf8_lossy(ty.text)
            .parse::<ValueType>()
            .is_ok()
}

/// Returns the name in `name = ` or `name = (type)`, if the tokens end so.
fn assigned_name<'a>(before: &[Token<'a>]) -> Option<&'a [u8]> {
    match before {
        [.., name, equals] if equals.is("=") && name.is_word() => Some(name.text),
        [start @ .., open, _, close] if open.is("(") && close.is(")") => assigned_name(start),
        _ => None,
    }
}
