//! A conda channel of the test's own. Its `intel-cpu` is the driver of `tests/icd`, in invented versions.

use std::{
    collections::HashMap,
    env::consts::ARCH,
    fs,
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    process,
    sync::{Arc, Mutex},
    thread,
};

use assert_cmd::Command;
use bzip2::{Compression, write::BzEncoder};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use crate::support::*;

/// The library of this version is no driver.
pub const BROKEN_VERSION: &str = "1.7";
const SUBDIR: &str = if cfg!(target_arch = "aarch64") {
    "linux-aarch64"
} else {
    "linux-64"
};

#[derive(Clone)]
pub enum Answer {
    File(Vec<u8>),
    Missing,
    /// The file never arrives.
    Stalled,
}

pub struct Mirror {
    pub sandbox: Sandbox,
    pub url: String,
    answers: Arc<Mutex<HashMap<String, Answer>>>,
    requests: Arc<Mutex<Vec<String>>>,
}

fn file_name(package: &str, version: &str) -> String {
    format!("{package}-{version}-0.tar.bz2")
}

fn archive(path: &str, contents: &[u8]) -> Vec<u8> {
    let paths =
        json!({ "paths_version": 1, "paths": [{ "_path": path, "path_type": "hardlink" }] });
    let mut tar = tar::Builder::new(BzEncoder::new(Vec::new(), Compression::fast()));
    for (path, contents) in [
        (path, contents),
        ("info/paths.json", paths.to_string().as_bytes()),
    ] {
        let mut header = tar::Header::new_gnu();
        header.set_mode(0o755);
        header.set_size(contents.len() as u64);
        tar.append_data(&mut header, path, contents).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

fn driver_library(sandbox: &Sandbox, version: &str) -> Vec<u8> {
    if version == BROKEN_VERSION {
        return b"no library".to_vec();
    }
    let library = sandbox.path("library.so");
    let mut compile = Command::new("cc");
    compile.args([
        "-shared",
        "-fPIC",
        &format!("-DDEFAULT_VERSION=\"{version}\""),
        "-o",
    ]);
    compile
        .arg(&library)
        .arg(project_file("tests/icd/misbehave.c"))
        .assert()
        .success();
    fs::read(library).unwrap()
}

impl Mirror {
    pub fn with_versions(versions: &[&str]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mirror = Self {
            sandbox: Sandbox::new(),
            url: format!("http://{}", listener.local_addr().unwrap()),
            answers: Arc::default(),
            requests: Arc::default(),
        };
        mirror.publish(versions);

        let (answers, requests) = (mirror.answers.clone(), mirror.requests.clone());
        thread::spawn(move || {
            let mut stalled = Vec::new();
            for connection in listener.incoming().flatten() {
                let path = read_path(&connection);
                let answer = answers.lock().unwrap().get(&path).cloned();
                requests.lock().unwrap().push(path);
                match answer.unwrap_or(Answer::Missing) {
                    Answer::File(body) => respond(connection, "200 OK", &body),
                    Answer::Missing => respond(connection, "404 Not Found", b""),
                    Answer::Stalled => stalled.push(connection),
                }
            }
        });
        mirror
    }

    /// Replaces the channel's list of packages.
    pub fn publish(&self, versions: &[&str]) {
        let loader = fs::read(format!("/usr/lib/{ARCH}-linux-gnu/libOpenCL.so.1")).unwrap();
        let mut packages = Map::new();
        self.add(
            &mut packages,
            "ocl-icd",
            "1",
            archive("lib/libOpenCL.so.1", &loader),
        );
        for version in versions {
            let library = driver_library(&self.sandbox, version);
            self.add(
                &mut packages,
                "intel-opencl-rt",
                version,
                archive("lib/libintelocl.so", &library),
            );
        }

        let mut answers = self.answers.lock().unwrap();
        let list = json!({ "packages": packages }).to_string();
        answers.insert(
            format!("/{SUBDIR}/repodata.json"),
            Answer::File(list.into()),
        );
        answers.insert("/noarch/repodata.json".into(), Answer::File("{}".into()));
    }

    fn add(&self, packages: &mut Map<String, Value>, name: &str, version: &str, archive: Vec<u8>) {
        let record = json!({
            "name": name, "version": version, "build": "0", "build_number": 0, "depends": [],
            "license": "Invented-1.0", "size": archive.len(), "sha256": hex::encode(Sha256::digest(&archive)),
        });
        packages.insert(file_name(name, version), record);
        let path = format!("/{SUBDIR}/{}", file_name(name, version));
        self.answers
            .lock()
            .unwrap()
            .insert(path, Answer::File(archive));
    }

    /// Changes what the mirror answers for one version's package, and returns the answer before.
    pub fn set_answer(&self, version: &str, answer: Answer) -> Answer {
        let path = format!("/{SUBDIR}/{}", file_name("intel-opencl-rt", version));
        self.answers.lock().unwrap().insert(path, answer).unwrap()
    }

    pub fn download_count(&self, version: &str) -> usize {
        let name = file_name("intel-opencl-rt", version);
        self.requests
            .lock()
            .unwrap()
            .iter()
            .filter(|path| path.ends_with(&name))
            .count()
    }

    /// Prepares a call of clmatrix. Spaces separate its arguments.
    pub fn std_command(&self, arguments: &str) -> process::Command {
        let mut command = self
            .sandbox
            .std_command(&Vec::from_iter(arguments.split(' ')));
        command
            .env("CLMATRIX_CONDA_MIRROR", &self.url)
            .env("NO_PROXY", "127.0.0.1");
        command
    }

    /// Runs clmatrix, which must end with this status. Returns its stderr and then its stdout.
    pub fn output(&self, arguments: &str, status: i32) -> String {
        let finished = Command::from_std(self.std_command(arguments))
            .assert()
            .code(status);
        let output = finished.get_output();
        stderr_text(output) + &String::from_utf8_lossy(&output.stdout)
    }

    pub fn json(&self, arguments: &str) -> Vec<Value> {
        let finished = Command::from_std(self.std_command(arguments))
            .assert()
            .success();
        json_lines(finished.get_output())
    }

    /// Returns the folders of drivers and of work that are there.
    pub fn folders(&self) -> Vec<String> {
        let entries = fs::read_dir(self.sandbox.path("drivers"))
            .unwrap()
            .flatten();
        let folders =
            entries.filter(|entry| entry.path().is_dir() && entry.file_name() != ".locks");
        folders
            .map(|entry| entry.file_name().into_string().unwrap())
            .collect()
    }
}

fn read_path(connection: &TcpStream) -> String {
    let lines = BufReader::new(connection).lines().map_while(Result::ok);
    let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
    let path = head.first().and_then(|line| line.split(' ').nth(1));
    path.unwrap_or_default().to_owned()
}

fn respond(mut connection: TcpStream, status: &str, body: &[u8]) {
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    );
    connection.write_all(&[head.as_bytes(), body].concat()).ok();
}
