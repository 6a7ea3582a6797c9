//! The OpenCL contexts of one attempt.

use opencl_sys::{cl_context, cl_device_id};

use super::api::{ClError, Context, DeviceHandles};

/// The contexts of an attempt, oldest first. There is more than one if a program is loaded again
/// from its binary, since that happens in a new context.
pub struct Contexts {
    handles: DeviceHandles,
    contexts: Vec<Context>,
}

impl Contexts {
    pub fn new(handles: DeviceHandles) -> Self {
        Self {
            handles,
            contexts: Vec::new(),
        }
    }

    pub fn device(&self) -> cl_device_id {
        self.handles.device
    }

    pub fn is_empty(&self) -> bool {
        self.contexts.is_empty()
    }

    /// Returns the newest context, in which new objects are made.
    pub fn current(&self) -> cl_context {
        let newest = self.contexts.last();
        newest.expect("a pass begins with a context").handle()
    }

    /// Creates a context, which becomes the current one.
    pub fn create(&mut self) -> Result<(), ClError> {
        self.contexts.push(Context::create(self.handles)?);
        Ok(())
    }

    /// Makes the context of an earlier attempt the current one.
    pub fn reuse(&mut self, context: Context) {
        self.contexts.push(context);
    }

    /// Takes out the first context, so that it is not released with the others.
    pub fn take_first(&mut self) -> Context {
        self.contexts.remove(0)
    }
}
