//! An open file of an overlay. It stands for one on the disk until it is changed, and is in memory from then on.

use std::io;
use std::sync::{Arc, Mutex};

use nocturn_support::lock;

use crate::file_system::File;
use crate::limits::Share;
use crate::{Metadata, Time, Times};

#[derive(Debug)]
pub(super) struct OverlayFile(Mutex<Content>);

#[derive(Debug)]
enum Content {
    OnDisk(Arc<dyn File>),
    Held(Held),
}

#[derive(Debug)]
struct Held {
    bytes: Vec<u8>,
    /// The overlay's room for them.
    room: Share,
    metadata: Metadata,
    /// Whether the time of its last change is one that the run chose, which a preview then has to apply.
    has_chosen_time: bool,
}

impl OverlayFile {
    pub(super) fn on_disk(file: Arc<dyn File>) -> Arc<Self> {
        Arc::new(Self(Mutex::new(Content::OnDisk(file))))
    }

    pub(super) fn empty(metadata: Metadata, room: Share) -> Arc<Self> {
        Arc::new(Self(Mutex::new(Content::Held(Held {
            bytes: Vec::new(),
            room,
            metadata,
            has_chosen_time: false,
        }))))
    }

    /// Takes its content into memory, so that it can be changed.
    pub(super) fn hold(&self, mut room: Share) -> io::Result<()> {
        let mut content = lock(&self.0);
        let Content::OnDisk(file) = &*content else {
            return Ok(());
        };
        let metadata = file.metadata()?;
        room.resize(metadata.length)?;
        let mut bytes = Vec::new();
        file.read_at(0, metadata.length as usize, &mut bytes)?;
        *content = Content::Held(Held {
            bytes,
            room,
            metadata,
            has_chosen_time: false,
        });
        Ok(())
    }

    /// Moves its content to the end of `bytes`, and returns the time that the run chose for it.
    pub(super) fn drain_into(&self, bytes: &mut Vec<u8>) -> io::Result<Option<Time>> {
        self.held(|held| {
            bytes.extend(std::mem::take(&mut held.bytes));
            Ok(held.has_chosen_time.then_some(held.metadata.modified))
        })
    }

    fn held<T>(&self, work: impl FnOnce(&mut Held) -> io::Result<T>) -> io::Result<T> {
        match &mut *lock(&self.0) {
            Content::Held(held) => work(held),
            Content::OnDisk(_) => Err(rustix::io::Errno::BADF.into()),
        }
    }
}

impl Held {
    fn resize(&mut self, length: u64) -> io::Result<()> {
        self.room.resize(length)?;
        let is_shrinking = length < self.bytes.len() as u64;
        self.bytes.resize(length as usize, 0);
        if is_shrinking {
            self.bytes.shrink_to_fit();
        }
        self.metadata.modified = Time::now();
        self.metadata.changed = self.metadata.modified;
        self.has_chosen_time = false;
        Ok(())
    }

    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<u64> {
        let end = offset.saturating_add(bytes.len() as u64);
        self.resize(end.max(self.bytes.len() as u64))?;
        if let Some(place) = self.bytes.get_mut(offset as usize..end as usize) {
            place.copy_from_slice(bytes);
        }
        Ok(end)
    }
}

impl File for OverlayFile {
    fn metadata(&self) -> io::Result<Metadata> {
        match &*lock(&self.0) {
            Content::OnDisk(file) => file.metadata(),
            Content::Held(held) => Ok(Metadata {
                length: held.bytes.len() as u64,
                ..held.metadata
            }),
        }
    }

    fn read_at(&self, offset: u64, length: usize, bytes: &mut Vec<u8>) -> io::Result<()> {
        match &*lock(&self.0) {
            Content::OnDisk(file) => file.read_at(offset, length, bytes),
            Content::Held(held) => {
                let rest = held.bytes.get(offset as usize..).unwrap_or_default();
                bytes.extend_from_slice(rest.get(..length).unwrap_or(rest));
                Ok(())
            }
        }
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.held(|held| held.write_at(offset, bytes).map(drop))
    }

    fn append(&self, bytes: &[u8]) -> io::Result<u64> {
        self.held(|held| held.write_at(held.bytes.len() as u64, bytes))
    }

    fn resize(&self, length: u64) -> io::Result<()> {
        self.held(|held| held.resize(length))
    }

    fn set_times(&self, times: Times) -> io::Result<()> {
        self.held(|held| {
            held.metadata.set_times(times);
            held.has_chosen_time |= times.modified.is_some();
            Ok(())
        })
    }
}
