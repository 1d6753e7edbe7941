//! Every line of a recording after the first.

use std::borrow::Cow;
use std::fmt;

use nocturn_sandbox::Level;
use nocturn_secrets::Secrets;
use nocturn_tool::{Cause, Code, Fault, ToolError};
use nocturn_tools::Reply;
use serde::{Deserialize, Serialize};

use super::data::Data;
use super::payload::{Payload, redact};
use crate::{Outcome, Request, Response};

pub(super) enum Event {
    /// A request and its answer. It has `by` if it was not the outermost guest's, and a replay passes over it.
    Exchange {
        by: Option<String>,
        ask: Ask,
        outcome: Response,
    },
    Clock(Readings),
    /// A line in the log of a plugin that the outermost guest called.
    Log(Logged),
    End {
        was_stopped: bool,
        outcome: Outcome,
    },
}

/// A request of the ABI.
pub(super) enum Ask {
    Call(String, Payload),
    Start(String, Payload),
    Wait(u64),
    Collect(u64),
    Cancel(u64),
    File {
        request: Payload,
        sent: Vec<u8>,
        /// Whether a secret was cut out of those bytes, which then cannot be compared.
        is_masked: bool,
    },
}

/// What the clocks showed between two requests, each time that they were read.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Readings {
    /// Milliseconds since 1970.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub now: Vec<u64>,
    /// Microseconds since the run began.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub uptime: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Logged {
    pub plugin: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    pub line: String,
}

impl Ask {
    pub(super) fn of(request: &Request<'_>) -> Self {
        match request {
            Request::Call { tool, args, .. } => Self::Call(tool.to_string(), Payload::args(args)),
            Request::Start { tool, args, .. } => Self::Start(tool.to_string(), Payload::args(args)),
            Request::Wait(timeout) => Self::Wait(timeout.as_millis() as u64),
            Request::Collect(ticket) => Self::Collect(*ticket),
            Request::Cancel(ticket) => Self::Cancel(*ticket),
            Request::File { line, bytes } => Self::File {
                request: Payload::args(line),
                sent: bytes.to_vec(),
                is_masked: false,
            },
        }
    }

    /// Cuts the stored secrets out of the text that a guest wrote, and tells whether there were any.
    pub(super) fn redact_text(&mut self, secrets: &Secrets) -> bool {
        match self {
            Self::Call(tool, args) | Self::Start(tool, args) => redact(tool, secrets) | redact(&mut args.0, secrets),
            Self::File { request, .. } => redact(&mut request.0, secrets),
            Self::Wait(_) | Self::Collect(_) | Self::Cancel(_) => false,
        }
    }

    /// The same for the bytes that it sent.
    pub(super) fn redact_bytes(&mut self, secrets: &Secrets) -> bool {
        let Self::File { sent, is_masked, .. } = self else {
            return false;
        };
        if let Cow::Owned(redacted) = secrets.redact(sent) {
            *sent = redacted;
            *is_masked = true;
        }
        *is_masked
    }

    /// How long a guest would wait follows from its clock, so that is not compared.
    pub(super) fn means_the_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Call(tool, args), Self::Call(other, theirs))
            | (Self::Start(tool, args), Self::Start(other, theirs)) => tool == other && args.means_the_same(theirs),
            (Self::Collect(ticket), Self::Collect(other)) | (Self::Cancel(ticket), Self::Cancel(other)) => {
                ticket == other
            }
            (Self::Wait(_), Self::Wait(_)) => true,
            (
                Self::File {
                    request,
                    sent,
                    is_masked,
                },
                Self::File {
                    request: other,
                    sent: theirs,
                    ..
                },
            ) => request.means_the_same(other) && (*is_masked || sent == theirs),
            _ => false,
        }
    }
}

impl fmt::Display for Ask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Call(tool, args) => write!(f, "calls {tool} {}", args.0),
            Self::Start(tool, args) => write!(f, "starts {tool} {}", args.0),
            Self::Wait(_) => write!(f, "waits for the calls that it has started"),
            Self::Collect(ticket) => write!(f, "collects the started call {ticket}"),
            Self::Cancel(ticket) => write!(f, "cancels the started call {ticket}"),
            Self::File { request, sent, .. } => {
                write!(f, "asks of a file {} {}", request.0, String::from_utf8_lossy(sent))
            }
        }
    }
}

/// An event as it is written. Not an untagged enum, which would parse payloads into trees and name no faulty key.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Line {
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wait: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    collect: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cancel: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<Payload>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clock: Option<Readings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    log: Option<Logged>,
    #[serde(skip_serializing_if = "Option::is_none")]
    end: Option<Ending>,
    #[serde(skip_serializing_if = "Option::is_none")]
    args: Option<Payload>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sent: Option<Data>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    masked: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Payload>,
    #[serde(skip_serializing_if = "Option::is_none")]
    received: Option<Data>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Failure>,
}

#[derive(PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Ending {
    Finished,
    Stopped,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Failure {
    code: Code,
    message: String,
    /// Present if it is not the code's usual one.
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<Fault>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<Cause>,
}

impl From<Event> for Line {
    fn from(event: Event) -> Self {
        let none = Self::default();
        let (line, outcome) = match event {
            Event::Clock(readings) => {
                return Self {
                    clock: Some(readings),
                    ..none
                };
            }
            Event::Log(logged) => {
                return Self {
                    log: Some(logged),
                    ..none
                };
            }
            Event::End { was_stopped, outcome } => (
                Self {
                    end: Some(if was_stopped { Ending::Stopped } else { Ending::Finished }),
                    ..none
                },
                outcome.map(Reply::from),
            ),
            Event::Exchange { by, ask, outcome } => {
                let line = match ask {
                    Ask::Call(tool, args) => Self {
                        tool: Some(tool),
                        args: Some(args),
                        ..none
                    },
                    Ask::Start(tool, args) => Self {
                        start: Some(tool),
                        args: Some(args),
                        ..none
                    },
                    Ask::Wait(timeout) => Self {
                        wait: Some(timeout),
                        ..none
                    },
                    Ask::Collect(ticket) => Self {
                        collect: Some(ticket),
                        ..none
                    },
                    Ask::Cancel(ticket) => Self {
                        cancel: Some(ticket),
                        ..none
                    },
                    Ask::File {
                        request,
                        sent,
                        is_masked,
                    } => Self {
                        file: Some(request),
                        sent: Data::of(sent),
                        masked: is_masked,
                        ..none
                    },
                };
                (Self { by, ..line }, outcome)
            }
        };
        match outcome {
            Ok(Reply { text, bytes }) => Self {
                result: Some(Payload(text)),
                received: Data::of(bytes),
                ..line
            },
            Err(ToolError {
                code,
                fault,
                message,
                cause,
            }) => {
                let fault = (fault != code.because("").fault).then_some(fault);
                let cause = cause.filter(|cause| cause.name().is_some());
                Self {
                    error: Some(Failure {
                        code,
                        message,
                        fault,
                        cause,
                    }),
                    ..line
                }
            }
        }
    }
}

impl TryFrom<Line> for Event {
    type Error = &'static str;

    fn try_from(line: Line) -> Result<Self, Self::Error> {
        let Line {
            by,
            tool,
            start,
            wait,
            collect,
            cancel,
            file,
            sent,
            masked,
            received,
            clock,
            log,
            end,
            mut args,
            result,
            error,
        } = line;
        let has_outcome = result.is_some() || error.is_some();
        if file.is_none() && (sent.is_some() || received.is_some() || masked) {
            return Err("`sent`, `masked` and `received` go only with `file`");
        }
        let sent = Data::bytes(sent)?;
        let bytes = Data::bytes(received)?;
        let outcome = match (result, error) {
            (Some(Payload(text)), None) => Ok(Ok(Reply { text, bytes })),
            (
                None,
                Some(Failure {
                    code,
                    message,
                    fault,
                    cause,
                }),
            ) => {
                let usual = ToolError::stored(code, &message);
                Ok(Err(ToolError {
                    fault: fault.unwrap_or(usual.fault),
                    cause: cause.or(usual.cause),
                    ..usual
                }))
            }
            _ => Err("this line needs either `result` or `error`"),
        };
        let mut take_args = || args.take().unwrap_or_else(|| Payload("{}".to_owned()));
        let asks = [
            tool.map(|tool| Ask::Call(tool, take_args())),
            start.map(|tool| Ask::Start(tool, take_args())),
            wait.map(Ask::Wait),
            collect.map(Ask::Collect),
            cancel.map(Ask::Cancel),
            file.map(|request| Ask::File {
                request,
                sent,
                is_masked: masked,
            }),
        ];
        let mut asks = asks.into_iter().flatten();
        let has_strays = args.is_some() || by.is_some();
        match (asks.next(), asks.next(), clock, log, end) {
            (Some(ask), None, None, None, None) if args.is_none() => Ok(Self::Exchange {
                by,
                ask,
                outcome: outcome?,
            }),
            (None, _, Some(readings), None, None) if !has_strays && !has_outcome => Ok(Self::Clock(readings)),
            (None, _, None, Some(logged), None) if !has_strays && !has_outcome => Ok(Self::Log(logged)),
            (None, _, None, None, Some(end)) if !has_strays => match (end, outcome?) {
                (Ending::Stopped, Ok(_)) => Err("a run that was stopped needs an `error`"),
                (end, outcome) => Ok(Self::End {
                    was_stopped: end == Ending::Stopped,
                    outcome: outcome.map(|reply| reply.text),
                }),
            },
            _ => Err(
                "a line has exactly one of `tool`, `start`, `wait`, `collect`, `cancel`, `file`, `clock`, `log` and \
                 `end`, and only the keys that go with that one",
            ),
        }
    }
}
