//! Lets C-Vise propose sources. Its test script hands each back through a folder, to the warm workers.

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use process_wrap::std::ChildWrapper;

use super::{ReduceListener, Reducer, syntax, with_text};
use crate::agent::{interrupt, system::os};

/// It gives up once the folder has gone, as it has when the reducer is.
const SCRIPT: &str = r#"#!/bin/sh
ask="$CLMATRIX_ASK/$$"
cp kernel.cl "$ask.part" && mv "$ask.part" "$ask.ask" || exit 1
while [ -e "$ask.ask" ]; do sleep 0.02; done
rm "$ask.yes" 2>/dev/null
"#;

struct Running(Box<dyn ChildWrapper>);

impl Drop for Running {
    fn drop(&mut self) {
        // This fails where it has ended by itself.
        self.0.kill().ok();
    }
}

fn start(program: &Path, folder: &Path, source: &[u8]) -> std::io::Result<Running> {
    fs::write(folder.join("kernel.cl"), source)?;
    fs::write(folder.join("test.sh"), SCRIPT)?;
    #[cfg(unix)]
    fs::set_permissions(
        folder.join("test.sh"),
        std::os::unix::fs::PermissionsExt::from_mode(0o755),
    )?;
    let mut command = Command::new(program);
    // Its passes for C need a compiler that knows OpenCL's headers, which its own does not.
    command.args([
        "--n",
        "1",
        "--not-c",
        "--tidy",
        "--timeout",
        "86400",
        "./test.sh",
        "kernel.cl",
    ]);
    command
        .current_dir(folder)
        .env("CLMATRIX_ASK", folder)
        .env("TMPDIR", folder);
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(fs::File::create(folder.join("log"))?);
    os::spawn_tree(command).map(Running)
}

impl<W: ReduceListener> Reducer<'_, W> {
    /// Does nothing where C-Vise is not installed.
    pub(super) fn with_cvise(&mut self) -> Result<()> {
        let Some(program) = which::which("cvise").ok().filter(|_| cfg!(unix)) else {
            return Ok(());
        };
        let folder = tempfile::tempdir()?;
        let mut cvise = start(&program, folder.path(), &self.best().build.source)
            .context("cannot start C-Vise")?;
        loop {
            interrupt::check()?;
            if let Some(status) = cvise.0.try_wait()? {
                let log = fs::read_to_string(folder.path().join("log"))?;
                let last = log.lines().last().unwrap_or_default();
                ensure!(
                    status.success(),
                    "C-Vise failed ({last}); --no-cvise does without it"
                );
                return Ok(());
            }
            for entry in fs::read_dir(folder.path())? {
                let question = entry?.path();
                if question.extension().is_some_and(|ending| ending == "ask") {
                    self.answer(&question)?;
                }
            }
            thread::sleep(Duration::from_millis(5));
        }
    }

    fn answer(&mut self, question: &Path) -> Result<()> {
        let source = fs::read(question)?;
        let candidate = with_text(self.best(), 0, |_| source);
        if let Some(plan) = self.test(&candidate, "C-Vise")? {
            fs::write(question.with_extension("yes"), "")?;
            // It also reflows the source, which is no progress.
            if syntax::tokens(&plan.build.source).len()
                < syntax::tokens(&self.best().build.source).len()
            {
                self.accept(plan)?;
            }
        }
        Ok(fs::remove_file(question)?)
    }
}
