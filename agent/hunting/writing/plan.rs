//! Makes Plans of kernels whose answers are known.

use itertools::Itertools;

use super::source::{self, Source};
use crate::{
    agent::hunting::{
        evaluation::{Answer, Undefined, evaluate},
        kernel::{Kernel, Space, Value, Variable},
    },
    model::{
        Plan,
        plan::{
            Access, Arg, Build, BuildMethod, ClVersion, Data, ExpectedStdout, ExpectedValues,
            HostMemory, Launch, Layout, Memory, StdoutMatching, Step, Values,
        },
    },
};

/// These came with OpenCL C 1.2.
const NEWER_WORDS: [&str; 3] = ["popcount", "printf", "static"];

/// A valid kernel, with what it must compute.
#[derive(Clone)]
pub struct SolvedKernel {
    pub kernel: Kernel,
    pub answer: Answer,
    /// This runs the kernel alone.
    pub plan: Plan,
}

impl SolvedKernel {
    pub fn new(kernel: Kernel) -> Result<Self, Undefined> {
        let answer = evaluate(&kernel)?;
        let source = source::write(&kernel, "");
        Ok(Self {
            plan: plan_of(&kernel, &answer, source),
            kernel,
            answer,
        })
    }

    /// Returns whether the two can be in one program, and their results still be told apart.
    pub fn can_share_build_with(&self, other: &Self) -> bool {
        let is_separable = |solved: &Self| {
            let has_one_unit = solved.plan.build.units.is_empty();
            has_one_unit && solved.answer.printed.is_empty() && !solved.answer.outputs.is_empty()
        };
        let have_same_options = self.plan.build.options == other.plan.build.options;
        is_separable(self) && is_separable(other) && have_same_options
    }

    pub fn line_count(&self) -> usize {
        let texts = self.plan.build.texts();
        texts
            .map(|text| text.iter().filter(|byte| **byte == b'\n').count())
            .sum()
    }
}

/// Returns one Plan that builds all the kernels together, and runs them in order.
pub fn shared_plan(kernels: &[&SolvedKernel]) -> Plan {
    if let [only] = kernels {
        return only.plan.clone();
    }
    let mut plan = kernels[0].plan.clone();
    let mut text = String::new();
    plan.steps.clear();
    for (number, solved) in kernels.iter().enumerate() {
        let source = source::write(&solved.kernel, &format!("_{number}"));
        text += &source.main_unit;
        plan.requires.opencl = plan.requires.opencl.max(solved.plan.requires.opencl);
        plan.steps
            .extend(steps(&solved.kernel, &solved.answer, source.kernel_name));
    }
    plan.build.source = text.as_str().into();
    plan
}

fn plan_of(kernel: &Kernel, answer: &Answer, source: Source) -> Plan {
    let mut plan = Plan {
        steps: steps(kernel, answer, source.kernel_name),
        ..Plan::default()
    };
    let mut texts = [&source.main_unit].into_iter().chain(&source.other_unit);
    if texts.any(|text| NEWER_WORDS.iter().any(|word| text.contains(word))) {
        plan.requires.opencl = Some(ClVersion(1, 2));
    }
    plan.build = Build {
        source: source.main_unit.as_str().into(),
        ..Build::default()
    };
    if let Some(unit) = &source.other_unit {
        plan.build.via = BuildMethod::Link;
        plan.build.units.push(unit.as_str().into());
    }
    if !kernel.is_optimised {
        plan.build.add_options("-cl-opt-disable");
    }
    plan
}

fn steps(kernel: &Kernel, answer: &Answer, kernel_name: String) -> Vec<Step> {
    let outputs = kernel.outputs();
    let mut steps = Vec::new();
    let mut checks = Vec::new();
    let mut args = Vec::new();
    for (position, id) in kernel.parameters().into_iter().enumerate() {
        let variable = &kernel.variables[id];
        let name = format!("arg{position}");
        let initial = data(variable, &variable.initial);
        if let Some(output) = outputs.iter().position(|output| *output == id) {
            checks.push(Step::Check {
                name: name.clone(),
                subject: format!("argument {position} of {kernel_name}"),
                offset: 0,
                expected: ExpectedValues::exactly(data(variable, &answer.outputs[output])),
                map: false,
            });
        }
        args.push(match variable.space {
            Space::Argument => Arg::Value(initial),
            Space::LocalArgument => Arg::Local(initial.size()),
            _ => {
                let memory = Memory::Buffer {
                    data: initial,
                    access: Access::ReadWrite,
                    host: HostMemory::Copy,
                };
                steps.push(Step::Create {
                    name: name.clone(),
                    memory,
                });
                Arg::Memory(name)
            }
        });
    }

    let range = &kernel.range;
    let mut offset = vec![0; range.dimensions()];
    offset[0] = range.offset;
    let stdout = ExpectedStdout {
        any_of: vec![answer.printed.as_str().into()],
        matching: StdoutMatching::Exact,
    };
    steps.push(Step::Launch(Launch {
        kernel: kernel_name,
        global: range.global(),
        local: Some(range.local.clone()),
        offset: (range.offset != 0).then_some(offset),
        args,
        repeats: 0,
        stdout: (!answer.printed.is_empty()).then_some(stdout),
    }));
    steps.extend(checks);
    steps
}

fn data(variable: &Variable, values: &[Value]) -> Data {
    Data {
        layout: Layout(variable.item.members().to_vec()),
        len: variable.item_count(),
        values: Values::Cycle(values.iter().flat_map(Value::bits).copied().collect_vec()),
    }
}
