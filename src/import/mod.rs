//! Reads run documents and the results of other tools.
