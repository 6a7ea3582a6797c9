//! Names a kernel's variables and types by their roles, in the order in which they appear.
//!
//! So two kernels that differ only in what they no longer use get the same source.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use crate::agent::hunting::kernel::{Item, Kernel, Space, Statement, VariableId};

pub struct Names<'a> {
    /// This ends every name at program scope, so that several kernels can share a program.
    suffix: &'a str,
    variables: HashMap<VariableId, String>,
    records: Vec<&'a Item>,
}

impl<'a> Names<'a> {
    pub fn new(kernel: &'a Kernel, suffix: &'a str) -> Self {
        let used = kernel.used_variables();
        let outputs = kernel.outputs();
        let counters: HashSet<VariableId> = kernel
            .statements()
            .into_iter()
            .filter_map(|statement| match statement {
                Statement::Loop(header) => Some(header.counter.variable),
                _ => None,
            })
            .collect();

        let stem_of = |id: &VariableId| match kernel.variables[*id].space {
            Space::Global if outputs.contains(id) => "out",
            Space::Global | Space::ConstantArgument => "in",
            Space::Local | Space::LocalArgument => "tile",
            Space::Table => "table",
            Space::Argument => "n",
            Space::Private if counters.contains(id) => "i",
            Space::Private => "v",
        };
        let mut variables = HashMap::new();
        for (stem, ids) in used.iter().copied().into_group_map_by(stem_of) {
            let ending = if stem == "table" { suffix } else { "" };
            for (position, id) in ids.iter().enumerate() {
                variables.insert(*id, numbered(stem, position, ids.len()) + ending);
            }
        }

        let mut records = Vec::new();
        for item in used.iter().map(|id| &kernel.variables[*id].item) {
            if !item.is_plain() && !records.contains(&item) {
                records.push(item);
            }
        }
        Self {
            suffix,
            variables,
            records,
        }
    }

    pub fn variable(&self, id: VariableId) -> &str {
        &self.variables[&id]
    }

    pub fn kernel(&self) -> String {
        format!("k{}", self.suffix)
    }

    pub fn helper(&self, number: usize) -> String {
        format!("helper{number}{}", self.suffix)
    }

    pub fn type_of(&self, item: &Item) -> String {
        if let Item::Plain(ty) = item {
            return ty.to_string();
        }
        let position = self.records.iter().position(|record| *record == item);
        let position = position.expect("the item is of a variable that is used");
        numbered("Record", position, self.records.len()) + self.suffix
    }

    pub fn typedefs(&self) -> impl Iterator<Item = String> {
        self.records.iter().map(|item| {
            let keyword = if matches!(item, Item::Union(_)) {
                "union"
            } else {
                "struct"
            };
            let members = item.members().iter().enumerate();
            let members = members
                .map(|(index, ty)| format!("{ty} m{index};"))
                .join(" ");
            format!("typedef {keyword} {{ {members} }} {};", self.type_of(item))
        })
    }
}

fn numbered(stem: &str, position: usize, count: usize) -> String {
    if count == 1 {
        stem.to_owned()
    } else {
        format!("{stem}{position}")
    }
}
