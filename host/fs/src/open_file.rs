//! A file that has been ruled on and opened. All content that is read or written passes through one.

use std::fmt::Display;
use std::io::{self, ErrorKind, SeekFrom};
use std::sync::Arc;

use nocturn_gate::RelativePath;
use nocturn_tool::ToolError;
use rustix::io::Errno;

use crate::disk::copy_range;
use crate::error::failed;
use crate::file_system::File;
use crate::kept_file::KeptFile;
use crate::limits::Quota;
use crate::private::Tracking;
use crate::replacements::Writer;
use crate::{Metadata, Opening, PAGE, Root, Times, Work};

/// How much a copy moves before it asks whether it is still wanted.
const STRIDE: u64 = 8 << 20;

/// An open file. Dropping it without [`Self::close`] discards a replacement.
#[derive(Debug)]
pub struct OpenFile {
    path: RelativePath,
    file: Arc<dyn File>,
    /// The same, if a guest keeps it open.
    kept: Option<Arc<KeptFile>>,
    reads: bool,
    /// Present if it may be written.
    writing: Option<Writing>,
    position: u64,
    /// Absent only if the host has it open for itself.
    tracking: Option<Tracking>,
}

#[derive(Debug)]
struct Writing {
    appends: bool,
    replacement: Option<Writer>,
    allowance: Option<Arc<Quota>>,
    /// A length that the file is known to have reached, so that a write below it leaves no hole.
    reached: u64,
}

impl OpenFile {
    pub(crate) fn for_reading(path: &RelativePath, file: Arc<dyn File>, tracking: Option<Tracking>) -> Self {
        Self {
            path: path.clone(),
            file,
            kept: None,
            reads: true,
            writing: None,
            position: 0,
            tracking,
        }
    }

    pub(crate) fn for_writing(
        path: &RelativePath,
        file: Arc<dyn File>,
        opening: &Opening,
        replacement: Option<Writer>,
        allowance: Option<Arc<Quota>>,
        tracking: Tracking,
    ) -> Self {
        let writing = Writing {
            appends: opening.appends,
            replacement,
            allowance,
            reached: 0,
        };
        Self {
            reads: opening.reads,
            writing: Some(writing),
            ..Self::for_reading(path, file, Some(tracking))
        }
    }

    /// Makes it one that a guest keeps open under `root`, where its run may replace the file meanwhile.
    pub fn keep(&mut self, root: &Root) -> Result<(), ToolError> {
        let kept = root
            .replacements
            .kept
            .add(self.file.clone(), &self.path, self.is_writable());
        let kept = kept.map_err(failed("open", &self.path))?;
        self.file = kept.clone();
        self.kept = Some(kept);
        Ok(())
    }

    /// The same file, for reading alone. It must be no replacement.
    pub fn only_for_reading(self) -> Self {
        Self { writing: None, ..self }
    }

    /// Where it is, as far as its own run has moved it.
    pub fn path_now(&self) -> RelativePath {
        self.kept.as_ref().map_or_else(|| self.path.clone(), |kept| kept.path())
    }

    /// Where it was when it was opened.
    pub fn path(&self) -> &RelativePath {
        &self.path
    }

    /// Whether it may be written.
    pub fn is_writable(&self) -> bool {
        self.writing.is_some()
    }

    /// Where the next read or write starts.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// What it is now.
    pub fn metadata(&self) -> Result<Metadata, ToolError> {
        let mut found = self.file.metadata().map_err(failed("look at", &self.path))?;
        // A replacement has no name yet, and programs take that to mean that it has been removed.
        found.links = found.links.max(self.replacement().is_some().into());
        Ok(found)
    }

    /// Up to `length` bytes from `at`, or else from its position, which then moves.
    pub fn read(&mut self, at: Option<u64>, length: usize) -> Result<Vec<u8>, ToolError> {
        let offset = at.unwrap_or(self.position);
        let mut bytes = Vec::new();
        let read = if self.reads {
            end_of(offset, length as u64).and_then(|_| self.file.read_at(offset, length, &mut bytes))
        } else {
            Err(Errno::BADF.into())
        };
        let mut tracking = self.tracking.iter();
        read.and_then(|()| tracking.try_for_each(|it| it.after_read(&*self.file, || self.path_now())))
            .map_err(failed("read", &self.path))?;
        if at.is_none() {
            self.position += bytes.len() as u64;
        }
        Ok(bytes)
    }

    /// Up to `length` bytes from `offset`. More than a [`PAGE`] is an error.
    pub fn read_page(&mut self, offset: u64, length: Option<u64>) -> Result<Vec<u8>, ToolError> {
        let size = self.metadata()?.length;
        let wanted = length.unwrap_or(u64::MAX).min(PAGE.0 + 1);
        let bytes = self.read(Some(offset.min(size)), wanted as usize)?;
        if bytes.len() as u64 > PAGE.0 {
            let advice = format!("it has {size} bytes and one call reads at most {PAGE}; pass `offset` and `length`");
            return Err(failed("read", &self.path)(io::Error::new(
                ErrorKind::FileTooLarge,
                advice,
            )));
        }
        Ok(bytes)
    }

    /// Writes `bytes` at `at`, or else at its position, which then moves. `append` overrides how it was opened.
    pub fn write(&mut self, at: Option<u64>, append: Option<bool>, bytes: &[u8]) -> Result<(), ToolError> {
        let offset = at.unwrap_or(self.position);
        let length = bytes.len() as u64;
        self.before_write(None)?;
        let end = self.change(|file, writing| {
            if bytes.is_empty() {
                return Ok(offset);
            }
            if append.unwrap_or(writing.appends) {
                writing.charge(length)?;
                return file.append(bytes);
            }
            let end = end_of(offset, length)?;
            writing.charge(length + writing.growth_to(offset, file)?)?;
            file.write_at(offset, bytes)?;
            writing.reached = writing.reached.max(end);
            Ok(end)
        })?;
        if at.is_none() {
            self.position = end;
        }
        Ok(())
    }

    /// Moves its position.
    pub fn seek(&mut self, to: SeekFrom) -> Result<u64, ToolError> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => self.metadata()?.length.checked_add_signed(offset),
        };
        self.position = end_of(position.unwrap_or(u64::MAX), 0).map_err(failed("seek in", &self.path))?;
        Ok(self.position)
    }

    /// Cuts it short, or extends it with zeros.
    pub fn resize(&mut self, length: u64) -> Result<(), ToolError> {
        self.before_write(None)?;
        self.change(|file, writing| {
            writing.reached = 0;
            writing.charge(writing.growth_to(end_of(length, 0)?, file)?)?;
            file.resize(length)
        })
    }

    /// Sets its times. It must be open for writing.
    pub fn set_times(&mut self, times: Times) -> Result<(), ToolError> {
        let set = self.writing.as_ref().ok_or(Errno::BADF.into());
        set.and_then(|_| self.file.set_times(times))
            .map_err(failed("set the times of", &self.path))
    }

    /// Waits until what has been written is on the disk.
    pub fn sync(&mut self) -> Result<(), ToolError> {
        if self.is_writable() {
            self.change(|file, _| file.sync())
        } else {
            Ok(())
        }
    }

    /// Fills it, which must be empty, with as much as `source` has now. The bytes stay in the kernel where they can.
    pub fn copy_from(&mut self, source: &Self, is_wanted: &dyn Fn() -> bool) -> Result<(), ToolError> {
        let length = source.metadata()?.length;
        let from = source.reads.then_some(&*source.file);
        let from = from.ok_or_else(|| failed("read", &source.path)(Errno::BADF.into()))?;
        self.before_write(source.name_if_private()?)?;
        self.change(|to, writing| {
            writing.charge(length)?;
            let mut done = 0;
            let mut page = Vec::new();
            while done < length {
                if !is_wanted() {
                    return Err(ErrorKind::Interrupted.into());
                }
                if let Some(copied) = copy_range(from, to, done, STRIDE.min(length - done)) {
                    done += copied;
                    continue;
                }
                page.clear();
                from.read_at(done, PAGE.0.min(length - done) as usize, &mut page)?;
                if page.is_empty() {
                    break;
                }
                to.write_at(done, &page)?;
                done += page.len() as u64;
            }
            Ok(())
        })?;
        // It may have become so meanwhile.
        self.before_write(source.name_if_private()?)
    }

    /// Leaves the old file in place, if this was to replace it.
    pub fn abandon(&self, why: &dyn Display) {
        self.replacement().into_iter().for_each(|writer| writer.abandon(why));
    }

    /// What closing it takes.
    pub fn closing(&self) -> Work {
        if self.replacement().is_some_and(Writer::is_flushed) {
            Work::Long
        } else {
            Work::Brief
        }
    }

    /// Closes it. A replacement takes its place now, unless the run has the same one open for writing again.
    pub fn close(self) -> Result<(), ToolError> {
        let path = self.path_now();
        let replacement = self.writing.and_then(|writing| writing.replacement);
        let closed = replacement
            .zip(self.tracking)
            .map(|(it, tracking)| tracking.replace(&*self.file, &path, || it.finish()));
        closed.unwrap_or(Ok(())).map_err(failed("write", &self.path))
    }

    /// Makes it private, if its run is marked or it is to get something of the private file `from`.
    pub(crate) fn before_write(&self, from: Option<String>) -> Result<(), ToolError> {
        let Some(tracking) = self.tracking.as_ref().filter(|_| self.is_writable()) else {
            return Ok(());
        };
        let stored = tracking.before_write(&*self.file, || self.path_now(), from);
        stored
            .inspect_err(|error| self.abandon(error))
            .map_err(failed("write", &self.path))
    }

    fn name_if_private(&self) -> Result<Option<String>, ToolError> {
        let name = self
            .tracking
            .as_ref()
            .map(|it| it.name_if_private(&*self.file, || self.path_now()));
        name.unwrap_or(Ok(None)).map_err(failed("read", &self.path))
    }

    fn replacement(&self) -> Option<&Writer> {
        self.writing.as_ref()?.replacement.as_ref()
    }

    /// Changes its content. A replacement that misses any change must not take the old file's place.
    fn change<T>(&mut self, change: impl FnOnce(&dyn File, &mut Writing) -> io::Result<T>) -> Result<T, ToolError> {
        let failed = failed("write", &self.path);
        let writing = self.writing.as_mut().ok_or_else(|| failed(Errno::BADF.into()))?;
        let is_wanted = writing.replacement.iter().try_for_each(Writer::ensure_wanted);
        is_wanted
            .and_then(|()| change(&*self.file, writing))
            .inspect_err(|error| writing.replacement.iter().for_each(|writer| writer.abandon(error)))
            .map_err(failed)
    }
}

impl Writing {
    fn charge(&self, bytes: u64) -> io::Result<()> {
        self.allowance.iter().try_for_each(|allowance| allowance.take(bytes))
    }

    /// The zeros that `file` needs in order to reach `length`. They count as written, since not every disk has holes.
    fn growth_to(&self, length: u64, file: &dyn File) -> io::Result<u64> {
        if length <= self.reached {
            return Ok(0);
        }
        Ok(length.saturating_sub(file.metadata()?.length))
    }
}

/// Where `length` bytes from `offset` end, if a file can have such a place.
fn end_of(offset: u64, length: u64) -> io::Result<u64> {
    let end = offset.checked_add(length).filter(|end| i64::try_from(*end).is_ok());
    end.ok_or_else(|| io::Error::new(ErrorKind::InvalidInput, "no file has such a position"))
}
