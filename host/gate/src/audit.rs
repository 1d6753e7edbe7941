//! The audit log: a JSON line for each ruling and for the end of each call. It holds names and targets, never
//! bodies or queries.
//!
//! Each line is one `write` to a file opened for appending, so lines from several processes never interleave. A kill or a full
//! disk can still cut one short, and another process's next line then follows it with no line feed between.

#![expect(clippy::disallowed_methods, reason = "it owns the log's files")]

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use jiff::Timestamp;
use nocturn_support::lock;
use nocturn_support::store::{StoreError, lock_beside, private};
use nocturn_support::units::Size;
use rev_lines::RawRevLines;
use serde::{Deserialize, Serialize};

use crate::{Caller, Kind};

const ROTATE_AT: Size = Size::mib(16);
const OLDER_FILES: u32 = 7;

/// One line of the log.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// The format of this line.
    pub version: u32,
    /// When it was written.
    pub time: Timestamp,
    /// The run: one thing that somebody asked for, with all that it caused.
    pub run: String,
    /// The call's number within its run.
    pub call: u64,
    /// The call that made this call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<u64>,
    /// Who called.
    pub caller: Caller,
    /// What they called.
    pub tool: String,
    /// On a ruling: the kind of action.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
    /// On a ruling: its target.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// On a ruling about a file: the root that the target is under.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    /// On a ruling: what was decided.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ruling: Option<Verdict>,
    /// On a ruling: the rule, grant or approver that decided. On a last line: what refused it, if the gate did not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    /// On a call's last line: `ok`, an error code, `limit` or `cancelled`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outcome: Option<String>,
    /// On the last line of a call that was refused: what its caller was told.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    /// What the call was about.
    #[serde(flatten)]
    pub subject: Subject,
    /// Whether the call was a part of a preview, and so changed nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub preview: bool,
}

/// What a call was about, on its last line. A ruling on a request has that request's method and URL.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Subject {
    /// The path that it acted on. One that is not under the root starts with `/tmp` or `/code`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// Where it moved or copied that to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// The files whose content it took, unless its tool is one that just reads its path.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub read: Vec<String>,
    /// The method of its request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    /// The URL, without its query.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The bytes of the query and the body.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sent: Option<u64>,
}

impl Entry {
    pub(crate) const VERSION: u32 = 1;

    /// Whether it is the line that says no: a ruling that denied, or the end of a call that the leak scanner stopped.
    pub fn is_refusal(&self) -> bool {
        self.ruling == Some(Verdict::Deny) || self.outcome.is_some() && self.by.is_some()
    }

    /// Each part of it that a guest can choose.
    pub fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        let Subject {
            path, to, read, url, ..
        } = &mut self.subject;
        let optional = [&mut self.target, &mut self.by, &mut self.why, path, to, url];
        optional.into_iter().flatten().chain(read).chain([&mut self.tool])
    }
}

/// What the gate decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The action may go ahead.
    Allow,
    /// It may not.
    Deny,
}

/// `audit.jsonl`, and the older `audit.1.jsonl` and so on beside it.
pub struct AuditLog {
    censor: Box<dyn Fn(&mut String) + Send + Sync>,
    path: PathBuf,
    rotate_at: Size,
    open: Mutex<Option<File>>,
}

impl AuditLog {
    /// The log at `path`, which is not touched yet.
    pub fn new(path: PathBuf) -> Self {
        Self {
            censor: Box::new(|_| {}),
            path,
            rotate_at: ROTATE_AT,
            open: Mutex::new(None),
        }
    }

    /// The same log, with `censor` applied to each part of a line that a guest can choose.
    pub fn censored(self, censor: impl Fn(&mut String) + Send + Sync + 'static) -> Self {
        Self {
            censor: Box::new(censor),
            ..self
        }
    }

    /// Every line that is kept, oldest first. A damaged line is an error in its place, and the rest still follow.
    pub fn entries(&self) -> Result<impl Iterator<Item = Result<Entry, StoreError>>, StoreError> {
        Ok(self.open_files()?.into_iter().flat_map(|(file, path)| {
            let lines = BufReader::new(file).split(b'\n').zip(1..);
            lines.flat_map(move |(line, n)| entries_in(line, &path, format_args!("line {n}")))
        }))
    }

    /// The lines within `window` of the end, newest first. Only those that are taken are read.
    pub fn latest(&self, window: Size) -> Result<impl Iterator<Item = Result<Entry, StoreError>>, StoreError> {
        let files = self.open_files()?.into_iter().rev();
        let lines = files.flat_map(|(file, path)| RawRevLines::new(file).zip(std::iter::repeat(path)));
        let within = lines.scan(window.0, |room, (line, path)| {
            // A file that cannot be read takes all the room, so its error is the last item.
            let taken = line.as_ref().map_or((*room).max(1), |line| line.len() as u64 + 1);
            *room = room.checked_sub(taken)?;
            Some((line, path))
        });
        Ok(within.flat_map(|(line, path)| entries_in(line, &path, "a line").into_iter().rev()))
    }

    /// Oldest first.
    fn open_files(&self) -> Result<Vec<(File, PathBuf)>, StoreError> {
        let mut files = Vec::new();
        for path in (0..=OLDER_FILES).rev().map(|age| self.file(age)) {
            match File::open(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                opened => files.push((opened.map_err(StoreError::io("read", &path))?, path)),
            }
        }
        Ok(files)
    }

    /// Adds a line, and says how long it was.
    pub(crate) fn append(&self, entry: &mut Entry) -> Result<Size, StoreError> {
        entry.texts().for_each(&self.censor);
        let failed = StoreError::io("write", &self.path);
        let mut line = Vec::with_capacity(512);
        serde_json::to_writer(&mut line, entry)
            .map_err(io::Error::from)
            .map_err(failed)?;
        line.push(b'\n');
        let mut open = lock(&self.open);
        // A file that another process has rotated away is full, so this one check notices that too.
        let has_room =
            |file: &File| length_and_links(file).is_ok_and(|(length, links)| length < self.rotate_at.0 && links > 0);
        let mut file = open.take().filter(has_room).map_or_else(|| self.reopen(), Ok)?;
        file.write_all(&line).map_err(failed)?;
        *open = Some(file);
        Ok(Size::of(line.len()))
    }

    fn reopen(&self) -> Result<File, StoreError> {
        let _lock = lock_beside(&self.path)?;
        let reopen = || {
            if fs::metadata(&self.path).is_ok_and(|file| file.len() >= self.rotate_at.0) {
                for age in (0..OLDER_FILES).rev().filter(|age| self.file(*age).exists()) {
                    fs::rename(self.file(age), self.file(age + 1))?;
                }
            }
            let mut file = private().read(true).append(true).open(&self.path)?;
            // A full disk can leave half a line, which must not swallow the next one.
            let mut last = [b'\n'];
            if let Some(end) = file.metadata()?.len().checked_sub(1) {
                file.read_exact_at(&mut last, end)?;
            }
            if last != [b'\n'] {
                file.write_all(b"\n")?;
            }
            Ok(file)
        };
        reopen().map_err(StoreError::io("write", &self.path))
    }

    fn file(&self, age: u32) -> PathBuf {
        if age == 0 {
            self.path.clone()
        } else {
            self.path.with_extension(format!("{age}.jsonl"))
        }
    }
}

/// Asking for a file's times makes Linux stamp the next write to it finely, which doubles the cost of a line.
#[cfg(target_os = "linux")]
fn length_and_links(file: &File) -> io::Result<(u64, u64)> {
    use rustix::fs::{AtFlags, StatxFlags, statx};
    let facts = statx(file, c"", AtFlags::EMPTY_PATH, StatxFlags::SIZE | StatxFlags::NLINK)?;
    Ok((facts.stx_size, facts.stx_nlink.into()))
}

#[cfg(not(target_os = "linux"))]
fn length_and_links(file: &File) -> io::Result<(u64, u64)> {
    file.metadata()
        .map(|facts| (facts.len(), std::os::unix::fs::MetadataExt::nlink(&facts)))
}

/// What the line that is called `name` holds: one entry, unless it is blank or follows one that was cut short.
fn entries_in(line: io::Result<Vec<u8>>, path: &Path, name: impl Display) -> Vec<Result<Entry, StoreError>> {
    const START: &[u8] = br#"{"version":"#;
    let line = match line {
        Ok(line) if line.trim_ascii().is_empty() => return Vec::new(),
        Ok(line) => line,
        Err(error) => return vec![Err(StoreError::io("read", path)(error))],
    };
    if let Ok(entry) = serde_json::from_slice(&line) {
        return vec![Ok(entry)];
    }
    // No text in an entry can hold this, since its quotes would be escaped.
    let starts = line.windows(START.len()).enumerate().skip(1);
    let ends = starts
        .filter_map(|(at, it)| (it == START).then_some(at))
        .chain([line.len()]);
    let parts = ends.scan(0, |start, end| line.get(std::mem::replace(start, end)..end));
    let read = |part| {
        serde_json::from_slice(part).map_err(|error| match error.is_eof() {
            true => StoreError::CutShort(path.to_owned(), name.to_string()),
            false => StoreError::Damaged(path.to_owned(), format!("{name} is not an entry")),
        })
    };
    parts.map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(call: u64) -> Entry {
        let line = r#"{"version":1,"time":"2026-01-01T00:00:00Z","run":"r","call":0,"caller":"direct","tool":"t"}"#;
        Entry {
            call,
            ..serde_json::from_str(line).unwrap()
        }
    }

    #[test]
    fn two_writers_rotate_the_log_and_the_newest_lines_stay_in_order() {
        let folder = tempfile::tempdir().unwrap();
        let logs = [(); 2].map(|()| AuditLog {
            rotate_at: Size(1000),
            ..AuditLog::new(folder.path().join("a.jsonl"))
        });
        for call in 0..500 {
            logs[call as usize / 3 % 2].append(&mut entry(call)).unwrap();
        }
        let kept: Vec<_> = logs[0].entries().unwrap().map(|entry| entry.unwrap().call).collect();
        assert!((70..100).contains(&kept.len()), "{}", kept.len());
        assert_eq!(kept, (500 - kept.len() as u64..500).collect::<Vec<_>>());

        let latest: Vec<_> = logs[0]
            .latest(Size(2500))
            .unwrap()
            .map(|entry| entry.unwrap().call)
            .collect();
        let line = serde_json::to_vec(&entry(499)).unwrap().len() + 1;
        assert_eq!(latest, (0..500).rev().take(2500 / line).collect::<Vec<_>>());
    }

    #[test]
    fn half_a_line_costs_only_itself() {
        let folder = tempfile::tempdir().unwrap();
        let log = AuditLog::new(folder.path().join("a.jsonl"));
        fs::write(&log.path, r#"{"version":1,"ti"#).unwrap();
        log.append(&mut entry(7)).unwrap();
        assert_eq!(
            log.entries()
                .unwrap()
                .map(|entry| Some(entry.ok()?.call))
                .collect::<Vec<_>>(),
            [None, Some(7)]
        );
    }

    #[test]
    fn a_line_is_read_although_it_follows_any_part_of_another_on_the_same_line() {
        let folder = tempfile::tempdir().unwrap();
        let line = serde_json::to_vec(&Entry {
            tool: "é{\"version\":".to_owned(),
            ..entry(1)
        })
        .unwrap();
        for length in 1..line.len() {
            let log = AuditLog::new(folder.path().join(format!("{length}.jsonl")));
            log.append(&mut entry(0)).unwrap();
            let mut killed = File::options().append(true).open(&log.path).unwrap();
            killed.write_all(&line[..length]).unwrap();
            log.append(&mut entry(2)).unwrap();
            let call = |read: Result<Entry, _>| match read {
                Err(StoreError::CutShort(..)) => None,
                read => Some(read.unwrap().call),
            };
            assert_eq!(
                Vec::from_iter(log.entries().unwrap().map(call)),
                [Some(0), None, Some(2)]
            );
            assert_eq!(
                Vec::from_iter(log.latest(Size(9999)).unwrap().map(call)),
                [Some(2), None, Some(0)]
            );
        }
    }
}
