//! The HTTP client that uploads and webhooks share.

use std::{fmt, str::FromStr, sync::Arc, time::Duration};

use ureq::{
    Agent,
    http::Uri,
    tls::{RootCerts, TlsConfig},
};

/// The variable that holds the token for a server.
pub const TOKEN_VARIABLE: &str = "CLMATRIX_TOKEN";

/// How long the other side may be silent. A slow link that keeps moving has no deadline.
const PATIENCE: Duration = Duration::from_secs(60);

/// Trusts what the operating system trusts, and leaves every status to the caller.
#[allow(
    deprecated,
    reason = "the other provider needs more than a C compiler to cross-build"
)]
pub fn client() -> Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .build();
    Agent::config_builder()
        .tls_config(tls)
        .user_agent(concat!("clmatrix/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        // A redirected POST turns into a GET, whose 200 would pass for a receipt.
        .max_redirects(0)
        .timeout_resolve(Some(PATIENCE))
        .timeout_connect(Some(PATIENCE))
        .timeout_per_write(Some(PATIENCE))
        .timeout_per_read(Some(PATIENCE))
        .build()
        .into()
}

/// An `http://` or `https://` address.
#[derive(Clone, Debug)]
pub struct Url(String);

#[derive(Debug, thiserror::Error)]
#[error("expected an address such as https://clmatrix.example.com or http://10.0.0.5:8470")]
pub struct NotAUrl;

impl Url {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The address of `path`, which starts with a slash, on the server that this names.
    pub fn join(&self, path: &str) -> String {
        format!("{}{path}", self.0.trim_end_matches('/'))
    }
}

impl FromStr for Url {
    type Err = NotAUrl;

    fn from_str(text: &str) -> Result<Self, NotAUrl> {
        let text = text.trim();
        let uri = Uri::from_str(text).map_err(|_| NotAUrl)?;
        let has_host = uri.host().is_some_and(|host| !host.is_empty());
        let valid = has_host && matches!(uri.scheme_str(), Some("http" | "https"));
        valid.then(|| Self(text.to_owned())).ok_or(NotAUrl)
    }
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
