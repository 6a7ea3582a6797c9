//! Writes the dashboard as a static site.
//!
//! It asks the server's own routes for the home page, and then for each page that a link leads to.
//! `site_map` says which addresses become files, and `relative_links` points the links at those.

mod relative_links;
mod search_index;
mod site_map;

use std::{
    collections::{BTreeSet, VecDeque},
    fs,
    net::{Ipv4Addr, SocketAddr},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use axum::{
    Router,
    body::{Body, to_bytes},
    http::Request,
};
use hyper::service::Service;
use hyper_util::service::TowerToHyperService;

use self::site_map::{SiteFile, SiteMap};
use super::{
    pages::{assets, search},
    routes,
    state::{AppState, Settings},
};
use crate::store::Store;

/// Writes all that the store holds into an empty folder. Returns the files' paths in it.
pub fn write_site(store: Store, folder: &Path) -> Result<BTreeSet<String>> {
    let settings = Settings {
        // Nothing listens, since the requests are made in this process.
        listen: SocketAddr::from((Ipv4Addr::LOCALHOST, 0)),
        private: false,
        webhook: None,
        public_url: None,
        is_static: true,
    };
    let site_map = SiteMap::new(&*store.history()?);
    let state = AppState::new(store, settings);
    let site = Site {
        router: routes::router(state.clone()),
        state,
        site_map,
    };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(site.write(folder))
}

struct Site {
    state: AppState,
    router: Router,
    site_map: SiteMap,
}

impl Site {
    async fn write(&self, folder: &Path) -> Result<BTreeSet<String>> {
        let history = self.state.store().history()?;
        let mut waiting = VecDeque::from(self.site_map.starting_files(&history));
        let mut paths = BTreeSet::from_iter(waiting.iter().map(|file| file.path.clone()));

        while let Some(file) = waiting.pop_front() {
            let mut text = self.text_at(&file.address).await?;
            if file.path.ends_with(".css") {
                text = assets::with_icons_inside(&text);
            } else if file.path.ends_with(".html") || file.path.ends_with(".atom") {
                let mut on_link = |linked: &SiteFile| {
                    if paths.insert(linked.path.clone()) {
                        waiting.push_back(linked.clone());
                    }
                };
                text = relative_links::rewrite(&text, &file.path, &self.site_map, &mut on_link);
            }

            let path = folder.join(&file.path);
            fs::create_dir_all(path.with_file_name(""))?;
            fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(paths)
    }

    async fn text_at(&self, address: &str) -> Result<String> {
        match address {
            site_map::SEARCH => return Ok(search::render()?),
            site_map::SEARCH_INDEX => return search_index::script(self.state.store()),
            _ => {}
        }
        let request = Request::get(address).body(Body::empty())?;
        let response = TowerToHyperService::new(self.router.clone())
            .call(request)
            .await?;
        let status = response.status();
        ensure!(
            status.is_success(),
            "the page {address} cannot be made: {status}"
        );
        let body = to_bytes(response.into_body(), usize::MAX).await?;
        Ok(String::from_utf8(body.into())?)
    }
}
