//! The store, the settings and the limits that all requests share.

use std::{net::SocketAddr, sync::Arc};

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{
    counters::Counters,
    error::{Error, Result},
};
use crate::{analysis::explain::Knowledge, http::Url, import, store::Store};

/// Parsing one document at a time bounds memory, and the store has only one writer anyway.
const CONCURRENT_UPLOADS: usize = 1;
/// An export mostly waits for its client, so a few slow ones must not use these up.
const CONCURRENT_EXPORTS: usize = 32;
/// A bundle is made in memory, and keeps a core busy.
const CONCURRENT_BUNDLES: usize = 2;

pub struct Settings {
    pub listen: SocketAddr,
    /// A private server asks for a token for reading too.
    pub private: bool,
    pub webhook: Option<Url>,
    /// The links in the feed and in the webhook's messages start with this address.
    pub public_url: Option<Url>,
    /// The pages are for `publish`, and leave out all that needs a server.
    pub is_static: bool,
}

/// A handle that is cheap to clone.
#[derive(Clone)]
pub struct AppState {
    shared: Arc<Shared>,
}

struct Shared {
    store: Store,
    settings: Settings,
    counters: Counters,
    upload_permits: Arc<Semaphore>,
    export_permits: Arc<Semaphore>,
    bundle_permits: Arc<Semaphore>,
    webhook_problem: Mutex<Option<String>>,
    reference_knowledge: Mutex<Option<Arc<Knowledge>>>,
}

impl AppState {
    pub fn new(store: Store, settings: Settings) -> Self {
        let shared = Arc::new(Shared {
            store,
            settings,
            counters: Counters::default(),
            upload_permits: Arc::new(Semaphore::new(CONCURRENT_UPLOADS)),
            export_permits: Arc::new(Semaphore::new(CONCURRENT_EXPORTS)),
            bundle_permits: Arc::new(Semaphore::new(CONCURRENT_BUNDLES)),
            webhook_problem: Mutex::default(),
            reference_knowledge: Mutex::default(),
        });
        Self { shared }
    }

    /// Runs `work` on a thread that may block, since every call to the store blocks.
    pub async fn with_store<T, E>(
        &self,
        work: impl FnOnce(&Store) -> Result<T, E> + Send + 'static,
    ) -> Result<T>
    where
        T: Send + 'static,
        E: Into<Error>,
    {
        let state = self.clone();
        let task = tokio::task::spawn_blocking(move || work(state.store()).map_err(Into::into));
        task.await.map_err(Error::internal)?
    }

    /// Returns the store, whose calls block. Async code uses [`Self::with_store`] for those.
    pub fn store(&self) -> &Store {
        &self.shared.store
    }

    pub fn settings(&self) -> &Settings {
        &self.shared.settings
    }

    pub fn counters(&self) -> &Counters {
        &self.shared.counters
    }

    pub async fn wait_for_upload_permit(&self) -> OwnedSemaphorePermit {
        acquire(&self.shared.upload_permits).await
    }

    pub async fn wait_for_export_permit(&self) -> OwnedSemaphorePermit {
        acquire(&self.shared.export_permits).await
    }

    pub async fn wait_for_bundle_permit(&self) -> OwnedSemaphorePermit {
        acquire(&self.shared.bundle_permits).await
    }

    /// Loads the faults of the reference results when they are first asked for. It blocks.
    pub fn reference_knowledge(&self) -> Result<Arc<Knowledge>> {
        let mut loaded = self.shared.reference_knowledge.lock();
        if let Some(knowledge) = loaded.as_ref() {
            return Ok(Arc::clone(knowledge));
        }
        let knowledge = import::reference::knowledge().map_err(Error::internal)?;
        Ok(Arc::clone(loaded.insert(Arc::new(knowledge))))
    }

    /// Says, in whole sentences, why the webhook has not got all news.
    pub fn webhook_problem(&self) -> Option<String> {
        self.shared.webhook_problem.lock().clone()
    }

    pub fn set_webhook_problem(&self, problem: Option<String>) {
        *self.shared.webhook_problem.lock() = problem;
    }
}

async fn acquire(permits: &Arc<Semaphore>) -> OwnedSemaphorePermit {
    let permit = Arc::clone(permits).acquire_owned().await;
    permit.expect("nothing closes the semaphore")
}
