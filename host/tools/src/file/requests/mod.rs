//! File requests, which are how a program's own file calls reach the file system. `docs/reference/file-requests.md`
//! describes each.
//!
//! One that names a path is a call of the tool that would do the same. One on an open file was ruled on when the file
//! was opened.

mod by_path;
mod open_files;
mod reply;

use nocturn_fs::Time;
use nocturn_tool::{Code, ToolError};
pub use open_files::OpenFiles;
pub use reply::Reply;
use serde::Deserialize;

use super::Place;
use super::remove::Only;

const READ: &str = "file_read";
const WRITE: &str = "file_write";
const LIST: &str = "file_list";
const STAT: &str = "file_stat";
const REMOVE: &str = "file_remove";

/// What a program asks of the file system.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct FileRequest {
    op: Operation,
    path: Option<String>,
    from: Option<String>,
    to: Option<String>,
    file: Option<u64>,
    at: Option<u64>,
    length: Option<u64>,
    offset: Option<i64>,
    mode: Option<u32>,
    accessed: Option<Time>,
    modified: Option<Time>,
    only: Option<Only>,
    follow: Option<bool>,
    append: Option<bool>,
    #[serde(default)]
    read: bool,
    #[serde(default)]
    write: bool,
    #[serde(default)]
    execute: bool,
    #[serde(default)]
    create: bool,
    #[serde(default)]
    exclusive: bool,
    #[serde(default)]
    truncate: bool,
    #[serde(default)]
    parents: bool,
    #[serde(default)]
    folder: bool,
    #[serde(default)]
    inodes: bool,
    #[serde(default)]
    discard: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Operation {
    Open,
    ReadFile,
    WriteFile,
    Stat,
    Access,
    RealPath,
    Locate,
    ReadLink,
    List,
    MakeFolder,
    Remove,
    RemoveTree,
    Move,
    Copy,
    SetTimes,
    Read,
    Write,
    Seek,
    Resize,
    FileStat,
    SetFileTimes,
    Sync,
    Close,
}

impl FileRequest {
    /// Reads a request's line of JSON.
    pub fn parse(line: &str) -> Result<Self, ToolError> {
        nocturn_tool::parse_args("a file request", line)
    }

    /// The open file that it is about.
    pub fn file(&self) -> Option<u64> {
        self.file
    }

    /// The most bytes that it asks for, if it reads stdin, which is file 0.
    pub fn stdin_length(&self) -> Option<usize> {
        let reads_stdin = self.op == Operation::Read && self.file == Some(0) && self.at.is_none();
        let length = self.length.filter(|_| reads_stdin)?;
        Some(length.min(nocturn_fs::PAGE.0) as usize)
    }

    /// The path that it looks at or takes something from.
    pub fn source(&self) -> Option<&str> {
        match self.op {
            Operation::Move | Operation::Copy => self.from.as_deref(),
            _ => self.path.as_deref(),
        }
    }

    /// Where it moves or copies that to.
    pub fn destination(&self) -> Option<&str> {
        self.to.as_deref()
    }

    /// The tool that it is a call of, when it is one.
    pub fn tool(&self) -> &'static str {
        use Operation::*;
        match self.op {
            Open if self.opens_for_writing() => WRITE,
            Open if self.folder => LIST,
            Open | ReadFile | ReadLink | Read | Seek | Close => READ,
            WriteFile | SetTimes | Write | Resize | SetFileTimes | Sync => WRITE,
            Stat | Access | RealPath | Locate | FileStat => STAT,
            List => LIST,
            MakeFolder => "file_mkdir",
            Remove | RemoveTree => REMOVE,
            Move => "file_move",
            Copy => "file_copy",
        }
    }

    /// The tools that its caller must have. A program needs none to read its own folder.
    pub fn needs(&self) -> impl Iterator<Item = &'static str> + use<> {
        use Operation::*;
        let is_in_code = self.source().is_some_and(Place::is_in_code);
        let needs = match self.op {
            Read | Write | Seek | Resize | Sync | Close => [None, None],
            Open if self.opens_for_writing() => [Some(WRITE), self.read.then_some(READ)],
            Open | ReadFile | ReadLink | Stat | Access | RealPath | Locate | List if is_in_code => [None, None],
            // It is a step of an import, which is a way to read.
            Locate => [Some(READ), None],
            Copy => [Some(WRITE), (!is_in_code).then_some(READ)],
            RemoveTree => [Some(REMOVE), Some(LIST)],
            _ => [Some(self.tool()), None],
        };
        needs.into_iter().flatten()
    }

    fn opens_for_writing(&self) -> bool {
        self.write || self.create || self.truncate || self.append == Some(true)
    }

    fn times(&self) -> Result<nocturn_fs::Times, ToolError> {
        if [self.accessed, self.modified]
            .iter()
            .flatten()
            .any(|time| time.1 >= 1_000_000_000)
        {
            return Err(Code::InvalidArgs.because("a time's nanoseconds must be less than a second"));
        }
        Ok(nocturn_fs::Times {
            accessed: self.accessed,
            modified: self.modified,
        })
    }
}

/// A field that the request's operation cannot do without.
fn required<T>(field: Option<T>, name: &str) -> Result<T, ToolError> {
    field.ok_or_else(|| Code::InvalidArgs.because(format!("this file request needs `{name}`")))
}
