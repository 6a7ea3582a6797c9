//! Runs an application as a child of the worker.
//!
//! It so inherits the worker's variables, its pipes and its fate: the agent sees to its deadline,
//! and ends it with all its descendants, as it does for a kernel.

mod compile;
mod output;

use std::{
    env,
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
    process::{Command, ExitStatus, Stdio},
};

use anyhow::{Context, Result, anyhow};
use output::OutputReaders;

use super::channel::Channel;
use crate::{
    agent::{
        interposer::{self, shared::turn::TURN_FOLDER_VARIABLE},
        protocol::{
            Actor, Event, SCRATCH_VARIABLE,
            application::{ApplicationEnd, ApplicationRequest, OutputMatches},
        },
        system::os,
    },
    model::plan::Program,
};

pub fn run(channel: &Channel, request: &ApplicationRequest) {
    channel.send(&Event::ActorChanged(Actor::Clmatrix));
    let end = match start_and_wait(channel, request) {
        Ok(end) => end,
        Err(error) => ApplicationEnd::NotStarted(format!("{error:#}")),
    };
    channel.send(&Event::ApplicationEnded(end));
}

fn start_and_wait(channel: &Channel, request: &ApplicationRequest) -> Result<ApplicationEnd> {
    let scratch = PathBuf::from(env::var_os(SCRATCH_VARIABLE).unwrap_or_default());
    let mut command = command_for(channel, request, &scratch)?;
    preload(&mut command, &request.libraries_to_preload)?;
    let has_interposer = install_interposer(channel, request, &mut command, &scratch);
    if let Some(folder) = &request.turn_folder {
        if has_interposer {
            command.env(TURN_FOLDER_VARIABLE, folder);
        } else {
            channel.wait_for_turn(folder);
        }
    }

    // The worker's own stdin carries the agent's requests.
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command
        .spawn()
        .map_err(|error| explain_failed_start(&command, &error))?;
    channel.send(&Event::ApplicationStarted { pid: child.id() });

    let readers = OutputReaders::start(&mut child, &request.application)?;
    let status = child.wait()?;
    channel.send(&Event::ActorChanged(Actor::Clmatrix));
    Ok(end_of(status, readers.finish()))
}

/// Returns whether the application will run with the interposer.
fn install_interposer(
    channel: &Channel,
    request: &ApplicationRequest,
    command: &mut Command,
    scratch: &Path,
) -> bool {
    let Some(setup) = &request.interposer else {
        return false;
    };
    match interposer::install(setup, command, scratch) {
        Ok(()) => true,
        Err(reason) => {
            channel.send(&Event::InterposerUnavailable(reason.to_string()));
            false
        }
    }
}

fn command_for(channel: &Channel, request: &ApplicationRequest, scratch: &Path) -> Result<Command> {
    match &request.application.program {
        Program::Command(command_line) => {
            let (program, arguments) = command_line
                .words
                .split_first()
                .context("the command is empty")?;
            let mut command = Command::new(program);
            command
                .args(arguments)
                .current_dir(command_line.folder.join("."));
            Ok(command)
        }
        Program::C => {
            let executable = compile::compile(channel, request, scratch)?;
            let working_folder = scratch.join("work");
            fs::create_dir(&working_folder)?;
            let mut command = Command::new(executable);
            command.current_dir(working_folder);
            Ok(command)
        }
    }
}

/// The program was there when its revision was made, so a missing file is its interpreter.
fn explain_failed_start(command: &Command, error: &io::Error) -> anyhow::Error {
    let program = command.get_program().display();
    if error.kind() == io::ErrorKind::NotFound {
        anyhow!(
            "cannot start {program}; if it is a script, check its `#!` line, which must not end in CRLF"
        )
    } else {
        anyhow!("cannot start {program}: {error}")
    }
}

/// What the user preloads stays first, as a sanitiser's library has to.
fn preload(command: &mut Command, libraries: &[PathBuf]) -> Result<()> {
    const VARIABLE: &str = "LD_PRELOAD";

    if libraries.is_empty() {
        return Ok(());
    }
    let mut value = OsString::new();
    if let Some(inherited) = env::var_os(VARIABLE) {
        value.push(inherited);
        value.push(":");
    }
    value.push(env::join_paths(libraries)?);
    command.env(VARIABLE, value);
    Ok(())
}

fn end_of(status: ExitStatus, output: OutputMatches) -> ApplicationEnd {
    // Windows has no signals. There, an exception ends a process with a code far below zero.
    match status.code() {
        Some(status @ -255..) => ApplicationEnd::Exited { status, output },
        _ => ApplicationEnd::Signalled {
            cause: os::cause_of_death(status),
            was_killed_from_outside: os::was_killed(status),
        },
    }
}
