//! Uploads, access and staying up.
