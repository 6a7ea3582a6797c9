//! `clmatrix publish` writes the dashboard as a static site.

mod folder;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use self::folder::SiteFolder;
use crate::{
    cli::{output, scope::ScopeFlags},
    report::public_copy::{self, Disclosure},
    server::publish,
    store::Store,
    text,
};

const EXAMPLES: &str = "\
Examples:
    Write a site, and look at it without any server:
        clmatrix publish --out site
        xdg-open site/index.html

    Publish only your own results, with the sources and logs of an open project:
        clmatrix publish --out site --no-reference --with-sources --with-logs";

/// Write the dashboard as a static site, to host beside your docs
///
/// Its links are relative, so it works under any path and from a folder. It names no machine, user or
/// private folder. Of your own cases it shows the ids and the verdicts, and more only when asked.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct PublishArgs {
    /// Write to this folder. It must be new, empty, or one that `publish` has written before
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    #[command(flatten)]
    scope: ScopeFlags,
    /// Also publish the sources and titles of your own cases, and the command lines of your applications
    #[arg(long)]
    with_sources: bool,
    /// Also publish the logs of your runs, and the messages and wrong values of your own cases
    #[arg(long)]
    with_logs: bool,
    /// Also publish tickets, notes and promised versions
    #[arg(long)]
    with_tickets: bool,
}

impl PublishArgs {
    pub fn run(self) -> Result<()> {
        let store = self.scope.open_store()?;
        let history = self.scope.history(&store)?;
        ensure!(
            !history.lineages.is_empty(),
            "there are no results to publish; `clmatrix run` or `clmatrix reference` adds some"
        );
        let site_folder = SiteFolder::open(&self.out)?;

        let disclosure = Disclosure {
            sources: self.with_sources,
            logs: self.with_logs,
            tickets: self.with_tickets,
        };
        let work = tempfile::tempdir()?;
        let public_store = Store::open(&work.path().join("public.db"))?;
        public_copy::copy(&store, &history, disclosure, &public_store)?;

        let staging = work.path().join("site");
        let files = publish::write_site(public_store, &staging)?;
        site_folder.replace_site(&staging, &files)?;

        output::note(format_args!(
            "Wrote {} with {} on {}.",
            text::count(files.len(), "file"),
            text::count(history.cases().len(), "case"),
            text::count(history.columns().count(), "stack")
        ));
        Ok(output::line(self.out.join("index.html").display())?)
    }
}
