//! A worker process, seen from the agent: starting it, hearing from it and ending it.

mod capture;

use std::{
    collections::BTreeMap,
    env,
    io::{self, BufRead, BufReader, Read, Write},
    path::Path,
    process::{Command, ExitStatus, Stdio},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
        mpsc::{self, Receiver, Sender, SyncSender},
    },
    thread,
    time::{Duration, Instant},
};

pub use capture::Captured;
use capture::Counted;
use process_wrap::std::ChildWrapper;
use tempfile::TempDir;

use crate::agent::{
    drivers::Driver,
    protocol::{EVENTS_VARIABLE, Event, NONCE_VARIABLE, OutputMarker, Request, SCRATCH_VARIABLE},
    system::os,
};

/// How long a killed worker may take to go. One that is stuck in a GPU's kernel module never does.
const GRACE: Duration = Duration::from_secs(5);
/// Well above the largest event, which is a clipped log with every byte escaped.
const LONGEST_EVENT: u64 = 8 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

pub enum Message {
    Event(Event),
    /// With no mark, the stream has ended.
    Text(Stream, Option<OutputMarker>, Vec<u8>),
}

pub struct Worker {
    child: Box<dyn ChildWrapper>,
    requests: Sender<Vec<u8>>,
    messages: Receiver<Message>,
    printed: Arc<AtomicUsize>,
    nonce: String,
    killed: bool,
    scratch: TempDir,
}

impl Worker {
    /// `env` is set after everything else. The worker starts in `folder`, or else where the agent is.
    pub fn start(
        driver: &Driver,
        env: &BTreeMap<String, String>,
        folder: Option<&Path>,
    ) -> io::Result<Self> {
        let scratch = tempfile::Builder::new().prefix("clmatrix-").tempdir()?;
        let nonce = uuid::Uuid::new_v4().simple().to_string();
        let (events, events_end) = io::pipe()?;
        let mut command = Command::new(own_program()?);
        command
            .arg("worker")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        driver.prepare(&mut command, scratch.path())?;
        if let Some(folder) = folder {
            command.current_dir(folder);
        }
        let pipe = os::share_pipe(&mut command, &events_end)?;
        command
            .envs(env)
            .env(EVENTS_VARIABLE, pipe)
            .env(NONCE_VARIABLE, &nonce);
        command.env(SCRATCH_VARIABLE, scratch.path());
        let mut child = os::spawn_tree(command)?;

        let (sender, messages) = mpsc::sync_channel(64);
        let stdout = child.stdout().take().expect("piped");
        let stderr = child.stderr().take().expect("piped");
        let printed = Arc::default();
        relay_text(
            Counted(stdout, Arc::clone(&printed)),
            Stream::Stdout,
            nonce.clone(),
            sender.clone(),
        );
        relay_text(stderr, Stream::Stderr, nonce.clone(), sender.clone());
        relay_events(events, sender);
        // A stopped worker reads nothing, and the write must not outlast the deadline.
        let (requests, queued) = mpsc::channel::<Vec<u8>>();
        let mut stdin = child.stdin().take().expect("piped");
        thread::spawn(move || queued.iter().try_for_each(|line| stdin.write_all(&line)));
        Ok(Self {
            child,
            requests,
            messages,
            printed,
            nonce,
            killed: false,
            scratch,
        })
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// How many bytes it has written to stdout.
    pub fn printed(&self) -> usize {
        self.printed.load(Ordering::Relaxed)
    }

    /// A folder that goes with the worker.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// That the worker is dead shows in [`Self::exit`].
    pub fn send(&self, request: &Request) -> io::Result<()> {
        let mut line = serde_json::to_vec(request)?;
        line.push(b'\n');
        self.requests.send(line).ok();
        Ok(())
    }

    pub fn receive(&self, patience: Duration) -> Option<Message> {
        self.messages.recv_timeout(patience).ok()
    }

    pub fn exit(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    /// Ends the worker with its whole process tree. If it does not go, it is abandoned.
    pub fn kill(&mut self) {
        if std::mem::replace(&mut self.killed, true) {
            return;
        }
        // This fails where the whole tree has gone already.
        self.child.start_kill().ok();
        let began = Instant::now();
        while self.exit().is_none() && began.elapsed() < GRACE {
            thread::sleep(Duration::from_millis(2));
        }
        if self.exit().is_some() {
            os::end_strays(&self.nonce);
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.kill();
    }
}

/// On Linux this is the running program even after an upgrade has replaced its file.
fn own_program() -> io::Result<std::path::PathBuf> {
    let program = env::current_exe()?;
    Ok(if program.exists() {
        program
    } else {
        "/proc/self/exe".into()
    })
}

/// A send fails once nobody listens any more, and then there is nothing to do but drain the stream.
fn relay_text(
    text: impl Read + Send + 'static,
    of: Stream,
    nonce: String,
    to: SyncSender<Message>,
) {
    thread::spawn(move || {
        capture::split(text, &nonce, |mark, text| {
            drop(to.send(Message::Text(of, mark, text)))
        });
    });
}

fn relay_events(events: impl Read + Send + 'static, to: SyncSender<Message>) {
    thread::spawn(move || {
        let (mut events, mut line) = (BufReader::new(events), Vec::new());
        while events
            .by_ref()
            .take(LONGEST_EVENT)
            .read_until(b'\n', &mut line)
            .is_ok()
        {
            // A line without its end is the last of a worker that died.
            let Some(whole) = line.strip_suffix(b"\n") else {
                break;
            };
            let event = serde_json::from_slice(whole)
                .unwrap_or_else(|error| Event::Panicked(format!("an unreadable event: {error}")));
            if to.send(Message::Event(event)).is_err() {
                break;
            }
            line.clear();
        }
    });
}
