//! The table of routes, and the order of the layers around them.

use axum::{
    Router,
    middleware::{from_fn, from_fn_with_state},
    response::IntoResponse,
    routing::{get, post},
};
use tower_http::{
    CompressionLevel,
    catch_panic::CatchPanicLayer,
    compression::{CompressionLayer, DefaultPredicate, Predicate, predicate::NotForContentType},
    csrf::CsrfLayer,
    timeout::RequestBodyTimeoutLayer,
};

use super::{
    api, connections, downloads,
    error::Error,
    feed,
    layers::{access, default_headers, error_format, etag, request_log},
    links, monitoring,
    pages::{self, sign_in},
    state::AppState,
    uploads,
};

pub fn router(state: AppState) -> Router {
    let routes = Router::new()
        .merge(page_routes())
        .merge(download_routes())
        .merge(api_routes())
        .route("/healthz", get(monitoring::health))
        .route("/metrics", get(monitoring::metrics))
        .fallback(async || Error::NotFound("There is nothing at this address.".into()));
    add_layers(routes, &state).with_state(state)
}

fn page_routes() -> Router<AppState> {
    Router::new()
        .route("/", get(pages::home::page))
        .route("/matrix", get(pages::matrix::page))
        .route("/regressions", get(pages::regressions::page))
        .route("/cases/{*id}", get(pages::case::page))
        .route("/devices", get(pages::devices::page))
        .route("/devices/{stack}", get(pages::device::page))
        .route("/compare", get(pages::compare::page))
        .route("/advice", get(pages::advice::page))
        .route(
            links::EXPLAIN,
            get(pages::explain::page).post(pages::explain::submit),
        )
        .route("/runs", get(pages::runs::page))
        .route("/runs/{run}", get(pages::run::page))
        .route("/runs/{run}/{*case}", get(pages::result::page))
        .route("/machines", get(pages::machines::page))
        .route(links::MARKS, post(pages::marks::submit))
        .route("/static/{version}/{*name}", get(pages::assets::file))
        .route(links::SIGN_IN, get(sign_in::page).post(sign_in::submit))
        .route(links::SIGN_OUT, post(sign_in::sign_out))
}

fn download_routes() -> Router<AppState> {
    Router::new()
        .route("/export/{format}", get(downloads::export))
        .route("/bundles/{stack}", get(downloads::stack_bundle))
        .route("/bundles/{stack}/{*case}", get(downloads::case_bundle))
        .route("/feed.atom", get(feed::atom))
}

fn api_routes() -> Router<AppState> {
    Router::new()
        .route("/api/v1/regressions", get(api::regressions))
        .route("/api/v1/stacks", get(api::stacks))
        .route("/api/v1/matrix", get(api::matrix::answer))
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
        .route(links::EXPLAIN_API, post(api::explain))
        .route("/api/v1/heartbeats", post(uploads::heartbeat))
}

/// A request meets the layers from the last to the first, and its response from the first to the last.
fn add_layers(routes: Router<AppState>, state: &AppState) -> Router<AppState> {
    // This refuses a write that a browser makes for another site's page. Agents send neither
    // `Origin` nor `Sec-Fetch-Site`, so they pass.
    let cross_site_check =
        CsrfLayer::new().with_rejection_response(|_| Error::CrossSite.into_response());

    let compressible = DefaultPredicate::new().and(NotForContentType::const_new("application/zip"));
    let compression = CompressionLayer::new()
        .quality(CompressionLevel::Fastest)
        .compress_when(compressible);

    routes
        .layer(CatchPanicLayer::new())
        .layer(from_fn_with_state(state.clone(), access::require_token))
        .layer(RequestBodyTimeoutLayer::new(connections::STALL_TIMEOUT))
        .layer(cross_site_check)
        .layer(from_fn(error_format::as_json_or_page))
        .layer(from_fn(etag::tag_and_revalidate))
        .layer(default_headers::layer(state.settings()))
        .layer(from_fn_with_state(
            state.clone(),
            request_log::count_and_log,
        ))
        .layer(compression)
}
