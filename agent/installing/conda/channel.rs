//! Downloads from conda-forge, through the mirror and the proxy that this machine has set for conda.

use std::{
    collections::HashMap,
    env,
    fs::{self, File},
    io::{Read, Write},
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError, SyncSender},
    thread,
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use rattler_conda_types::RepoDataRecord;
use serde::Deserialize;
use sha2::{Digest, Sha256};
use ureq::{Proxy, RequestBuilder, http::StatusCode, typestate::WithoutBody};

use crate::{agent::interrupt, http, text::pattern};

const CHANNEL: &str = "conda-forge";
const DEFAULT_HOST: &str = "https://conda.anaconda.org";
const MIRROR_VARIABLE: &str = "CLMATRIX_CONDA_MIRROR";
const MAX_REDIRECTS: u32 = 10;
const CHUNK_BYTES: u64 = 256 * 1024;
const QUEUED_CHUNKS: usize = 16;
const POLL_INTERVAL: Duration = Duration::from_millis(100);

pub struct Channel {
    /// This has no slash at its end.
    pub url: String,
    /// Without this, the usual variables such as `https_proxy` apply.
    proxy: Option<Proxy>,
}

/// The keys of a `.condarc` that say where conda-forge is.
#[derive(Default, Deserialize)]
#[serde(default)]
struct CondaSettings {
    channel_alias: Option<String>,
    custom_channels: HashMap<String, String>,
    mirrored_channels: HashMap<String, Vec<String>>,
    proxy_servers: HashMap<String, String>,
}

impl CondaSettings {
    /// Returns the settings of each file. An earlier file overrides the later.
    fn of_this_machine() -> Result<Vec<Self>> {
        let named = ["MAMBARC", "CONDARC"]
            .into_iter()
            .filter_map(env::var_os)
            .map(PathBuf::from);
        let in_home = [
            ".mambarc",
            ".condarc",
            ".conda/.condarc",
            ".config/conda/.condarc",
        ];
        let in_home = in_home
            .into_iter()
            .filter_map(|name| Some(dirs::home_dir()?.join(name)));
        let of_system = ["/etc/conda/.condarc", "/etc/conda/condarc"].map(PathBuf::from);

        let mut settings = Vec::new();
        for path in named.chain(in_home).chain(of_system) {
            if let Ok(text) = fs::read_to_string(&path) {
                let parsed: Option<Self> = serde_yaml::from_str(&text)
                    .with_context(|| format!("cannot read {}", path.display()))?;
                settings.extend(parsed);
            }
        }
        Ok(settings)
    }
}

enum Piece {
    Bytes(Vec<u8>),
    End(StatusCode),
    Failure(ureq::Error),
}

/// Sends the body of a successful answer, and returns the last piece.
fn send_pieces(
    request: RequestBuilder<WithoutBody>,
    sender: &SyncSender<Piece>,
) -> Result<Piece, ureq::Error> {
    let response = request.call()?;
    let status = response.status();
    if status != StatusCode::OK {
        return Ok(Piece::End(status));
    }
    let mut body = response.into_body().into_reader();
    loop {
        let mut chunk = Vec::new();
        let length = body.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk)?;
        if length == 0 || sender.send(Piece::Bytes(chunk)).is_err() {
            break;
        }
    }
    Ok(Piece::End(status))
}

fn under_host(host: &str) -> String {
    format!("{}/{CHANNEL}", host.trim_end_matches('/'))
}

impl Channel {
    pub fn of_this_machine() -> Result<Self> {
        let settings = CondaSettings::of_this_machine()?;
        let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let mirror = settings
            .iter()
            .find_map(|file| file.mirrored_channels.get(CHANNEL)?.first().cloned());
        let custom_host = settings
            .iter()
            .find_map(|file| file.custom_channels.get(CHANNEL).cloned());
        let host = custom_host
            .or(variable("CONDA_CHANNEL_ALIAS"))
            .or(variable("MAMBA_CHANNEL_ALIAS"))
            .or(settings.iter().find_map(|file| file.channel_alias.clone()));
        let url = variable(MIRROR_VARIABLE).or(mirror);
        let url = url.unwrap_or_else(|| under_host(host.as_deref().unwrap_or(DEFAULT_HOST)));

        let scheme = url.split(':').next().unwrap_or_default();
        let proxy = settings
            .iter()
            .find_map(|file| file.proxy_servers.get(scheme));
        Ok(Self {
            proxy: proxy
                .map(|address| Proxy::new(address))
                .transpose()
                .context("conda's proxy is invalid")?,
            url: url.trim_end_matches('/').to_owned(),
        })
    }

    /// Returns the address without a password or a token.
    pub fn public_url(&self) -> String {
        let secrets = pattern!(r"(//)[^/]*@|(/)t/[^/]+/");
        secrets.replace_all(&self.url, "$1$2").into_owned()
    }

    /// Passes each piece of a file to `take`. Returns `false` if the mirror has no such file.
    pub fn download(&self, path: &str, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<bool> {
        let unreachable = |cause: String| {
            anyhow!(
                "cannot reach {} ({cause}); check the network, or set {MIRROR_VARIABLE}",
                self.public_url()
            )
        };
        let request = http::client().get(format!("{}/{path}", self.url));
        let config = request.config().max_redirects(MAX_REDIRECTS);
        let request = config
            .proxy(self.proxy.clone().or_else(Proxy::try_from_env))
            .build();

        // A thread of its own waits for the network, so that Ctrl-C need not.
        let (sender, pieces) = mpsc::sync_channel(QUEUED_CHUNKS);
        thread::spawn(move || {
            let last_piece = send_pieces(request, &sender).unwrap_or_else(Piece::Failure);
            sender.send(last_piece).ok();
        });
        loop {
            interrupt::check()?;
            match pieces.recv_timeout(POLL_INTERVAL) {
                Ok(Piece::Bytes(chunk)) => take(&chunk)?,
                Ok(Piece::End(StatusCode::OK)) => return Ok(true),
                Ok(Piece::End(StatusCode::NOT_FOUND | StatusCode::GONE)) => return Ok(false),
                Ok(Piece::End(status)) => {
                    bail!("{} answers {status} for {path}", self.public_url())
                }
                Ok(Piece::Failure(error)) => return Err(unreachable(error.to_string())),
                Err(RecvTimeoutError::Timeout) => {}
                Err(error) => return Err(error.into()),
            }
        }
    }

    /// Saves a package, and checks it against the index. Returns `false` if the mirror lacks it.
    pub fn download_package(
        &self,
        record: &RepoDataRecord,
        target: &Path,
        on_progress: impl Fn(u64),
    ) -> Result<bool> {
        let name = &record.identifier;
        let expected = record.package_record.sha256;
        let expected = expected.with_context(|| format!("the index has no SHA-256 for {name}"))?;

        let mut file = File::create(target)?;
        let mut hasher = Sha256::new();
        let mut bytes = 0;
        let path = format!("{}/{name}", record.package_record.subdir);
        let is_there = self.download(&path, |chunk| {
            hasher.update(chunk);
            bytes += chunk.len() as u64;
            on_progress(bytes);
            Ok(file.write_all(chunk)?)
        })?;
        ensure!(
            !is_there || hasher.finalize()[..] == expected[..],
            "{name} does not match its checksum; the mirror's copy is damaged"
        );
        Ok(is_there)
    }
}
