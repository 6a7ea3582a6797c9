//! Exports of a view, and bundles for vendors.

use std::io::{self, BufWriter, Write};

use axum::{
    body::Body,
    extract::Path,
    http::header,
    response::{IntoResponse, Response},
};
use tokio::{runtime::Handle, sync::mpsc};
use tokio_stream::wrappers::ReceiverStream;

use super::{
    Error, Result, find,
    params::{Query, ReportOptions},
    view::View,
};
use crate::{
    analysis::queries::matrix::{Matrix, MatrixFilter},
    model::{CaseId, StackNo},
    report::{
        ReportData, bundle,
        export::{Export, Format},
    },
};

/// A reader that takes nothing for this long has gone.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(60);

/// Waits for the client, so that an export of any size takes little memory.
struct Pipe(mpsc::Sender<io::Result<Vec<u8>>>, Handle);

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sent = self
            .1
            .block_on(self.0.send_timeout(Ok(bytes.to_vec()), PATIENCE));
        sent.map(|()| bytes.len())
            .map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub async fn export(
    view: View,
    Path(format): Path<Format>,
    Query(filter): Query<MatrixFilter>,
) -> Result<Response> {
    let (state, turn) = (view.state.clone(), view.state.export_turn().await);
    let history = state.query(move |store| view.history(store)).await?;
    let (sender, chunks) = mpsc::channel(4);
    let pipe = Pipe(sender.clone(), Handle::current());
    // A thread of its own, since a slow reader would keep one that pages need.
    std::thread::spawn(move || {
        let matrix = Matrix::new(&history, &filter);
        let export = Export {
            store: state.store(),
            matrix: &matrix,
            with_excluded: false,
            anonymous: false,
            sources: true,
        };
        let written = export.write(format, BufWriter::with_capacity(1 << 16, pipe));
        drop(turn);
        if let Err(error) = written {
            tracing::warn!(cause = format!("{error:#}"), "an export was cut off");
            // This breaks the connection, so that a part is not taken for the whole.
            sender.blocking_send(Err(io::Error::other(error))).ok();
        }
    });
    let (name, media_type) = format.file();
    Ok((
        attachment(name, media_type),
        Body::from_stream(ReceiverStream::new(chunks)),
    )
        .into_response())
}

fn attachment(name: &str, media_type: &str) -> [(header::HeaderName, String); 2] {
    let name = name.replace(
        |c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c),
        "-",
    );
    [
        (header::CONTENT_TYPE, media_type.to_owned()),
        (
            header::CONTENT_DISPOSITION,
            format!("attachment; filename=\"{name}\""),
        ),
    ]
}

fn zip(name: &str, bytes: anyhow::Result<Vec<u8>>) -> Result<Response> {
    let bytes = bytes.map_err(|error| {
        error
            .downcast::<crate::store::Error>()
            .map_or_else(Error::internal, Error::from)
    })?;
    Ok((attachment(&format!("{name}.zip"), "application/zip"), bytes).into_response())
}

pub async fn case_bundle(
    view: View,
    Path((no, case)): Path<(StackNo, CaseId)>,
    Query(wishes): Query<ReportOptions>,
) -> Result<Response> {
    view.with(move |store, history| {
        let dossier = ReportData::gather(
            store,
            history,
            find::stack(history, no)?,
            &case,
            wishes.private,
        )?;
        zip(
            &format!("{case}-{}", dossier.column.driver()),
            bundle::of_case(&dossier, wishes.vendor),
        )
    })
    .await
}

pub async fn stack_bundle(
    view: View,
    Path(no): Path<StackNo>,
    Query(wishes): Query<ReportOptions>,
) -> Result<Response> {
    view.with(move |store, history| {
        let place = find::stack(history, no)?;
        zip(
            &format!("faults-{}", place.1.driver()),
            bundle::of_stack(store, history, place, wishes.vendor, wishes.private),
        )
    })
    .await
}
