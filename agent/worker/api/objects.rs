//! OpenCL objects that are released when they are dropped.

use std::{ffi::c_void, ptr::null_mut};

use opencl_sys::{
    CL_CONTEXT_PLATFORM, CL_QUEUE_PROFILING_ENABLE, CL_SUCCESS, cl_context, cl_device_id,
    cl_platform_id,
};

use super::error::ClError;

/// A device and its platform. Neither needs to be released.
#[derive(Clone, Copy)]
pub struct DeviceHandles {
    pub platform: cl_platform_id,
    pub device: cl_device_id,
}

/// Defines a type that owns a handle, and releases it with the given function.
macro_rules! owned_object {
    ($name:ident, $release:ident) => {
        pub struct $name(*mut c_void);

        impl $name {
            /// Takes over a handle that the driver has just returned.
            pub fn own(handle: *mut c_void) -> Self {
                Self(handle)
            }

            pub fn handle(&self) -> *mut c_void {
                self.0
            }
        }

        impl Drop for $name {
            fn drop(&mut self) {
                // An error code from a release does not change the result of a case.
                call!($release(self.handle())).ok();
            }
        }
    };
}

owned_object!(Context, clReleaseContext);
owned_object!(Queue, clReleaseCommandQueue);
owned_object!(Program, clReleaseProgram);
owned_object!(Kernel, clReleaseKernel);
owned_object!(Mem, clReleaseMemObject);
owned_object!(Sampler, clReleaseSampler);
owned_object!(ClEvent, clReleaseEvent);

impl Context {
    pub fn create(handles: DeviceHandles) -> Result<Self, ClError> {
        let properties = [CL_CONTEXT_PLATFORM, handles.platform as isize, 0];
        let devices = [handles.device];
        let mut code = CL_SUCCESS;

        // `create!` does not fit here, because the first argument is not an object.
        let create_context = find_function!(clCreateContext, handles.device)?;
        // SAFETY: The properties end in zero, and the list of devices has the stated length.
        let context = unsafe {
            create_context(
                properties.as_ptr(),
                1,
                devices.as_ptr(),
                None,
                null_mut(),
                &raw mut code,
            )
        };
        ClError::check("clCreateContext", code)?;
        Ok(Self::own(context))
    }
}

impl Queue {
    /// Creates an in-order queue that times its commands.
    pub fn create(context: cl_context, device: cl_device_id) -> Result<Self, ClError> {
        let properties = CL_QUEUE_PROFILING_ENABLE;
        let queue = create!(clCreateCommandQueue(context, device, properties))?;
        Ok(Self::own(queue))
    }

    /// Waits until every command in the queue has ended.
    pub fn finish(&self) -> Result<(), ClError> {
        call!(clFinish(self.handle()))
    }
}
