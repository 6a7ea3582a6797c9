//! Reproducers, bundles and exports.
