//! Hands a request to the agent, and waits for its reply.

use std::{
    fs, io,
    path::PathBuf,
    process,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    thread,
    time::Duration,
};

use crate::shared::{
    messages::{REPLIES_FOLDER, REQUESTS_FOLDER, Reply, Request},
    wire::Wire,
};

const POLL_INTERVAL: Duration = Duration::from_micros(500);

pub struct Agent {
    folder: PathBuf,
    request_count: AtomicU64,
}

impl Agent {
    pub fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            request_count: AtomicU64::new(0),
        }
    }

    pub fn ask(&self, request: &Request) -> Reply {
        self.exchange(request).unwrap_or_else(|error| {
            Reply::Omitted(format!("the temporary folder does not take it: {error}"))
        })
    }

    fn exchange(&self, request: &Request) -> io::Result<Reply> {
        let number = self.request_count.fetch_add(1, Relaxed);
        let name = format!("{}-{number}", process::id());
        let draft = self.folder.join(&name);
        let request_file = self.folder.join(REQUESTS_FOLDER).join(&name);
        let reply_file = self.folder.join(REPLIES_FOLDER).join(&name);

        // The agent must not see half of a request.
        if let Err(error) = fs::write(&draft, request.to_bytes()) {
            fs::remove_file(&draft).ok();
            return Err(error);
        }
        fs::rename(&draft, &request_file)?;
        while request_file.exists() {
            thread::sleep(POLL_INTERVAL);
        }

        let reply = fs::read(&reply_file)?;
        fs::remove_file(&reply_file)?;
        Reply::from_bytes(&reply).ok_or(io::ErrorKind::InvalidData.into())
    }
}
