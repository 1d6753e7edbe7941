//! Making a recording. It is held in memory until the run ends, where a guest with the file tools can neither see nor change it.

#![expect(clippy::disallowed_methods, reason = "it owns a recording's file")]

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use jiff::Timestamp;
use nocturn_fs::PrivateFiles;
use nocturn_gate::{Action, Caller, EntryKind, Mark, RelativePath};
use nocturn_sandbox::{Ambient, Level};
use nocturn_secrets::Secrets;
use nocturn_support::lock;
use nocturn_support::units::Size;
use nocturn_tool::{Code, ToolError};
use nocturn_tools::{FileRequest, Reply};
use serde::Serialize;
use tempfile::NamedTempFile;

use super::entropy::Entropy;
use super::event::{Ask, Event, Line, Logged, Readings};
use super::file::{MOST_RECORDED, START, starts_as_recording};
use super::header::{FORMAT, Header, Origin, PluginCall, VERSION};
use super::payload::{Payload, redact};
use super::streams;
use crate::launch::users_zone;
use crate::{AmbientSource, Interceptor, Launch, Observer, Outcome, Program, Request, Response, Session};

/// What a reading of a clock may take to write.
const READING: usize = 16;

/// The interceptor that writes a session's one run to a file when it ends.
pub struct Recorder {
    /// As the user gave it.
    name: PathBuf,
    /// After symlinks.
    path: PathBuf,
    began: Instant,
    observer: Arc<dyn Observer>,
    allowed: Arc<Mutex<Allowed>>,
    mark: Mark,
    private: Arc<PrivateFiles>,
    draft: Mutex<Draft>,
}

/// What the gate has let the run do.
#[derive(Default)]
struct Allowed {
    hosts: BTreeSet<Origin>,
    changed: BTreeSet<RelativePath>,
    read: BTreeSet<RelativePath>,
    folders: BTreeSet<RelativePath>,
}

struct Draft {
    header: Header,
    lines: Vec<u8>,
    /// The reads and writes of open files that have yet to be searched for secrets.
    held: Vec<Held>,
    /// The most that those take.
    held_length: usize,
    /// Those since the last line.
    readings: Readings,
    entropy: Entropy,
    secrets: Arc<Secrets>,
}

struct Held {
    /// Where in the lines it belongs.
    offset: usize,
    file: u64,
    event: Event,
}

impl Recorder {
    /// A recorder for `session`, to the file `name`.
    ///
    /// Whatever would keep the recording from being written is found now, before the run has any effect.
    pub fn new(name: &Path, session: &Session) -> Result<Self, ToolError> {
        let in_folder = |_| {
            Ok(name
                .with_file_name(".")
                .canonicalize()?
                .join(name.file_name().unwrap_or_default()))
        };
        let path = name
            .canonicalize()
            .or_else(in_folder)
            .unwrap_or_else(|_: io::Error| name.to_owned());
        ensure_replaceable(&path)
            .and_then(|()| temporary_beside(&path))
            .map_err(|error| ToolError::usage(format!("cannot record to {}: {error}", name.display())))?;
        let secrets = session.runtime.world.secrets.open()?;
        let seed = Entropy::new_seed()?;
        let allowed = Arc::new(Mutex::new(Allowed::default()));
        let seen = allowed.clone();
        session.run.watch_allowed(move |action| match action {
            Action::Net(target) => drop(lock(&seen).hosts.insert(Origin(target.endpoint.clone()))),
            Action::File(file) => drop(lock(&seen).changed.insert(file.path.clone())),
            _ => {}
        });
        let seen = allowed.clone();
        session.run.watch_reads(move |path, kind| {
            let Allowed { read, folders, .. } = &mut *lock(&seen);
            // The root has no name to hide.
            let path = Some(path.clone()).filter(|path| !path.is_root());
            match kind {
                EntryKind::File => read.extend(path),
                EntryKind::Folder => folders.extend(path),
            }
        });
        let entropy = Entropy::from_seed(&seed);
        let format = FORMAT.to_owned();
        let time = Timestamp::now();
        let header = Header {
            format,
            version: VERSION,
            time,
            seed,
            zone: None,
            plugin: None,
            hosts: BTreeSet::new(),
            changed: BTreeSet::new(),
            read: BTreeSet::new(),
            folders: BTreeSet::new(),
            redacted: false,
        };
        let draft = Mutex::new(Draft {
            header,
            lines: Vec::new(),
            held: Vec::new(),
            held_length: 0,
            readings: Readings::default(),
            entropy,
            secrets,
        });
        let observer = session.observer.clone();
        Ok(Self {
            name: name.to_owned(),
            path,
            began: Instant::now(),
            observer,
            allowed,
            mark: session.run.mark().clone(),
            private: session.runtime.world.files.private_files().clone(),
            draft,
        })
    }

    /// Replaces the file in one step.
    fn save(&self, outcome: &Outcome, was_stopped: bool) -> Result<(), ToolError> {
        let mut draft = lock(&self.draft);
        let outcome = draft.redacted(outcome);
        draft.push(Event::End { was_stopped, outcome });
        draft.release_held();
        let allowed = std::mem::take(&mut *lock(&self.allowed));
        draft.header.hosts = allowed.hosts;
        draft.header.changed = draft.redacted_paths(&allowed.changed);
        draft.header.read = draft.redacted_paths(&allowed.read);
        draft.header.folders = draft.redacted_paths(&allowed.folders);
        let write = || {
            let mut file = temporary_beside(&self.path)?;
            let mut first = Vec::new();
            write_line(&mut first, &draft.header);
            [&first, &draft.lines]
                .into_iter()
                .try_for_each(|part| file.as_file_mut().write_all(part))?;
            file.as_file().sync_all()?;
            Ok(file.persist(&self.path).map(drop)?)
        };
        let name = self.name.display();
        // It holds whatever the run read.
        let written = self.private.replace(&self.path, self.mark.first(), write);
        written.map_err(|error| Code::Failed.because(format!("the run is over, but cannot write {name}: {error}")))?;
        if draft.header.redacted {
            self.observer.warn(&format!(
                "a stored secret was cut out of {name}, so a replay sees [redacted] instead"
            ));
        }
        Ok(())
    }
}

impl Interceptor for Recorder {
    fn before_run(&self, launch: &Launch<'_>) -> Result<(), ToolError> {
        let mut draft = lock(&self.draft);
        draft.header.zone = launch.program.has_users_zone().then(|| users_zone().to_owned());
        if let Program::Tool { code, tool, args, .. } = launch.program {
            let mut args = Payload::args(args);
            let mut config = code.overrides.clone();
            config
                .values_mut()
                .chain([&mut args.0])
                .for_each(|text| draft.redact(text));
            draft.header.plugin = Some(PluginCall {
                name: code.name.clone(),
                tool: tool.to_owned(),
                args,
                config,
            });
        }
        Ok(())
    }

    fn after_run(&self, result: Result<&[u8], &ToolError>, was_stopped: bool) -> Result<(), ToolError> {
        super::conclude(result, |outcome| self.save(outcome, was_stopped))
    }

    fn ambient_source(&self) -> Option<&dyn AmbientSource> {
        Some(self)
    }

    fn nested_log(&self, plugin: &str, level: Option<Level>, line: &str) {
        let mut draft = lock(&self.draft);
        let mut line = line.to_owned();
        draft.redact(&mut line);
        // Once there is no room, the call that logged this cannot be recorded either, and that ends the run.
        if draft.ensure_room().is_ok() {
            draft.push(Event::Log(Logged {
                plugin: plugin.to_owned(),
                level,
                line,
            }));
        }
    }

    fn after_request(&self, by: Option<&Caller>, request: &Request<'_>, response: &Response) -> Result<(), ToolError> {
        let draft = &mut *lock(&self.draft);
        draft.ensure_room()?;
        let mut ask = Ask::of(request);
        draft.header.redacted |= ask.redact_text(&draft.secrets);
        let mut outcome = response.clone();
        match &mut outcome {
            // Tickets are the host's own numbers, and stay whole even if one happens to spell a secret.
            Ok(_) if matches!(ask, Ask::Start(..) | Ask::Wait(_)) => {}
            Ok(Reply { text, .. }) | Err(ToolError { message: text, .. }) => draft.redact(text),
        }
        let open_file = match request {
            Request::File { line, bytes } if !draft.secrets.is_empty() => {
                let length = bytes.len() + response.as_ref().map_or(0, |reply| reply.bytes.len());
                let file = FileRequest::parse(line).ok().and_then(|request| request.file());
                file.filter(|_| length > 0).map(|file| (file, line.len() + length))
            }
            _ => None,
        };
        if open_file.is_none() {
            draft.redact_whole_files(&mut ask, &mut outcome);
        }
        let by = by.map(Caller::to_string);
        let event = Event::Exchange { by, ask, outcome };
        match open_file {
            Some((file, length)) => draft.hold(file, length, event),
            None => draft.push(event),
        }
        Ok(())
    }
}

#[async_trait]
impl AmbientSource for Recorder {
    /// The guest is told each time only as exactly as it is written down.
    async fn ambient(&self, wanted: Ambient) -> Result<Vec<u8>, ToolError> {
        if let Ambient::Sleep(duration) = wanted {
            tokio::time::sleep(duration).await;
        }
        let mut draft = lock(&self.draft);
        draft.ensure_room()?;
        Ok(match wanted {
            Ambient::Now => {
                let milliseconds = Timestamp::now().as_millisecond().try_into().unwrap_or_default();
                draft.readings.now.push(milliseconds);
                Ambient::reading(Duration::from_millis(milliseconds))
            }
            Ambient::Uptime => {
                let microseconds = self.began.elapsed().as_micros() as u64;
                draft.readings.uptime.push(microseconds);
                Ambient::reading(Duration::from_micros(microseconds))
            }
            Ambient::Entropy(length) => draft.entropy.draw(length),
            Ambient::Sleep(_) => Vec::new(),
        })
    }
}

impl Draft {
    fn redact(&mut self, text: &mut String) {
        self.header.redacted |= redact(text, &self.secrets);
    }

    fn redacted(&mut self, outcome: &Outcome) -> Outcome {
        let mut outcome = outcome.clone();
        let (Ok(text) | Err(ToolError { message: text, .. })) = &mut outcome;
        self.redact(text);
        outcome
    }

    fn redacted_paths(&mut self, paths: &BTreeSet<RelativePath>) -> BTreeSet<RelativePath> {
        let redacted = |path: &RelativePath| {
            let mut text = path.to_string();
            self.redact(&mut text);
            RelativePath::exact(&text)
        };
        paths.iter().filter_map(redacted).collect()
    }

    fn redact_whole_files(&mut self, ask: &mut Ask, outcome: &mut Response) {
        self.header.redacted |= ask.redact_bytes(&self.secrets);
        if let Ok(reply) = outcome
            && let Cow::Owned(redacted) = self.secrets.redact(&reply.bytes)
        {
            *reply = Reply::whole_file(redacted);
            self.header.redacted = true;
        }
    }

    /// Keeps the place of an event of an open file, in which the guest sent or received `length` bytes.
    fn hold(&mut self, file: u64, length: usize, event: Event) {
        self.write_readings();
        self.held_length += size_of::<Held>() + 2 * length;
        let offset = self.lines.len();
        self.held.push(Held { offset, file, event });
    }

    /// Writes the held events in their places, without their secrets.
    fn release_held(&mut self) {
        let mut held = std::mem::take(&mut self.held);
        let events = held.iter_mut().map(|held| (held.file, &mut held.event));
        self.header.redacted |= streams::mask(events, &self.secrets);
        let Some(first) = held.first() else { return };
        let mut done = first.offset;
        let later = self.lines.split_off(done);
        let mut rest = later.as_slice();
        for Held { offset, event, .. } in held {
            self.lines.extend(rest.split_off(..offset - done).unwrap_or_default());
            write_line(&mut self.lines, &Line::from(event));
            done = offset;
        }
        self.lines.extend(rest);
    }

    fn push(&mut self, event: Event) {
        self.write_readings();
        write_line(&mut self.lines, &Line::from(event));
    }

    fn write_readings(&mut self) {
        let readings = std::mem::take(&mut self.readings);
        if readings.now.len() + readings.uptime.len() > 0 {
            write_line(&mut self.lines, &Line::from(Event::Clock(readings)));
        }
    }

    fn ensure_room(&self) -> Result<(), ToolError> {
        let unwritten = (self.readings.now.len() + self.readings.uptime.len()) * READING + self.held_length;
        if Size::of(self.lines.len() + unwritten) <= MOST_RECORDED {
            return Ok(());
        }
        Err(ToolError::limit(format!(
            "the run was stopped: its recording has reached the limit of {MOST_RECORDED}"
        )))
    }
}

fn write_line(lines: &mut Vec<u8>, value: &impl Serialize) {
    // Every key is a string and the writer is memory, so this has no way to fail.
    let _ = serde_json::to_writer(&mut *lines, value);
    lines.push(b'\n');
}

/// `--record script.js`, with the recording's own name forgotten, must not cost anyone their script.
fn ensure_replaceable(path: &Path) -> io::Result<()> {
    let mut start = Vec::new();
    match path.metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        Ok(found) if !found.is_file() => return Err(io::Error::other("it is not a regular file")),
        _ => File::open(path)?.take(START as u64).read_to_end(&mut start)?,
    };
    if start.is_empty() || starts_as_recording(&start) {
        return Ok(());
    }
    Err(io::Error::other(
        "it exists and is not a recording; name another file, or remove that one",
    ))
}

/// Only its owner can read it, since it holds whatever the run read.
fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    // The error would name the temporary file, which means nothing to the user.
    NamedTempFile::new_in(path.with_file_name(".")).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => io::Error::other("its folder does not exist"),
        kind => kind.into(),
    })
}
