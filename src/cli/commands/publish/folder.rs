//! Puts a site into a folder. It replaces or removes only files that an earlier site put there.

use std::{
    collections::BTreeSet,
    fs, io,
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use crate::cli::files;

/// This file lists the site's files, one on each line.
const LIST_NAME: &str = ".clmatrix-site";

pub struct SiteFolder {
    root: PathBuf,
    earlier_files: BTreeSet<String>,
}

impl SiteFolder {
    /// Fails for a folder with other contents. Hidden ones, such as `.git`, do not count.
    pub fn open(root: &Path) -> Result<Self> {
        let mut folder = Self {
            root: root.to_owned(),
            earlier_files: BTreeSet::new(),
        };
        if !root.exists() {
            return Ok(folder);
        }
        ensure!(root.is_dir(), "{} is not a folder", root.display());

        if root.join(LIST_NAME).exists() {
            let list = fs::read_to_string(root.join(LIST_NAME))?;
            let inside = list.lines().filter(|file| stays_inside(file));
            folder.earlier_files = inside.map(String::from).collect();
            return Ok(folder);
        }
        for entry in fs::read_dir(root)? {
            let name = entry?.file_name();
            ensure!(
                name.as_encoded_bytes().starts_with(b"."),
                "{} holds {}, and `publish` has not written it. Name a new folder, such as {}",
                root.display(),
                name.display(),
                root.join("opencl").display()
            );
        }
        Ok(folder)
    }

    /// Copies these files from `staging`, and removes those of the earlier site that are not among them.
    pub fn replace_site(&self, staging: &Path, new_files: &BTreeSet<String>) -> Result<()> {
        for file in new_files.difference(&self.earlier_files) {
            let path = self.root.join(file);
            ensure!(
                path.symlink_metadata().is_err(),
                "{} is in the way, and `publish` has not written it",
                path.display()
            );
        }

        // If this is cut short, the next site still knows every file for its own.
        self.write_list(new_files.union(&self.earlier_files))?;
        for file in new_files {
            let path = self.root.join(file);
            let copy = || {
                fs::create_dir_all(path.with_file_name(""))?;
                fs::copy(staging.join(file), &path)
            };
            copy().with_context(|| format!("cannot write {}", path.display()))?;
        }
        for file in self.earlier_files.difference(new_files) {
            self.remove(file)?;
        }
        self.write_list(new_files.iter())
    }

    fn write_list<'a>(&self, mut site_files: impl Iterator<Item = &'a String>) -> Result<()> {
        let list = site_files.join("\n");
        files::write(&self.root.join(LIST_NAME), |file| {
            Ok(writeln!(file, "{list}")?)
        })
    }

    fn remove(&self, file: &str) -> Result<()> {
        let path = self.root.join(file);
        if let Err(error) = fs::remove_file(&path)
            && error.kind() != io::ErrorKind::NotFound
        {
            return Err(error).with_context(|| format!("cannot remove {}", path.display()));
        }

        // A folder's name can tell of a case too. One that is not empty stays.
        let folders = path.ancestors().skip(1);
        for folder in folders.take_while(|folder| *folder != self.root) {
            fs::remove_dir(folder).ok();
        }
        Ok(())
    }
}

fn stays_inside(file: &str) -> bool {
    let mut parts = Path::new(file).components();
    !file.is_empty() && parts.all(|part| matches!(part, Component::Normal(_)))
}
