//! The request to run an application, and what the worker reports of it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::model::plan::{Application, Build};

/// The reason starts with this where the machine lacks a C compiler, or OpenCL's headers or loader.
pub const NO_C_TOOLS: &str = "a C program needs";

#[derive(Serialize, Deserialize)]
pub struct ApplicationRequest {
    pub application: Application,
    /// For a C program, this holds the source.
    pub build: Build,
    /// This folder holds the copies of a C program's headers.
    pub include_folder: Option<PathBuf>,
    /// This is `None` if the user wants nothing between the application and the driver.
    pub interposer: Option<InterposerSetup>,
    pub libraries_to_preload: Vec<PathBuf>,
    /// If this is set, the application has to ask in this folder for its turn on the GPU.
    pub turn_folder: Option<PathBuf>,
}

/// What the interposer has to know to show an application one device.
#[derive(Serialize, Deserialize)]
pub struct InterposerSetup {
    pub driver_library: PathBuf,
    pub platform_index: usize,
    pub device_index: usize,
    pub device_name: String,
    /// This folder says what the interposer is to do besides watching.
    pub task_folder: Option<PathBuf>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum ApplicationEnd {
    /// The application never ran. The text says why, and what to do.
    NotStarted(String),
    Exited {
        status: i32,
        output: OutputMatches,
    },
    Signalled {
        /// This is the signal's name, such as `SIGSEGV`.
        cause: String,
        was_killed_from_outside: bool,
    },
}

/// How an application's output compares with the patterns of its case.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct OutputMatches {
    pub has_required_line: bool,
    pub first_forbidden_line: Option<String>,
}
