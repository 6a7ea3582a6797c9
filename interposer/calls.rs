//! The functions of OpenCL that get a hook. Those of extensions get none.

use crate::{
    dispatch::Word,
    hooks::{Errors, intercept},
};

pub struct Hook {
    pub slot: usize,
    pub name: &'static str,
    pub address: Word,
}

/// Defines a C function with that many parameters, and gives its address.
macro_rules! hook {
    ($slot:literal, $errors:ident, [$($argument:ident)*]) => {{
        unsafe extern "C" fn hook($($argument: Word),*) -> Word {
            // SAFETY: The loader calls this in place of the function in that slot.
            unsafe { intercept($slot, Errors::$errors, &mut [$($argument),*]) }
        }
        hook as *const () as Word
    }};
    ($slot:literal, $errors:ident, 1) => { hook!($slot, $errors, [a]) };
    ($slot:literal, $errors:ident, 2) => { hook!($slot, $errors, [a b]) };
    ($slot:literal, $errors:ident, 3) => { hook!($slot, $errors, [a b c]) };
    ($slot:literal, $errors:ident, 4) => { hook!($slot, $errors, [a b c d]) };
    ($slot:literal, $errors:ident, 5) => { hook!($slot, $errors, [a b c d e]) };
    ($slot:literal, $errors:ident, 6) => { hook!($slot, $errors, [a b c d e f]) };
    ($slot:literal, $errors:ident, 7) => { hook!($slot, $errors, [a b c d e f g]) };
    ($slot:literal, $errors:ident, 8) => { hook!($slot, $errors, [a b c d e f g h]) };
    ($slot:literal, $errors:ident, 9) => { hook!($slot, $errors, [a b c d e f g h i]) };
    ($slot:literal, $errors:ident, 10) => { hook!($slot, $errors, [a b c d e f g h i j]) };
    ($slot:literal, $errors:ident, 11) => { hook!($slot, $errors, [a b c d e f g h i j k]) };
    ($slot:literal, $errors:ident, 12) => { hook!($slot, $errors, [a b c d e f g h i j k l]) };
    ($slot:literal, $errors:ident, 13) => { hook!($slot, $errors, [a b c d e f g h i j k l m]) };
    ($slot:literal, $errors:ident, 14) => { hook!($slot, $errors, [a b c d e f g h i j k l m n]) };
}

/// Takes rows of a slot, a name, a number of parameters, and how errors are told.
macro_rules! calls {
    ($($slot:literal $name:ident($count:tt) $errors:ident,)*) => {
        pub fn hooks() -> Vec<Hook> {
            vec![$(Hook {
                slot: $slot,
                name: stringify!($name),
                address: hook!($slot, $errors, $count),
            }),*]
        }

        #[test]
        fn each_row_agrees_with_the_bindings() {
            use opencl_sys::cl_icd::cl_icd_dispatch;
            $(
                let offset = std::mem::offset_of!(cl_icd_dispatch, $name);
                assert_eq!(offset, $slot * size_of::<Word>(), stringify!($name));
                let parameters = count_parameters(|table: &cl_icd_dispatch| table.$name);
                assert_eq!(parameters, $count, stringify!($name));
            )*
        }
    };
}

/// Counts the parameters of the function in a field, by the name of its type.
#[cfg(test)]
fn count_parameters<Table, Function>(_field: fn(&Table) -> Function) -> usize {
    let mut depth = 0;
    let mut count = 1;
    for character in std::any::type_name::<Function>().chars() {
        match character {
            '(' => depth += 1,
            ')' => depth -= 1,
            ',' if depth == 1 => count += 1,
            _ => {}
        }
    }
    count
}

calls! {
    1 clGetPlatformInfo(5) Ignored,
    2 clGetDeviceIDs(5) Ignored,
    3 clGetDeviceInfo(5) Ignored,
    4 clCreateContext(6) InLastArgument,
    5 clCreateContextFromType(5) InLastArgument,
    6 clRetainContext(1) Ignored,
    7 clReleaseContext(1) Ignored,
    8 clGetContextInfo(5) Ignored,
    9 clCreateCommandQueue(4) InLastArgument,
    10 clRetainCommandQueue(1) Ignored,
    11 clReleaseCommandQueue(1) Ignored,
    12 clGetCommandQueueInfo(5) Ignored,
    13 clSetCommandQueueProperty(4) Returned,
    14 clCreateBuffer(5) InLastArgument,
    15 clCreateImage2D(8) InLastArgument,
    16 clCreateImage3D(10) InLastArgument,
    17 clRetainMemObject(1) Ignored,
    18 clReleaseMemObject(1) Ignored,
    19 clGetSupportedImageFormats(6) Ignored,
    20 clGetMemObjectInfo(5) Ignored,
    21 clGetImageInfo(5) Ignored,
    22 clCreateSampler(5) InLastArgument,
    23 clRetainSampler(1) Ignored,
    24 clReleaseSampler(1) Ignored,
    25 clGetSamplerInfo(5) Ignored,
    26 clCreateProgramWithSource(5) InLastArgument,
    27 clCreateProgramWithBinary(7) InLastArgument,
    28 clRetainProgram(1) Ignored,
    29 clReleaseProgram(1) Ignored,
    30 clBuildProgram(6) Returned,
    32 clGetProgramInfo(5) Ignored,
    33 clGetProgramBuildInfo(6) Ignored,
    34 clCreateKernel(3) InLastArgument,
    35 clCreateKernelsInProgram(4) Returned,
    36 clRetainKernel(1) Ignored,
    37 clReleaseKernel(1) Ignored,
    38 clSetKernelArg(4) Returned,
    39 clGetKernelInfo(5) Ignored,
    40 clGetKernelWorkGroupInfo(6) Ignored,
    41 clWaitForEvents(2) Returned,
    42 clGetEventInfo(5) Ignored,
    43 clRetainEvent(1) Ignored,
    44 clReleaseEvent(1) Ignored,
    45 clGetEventProfilingInfo(5) Ignored,
    46 clFlush(1) Returned,
    47 clFinish(1) Returned,
    48 clEnqueueReadBuffer(9) Returned,
    49 clEnqueueWriteBuffer(9) Returned,
    50 clEnqueueCopyBuffer(9) Returned,
    51 clEnqueueReadImage(11) Returned,
    52 clEnqueueWriteImage(11) Returned,
    53 clEnqueueCopyImage(9) Returned,
    54 clEnqueueCopyImageToBuffer(9) Returned,
    55 clEnqueueCopyBufferToImage(9) Returned,
    56 clEnqueueMapBuffer(10) InLastArgument,
    57 clEnqueueMapImage(12) InLastArgument,
    58 clEnqueueUnmapMemObject(6) Returned,
    59 clEnqueueNDRangeKernel(9) Returned,
    60 clEnqueueTask(5) Returned,
    61 clEnqueueNativeKernel(10) Returned,
    62 clEnqueueMarker(2) Returned,
    63 clEnqueueWaitForEvents(3) Returned,
    64 clEnqueueBarrier(1) Returned,
    81 clSetEventCallback(4) Returned,
    82 clCreateSubBuffer(5) InLastArgument,
    83 clSetMemObjectDestructorCallback(3) Returned,
    84 clCreateUserEvent(2) InLastArgument,
    85 clSetUserEventStatus(2) Returned,
    86 clEnqueueReadBufferRect(14) Returned,
    87 clEnqueueWriteBufferRect(14) Returned,
    88 clEnqueueCopyBufferRect(13) Returned,
    93 clCreateSubDevices(5) Returned,
    94 clRetainDevice(1) Ignored,
    95 clReleaseDevice(1) Ignored,
    96 clCreateImage(6) InLastArgument,
    97 clCreateProgramWithBuiltInKernels(5) InLastArgument,
    98 clCompileProgram(9) Returned,
    99 clLinkProgram(9) InLastArgument,
    100 clUnloadPlatformCompiler(1) Ignored,
    101 clGetKernelArgInfo(6) Ignored,
    102 clEnqueueFillBuffer(9) Returned,
    103 clEnqueueFillImage(8) Returned,
    104 clEnqueueMigrateMemObjects(7) Returned,
    105 clEnqueueMarkerWithWaitList(4) Returned,
    106 clEnqueueBarrierWithWaitList(4) Returned,
    123 clCreateCommandQueueWithProperties(4) InLastArgument,
    124 clCreatePipe(6) InLastArgument,
    125 clGetPipeInfo(5) Ignored,
    126 clSVMAlloc(4) Ignored,
    127 clSVMFree(2) Ignored,
    128 clEnqueueSVMFree(8) Returned,
    129 clEnqueueSVMMemcpy(8) Returned,
    130 clEnqueueSVMMemFill(8) Returned,
    131 clEnqueueSVMMap(8) Returned,
    132 clEnqueueSVMUnmap(5) Returned,
    133 clCreateSamplerWithProperties(3) InLastArgument,
    134 clSetKernelArgSVMPointer(3) Returned,
    135 clSetKernelExecInfo(4) Returned,
    137 clCloneKernel(2) InLastArgument,
    138 clCreateProgramWithIL(4) InLastArgument,
    139 clEnqueueSVMMigrateMem(8) Returned,
    140 clGetDeviceAndHostTimer(3) Ignored,
    141 clGetHostTimer(2) Ignored,
    142 clGetKernelSubGroupInfo(8) Ignored,
    143 clSetDefaultDeviceCommandQueue(3) Returned,
    144 clSetProgramReleaseCallback(3) Returned,
    145 clSetProgramSpecializationConstant(4) Returned,
    146 clCreateBufferWithProperties(6) InLastArgument,
    147 clCreateImageWithProperties(7) InLastArgument,
    148 clSetContextDestructorCallback(3) Returned,
}
