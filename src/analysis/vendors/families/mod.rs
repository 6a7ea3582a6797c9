//! Holds the rules by which each driver family's strings are read.

pub mod amd;
pub mod apple;
pub mod intel;
mod intel_models;
pub mod mesa;
pub mod mobile;
pub mod nvidia;
pub mod pocl;
pub mod portable;
