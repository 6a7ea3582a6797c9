//! A scratch folder with a database, and the drivers that tests run on.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{self, Output},
};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

/// Driver libraries that `scripts/test` installs. `--icd` takes each as it is.
pub const POCL: &str = "libpocl.so.2";
pub const RUSTICL: &str = "libRusticlOpenCL.so.1";
pub const OCLGRIND: &str = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";

/// The ICD file of a driver that `scripts/lab` installs, for tests that `scripts/test --all` runs.
pub fn lab_driver(name: &str) -> String {
    let lab = env::var_os("CLMATRIX_LAB")
        .map_or_else(|| env::temp_dir().join("clmatrix-lab"), PathBuf::from);
    let icd = lab.join(format!("{name}.icd"));
    assert!(icd.exists(), "{name} is not installed: run scripts/lab {name}");
    icd.to_str().unwrap().to_owned()
}

/// A file of the repository.
pub fn project_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn db(&self) -> PathBuf {
        self.path("clmatrix.db")
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// The binary, in this folder and on its database, for a test that spawns it.
    pub fn process(&self, args: &[&str]) -> process::Command {
        let mut command = process::Command::new(env!("CARGO_BIN_EXE_clmatrix"));
        command.args(args).current_dir(self.0.path());
        command
            .env("CLMATRIX_DB", self.db())
            .env("RUSTICL_ENABLE", "llvmpipe")
            .env_remove("CLMATRIX_TOKEN");
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        Command::from_std(self.process(args))
    }

    /// The stdout of a command that must succeed.
    pub fn stdout(&self, args: &[&str]) -> String {
        String::from_utf8(self.command(args).assert().success().get_output().stdout.clone())
            .unwrap()
    }

    /// The stderr of a command that must exit with 2.
    pub fn refusal(&self, args: &[&str]) -> String {
        String::from_utf8(self.command(args).assert().code(2).get_output().stderr.clone()).unwrap()
    }

    /// The JSON Lines of a command that must succeed.
    pub fn json(&self, args: &[&str]) -> Vec<Value> {
        json_lines(self.command(args).assert().success().get_output())
    }
}

pub fn json_lines(output: &Output) -> Vec<Value> {
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()
}
