//! Writes the statements that launch a kernel and compare what it prints.

use itertools::Itertools;

use super::{
    data::{DataWriter, size_array, string_argument},
    memory::memory_variable,
};
use crate::{
    model::plan::{Arg, ExpectedStdout, Launch, Sampler, StdoutMatching},
    report::c,
};

/// `kernel_index` is the kernel's place in the reproducer's array of kernels.
pub fn statements(
    launch: &Launch,
    kernel_index: usize,
    data_writer: &mut DataWriter,
) -> Vec<String> {
    let kernel_name = c::string(&launch.kernel);
    let mut statements = vec![format!("use_kernel({kernel_index}, {kernel_name});")];
    for (index, arg) in launch.args.iter().enumerate() {
        statements.push(set_argument(index, arg, data_writer));
    }

    match &launch.stdout {
        Some(expected) => {
            statements.push("capture_stdout();".to_owned());
            statements.push(enqueue(launch));
            statements.push(expect_stdout(expected));
        }
        None => statements.push(enqueue(launch)),
    }
    statements
}

fn set_argument(index: usize, arg: &Arg, data_writer: &mut DataWriter) -> String {
    match arg {
        Arg::Value(data) => format!("set_value({index}, {});", data_writer.expression(data)),
        Arg::Local(size) => format!("CALL(clSetKernelArg, kernel, {index}, {size}, NULL);"),
        Arg::Memory(name) => {
            let memory = memory_variable(name);
            format!("CALL(clSetKernelArg, kernel, {index}, sizeof(cl_mem), &{memory});")
        }
        Arg::Null => format!("CALL(clSetKernelArg, kernel, {index}, sizeof(cl_mem), NULL);"),
        Arg::Sampler(sampler) => set_sampler(index, sampler),
    }
}

fn set_sampler(index: usize, sampler: &Sampler) -> String {
    let normalized = if sampler.normalized {
        "CL_TRUE"
    } else {
        "CL_FALSE"
    };
    format!(
        "set_sampler({index}, {normalized}, CL_ADDRESS_{}, CL_FILTER_{});",
        sampler.addressing, sampler.filter
    )
}

fn enqueue(launch: &Launch) -> String {
    let dimensions = launch.global.len();
    let global = size_array(Some(&launch.global));
    let local = size_array(launch.local.as_deref());
    let offset = size_array(launch.offset.as_deref());
    let times = launch.repeats + 1;
    format!("launch({dimensions}, {global}, {local}, {offset}, {times});")
}

fn expect_stdout(expected: &ExpectedStdout) -> String {
    let matching = match expected.matching {
        StdoutMatching::Exact => "EXACTLY",
        StdoutMatching::AnyOrder => "LINES_IN_ANY_ORDER",
        StdoutMatching::Interleaved => "BYTES_IN_ANY_ORDER",
    };
    let count = expected.any_of.len();
    let legal_outputs = expected
        .any_of
        .iter()
        .map(|text| format!("OUTPUT({})", string_argument(text)))
        .join(", ");
    format!("expect_stdout({matching}, {count}, (Output[]){{{legal_outputs}}});")
}
