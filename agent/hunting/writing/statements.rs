//! Writes statements as lines of OpenCL C.

use itertools::Itertools;

use super::source::{INDENT, Writer};
use crate::{
    agent::hunting::kernel::{
        Arm, Atomic, Expr, Fence, Field, Loop, LoopForm, Statement, mentions_in,
    },
    model::plan::ValueType,
};

impl Writer<'_> {
    pub(super) fn statement(&mut self, statement: &Statement) -> Vec<String> {
        let line = match statement {
            Statement::If {
                condition,
                then,
                otherwise,
            } => return self.conditional(condition, then, otherwise),
            Statement::Loop(header) => return self.repetition(header),
            Statement::Switch { value, arms } => return self.switch(value, arms),
            Statement::Assign { target, value } => {
                let value = self.expression(value);
                self.store(target, &value)
            }
            Statement::Copy { target, source } => {
                format!("{} = {}", self.place(target), self.place(source))
            }
            Statement::Helper { linkage, body } => {
                self.helper(*linkage, "void", &mentions_in(body), |writer| {
                    writer.block(body)
                })
            }
            Statement::Break => "break".to_owned(),
            Statement::Continue => "continue".to_owned(),
            Statement::Return => "return".to_owned(),
            Statement::Barrier(Fence::Local) => "barrier(CLK_LOCAL_MEM_FENCE)".to_owned(),
            Statement::Barrier(Fence::Global) => "barrier(CLK_GLOBAL_MEM_FENCE)".to_owned(),
            Statement::Barrier(Fence::Both) => {
                "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)".to_owned()
            }
            Statement::Atomic(atomic) => self.atomic(atomic),
            Statement::Print(fields) => self.print(fields),
        };
        vec![line + ";"]
    }

    fn block(&mut self, block: &[Statement]) -> Vec<String> {
        block
            .iter()
            .flat_map(|statement| self.statement(statement))
            .collect()
    }

    fn indented(&mut self, block: &[Statement]) -> Vec<String> {
        let lines = self.block(block).into_iter();
        lines.map(|line| format!("{INDENT}{line}")).collect()
    }

    /// A body of one simple statement stays on the line of its heading.
    fn with_body(&mut self, heading: &str, body: &[Statement]) -> Vec<String> {
        match body {
            [] => vec![format!("{heading} {{}}")],
            [only] if only.parts().blocks.is_empty() => {
                vec![format!("{heading} {}", self.statement(only).concat())]
            }
            _ => [
                vec![format!("{heading} {{")],
                self.indented(body),
                vec!["}".to_owned()],
            ]
            .concat(),
        }
    }

    fn conditional(
        &mut self,
        condition: &Expr,
        then: &[Statement],
        otherwise: &[Statement],
    ) -> Vec<String> {
        let heading = format!("if ({})", self.expression(condition));
        let mut lines = self.with_body(&heading, then);
        if !otherwise.is_empty() {
            let heading = match lines.pop_if(|last| last == "}") {
                Some(_) => "} else",
                None => "else",
            };
            lines.extend(self.with_body(heading, otherwise));
        }
        lines
    }

    fn repetition(&mut self, header: &Loop) -> Vec<String> {
        let counter = self.place(&header.counter);
        let start = self.expression(&header.start);
        let bound = self.operand(&header.bound);
        let advance = if header.step == Expr::uint(1) {
            format!("++{counter}")
        } else {
            format!("{counter} += {}", self.expression(&header.step))
        };

        if header.form == LoopForm::DoWhile {
            let opening = vec![format!("{counter} = {start};"), "do {".to_owned()];
            let closing = vec![format!("}} while (({advance}) < {bound});")];
            return [opening, self.indented(&header.body), closing].concat();
        }
        let ty = if self.loop_counters.contains(&header.counter.variable) {
            "uint "
        } else {
            ""
        };
        let heading = format!("for ({ty}{counter} = {start}; {counter} < {bound}; {advance})");
        self.with_body(&heading, &header.body)
    }

    fn switch(&mut self, value: &Expr, arms: &[Arm]) -> Vec<String> {
        let mut lines = vec![format!("switch ({}) {{", self.expression(value))];
        for arm in arms {
            let label = match arm.label {
                Some(number) => format!("case {number}:"),
                None => "default:".to_owned(),
            };
            if arm
                .body
                .iter()
                .any(|statement| !statement.parts().blocks.is_empty())
            {
                lines.push(label);
                lines.extend(self.indented(&arm.body));
            } else if arm.body.is_empty() {
                lines.push(format!("{label};"));
            } else {
                lines.push(format!("{label} {}", self.block(&arm.body).join(" ")));
            }
        }
        lines.push("}".to_owned());
        lines
    }

    fn atomic(&mut self, atomic: &Atomic) -> String {
        let mut arguments = vec![format!("&{}", self.place(&atomic.target))];
        arguments.extend(
            atomic
                .operands
                .iter()
                .map(|operand| self.expression(operand)),
        );
        let call = format!("{}({})", atomic.function, arguments.join(", "));
        match &atomic.result {
            Some(result) => self.store(result, &call),
            None => call,
        }
    }

    fn print(&mut self, fields: &[Field]) -> String {
        let format = fields
            .iter()
            .map(|field| specifier(field, self.type_of(&field.value)))
            .join("");
        let values = fields
            .iter()
            .map(|field| format!(", {}", self.expression(&field.value)))
            .join("");
        format!("printf(\"{format}\\n\"{values})")
    }
}

fn specifier(field: &Field, ty: ValueType) -> String {
    let Field {
        text,
        flags,
        conversion,
        ..
    } = field;
    let text = text.replace('%', "%%");
    let width = field
        .width
        .map(|width| width.to_string())
        .unwrap_or_default();
    let precision = field
        .precision
        .map(|digits| format!(".{digits}"))
        .unwrap_or_default();

    let is_vector = ty.width() > 1;
    let vector = if is_vector {
        format!("v{}", ty.width())
    } else {
        String::new()
    };
    let length = match ty.element().size() {
        _ if ty.element().is_float() && !is_vector => "",
        1 => "hh",
        2 => "h",
        4 if is_vector => "hl",
        4 => "",
        _ => "l",
    };
    format!("{text}%{flags}{width}{precision}{vector}{length}{conversion}")
}
