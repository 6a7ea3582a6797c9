//! The HTTP client that uploads and webhooks share, and the addresses that it takes.

use std::{fmt, str::FromStr, sync::Arc, time::Duration};

use ureq::{
    Agent,
    http::Uri,
    tls::{RootCerts, TlsConfig},
};

/// This environment variable holds the token for a server.
pub const TOKEN_VARIABLE: &str = "CLMATRIX_TOKEN";

/// The other side may be silent for this long. A slow link that keeps moving has no deadline.
const IDLE_TIMEOUT: Duration = Duration::from_secs(60);

/// Returns a client that trusts the certificates that the operating system trusts.
///
/// No HTTP status is an error to it, so the caller must check the status.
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
        .timeout_resolve(Some(IDLE_TIMEOUT))
        .timeout_connect(Some(IDLE_TIMEOUT))
        .timeout_per_write(Some(IDLE_TIMEOUT))
        .timeout_per_read(Some(IDLE_TIMEOUT))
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

    /// Returns the address of `path` on this server. The path must start with a slash.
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
        let is_http = matches!(uri.scheme_str(), Some("http" | "https"));
        if has_host && is_http {
            Ok(Self(text.to_owned()))
        } else {
            Err(NotAUrl)
        }
    }
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
