//! Starts a worker process, exchanges messages with it, and ends it.

use std::{
    collections::BTreeMap,
    env, io,
    path::{Path, PathBuf},
    process::{Command, ExitStatus, Stdio},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
        mpsc::{self, Receiver, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use process_wrap::std::ChildWrapper;
use tempfile::TempDir;

use super::pipes::{self, CountingReader, Message, Stream};
use crate::agent::{
    drivers::{Device, Driver},
    protocol::{EVENTS_VARIABLE, NONCE_VARIABLE, Request, SCRATCH_VARIABLE},
    system::os,
};

/// A killed worker has this long to exit. One that is stuck in a GPU's kernel module never does.
const EXIT_TIMEOUT: Duration = Duration::from_secs(5);
const EXIT_POLL_INTERVAL: Duration = Duration::from_millis(2);
/// The pipes are not read further while this many messages wait, which bounds their memory.
const MAX_QUEUED_MESSAGES: usize = 64;

/// A child process that loads one driver. Dropping it kills its whole process tree.
pub struct Worker {
    child: Box<dyn ChildWrapper>,
    requests: Sender<Vec<u8>>,
    messages: Receiver<Message>,
    stdout_bytes: Arc<AtomicUsize>,
    /// This random word starts the worker's output markers, and identifies its descendants.
    nonce: String,
    is_killed: bool,
    scratch_folder: TempDir,
}

impl Worker {
    /// Starts a worker in `working_folder`, or else in the agent's own.
    ///
    /// `variables` override those that the agent sets for the driver.
    pub fn start(
        driver: &Driver,
        variables: &BTreeMap<String, String>,
        working_folder: Option<&Path>,
    ) -> io::Result<Self> {
        let scratch_folder = tempfile::Builder::new().prefix("clmatrix-").tempdir()?;
        let nonce = uuid::Uuid::new_v4().simple().to_string();
        let (events_reader, events_writer) = io::pipe()?;

        let mut command = Command::new(own_executable()?);
        command
            .arg("worker")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        driver.configure_worker(&mut command, scratch_folder.path())?;
        if let Some(folder) = working_folder {
            command.current_dir(folder);
        }
        let events_handle = os::share_pipe(&mut command, &events_writer)?;
        command
            .envs(variables)
            .env(EVENTS_VARIABLE, events_handle)
            .env(NONCE_VARIABLE, &nonce)
            .env(SCRATCH_VARIABLE, scratch_folder.path());
        let mut child =
            os::spawn_tree(command).map_err(|error| driver.explain_failed_start(error))?;

        let stdout_bytes = Arc::default();
        let stdout = CountingReader {
            inner: child.stdout().take().expect("stdout is piped"),
            bytes_read: Arc::clone(&stdout_bytes),
        };
        let stderr = child.stderr().take().expect("stderr is piped");
        let stdin = child.stdin().take().expect("stdin is piped");

        let (sender, messages) = mpsc::sync_channel(MAX_QUEUED_MESSAGES);
        pipes::spawn_output_reader(stdout, Stream::Stdout, nonce.clone(), sender.clone());
        pipes::spawn_output_reader(stderr, Stream::Stderr, nonce.clone(), sender.clone());
        pipes::spawn_event_reader(events_reader, sender);
        let requests = pipes::spawn_request_writer(stdin);

        Ok(Self {
            child,
            requests,
            messages,
            stdout_bytes,
            nonce,
            is_killed: false,
            scratch_folder,
        })
    }

    /// Starts a worker with the variables of the device's stack, and a case's on top of those.
    pub fn start_for_case(
        device: &Device,
        case_variables: &BTreeMap<String, String>,
        working_folder: Option<&Path>,
    ) -> io::Result<Self> {
        let mut variables = device.stack.env.clone();
        variables.extend(case_variables.clone());
        Self::start(&device.driver, &variables, working_folder)
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// Returns how many bytes the worker has written to stdout since it started.
    pub fn stdout_bytes(&self) -> usize {
        self.stdout_bytes.load(Ordering::Relaxed)
    }

    /// Returns a temporary folder that is removed with the worker.
    pub fn scratch_folder(&self) -> &Path {
        self.scratch_folder.path()
    }

    /// Queues a request. A dead worker is no error here; [`Self::exit_status`] shows that.
    pub fn send(&self, request: &Request) -> io::Result<()> {
        let mut line = serde_json::to_vec(request)?;
        line.push(b'\n');
        self.requests.send(line).ok();
        Ok(())
    }

    pub fn receive(&self, timeout: Duration) -> Option<Message> {
        self.messages.recv_timeout(timeout).ok()
    }

    /// Returns `None`, without waiting, while the worker is alive.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    /// Ends the worker with its whole process tree. A worker that does not exit is abandoned.
    pub fn kill(&mut self) {
        if self.is_killed {
            return;
        }
        self.is_killed = true;

        // This fails if the whole tree has exited already.
        self.child.start_kill().ok();
        let killed_at = Instant::now();
        while self.exit_status().is_none() && killed_at.elapsed() < EXIT_TIMEOUT {
            thread::sleep(EXIT_POLL_INTERVAL);
        }

        if self.exit_status().is_some() {
            os::kill_escaped_descendants(&self.nonce);
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Returns the running program. On Linux, this works even after an upgrade has replaced its file.
fn own_executable() -> io::Result<PathBuf> {
    let executable = env::current_exe()?;
    if executable.exists() {
        Ok(executable)
    } else {
        Ok("/proc/self/exe".into())
    }
}
