//! Files of any size and content, read and written in pieces.

use std::io::{self, Read, Seek, SeekFrom, Write};

use serde_json::{Value, json};

use crate::host::{self, import};
use crate::{Code, Error, Result};

/// The most that one request carries.
const PIECE: usize = 1 << 20;

/// An open file. Each read and write goes to the host, so wrap it in a [`BufReader`](io::BufReader) or a
/// [`BufWriter`](io::BufWriter) for small ones.
///
/// ```no_run
/// # fn main() -> nocturn_pdk::Result<()> {
/// use nocturn_pdk::File;
///
/// let mut copy = File::create("out/video.mp4")?;
/// std::io::copy(&mut File::open("video.mp4")?, &mut copy)?;
/// copy.close()?;
/// # Ok(()) }
/// ```
///
/// Dropping it closes it, and so does the end of the tool's call. Only [`close`](Self::close) returns an error.
#[derive(Debug)]
pub struct File {
    /// `None` once it is closed.
    number: Option<u64>,
}

impl File {
    /// Opens a file for reading. It needs `file_read`.
    pub fn open(path: &str) -> Result<Self> {
        Self::start(json!({ "op": "open", "path": path, "read": true }))
    }

    /// Starts a file that replaces any at `path` when it is closed, and makes missing folders. It needs `file_write`.
    pub fn create(path: &str) -> Result<Self> {
        Self::start(json!({ "op": "open", "path": path, "create": true, "truncate": true, "parents": true }))
    }

    /// Opens a file for adding to its end, and makes it and its folders if they are missing. It needs `file_write`.
    pub fn append(path: &str) -> Result<Self> {
        Self::start(json!({ "op": "open", "path": path, "create": true, "append": true, "parents": true }))
    }

    /// Opens a file for reading and for changing in place. It needs `file_read` and `file_write`.
    pub fn edit(path: &str) -> Result<Self> {
        Self::start(json!({ "op": "open", "path": path, "read": true, "write": true }))
    }

    /// Cuts it short, or extends it with zeros.
    pub fn set_len(&mut self, length: u64) -> Result<()> {
        send(&json!({ "op": "resize", "file": self.number, "length": length }), &[]).map(drop)
    }

    /// Closes it. One from [`create`](Self::create) takes its place now.
    pub fn close(mut self) -> Result<()> {
        self.end(false)
    }

    /// Closes one from [`create`](Self::create), and leaves the old file as it is.
    pub fn discard(mut self) -> Result<()> {
        self.end(true)
    }

    fn start(request: Value) -> Result<Self> {
        let (opened, _) = send(&request, &[])?;
        let file = Self {
            number: opened["file"].as_u64(),
        };
        if opened["kind"] == "folder" {
            return Err(Code::Failed.because(format!("cannot read {}: it is a folder", request["path"])));
        }
        Ok(file)
    }

    fn end(&mut self, discard: bool) -> Result<()> {
        let Some(number) = self.number.take() else {
            return Ok(());
        };
        send(&json!({ "op": "close", "file": number, "discard": discard }), &[]).map(drop)
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (_, bytes) = send(
            &json!({ "op": "read", "file": self.number, "length": buffer.len() }),
            &[],
        )?;
        bytes.as_slice().read(buffer)
    }
}

impl Write for File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let piece = &bytes[..bytes.len().min(PIECE)];
        send(&json!({ "op": "write", "file": self.number }), piece)?;
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let (from, offset) = match to {
            SeekFrom::Start(offset) => ("start", offset as i64),
            SeekFrom::Current(offset) => ("here", offset),
            SeekFrom::End(offset) => ("end", offset),
        };
        let request = json!({ "op": "seek", "file": self.number, "from": from, "offset": offset });
        Ok(serde_json::from_value(send(&request, &[])?.0["position"].take())?)
    }
}

impl Drop for File {
    fn drop(&mut self) {
        if let Err(error) = self.end(false) {
            crate::error!("{error}");
        }
    }
}

/// Sends a file request, and returns the response and the bytes after it.
fn send(request: &Value, bytes: &[u8]) -> Result<(Value, Vec<u8>)> {
    let response = host::exchange(import!("file"), &[request.to_string().as_bytes(), bytes].join(&b'\n'))?;
    if let Some(failure) = response.strip_prefix(b"error: ") {
        return Err(Error::from_abi(&String::from_utf8_lossy(failure)));
    }
    let mut parts = response.splitn(2, |byte| *byte == b'\n');
    let line = serde_json::from_slice(parts.next().unwrap_or_default())?;
    Ok((line, parts.next().unwrap_or_default().to_owned()))
}
