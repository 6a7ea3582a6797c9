//! Reproducers, bundles, exports and the tools that investigate a failure.
