//! The routes that agents write to: run documents and heartbeats.

use std::io::{Read, Seek, Write};

use axum::{
    Json,
    body::Body,
    extract::State,
    http::{HeaderMap, header},
};
use axum_extra::headers::{ContentLength, HeaderMapExt};
use flate2::read::MultiGzDecoder;
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::SpooledTempFile;
use tokio_stream::StreamExt;

use super::{
    error::{Error, Result},
    state::AppState,
};
use crate::{
    import,
    model::limits,
    store::{IngestSummary, Store},
};

/// A larger body waits on disk until it can be parsed.
const MAX_BODY_IN_MEMORY: usize = 1024 * 1024;

/// Stores a run document, and answers only once it is on disk.
///
/// The body is not decompressed as it arrives, since then every waiting upload could grow to the
/// limit of a document at once.
pub async fn run(
    State(state): State<AppState>,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<Value>> {
    if declares_too_large_a_body(&headers) {
        return Err(Error::TooLarge);
    }
    let encoding = Encoding::of(&headers)?;
    let body = receive(&state, body).await?;

    let permit = state.wait_for_upload_permit().await;
    let storing = state.with_store(move |store| {
        // The thread holds the permit, since it goes on when the client hangs up.
        let _permit = permit;
        store_document(store, body, encoding)
    });
    let summary = storing.await?;
    state.counters().count_upload(summary.new_results);

    let mut answer = json!({
        "stored": true,
        "run": summary.last_run,
        "new_results": summary.new_results,
    });
    if let Some(warning) = summary.warning() {
        tracing::warn!(warning, "an upload has a wrong date");
        answer["warning"] = warning.into();
    }
    Ok(Json(answer))
}

fn declares_too_large_a_body(headers: &HeaderMap) -> bool {
    let declared = headers.typed_get();
    declared.is_some_and(|ContentLength(bytes)| bytes > limits::RUN_DOCUMENT as u64)
}

#[derive(Clone, Copy)]
enum Encoding {
    Identity,
    Gzip,
}

impl Encoding {
    fn of(headers: &HeaderMap) -> Result<Self> {
        let Some(name) = headers.get(header::CONTENT_ENCODING) else {
            return Ok(Self::Identity);
        };
        match name.as_bytes().to_ascii_lowercase().as_slice() {
            b"identity" => Ok(Self::Identity),
            b"gzip" => Ok(Self::Gzip),
            _ => Err(Error::UnknownEncoding),
        }
    }
}

async fn receive(state: &AppState, body: Body) -> Result<SpooledTempFile> {
    // The file lies beside the database, since the system's temporary folder may be memory too.
    let database_folder = state.store().path().with_file_name("");
    let mut file = SpooledTempFile::new_in(MAX_BODY_IN_MEMORY, database_folder);

    let mut chunks = body.into_data_stream();
    let mut received_bytes = 0;
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.map_err(|_| Error::BodyStalled)?;
        received_bytes += chunk.len();
        if received_bytes > limits::RUN_DOCUMENT {
            return Err(Error::TooLarge);
        }
        file.write_all(&chunk)?;
    }

    file.rewind()?;
    Ok(file)
}

fn store_document(
    store: &Store,
    body: SpooledTempFile,
    encoding: Encoding,
) -> Result<IngestSummary> {
    let json = decode(body, encoding)?;
    let run = import::parse_run_document(&json)
        .map_err(|error| Error::BadRequest(format!("{error:#}")))?;
    // The text can be large, and storing the run takes a while.
    drop(json);
    Ok(store.ingest_upload(&run)?)
}

fn decode(body: SpooledTempFile, encoding: Encoding) -> Result<Vec<u8>> {
    let reader: Box<dyn Read> = match encoding {
        Encoding::Identity => Box::new(body),
        Encoding::Gzip => Box::new(MultiGzDecoder::new(body)),
    };

    // One byte past the limit is enough to tell that the document is too large.
    let mut reader = reader.take(limits::RUN_DOCUMENT as u64 + 1);
    let mut json = Vec::new();
    if let Err(error) = reader.read_to_end(&mut json) {
        let message = format!("The body is not whole gzip: {error}.");
        return Err(Error::BadRequest(message));
    }
    if json.len() > limits::RUN_DOCUMENT {
        return Err(Error::TooLarge);
    }
    Ok(json)
}

#[derive(Deserialize)]
pub struct Heartbeat {
    machine: String,
}

/// Notes that a machine is alive although it has no new results.
pub async fn heartbeat(
    State(state): State<AppState>,
    Json(Heartbeat { machine }): Json<Heartbeat>,
) -> Result<Json<Value>> {
    state
        .with_store(move |store| store.record_heartbeat(&machine))
        .await?;
    Ok(Json(json!({ "stored": true })))
}
