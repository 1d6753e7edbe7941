//! The bytes of `vault.enc`, in format 1.
//!
//! `NOCTVLT`, the version (1 byte), the master key's source (1), a salt (16) and a nonce (24), then XChaCha20-Poly1305 of the
//! content, with all that precedes it as associated data. The key is Argon2id of the master key and the salt. The salt is
//! the workspace's own and travels in the file, so a moved or copied workspace still opens.

use argon2::{Algorithm, Argon2, Params, Version};
use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use zeroize::Zeroizing;

use super::master::Source;
use super::{RESET_ADVICE, damaged, random};

const MAGIC: &[u8] = b"NOCTVLT";
const VERSION: u8 = 1;

type Salt = [u8; 16];
type Nonce = [u8; 24];

/// One workspace's key.
pub(super) struct Key {
    source: Source,
    salt: Salt,
    cipher: XChaCha20Poly1305,
}

/// A vault's bytes, taken apart.
pub(super) struct Sealed<'a> {
    source: Source,
    salt: Salt,
    nonce: Nonce,
    ciphertext: &'a [u8],
}

impl<'a> Sealed<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> Result<Self, String> {
        let ([version, source], rest) = bytes
            .strip_prefix(MAGIC)
            .and_then(<[u8]>::split_first_chunk)
            .ok_or_else(damaged)?;
        if *version != VERSION {
            return Err(format!(
                "it has format version {version}, which this nocturn does not know; upgrade nocturn"
            ));
        }
        let source = [Source::Passphrase, Source::KeyFile]
            .into_iter()
            .find(|known| *known as u8 == *source);
        let (salt, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
        let (nonce, ciphertext) = rest.split_first_chunk().ok_or_else(damaged)?;
        Ok(Self {
            source: source.ok_or_else(damaged)?,
            salt: *salt,
            nonce: *nonce,
            ciphertext,
        })
    }

    /// The key to it: `known` if that fits, so that a process derives once.
    pub(super) fn key(&self, known: Option<Key>) -> Result<Key, String> {
        let known = known.filter(|key| (key.source, key.salt) == (self.source, self.salt));
        known.map_or_else(|| Key::derive(self.source, self.salt, &self.source.key(false)?), Ok)
    }
}

impl Key {
    /// The key of a vault that does not exist yet.
    pub(super) fn generate() -> Result<Self, String> {
        let source = Source::current();
        Self::derive(source, random()?, &source.key(true)?)
    }

    fn derive(source: Source, salt: Salt, master: &[u8]) -> Result<Self, String> {
        // A passphrase gets OWASP's costs. A key file is already beyond guessing, and gets the least.
        let (kib, passes) = if source == Source::Passphrase {
            (19 * 1024, 2)
        } else {
            (Params::MIN_M_COST, 1)
        };
        let mut key = Zeroizing::new([0; 32]);
        Params::new(kib, passes, 1, None)
            .and_then(|params| {
                Argon2::new(Algorithm::Argon2id, Version::V0x13, params).hash_password_into(master, &salt, &mut *key)
            })
            .map_err(|error| format!("its key cannot be derived: {error}"))?;
        Ok(Self {
            source,
            salt,
            cipher: XChaCha20Poly1305::new((&*key).into()),
        })
    }

    pub(super) fn open(&self, sealed: &Sealed<'_>) -> Result<Zeroizing<Vec<u8>>, String> {
        let payload = Payload {
            msg: sealed.ciphertext,
            aad: &self.header(&sealed.nonce),
        };
        let wrong = if self.source == Source::Passphrase {
            "the passphrase"
        } else {
            "the master key"
        };
        let opened = self.cipher.decrypt(&sealed.nonce.into(), payload);
        opened
            .map(Zeroizing::new)
            .map_err(|_| format!("{wrong} is wrong, or the file is damaged; {RESET_ADVICE}"))
    }

    pub(super) fn seal(&self, content: &[u8]) -> Result<Vec<u8>, String> {
        let nonce = random()?;
        let header = self.header(&nonce);
        let ciphertext = self.cipher.encrypt(
            &nonce.into(),
            Payload {
                msg: content,
                aad: &header,
            },
        );
        Ok([header, ciphertext.map_err(|error| error.to_string())?].concat())
    }

    fn header(&self, nonce: &Nonce) -> Vec<u8> {
        [MAGIC, &[VERSION, self.source as u8], &self.salt, nonce].concat()
    }
}
