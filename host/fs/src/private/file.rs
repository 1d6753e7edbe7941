//! `private.jsonl`: a header, and then a [`Record`] on each line. Lines are added under a lock, and read without one.
//!
//! A path in the workspace is written from there, so that the workspace can be moved.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use nocturn_support::digest::random_name;
use nocturn_support::store::{Stamp, StoreError, append_at, replace};
use serde::{Deserialize, Serialize};

use super::records::{Record, Records};

const VERSION: u32 = 1;

/// The file is written anew once it has this many lines, and twice as many as when that was last done.
const FEWEST_TO_REWRITE: usize = 1000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Header {
    version: u32,
    /// What tells this file from the one that it replaced.
    #[serde(default)]
    id: String,
    /// How many lines it began with.
    #[serde(default)]
    kept: usize,
}

/// The file, as far as it has been read.
#[derive(Debug)]
pub(super) struct RecordFile {
    workspace: PathBuf,
    path: PathBuf,
    stamp: Option<Stamp>,
    header: Header,
    /// Where its last whole line ends. What follows is what a crash left.
    end: u64,
    lines: usize,
}

impl RecordFile {
    pub(super) fn in_workspace(workspace: &Path) -> Self {
        Self {
            workspace: workspace.to_owned(),
            path: workspace.join("private.jsonl"),
            stamp: None,
            header: Header::default(),
            end: 0,
            lines: 0,
        }
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Brings `records` up to date. If nothing has changed, this costs one `stat`.
    pub(super) fn refresh(&mut self, records: &mut Records) -> Result<(), StoreError> {
        let stamp = match Stamp::of(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            stamp => Some(stamp.map_err(StoreError::io("read", &self.path))?),
        };
        if stamp != self.stamp {
            match stamp {
                Some(_) => self.read_on(records)?,
                None => self.start_over(Header::default(), 0, records),
            }
            self.stamp = stamp;
        }
        Ok(())
    }

    /// Adds `new` to the file and to `records`, which are up to date. The caller holds the lock.
    pub(super) fn append(&mut self, new: &[Record], records: &mut Records) -> Result<(), StoreError> {
        if self.stamp.is_some() && self.lines < FEWEST_TO_REWRITE.max(2 * self.header.kept) {
            append_at(&self.path, self.end, &self.encode(None, new.iter())?)?;
        } else {
            let kept = records.worth_keeping();
            let header = Header {
                version: VERSION,
                id: random_name(16),
                kept: kept.len(),
            };
            let text = self.encode(Some(&header), kept.iter().chain(new))?;
            replace(&self.path, &text).map_err(StoreError::io("write", &self.path))?;
        }
        self.stamp = None;
        self.refresh(records)
    }

    fn read_on(&mut self, records: &mut Records) -> Result<(), StoreError> {
        let path = self.path.clone();
        let unreadable = StoreError::io("read", &path);
        let damaged = |line: usize| StoreError::Damaged(path.clone(), format!("line {line} is not a record"));
        let mut file = BufReader::new(File::open(&path).map_err(unreadable)?);
        let mut line = Vec::new();
        file.read_until(b'\n', &mut line).map_err(unreadable)?;
        let header: Header = serde_json::from_slice(&line).map_err(|_| damaged(1))?;
        if header.version > VERSION {
            return Err(StoreError::Newer(path.clone(), header.version));
        }
        if header != self.header || file.get_ref().metadata().map_err(unreadable)?.len() < self.end {
            self.start_over(header, line.len() as u64, records);
        }
        file.seek(SeekFrom::Start(self.end)).map_err(unreadable)?;
        loop {
            line.clear();
            file.read_until(b'\n', &mut line).map_err(unreadable)?;
            if !line.ends_with(b"\n") {
                return Ok(());
            }
            if !line.trim_ascii().is_empty() {
                let mut record: Record = serde_json::from_slice(&line).map_err(|_| damaged(self.lines + 2))?;
                record.path = self.workspace.join(record.path);
                records.add(record);
            }
            self.end += line.len() as u64;
            self.lines += 1;
        }
    }

    fn start_over(&mut self, header: Header, end: u64, records: &mut Records) {
        *records = Records::default();
        (self.header, self.end, self.lines) = (header, end, 0);
    }

    fn encode<'a>(
        &self,
        header: Option<&Header>,
        records: impl Iterator<Item = &'a Record>,
    ) -> Result<Vec<u8>, StoreError> {
        let line = |record: &Record| {
            let mut record = record.clone();
            if let Ok(inside) = record.path.strip_prefix(&self.workspace) {
                record.path = inside.to_owned();
            }
            serde_json::to_string(&record)
        };
        let lines = header.map(serde_json::to_string).into_iter().chain(records.map(line));
        let text: Result<String, _> = lines.map(|line| line.map(|line| line + "\n")).collect();
        text.map(String::into_bytes)
            .map_err(|error| StoreError::io("write", &self.path)(error.into()))
    }
}
