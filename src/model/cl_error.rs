//! The names of OpenCL's error codes.

/// These errors have consecutive codes, from −1 down.
const RUNTIME_ERRORS: [&str; 19] = [
    "CL_DEVICE_NOT_FOUND",
    "CL_DEVICE_NOT_AVAILABLE",
    "CL_COMPILER_NOT_AVAILABLE",
    "CL_MEM_OBJECT_ALLOCATION_FAILURE",
    "CL_OUT_OF_RESOURCES",
    "CL_OUT_OF_HOST_MEMORY",
    "CL_PROFILING_INFO_NOT_AVAILABLE",
    "CL_MEM_COPY_OVERLAP",
    "CL_IMAGE_FORMAT_MISMATCH",
    "CL_IMAGE_FORMAT_NOT_SUPPORTED",
    "CL_BUILD_PROGRAM_FAILURE",
    "CL_MAP_FAILURE",
    "CL_MISALIGNED_SUB_BUFFER_OFFSET",
    "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
    "CL_COMPILE_PROGRAM_FAILURE",
    "CL_LINKER_NOT_AVAILABLE",
    "CL_LINK_PROGRAM_FAILURE",
    "CL_DEVICE_PARTITION_FAILED",
    "CL_KERNEL_ARG_INFO_NOT_AVAILABLE",
];

/// These errors have consecutive codes, from −30 down.
const INVALID_USE_ERRORS: [&str; 43] = [
    "CL_INVALID_VALUE",
    "CL_INVALID_DEVICE_TYPE",
    "CL_INVALID_PLATFORM",
    "CL_INVALID_DEVICE",
    "CL_INVALID_CONTEXT",
    "CL_INVALID_QUEUE_PROPERTIES",
    "CL_INVALID_COMMAND_QUEUE",
    "CL_INVALID_HOST_PTR",
    "CL_INVALID_MEM_OBJECT",
    "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR",
    "CL_INVALID_IMAGE_SIZE",
    "CL_INVALID_SAMPLER",
    "CL_INVALID_BINARY",
    "CL_INVALID_BUILD_OPTIONS",
    "CL_INVALID_PROGRAM",
    "CL_INVALID_PROGRAM_EXECUTABLE",
    "CL_INVALID_KERNEL_NAME",
    "CL_INVALID_KERNEL_DEFINITION",
    "CL_INVALID_KERNEL",
    "CL_INVALID_ARG_INDEX",
    "CL_INVALID_ARG_VALUE",
    "CL_INVALID_ARG_SIZE",
    "CL_INVALID_KERNEL_ARGS",
    "CL_INVALID_WORK_DIMENSION",
    "CL_INVALID_WORK_GROUP_SIZE",
    "CL_INVALID_WORK_ITEM_SIZE",
    "CL_INVALID_GLOBAL_OFFSET",
    "CL_INVALID_EVENT_WAIT_LIST",
    "CL_INVALID_EVENT",
    "CL_INVALID_OPERATION",
    "CL_INVALID_GL_OBJECT",
    "CL_INVALID_BUFFER_SIZE",
    "CL_INVALID_MIP_LEVEL",
    "CL_INVALID_GLOBAL_WORK_SIZE",
    "CL_INVALID_PROPERTY",
    "CL_INVALID_IMAGE_DESCRIPTOR",
    "CL_INVALID_COMPILER_OPTIONS",
    "CL_INVALID_LINKER_OPTIONS",
    "CL_INVALID_DEVICE_PARTITION_COUNT",
    "CL_INVALID_PIPE_SIZE",
    "CL_INVALID_DEVICE_QUEUE",
    "CL_INVALID_SPEC_ID",
    "CL_MAX_SIZE_RESTRICTION_EXCEEDED",
];

/// Returns each error code of the core specification, with its name.
pub fn all() -> impl Iterator<Item = (i32, &'static str)> {
    let runtime = (1..).zip(RUNTIME_ERRORS);
    let invalid_use = (30..).zip(INVALID_USE_ERRORS);
    runtime
        .chain(invalid_use)
        .map(|(magnitude, name)| (-magnitude, name))
}

pub fn names() -> impl Iterator<Item = &'static str> {
    all().map(|(_, name)| name)
}

/// Returns the code of the error with this name, if the core specification has one.
pub fn code(name: &str) -> Option<i32> {
    let (code, _) = all().find(|(_, known_name)| *known_name == name)?;
    Some(code)
}

/// Returns the name of an error code. A vendor's own code is named by its number: `error -9999`.
pub fn name(code: i32) -> String {
    match all().find(|(known_code, _)| *known_code == code) {
        Some((_, name)) => name.to_owned(),
        None => format!("error {code}"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_names_agree_with_the_installed_header() {
        let header = std::fs::read_to_string("/usr/include/CL/cl.h").unwrap();
        for (code, name) in super::all() {
            let definition = ["#define", name, &code.to_string()];
            let is_defined = header
                .lines()
                .any(|line| line.split_whitespace().eq(definition));
            assert!(is_defined, "{name}");
        }
    }
}
