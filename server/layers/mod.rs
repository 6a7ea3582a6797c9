//! The middleware that every request passes through. `routes` puts the layers in order.

pub mod access;
pub mod default_headers;
pub mod error_format;
pub mod etag;
pub mod request_log;
