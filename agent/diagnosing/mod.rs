//! Finds out why an application fails, and whose fault that is.
//!
//! 1. `diagnosis` runs the application and has it captured. `explanation` leads from there.
//! 2. `builds` examines each build that went wrong, and `launches` replays each launch on a reference.
//! 3. A launch that differs goes to `cross_examination`, where `legal_differences` may excuse it.
//! 4. `proof` tries the cure on the application.
//! 5. If no build or launch is at fault, `unexplained` looks for the application's own mistakes.

mod aliasing;
mod builds;
mod comparison;
mod cross_examination;
mod diagnosis;
mod difference;
mod explanation;
mod finding;
mod first_runs;
mod launches;
mod legal_differences;
mod open_behaviour;
mod printing;
mod proof;
mod simulation;
mod survey;
mod testbed;
mod unexplained;
mod unset_reads;
mod variants;

pub use diagnosis::diagnose;
pub use finding::{Finding, SourceLine, Suspect};
pub use testbed::DeviceRoles;
