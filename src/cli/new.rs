//! `new`

use std::{
    fs::{self, File},
    io::Write,
    path::PathBuf,
};

use anyhow::{Context, Result};
use clap::Args;

use super::output;
use crate::corpus;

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
        let Self { kernel, out, options } = self;
        let text = corpus::read_limited(&kernel)
            .with_context(|| format!("cannot read {}", kernel.display()))?;
        let name = kernel.file_stem().unwrap_or_default().to_string_lossy();
        let case = corpus::scaffold(&name, &text, options.as_deref())
            .with_context(|| format!("{} is a case already", kernel.display()))?;
        let Some(out) = out else { return Ok(std::io::stdout().write_all(&case)?) };
        out.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| File::create_new(&out)?.write_all(&case))
            .with_context(|| format!("cannot create {}", out.display()))?;
        if let Err(error) = corpus::load_file(&out) {
            output::warning(error);
        }
        output::note(format_args!(
            "Wrote {0}. Fill in its sizes and expected values, then: clmatrix check {0}",
            out.display()
        ));
        Ok(())
    }
}
