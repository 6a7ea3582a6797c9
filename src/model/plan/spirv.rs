//! What a SPIR-V module asks of a device.

use super::ClVersion;

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;
const OP_MEMORY_MODEL: u32 = 14;
const OP_CAPABILITY: u32 = 17;

#[derive(Debug, PartialEq, Eq)]
pub struct Module {
    pub version: ClVersion,
    /// The width of its pointers.
    pub address_bits: Option<u64>,
    capabilities: Vec<u32>,
}

/// The capabilities that stand for optional types, as SPIR-V numbers them.
#[derive(Clone, Copy)]
pub enum Capability {
    Float16 = 9,
    Float64 = 10,
    Int64 = 11,
}

impl Module {
    /// Returns `None` if the bytes do not begin as a module does.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let is_swapped = bytes.starts_with(&MAGIC.to_be_bytes());
        let word = if is_swapped {
            u32::from_be_bytes
        } else {
            u32::from_le_bytes
        };
        let words: Vec<u32> = bytes.as_chunks().0.iter().copied().map(word).collect();
        let (header, mut rest) = words.split_at_checked(HEADER_WORDS)?;
        if header[0] != MAGIC {
            return None;
        }
        let [_, major, minor, _] = header[1].to_be_bytes();
        let version = ClVersion(major, minor);
        let mut module = Self {
            version,
            address_bits: None,
            capabilities: Vec::new(),
        };
        while let [first, operand, ..] = *rest {
            match (first & 0xffff, operand) {
                (OP_CAPABILITY, _) => module.capabilities.push(operand),
                (OP_MEMORY_MODEL, 1) => module.address_bits = Some(32),
                (OP_MEMORY_MODEL, 2) => module.address_bits = Some(64),
                _ => {}
            }
            let length = (first >> 16).max(1) as usize;
            rest = rest.get(length..).unwrap_or_default();
        }
        Some(module)
    }

    pub fn uses(&self, capability: Capability) -> bool {
        self.capabilities.contains(&(capability as u32))
    }
}
