//! The pages, and the JSON that shows the same.
