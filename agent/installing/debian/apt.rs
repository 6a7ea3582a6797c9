//! Runs apt on lists of its own, as if nothing were installed. It needs no root.
//!
//! The machine's settings for apt apply, such as its proxy. Its hooks and its pins do not.

use std::{
    env,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use anyhow::{Context, Result, anyhow, ensure};
use itertools::Itertools;

use crate::agent::{installing::folders::ClaimedFolder, interrupt};

const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
const DEFAULT_MIRROR: &str = "http://deb.debian.org/debian";
const MIRROR_VARIABLE: &str = "CLMATRIX_DEBIAN_MIRROR";
const POLL_INTERVAL: Duration = Duration::from_millis(50);
const MAX_PROBLEMS_QUOTED: usize = 3;

pub struct Apt {
    folder: ClaimedFolder,
    mirror: String,
}

impl Apt {
    pub fn new() -> Result<Self> {
        ensure!(
            which::which("apt-get").is_ok() && Path::new(KEYRING).exists(),
            "Debian's drivers need the packages apt and debian-archive-keyring"
        );
        let apt = Self {
            folder: ClaimedFolder::for_work()?,
            mirror: mirror_of_this_machine(),
        };
        for name in ["lists/partial", "archives/partial", "empty"] {
            fs::create_dir_all(apt.path(name))?;
        }
        fs::write(apt.path("status"), "")?;
        fs::write(apt.path("apt.conf"), apt.settings()?)?;
        Ok(apt)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path.join(name)
    }

    pub fn archives_folder(&self) -> PathBuf {
        self.path("archives")
    }

    fn settings(&self) -> Result<String> {
        let folder = self.folder.path.display().to_string();
        ensure!(!folder.contains(['"', '\n']), "apt cannot work in {folder}");
        let architecture = stdout_of("dpkg", &["--print-architecture"]);
        Ok(format!(
            r#"#clear APT::Update;
#clear DPkg;
#clear APT::Default-Release;
#clear APT::Architectures;
#clear Acquire::IndexTargets::deb::DEP-11;
#clear Acquire::IndexTargets::deb::DEP-11-icons-small;
#clear Acquire::IndexTargets::deb::DEP-11-icons;
#clear Acquire::IndexTargets::deb::CNF;
#clear Acquire::IndexTargets::deb::Contents-deb;
APT::Architectures {{ "{architecture}"; }};
APT::Install-Recommends "false";
APT::Install-Suggests "false";
APT::Get::List-Cleanup "false";
APT::Get::AllowUnauthenticated "false";
Acquire::AllowInsecureRepositories "false";
Acquire::Languages "none";
Acquire::GzipIndexes "false";
Dir::State "{folder}";
Dir::State::lists "{folder}/lists";
Dir::State::status "{folder}/status";
Dir::Cache "{folder}";
Dir::Cache::archives "{folder}/archives";
Dir::Cache::pkgcache "pkgcache.bin";
Dir::Log "{folder}";
Dir::Etc::sourcelist "{folder}/sources.list";
Dir::Etc::sourceparts "{folder}/empty";
Dir::Etc::preferences "{folder}/empty/none";
Dir::Etc::preferencesparts "{folder}/empty";
Debug::NoLocking "true";
"#,
            architecture = architecture.trim()
        ))
    }

    /// Makes apt see only these suites.
    pub fn use_suites(&self, suites: &[&str]) -> io::Result<()> {
        let line = |suite| format!("deb [signed-by={KEYRING}] {} {suite} main\n", self.mirror);
        fs::write(self.path("sources.list"), suites.iter().map(line).join(""))
    }

    /// Downloads the lists of the suites in use, and checks their signatures.
    pub fn update(&self) -> Result<()> {
        let arguments = ["update", "-o", "APT::Update::Error-Mode=any"];
        let updated = self.run("apt-get", &arguments, || {});
        updated.map(drop).with_context(|| {
            format!("cannot read Debian's lists; check the network, or set {MIRROR_VARIABLE}")
        })
    }

    /// Returns the program's stdout. `while_running` is called several times a second.
    pub fn run(
        &self,
        program: &str,
        arguments: &[&str],
        while_running: impl Fn(),
    ) -> Result<String> {
        let mut child = Command::new(program)
            .arg("-c")
            .arg(self.path("apt.conf"))
            .args(arguments)
            .env("LC_ALL", "C")
            .stdin(Stdio::null())
            .stdout(File::create(self.path("stdout"))?)
            .stderr(File::create(self.path("stderr"))?)
            .spawn()?;
        let status = loop {
            if let Err(interrupted) = interrupt::check() {
                child.kill().ok();
                child.wait()?;
                return Err(interrupted.into());
            }
            if let Some(status) = child.try_wait()? {
                break status;
            }
            while_running();
            thread::sleep(POLL_INTERVAL);
        };

        let read = |name| {
            fs::read(self.path(name)).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        };
        if status.success() {
            return Ok(read("stdout")?);
        }
        // On a full disk, apt cannot even write down what went wrong.
        fs::write(self.path("room"), vec![0; 1 << 20])?;
        Err(error_in(&read("stderr")?))
    }
}

fn error_in(stderr: &str) -> anyhow::Error {
    if stderr.contains("No space left") || stderr.contains("enough free space") {
        return io::Error::from(io::ErrorKind::StorageFull).into();
    }
    let is_problem = |line: &&str| line.starts_with("E: ") || line.starts_with("W: GPG");
    let problems = stderr.lines().filter(is_problem).map(|line| &line[3..]);
    anyhow!(
        "apt says: {}",
        problems.take(MAX_PROBLEMS_QUOTED).join("; ")
    )
}

fn stdout_of(program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).output();
    String::from_utf8_lossy(&output.map(|output| output.stdout).unwrap_or_default()).into_owned()
}

/// Returns the mirror from which this machine gets Debian itself.
fn mirror_of_this_machine() -> String {
    if let Some(mirror) = env::var(MIRROR_VARIABLE)
        .ok()
        .filter(|mirror| !mirror.is_empty())
    {
        return mirror;
    }
    let first_mirror = |filters: &[&str]| {
        let arguments = [
            &["indextargets", "--format", "$(REPO_URI)", "Component: main"],
            filters,
        ]
        .concat();
        stdout_of("apt-get", &arguments)
            .lines()
            .next()
            .map(String::from)
    };
    // Before its first update, apt knows only the names of its suites.
    let by_codename = || {
        let system = os_info::get();
        let codename = system
            .codename()
            .filter(|_| system.os_type() == os_info::Type::Debian)?;
        first_mirror(&["--no-release-info", &format!("Release: {codename}")])
    };
    let mirror = first_mirror(&["Label: Debian"]).or_else(by_codename);
    mirror.unwrap_or_else(|| DEFAULT_MIRROR.to_owned())
}
