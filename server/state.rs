//! What all requests share.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{Error, Result, Settings, monitoring::Counters};
use crate::store::Store;

#[derive(Clone)]
pub struct AppState(Arc<Shared>);

struct Shared {
    store: Store,
    settings: Settings,
    counters: Counters,
    uploads: Arc<Semaphore>,
    exports: Arc<Semaphore>,
}

impl AppState {
    pub(super) fn new(store: Store, settings: Settings) -> Self {
        let [uploads, exports] = [1, 2].map(|at_once| Arc::new(Semaphore::new(at_once)));
        Self(Arc::new(Shared {
            store,
            settings,
            counters: Counters::default(),
            uploads,
            exports,
        }))
    }

    /// Runs `work` on a thread that may block, as every call to the store does.
    pub async fn query<T, E>(
        &self,
        work: impl FnOnce(&Store) -> Result<T, E> + Send + 'static,
    ) -> Result<T>
    where
        T: Send + 'static,
        E: Into<Error>,
    {
        let state = self.clone();
        tokio::task::spawn_blocking(move || work(state.store()).map_err(Into::into))
            .await
            .map_err(Error::internal)?
    }

    pub fn store(&self) -> &Store {
        &self.0.store
    }

    pub(super) fn settings(&self) -> &Settings {
        &self.0.settings
    }

    pub(super) fn counters(&self) -> &Counters {
        &self.0.counters
    }

    pub async fn upload_turn(&self) -> OwnedSemaphorePermit {
        Arc::clone(&self.0.uploads)
            .acquire_owned()
            .await
            .expect("it is never closed")
    }

    pub async fn export_turn(&self) -> OwnedSemaphorePermit {
        Arc::clone(&self.0.exports)
            .acquire_owned()
            .await
            .expect("it is never closed")
    }
}
