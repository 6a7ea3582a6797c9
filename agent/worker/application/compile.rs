//! Compiles a case that is a C program.

use std::{
    env::{self, consts::EXE_SUFFIX},
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, bail};

use crate::{
    agent::{
        protocol::{
            Event,
            application::{ApplicationRequest, NO_C_TOOLS},
        },
        worker::channel::Channel,
    },
    model::limits,
};

const LIBRARIES: &[&str] = if cfg!(target_os = "macos") {
    &["-framework", "OpenCL"]
} else {
    &["-lOpenCL", "-lm", "-pthread"]
};

/// Returns the executable, which is in the scratch folder.
pub fn compile(channel: &Channel, request: &ApplicationRequest, scratch: &Path) -> Result<PathBuf> {
    let executable = scratch.join(format!("program{EXE_SUFFIX}"));
    fs::write(
        scratch.join("program.c"),
        request.build.source_with_header_lines(),
    )?;

    // As for `make`, the variable may hold several words, such as `ccache gcc`.
    let compiler = env::var("CC").ok().filter(|words| !words.trim().is_empty());
    let compiler = compiler.unwrap_or("cc".to_owned());
    let mut words = compiler.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or_default());
    command
        .args(words)
        .args(["-std=gnu11", "program.c", "-o"])
        .arg(&executable);
    if let Some(folder) = &request.include_folder {
        command.arg("-I").arg(folder);
    }
    command
        .args(LIBRARIES)
        .current_dir(scratch)
        .stdin(Stdio::null());

    let output = command.output().with_context(|| {
        format!("{NO_C_TOOLS} a compiler; install one, or name it in CC. Cannot start `{compiler}`")
    })?;
    if !output.status.success() {
        let log = limits::clip_log(&output.stderr);
        let reason = explain_failure(&log);
        channel.send(&Event::BuildLog(log));
        bail!(reason);
    }
    Ok(executable)
}

fn explain_failure(log: &str) -> String {
    let is_error = |line: &&str| {
        line.contains("error:") || line.contains("undefined reference") || line.contains("-lOpenCL")
    };
    let first_error = log.lines().find(is_error).unwrap_or("see its build log");

    let lacks_opencl = first_error.contains("CL/") || first_error.contains("-lOpenCL");
    if lacks_opencl {
        format!(
            "{NO_C_TOOLS} OpenCL's headers and loader; on Debian, `apt install ocl-icd-opencl-dev`"
        )
    } else {
        format!("the program does not compile: {first_error}")
    }
}
