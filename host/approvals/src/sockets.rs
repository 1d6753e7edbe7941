//! The workspace's `approvers/`, with one socket for each queue. Only the workspace's owner may be behind one.
//!
//! The folder's mode keeps other users out. In case it does not, an asker also has the kernel say who is listening.

use std::fs::{self, DirBuilder, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, symlink};
use std::os::unix::net::SocketAddr;
use std::path::{Path, PathBuf};

use nocturn_support::digest::random_name;
use nocturn_support::store::{StoreError, lock_beside};
use tempfile::TempDir;
use tokio::net::{UnixListener, UnixStream};

const FOLDER: &str = "approvers";
const EXTENSION: &str = "sock";
const PRIVATE: u32 = 0o700;

/// Why a queue could not be attached.
#[derive(Debug, thiserror::Error)]
pub enum AttachError {
    /// The workspace, or its folder of sockets, is another user's.
    #[error("{} belongs to another user, and only its owner may answer questions; run this as that user", .0.display())]
    NotOwner(PathBuf),
    /// The operating system refused.
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// Fails unless this process's user owns `folder`, and so may answer for it.
pub fn ensure_owner(folder: &Path) -> Result<(), AttachError> {
    let owner = fs::metadata(folder).map_err(StoreError::io("read", folder))?.uid();
    if owner == rustix::process::geteuid().as_raw() {
        Ok(())
    } else {
        Err(AttachError::NotOwner(folder.to_owned()))
    }
}

/// Every socket there, whether or not its queue still lives.
pub(crate) fn list(workspace: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(workspace.join(FOLDER)).into_iter().flatten().flatten();
    entries
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|end| end == EXTENSION))
}

/// A connection to `socket`, if the workspace's owner is listening there.
pub(crate) async fn connect(workspace: &Path, socket: &Path) -> Option<UnixStream> {
    let stream = connect_to(socket).await.ok()?;
    (stream.peer_cred().ok()?.uid() == fs::metadata(workspace).ok()?.uid()).then_some(stream)
}

/// Listens on a new socket, after clearing away those of queues that were killed.
pub(crate) async fn listen(workspace: &Path) -> Result<(UnixListener, PathBuf), AttachError> {
    let folder = workspace.join(FOLDER);
    let failed = StoreError::io("listen in", &folder);
    ensure_owner(workspace)?;
    DirBuilder::new()
        .recursive(true)
        .mode(PRIVATE)
        .create(&folder)
        .map_err(failed)?;
    ensure_owner(&folder)?;
    fs::set_permissions(&folder, Permissions::from_mode(PRIVATE)).map_err(failed)?;
    // A socket that is bound and not yet listening looks like a dead one, so queues take turns and askers remove nothing.
    let _guard = lock_beside(&folder)?;
    for socket in list(workspace) {
        if connect_to(&socket)
            .await
            .is_err_and(|error| error.kind() == ErrorKind::ConnectionRefused)
        {
            let _ = fs::remove_file(socket);
        }
    }
    let socket = folder.join(format!("{}.{EXTENSION}", random_name(16)));
    let listener = Address::of(&socket)
        .and_then(|address| UnixListener::bind(&address.path))
        .map_err(failed)?;
    Ok((listener, socket))
}

async fn connect_to(socket: &Path) -> io::Result<UnixStream> {
    let address = Address::of(socket)?;
    UnixStream::connect(&address.path).await
}

/// A way to a socket that fits the hundred bytes or so of a socket's address, however deep the workspace lies.
struct Address {
    path: PathBuf,
    _shortcut: Option<TempDir>,
}

impl Address {
    fn of(socket: &Path) -> io::Result<Self> {
        let (Err(_), Some(folder), Some(name)) =
            (SocketAddr::from_pathname(socket), socket.parent(), socket.file_name())
        else {
            return Ok(Self {
                path: socket.to_owned(),
                _shortcut: None,
            });
        };
        // Not TMPDIR, which may be long as well.
        let shortcut = tempfile::Builder::new()
            .permissions(Permissions::from_mode(PRIVATE))
            .tempdir_in("/tmp")?;
        let link = shortcut.path().join(FOLDER);
        symlink(folder, &link)?;
        Ok(Self {
            path: link.join(name),
            _shortcut: Some(shortcut),
        })
    }
}
