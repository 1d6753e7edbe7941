//! `chats/<id>.jsonl`: a header, and then a line for each thing that has happened, synced before anything follows from it.
//!
//! Lines are only ever added, by the one process that holds the file's lock. An unfinished last line is what a crash
//! left, and the next line takes its place.

#![expect(clippy::disallowed_methods, reason = "it owns a chat's file")]

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use nocturn_model::Message;
use nocturn_support::store::{StoreError, private};
use nocturn_tool::Name;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::wakes::Wake;

/// Version 1 has no `tokens`, `reasoning_details` or `attachments`.
const VERSION: u32 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Header {
    pub version: u32,
    pub started: Timestamp,
    pub root: String,
    /// The agent whose run this is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<Name>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Line {
    Message(Message),
    /// A wake was set.
    Wake(Wake),
    /// It fell due. This one line both ends it and stands for the message that it becomes, so no crash can part the two.
    Woke(Wake),
}

pub(super) struct ChatFile {
    path: PathBuf,
    header: Header,
    /// `None` until the first line, so that a chat in which nothing was said leaves nothing.
    file: Option<File>,
    /// Where the last whole line ends.
    end: u64,
}

impl ChatFile {
    pub(super) fn new(path: PathBuf, agent: Option<Name>, root: &str) -> Self {
        Self {
            path,
            header: Header {
                version: VERSION,
                started: Timestamp::now(),
                root: root.to_owned(),
                agent,
            },
            file: None,
            end: 0,
        }
    }

    /// Takes the file for this process, and reads it.
    pub(super) fn open(path: PathBuf) -> Result<(Self, Vec<Line>), StoreError> {
        let file = locked(private().create(false), &path).map_err(StoreError::io("open", &path))?;
        let (header, mut reader) = Reader::open(&path)?;
        let lines = std::iter::from_fn(|| reader.next().transpose()).collect::<Result<_, _>>()?;
        Ok((
            Self {
                header,
                file: Some(file),
                end: reader.end,
                path,
            },
            lines,
        ))
    }

    pub(super) fn header(&self) -> &Header {
        &self.header
    }

    pub(super) fn append(&mut self, line: &Line) -> Result<(), StoreError> {
        self.write(line).map_err(StoreError::io("write", &self.path))
    }

    fn write(&mut self, line: &Line) -> io::Result<()> {
        let header = (self.end == 0)
            .then(|| serde_json::to_string(&self.header))
            .transpose()?;
        let text: String = header
            .into_iter()
            .chain([serde_json::to_string(line)?])
            .map(|json| json + "\n")
            .collect();
        let file = match &mut self.file {
            Some(file) => file,
            none => {
                self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
                none.insert(locked(private().create_new(true), &self.path)?)
            }
        };
        if self.header.version < VERSION {
            raise_version(&self.path)?;
            self.header.version = VERSION;
        }
        // An editor may have taken the end off the last line.
        let mut last = [b'\n'];
        self.end
            .checked_sub(1)
            .map_or(Ok(()), |at| file.read_exact_at(&mut last, at))?;
        let text = if last == [b'\n'] { text } else { format!("\n{text}") };
        file.set_len(self.end)?;
        file.write_all(text.as_bytes())?;
        file.sync_data()?;
        self.end += text.len() as u64;
        Ok(())
    }
}

/// Changes the one digit in the header, which is all that the newer version needs.
fn raise_version(path: &Path) -> io::Result<()> {
    let file = private().create(false).read(true).write(true).open(path)?;
    let mut header = String::new();
    BufReader::new(&file).read_line(&mut header)?;
    let digit = header
        .find("\"version\"")
        .and_then(|at| Some(at + header.get(at..)?.find('1')?));
    digit.map_or(Ok(()), |at| {
        file.write_all_at(VERSION.to_string().as_bytes(), at as u64)
    })
}

/// Removes a chat, unless a process has it open.
pub(super) fn remove_if_closed(path: &Path) -> io::Result<()> {
    let _held = locked(private().create(false), path)?;
    fs::remove_file(path)
}

fn locked(options: &mut fs::OpenOptions, path: &Path) -> io::Result<File> {
    let file = options.read(true).append(true).open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::Error::other("another process has this chat open")),
        locked => locked.map(|()| file).map_err(io::Error::from),
    }
}

/// Reads as far into a file as is wanted, with no lock.
pub(super) struct Reader {
    path: PathBuf,
    file: BufReader<File>,
    number: usize,
    end: u64,
}

impl Reader {
    pub(super) fn open(path: &Path) -> Result<(Header, Self), StoreError> {
        let file = BufReader::new(File::open(path).map_err(StoreError::io("read", path))?);
        let mut reader = Self {
            path: path.to_owned(),
            file,
            number: 0,
            end: 0,
        };
        let damaged = || StoreError::Damaged(path.to_owned(), "it has no header".to_owned());
        let header: serde_json::Value = reader.next()?.ok_or_else(damaged)?;
        if let Some(version) = header
            .get("version")
            .and_then(|it| u32::deserialize(it).ok())
            .filter(|it| *it > VERSION)
        {
            return Err(StoreError::Newer(path.to_owned(), version));
        }
        Ok((Header::deserialize(header).map_err(|_| damaged())?, reader))
    }

    pub(super) fn next<T: DeserializeOwned>(&mut self) -> Result<Option<T>, StoreError> {
        loop {
            let mut line = Vec::new();
            self.file
                .read_until(b'\n', &mut line)
                .map_err(StoreError::io("read", &self.path))?;
            if !line.ends_with(b"\n") && serde_json::from_slice::<IgnoredAny>(&line).is_err() {
                return Ok(None);
            }
            self.number += 1;
            self.end += line.len() as u64;
            let json = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
            if !json.is_empty() {
                let damaged =
                    |_| StoreError::Damaged(self.path.clone(), format!("line {} is not a chat's", self.number));
                return serde_json::from_slice(json).map(Some).map_err(damaged);
            }
        }
    }
}
