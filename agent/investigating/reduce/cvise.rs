//! Lets C-Vise propose sources. Its test script hands each back through a folder, so that the
//! reducer's warm workers can test it.

use std::{
    fs, io,
    path::{Path, PathBuf},
    process::{Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use process_wrap::std::ChildWrapper;
use tempfile::TempDir;

use super::search::OutOfTime;
use crate::agent::{interrupt, system::os};

/// The script waits until its `.ask` file has gone, and succeeds if a `.yes` file has come. So it
/// also gives up when the whole folder goes, as that does when the reducer ends.
const TEST_SCRIPT: &str = r#"#!/bin/sh
ask="$CLMATRIX_ASK/$$"
cp kernel.cl "$ask.part" && mv "$ask.part" "$ask.ask" || exit 1
while [ -e "$ask.ask" ]; do sleep 0.02; done
rm "$ask.yes" 2>/dev/null
"#;

const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// A running C-Vise. Dropping it ends the process.
pub struct Cvise {
    process: Box<dyn ChildWrapper>,
    folder: TempDir,
}

impl Cvise {
    /// Returns `None` where C-Vise is not installed, or its script cannot run.
    pub fn start(source: &[u8]) -> Result<Option<Self>> {
        let Ok(program) = which::which("cvise") else {
            return Ok(None);
        };
        if !cfg!(unix) {
            return Ok(None);
        }
        let folder = tempfile::tempdir()?;
        let process = spawn(&program, folder.path(), source).context("cannot start C-Vise")?;
        Ok(Some(Self { process, folder }))
    }

    /// Waits for the next source to test. It returns `None` once C-Vise has finished.
    pub fn next_proposal(&mut self, deadline: Instant) -> Result<Option<Proposal>> {
        loop {
            interrupt::check()?;
            ensure!(Instant::now() < deadline, OutOfTime);
            if let Some(status) = self.process.try_wait()? {
                self.ensure_success(status)?;
                return Ok(None);
            }
            for entry in fs::read_dir(self.folder.path())? {
                let file = entry?.path();
                if file.extension().is_some_and(|ending| ending == "ask") {
                    return Ok(Some(Proposal { file }));
                }
            }
            thread::sleep(POLL_INTERVAL);
        }
    }

    fn ensure_success(&self, status: ExitStatus) -> Result<()> {
        let log = fs::read_to_string(self.folder.path().join("log"))?;
        let last_line = log.lines().last().unwrap_or_default();
        ensure!(
            status.success(),
            "C-Vise failed ({last_line}); --no-cvise does without it"
        );
        Ok(())
    }
}

impl Drop for Cvise {
    fn drop(&mut self) {
        // This fails where C-Vise has ended by itself.
        self.process.kill().ok();
    }
}

fn spawn(program: &Path, folder: &Path, source: &[u8]) -> io::Result<Box<dyn ChildWrapper>> {
    fs::write(folder.join("kernel.cl"), source)?;
    let script = folder.join("test.sh");
    fs::write(&script, TEST_SCRIPT)?;
    #[cfg(unix)]
    fs::set_permissions(&script, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;

    let mut command = Command::new(program);
    command
        .args(["--n", "1", "--tidy"])
        // Its passes for C need a compiler that knows OpenCL's headers, which its own does not.
        .arg("--not-c")
        // The reducer's own budget limits the time.
        .args(["--timeout", "86400"])
        .args(["./test.sh", "kernel.cl"])
        .current_dir(folder)
        .env("CLMATRIX_ASK", folder)
        .env("TMPDIR", folder)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(fs::File::create(folder.join("log"))?);
    os::spawn_tree(command)
}

/// A source for which C-Vise awaits an answer.
pub struct Proposal {
    file: PathBuf,
}

impl Proposal {
    pub fn source(&self) -> io::Result<Vec<u8>> {
        fs::read(&self.file)
    }

    pub fn approve(self) -> io::Result<()> {
        fs::write(self.file.with_extension("yes"), "")?;
        fs::remove_file(self.file)
    }

    pub fn reject(self) -> io::Result<()> {
        fs::remove_file(self.file)
    }
}
