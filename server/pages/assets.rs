//! The files of `static/`, embedded in the binary.

use std::sync::LazyLock;

use axum::{
    extract::Path,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use include_dir::{Dir, include_dir};
use sha2::{Digest, Sha256};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/static");

/// One hash of all files, as a folder in their address, so that a style sheet can name an icon by a
/// relative path.
static VERSION: LazyLock<String> = LazyLock::new(|| {
    fn feed(folder: &Dir, hash: &mut Sha256) {
        folder.files().for_each(|file| hash.update(file.contents()));
        folder.dirs().for_each(|folder| feed(folder, hash));
    }
    let mut hash = Sha256::new();
    feed(&FILES, &mut hash);
    hex::encode(&hash.finalize()[..6])
});

pub fn url(name: &str) -> String {
    format!("/static/{}/{name}", *VERSION)
}

pub async fn file(Path((version, name)): Path<(String, String)>) -> Response {
    let Some(file) = FILES.get_file(&name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let media_type = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    };
    // A page from before an upgrade still gets its styles, but they must not be kept under its hash.
    let cache = if version == *VERSION {
        "public, max-age=31536000, immutable"
    } else {
        "no-cache"
    };
    (
        [
            (header::CONTENT_TYPE, media_type),
            (header::CACHE_CONTROL, cache),
        ],
        file.contents(),
    )
        .into_response()
}
