//! A scratch folder with a database, and the drivers that tests run on.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{self, Output},
    sync::LazyLock,
    thread,
    time::{Duration, Instant},
};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

/// Driver libraries that `scripts/test` installs. `--icd` takes each as it is.
pub const POCL: &str = "libpocl.so.2";
pub const RUSTICL: &str = "libRusticlOpenCL.so.1";
pub const OCLGRIND: &str = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";

pub fn lab() -> PathBuf {
    env::var_os("CLMATRIX_LAB").map_or_else(|| env::temp_dir().join("clmatrix-lab"), PathBuf::from)
}

/// The ICD file of a driver that `scripts/lab` installs, for tests that `scripts/test --all` runs.
pub fn lab_driver(name: &str) -> String {
    let icd = lab().join(format!("{name}.icd"));
    assert!(
        icd.exists(),
        "{name} is not installed: run scripts/lab {name}"
    );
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
            .env("MISBEHAVE_STATE", self.0.path())
            .env_remove("CLMATRIX_SERVER")
            .env_remove("CLMATRIX_TOKEN");
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        Command::from_std(self.process(args))
    }

    /// The stdout of a command that must succeed.
    pub fn stdout(&self, args: &[&str]) -> String {
        String::from_utf8(
            self.command(args)
                .assert()
                .success()
                .get_output()
                .stdout
                .clone(),
        )
        .unwrap()
    }

    /// The stderr of a command that must exit with 2.
    pub fn refusal(&self, args: &[&str]) -> String {
        String::from_utf8(
            self.command(args)
                .assert()
                .code(2)
                .get_output()
                .stderr
                .clone(),
        )
        .unwrap()
    }

    /// The JSON Lines of a command that must succeed.
    pub fn json(&self, args: &[&str]) -> Vec<Value> {
        json_lines(self.command(args).assert().success().get_output())
    }
}

pub fn json_lines(output: &Output) -> Vec<Value> {
    json_of(&output.stdout)
}

pub fn json_of(text: &[u8]) -> Vec<Value> {
    serde_json::Deserializer::from_slice(text)
        .into_iter()
        .map(Result::unwrap)
        .collect()
}

/// Waits for something that another process does. The deadline only keeps a broken test from hanging.
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(
            began.elapsed() < Duration::from_secs(180),
            "never happened: {what}"
        );
        thread::sleep(Duration::from_millis(20));
    }
}

/// These fields of each line, with spaces between them.
pub fn fields(lines: &[Value], pointers: &[&str]) -> Vec<String> {
    let text = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), String::from)
    };
    let line = |line: &Value| {
        pointers
            .iter()
            .map(|it| line.pointer(it).map_or("-".into(), text))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let mut lines: Vec<_> = lines.iter().map(line).collect();
    lines.sort();
    lines
}

#[track_caller]
pub fn assert_has(text: impl AsRef<str>, part: &str) {
    assert!(
        text.as_ref().contains(part),
        "`{part}` is not in:\n{}",
        text.as_ref()
    );
}

pub fn signal(pid: u32, name: &str) {
    assert!(
        process::Command::new("kill")
            .args(["-s", name, &pid.to_string()])
            .status()
            .unwrap()
            .success()
    );
}

/// A case with one launch, whose kernel has this body and must turn `*v` from 1 into 2.
pub fn case(header: &str, body: &str) -> String {
    let launch = r#"launch = [{ kernel = "k", global = [1], args = [{ buffer = "int", data = [1], expect = [2] }] }]"#;
    format!("/*+++\n{header}\n{launch}\n+++*/\nkernel void k(global int *v) {{\n{body}\n}}\n")
}

/// The driver of `tests/icd`, built once.
pub fn misbehaving() -> &'static str {
    static LIBRARY: LazyLock<String> = LazyLock::new(|| {
        let library = format!("{}/libmisbehave.so", env!("CARGO_TARGET_TMPDIR"));
        let own = format!("{library}.{}", process::id());
        let mut compile = Command::new("cc");
        compile
            .args(["-shared", "-fPIC", "-o", &own])
            .arg(project_file("tests/icd/misbehave.c"))
            .assert()
            .success();
        fs::rename(own, &library).unwrap();
        library
    });
    &LIBRARY
}

impl Sandbox {
    /// Writes a case for each pair of an id and a kernel's body.
    pub fn cases(&self, cases: &[(&str, &str)]) {
        for (id, body) in cases {
            self.write(&format!("cases/{id}.cl"), case("", body));
        }
    }

    /// `run --json` of the sandbox's cases.
    pub fn running(&self, driver: &str, flags: &[&str]) -> process::Command {
        self.process(
            &[
                &["run", "--json", "--cases", "cases", "--icd", driver],
                flags,
            ]
            .concat(),
        )
    }

    pub fn run(&self, driver: &str, flags: &[&str]) -> Vec<Value> {
        json_lines(
            Command::from_std(self.running(driver, flags))
                .assert()
                .success()
                .get_output(),
        )
    }

    pub fn import(&self, runs: &[Value]) {
        self.write(
            "import.jsonl",
            runs.iter()
                .map(|run| format!("{run}\n"))
                .collect::<String>(),
        );
        self.stdout(&["import", "import.jsonl"]);
    }

    pub fn exported(&self) -> Vec<Value> {
        self.json(&["export", "--format", "runs"])
    }

    /// The stored results of all runs.
    pub fn results(&self) -> Vec<Value> {
        self.exported()
            .iter()
            .flat_map(|run| run["results"].as_array().unwrap().clone())
            .collect()
    }
}
