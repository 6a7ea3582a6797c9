//! Proposes smaller sources. Nothing here runs a driver, and nothing here has to be right: the
//! oracle tests every proposal.

pub mod cautious_cuts;
mod constants;
pub mod cuts;
mod declarations;
pub mod edit;
mod expressions;
pub mod folding;
pub mod layout;
mod places;
pub mod preprocess;
pub mod rewrites;
pub mod unused;
pub mod variables;
