//! Puts together all that one launch is given.

use super::{
    call::Call,
    memory::Transfer,
    tracker::{Capturable, Kernel, SetArgument, Tracker},
};
use crate::{
    dispatch::{Functions, Word, slot},
    shared::{
        messages::{Argument, LaunchCall, LaunchStart},
        wire::Blob,
    },
};

const CL_KERNEL_ARG_ADDRESS_QUALIFIER: Word = 0x1196;
const CL_KERNEL_ARG_ACCESS_QUALIFIER: Word = 0x1197;
const CL_KERNEL_ARG_TYPE_NAME: Word = 0x1198;
const CL_KERNEL_ARG_TYPE_QUALIFIER: Word = 0x1199;
const CL_KERNEL_ARG_TYPE_CONST: u64 = 1;

pub struct Launch<'a> {
    pub call: LaunchCall,
    functions: &'a Functions,
    queue: Word,
    kernel_handle: Word,
    /// There is one handle for each of the call's memory objects.
    memory_handles: Vec<Word>,
}

impl<'a> Launch<'a> {
    pub fn describe(
        tracker: &Tracker,
        call: &Call<'a>,
        kernel: &Kernel,
        number: u64,
    ) -> Capturable<Self> {
        let mut launch = Self {
            call: LaunchCall {
                number,
                build: kernel.build.clone()?,
                kernel: kernel.name.clone(),
                global: vec![1],
                local: Some(vec![1]),
                offset: None,
                arguments: Vec::new(),
                memory: Vec::new(),
                declarations: None,
            },
            functions: &call.driver.functions,
            queue: call.arguments[0],
            kernel_handle: call.arguments[1],
            memory_handles: Vec::new(),
        };
        if call.slot == slot::ENQUEUE_ND_RANGE_KERNEL {
            launch.read_range(call)?;
        }
        for argument in &kernel.arguments {
            let argument = match argument.clone()? {
                SetArgument::Value(bytes) => Argument::Value(bytes),
                SetArgument::SizeOnly(size) => Argument::SizeOnly(size),
                SetArgument::Sampler(settings) => Argument::Sampler(settings),
                SetArgument::Memory { handle, serial } => {
                    Argument::Memory(launch.add_memory(tracker, handle, serial)?)
                }
            };
            launch.call.arguments.push(argument);
        }
        Ok(launch)
    }

    fn read_range(&mut self, call: &Call) -> Capturable<()> {
        let dimensions = call.count(2);
        if !(1..=3).contains(&dimensions) {
            return Err(format!("its range has {dimensions} dimensions"));
        }
        let sizes = |index: usize| {
            // SAFETY: The function takes a size for each dimension there, or null.
            let sizes: &[usize] = unsafe { call.list(index, dimensions) };
            (!sizes.is_empty()).then(|| sizes.to_vec())
        };
        self.call.offset = sizes(3).filter(|offset| offset.iter().any(|&start| start != 0));
        self.call.local = sizes(5);
        self.call.global = sizes(4)
            .filter(|global| !global.contains(&0))
            .ok_or("its range is empty")?;
        Ok(())
    }

    /// Returns the object's index.
    fn add_memory(&mut self, tracker: &Tracker, handle: Word, serial: u64) -> Capturable<usize> {
        let memory = tracker
            .memory
            .get(handle)
            .filter(|memory| memory.serial == serial)
            .ok_or("the application has released the memory of an argument")?;
        if let Some(index) = self.memory_handles.iter().position(|&own| own == handle) {
            return Ok(index);
        }
        self.call.memory.push(memory.object?);
        self.memory_handles.push(handle);
        Ok(self.memory_handles.len() - 1)
    }

    pub fn check_sizes(&self, limit_in_mib: usize) -> Capturable<()> {
        let mut sizes = self.call.memory.iter().map(|object| object.size);
        if sizes.any(|size| size > limit_in_mib << 20) {
            return Err(format!(
                "a buffer or an image is larger than {limit_in_mib} MiB"
            ));
        }
        Ok(())
    }

    /// Returns all that the agent needs before the launch. The queue must be idle.
    pub fn start(&self) -> Capturable<LaunchStart> {
        let mut call = self.call.clone();
        call.declarations = (0..call.arguments.len())
            .map(|index| self.declaration(index))
            .collect();
        let contents = self
            .read_memory()
            .map_err(|status| format!("its memory cannot be read (error {status})"))?;
        Ok(LaunchStart { call, contents })
    }

    pub fn read_memory(&self) -> Result<Vec<Blob>, i32> {
        (0..self.memory_handles.len())
            .map(|index| self.transfer(index).read())
            .collect()
    }

    pub fn transfer(&self, memory_index: usize) -> Transfer<'_> {
        Transfer {
            functions: self.functions,
            queue: self.queue,
            handle: self.memory_handles[memory_index],
            object: &self.call.memory[memory_index],
        }
    }

    /// A driver has to tell this only of a program that was built with `-cl-kernel-arg-info`.
    fn declaration(&self, index: usize) -> Option<String> {
        const SLOT: usize = slot::GET_KERNEL_ARG_INFO;
        let functions = self.functions;
        if functions.0[SLOT] == 0 {
            return None;
        }
        let question = |name: Word| [self.kernel_handle, index, name];

        // SAFETY: The application holds the kernel, and it has this parameter.
        unsafe {
            let space = match functions.query(SLOT, &question(CL_KERNEL_ARG_ADDRESS_QUALIFIER))? {
                0x119B_u32 => "global",
                0x119C => "local",
                0x119D => "constant",
                _ => "",
            };
            let access = match functions.query(SLOT, &question(CL_KERNEL_ARG_ACCESS_QUALIFIER))? {
                0x11A0_u32 => "read_only",
                0x11A1 => "write_only",
                0x11A2 => "read_write",
                _ => "",
            };
            let qualifiers: u64 = functions.query(SLOT, &question(CL_KERNEL_ARG_TYPE_QUALIFIER))?;
            let constness = match qualifiers & CL_KERNEL_ARG_TYPE_CONST {
                0 => "",
                _ => "const",
            };
            let type_name = functions.query_text(SLOT, &question(CL_KERNEL_ARG_TYPE_NAME));
            if type_name.is_empty() {
                return None;
            }
            let type_name = String::from_utf8_lossy(&type_name);
            Some(format!(
                "{space} {access} {constness} {type_name} parameter"
            ))
        }
    }
}
