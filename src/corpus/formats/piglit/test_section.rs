//! Turns one `[test]` into a launch, with the steps that create and check its memory.

use std::collections::BTreeMap;

use super::{
    argument::{Argument, Direction},
    description::{Entry, Section},
    values,
};
use crate::{
    corpus::{error::LineError, formats::launch_steps::LaunchSteps},
    model::plan::{Arg, ExpectedValues, Launch, Step},
    opencl_c::source,
};

/// Returns the steps of a test. Its `number` counts from 1, and names a test that has no name.
pub fn steps(test: &Section, config: &Section, number: usize) -> Result<Vec<Step>, LineError> {
    let keys = TestKeys { test, config };
    let mut launch = launch_without_arguments(&keys)?;
    let must_differ = keys.parse_value("expect_test_fail", values::boolean)? == Some(true);
    let test_name = match test.value("name") {
        Some(name) => format!("\"{name}\""),
        None => format!("test {number}"),
    };

    let mut steps = LaunchSteps::default();
    for (index, argument) in arguments_in_order(test)?.into_iter().enumerate() {
        let name = match argument {
            Argument::Plain(plain) => {
                launch.args.push(plain);
                continue;
            }
            Argument::Input(memory) => steps.create_argument(index, memory),
            Argument::Output { memory, expected }
            | Argument::InputAndOutput { memory, expected } => {
                let name = steps.create_argument(index, memory);
                steps.add_check(Step::Check {
                    name: name.clone(),
                    subject: format!("argument {index} in {test_name}"),
                    offset: 0,
                    expected: ExpectedValues {
                        inverted: must_differ,
                        ..expected
                    },
                    map: false,
                });
                name
            }
        };
        launch.args.push(Arg::Memory(name));
    }
    Ok(steps.around(launch))
}

/// The keys of a test, for which those of `[config]` are the defaults.
struct TestKeys<'a> {
    test: &'a Section,
    config: &'a Section,
}

impl TestKeys<'_> {
    fn section_with(&self, key: &str) -> &Section {
        if self.test.entry(key).is_some() {
            self.test
        } else {
            self.config
        }
    }

    fn value(&self, key: &str) -> Option<&str> {
        self.section_with(key).value(key)
    }

    fn parse_value<T>(
        &self,
        key: &str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<Option<T>, LineError> {
        self.section_with(key).parse_value(key, parse)
    }
}

fn launch_without_arguments(keys: &TestKeys) -> Result<Launch, LineError> {
    let dimensions = keys
        .parse_value("dimensions", values::dimensions)?
        .unwrap_or(1);

    let kernel = keys.value("kernel_name").unwrap_or_default();
    if !source::is_identifier(kernel) {
        return Err(keys.test.error(
            "the test has no valid `kernel_name`; name the kernel here or under `[config]`",
        ));
    }

    // `None` stands for `NULL`.
    let sizes_or = |key: &str, default: Option<Vec<usize>>| {
        let sizes = keys.parse_value(key, |text| values::sizes(text, dimensions))?;
        Ok(sizes.unwrap_or(default))
    };
    let ones = vec![1; dimensions];
    let Some(global) = sizes_or("global_size", Some(ones.clone()))? else {
        let message = "`global_size` cannot be NULL; give three numbers, such as `16 0 0`";
        return Err(keys.test.error(message));
    };

    Ok(Launch {
        kernel: kernel.to_owned(),
        global,
        local: sizes_or("local_size", Some(ones))?,
        offset: sizes_or("global_offset", None)?,
        ..Launch::default()
    })
}

/// Reads each `arg_in` and `arg_out`. They may come in any order, but must leave no index out.
fn arguments_in_order(test: &Section) -> Result<Vec<Argument>, LineError> {
    let mut by_index = BTreeMap::new();
    for entry in &test.entries {
        add_argument(&mut by_index, entry).map_err(|message| entry.error(message))?;
    }

    let missing_index = (0..by_index.len()).find(|index| !by_index.contains_key(index));
    if let Some(index) = missing_index {
        return Err(test.error(format!("the test has no argument {index}")));
    }
    Ok(by_index.into_values().collect())
}

/// Does nothing if the entry is no argument.
fn add_argument(by_index: &mut BTreeMap<usize, Argument>, entry: &Entry) -> Result<(), String> {
    let direction = match entry.key.as_str() {
        "arg_in" => Direction::Input,
        "arg_out" => Direction::Output,
        _ => return Ok(()),
    };

    let (index, mut argument) = Argument::parse_with_index(&entry.value, direction)?;
    if let Some(earlier) = by_index.remove(&index) {
        argument = argument.merge(earlier)?;
    }
    by_index.insert(index, argument);
    Ok(())
}
