//! Reads NumPy's `.npy` files, and checks them against the type that a case declares.
//!
//! Each error continues a sentence that begins with the file's name.

use itertools::Itertools;
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, TypeStr};

use crate::model::{
    limits,
    plan::{Element, Layout, ValueType},
};

pub const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy itself reads no longer header.
const MAX_HEADER_SIZE: usize = 10_000;

/// An array of numbers in C order.
pub struct NpyArray<'a> {
    dtype: TypeStr,
    shape: Vec<u64>,
    values: &'a [u8],
}

impl<'a> NpyArray<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Self, String> {
        refuse_nested_header(header_text(file)?)?;

        let mut values = file;
        let header = NpyHeader::from_reader(&mut values).map_err(|error| {
            let cause = error.to_string();
            let first_line = cause.lines().next().unwrap_or_default();
            format!("has a damaged header: {}", limits::excerpt(first_line))
        })?;
        let DType::Plain(dtype) = header.dtype() else {
            return Err("holds no plain numbers".into());
        };

        let shape = header.shape().to_vec();
        if header.order() == Order::Fortran && long_axes(&shape).len() > 1 {
            return Err(
                "is in Fortran order; save `np.ascontiguousarray(a)` for rows, \
                        or `a.T` if the kernel reads columns"
                    .into(),
            );
        }
        Ok(Self {
            dtype,
            shape,
            values,
        })
    }

    /// Returns the items as a little-endian device holds them.
    pub fn to_device_bytes(&self, layout: &Layout) -> Result<Vec<u8>, String> {
        let [item_type] = *layout.members() else {
            return Err(
                "cannot fill structs; write their bytes with `a.tofile(\"name.bin\")`".into(),
            );
        };
        let element = item_type.element();
        self.check_dtype(element)?;
        self.check_size(element)?;
        self.check_last_axis(item_type)?;

        let mut scalars = self.values.to_vec();
        if self.dtype.endianness() == Endianness::Big {
            scalars.chunks_mut(element.size()).for_each(<[u8]>::reverse);
        }

        let unpadded_size = element.size() * item_type.width();
        if unpadded_size == layout.size() {
            return Ok(scalars);
        }
        let mut padded = Vec::new();
        for item in scalars.chunks(unpadded_size) {
            padded.extend_from_slice(item);
            padded.resize(padded.len().next_multiple_of(layout.size()), 0);
        }
        Ok(padded)
    }

    /// Accepts a flat array, or one with these axes. An axis of length 1 makes no difference.
    pub fn check_image_axes(&self, image_axes: &[u64]) -> Result<(), String> {
        let axes = long_axes(&self.shape);
        if axes.len() <= 1 || axes == long_axes(image_axes) {
            return Ok(());
        }
        Err(format!(
            "has the shape {}, but the image needs {} or a flat array: \
             rows come before columns, and channels last",
            describe_shape(&self.shape),
            describe_shape(&long_axes(image_axes))
        ))
    }

    fn check_dtype(&self, element: Element) -> Result<(), String> {
        let (kind, kind_name) = if element.is_float() {
            (TypeChar::Float, "float")
        } else if element.is_signed() {
            (TypeChar::Int, "int")
        } else {
            (TypeChar::Uint, "uint")
        };
        let is_bool = self.dtype.type_char() == TypeChar::Bool;
        let has_kind = self.dtype.type_char() == kind || is_bool;
        if has_kind && self.dtype.num_bytes() == Some(element.size()) {
            return Ok(());
        }

        let needed = format!("{kind_name}{}", 8 * element.size());
        Err(format!(
            "holds {}, but `{element}` needs {needed}; save `a.astype(np.{needed})`, \
             or declare another type",
            describe_dtype(&self.dtype)
        ))
    }

    fn check_size(&self, element: Element) -> Result<(), String> {
        let mut size = element.size() as u64;
        for axis in &self.shape {
            size = size.saturating_mul(*axis);
        }
        if size == self.values.len() as u64 {
            return Ok(());
        }
        Err(format!(
            "is cut off or damaged: its shape {} takes {size} bytes, and {} follow the header",
            describe_shape(&self.shape),
            self.values.len()
        ))
    }

    /// An array with its lanes on another axis would have the right size, but the wrong order.
    fn check_last_axis(&self, item_type: ValueType) -> Result<(), String> {
        let width = item_type.width() as u64;
        let fits = match long_axes(&self.shape).as_slice() {
            [] => width == 1,
            [count] => count.is_multiple_of(width),
            [.., last] => width == 1 || *last == width,
        };
        if fits {
            return Ok(());
        }
        Err(format!(
            "has the shape {}, but `{item_type}` needs a last axis of {width}, \
             or a flat array of whole vectors",
            describe_shape(&self.shape)
        ))
    }
}

/// The library would allocate whatever length a file states, so that is checked first.
fn header_text(file: &[u8]) -> Result<&[u8], &'static str> {
    const DAMAGED: &str =
        "is cut off or damaged: its header does not have the length that it states";

    let (size, rest) = match file.strip_prefix(MAGIC) {
        Some([1, _, low, high, rest @ ..]) => (u32::from_le_bytes([*low, *high, 0, 0]), rest),
        Some([_, _, a, b, c, d, rest @ ..]) => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
        Some(_) => return Err(DAMAGED),
        None => {
            return Err("is no NumPy file; write it with `np.save`, or name raw bytes `.bin`");
        }
    };
    if size as usize > MAX_HEADER_SIZE {
        return Err(DAMAGED);
    }
    rest.get(..size as usize).ok_or(DAMAGED)
}

/// The header of an array of numbers is one dictionary with one tuple. The library's parser is
/// recursive, so it is not given more.
fn refuse_nested_header(header: &[u8]) -> Result<(), &'static str> {
    let brackets = header.iter().filter(|byte| b"{([".contains(byte)).count();
    if brackets > 2 {
        return Err("holds records and no plain numbers; \
                    write their bytes with `a.tofile(\"name.bin\")`");
    }
    Ok(())
}

fn long_axes(shape: &[u64]) -> Vec<u64> {
    shape.iter().copied().filter(|axis| *axis != 1).collect()
}

fn describe_shape(shape: &[u64]) -> String {
    format!("({})", shape.iter().join(", "))
}

fn describe_dtype(dtype: &TypeStr) -> String {
    let bits = dtype.size_field().saturating_mul(8);
    match dtype.type_char() {
        TypeChar::Bool => "bool".into(),
        TypeChar::Int => format!("int{bits}"),
        TypeChar::Uint => format!("uint{bits}"),
        TypeChar::Float => format!("float{bits}"),
        TypeChar::Complex => format!("complex{bits}"),
        _ => format!("the dtype `{dtype}`"),
    }
}
