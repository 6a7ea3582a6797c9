//! The folder through which the agent gives the interposer a task, and answers its requests.

use std::{
    fs,
    path::Path,
    ptr,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::shared::{
    messages::{REPLIES_FOLDER, REQUESTS_FOLDER, Reply, Request, TALLY_FILE, TASK_FILE, Task},
    tally::Tally,
    wire::Wire,
};

const POLL_INTERVAL: Duration = Duration::from_millis(1);

pub struct TaskFolder(TempDir);

impl TaskFolder {
    pub fn create(task: &Task) -> Result<Self> {
        let create = || -> Result<Self> {
            let folder = tempfile::tempdir()?;
            let path = folder.path();
            fs::write(path.join(TASK_FILE), task.to_bytes())?;
            fs::write(path.join(TALLY_FILE), vec![0; size_of::<Tally>()])?;
            fs::create_dir(path.join(REQUESTS_FOLDER))?;
            fs::create_dir(path.join(REPLIES_FOLDER))?;
            Ok(Self(folder))
        };
        create().context("cannot write to the temporary folder")
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Answers requests until `has_ended` is set. After an error the application is not kept
    /// waiting: it finds no folder for its requests, and runs on.
    pub fn serve(
        &self,
        has_ended: &AtomicBool,
        mut answer: impl FnMut(Request) -> Result<Reply>,
    ) -> Result<()> {
        while !has_ended.load(Relaxed) {
            if let Err(error) = self.answer_waiting_requests(&mut answer) {
                let closed = self.path().join("closed");
                fs::rename(self.path().join(REQUESTS_FOLDER), closed).ok();
                return Err(error);
            }
            thread::sleep(POLL_INTERVAL);
        }
        Ok(())
    }

    fn answer_waiting_requests(
        &self,
        answer: &mut impl FnMut(Request) -> Result<Reply>,
    ) -> Result<()> {
        for entry in fs::read_dir(self.path().join(REQUESTS_FOLDER))? {
            let entry = entry?;
            let request = Request::from_bytes(&fs::read(entry.path())?)
                .context("a request of the interposer is damaged")?;
            let reply_file = self.path().join(REPLIES_FOLDER).join(entry.file_name());
            fs::write(reply_file, answer(request)?.to_bytes())
                .context("cannot write to the temporary folder")?;
            fs::remove_file(entry.path())?;
        }
        Ok(())
    }

    /// Reads what the application's processes have counted, once they have ended.
    pub fn tally(&self) -> Result<Box<Tally>> {
        let bytes = fs::read(self.path().join(TALLY_FILE))?;
        ensure!(
            bytes.len() == size_of::<Tally>(),
            "the interposer's tally is damaged"
        );
        let mut tally = Box::<Tally>::new_uninit();
        // SAFETY: There are enough bytes, and any bytes are a valid tally.
        unsafe {
            ptr::copy_nonoverlapping(bytes.as_ptr(), tally.as_mut_ptr().cast(), bytes.len());
            Ok(tally.assume_init())
        }
    }
}
