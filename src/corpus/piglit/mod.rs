//! The test files of piglit's `cl-program-tester`. `docs/piglit.md` says where the verdicts differ.

mod argument;
mod description;

use std::collections::BTreeMap;

use argument::Argument;
use bstr::ByteSlice;
use description::{Description, Section};

use super::{case_files::CaseFiles, error::Problem, headers, native, parse::Parsed};
use crate::{
    model::{
        CaseInfo, Limit, Phase, Plan,
        plan::{Arg, Build, ClVersion, ExpectedError, Launch, Requires, StandardRange, Step},
    },
    opencl_c::source,
};

const OPEN: &str = "/*!";
const CLOSE: &str = "!*/";
/// The newest language that piglit's tester asks for.
const CEILING: ClVersion = ClVersion(2, 0);

/// Where the description's comment starts. Doxygen's comments start alike, but have no `[config]`.
fn opening(text: &[u8]) -> Option<usize> {
    text.find_iter(OPEN).find(|start| {
        let comment = text[*start..].split_str("*/").next().unwrap_or_default();
        comment.to_ascii_lowercase().contains_str("[config]")
    })
}

fn is_description(file: &str) -> bool {
    file.to_ascii_lowercase().ends_with(".program_test")
}

pub fn claims(file: &str, text: &[u8]) -> bool {
    is_description(file) || opening(text).is_some() && !text.contains_str(native::OPEN)
}

pub fn parse(file: &str, text: &[u8], beside: &mut CaseFiles) -> Result<Parsed, Problem> {
    let text = source::plain(text);
    let (description, code) = match opening(&text).filter(|_| !is_description(file)) {
        None => (Description::read(&text, 1)?, None),
        Some(start) => {
            let line = 1 + source::line_ends(&text[..start]);
            let (inside, after) = text[start + OPEN.len()..]
                .split_once_str(CLOSE)
                .ok_or_else(|| {
                    Problem::new(line, format!("the description has no closing `{CLOSE}`"))
                })?;
            let blank = vec![b'\n'; source::line_ends(inside)];
            (
                Description::read(inside, line)?,
                Some([&text[..start], &blank, after].concat()),
            )
        }
    };
    let Description {
        config,
        tests,
        embedded,
    } = description;
    if let Some(entry) = config.entry("program_binary_file") {
        return Err(entry.problem("a program binary fits one driver only, so it cannot be a case"));
    }
    let named = config
        .read("program_source_file", |name| beside.file(name))?
        .map(|file| file.0);
    let code = code.or(named).or(embedded);
    let code = code
        .ok_or_else(|| config.problem("there is no `program_source_file` or `[program source]`"))?;
    let (code, lines_before) = source::tidy(&code);

    let mut plan = Plan {
        requires: requires(&config)?,
        build: Build {
            source: code,
            lines_before,
            options: config
                .read("build_options", without_nul)?
                .unwrap_or_default(),
            standard: Some(StandardRange {
                min: config
                    .read("clc_version_min", version)?
                    .unwrap_or(ClVersion(1, 0)),
                max: config
                    .read("clc_version_max", version)?
                    .unwrap_or(CEILING)
                    .min(CEILING),
            }),
            ..Build::default()
        },
        ..Plan::default()
    };
    if config.read("expect_build_fail", flag)? == Some(true) {
        if let Some(test) = tests.first() {
            return Err(test.problem("a program that must not build cannot have a `[test]`"));
        }
        plan.refusal = Some(ExpectedError {
            phase: Some(Phase::Build),
            ..ExpectedError::default()
        });
    }
    for (number, test) in (1..).zip(&tests) {
        plan.steps.extend(steps(test, &config, number)?);
    }
    headers::gather_includes(&mut plan, false, beside)?;
    let title = config
        .entry("name")
        .map(|name| name.value.clone())
        .unwrap_or_default();
    let info = CaseInfo {
        title,
        tags: vec!["piglit".into()],
        ..CaseInfo::default()
    };
    Ok(Parsed {
        info,
        plan,
        workarounds: Vec::new(),
    })
}

fn without_nul(text: &str) -> Result<String, String> {
    if text.contains('\0') {
        Err("options cannot hold a NUL".into())
    } else {
        Ok(text.into())
    }
}

fn flag(text: &str) -> Result<bool, String> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err(format!("`{text}` is neither true nor false")),
    }
}

/// `12` is 1.2.
fn version(text: &str) -> Result<ClVersion, String> {
    let number: u8 = text
        .parse()
        .map_err(|_| format!("`{text}` is not a version such as 12"))?;
    Ok(ClVersion(number / 10, number % 10))
}

fn requires(config: &Section) -> Result<Requires, Problem> {
    let pattern = |text: &str| {
        regex::Regex::new(text)
            .map(|_| text.into())
            .map_err(|error| error.to_string())
    };
    let lists =
        ["require_platform_extensions", "require_device_extensions"].map(|key| config.entry(key));
    let images = config
        .read("need_image_support", flag)?
        .filter(|needed| *needed);
    Ok(Requires {
        opencl: None,
        extensions: lists
            .iter()
            .flatten()
            .flat_map(|it| it.value.split_whitespace())
            .map(String::from)
            .collect(),
        limits: images
            .map(|_| (Limit::ImageSupport, 1))
            .into_iter()
            .collect(),
        platform: config.read("platform_regex", pattern)?,
        device: config.read("device_regex", pattern)?,
    })
}

fn steps(test: &Section, config: &Section, number: usize) -> Result<Vec<Step>, Problem> {
    let holder = |key| {
        if test.entry(key).is_some() {
            test
        } else {
            config
        }
    };
    let dimensions = holder("dimensions").read("dimensions", |text| match text {
        "1" | "2" | "3" => Ok(text.parse().expect("a digit")),
        _ => Err("`dimensions` is 1, 2 or 3".into()),
    })?;
    let dimensions = dimensions.unwrap_or(1);
    let sizes = |key, default| {
        let read = holder(key).read(key, |text| argument::sizes(text, dimensions))?;
        Ok(read.unwrap_or(default))
    };
    let ones = Some(vec![1; dimensions]);
    let kernel = holder("kernel_name")
        .entry("kernel_name")
        .map(|entry| entry.value.clone());
    let kernel = kernel.filter(|name| source::is_identifier(name));
    let mut launch = Launch {
        kernel: kernel.ok_or_else(|| test.problem("the test has no valid `kernel_name`"))?,
        global: sizes("global_size", ones.clone())?
            .ok_or_else(|| test.problem("`global_size` cannot be NULL"))?,
        local: sizes("local_size", ones)?,
        offset: sizes("global_offset", None)?,
        ..Launch::default()
    };

    let inverted = holder("expect_test_fail")
        .read("expect_test_fail", flag)?
        .unwrap_or(false);
    let mut arguments: BTreeMap<usize, Argument> = BTreeMap::new();
    for entry in test
        .entries
        .iter()
        .filter(|entry| entry.key.starts_with("arg_"))
    {
        let added =
            Argument::read(&entry.value, entry.key == "arg_out").and_then(|(index, new)| {
                let merged = arguments
                    .remove(&index)
                    .into_iter()
                    .try_fold(new, Argument::merge)?;
                Ok(arguments.insert(index, merged))
            });
        added.map_err(|why| entry.problem(why))?;
    }
    let name = test.entry("name").map_or(format!("test {number}"), |name| {
        format!("\"{}\"", name.value)
    });
    let (mut creates, mut checks) = (Vec::new(), Vec::new());
    for (position, (index, argument)) in arguments.into_iter().enumerate() {
        if index != position {
            return Err(test.problem(format!("the test has no argument {position}")));
        }
        launch.args.push(match argument {
            Argument::Plain(arg) => arg,
            Argument::Memory {
                memory, expected, ..
            } => {
                let (subject, name) =
                    (format!("argument {index} in {name}"), format!("arg{index}"));
                creates.push(Step::Create {
                    name: name.clone(),
                    memory,
                });
                checks.extend(expected.map(|mut expected| {
                    expected.inverted = inverted;
                    Step::Check {
                        name: name.clone(),
                        subject,
                        offset: 0,
                        expected,
                        map: false,
                    }
                }));
                Arg::Memory(name)
            }
        });
    }
    Ok(creates
        .into_iter()
        .chain([Step::Launch(launch)])
        .chain(checks)
        .collect())
}

#[cfg(test)]
mod tests;
