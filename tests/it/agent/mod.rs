//! Finding drivers and running cases on them.
