//! The master key: a passphrase from the environment, or else a file of random bytes in the user's config folder.

use std::fs;
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use nocturn_support::document::{decode, read_bounded};
use nocturn_support::layout;
use nocturn_support::process::PASSPHRASE;
use nocturn_support::store::{lock_beside, replace};
use nocturn_support::units::Size;
use zeroize::Zeroizing;

const KEY_LENGTH: usize = 32;

/// Where a master key comes from. The number is its byte in the vault's header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Passphrase = 1,
    KeyFile = 2,
}

impl Source {
    /// The source that this process has.
    pub(super) fn current() -> Self {
        if passphrase().is_some() {
            Self::Passphrase
        } else {
            Self::KeyFile
        }
    }

    /// Its master key. A missing key file is made only for a new vault: a new key could open no other.
    pub(super) fn key(self, is_new_vault: bool) -> Result<Zeroizing<Vec<u8>>, String> {
        let key = match (self, passphrase()) {
            (Self::Passphrase, Some(passphrase)) => passphrase,
            (Self::Passphrase, None) => return Err(format!("it was locked with a passphrase; set {PASSPHRASE}")),
            (Self::KeyFile, Some(_)) => return Err(format!("it was locked with the key file; unset {PASSPHRASE}")),
            (Self::KeyFile, None) => {
                let path = layout::key_file()
                    .ok_or_else(|| format!("you have no config folder for a key file; set {PASSPHRASE}"))?;
                let made = if is_new_vault { create(&path) } else { Ok(()) };
                made.and_then(|()| read(&path))
                    .map_err(|error| format!("the master key {} is unusable: {error}", path.display()))?
            }
        };
        Ok(key.into())
    }
}

fn passphrase() -> Option<Vec<u8>> {
    std::env::var_os(PASSPHRASE)
        .filter(|text| !text.is_empty())
        .map(OsStringExt::into_vec)
}

fn create(path: &Path) -> io::Result<()> {
    fs::DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(path.parent().unwrap_or(path))?;
    let _lock = lock_beside(path).map_err(io::Error::other)?;
    if path
        .symlink_metadata()
        .is_err_and(|error| error.kind() == ErrorKind::NotFound)
    {
        replace(
            path,
            (STANDARD.encode(super::random::<KEY_LENGTH>().map_err(io::Error::other)?) + "\n").as_bytes(),
        )?;
    }
    Ok(())
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = path.metadata().map_err(|error| match error.kind() {
        ErrorKind::NotFound => io::Error::other(format!("it is missing; {}", super::RESET_ADVICE)),
        _ => error,
    })?;
    if metadata.permissions().mode() & 0o077 != 0 {
        return Err(io::Error::other("other users can get at it; run `chmod 600` on it"));
    }
    let text = Zeroizing::new(read_bounded(path, Size::mib(1)).and_then(decode)?);
    let key = STANDARD.decode(text.trim()).ok().filter(|key| key.len() == KEY_LENGTH);
    key.ok_or_else(|| io::Error::other(format!("it is not {KEY_LENGTH} bytes in base64")))
}
