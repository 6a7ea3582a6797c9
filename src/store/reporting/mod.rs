//! The queries behind reports and exports.
