//! Serves the files of `static/`, which are embedded in the binary.

use std::sync::LazyLock;

use axum::{
    extract::Path,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use include_dir::{Dir, include_dir};
use regex::Captures;
use sha2::{Digest, Sha256};

use crate::text::pattern;

const VERSION_BYTES: usize = 6;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/static");

/// This is one hash of all files. It is a folder in their address, so that a style sheet can name an
/// icon by a relative path.
static VERSION: LazyLock<String> = LazyLock::new(|| {
    let mut hasher = Sha256::new();
    hash_folder(&FILES, &mut hasher);
    hex::encode(&hasher.finalize()[..VERSION_BYTES])
});

fn hash_folder(folder: &Dir, hasher: &mut Sha256) {
    for file in folder.files() {
        hasher.update(file.contents());
    }
    for subfolder in folder.dirs() {
        hash_folder(subfolder, hasher);
    }
}

pub fn url(name: &str) -> String {
    format!("/static/{}/{name}", *VERSION)
}

/// Returns a style sheet with its icons inside. A browser loads no mask from a folder.
pub fn with_icons_inside(sheet: &str) -> String {
    let inline = |found: &Captures| match FILES.get_file(&found[1]) {
        Some(icon) => format!(
            "url(data:image/svg+xml;base64,{})",
            BASE64_STANDARD.encode(icon.contents())
        ),
        None => found[0].to_owned(),
    };
    pattern!(r"url\((icons/[\w.-]+)\)")
        .replace_all(sheet, inline)
        .into_owned()
}

pub async fn file(Path((version, name)): Path<(String, String)>) -> Response {
    let Some(file) = FILES.get_file(&name) else {
        return StatusCode::NOT_FOUND.into_response();
    };

    // A page from before an upgrade still gets its styles, but they must not be kept under its hash.
    let cache_control = if version == *VERSION {
        "public, max-age=31536000, immutable"
    } else {
        "no-cache"
    };
    let headers = [
        (header::CONTENT_TYPE, media_type(&name)),
        (header::CACHE_CONTROL, cache_control),
    ];
    (headers, file.contents()).into_response()
}

fn media_type(file_name: &str) -> &'static str {
    let extension = file_name.rsplit('.').next();
    match extension {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    }
}
