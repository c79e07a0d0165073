//! Servers' own API keys: sealed for the database, and turned into the model that they pay for.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use ring::digest::{SHA256, digest};
use ring::rand::{SecureRandom, SystemRandom};
use secrecy::{ExposeSecret, SecretString};
use tabane_domain::{OwnKey, Phrase, ServerId, phrase, text};

use crate::{ModelConfig, Models, Provider, providers};

#[derive(Clone, Debug)]
pub struct ServerKeys {
    /// `None`: the one in `secret_file`, which is made when the first key is sealed.
    pub secret: Option<SecretString>,
    pub secret_file: PathBuf,
    /// In place of every provider's own address.
    pub url: Option<String>,
}

impl ServerKeys {
    /// Those that a server may choose: each has a fixed, public address.
    pub fn providers() -> impl Iterator<Item = &'static Provider> {
        providers().iter().filter(|it| it.needs_key && !it.is_local && it.default_url.is_some())
    }

    pub fn seal(
        &self,
        server: ServerId,
        provider: &Provider,
        model: &str,
        key: &str,
    ) -> Result<OwnKey, Phrase> {
        if self.secret.is_none() && !self.secret_file.exists() {
            make_secret(&self.secret_file).map_err(|cause| {
                tracing::error!(%cause, file = %self.secret_file.display(), "the secret for servers' keys cannot be saved");
                phrase!("own-key-no-secret")
            })?;
        }
        let seal = || {
            let (mut nonce, mut sealed) = ([0; NONCE_LEN], key.as_bytes().to_vec());
            SystemRandom::new().fill(&mut nonce).ok()?;
            let (unique, owner) =
                (Nonce::assume_unique_for_key(nonce), owner(server, provider.name));
            self.cipher()?.seal_in_place_append_tag(unique, owner, &mut sealed).ok()?;
            Some([&nonce[..], &sealed].concat())
        };
        let sealed = seal().ok_or(phrase!("own-key-no-secret"))?;
        Ok(OwnKey { provider: provider.name.to_owned(), model: model.to_owned(), sealed })
    }

    /// The one model that a key pays for. It has no fallback.
    pub fn models(&self, server: ServerId, own: &OwnKey) -> Result<Models, Phrase> {
        let open = || {
            let (nonce, sealed) = own.sealed.split_first_chunk()?;
            let (nonce, mut sealed) = (Nonce::assume_unique_for_key(*nonce), sealed.to_vec());
            let key = self
                .cipher()?
                .open_in_place(nonce, owner(server, &own.provider), &mut sealed)
                .ok()?;
            Some(SecretString::from(str::from_utf8(key).ok()?))
        };
        Models::of_server(ModelConfig {
            provider: own.provider.clone(),
            model: own.model.clone(),
            url: self.url.clone(),
            api_key: Some(open().ok_or(phrase!("own-key-unreadable"))?),
            ..ModelConfig::default()
        })
    }

    fn cipher(&self) -> Option<LessSafeKey> {
        let secret = match &self.secret {
            Some(secret) => text::clean(secret.expose_secret()),
            None => text::clean(&std::fs::read_to_string(&self.secret_file).ok()?),
        };
        let key = UnboundKey::new(&CHACHA20_POLY1305, digest(&SHA256, secret.as_bytes()).as_ref());
        key.ok().filter(|_| !secret.is_empty()).map(LessSafeKey::new)
    }
}

/// So that a sealed key cannot be moved to another server, or sent to another provider.
fn owner(server: ServerId, provider: &str) -> Aad<String> {
    Aad::from(format!("{server} {provider}"))
}

/// The file appears whole, readable by its owner alone, and never in place of another process's.
fn make_secret(path: &Path) -> io::Result<()> {
    let (folder, mut secret) = (path.parent().unwrap_or(Path::new(".")), [0; 32]);
    SystemRandom::new().fill(&mut secret).map_err(|_| io::Error::other("no random numbers"))?;
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(file, "{}", text::hex(&secret))?;
    file.as_file().sync_all()?;
    match file.persist_noclobber(path) {
        Err(refused) if refused.error.kind() != io::ErrorKind::AlreadyExists => Err(refused.error),
        _ => Ok(()),
    }
}
