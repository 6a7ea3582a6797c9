//! Builds a Plan's program from source, by linking or from SPIR-V, and again from its binary.

use std::{
    ffi::{CStr, CString, c_char},
    path::Path,
    ptr::{null, null_mut},
};

use bstr::ByteSlice;
use itertools::Itertools;
use opencl_sys::*;

use super::{
    api::{ClError, Program, c_string},
    contexts::Contexts,
    header_copies::EmptyWorkingFolder,
    progress::Progress,
};
use crate::{
    agent::protocol::{Event, stop::Stop},
    model::{
        Phase, limits,
        plan::{Build, BuildMethod},
    },
};

/// All program objects of an attempt, oldest first, with their build logs.
#[derive(Default)]
pub struct Programs {
    programs: Vec<Program>,
    log: Vec<u8>,
    /// The logs of the latest build hold these of the texts that the case looks for.
    pub found_log_texts: Vec<String>,
}

impl Programs {
    /// Returns the program that the last build ended with, whose kernels are to be launched.
    pub fn current(&self) -> cl_program {
        let newest = self.programs.last();
        newest.expect("a build leaves a program").handle()
    }

    fn add(&mut self, program: cl_program) {
        self.programs.push(Program::own(program));
    }
}

/// Makes one build, and adds each program object that it creates to `programs`.
pub struct Builder<'a> {
    pub build: &'a Build,
    pub progress: &'a Progress<'a>,
    pub contexts: &'a mut Contexts,
    pub programs: &'a mut Programs,
}

/// A header that is handed to `clCompileProgram` as a program object.
struct Header {
    name: CString,
    program: cl_program,
}

impl Builder<'_> {
    pub fn build(&mut self, options: &str, include_folder: Option<&Path>) -> Result<(), Stop> {
        let options = c_string(&self.build.options_for_driver(options, include_folder))?;
        let _working_folder = match include_folder {
            Some(folder) => Some(enter_empty_folder(folder)?),
            None => None,
        };

        self.programs.found_log_texts.clear();
        self.progress.enter(Phase::Build);
        match self.build.via {
            BuildMethod::Source => {
                let program = self.create_from_source(&self.build.source_with_header_lines())?;
                self.build_program(program, &options)?;
            }
            BuildMethod::Spirv => {
                let program = self.create_from_spirv(&self.build.source)?;
                self.build_program(program, &options)?;
            }
            BuildMethod::Link => self.compile_and_link(&options)?,
        }

        if self.build.reload {
            self.progress.enter(Phase::Reload);
            self.reload_from_binary(&options)?;
        }
        Ok(())
    }

    fn create_from_source(&mut self, source: &[u8]) -> Result<cl_program, ClError> {
        // A length of zero means "up to the NUL", and some drivers read that far whatever the
        // length is.
        let terminated_source = [source, b"\0"].concat();
        let texts = [terminated_source.as_ptr().cast::<c_char>()];
        let lengths = [source.len()];

        let program = create!(clCreateProgramWithSource(
            self.contexts.current(),
            1,
            texts.as_ptr().cast_mut(),
            lengths.as_ptr()
        ))?;
        self.programs.add(program);
        Ok(program)
    }

    fn create_from_spirv(&mut self, module: &[u8]) -> Result<cl_program, ClError> {
        let program = create!(clCreateProgramWithIL(
            self.contexts.current(),
            module.as_ptr().cast(),
            module.len()
        ))?;
        self.programs.add(program);
        Ok(program)
    }

    fn create_from_binary(&mut self, binary: &[u8]) -> Result<cl_program, ClError> {
        let devices = [self.contexts.device()];
        let sizes = [binary.len()];
        let binaries = [binary.as_ptr()];

        let program = create!(clCreateProgramWithBinary(
            self.contexts.current(),
            1,
            devices.as_ptr(),
            sizes.as_ptr(),
            binaries.as_ptr().cast_mut(),
            null_mut()
        ))?;
        self.programs.add(program);
        Ok(program)
    }

    fn build_program(&mut self, program: cl_program, options: &CStr) -> Result<(), ClError> {
        let devices = [self.contexts.device()];
        let result = call!(clBuildProgram(
            program,
            1,
            devices.as_ptr(),
            options.as_ptr(),
            None,
            null_mut()
        ));
        self.report_log(program);
        result
    }

    fn compile_and_link(&mut self, options: &CStr) -> Result<(), Stop> {
        let build = self.build;
        let mut headers = Vec::new();
        for (name, source) in &build.headers {
            headers.push(Header {
                name: c_string(name)?,
                program: self.create_from_source(source)?,
            });
        }

        let mut objects =
            vec![self.compile(&build.source_with_header_lines(), options, &headers)?];
        for unit in &build.units {
            objects.push(self.compile(unit, options, &headers)?);
        }
        let mut library_objects = Vec::new();
        for unit in &build.library {
            library_objects.push(self.compile(unit, options, &headers)?);
        }

        self.progress.enter(Phase::Link);
        if !library_objects.is_empty() {
            objects.push(self.link(&library_objects, "-create-library")?);
        }
        self.link(&objects, &build.link_options)?;
        Ok(())
    }

    fn compile(
        &mut self,
        source: &[u8],
        options: &CStr,
        headers: &[Header],
    ) -> Result<cl_program, ClError> {
        let program = self.create_from_source(source)?;
        let devices = [self.contexts.device()];
        let header_programs = headers.iter().map(|header| header.program).collect_vec();
        let header_names = headers
            .iter()
            .map(|header| header.name.as_ptr())
            .collect_vec();

        let result = call!(clCompileProgram(
            program,
            1,
            devices.as_ptr(),
            options.as_ptr(),
            headers.len() as cl_uint,
            null_if_empty(&header_programs),
            null_if_empty(&header_names).cast_mut(),
            None,
            null_mut()
        ));
        self.report_log(program);
        result?;
        Ok(program)
    }

    fn link(&mut self, objects: &[cl_program], options: &str) -> Result<cl_program, Stop> {
        let options = c_string(options)?;
        let devices = [self.contexts.device()];
        let mut code = CL_SUCCESS;
        let program = call_raw!(clLinkProgram(
            self.contexts.current(),
            1,
            devices.as_ptr(),
            options.as_ptr(),
            objects.len() as cl_uint,
            objects.as_ptr(),
            None,
            null_mut(),
            &raw mut code
        ))?;

        // A failed link may still return a program, which then holds the log.
        if !program.is_null() {
            self.programs.add(program);
            self.report_log(program);
        }
        ClError::check("clLinkProgram", code)?;
        if program.is_null() {
            return Err(Stop::NoProgram);
        }
        Ok(program)
    }

    /// Builds the current program again from its binary, in a new context.
    fn reload_from_binary(&mut self, options: &CStr) -> Result<(), Stop> {
        let binary = binary_of(self.programs.current())?;
        self.contexts.create()?;
        let program = self.create_from_binary(&binary)?;
        self.build_program(program, options)?;
        Ok(())
    }

    /// Adds the program's build log to the earlier ones, and sends them all to the agent. A driver
    /// that gives no log is judged all the same.
    fn report_log(&mut self, program: cl_program) {
        let device = self.contexts.device();
        let log = query_bytes!(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG));
        let log = log.unwrap_or_default();
        // The agent gets only the ends of a long log, so the whole one is searched here.
        let found_texts = self.build.expected_log.texts_in(&log);
        self.programs.found_log_texts.extend(found_texts);

        let log = log.trim_end_with(|character| character == '\0' || character.is_whitespace());
        if log.is_empty() {
            return;
        }

        let all_logs = &mut self.programs.log;
        all_logs.extend(log);
        all_logs.push(b'\n');
        let event = Event::BuildLog(limits::clip_log(all_logs));
        self.progress.channel.send(&event);
    }
}

fn enter_empty_folder(include_folder: &Path) -> Result<EmptyWorkingFolder, Stop> {
    EmptyWorkingFolder::enter(include_folder)
        .map_err(|error| Stop::NoIncludeFolder(error.to_string()))
}

fn binary_of(program: cl_program) -> Result<Vec<u8>, Stop> {
    let size = query!(usize, clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES))?;
    if size == 0 {
        return Err(Stop::NoBinary);
    }
    if size > limits::BUFFER {
        return Err(Stop::BinaryTooLarge(size));
    }

    // The call takes one buffer for each of the program's devices.
    let mut binary = vec![0_u8; size];
    let mut buffers = [binary.as_mut_ptr()];
    call!(clGetProgramInfo(
        program,
        CL_PROGRAM_BINARIES,
        size_of_val(&buffers),
        buffers.as_mut_ptr().cast(),
        null_mut()
    ))?;
    Ok(binary)
}

/// OpenCL demands a null pointer for an empty list.
fn null_if_empty<T>(list: &[T]) -> *const T {
    if list.is_empty() {
        null()
    } else {
        list.as_ptr()
    }
}
