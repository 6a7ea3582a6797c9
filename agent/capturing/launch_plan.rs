//! Turns one launch of an application into a Plan.

use std::{collections::HashMap, ops::Range};

use itertools::Itertools;

use super::{
    contents::{Contents, FloatUse, value_data},
    declarations::{Declaration, Kind, has_global_variable},
    images,
    memory_plan::{self, Group, GroupMemory, UsedObject},
    omission::Capturable,
};
use crate::{
    agent::interposer::shared::messages::{Argument, LaunchCall},
    model::plan::{Arg, Build, ExpectedValues, Launch, Memory, Plan, RawBytes, Step},
};

/// A launch, with the contents of each of its memory objects.
pub struct LaunchRecord<'a> {
    pub call: &'a LaunchCall,
    pub declarations: &'a [Declaration],
    pub before: &'a [RawBytes],
    pub after: &'a [RawBytes],
}

pub struct LaunchPlan {
    pub plan: Plan,
    /// Each of the Plan's checks, in their order, covers these objects that the kernel may write.
    pub checked_objects: Vec<Vec<CheckedObject>>,
}

pub struct CheckedObject {
    /// This is an index into the launch's memory objects.
    pub index: usize,
    /// The object has these of the checked bytes.
    pub bytes: Range<usize>,
}

impl LaunchRecord<'_> {
    pub fn to_plan(&self, build: Build) -> Capturable<LaunchPlan> {
        if has_global_variable(&build) {
            return Err("its program has a global variable, which no case can set".to_owned());
        }
        let call = self.call;
        let floats = FloatUse::of(&build);
        let mut steps = MemorySteps::default();
        // A case file has the checks of arguments before those of named buffers.
        let groups = memory_plan::group(self.used_objects())?;
        for group in groups.iter().sorted_by_key(|group| needs_name(group)) {
            steps.add(group, group.to_memory(floats)?, &call.kernel);
        }

        let launch = Launch {
            kernel: call.kernel.clone(),
            global: call.global.clone(),
            local: call.local.clone(),
            offset: call.offset.clone(),
            args: (0..call.arguments.len())
                .map(|index| self.argument(index, &steps))
                .try_collect()?,
            ..Launch::default()
        };
        Ok(LaunchPlan {
            plan: Plan {
                build,
                setup: steps.setup,
                steps: [steps.creates, vec![Step::Launch(launch)], steps.checks].concat(),
                ..Plan::default()
            },
            checked_objects: steps.checked_objects,
        })
    }

    fn used_objects(&self) -> Vec<UsedObject<'_>> {
        let mut objects = Vec::new();
        for (index, object) in self.call.memory.iter().enumerate() {
            let is_this =
                |argument: &Argument| matches!(argument, Argument::Memory(own) if *own == index);
            let argument_indexes = self.call.arguments.iter().positions(is_this).collect_vec();
            objects.push(UsedObject {
                index,
                object,
                contents: Contents {
                    before: self.before[index].clone(),
                    after: self.after[index].clone(),
                },
                declarations: argument_indexes
                    .iter()
                    .map(|&argument| self.declarations[argument])
                    .collect(),
                argument_indexes,
            });
        }
        objects
    }

    fn argument(&self, index: usize, steps: &MemorySteps) -> Capturable<Arg> {
        let declared = self.declarations[index];
        Ok(match (&self.call.arguments[index], declared.kind) {
            (Argument::Memory(_), _) => Arg::Memory(steps.names_by_argument[&index].clone()),
            (Argument::Sampler(settings), _) => Arg::Sampler(images::sampler(settings)?),
            (Argument::SizeOnly(_), Kind::BufferPointer) => Arg::Null,
            (Argument::SizeOnly(size), _) => Arg::Local(*size),
            (Argument::Value(bytes), Kind::Other) => {
                Arg::Value(value_data(&bytes.0, declared.value_type))
            }
            (Argument::Value(bytes), Kind::BufferPointer)
                if bytes.0.iter().all_equal_value() == Ok(&0) =>
            {
                Arg::Null
            }
            (Argument::Value(_), _) => {
                return Err(format!(
                    "argument {index} is a queue, an object of an extension, or no object at all"
                ));
            }
        })
    }
}

/// Only a named buffer can have sub-buffers, or be given to several arguments.
fn needs_name(group: &Group) -> bool {
    let is_shared = |used: &UsedObject| {
        used.object.image.is_none()
            && (used.argument_indexes.len() > 1 || group.needs_sub_buffer(used))
    };
    group.members.iter().any(is_shared)
}

/// The steps that create a launch's memory and check it.
#[derive(Default)]
struct MemorySteps {
    setup: Vec<Step>,
    creates: Vec<Step>,
    checks: Vec<Step>,
    checked_objects: Vec<Vec<CheckedObject>>,
    names_by_argument: HashMap<usize, String>,
}

impl MemorySteps {
    fn add(&mut self, group: &Group, GroupMemory { memory, expected }: GroupMemory, kernel: &str) {
        let argument_indexes = &group.members[0].argument_indexes;
        let first_argument = argument_indexes[0];
        if needs_name(group) {
            let name = format!("buffer{first_argument}");
            self.add_named_buffer(group, &name, memory);
            self.add_check(group, format!("buffer {name}"), name, expected);
            return;
        }

        for &index in argument_indexes {
            let name = format!("arg{index}");
            self.names_by_argument.insert(index, name.clone());
            let memory = memory.clone();
            self.creates.push(Step::Create { name, memory });
        }
        let subject = format!("argument {first_argument} of {kernel}");
        self.add_check(group, subject, format!("arg{first_argument}"), expected);
    }

    fn add_named_buffer(&mut self, group: &Group, whole_name: &str, memory: Memory) {
        let name = whole_name.to_owned();
        self.setup.push(Step::Create { name, memory });

        for member in &group.members {
            let mut name = whole_name.to_owned();
            if group.needs_sub_buffer(member) {
                name = format!("part{}", member.argument_indexes[0]);
                let bytes = group.bytes_of(member);
                self.setup.push(Step::Create {
                    name: name.clone(),
                    memory: Memory::SubBuffer {
                        parent: whole_name.to_owned(),
                        offset: bytes.start,
                        size: bytes.len(),
                    },
                });
            }
            for &index in &member.argument_indexes {
                self.names_by_argument.insert(index, name.clone());
            }
        }
    }

    fn add_check(
        &mut self,
        group: &Group,
        subject: String,
        name: String,
        expected: Option<ExpectedValues>,
    ) {
        let Some(expected) = expected else { return };
        self.checks.push(Step::Check {
            name,
            subject,
            offset: 0,
            expected,
            map: false,
        });
        let written = group.members.iter().filter(|used| used.may_be_written());
        let objects = written.map(|used| CheckedObject {
            index: used.index,
            bytes: group.bytes_of(used),
        });
        self.checked_objects.push(objects.collect());
    }
}
