//! Reads a kernel's source for what OpenCL leaves to the driver, and no run can rule out.

use bstr::ByteSlice;
use itertools::Itertools;

use super::{aliasing, difference::Arithmetic, finding::SourceLine};
use crate::{
    model::{
        Plan,
        plan::{Arg, Filter, Memory, Step},
    },
    opencl_c::{
        lexer::Token,
        reachable::{self, Item},
        source::count_line_ends,
        statements::after_brackets,
    },
    text::pattern,
};

const ORDER_OF_ATOMICS: &str = "the order of atomic operations";
const SUB_GROUPS: &str = "the size of sub-groups";
const SIGN_BITS: &str = "the sign of a NaN or of a zero";
const LINEAR_FILTER: &str = "the precision of linear filtering";

/// Something that a kernel's results may depend on, and that differs between correct drivers.
pub struct OpenBehaviour {
    pub what: &'static str,
    pub line: Option<SourceLine>,
}

/// The code that the only launch of a Plan may run.
pub struct KernelCode<'a> {
    plan: &'a Plan,
    items: Vec<Item<'a>>,
}

impl<'a> KernelCode<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        let kernel = plan.launches().next().map_or("", |launch| &launch.kernel);
        let items = reachable::items_of_kernel(&plan.build, kernel);
        Self { plan, items }
    }

    pub fn arithmetic(&self) -> Arithmetic {
        let of_floats = pattern!(bytes r"float|double|half|imagef|^[\d.]*(\.|\d[eE])[\d+-]*[fF]?$");
        let is_of_floats = |token: &Token| !token.is(".") && of_floats.is_match(token.text);
        match self.find(is_of_floats) {
            Some(_) => Arithmetic::Floats,
            None => Arithmetic::Integers,
        }
    }

    pub fn asks_about_work_groups(&self) -> bool {
        let about_groups = pattern!(bytes r"^get_(\w*local_|group_|num_groups)|^work_group_");
        let found = self.find(|token| about_groups.is_match(token.text));
        found.is_some()
    }

    pub fn open_behaviour(&self) -> Option<OpenBehaviour> {
        let open = |what, line| Some(OpenBehaviour { what, line });
        if let Some(line) = self.atomic_whose_order_matters() {
            return open(ORDER_OF_ATOMICS, Some(line));
        }
        if let Some(line) = self.find(|token| token.text.contains_str("sub_group_")) {
            return open(SUB_GROUPS, Some(line));
        }
        if let Some(line) = self.find(|token| token.is_any(&["signbit", "copysign"])) {
            return open(SIGN_BITS, Some(line));
        }
        if let Some(line) = self.find(|token| token.is("CLK_FILTER_LINEAR")) {
            return open(LINEAR_FILTER, Some(line));
        }

        let is_linear =
            |arg: &Arg| matches!(arg, Arg::Sampler(sampler) if sampler.filter == Filter::Linear);
        let mut args = self.plan.launches().flat_map(|launch| &launch.args);
        if args.any(is_linear) {
            return open(LINEAR_FILTER, None);
        }
        None
    }

    /// Returns the place where the kernel may see one memory through pointers that must not overlap.
    pub fn doubtful_aliasing(&self) -> Option<SourceLine> {
        let cast = self.items.iter().find_map(|item| {
            let variable = aliasing::cast_to_other_type(item)?;
            Some(line_of(item, variable))
        });
        if cast.is_some() || !self.has_shared_memory() {
            return cast;
        }
        self.find(|token| token.text.contains_str("restrict"))
    }

    fn has_shared_memory(&self) -> bool {
        let args = self.plan.launches().flat_map(|launch| &launch.args);
        let mut names = args.filter_map(|arg| match arg {
            Arg::Memory(name) => Some(name),
            _ => None,
        });
        let is_sub_buffer = |step: &Step| {
            matches!(
                step,
                Step::Create {
                    memory: Memory::SubBuffer { .. },
                    ..
                }
            )
        };
        !names.all_unique()
            || self
                .plan
                .setup
                .iter()
                .chain(&self.plan.steps)
                .any(is_sub_buffer)
    }

    fn find(&self, is_wanted: impl Fn(&Token) -> bool) -> Option<SourceLine> {
        self.items.iter().find_map(|item| {
            let token = item.tokens.iter().find(|token| is_wanted(token))?;
            Some(line_of(item, token))
        })
    }

    /// Atomics give the same result in any order only if all are of one commuting kind, and
    /// nothing looks at what they return.
    fn atomic_whose_order_matters(&self) -> Option<SourceLine> {
        let mut first_kind = None;
        for item in &self.items {
            for (index, token) in item.tokens.iter().enumerate() {
                let Some(kind) = AtomicKind::of(token) else {
                    continue;
                };
                let commutes = kind != AtomicKind::Other && kind == *first_kind.get_or_insert(kind);
                if !commutes || !is_call_as_statement(&item.tokens, index) {
                    return Some(line_of(item, token));
                }
            }
        }
        None
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum AtomicKind {
    Sum,
    Min,
    Max,
    And,
    Or,
    Xor,
    /// Exchanges, loads and stores always depend on the order.
    Other,
}

impl AtomicKind {
    fn of(token: &Token) -> Option<Self> {
        let atomic = pattern!(bytes r"^atom(?:ic)?_(?:fetch_)?([a-z]*)");
        let operation = atomic.captures(token.text)?.get(1)?.as_bytes();
        Some(match operation {
            b"add" | b"sub" | b"inc" | b"dec" => Self::Sum,
            b"min" => Self::Min,
            b"max" => Self::Max,
            b"and" => Self::And,
            b"or" => Self::Or,
            b"xor" => Self::Xor,
            b"" | b"xchg" | b"cmpxchg" | b"exchange" | b"compare" | b"load" | b"store"
            | b"flag" => Self::Other,
            _ => return None,
        })
    }
}

fn is_call_as_statement(tokens: &[Token], name: usize) -> bool {
    let after_call = tokens.get(after_brackets(tokens, name + 1));
    let ends_statement = after_call.is_some_and(|token| token.is(";"));
    ends_statement && starts_statement(tokens, name)
}

fn starts_statement(tokens: &[Token], index: usize) -> bool {
    let ends_head_here = |keyword: usize| {
        tokens[keyword].is_any(&["if", "for", "while"])
            && after_brackets(tokens, keyword + 1) == index
    };
    let before = tokens[..index].last();
    before.is_some_and(|token| token.is_any(&[";", "{", "}", "else"]))
        || (0..index).any(ends_head_here)
}

fn line_of(item: &Item, token: &Token) -> SourceLine {
    let number = count_line_ends(&item.source[..token.span.start]) + 1;
    SourceLine::in_source(item.source, item.file.map(String::from), number)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan_of(body: &str) -> Plan {
        let mut plan = Plan::default();
        plan.build.source = format!("kernel void k() {{\n{body}\n}}").as_str().into();
        plan
    }

    #[test]
    fn the_order_of_atomics_matters_unless_they_commute_unseen() {
        for (body, order_matters) in [
            ("atomic_inc(p); if (x) atomic_add(q, 2);", false),
            ("out[atomic_inc(p)] = 1;", true),
            ("int slot = (int)atom_inc(p);", true),
            ("atomic_xchg(p, 1);", true),
            ("atomic_add(p, 1); atomic_max(p, 9);", true),
            ("#define NEXT atomic_inc(p)\nx = NEXT;", true),
        ] {
            let plan = plan_of(body);
            let found = KernelCode::of(&plan).open_behaviour();
            let line = found.map(|found| found.line.unwrap().number);
            assert_eq!(line, order_matters.then_some(2), "{body}");
        }
    }

    #[test]
    fn only_a_cast_between_unrelated_types_is_doubtful() {
        for (body, is_doubtful) in [
            ("global int *p = q; ((global short *)p)[1] = 7;", true),
            ("float x; y = *(int *)&x;", true),
            (
                "global const uchar *p = q; y = *(global float *)(p + 4);",
                false,
            ),
            ("global int *p = q; y = *(global uint4 *)p;", false),
        ] {
            let plan = plan_of(body);
            let line = KernelCode::of(&plan).doubtful_aliasing();
            assert_eq!(line.is_some(), is_doubtful, "{body}");
        }
    }

    #[test]
    fn a_type_or_a_literal_shows_that_floats_are_at_work() {
        let has_floats = |body| KernelCode::of(&plan_of(body)).arithmetic() == Arithmetic::Floats;
        assert!(has_floats("x = convert_float4(y);"));
        assert!(has_floats("x = y * 0.5f;"));
        assert!(!has_floats("x = y.s0 * 0x1e5;"));
    }
}
