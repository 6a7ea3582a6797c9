//! Writes expressions so that each has in C the type that it has in the tree.

use itertools::Itertools;

use super::{literals::literal, source::Writer};
use crate::{
    agent::hunting::kernel::{Conversion, Expr, Id, Operation, Place, Swizzle},
    model::plan::{Element, ValueType},
};

/// The text of an expression, and how tightly it holds together.
struct Text {
    text: String,
    binding: Binding,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    /// It has a binary operator outside all brackets.
    Loose,
    /// It starts with a cast or a unary operator.
    Prefixed,
    Tight,
}

impl Text {
    fn new(binding: Binding, text: String) -> Self {
        Self { text, binding }
    }

    /// Returns the text, in brackets unless it holds together at least that tightly.
    fn bound(self, binding: Binding) -> String {
        if self.binding >= binding {
            self.text
        } else {
            format!("({})", self.text)
        }
    }

    fn cast(self, ty: ValueType) -> Self {
        Self::new(
            Binding::Prefixed,
            format!("({ty}){}", self.bound(Binding::Prefixed)),
        )
    }
}

impl Writer<'_> {
    pub(super) fn expression(&mut self, expr: &Expr) -> String {
        self.text(expr).text
    }

    /// Returns the text for one side of a binary operator.
    pub(super) fn operand(&mut self, expr: &Expr) -> String {
        self.text(expr).bound(Binding::Prefixed)
    }

    pub(super) fn type_of(&self, expr: &Expr) -> ValueType {
        expr.ty(&self.kernel.variables)
            .expect("only a well-formed kernel is written")
    }

    /// Returns the text that stores a value, without a semicolon.
    pub(super) fn store(&mut self, target: &Place, value: &str) -> String {
        match target.span {
            Some(width) => format!("vstore{width}({value}, 0, &{})", self.place(target)),
            None => format!("{} = {value}", self.place(target)),
        }
    }

    /// For a span, this is its first item.
    pub(super) fn place(&mut self, place: &Place) -> String {
        let mut text = self.names.variable(place.variable).to_owned();
        if self.function.pointers.contains(&place.variable) {
            text = format!("(*{text})");
        }
        if let Some(index) = &place.index {
            let index = match **index {
                Expr::Id(id, Element::Uint | Element::Ulong) if id != Id::Global(0) => {
                    self.id(id).text
                }
                Expr::Literal(value) => value.integer(0).to_string(),
                _ => self.expression(index),
            };
            text += &format!("[{index}]");
        }
        if let Some(member) = place.member {
            text += &format!(".m{member}");
        }
        if let Some(swizzle) = &place.swizzle {
            text += &selector(swizzle);
        }
        text
    }

    fn text(&mut self, expr: &Expr) -> Text {
        match expr {
            Expr::Literal(value) => {
                let text = literal(value);
                let is_prefixed = text.starts_with(['(', '-']);
                Text::new(
                    if is_prefixed {
                        Binding::Prefixed
                    } else {
                        Binding::Tight
                    },
                    text,
                )
            }
            Expr::Read(place) => {
                let text = match place.span {
                    Some(width) => format!("vload{width}(0, &{})", self.place(place)),
                    None => self.place(place),
                };
                Text::new(Binding::Tight, text)
            }
            Expr::Id(id, element) => self.id(*id).cast(ValueType(*element, 1)),
            Expr::Apply(operation, operands) => {
                self.application(operation, operands, self.type_of(expr))
            }
        }
    }

    fn application(&mut self, operation: &Operation, operands: &[Expr], ty: ValueType) -> Text {
        let first = &operands[0];
        let promoted = match (operation, operands) {
            (Operation::Operator(operator), [left, right]) => {
                let text = format!("{} {operator} {}", self.operand(left), self.operand(right));
                Text::new(Binding::Loose, text)
            }
            (Operation::Operator(operator), _) => {
                let text = format!("{operator}{}", self.text(first).bound(Binding::Tight));
                Text::new(Binding::Prefixed, text)
            }
            (Operation::Conditional, [condition, yes, no]) => {
                let [condition, yes, no] = [condition, yes, no].map(|part| self.operand(part));
                Text::new(Binding::Loose, format!("{condition} ? {yes} : {no}"))
            }
            (Operation::Convert(conversion), _)
                if ty.width() == 1 && *conversion == Conversion::plain(conversion.to) =>
            {
                return self.text(first).cast(ty);
            }
            (Operation::Swizzle(swizzle), _) => {
                let text = self.text(first).bound(Binding::Tight) + &selector(swizzle);
                return Text::new(Binding::Tight, text);
            }
            (Operation::Helper(linkage), _) => {
                let write_body =
                    |writer: &mut Self| vec![format!("return {};", writer.expression(first))];
                let call = self.helper(*linkage, &ty.to_string(), &first.mentions(), write_body);
                return Text::new(Binding::Tight, call);
            }
            _ => return self.call(operation, operands, ty),
        };

        let is_narrow_scalar = ty.width() == 1 && ty.element().size() < 4;
        if is_narrow_scalar {
            promoted.cast(ty)
        } else {
            promoted
        }
    }

    fn call(&mut self, operation: &Operation, operands: &[Expr], ty: ValueType) -> Text {
        let arguments = operands
            .iter()
            .map(|operand| self.expression(operand))
            .join(", ");
        let function = match operation {
            Operation::Builtin(builtin) => builtin.to_string(),
            Operation::Reinterpret(_) => format!("as_{ty}"),
            Operation::Convert(conversion) => {
                let saturation = if conversion.saturates { "_sat" } else { "" };
                let rounding = conversion
                    .rounding
                    .map(|mode| format!("_{mode}"))
                    .unwrap_or_default();
                format!("convert_{ty}{saturation}{rounding}")
            }
            _ => return Text::new(Binding::Prefixed, format!("({ty})({arguments})")),
        };
        Text::new(Binding::Tight, format!("{function}({arguments})"))
    }

    fn id(&self, id: Id) -> Text {
        let range = &self.kernel.range;
        let (function, dimension) = match id {
            Id::Slot => return flat_id("get_global_id", &range.global(), range.offset != 0),
            Id::LocalSlot => return flat_id("get_local_id", &range.local, false),
            Id::Global(dimension) => ("get_global_id", dimension),
            Id::Local(dimension) => ("get_local_id", dimension),
            Id::Group(dimension) => ("get_group_id", dimension),
            Id::LocalSize(dimension) => ("get_local_size", dimension),
            Id::GlobalSize(dimension) => ("get_global_size", dimension),
        };
        Text::new(Binding::Tight, format!("{function}({dimension})"))
    }
}

/// Returns the sum that makes one number of the ids in all dimensions.
fn flat_id(function: &str, sizes: &[usize], has_offset: bool) -> Text {
    let mut text = format!("{function}(0)");
    if has_offset {
        text += " - get_global_offset(0)";
    }
    for dimension in 1..sizes.len() {
        let stride: usize = sizes[..dimension].iter().product();
        text += &format!(" + {stride} * {function}({dimension})");
    }
    let is_one_call = sizes.len() == 1 && !has_offset;
    Text::new(
        if is_one_call {
            Binding::Tight
        } else {
            Binding::Loose
        },
        text,
    )
}

fn selector(swizzle: &Swizzle) -> String {
    match swizzle {
        Swizzle::Lanes(lanes) => format!(
            ".s{}",
            lanes.iter().map(|lane| format!("{lane:x}")).join("")
        ),
        Swizzle::Low => ".lo".to_owned(),
        Swizzle::High => ".hi".to_owned(),
        Swizzle::Even => ".even".to_owned(),
        Swizzle::Odd => ".odd".to_owned(),
    }
}
