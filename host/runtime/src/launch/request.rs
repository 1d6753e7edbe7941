//! What a guest sends to one of its `nocturn` imports.

use std::borrow::Cow;
use std::time::Duration;

use nocturn_fs::PAGE;
use nocturn_sandbox::{FILE_IMPORT, MAX_MESSAGE};
use nocturn_support::units::Size;
use nocturn_tool::{Code, ToolError, parse_args};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::session::too_large;

/// The import through which a guest names a tool in the request.
const CALL: &str = "call";

/// What a guest asks for.
#[expect(missing_docs, reason = "docs/reference/abi.md describes each")]
pub enum Request<'a> {
    Call {
        tool: Cow<'a, str>,
        args: &'a str,
        form: Form,
    },
    Start {
        tool: Cow<'a, str>,
        args: &'a str,
        form: Form,
    },
    Wait(Duration),
    Collect(u64),
    Cancel(u64),
    File {
        line: &'a str,
        bytes: &'a [u8],
    },
}

/// How a guest wants a call's result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// As the tool gives it, unless JavaScript starts the call, which is then a `fetch`.
    #[default]
    #[serde(skip)]
    Unstated,
    /// As the tool gives it.
    Plain,
    /// As an MCP server's result, with all of its parts.
    Whole,
}

/// A request to `nocturn.call`. Not an untagged enum, which would parse `args` into a tree.
#[derive(Deserialize)]
struct Envelope<'a> {
    #[serde(borrow)]
    tool: Option<Cow<'a, str>>,
    #[serde(borrow)]
    start: Option<Cow<'a, str>>,
    #[serde(borrow)]
    args: Option<&'a RawValue>,
    #[serde(default)]
    form: Form,
    wait: Option<u32>,
    collect: Option<u64>,
    cancel: Option<u64>,
}

impl<'a> Request<'a> {
    /// Reads a request to the import `function`. It is `None` if it was too large to pass on.
    pub fn read(function: &'a str, request: Option<&'a [u8]>) -> Result<Self, ToolError> {
        let request = request.ok_or_else(|| too_large("request", MAX_MESSAGE))?;
        if function == FILE_IMPORT {
            return Self::read_file_request(request);
        }
        let text = as_text(request)?;
        if function != CALL {
            return Ok(Self::Call {
                tool: function.into(),
                args: if text.is_empty() { "{}" } else { text },
                form: Form::Unstated,
            });
        }
        let Envelope {
            tool,
            start,
            args,
            form,
            wait,
            collect,
            cancel,
        } = parse_args(CALL, text)?;
        let args = args.map_or("{}", RawValue::get);
        match (tool, start, wait, collect, cancel) {
            (Some(tool), None, None, None, None) => Ok(Self::Call { tool, args, form }),
            (None, Some(tool), None, None, None) => Ok(Self::Start { tool, args, form }),
            (None, None, Some(milliseconds), None, None) => Ok(Self::Wait(Duration::from_millis(milliseconds.into()))),
            (None, None, None, Some(ticket), None) => Ok(Self::Collect(ticket)),
            (None, None, None, None, Some(ticket)) => Ok(Self::Cancel(ticket)),
            _ => Err(Code::InvalidArgs.because(
                "invalid arguments for call: give exactly one of `tool`, `start`, `wait`, `collect` and `cancel`",
            )),
        }
    }

    fn read_file_request(request: &'a [u8]) -> Result<Self, ToolError> {
        let mut parts = request.splitn(2, |byte| *byte == b'\n');
        let [line, bytes] = [(); 2].map(|()| parts.next().unwrap_or_default());
        if Size::of(line.len().max(bytes.len())) > PAGE {
            return Err(too_large("file request", PAGE));
        }
        as_text(line).map(|line| Self::File { line, bytes })
    }
}

fn as_text(request: &[u8]) -> Result<&str, ToolError> {
    str::from_utf8(request).map_err(|_| Code::InvalidArgs.because("the request is not UTF-8 text"))
}
