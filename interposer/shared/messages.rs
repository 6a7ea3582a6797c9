//! The task that the agent gives the interposer, and what the interposer tells the agent of it.
//!
//! All of it passes through the task's folder. The interposer puts a file into `requests`, and
//! waits until the agent has removed it. By then the reply has the same name in `replies`.

use super::wire::{Blob, Wire, wire_enum, wire_struct};

/// This variable holds the path of the task's folder. Without it, the interposer only watches.
pub const TASK_VARIABLE: &str = "CLMATRIX_INTERPOSER_TASK";
pub const TASK_FILE: &str = "task";
pub const TALLY_FILE: &str = "tally";
pub const REQUESTS_FOLDER: &str = "requests";
pub const REPLIES_FOLDER: &str = "replies";

pub enum Task {
    /// Every launch is waited for, and the agent is told of those that are picked.
    Capture(Picking),
    /// The agent computes each launch of these kernels, in place of the driver.
    Substitute(Vec<String>),
    Change(CallChanges),
}

#[derive(Clone, Default)]
pub struct Picking {
    /// If this is not empty, launches of other kernels are not picked.
    pub kernels: Vec<String>,
    /// If this is not empty, it takes the place of the sample.
    pub launches: Vec<NumberRange>,
}

#[derive(Clone)]
pub struct NumberRange {
    pub first: u64,
    pub last: u64,
}

pub struct CallChanges {
    pub extra_build_options: String,
    pub fill_new_buffers: Option<u8>,
}

pub enum Request {
    BuildStarting(BuildCall),
    BuildEnded(BuildEnd),
    BinaryTaken(TakenBinary),
    LaunchStarting(LaunchStart),
    LaunchEnded(LaunchEnd),
}

pub enum Reply {
    Noted,
    /// The build goes by this number from now on.
    BuildNumber(usize),
    /// The step cannot be captured, for this reason.
    Omitted(String),
    /// The launch is to be left out, and its memory is to get these contents.
    Results(Vec<NewContents>),
}

/// A call of `clBuildProgram`, `clCompileProgram` or `clLinkProgram`.
pub struct BuildCall {
    pub origin: Origin,
    pub is_compile: bool,
    pub options: String,
    pub headers: Vec<HeaderProgram>,
    pub working_folder: String,
}

/// What a program is made from.
#[derive(Clone)]
pub enum Origin {
    Source(Blob),
    Spirv(Blob),
    /// The binary has this hash.
    Binary(u64),
    /// The results of the builds with these numbers are linked.
    Linked(Vec<usize>),
    /// No case can make such a program, for this reason.
    Unsupported(String),
}

pub struct HeaderProgram {
    pub name: String,
    pub source: Blob,
}

pub struct BuildEnd {
    pub build: usize,
    pub status: i32,
}

/// The application has asked for the binary of a build, and may load it later.
pub struct TakenBinary {
    pub build: usize,
    pub hash: u64,
}

pub struct LaunchStart {
    pub call: LaunchCall,
    /// There is one entry for each of the call's memory objects.
    pub contents: Vec<Blob>,
}

#[derive(Clone)]
pub struct LaunchCall {
    /// The launches of all the application's processes are counted together, from 1.
    pub number: u64,
    pub build: usize,
    pub kernel: String,
    pub global: Vec<usize>,
    pub local: Option<Vec<usize>>,
    pub offset: Option<Vec<usize>>,
    pub arguments: Vec<Argument>,
    /// Each object is listed once, however many arguments it is given to.
    pub memory: Vec<MemoryObject>,
    /// These describe the parameters, as in `global const float*`, if the driver tells them.
    pub declarations: Option<Vec<String>>,
}

#[derive(Clone, Hash)]
pub enum Argument {
    Value(Blob),
    /// Only this size was given, which asks for local memory or for a null pointer.
    SizeOnly(usize),
    /// This is an index into the launch's memory objects.
    Memory(usize),
    Sampler(SamplerSettings),
}

#[derive(Clone, Hash)]
pub struct SamplerSettings {
    pub normalized: bool,
    pub addressing: u32,
    pub filter: u32,
}

#[derive(Clone)]
pub struct MemoryObject {
    pub flags: u64,
    /// This counts the bytes of a buffer, or those of an image's pixels without any padding.
    pub size: usize,
    /// Objects that may share bytes have the same number here.
    pub allocation: u64,
    /// A sub-buffer starts this many bytes into its parent.
    pub offset_in_parent: Option<usize>,
    pub image: Option<ImageShape>,
}

#[derive(Clone, Hash)]
pub struct ImageShape {
    pub object_type: u32,
    pub channel_order: u32,
    pub channel_type: u32,
    /// These three numbers are the whole image, as `clEnqueueReadImage` takes it.
    pub region: Vec<usize>,
}

pub struct LaunchEnd {
    pub number: u64,
    pub status: i32,
    /// This is `None` if the launch has failed, or the disk had no room for its results.
    pub contents: Option<Vec<Blob>>,
}

pub struct NewContents {
    /// This is an index into the launch's memory objects.
    pub memory: usize,
    pub bytes: Blob,
}

wire_enum! { Task { Capture(picking), Substitute(kernels), Change(changes) } }
wire_struct! { Picking { kernels, launches } }
wire_struct! { NumberRange { first, last } }
wire_struct! { CallChanges { extra_build_options, fill_new_buffers } }
wire_enum! { Request {
    BuildStarting(call), BuildEnded(end), BinaryTaken(binary), LaunchStarting(start),
    LaunchEnded(end)
} }
wire_enum! { Reply { Noted, BuildNumber(number), Omitted(reason), Results(contents) } }
wire_struct! { BuildCall { origin, is_compile, options, headers, working_folder } }
wire_enum! { Origin {
    Source(text), Spirv(module), Binary(hash), Linked(builds), Unsupported(reason)
} }
wire_struct! { HeaderProgram { name, source } }
wire_struct! { BuildEnd { build, status } }
wire_struct! { TakenBinary { build, hash } }
wire_struct! { LaunchStart { call, contents } }
wire_struct! { LaunchCall {
    number, build, kernel, global, local, offset, arguments, memory, declarations
} }
wire_enum! { Argument { Value(bytes), SizeOnly(size), Memory(index), Sampler(settings) } }
wire_struct! { SamplerSettings { normalized, addressing, filter } }
wire_struct! { MemoryObject { flags, size, allocation, offset_in_parent, image } }
wire_struct! { ImageShape { object_type, channel_order, channel_type, region } }
wire_struct! { LaunchEnd { number, status, contents } }
wire_struct! { NewContents { memory, bytes } }
