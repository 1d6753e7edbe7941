//! Reading a recording. All of it is checked before any is used, and it is kept as text, which is its smallest form.

use std::path::{Path, PathBuf};

use nocturn_support::document::{decode, decode_lossy, json_complaint, read_bounded};
use nocturn_support::text::clip;
use nocturn_support::units::Size;
use nocturn_tool::ToolError;
use serde::Deserialize;

use super::event::{Event, Line};
use super::header::{FORMAT, Header, VERSION};
use super::needs::{Needs, NeedsCounter};
use crate::Outcome;

/// How much a run may record before it is stopped.
pub(super) const MOST_RECORDED: Size = Size::mib(256);

/// That, and room for the line that passed it and for the first and the last, even if they are nothing but escapes.
const LARGEST_FILE: Size = Size(3 * MOST_RECORDED.0);

/// A recording that is known to be whole.
pub struct Recording {
    pub(super) text: Text,
    pub(super) header: Header,
    /// Where in the text the events start.
    pub(super) body: usize,
    pub(super) needs: Needs,
    ending: Outcome,
}

/// A call of a plugin's tool, as a recording has it.
pub struct RecordedCall<'a> {
    /// The tool's short name.
    pub tool: &'a str,
    /// Its arguments.
    pub args: &'a str,
    /// What was set on top of the manifest's config.
    pub config: Vec<(String, String)>,
}

impl Recording {
    /// Reads and checks the recording at `path`.
    pub fn read(path: &Path) -> Result<Self, ToolError> {
        let json = read_bounded(path, LARGEST_FILE)
            .and_then(decode)
            .map_err(|error| ToolError::usage(format!("cannot read {}: {error}", path.display())))?;
        let text = Text {
            path: path.to_owned(),
            json,
        };
        text.ensure_known()?;
        let (header, body): (Header, _) = text.value_at(0)?;
        let mut counter = NeedsCounter::new(&header);
        let mut offset = body;
        let ending = loop {
            let event;
            (event, offset) = text.event_at(offset)?;
            match event {
                Event::End { outcome, .. } => break outcome,
                Event::Exchange { by: None, ask, outcome } => counter.add(ask, &outcome),
                Event::Exchange { .. } | Event::Clock(_) | Event::Log(_) => {}
            }
        };
        if !text.from(offset).trim_ascii().is_empty() {
            return Err(text.error(
                text.line_of(offset),
                "this comes after the `end` line; a file holds one run",
            ));
        }
        Ok(Self {
            text,
            header,
            body,
            needs: counter.total(),
            ending,
        })
    }

    /// How the run ended.
    pub fn ending(&self) -> &Outcome {
        &self.ending
    }

    /// The call that it is a recording of, which must be of the plugin with this name.
    pub fn call_of(&self, plugin: &str) -> Result<RecordedCall<'_>, ToolError> {
        let what = match &self.header.plugin {
            Some(call) if call.name == plugin => {
                let config = call.config.clone().into_iter().collect();
                return Ok(RecordedCall {
                    tool: &call.tool,
                    args: &call.args.0,
                    config,
                });
            }
            Some(call) => format!("of the plugin {}", clip(&call.name, 64)),
            None => "of a run that was not a plugin's".to_owned(),
        };
        Err(ToolError::usage(format!(
            "{} is a recording {what}; make one of {plugin} with `nocturn call --plugin FOLDER TOOL --record FILE`",
            self.text.path.display()
        )))
    }
}

/// JSON values, one after another. They are written a line each, but read however a formatter has left them.
pub(super) struct Text {
    pub path: PathBuf,
    json: String,
}

impl Text {
    /// The first event at or after `offset`, and where it ends.
    pub(super) fn event_at(&self, offset: usize) -> Result<(Event, usize), ToolError> {
        let (line, end) = self.value_at::<Line>(offset)?;
        Ok((
            line.try_into()
                .map_err(|reason| self.error(self.line_of(offset), reason))?,
            end,
        ))
    }

    /// The number of the line on which the first value at or after `offset` starts.
    pub(super) fn line_of(&self, offset: usize) -> usize {
        self.line_at(self.json.len() - self.from(offset).trim_ascii_start().len())
    }

    /// Another version's first line may have any other keys.
    fn ensure_known(&self) -> Result<(), ToolError> {
        #[derive(Deserialize)]
        struct Label {
            format: String,
            version: u32,
        }
        let complaint = match self.value_at(0) {
            Ok((
                Label {
                    format,
                    version: 1..=VERSION,
                },
                _,
            )) if format == FORMAT => return Ok(()),
            Ok((Label { format, version }, _)) if format == FORMAT => {
                format!("has format version {version}, which this nocturn does not know; upgrade nocturn")
            }
            Err(error) if starts_as_recording(self.json.as_bytes()) => return Err(error),
            _ => {
                format!(r#"does not start as a recording does, with {{"format":"{FORMAT}",…}}; make one with --record"#)
            }
        };
        Err(ToolError::usage(format!("{} {complaint}", self.path.display())))
    }

    fn value_at<'a, T: Deserialize<'a>>(&'a self, offset: usize) -> Result<(T, usize), ToolError> {
        const CUT_OFF: &str = "the recording is cut off here, before its `end` line; record it again";
        let mut values = serde_json::Deserializer::from_str(self.from(offset)).into_iter();
        match values.next() {
            Some(Ok(value)) => Ok((value, offset + values.byte_offset())),
            Some(Err(error)) if error.is_eof() => Err(self.error(self.line_of(offset), CUT_OFF)),
            None => Err(self.error(self.line_at(offset), CUT_OFF)),
            Some(Err(error)) => {
                let line = self.line_at(offset) + error.line().saturating_sub(1);
                Err(self.error(line, &json_complaint(&error)))
            }
        }
    }

    fn from(&self, offset: usize) -> &str {
        self.json.get(offset..).unwrap_or_default()
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self.json.bytes().take(offset).filter(|byte| *byte == b'\n').count()
    }

    fn error(&self, line: usize, message: &str) -> ToolError {
        ToolError::usage(format!("{}:{line}: {message}", self.path.display()))
    }
}

/// How much of a file [`starts_as_recording`] looks at.
pub(super) const START: usize = 4096;

/// Whether a file was meant as a recording, though it may be damaged.
pub(super) fn starts_as_recording(bytes: &[u8]) -> bool {
    let start = decode_lossy(bytes.get(..START).unwrap_or(bytes));
    start.trim_start().starts_with('{') && start.contains(&format!("\"{FORMAT}\""))
}
