//! `new`

use std::{
    fs::{self, File},
    io::Write,
    path::PathBuf,
};

use anyhow::{Context, Result, ensure};
use clap::Args;
use itertools::Itertools;

use super::{files, output, selection};
use crate::{
    corpus,
    model::{Case, Plan},
    text,
};

#[derive(Args)]
pub struct New {
    /// An OpenCL C file
    #[arg(value_name = "FILE.cl")]
    kernel: PathBuf,
    /// The case file to create [default: stdout]
    #[arg(long, value_name = "FILE.cl")]
    out: Option<PathBuf>,
    /// The build options that your application passes, as in '-DK=12'
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    options: Option<String>,
}

impl New {
    pub fn run(self) -> Result<()> {
        let Self {
            kernel,
            out,
            options,
        } = self;
        let text = corpus::read_limited(&kernel)
            .with_context(|| format!("cannot read {}", kernel.display()))?;
        let name = kernel.file_stem().unwrap_or_default().to_string_lossy();
        let scaffold = |text: &[u8], options: &str| {
            corpus::scaffold(&name, text, options)
                .with_context(|| format!("{} is a case already", kernel.display()))
        };
        let options = options.unwrap_or_default();
        let case = scaffold(
            &text,
            &corpus::options_from_folder(&options, kernel.parent()),
        )?;
        let Some(out) = out else {
            return Ok(std::io::stdout().write_all(&case)?);
        };
        ensure!(
            !out.exists(),
            "cannot create {}: it exists already",
            out.display()
        );

        // A kernel whose headers cannot be gathered still gets its case, and the warning below.
        let case = match corpus::load_file_with_options(&kernel, &options) {
            Ok(Case {
                plan: Plan { build, .. },
                ..
            }) if !build.includes.is_empty() => {
                let copies = files::write_headers(&build, &out)?;
                if !copies.is_empty() {
                    let names = copies.iter().map(|it| it.display()).collect_vec();
                    output::note(format_args!(
                        "Copied its headers: {}.",
                        text::some_of(&names, 5)
                    ));
                }
                scaffold(&build.source, &build.options)?
            }
            _ => case,
        };
        out.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| File::create_new(&out)?.write_all(&case))
            .with_context(|| format!("cannot create {}", out.display()))?;
        match corpus::load_file(&out) {
            Ok(case) => selection::warn_of_unresolved_headers(&[case]),
            Err(error) => output::warning(error),
        }
        output::note(format_args!(
            "Wrote {0}. Fill in its sizes and expected values, then: clmatrix check {0}",
            out.display()
        ));
        Ok(())
    }
}
