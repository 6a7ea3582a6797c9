//! Reads the kinds of value that keys of several tables take.

pub mod comparison;
pub mod data;
pub mod data_file;
pub mod log_texts;
mod npy;
mod numbers;
pub mod settings;
pub mod shape;
pub mod text;
