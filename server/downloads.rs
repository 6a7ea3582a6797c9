//! The files that a reader downloads: exports of the matrix, and zips for vendors.

use std::thread;

use axum::{
    extract::Path,
    response::{IntoResponse, Response},
};
use axum_extra::response::Attachment;
use tokio::sync::oneshot;

use super::{
    error::{Error, Result},
    find,
    params::{Query, ReportOptions},
    streaming,
    view::View,
};
use crate::{
    analysis::{
        History,
        queries::matrix::{Matrix, MatrixFilter},
    },
    model::{CaseId, StackNo},
    report::{
        FullResult, PrivateNames, ReportData, bundle,
        export::{Export, Format},
    },
    store::{self, Store},
};

pub async fn export(
    view: View,
    Path(format): Path<Format>,
    Query(filter): Query<MatrixFilter>,
) -> Result<Response> {
    let body = streaming::body(view, move |store, history, out| {
        let export = Export {
            store,
            matrix: &Matrix::new(history, &filter),
            filter: &filter,
            with_excluded: false,
            anonymous: false,
            with_sources: true,
        };
        export.write(format, out)
    });
    Ok(attachment(
        format.file_name(),
        format.media_type(),
        body.await?,
    ))
}

/// Answers with the vendor's zip about one case on one stack.
pub async fn case_bundle(
    view: View,
    Path((stack_no, case)): Path<(StackNo, CaseId)>,
    Query(options): Query<ReportOptions>,
) -> Result<Response> {
    make_bundle(view, move |store, history, _| {
        let stack = find::stack(history, stack_no)?;
        let private_names = PrivateNames::from_private_flag(options.private);
        let report = match options.run {
            None => ReportData::gather(store, history, stack, &case, private_names)?,
            Some(run) => {
                if find::run(store, run)?.stack_no != stack_no {
                    return Err(Error::NotFound(format!(
                        "Run {run} is not of stack {stack_no}."
                    )));
                }
                find::result(store, run, &case)?;
                let failure = FullResult::load(store, run, &case)?;
                ReportData::of_failure(store, history, stack, failure, private_names)?
            }
        };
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
    make_bundle(view, move |store, history, client| {
        let stack = find::stack(history, stack)?;
        let private_names = PrivateNames::from_private_flag(options.private);
        let reports = bundle::gather_open_faults(store, history, stack, private_names)
            .map_err(bundle_error)?;
        let wanted_reports = reports.map(|report| {
            anyhow::ensure!(!client.is_closed(), "the client has gone");
            report
        });
        let zip = bundle::zip_reports(wanted_reports, options.vendor).map_err(bundle_error)?;

        let file_name = format!("faults-{}.zip", stack.column.driver_label());
        Ok(attachment(&file_name, "application/zip", zip))
    })
    .await
}

/// This is closed once nobody waits for the response.
type Client = oneshot::Sender<Result<Response>>;

/// Calls `make` on a thread of its own, since it would long hold one that pages need.
async fn make_bundle(
    view: View,
    make: impl FnOnce(&Store, &History, &Client) -> Result<Response> + Send + 'static,
) -> Result<Response> {
    let permit = view.state.wait_for_bundle_permit().await;
    let (client, response) = oneshot::channel();
    thread::spawn(move || {
        let store = view.state.store();
        let bundle = view
            .history(store)
            .and_then(|history| make(store, &history, &client));
        drop(permit);
        client.send(bundle).ok();
    });
    response.await.map_err(Error::internal)?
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
