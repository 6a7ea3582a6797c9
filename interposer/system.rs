//! The few calls of the C library that the interposer needs.

use std::{
    ffi::{CStr, c_char, c_int, c_void},
    fs::OpenOptions,
    io,
    os::fd::AsRawFd,
    path::Path,
    ptr,
};

const RTLD_LAZY: c_int = 1;
const PROT_READ_WRITE: c_int = 1 | 2;
const MAP_SHARED: c_int = 1;
const MAP_FAILED: usize = usize::MAX;

unsafe extern "C" {
    fn dlopen(name: *const c_char, flags: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    fn dlerror() -> *const c_char;
    fn mmap(
        at: *mut c_void,
        size: usize,
        access: c_int,
        flags: c_int,
        file: c_int,
        offset: i64,
    ) -> *mut c_void;
    fn mprotect(page: *mut c_void, size: usize, access: c_int) -> c_int;
    safe fn getpagesize() -> c_int;
}

/// A library that stays loaded until the process ends.
pub struct Library(*mut c_void);

impl Library {
    /// Loads the library with the flags that OpenCL loaders use.
    pub fn open(name: &CStr) -> Result<Self, String> {
        // SAFETY: The name ends in a zero, and `dlerror` has a text after `dlopen` has failed.
        unsafe {
            let handle = dlopen(name.as_ptr(), RTLD_LAZY);
            if handle.is_null() {
                return Err(CStr::from_ptr(dlerror()).to_string_lossy().into_owned());
            }
            Ok(Self(handle))
        }
    }

    /// Returns the address of a function, or zero if the library has none of that name.
    pub fn address_of(&self, name: &CStr) -> usize {
        // SAFETY: The handle is open, and the name ends in a zero.
        unsafe { dlsym(self.0, name.as_ptr()) as usize }
    }
}

/// Maps a shared file until the process ends. A child that is forked shares the mapping.
///
/// # Safety
///
/// Any bytes must be a valid `T`, and all its fields must be atomic.
pub unsafe fn map_shared<T>(path: &Path) -> io::Result<&'static T> {
    let file = OpenOptions::new().read(true).write(true).open(path)?;
    let size = size_of::<T>();
    if file.metadata()?.len() != size as u64 {
        return Err(io::ErrorKind::InvalidData.into());
    }

    // SAFETY: The mapping is aligned to a page, is as large as a `T`, and is never removed.
    unsafe {
        let address = mmap(
            ptr::null_mut(),
            size,
            PROT_READ_WRITE,
            MAP_SHARED,
            file.as_raw_fd(),
            0,
        );
        if address as usize == MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        Ok(&*address.cast())
    }
}

/// Lets this process write to these bytes, which may be constants of a library.
///
/// # Safety
///
/// Their pages must hold no code.
pub unsafe fn make_writable(address: usize, size: usize) -> io::Result<()> {
    let offset_in_page = address % getpagesize() as usize;
    let first_page = (address - offset_in_page) as *mut c_void;
    // SAFETY: The pages stay readable, and the caller promises that none has to be executable.
    match unsafe { mprotect(first_page, offset_in_page + size, PROT_READ_WRITE) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
