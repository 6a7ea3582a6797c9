//! Writes the statements that create buffers and images.

use itertools::Itertools;

use super::data::DataWriter;
use crate::model::plan::{Access, Data, HostMemory, Image, ImageKind, Memory};

/// Returns the C variable that holds the memory object of this name.
pub fn memory_variable(name: &str) -> String {
    let mut variable = String::from("mem_");
    for c in name.chars() {
        if c.is_ascii_alphanumeric() || c == '_' {
            variable.push(c);
        } else {
            variable += &format!("_{:x}", u32::from(c));
        }
    }
    variable
}

pub fn create_statement(variable: &str, memory: &Memory, data_writer: &mut DataWriter) -> String {
    match memory {
        Memory::Buffer { data, access, host } if data.is_large() => {
            let mut flags = access_flag(*access).to_owned();
            if *host == HostMemory::Alloc {
                flags += " | CL_MEM_ALLOC_HOST_PTR";
            }
            format!("buffer(&{variable}, {flags}, {});", no_contents(data))
        }
        Memory::Buffer { data, access, host } => {
            let flags = format!("{} | {}", access_flag(*access), host_flags(*host));
            let data = data_writer.expression(data);
            format!("buffer(&{variable}, {flags}, {data});")
        }
        Memory::SubBuffer {
            parent,
            offset,
            size,
        } => {
            let parent = memory_variable(parent);
            format!("sub_buffer(&{variable}, {parent}, {offset}, {size});")
        }
        Memory::Image(image) => {
            let flags = access_flag(image.access);
            let format = image_format(image);
            let shape = image_descriptor(image);
            let data = if image.data.is_large() {
                no_contents(&image.data)
            } else {
                data_writer.expression(&image.data)
            };
            format!("image(&{variable}, {flags}, {format},\n          {shape},\n          {data});")
        }
    }
}

/// Large memory is created with a size, but no bytes.
fn no_contents(data: &Data) -> String {
    format!("(Data){{.size = {}}}", data.size())
}

fn access_flag(access: Access) -> &'static str {
    match access {
        Access::ReadWrite => "CL_MEM_READ_WRITE",
        Access::ReadOnly => "CL_MEM_READ_ONLY",
        Access::WriteOnly => "CL_MEM_WRITE_ONLY",
    }
}

fn host_flags(host: HostMemory) -> &'static str {
    match host {
        HostMemory::Copy => "CL_MEM_COPY_HOST_PTR",
        HostMemory::Use => "CL_MEM_USE_HOST_PTR",
        HostMemory::Alloc => "CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR",
    }
}

fn image_format(image: &Image) -> String {
    let Image {
        channel_order: order,
        channel_type: channel,
        ..
    } = image;
    format!("(cl_image_format){{CL_{order}, CL_{channel}}}")
}

fn image_descriptor(image: &Image) -> String {
    let kind = match image.kind {
        ImageKind::Image1d => "1D",
        ImageKind::Image1dArray => "1D_ARRAY",
        ImageKind::Image2d => "2D",
        ImageKind::Image2dArray => "2D_ARRAY",
        ImageKind::Image3d => "3D",
    };
    let sizes = ["width", "height", "depth", "array_size"]
        .into_iter()
        .zip(image.dimensions())
        .filter(|(_, size)| *size > 0)
        .map(|(name, size)| format!(".image_{name} = {size}"))
        .join(", ");
    format!("(cl_image_desc){{.image_type = CL_MEM_OBJECT_IMAGE{kind}, {sizes}}}")
}
