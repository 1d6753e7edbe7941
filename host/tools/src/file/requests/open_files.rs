//! The files that one guest has open, and the requests on them.

use std::collections::BTreeMap;
use std::io::{ErrorKind, SeekFrom};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use nocturn_fs::{OpenFile, OpenFileSlot, PAGE, Work, blocking, refusal};
use nocturn_gate::RelativePath;
use nocturn_support::lock;
use nocturn_tool::{Cause, Code, ToolError};
use serde_json::json;

use super::{FileRequest, Operation, Reply, required};
use crate::file::Place;
use crate::redacted::MarkWatch;

/// Programs take the numbers below it for their standard streams.
const FIRST_NUMBER: u64 = 3;

/// One guest's open files. Dropping it discards every replacement that has not been closed.
#[derive(Default)]
pub struct OpenFiles {
    by_number: Mutex<BTreeMap<u64, Arc<Entry>>>,
    /// How many its instance has ever had.
    count: Arc<AtomicU64>,
}

struct Entry {
    place: Place,
    /// `None` once it is closed.
    opened: Mutex<Option<Opened>>,
    _slot: OpenFileSlot,
}

pub(super) enum Opened {
    File(Box<OpenFile>, Option<MarkWatch>),
    Folder(RelativePath),
}

impl Opened {
    pub(super) fn path(&self) -> &RelativePath {
        match self {
            Self::File(file, _) => file.path(),
            Self::Folder(path) => path,
        }
    }
}

impl OpenFiles {
    /// Those of one call of an instance that serves many. `count` goes on, so that an old number names no new file.
    pub fn counting_on(count: Arc<AtomicU64>) -> Self {
        Self {
            by_number: Mutex::default(),
            count,
        }
    }

    /// Whether `request` needs a ruling, and so is a call.
    pub fn is_call(&self, request: &FileRequest) -> bool {
        use Operation::*;
        match request.op {
            Read | Write | Seek | Resize | FileStat | Sync | Close => false,
            SetFileTimes => self
                .entry(request)
                .is_ok_and(|entry| !matches!(&*lock(&entry.opened), Some(Opened::File(file, _)) if file.is_writable())),
            _ => true,
        }
    }

    /// Serves a request that is no call. `bytes` came after its line.
    pub async fn serve(&self, request: FileRequest, bytes: &[u8]) -> Result<Reply, ToolError> {
        let entry = self.entry(&request)?;
        if request.op == Operation::Close {
            lock(&self.by_number).remove(&required(request.file, "file")?);
            return entry.close(request.discard).await.map(|()| Reply::done());
        }
        let length = match request.op {
            Operation::Read => Work::on(request.length.unwrap_or_default()),
            Operation::Write => Work::on(bytes.len() as u64),
            Operation::Resize | Operation::Sync => Work::Long,
            _ => Work::Brief,
        };
        let bytes = bytes.to_owned();
        let serve = blocking(length, move |_| match (&mut *lock(&entry.opened), request.op) {
            (Some(Opened::File(file, watch)), _) => on_file(&request, &bytes, file, watch.as_mut()),
            (Some(Opened::Folder(path)), Operation::FileStat) => Reply::describing(&entry.place.reader.look(path)?),
            (Some(Opened::Folder(_)), Operation::Sync) => Ok(Reply::done()),
            (Some(Opened::Folder(path)), Operation::Read) => Err(refusal("read", path, ErrorKind::IsADirectory)),
            _ => Err(not_open()),
        });
        serve.await
    }

    /// Closes them all, because their program has ended by itself. The error is that of the first that fails.
    pub async fn close_all(&self) -> Result<(), ToolError> {
        let all = std::mem::take(&mut *lock(&self.by_number));
        let mut result = Ok(());
        for entry in all.into_values() {
            result = result.and(entry.close(false).await);
        }
        result
    }

    /// The room for one more, which is taken before anything is ruled on or changed.
    pub(super) fn slot(&self) -> Result<OpenFileSlot, ToolError> {
        OpenFileSlot::take(lock(&self.by_number).len())
    }

    /// Keeps what was opened at `place`, and returns its number.
    pub(super) fn add(&self, place: &Place, mut opened: Opened, slot: OpenFileSlot) -> Result<u64, ToolError> {
        if let Opened::File(file, _) = &mut opened {
            file.keep(place.reader.root())?;
        }
        let number = FIRST_NUMBER + self.count.fetch_add(1, Ordering::Relaxed);
        let entry = Entry {
            place: place.clone(),
            opened: Mutex::new(Some(opened)),
            _slot: slot,
        };
        lock(&self.by_number).insert(number, Arc::new(entry));
        Ok(number)
    }

    /// Where the file of `request` is, as a program spells that.
    pub(super) fn path_of(&self, request: &FileRequest) -> Result<String, ToolError> {
        let entry = self.entry(request)?;
        let opened = lock(&entry.opened);
        let path = match opened.as_ref().ok_or_else(not_open)? {
            Opened::Folder(path) => path.clone(),
            Opened::File(file, _) => {
                let path = file.path_now();
                if entry.place.reader.look(&path)?.inode != file.metadata()?.inode {
                    return Err(refusal("find the open file at", &path, ErrorKind::NotFound));
                }
                path
            }
        };
        Ok(entry.place.absolute(&path))
    }

    fn entry(&self, request: &FileRequest) -> Result<Arc<Entry>, ToolError> {
        let number = required(request.file, "file")?;
        lock(&self.by_number).get(&number).cloned().ok_or_else(not_open)
    }
}

impl Entry {
    async fn close(&self, discard: bool) -> Result<(), ToolError> {
        let opened = lock(&self.opened).take();
        match opened {
            Some(Opened::File(file, _)) if !discard => blocking(file.closing(), |_| file.close()).await,
            _ => Ok(()),
        }
    }
}

fn on_file(
    request: &FileRequest,
    bytes: &[u8],
    file: &mut OpenFile,
    watch: Option<&mut MarkWatch>,
) -> Result<Reply, ToolError> {
    let position = |position: u64| Reply::of(&json!({ "position": position }));
    match request.op {
        Operation::Read => Ok(Reply {
            bytes: file.read(request.at, required(request.length, "length")?.min(PAGE.0) as usize)?,
            ..Reply::done()
        }),
        Operation::Write => {
            if let Some(watch) = watch {
                watch
                    .before_write(file.path(), bytes)
                    .inspect_err(|error| file.abandon(error))?;
            }
            file.write(request.at, request.append, bytes)?;
            position(file.position())
        }
        Operation::Seek => {
            let offset = required(request.offset, "offset")?;
            position(file.seek(match request.from.as_deref() {
                Some("start") => SeekFrom::Start(offset.cast_unsigned()),
                Some("here") => SeekFrom::Current(offset),
                Some("end") => SeekFrom::End(offset),
                _ => return Err(Code::InvalidArgs.because("a seek is `from` one of start, here and end")),
            })?)
        }
        Operation::FileStat => Reply::describing(&file.metadata()?),
        Operation::Resize => file.resize(required(request.length, "length")?).map(|()| Reply::done()),
        Operation::SetFileTimes => file.set_times(request.times()?).map(|()| Reply::done()),
        _ => file.sync().map(|()| Reply::done()),
    }
}

fn not_open() -> ToolError {
    let message = "no file of that number is open for that; files are closed when a call returns";
    Code::InvalidArgs.because(message).caused_by(Cause::NotOpen)
}
