//! Writes the functions and declarations of a kernel.

use std::{collections::HashSet, mem, slice};

use itertools::Itertools;

use super::{literals::initialiser, names::Names};
use crate::{
    agent::hunting::kernel::{
        Kernel, Linkage, LoopForm, Mention, Place, Space, Statement, VariableId, mentions_in,
    },
    model::plan::Element,
};

pub(super) const INDENT: &str = "    ";
const DOUBLE_PRAGMA: &str = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable";

pub struct Source {
    pub kernel_name: String,
    pub main_unit: String,
    /// This has the helpers that are compiled by themselves, if there are any.
    pub other_unit: Option<String>,
}

pub(super) struct Writer<'a> {
    pub kernel: &'a Kernel,
    pub names: Names<'a>,
    /// Each of these appears only in its own `for` loop, which declares it.
    pub loop_counters: HashSet<VariableId>,
    pub function: Function,
    helper_count: usize,
    main_helpers: Vec<String>,
    other_helpers: Vec<String>,
}

/// The function whose body is being written.
#[derive(Default)]
pub(super) struct Function {
    /// It has pointers to these variables, which are no arrays.
    pub pointers: HashSet<VariableId>,
    is_in_other_unit: bool,
}

/// `suffix` ends every name at program scope.
pub fn write(kernel: &Kernel, suffix: &str) -> Source {
    let mut writer = Writer {
        kernel,
        names: Names::new(kernel, suffix),
        loop_counters: loop_counters(kernel),
        function: Function::default(),
        helper_count: 0,
        main_helpers: Vec::new(),
        other_helpers: Vec::new(),
    };
    let kernel_function = writer.kernel_function();

    let pragma = uses_doubles(kernel).then(|| DOUBLE_PRAGMA.to_owned());
    let preamble = pragma
        .into_iter()
        .chain(writer.names.typedefs())
        .collect_vec();
    let main_unit = [
        preamble.clone(),
        writer.tables(),
        writer.main_helpers,
        vec![kernel_function],
    ];
    let has_other_unit = !writer.other_helpers.is_empty();
    let other_unit = [preamble, writer.other_helpers];
    Source {
        kernel_name: writer.names.kernel(),
        main_unit: main_unit.concat().join("\n") + "\n",
        other_unit: has_other_unit.then(|| other_unit.concat().join("\n") + "\n"),
    }
}

fn uses_doubles(kernel: &Kernel) -> bool {
    let used = kernel.used_variables().into_iter();
    let stored_types = used
        .flat_map(|id| kernel.variables[id].item.members())
        .copied();
    let expressions = kernel.expressions().into_iter();
    let computed_types = expressions.filter_map(|expr| expr.ty(&kernel.variables));
    stored_types
        .chain(computed_types)
        .any(|ty| ty.element() == Element::Double)
}

fn loop_counters(kernel: &Kernel) -> HashSet<VariableId> {
    let count_in = |mentions: &[Mention], id| {
        mentions
            .iter()
            .filter(|mention| mention.variable == id)
            .count()
    };
    let all_mentions = mentions_in(&kernel.body);

    let mut counters = HashSet::new();
    for statement in kernel.statements() {
        let Statement::Loop(header) = statement else {
            continue;
        };
        let id = header.counter.variable;
        let own_mentions = mentions_in(slice::from_ref(statement));
        let is_only_here = count_in(&own_mentions, id) == count_in(&all_mentions, id);
        let starts_afresh = count_in(&header.start.mentions(), id) == 0;
        if header.form == LoopForm::For && is_only_here && starts_afresh {
            counters.insert(id);
        }
    }
    counters
}

impl Writer<'_> {
    fn tables(&self) -> Vec<String> {
        let used = self.kernel.used_variables().into_iter();
        let tables = used.filter(|id| self.kernel.variables[*id].space == Space::Table);
        tables.map(|id| self.declaration(id)).collect()
    }

    fn kernel_function(&mut self) -> String {
        let kernel = self.kernel;
        let parameters = kernel
            .parameters()
            .into_iter()
            .map(|id| self.parameter(id, false))
            .join(", ");
        let mut lines = vec![format!(
            "kernel void {}({parameters}) {{",
            self.names.kernel()
        )];

        // A variable is declared before the first outermost statement that mentions it.
        let mut undeclared: HashSet<VariableId> = kernel
            .used_variables()
            .into_iter()
            .filter(|id| matches!(kernel.variables[*id].space, Space::Private | Space::Local))
            .filter(|id| !self.loop_counters.contains(id))
            .collect();
        for statement in &kernel.body {
            let initialised = self
                .initialised_variable(statement)
                .filter(|id| undeclared.remove(id));
            for mention in mentions_in(slice::from_ref(statement)) {
                if undeclared.remove(&mention.variable) {
                    lines.push(format!("{INDENT}{}", self.declaration(mention.variable)));
                }
            }

            let mut statement_lines = self.statement(statement);
            if let Some(id) = initialised {
                let ty = self.names.type_of(&kernel.variables[id].item);
                statement_lines[0] = format!("{ty} {}", statement_lines[0]);
            }
            lines.extend(statement_lines.iter().map(|line| format!("{INDENT}{line}")));
        }
        lines.push("}".to_owned());
        lines.join("\n")
    }

    /// Returns the variable that the statement could declare, since it gives it all of its value.
    fn initialised_variable(&self, statement: &Statement) -> Option<VariableId> {
        let (Statement::Assign { target, .. } | Statement::Copy { target, .. }) = statement else {
            return None;
        };
        let mentions = mentions_in(slice::from_ref(statement));
        let own_mentions = mentions
            .iter()
            .filter(|mention| mention.variable == target.variable);
        let is_whole = *target == Place::whole(target.variable);
        (is_whole && own_mentions.count() == 1).then_some(target.variable)
    }

    fn declaration(&self, id: VariableId) -> String {
        let variable = &self.kernel.variables[id];
        let ty = self.names.type_of(&variable.item);
        let name = self.names.variable(id);
        let len = variable
            .len
            .map(|len| format!("[{len}]"))
            .unwrap_or_default();
        match variable.space {
            Space::Local => format!("local {ty} {name}{len};"),
            Space::Table => format!("constant {ty} {name}{len} = {};", initialiser(variable)),
            _ => format!("{ty} {name}{len} = {};", initialiser(variable)),
        }
    }

    fn parameter(&self, id: VariableId, is_pointer: bool) -> String {
        let variable = &self.kernel.variables[id];
        let ty = self.names.type_of(&variable.item);
        let name = self.names.variable(id);
        let space = match variable.space {
            _ if variable.len.is_none() && !is_pointer => return format!("{ty} {name}"),
            Space::Private | Space::Argument => "private",
            Space::Local | Space::LocalArgument => "local",
            Space::Global => "global",
            Space::ConstantArgument | Space::Table => "constant",
        };
        format!("{space} {ty} *{name}")
    }

    /// Defines a helper that gets the mentioned variables, and returns the call of it.
    pub fn helper(
        &mut self,
        linkage: Linkage,
        result_type: &str,
        mentions: &[Mention],
        write_body: impl FnOnce(&mut Self) -> Vec<String>,
    ) -> String {
        let is_written = |id| {
            mentions
                .iter()
                .any(|mention| mention.variable == id && mention.is_write)
        };
        let is_own_counter = |id| self.loop_counters.contains(&id) && is_written(id);
        let mentioned = mentions.iter().map(|mention| mention.variable).unique();
        let passed = mentioned.filter(|id| !is_own_counter(*id)).collect_vec();
        let is_single = |id: &VariableId| self.kernel.variables[*id].len.is_none();
        let pointers: HashSet<_> = passed
            .iter()
            .copied()
            .filter(|id| is_single(id) && is_written(*id))
            .collect();

        let arguments = passed
            .iter()
            .map(|id| self.argument(*id, pointers.contains(id)))
            .join(", ");
        let mut parameters = passed
            .iter()
            .map(|id| self.parameter(*id, pointers.contains(id)))
            .join(", ");
        if parameters.is_empty() {
            parameters = "void".to_owned();
        }
        let name = self.names.helper(self.helper_count);
        self.helper_count += 1;
        let signature = format!("{result_type} {name}({parameters})");

        let is_in_other_unit = self.function.is_in_other_unit || linkage == Linkage::OtherUnit;
        let caller = mem::replace(
            &mut self.function,
            Function {
                pointers,
                is_in_other_unit,
            },
        );
        let body = write_body(self);
        self.function = caller;

        let definition = definition(linkage, &signature, &body);
        if !is_in_other_unit {
            self.main_helpers.push(definition);
        } else {
            self.other_helpers.push(definition);
            if !self.function.is_in_other_unit {
                self.main_helpers.push(format!("{signature};"));
            }
        }
        format!("{name}({arguments})")
    }

    fn argument(&self, id: VariableId, wants_pointer: bool) -> String {
        let operator = match (self.function.pointers.contains(&id), wants_pointer) {
            (true, false) => "*",
            (false, true) => "&",
            _ => "",
        };
        format!("{operator}{}", self.names.variable(id))
    }
}

fn definition(linkage: Linkage, signature: &str, body: &[String]) -> String {
    let specifiers = match linkage {
        Linkage::Plain | Linkage::OtherUnit => "",
        Linkage::StaticInline => "static inline ",
        Linkage::NoInline => "__attribute__((noinline)) ",
    };
    if let [line] = body {
        return format!("{specifiers}{signature} {{ {line} }}");
    }
    let lines = body.iter().map(|line| format!("{INDENT}{line}\n")).join("");
    format!("{specifiers}{signature} {{\n{lines}}}")
}
