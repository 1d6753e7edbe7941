//! A guest's table of descriptors. Each one past the first four is a file that the host has open, so the host's limit on
//! those bounds it.

use serde::Deserialize;

use super::Result;
use super::file::File;
use super::folder::Folder;
use super::listing::Listing;
use super::metadata::Kind;
use super::requests::{Handle, NEXT_MODE, Open, Request};
use super::streams::Stream;
use super::types::{Dircookie, Errno, Fd, Fdflags, Oflags, Rights};
use crate::{Output, RootAccess};

/// The first that is not stdin, stdout or stderr.
const FIRST_FREE: usize = 3;

/// The memory that all folders' listings may take together.
const MOST_LISTED: usize = 48 << 20;

pub(super) enum Descriptor {
    Stream(Stream),
    File(File),
    Folder(Folder),
}

impl Descriptor {
    /// Has the host open `path`.
    pub(super) fn open(
        path: &str,
        follow: bool,
        how: Oflags,
        rights: Rights,
        flags: Fdflags,
        access: RootAccess,
    ) -> Result<Self> {
        #[derive(Deserialize)]
        struct Opened {
            file: Handle,
            kind: Kind,
            path: String,
        }
        if let Some(stream) = Stream::at(path) {
            return Ok(Self::Stream(stream));
        }
        let write = rights.contains(Rights::FD_WRITE);
        let open = Open {
            path,
            read: rights.contains(Rights::FD_READ),
            write,
            append: write && flags.contains(Fdflags::APPEND),
            create: how.contains(Oflags::CREAT),
            exclusive: how.contains(Oflags::CREAT | Oflags::EXCL),
            truncate: how.contains(Oflags::TRUNC),
            folder: false,
            follow,
            mode: NEXT_MODE.take(),
        };
        let as_folder = Request::Open(Open {
            read: false,
            folder: true,
            ..open
        });
        let opened: Opened = match (how.contains(Oflags::DIRECTORY), open.create || open.truncate, write) {
            (true, true, _) => return Err(Errno::Inval.into()),
            (true, false, true) => return Err(Errno::Isdir.into()),
            (true, false, false) => as_folder.ask()?,
            // Go opens a folder as it would a file, which a guest that may only list could not.
            (false, false, false) if access.list && !access.read => {
                as_folder.ask().or_else(|error| match error.downcast_ref() {
                    Some(Errno::Notdir) => Request::Open(open).ask(),
                    _ => Err(error),
                })?
            }
            (false, ..) => Request::Open(open).ask()?,
        };
        Ok(match opened.kind {
            Kind::Folder => Self::Folder(Folder::opened(opened.file, path, &opened.path)),
            kind => Self::File(File {
                handle: opened.file,
                kind,
                rights,
                flags,
            }),
        })
    }

    /// The host's number for it, if it has one.
    pub(super) fn handle(&self) -> Option<Handle> {
        match self {
            Self::Stream(_) => None,
            Self::File(file) => Some(file.handle),
            Self::Folder(folder) => folder.handle,
        }
    }

    fn close(self) -> Result<()> {
        self.handle().map_or(Ok(()), |file| Request::Close { file }.send())
    }
}

pub(super) struct Descriptors(Vec<Option<Descriptor>>);

impl Descriptors {
    pub(super) fn new(preopened: Option<Folder>) -> Self {
        let streams = [Stream::In, Stream::Out(Output::Stdout), Stream::Out(Output::Stderr)];
        let root = preopened.map(Descriptor::Folder);
        let all = streams.into_iter().map(Descriptor::Stream).chain(root);
        Self(all.map(Some).collect())
    }

    pub(super) fn get(&self, fd: Fd) -> Result<&Descriptor> {
        Ok(self.0.get(index(fd)).and_then(Option::as_ref).ok_or(Errno::Badf)?)
    }

    pub(super) fn get_mut(&mut self, fd: Fd) -> Result<&mut Descriptor> {
        Ok(self.0.get_mut(index(fd)).and_then(Option::as_mut).ok_or(Errno::Badf)?)
    }

    /// For a call that needs a position or a length.
    pub(super) fn file(&self, fd: Fd) -> Result<&File> {
        match self.get(fd)? {
            Descriptor::File(file) => Ok(file),
            Descriptor::Stream(_) => Err(Errno::Spipe.into()),
            Descriptor::Folder(_) => Err(Errno::Isdir.into()),
        }
    }

    pub(super) fn folder(&self, fd: Fd) -> Result<&Folder> {
        match self.get(fd)? {
            Descriptor::Folder(folder) => Ok(folder),
            _ => Err(Errno::Notdir.into()),
        }
    }

    /// Fails as a C library needs it to, which looks for preopens until it meets `EBADF`.
    pub(super) fn ensure_preopened(&self, fd: Fd) -> Result<()> {
        match self.get(fd)? {
            Descriptor::Folder(Folder { handle: None, .. }) => Ok(()),
            _ => Err(Errno::Badf.into()),
        }
    }

    /// Gives it the lowest free number.
    pub(super) fn insert(&mut self, descriptor: Descriptor) -> Result<Fd> {
        let mut places = self.0.iter_mut().enumerate().skip(FIRST_FREE);
        let index = match places.find(|(_, place)| place.is_none()) {
            Some((index, place)) => {
                *place = Some(descriptor);
                index
            }
            None => {
                self.0.push(Some(descriptor));
                self.0.len() - 1
            }
        };
        Ok(u32::try_from(index)?.into())
    }

    /// The number is free afterwards, even if this fails.
    pub(super) fn close(&mut self, fd: Fd) -> Result<()> {
        self.take(fd)?.close()
    }

    /// Closes `to`, and gives its number to `from`.
    pub(super) fn renumber(&mut self, from: Fd, to: Fd) -> Result<()> {
        self.get(to)?;
        if from == to {
            return Ok(());
        }
        let moved = self.take(from)?;
        std::mem::replace(self.get_mut(to)?, moved).close()
    }

    /// A folder's entries from `cookie` on. The first cookie, which is 0, lists it afresh.
    pub(super) fn entries(&mut self, fd: Fd, cookie: Dircookie, access: RootAccess) -> Result<&[u8]> {
        let folder = self.folder(fd)?;
        if cookie == 0 || folder.listing.is_none() {
            let listing = Listing::of(folder, access.stat)?;
            let replaced = folder.listing.as_ref().map_or(0, Listing::size);
            let held: usize = self.folders().flat_map(|it| &it.listing).map(Listing::size).sum();
            if held - replaced + listing.size() > MOST_LISTED {
                return Err(Errno::Nomem.into());
            }
            if let Descriptor::Folder(folder) = self.get_mut(fd)? {
                folder.listing = Some(listing);
            }
        }
        let listing = self.folder(fd)?.listing.as_ref();
        Ok(listing.map(|listing| listing.rest(cookie)).unwrap_or_default())
    }

    pub(super) fn folders(&mut self) -> impl Iterator<Item = &mut Folder> {
        self.0.iter_mut().filter_map(|descriptor| match descriptor {
            Some(Descriptor::Folder(folder)) => Some(folder),
            _ => None,
        })
    }

    fn take(&mut self, fd: Fd) -> Result<Descriptor> {
        Ok(self.0.get_mut(index(fd)).and_then(Option::take).ok_or(Errno::Badf)?)
    }
}

fn index(fd: Fd) -> usize {
    u32::from(fd) as usize
}
