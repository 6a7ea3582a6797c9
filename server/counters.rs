//! Counts requests and uploads since the server started, for `/metrics`.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use axum::http::StatusCode;

/// The class of an HTTP status is its first digit.
pub const LAST_STATUS_CLASS: usize = 5;

#[derive(Default)]
pub struct Counters {
    responses_by_class: [AtomicU64; LAST_STATUS_CLASS + 1],
    response_microseconds: AtomicU64,
    uploads: AtomicU64,
    uploaded_results: AtomicU64,
}

impl Counters {
    pub fn count_response(&self, status: StatusCode, duration: Duration) {
        let class = usize::from(status.as_u16() / 100).min(LAST_STATUS_CLASS);
        self.responses_by_class[class].fetch_add(1, Relaxed);

        let microseconds = duration.as_micros() as u64;
        self.response_microseconds.fetch_add(microseconds, Relaxed);
    }

    pub fn count_upload(&self, new_results: usize) {
        self.uploads.fetch_add(1, Relaxed);
        self.uploaded_results.fetch_add(new_results as u64, Relaxed);
    }

    pub fn responses(&self, status_class: usize) -> u64 {
        self.responses_by_class[status_class].load(Relaxed)
    }

    pub fn response_seconds(&self) -> f64 {
        self.response_microseconds.load(Relaxed) as f64 / 1e6
    }

    pub fn uploads(&self) -> u64 {
        self.uploads.load(Relaxed)
    }

    pub fn uploaded_results(&self) -> u64 {
        self.uploaded_results.load(Relaxed)
    }
}
