//! Reads from a SPIR-V module what it requires of a device.

use super::ClVersion;

/// Every module starts with this word, in the module's own byte order.
const MAGIC_NUMBER: u32 = 0x0723_0203;

const OP_MEMORY_MODEL: u32 = 14;
const OP_CAPABILITY: u32 = 17;

const ADDRESSING_PHYSICAL_32: u32 = 1;
const ADDRESSING_PHYSICAL_64: u32 = 2;

/// The requirements of one SPIR-V module.
#[derive(Debug, PartialEq, Eq)]
pub struct Module {
    /// The module is written in this version of SPIR-V.
    pub version: ClVersion,
    /// The module's pointers have this many bits, if it says so.
    pub address_bits: Option<u64>,
    capabilities: Vec<u32>,
}

/// A capability that stands for an optional type. Each has the number that SPIR-V gives it.
#[derive(Clone, Copy)]
pub enum Capability {
    Float16 = 9,
    Float64 = 10,
    Int64 = 11,
}

impl Module {
    /// Returns `None` if the bytes do not start with the header of a module.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let words = to_words(bytes);
        let (header, mut instructions) = words.split_first_chunk()?;
        let [magic_number, version, _generator, _id_bound, _reserved] = *header;
        if magic_number != MAGIC_NUMBER {
            return None;
        }

        let [_, major, minor, _] = version.to_be_bytes();
        let mut module = Self {
            version: ClVersion(major, minor),
            address_bits: None,
            capabilities: Vec::new(),
        };

        while let [first_word, operand, ..] = *instructions {
            let opcode = first_word & 0xffff;
            let word_count = (first_word >> 16) as usize;
            match (opcode, operand) {
                (OP_CAPABILITY, capability) => module.capabilities.push(capability),
                (OP_MEMORY_MODEL, ADDRESSING_PHYSICAL_32) => module.address_bits = Some(32),
                (OP_MEMORY_MODEL, ADDRESSING_PHYSICAL_64) => module.address_bits = Some(64),
                _ => {}
            }
            // A damaged module may give a count of 0, or one that reaches past its end.
            instructions = instructions.get(word_count.max(1)..).unwrap_or_default();
        }
        Some(module)
    }

    pub fn uses(&self, capability: Capability) -> bool {
        self.capabilities.contains(&(capability as u32))
    }
}

fn to_words(bytes: &[u8]) -> Vec<u32> {
    let is_big_endian = bytes.starts_with(&MAGIC_NUMBER.to_be_bytes());
    let to_word = if is_big_endian {
        u32::from_be_bytes
    } else {
        u32::from_le_bytes
    };
    let (chunks, _incomplete) = bytes.as_chunks();
    chunks.iter().copied().map(to_word).collect()
}
