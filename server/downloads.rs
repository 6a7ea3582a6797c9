//! The files that a reader downloads: exports of the matrix, and zips for vendors.

use std::{
    io::{self, BufWriter, Write},
    thread,
    time::Duration,
};

use axum::{
    body::Body,
    extract::Path,
    response::{IntoResponse, Response},
};
use axum_extra::response::Attachment;
use tokio::{runtime::Handle, sync::mpsc};
use tokio_stream::wrappers::ReceiverStream;

use super::{
    error::{Error, Result},
    find,
    params::{Query, ReportOptions},
    view::View,
};
use crate::{
    analysis::queries::matrix::{Matrix, MatrixFilter},
    model::{CaseId, StackNo},
    report::{
        PrivateNames, ReportData, bundle,
        export::{Export, Format},
    },
    store,
};

/// A client that reads nothing for this long has gone.
const SEND_TIMEOUT: Duration = Duration::from_secs(60);
const CHUNK_BYTES: usize = 64 * 1024;
const MAX_QUEUED_CHUNKS: usize = 4;

/// Streams the export as fast as the client reads it, so that one of any size takes little memory.
pub async fn export(
    view: View,
    Path(format): Path<Format>,
    Query(filter): Query<MatrixFilter>,
) -> Result<Response> {
    let state = view.state.clone();
    let permit = state.wait_for_export_permit().await;
    let history = state.with_store(move |store| view.history(store)).await?;

    let (sender, receiver) = mpsc::channel(MAX_QUEUED_CHUNKS);
    let writer = BodyWriter {
        sender: sender.clone(),
        runtime: Handle::current(),
    };
    // The export gets a thread of its own, since a slow client would hold one that pages need.
    thread::spawn(move || {
        let matrix = Matrix::new(&history, &filter);
        let export = Export {
            store: state.store(),
            matrix: &matrix,
            with_excluded: false,
            anonymous: false,
            with_sources: true,
        };
        let written = export.write(format, BufWriter::with_capacity(CHUNK_BYTES, writer));
        drop(permit);

        if let Err(error) = written {
            tracing::warn!(cause = format!("{error:#}"), "an export was cut off");
            // This breaks the connection, so that the client does not take a part for the whole.
            sender.blocking_send(Err(io::Error::other(error))).ok();
        }
    });

    let body = Body::from_stream(ReceiverStream::new(receiver));
    Ok(attachment(format.file_name(), format.media_type(), body))
}

/// Writes to the body of a response, and blocks while the client lags behind.
struct BodyWriter {
    sender: mpsc::Sender<io::Result<Vec<u8>>>,
    runtime: Handle,
}

impl Write for BodyWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sending = self.sender.send_timeout(Ok(bytes.to_vec()), SEND_TIMEOUT);
        match self.runtime.block_on(sending) {
            Ok(()) => Ok(bytes.len()),
            Err(_) => Err(io::ErrorKind::BrokenPipe.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Answers with the vendor's zip about one case on one stack.
pub async fn case_bundle(
    view: View,
    Path((stack, case)): Path<(StackNo, CaseId)>,
    Query(options): Query<ReportOptions>,
) -> Result<Response> {
    view.with_history(move |store, history| {
        let stack = find::stack(history, stack)?;
        let private_names = PrivateNames::from_private_flag(options.private);
        let report = ReportData::gather(store, history, stack, &case, private_names)?;
        let zip = bundle::zip_case(&report, options.vendor).map_err(bundle_error)?;

        let file_name = format!("{case}-{}.zip", report.column.driver_label());
        Ok(attachment(&file_name, "application/zip", zip))
    })
    .await
}

/// Answers with the vendor's zip about all open faults of a stack.
pub async fn stack_bundle(
    view: View,
    Path(stack): Path<StackNo>,
    Query(options): Query<ReportOptions>,
) -> Result<Response> {
    view.with_history(move |store, history| {
        let stack = find::stack(history, stack)?;
        let private_names = PrivateNames::from_private_flag(options.private);
        let zip = bundle::zip_stack(store, history, stack, options.vendor, private_names)
            .map_err(bundle_error)?;

        let file_name = format!("faults-{}.zip", stack.column.driver_label());
        Ok(attachment(&file_name, "application/zip", zip))
    })
    .await
}

/// Keeps the status and the message of a store's error, such as that there is no fault to report.
fn bundle_error(error: anyhow::Error) -> Error {
    match error.downcast::<store::Error>() {
        Ok(store_error) => Error::from(store_error),
        Err(other) => Error::internal(other),
    }
}

fn attachment(file_name: &str, media_type: &str, body: impl IntoResponse) -> Response {
    let is_safe = |character: char| character.is_ascii_alphanumeric() || "-_.".contains(character);
    let safe_name = file_name.replace(|character| !is_safe(character), "-");
    Attachment::new(body)
        .filename(safe_name)
        .content_type(media_type)
        .into_response()
}
