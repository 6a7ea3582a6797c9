//! The table of routes, and what every request passes through.

use axum::{
    Router,
    middleware::{from_fn, from_fn_with_state, map_response},
    routing::{get, post},
};
use tower_http::{
    CompressionLevel,
    catch_panic::CatchPanicLayer,
    compression::{CompressionLayer, DefaultPredicate, Predicate, predicate::NotForContentType},
};

use super::{
    AppState, Error,
    access::{self, sign_in},
    api, downloads, error, feed, headers, monitoring, pages, uploads,
};

pub fn all(state: AppState) -> Router {
    let compressible = DefaultPredicate::new().and(NotForContentType::const_new("application/zip"));
    Router::new()
        .route("/", get(pages::home::page))
        .route("/matrix", get(pages::matrix::page))
        .route("/regressions", get(pages::regressions::page))
        .route("/cases/{*id}", get(pages::case::page))
        .route("/devices", get(pages::devices::page))
        .route("/devices/{stack}", get(pages::device::page))
        .route("/compare", get(pages::compare::page))
        .route("/advice", get(pages::advice::page))
        .route("/runs", get(pages::runs::page))
        .route("/runs/{run}", get(pages::run::page))
        .route("/runs/{run}/{*case}", get(pages::result::page))
        .route("/machines", get(pages::machines::page))
        .route("/marks", post(pages::marks::submit))
        .route("/static/{version}/{*name}", get(pages::assets::file))
        .route("/export/{format}", get(downloads::export))
        .route("/bundles/{stack}", get(downloads::stack_bundle))
        .route("/bundles/{stack}/{*case}", get(downloads::case_bundle))
        .route("/feed.atom", get(feed::atom))
        .route("/api/v1/regressions", get(api::regressions))
        .route("/api/v1/stacks", get(api::stacks))
        .route("/api/v1/matrix", get(api::matrix))
        .route("/api/v1/cases", get(api::cases))
        .route("/api/v1/cases/{*id}", get(api::case))
        .route("/api/v1/compare", get(api::compare))
        .route("/api/v1/advice", get(api::advice))
        .route("/api/v1/slowdowns", get(api::slowdowns))
        .route("/api/v1/machines", get(api::machines))
        .route("/api/v1/generation", get(api::generation))
        .route("/api/v1/runs", get(api::runs).post(uploads::run))
        .route("/api/v1/runs/{run}", get(api::run))
        .route("/api/v1/runs/{run}/{*case}", get(api::result))
        .route("/api/v1/heartbeats", post(uploads::heartbeat))
        .route("/healthz", get(monitoring::health))
        .route("/metrics", get(monitoring::metrics))
        .route(sign_in::PATH, get(sign_in::form).post(sign_in::submit))
        .route("/sign-out", post(sign_in::sign_out))
        .fallback(async || Error::NotFound("There is nothing at this address.".into()))
        // A request meets the layers from the last to the first.
        .layer(CatchPanicLayer::new())
        .layer(from_fn_with_state(state.clone(), access::guard))
        .layer(from_fn(access::refuse_other_sites))
        .layer(from_fn(error::present))
        .layer(from_fn(headers::revalidate))
        .layer(map_response(headers::secure))
        .layer(from_fn_with_state(state.clone(), monitoring::observe))
        .layer(
            CompressionLayer::new()
                .quality(CompressionLevel::Fastest)
                .compress_when(compressible),
        )
        .with_state(state)
}
