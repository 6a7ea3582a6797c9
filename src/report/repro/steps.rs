//! Writes the statements for a Plan's steps, which follow the build.

use std::collections::HashMap;

use itertools::Itertools;

use super::{
    data::{DataWriter, comparison_rule, size_array},
    large_memory::{self, MemoryVariable},
    launch,
    memory::{self, memory_variable},
};
use crate::{
    model::{
        Plan,
        plan::{ExpectedValues, Image, Memory, RawBytes, Step},
    },
    report::c,
};

#[derive(Default)]
pub struct StepCode {
    pub statements: Vec<String>,
    pub memory_variables: Vec<String>,
    pub kernel_count: usize,
    pub max_scalars_per_item: usize,
    pub data_files: Vec<RawBytes>,
}

impl StepCode {
    pub fn new(plan: &Plan) -> Self {
        if !plan.has_steps_to_run() {
            return Self::default();
        }

        let mut writer = StepWriter::default();
        let blank_line = String::new();
        let mut statements = vec![blank_line, "open_queue();".into()];
        statements.extend(writer.write_steps(&plan.setup));

        let round = writer.write_steps(&plan.steps);
        if plan.repeats == 0 {
            statements.extend(round);
        } else {
            statements.extend(in_a_loop(&round, plan.repeats + 1));
        }

        Self {
            statements,
            memory_variables: writer.memory_variables,
            kernel_count: writer.kernel_names.len(),
            max_scalars_per_item: writer.data.max_scalars_per_item,
            data_files: writer.data.files,
        }
    }
}

fn in_a_loop(body: &[String], rounds: u32) -> Vec<String> {
    let mut statements = vec![format!("for (int round = 0; round < {rounds}; round++) {{")];
    for statement in body {
        statements.push(format!("    {}", statement.replace('\n', "\n    ")));
    }
    statements.push("}".into());
    statements
}

/// Remembers what earlier steps have created, for the later steps and for the declarations.
#[derive(Default)]
struct StepWriter<'a> {
    data: DataWriter,
    memory_variables: Vec<String>,
    kernel_names: Vec<&'a str>,
    /// A name is in here while it stands for an image. A later step may reuse it for a buffer.
    images: HashMap<&'a str, &'a Image>,
}

impl<'a> StepWriter<'a> {
    fn write_steps(&mut self, steps: &'a [Step]) -> Vec<String> {
        steps
            .iter()
            .flat_map(|step| self.write_step(step))
            .collect()
    }

    fn write_step(&mut self, step: &'a Step) -> Vec<String> {
        match step {
            Step::Create { name, memory } => self.create(name, memory),
            Step::Write {
                name,
                offset,
                data,
                map,
            } => {
                let function = if *map { "write_mapped" } else { "write_buffer" };
                let memory = memory_variable(name);
                let data = self.data.expression(data);
                vec![format!("{function}({memory}, {offset}, {data});")]
            }
            Step::Fill {
                name,
                offset,
                size,
                pattern,
            } => {
                let memory = memory_variable(name);
                let pattern = self.data.expression(pattern);
                vec![format!("fill({memory}, {offset}, {size}, {pattern});")]
            }
            Step::Copy {
                from,
                from_offset,
                to,
                to_offset,
                size,
            } => {
                let from = memory_variable(from);
                let to = memory_variable(to);
                let arguments = format!("{from}, {to}, {from_offset}, {to_offset}, {size}");
                vec![
                    format!("CALL(clEnqueueCopyBuffer, queue, {arguments}, 0, NULL, NULL);"),
                    "CALL(clFinish, queue);".into(),
                ]
            }
            Step::Launch(launch) => {
                let kernel_index = self.kernel_index(&launch.kernel);
                launch::statements(launch, kernel_index, &mut self.data)
            }
            Step::Check {
                name,
                subject,
                offset,
                expected,
                map,
            } => {
                let memory = self.variable(name);
                let function = match memory.image {
                    Some(_) => "read_rows",
                    None if *map => "read_mapped",
                    None => "read_buffer",
                };
                if expected.data.is_large() {
                    return large_memory::check_statements(
                        &memory,
                        function,
                        subject,
                        *offset,
                        expected,
                        &mut self.data,
                    );
                }

                let size = expected.data.size();
                let actual = match memory.image {
                    Some(image) if !image.data.is_large() => read_image(&memory.name, image, size),
                    _ => format!("{function}({}, {offset}, {size})", memory.arguments()),
                };
                vec![self.expect(subject, &actual, expected, *offset)]
            }
        }
    }

    fn variable(&self, name: &str) -> MemoryVariable<'a> {
        MemoryVariable {
            name: memory_variable(name),
            image: self.images.get(name).copied(),
        }
    }

    fn create(&mut self, name: &'a str, memory: &'a Memory) -> Vec<String> {
        let variable = memory_variable(name);
        if !self.memory_variables.contains(&variable) {
            self.memory_variables.push(variable.clone());
        }

        if let Memory::Image(image) = memory {
            self.images.insert(name, image);
        } else {
            self.images.remove(name);
        }
        let creation = memory::create_statement(&variable, memory, &mut self.data);
        let Some(data) = memory.initial_data().filter(|data| data.is_large()) else {
            return vec![creation];
        };
        vec![
            format!("make_room(&{variable});"),
            creation,
            large_memory::write_statement(&self.variable(name), data, &mut self.data),
            "is_allocating = 0;".into(),
        ]
    }

    /// Numbers the kernels in the order of their first launches.
    fn kernel_index(&mut self, name: &'a str) -> usize {
        if let Some(index) = self.kernel_names.iter().position(|known| *known == name) {
            return index;
        }
        self.kernel_names.push(name);
        self.kernel_names.len() - 1
    }

    /// Compares the bytes that the C expression `actual` reads with each legal outcome.
    fn expect(
        &mut self,
        subject: &str,
        actual: &str,
        expected: &ExpectedValues,
        offset: usize,
    ) -> String {
        let subject = c::string(subject);
        let rule = comparison_rule(expected, offset);
        let count = 1 + expected.alternatives.len();
        let legal = std::iter::once(&expected.data)
            .chain(&expected.alternatives)
            .map(|data| self.data.expression(data))
            .join(", ");
        format!("expect({subject}, {actual}, {rule},\n           {count}, (Data[]){{{legal}}});")
    }
}

/// Reads the whole image, however few of its pixels are compared.
fn read_image(variable: &str, image: &Image, compared_bytes: usize) -> String {
    let region = size_array(Some(&image.size));
    let size = image.data.size().max(compared_bytes);
    format!("read_image({variable}, {region}, {size})")
}
