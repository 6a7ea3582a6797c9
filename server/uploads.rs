//! What agents send: run documents and heartbeats.

use std::{
    io::{Read, Seek, Write},
    time::Duration,
};

use axum::{
    Json,
    body::Body,
    extract::State,
    http::{HeaderMap, header},
};
use axum_extra::headers::{ContentLength, HeaderMapExt};
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::SpooledTempFile;
use tokio_stream::StreamExt;

use super::{AppState, Error, Result};
use crate::{import, model::limits};

/// A larger body waits for its turn on disk.
const IN_MEMORY: usize = 1 << 20;
const PATIENCE: Duration = Duration::from_secs(60);

/// Answers once the run is on disk.
pub async fn run(
    State(state): State<AppState>,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<Value>> {
    if headers
        .typed_get()
        .is_some_and(|ContentLength(size)| size > limits::RUN_DOCUMENT as u64)
    {
        return Err(Error::TooLarge);
    }
    let packed = match headers
        .get(header::CONTENT_ENCODING)
        .map(|it| it.as_bytes().to_ascii_lowercase())
        .as_deref()
    {
        None | Some(b"identity") => false,
        Some(b"gzip") => true,
        Some(_) => return Err(Error::UnknownEncoding),
    };
    let body = receive(&state, body).await?;
    // One document at a time is unpacked and parsed, which bounds memory; the store takes one anyway.
    let turn = state.upload_turn().await;
    let taken = state.query(move |store| {
        let _turn = turn;
        let run = import::document(&unpack(body, packed)?)
            .map_err(|error| Error::BadRequest(format!("{error:#}")))?;
        Ok::<_, Error>(store.ingest(&run)?)
    });
    let taken = taken.await?;
    state.counters().stored(taken.new_results);
    let run = taken.place.map(|(run, _)| run);
    Ok(Json(
        json!({ "stored": true, "run": run, "new_results": taken.new_results }),
    ))
}

async fn receive(state: &AppState, body: Body) -> Result<SpooledTempFile> {
    // Beside the database, since the system's temporary folder may be memory too.
    let mut file = SpooledTempFile::new_in(IN_MEMORY, state.store().path().with_file_name(""));
    let (mut chunks, mut size) = (body.into_data_stream(), 0);
    while let Some(chunk) = tokio::time::timeout(PATIENCE, chunks.next())
        .await
        .map_err(|_| Error::Stalled)?
    {
        let chunk = chunk.map_err(|_| Error::Stalled)?;
        size += chunk.len();
        if size > limits::RUN_DOCUMENT {
            return Err(Error::TooLarge);
        }
        file.write_all(&chunk)?;
    }
    file.rewind()?;
    Ok(file)
}

fn unpack(body: SpooledTempFile, packed: bool) -> Result<Vec<u8>> {
    let body: Box<dyn Read> = if packed {
        Box::new(flate2::read::MultiGzDecoder::new(body))
    } else {
        Box::new(body)
    };
    let mut json = Vec::new();
    let read = body
        .take(limits::RUN_DOCUMENT as u64 + 1)
        .read_to_end(&mut json);
    read.map_err(|error| Error::BadRequest(format!("The body is not whole gzip: {error}.")))?;
    if json.len() > limits::RUN_DOCUMENT {
        Err(Error::TooLarge)
    } else {
        Ok(json)
    }
}

#[derive(Deserialize)]
pub struct Heartbeat {
    machine: String,
}

pub async fn heartbeat(
    State(state): State<AppState>,
    Json(beat): Json<Heartbeat>,
) -> Result<Json<Value>> {
    state
        .query(move |store| store.heartbeat(&beat.machine))
        .await?;
    Ok(Json(json!({ "stored": true })))
}
