//! Every line of a recording after the first.

use std::fmt;

use nocturn_sandbox::Level;
use nocturn_tool::{Code, Fault, ToolError};
use serde::{Deserialize, Serialize};

use super::payload::Payload;
use crate::{Outcome, Request};

pub(super) enum Event {
    /// A request and its answer. It has `by` if it was not the outermost guest's, and a replay passes over it.
    Exchange {
        by: Option<String>,
        ask: Ask,
        outcome: Outcome,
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
            Request::Call { tool, args } => Self::Call(tool.to_string(), Payload::args(args)),
            Request::Start { tool, args } => Self::Start(tool.to_string(), Payload::args(args)),
            Request::Wait(timeout) => Self::Wait(timeout.as_millis() as u64),
            Request::Collect(ticket) => Self::Collect(*ticket),
            Request::Cancel(ticket) => Self::Cancel(*ticket),
        }
    }

    /// The parts of it that a guest wrote.
    pub(super) fn texts(&mut self) -> Vec<&mut String> {
        match self {
            Self::Call(tool, args) | Self::Start(tool, args) => vec![tool, &mut args.0],
            Self::Wait(_) | Self::Collect(_) | Self::Cancel(_) => Vec::new(),
        }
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
    clock: Option<Readings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    log: Option<Logged>,
    #[serde(skip_serializing_if = "Option::is_none")]
    end: Option<Ending>,
    #[serde(skip_serializing_if = "Option::is_none")]
    args: Option<Payload>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Payload>,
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
                outcome,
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
                };
                (Self { by, ..line }, outcome)
            }
        };
        match outcome {
            Ok(result) => Self {
                result: Some(Payload(result)),
                ..line
            },
            Err(ToolError {
                code, fault, message, ..
            }) => {
                let fault = (fault != code.because("").fault).then_some(fault);
                Self {
                    error: Some(Failure { code, message, fault }),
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
            clock,
            log,
            end,
            mut args,
            result,
            error,
        } = line;
        let has_outcome = result.is_some() || error.is_some();
        let outcome = match (result, error) {
            (Some(Payload(result)), None) => Ok(Ok(result)),
            (None, Some(Failure { code, message, fault })) => {
                let usual = ToolError::stored(code, &message);
                Ok(Err(ToolError {
                    fault: fault.unwrap_or(usual.fault),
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
                    outcome,
                }),
            },
            _ => Err(
                "a line has exactly one of `tool`, `start`, `wait`, `collect`, `cancel`, `clock`, `log` and `end`, \
                      and only the keys that go with that one",
            ),
        }
    }
}
