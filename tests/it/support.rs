//! What all integration tests share: a sandbox to run clmatrix in, drivers, and assertions.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{self, Output},
    sync::LazyLock,
    thread,
    time::{Duration, Instant},
};

use assert_cmd::Command;
use itertools::Itertools;
use serde_json::Value;
use tempfile::TempDir;

// `scripts/test` installs these driver libraries. Each can be given to `--icd` as it is.
pub const POCL: &str = "libpocl.so.2";
pub const RUSTICL: &str = "libRusticlOpenCL.so.1";
pub const OCLGRIND: &str = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";

/// This deadline only keeps a broken test from hanging, so it is generous.
pub const WAIT_LIMIT: Duration = Duration::from_secs(180);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Returns the folder in which the tests keep the drivers that they download.
pub fn lab() -> PathBuf {
    let folder = env::var_os("CLMATRIX_LAB").map(PathBuf::from);
    folder
        .unwrap_or_else(|| env::temp_dir().join("clmatrix-lab"))
        .join("drivers")
}

/// Installs a driver of conda-forge, such as `pocl@7.1`, and returns its ICD file.
pub fn lab_driver(release: &str) -> String {
    let mut install = Command::new(env!("CARGO_BIN_EXE_clmatrix"));
    install
        .args(["drivers", "install", release])
        .env("CLMATRIX_DRIVERS", lab());
    install.assert().success();
    let icd = lab().join(release.replace('@', "-")).join("driver.icd");
    icd.to_str().unwrap().to_owned()
}

/// Returns the path of the driver in `tests/icd`, which is built on the first call.
///
/// It misbehaves on demand. Words in a kernel, such as `hang_build`, tell it how.
pub fn misbehaving_driver() -> &'static str {
    static LIBRARY: LazyLock<String> = LazyLock::new(|| {
        let library = format!("{}/libmisbehave.so", env!("CARGO_TARGET_TMPDIR"));

        // Another test process may be loading the library, so it is replaced in one step.
        let new_build = format!("{library}.{}", process::id());
        Command::new("cc")
            .args(["-shared", "-fPIC", "-o", &new_build])
            .arg(project_file("tests/icd/misbehave.c"))
            .assert()
            .success();
        fs::rename(new_build, &library).unwrap();
        library
    });
    &LIBRARY
}

/// Compiles the program `tests/icd/NAME.c`, and returns its path.
pub fn compile_application(name: &str) -> String {
    let program = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));

    // Another test process may be running the program, so it is replaced in one step.
    let new_build = format!("{program}.{}", process::id());
    Command::new("cc")
        .arg(project_file(&format!("tests/icd/{name}.c")))
        .args(["-lOpenCL", "-ldl", "-pthread", "-o", &new_build])
        .assert()
        .success();
    fs::rename(new_build, &program).unwrap();
    program
}

/// Returns the absolute path of a file in the repository.
pub fn project_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Returns a case file with one launch, whose kernel has this body and must turn `*v` from 1 into 2.
pub fn case_text(header: &str, body: &str) -> String {
    let launch = r#"launch = [{ kernel = "k", global = [1], args = [{ buffer = "int", data = [1], expect = [2] }] }]"#;
    format!("/*+++\n{header}\n{launch}\n+++*/\nkernel void k(global int *v) {{\n{body}\n}}\n")
}

/// A temporary folder with its own database, in which the real binary runs.
pub struct Sandbox {
    folder: TempDir,
}

impl Sandbox {
    pub fn new() -> Self {
        Self {
            folder: TempDir::new().unwrap(),
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn db(&self) -> PathBuf {
        self.path("clmatrix.db")
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes a file, makes its folders if needed, and returns its path.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// Writes the [`case_text`] of this header and body into the folder `cases`.
    pub fn write_case(&self, id: &str, header: &str, body: &str) {
        self.write(&format!("cases/{id}.cl"), case_text(header, body));
    }

    /// Writes a case for each pair of an id and a kernel's body.
    pub fn write_cases(&self, cases: &[(&str, &str)]) {
        for (id, body) in cases {
            self.write_case(id, "", body);
        }
    }

    /// Prepares a call of clmatrix in this folder and on its database, for a test that spawns it.
    pub fn std_command(&self, args: &[&str]) -> process::Command {
        let mut command = process::Command::new(env!("CARGO_BIN_EXE_clmatrix"));
        command
            .args(args)
            .current_dir(self.folder.path())
            .env("CLMATRIX_DB", self.db())
            .env("CLMATRIX_DRIVERS", self.path("drivers"))
            .env("RUSTICL_ENABLE", "llvmpipe")
            .env("MISBEHAVE_STATE", self.folder.path())
            .env_remove("CLMATRIX_SERVER")
            .env_remove("CLMATRIX_TOKEN");
        command
    }

    /// Prepares a call of clmatrix for a test that waits for its end.
    pub fn command(&self, args: &[&str]) -> Command {
        Command::from_std(self.std_command(args))
    }

    /// Runs a command that must succeed, and returns its stdout.
    pub fn stdout(&self, args: &[&str]) -> String {
        let finished = self.command(args).assert().success();
        String::from_utf8(finished.get_output().stdout.clone()).unwrap()
    }

    /// Runs a command that must succeed, and returns its stderr.
    pub fn stderr(&self, args: &[&str]) -> String {
        let finished = self.command(args).assert().success();
        stderr_text(finished.get_output())
    }

    /// Runs a command that must succeed, and returns the JSON Lines that it prints.
    pub fn json(&self, args: &[&str]) -> Vec<Value> {
        let finished = self.command(args).assert().success();
        json_lines(finished.get_output())
    }

    /// Runs a command that must exit with 2, and returns its stderr.
    pub fn error_message(&self, args: &[&str]) -> String {
        let finished = self.command(args).assert().code(2);
        stderr_text(finished.get_output())
    }

    /// Prepares `clmatrix run --json` on the folder `cases`.
    pub fn run_command(&self, driver: &str, flags: &[&str]) -> process::Command {
        let mut command = self.std_command(&["run", "--json", "--cases", "cases", "--icd", driver]);
        command.args(flags);
        command
    }

    /// Runs the cases in the folder `cases`, and returns the results that the run prints.
    pub fn run_cases(&self, driver: &str, flags: &[&str]) -> Vec<Value> {
        let finished = Command::from_std(self.run_command(driver, flags))
            .assert()
            .success();
        json_lines(finished.get_output())
    }

    pub fn import(&self, runs: &[Value]) {
        let lines: String = runs.iter().map(|run| format!("{run}\n")).collect();
        self.write("import.jsonl", lines);
        self.stdout(&["import", "import.jsonl"]);
    }

    pub fn exported_runs(&self) -> Vec<Value> {
        self.json(&["export", "--format", "runs"])
    }

    /// Returns the results of all runs in the database.
    pub fn stored_results(&self) -> Vec<Value> {
        self.exported_runs()
            .iter()
            .flat_map(|run| run["results"].as_array().unwrap().clone())
            .collect()
    }
}

pub fn stderr_text(output: &Output) -> String {
    String::from_utf8(output.stderr.clone()).unwrap()
}

/// Parses the stdout of a command as JSON Lines.
pub fn json_lines(output: &Output) -> Vec<Value> {
    parse_json_lines(&output.stdout)
}

pub fn parse_json_lines(text: &[u8]) -> Vec<Value> {
    serde_json::Deserializer::from_slice(text)
        .into_iter()
        .map(Result::unwrap)
        .collect()
}

/// Returns a line for each value, with the fields that these JSON pointers name. The lines are sorted.
///
/// The pointers `/case` and `/status` give lines such as `link/a pass`. A missing field is `-`.
pub fn sorted_fields(values: &[Value], pointers: &[&str]) -> Vec<String> {
    let line_of = |value: &Value| {
        let mut fields = pointers.iter().map(|pointer| field_text(value, pointer));
        fields.join(" ")
    };
    values.iter().map(line_of).sorted().collect()
}

fn field_text(value: &Value, pointer: &str) -> String {
    match value.pointer(pointer) {
        Some(Value::String(text)) => text.clone(),
        Some(other) => other.to_string(),
        None => "-".into(),
    }
}

/// Waits for something that another process does, and returns what `poll` then finds.
pub fn wait_for<T>(what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = poll() {
            return found;
        }
        assert!(started.elapsed() < WAIT_LIMIT, "never happened: {what}");
        thread::sleep(POLL_INTERVAL);
    }
}

pub fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    wait_for(what, || has_happened().then_some(()));
}

/// Sends the signal of this name, such as `TERM`, to a process.
pub fn send_signal(pid: u32, name: &str) {
    let mut kill = process::Command::new("kill");
    kill.args(["-s", name, &pid.to_string()]);
    assert!(kill.status().unwrap().success());
}

#[track_caller]
pub fn assert_has(text: impl AsRef<str>, part: &str) {
    let text = text.as_ref();
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

/// Asserts that `current` has all that an earlier release wrote. It may have more fields.
pub fn assert_keeps_fields(released: &Value, current: &Value) {
    match (released, current) {
        (Value::Object(fields), _) => {
            for (key, value) in fields {
                assert_keeps_fields(value, &current[key]);
            }
        }
        (Value::Array(released), Value::Array(current)) if released.len() == current.len() => {
            for (released_item, current_item) in released.iter().zip(current) {
                assert_keeps_fields(released_item, current_item);
            }
        }
        _ => assert_eq!(released, current),
    }
}
