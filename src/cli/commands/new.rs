//! `clmatrix new` starts a case from a kernel.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use clap::Args;
use itertools::Itertools;

use crate::{
    cli::{files, output, selection},
    corpus,
    model::plan::Build,
    text,
};

const MAX_HEADERS_LISTED: usize = 5;

const EXAMPLES: &str = "\
Examples:
    Turn a kernel into a case, fill in the new file, and try it on every driver:
        clmatrix new blur.cl --options '-DRADIUS=3' --out my-cases/blur.cl
        clmatrix check my-cases/blur.cl";

/// Start a case from an existing kernel
///
/// The case is a copy of the kernel with a description of how to run it, in which you fill in the
/// sizes and the expected values. With --out, the headers that the kernel includes are copied too.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct NewArgs {
    /// The OpenCL C file that holds the kernel
    #[arg(value_name = "FILE.cl")]
    kernel: PathBuf,
    /// Create this case file, which must not exist yet [default: stdout]
    #[arg(long, value_name = "FILE.cl")]
    out: Option<PathBuf>,
    /// The build options that your application passes, such as '-DK=12'
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    options: Option<String>,
}

impl NewArgs {
    pub fn run(self) -> Result<()> {
        let source = corpus::read_within_limit(&self.kernel)
            .with_context(|| format!("cannot read {}", self.kernel.display()))?;
        let options = corpus::options_for_case_folder(self.build_options(), self.kernel.parent());
        let mut case_text = self.scaffold(&source, &options)?;

        let Some(path) = &self.out else {
            return Ok(io::stdout().write_all(&case_text)?);
        };
        let name = path.display();
        if path.exists() {
            bail!("cannot create {name}: it exists already; give --out a new file");
        }

        if let Some(build) = self.build_with_headers() {
            copy_headers(&build, path)?;
            case_text = self.scaffold(&build.source, &build.options)?;
        }
        create_file(path, &case_text).with_context(|| format!("cannot create {name}"))?;

        match corpus::load_file(path) {
            Ok(case) => selection::warn_of_unresolved_headers(&[case]),
            Err(error) => output::warning(error),
        }
        output::note(format_args!(
            "Wrote {name}. Fill in its sizes and expected values, then: clmatrix check {name}"
        ));
        Ok(())
    }

    fn build_options(&self) -> &str {
        self.options.as_deref().unwrap_or_default()
    }

    fn scaffold(&self, source: &[u8], build_options: &str) -> Result<Vec<u8>> {
        let name = self
            .kernel
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        corpus::scaffold(&name, source, build_options).with_context(|| {
            let kernel = self.kernel.display();
            format!("{kernel} is a case already; `clmatrix check {kernel}` runs it")
        })
    }

    /// Returns the kernel's build if it includes headers.
    ///
    /// A kernel whose headers cannot be gathered still gets its case. Loading that case then warns.
    fn build_with_headers(&self) -> Option<Build> {
        let case = corpus::load_file_with_options(&self.kernel, self.build_options()).ok()?;
        let build = case.plan.build;
        if build.includes.is_empty() {
            return None;
        }
        Some(build)
    }
}

fn copy_headers(build: &Build, case_file: &Path) -> Result<()> {
    let copies = files::write_headers(build, case_file)?;
    if !copies.is_empty() {
        let names = copies.iter().map(|copy| copy.display()).collect_vec();
        let names = text::list_at_most(&names, MAX_HEADERS_LISTED);
        output::note(format_args!("Copied its headers: {names}."));
    }
    Ok(())
}

/// Unlike `files::write`, this never replaces a file.
fn create_file(path: &Path, content: &[u8]) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    File::create_new(path)?.write_all(content)
}
