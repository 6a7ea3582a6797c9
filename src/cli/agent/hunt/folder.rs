//! The folder into which a hunt writes its cases.

use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, ensure};
use itertools::Itertools;

use crate::{
    agent::{
        drivers::Device,
        hunting::{self, Finding},
    },
    cli::{files, output},
    corpus,
    model::{Case, CaseInfo, Plan},
};

/// While a hunt runs on a GPU, this file holds what the card was given last.
const RUNNING_FILE: &str = "running.txt";
const DOUBTFUL_FOLDER: &str = "doubtful";
const GENERATED_PREFIX: &str = "seed-";
const MAX_NAME_WORDS: usize = 8;

pub struct HuntFolder<'a> {
    path: &'a Path,
}

impl<'a> HuntFolder<'a> {
    /// Fails at once if nothing could be written there, and not at the first finding.
    pub fn open(path: &'a Path) -> Result<Self> {
        ensure!(!path.is_file(), "{} is not a folder", path.display());
        let probe = fs::create_dir_all(path).and_then(|()| tempfile::tempfile_in(path));
        probe.with_context(|| format!("cannot write into {}", path.display()))?;
        let folder = Self { path };
        folder.keep_kernel_of_lockup()?;
        Ok(folder)
    }

    /// Returns the findings of earlier hunts. What is no case is not this command's concern.
    pub fn earlier_cases(&self) -> Vec<Case> {
        let entries = fs::read_dir(self.path).into_iter().flatten().flatten();
        let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
        let findings =
            names.filter(|name| name.ends_with(".cl") && !name.starts_with(GENERATED_PREFIX));
        findings
            .sorted()
            .filter_map(|name| corpus::load_file(&self.path.join(name)).ok())
            .collect()
    }

    pub fn write_finding(&self, finding: &Finding, device: &Device) -> Result<PathBuf> {
        let description =
            format!("{} {}", device.family().name(), finding.subject()).to_lowercase();
        let words = description.split(|character: char| !character.is_ascii_alphanumeric());
        let telling_words = words.filter(|word| !matches!(*word, "" | "a" | "an" | "and" | "the"));
        // Two drivers can get one kernel wrong in two ways, which the revision tells apart.
        let revision = finding.plan.revision();
        let name = format!(
            "{}-{}.cl",
            telling_words.take(MAX_NAME_WORDS).join("-"),
            &revision.as_str()[..6]
        );

        let file = match finding.doubt {
            Some(_) => self.path.join(DOUBTFUL_FOLDER).join(name),
            None => self.path.join(name),
        };
        // An earlier hunt has written the same kernel, and the user may have added to it.
        if !file.exists() {
            files::write_case(&finding.plan, &finding.case_info(), &file)?;
        }
        Ok(file)
    }

    pub fn write_generated(&self, seed: u64, plan: &Plan) -> Result<()> {
        let file = self.path.join(format!("{GENERATED_PREFIX}{seed}.cl"));
        files::write_case(plan, &hunting::case_info(seed), &file).map(drop)
    }

    /// Returns once the file is on disk, since the kernels may take the machine down.
    pub fn write_running_kernel(&self, plan: &Plan) -> Result<()> {
        let info = CaseInfo {
            title:
                "The kernels that were running when a hunt ended abruptly give the right results"
                    .to_owned(),
            tags: vec!["locks-machine".to_owned()],
            ..CaseInfo::default()
        };
        let contents = corpus::write_case_file(plan, &info).map_err(|error| anyhow!(error))?;
        let mut file = File::create(self.path.join(RUNNING_FILE))?;
        file.write_all(&contents)?;
        Ok(file.sync_all()?)
    }

    pub fn clear_running_kernel(&self) {
        fs::remove_file(self.path.join(RUNNING_FILE)).ok();
    }

    fn keep_kernel_of_lockup(&self) -> Result<()> {
        let Ok(contents) = fs::read(self.path.join(RUNNING_FILE)) else {
            return Ok(());
        };
        if let Ok(case) = corpus::parse_standalone("running.cl", &contents) {
            let name = format!("lock-up-{}.cl", case.revision());
            let file = self.path.join(DOUBTFUL_FOLDER).join(name);
            files::write(&file, |writer| Ok(writer.write_all(&contents)?))?;
            output::warning(format_args!(
                "an earlier hunt ended abruptly. If the machine went down, {} has what the GPU was running",
                file.display()
            ));
        }
        self.clear_running_kernel();
        Ok(())
    }
}
