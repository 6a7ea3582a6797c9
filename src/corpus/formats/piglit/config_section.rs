//! Reads the keys of `[config]` that say how to build the program, and on which devices.

use std::collections::BTreeMap;

use super::{description::Section, values};
use crate::{
    corpus::{
        case_files::CaseFiles,
        error::LineError,
        formats::checked_values::{checked_options, checked_regex},
    },
    model::{
        Bytes, DeviceLimit, Phase,
        plan::{Build, ClVersion, ExpectedError, Requirements, StandardRange},
    },
    opencl_c::source,
};

const OLDEST_LANGUAGE: ClVersion = ClVersion(1, 0);
/// piglit's tester never asks for a newer language than this.
const NEWEST_LANGUAGE: ClVersion = ClVersion(2, 0);

/// Returns the contents of the `program_source_file`, if the section names one.
pub fn read_source_file(
    config: &Section,
    files: &mut CaseFiles,
) -> Result<Option<Vec<u8>>, LineError> {
    if let Some(entry) = config.entry("program_binary_file") {
        return Err(entry.error(
            "a program binary fits one driver only, so it cannot be a case; \
             name its source in `program_source_file`",
        ));
    }
    config.parse_value("program_source_file", |name| {
        let Bytes(contents) = files.read_required(name)?;
        Ok(contents)
    })
}

pub fn requires(config: &Section) -> Result<Requirements, LineError> {
    let mut extensions = Vec::new();
    for key in ["require_platform_extensions", "require_device_extensions"] {
        let names = config.value(key).unwrap_or_default();
        extensions.extend(names.split_whitespace().map(String::from));
    }

    let mut limits = BTreeMap::new();
    if config.parse_value("need_image_support", values::boolean)? == Some(true) {
        limits.insert(DeviceLimit::ImageSupport, 1);
    }

    Ok(Requirements {
        opencl: None,
        extensions,
        limits,
        platform: config.parse_value("platform_regex", checked_regex)?,
        device: config.parse_value("device_regex", checked_regex)?,
    })
}

pub fn build(config: &Section, code: &[u8]) -> Result<Build, LineError> {
    let tidy = source::tidy(code);
    let options = config.parse_value("build_options", checked_options)?;

    let oldest = config.parse_value("clc_version_min", values::version)?;
    let newest = config.parse_value("clc_version_max", values::version)?;
    let languages = StandardRange {
        min: oldest.unwrap_or(OLDEST_LANGUAGE),
        max: newest.unwrap_or(NEWEST_LANGUAGE).min(NEWEST_LANGUAGE),
    };

    Ok(Build {
        source: tidy.code,
        lines_before: tidy.blank_lines_before,
        options: options.unwrap_or_default(),
        standard: Some(languages),
        ..Build::default()
    })
}

/// Reads `expect_build_fail`, which any error of the build satisfies.
pub fn expected_error(
    config: &Section,
    tests: &[Section],
) -> Result<Option<ExpectedError>, LineError> {
    if config.parse_value("expect_build_fail", values::boolean)? != Some(true) {
        return Ok(None);
    }
    if let Some(test) = tests.first() {
        return Err(test.error(
            "a program that must not build cannot have a `[test]`; \
             remove the test or `expect_build_fail`",
        ));
    }
    Ok(Some(ExpectedError {
        phase: Some(Phase::Build),
        ..ExpectedError::default()
    }))
}
