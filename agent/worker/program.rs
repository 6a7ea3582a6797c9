//! Makes a Plan's program: from source, by linking or from SPIR-V, and again from its binary.

use std::{
    ffi::{CString, c_char, c_void},
    path::Path,
    ptr::{null, null_mut},
};

use bstr::ByteSlice;
use opencl_sys::*;

use super::{
    api::{ClError, Program},
    execute::Execution,
    header_copies::AwayFromOriginals,
};
use crate::{
    agent::protocol::{Event, stop::Stop},
    model::{Phase, limits, plan::Via},
};

type Handle = *mut c_void;

impl Execution<'_> {
    /// Leaves the program to launch as the last of `programs`.
    pub fn build(&mut self, options: &str, include_folder: Option<&Path>) -> Result<(), Stop> {
        let build = &self.plan.build;
        let with_includes = c_string(&build.options_for_driver(options, include_folder))?;
        let away = include_folder.map(AwayFromOriginals::go).transpose();
        let _away = away.map_err(|error| Stop::NoIncludeFolder(error.to_string()))?;
        self.enter(Phase::Build);
        let program = match build.via {
            Via::Source => {
                let program = self.load_source(&build.numbered_source())?;
                self.build_program(program, &with_includes)?
            }
            Via::Spirv => {
                let (module, size) = (build.source.as_ptr().cast(), build.source.len());
                let program = create!(clCreateProgramWithIL(self.context(), module, size))?;
                self.programs.push(Program(program));
                self.build_program(program, &with_includes)?
            }
            Via::Link => self.compile_and_link(&with_includes)?,
        };
        if build.reload {
            self.enter(Phase::Reload);
            self.reload(program, &with_includes)?;
        }
        Ok(())
    }

    fn load_source(&mut self, source: &[u8]) -> Result<Handle, ClError> {
        // A length of zero means "up to the NUL", and some drivers read that far whatever the length.
        let terminated = [source, b"\0"].concat();
        let (text, length) = ([terminated.as_ptr().cast::<c_char>()], [source.len()]);
        let program = create!(clCreateProgramWithSource(
            self.context(),
            1,
            text.as_ptr().cast_mut(),
            length.as_ptr()
        ))?;
        self.programs.push(Program(program));
        Ok(program)
    }

    fn build_program(&mut self, program: Handle, options: &CString) -> Result<Handle, ClError> {
        let device = &raw const self.device;
        let built = call!(clBuildProgram(
            program,
            1,
            device,
            options.as_ptr(),
            None,
            null_mut()
        ));
        self.keep_log(program);
        built.map(|()| program)
    }

    fn compile_and_link(&mut self, options: &CString) -> Result<Handle, Stop> {
        let build = &self.plan.build;
        let mut headers = Vec::new();
        for (name, header) in &build.headers {
            headers.push((c_string(name)?, self.load_source(header)?));
        }
        let mut objects = vec![self.compile(&build.numbered_source(), options, &headers)?];
        for unit in build.units.iter().chain(&build.library) {
            objects.push(self.compile(unit, options, &headers)?);
        }

        self.enter(Phase::Link);
        if !build.library.is_empty() {
            let members = objects.split_off(1 + build.units.len());
            objects.push(self.link(&members, "-create-library")?);
        }
        self.link(&objects, &build.link_options)
    }

    fn compile(
        &mut self,
        source: &[u8],
        options: &CString,
        headers: &[(CString, Handle)],
    ) -> Result<Handle, ClError> {
        let program = self.load_source(source)?;
        let (names, programs): (Vec<_>, Vec<_>) = headers
            .iter()
            .map(|(name, program)| (name.as_ptr(), *program))
            .unzip();
        let (programs, names) = match headers {
            [] => (null(), null()),
            _ => (programs.as_ptr(), names.as_ptr()),
        };
        let (device, options, count) = (&raw const self.device, options.as_ptr(), headers.len());
        let compiled = call!(clCompileProgram(
            program,
            1,
            device,
            options,
            count as u32,
            programs,
            names.cast_mut(),
            None,
            null_mut()
        ));
        self.keep_log(program);
        compiled.map(|()| program)
    }

    fn link(&mut self, objects: &[Handle], options: &str) -> Result<Handle, Stop> {
        let (options, mut code) = (c_string(options)?, 0);
        let program = raw!(clLinkProgram(
            self.context(),
            1,
            &raw const self.device,
            options.as_ptr(),
            objects.len() as u32,
            objects.as_ptr(),
            None,
            null_mut(),
            &raw mut code
        ))?;
        // A failed link may come with a program, which has the log, or without.
        if !program.is_null() {
            self.programs.push(Program(program));
            self.keep_log(program);
        }
        match code {
            0 if program.is_null() => Err(Stop::NoProgram),
            0 => Ok(program),
            code => Err(ClError {
                call: "clLinkProgram",
                code,
            }
            .into()),
        }
    }

    fn reload(&mut self, program: Handle, options: &CString) -> Result<(), Stop> {
        let size = query!(usize, clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES))?;
        if size == 0 {
            return Err(Stop::NoBinary);
        }
        if size > limits::BUFFER {
            return Err(Stop::BinaryTooLarge(size));
        }
        let mut binary = vec![0_u8; size];
        let mut binaries = [binary.as_mut_ptr()];
        let (room, place) = (size_of_val(&binaries), binaries.as_mut_ptr().cast());
        call!(clGetProgramInfo(
            program,
            CL_PROGRAM_BINARIES,
            room,
            place,
            null_mut()
        ))?;

        self.open_context()?;
        let (device, binaries) = (&raw const self.device, [binary.as_ptr()]);
        let loaded = create!(clCreateProgramWithBinary(
            self.context(),
            1,
            device,
            &raw const size,
            binaries.as_ptr().cast_mut(),
            null_mut()
        ))?;
        self.programs.push(Program(loaded));
        self.build_program(loaded, options)?;
        Ok(())
    }

    /// A driver that has no log to give is judged all the same.
    fn keep_log(&mut self, program: Handle) {
        let log = query_bytes!(clGetProgramBuildInfo(
            program,
            self.device,
            CL_PROGRAM_BUILD_LOG
        ));
        let log = log.unwrap_or_default();
        let log = log.trim_end_with(|c| c == '\0' || c.is_whitespace());
        if !log.is_empty() {
            self.log.extend(log);
            self.log.push(b'\n');
            self.channel.send(&Event::Logged(limits::clip(&self.log)));
        }
    }
}

pub fn c_string(text: &str) -> Result<CString, Stop> {
    CString::new(text).map_err(|_| Stop::Nul(text.to_owned()))
}
